//! Our report, our vote and the certificate.

use std::time::Duration;

use samestep_core::List;

use super::{Agreement, Alibi, Lock, Opinion};
use crate::agreement::hash::Hash;
use crate::agreement::log::{Bookmark, Log, NextEpoch, Run, Slice};
use crate::agreement::proposal::Proposal;
use crate::agreement::ranks::Ranks;
use crate::agreement::report::{Facts, OpenReport};
use crate::agreement::statement::{
    Attempt, Certificate, Goodbyes, Keys, Report, Signed, Statement, Vote,
};
use crate::agreement::{merge, quorum};

/// What the reports in hand allow.
enum Decision {
    Await(Ranks),
    Stranded,
    Vote(Box<Lock>),
}

impl<K: Keys> Agreement<K> {
    /// Answers [`Effect::Report`](super::Effect::Report). Only a liar has anything to `edit`.
    pub fn report(
        &mut self,
        now: Duration,
        log: &Log,
        facts: Facts,
        edit: impl FnOnce(&mut Report),
    ) {
        assert_eq!(log.last().id, self.segment.id);
        let opinion = self.opinion(now);
        let progress = (self.cut.progress.as_mut()).expect("a report is asked for in an attempt");
        assert!(
            progress.reported.replace(opinion).is_none(),
            "one report an attempt"
        );
        let attempt = progress.call.body;
        let mut report = Report {
            call: progress.call.clone(),
            suspects: opinion.suspects.filter(|_| !attempt.is_checkpoint()),
            lagging: opinion.lagging.filter(|_| !attempt.is_checkpoint()),
            gives_up: opinion.gives_up,
            lock: self.cut.lock.as_ref().map(|lock| lock.vote),
            goodbyes: self.suspicion.goodbyes.clone(),
            anchor: Default::default(),
            rows: Default::default(),
            sent: Default::default(),
            digests: List::new(),
            wishes: Default::default(),
        };
        facts.write(self.rank, log, &mut report);
        edit(&mut report);
        tracing::debug!(rank = self.rank, attempt = attempt.number, suspects = ?report.suspects, lagging = ?report.lagging, report.gives_up, "reporting");
        let signed = Signed::new(report, &self.keys);
        self.broadcast(Statement::Report(signed.clone()));
        let own = OpenReport::new::<K>(signed, self.rank, &self.segment, self.config.tick_limit);
        let own = own.expect("our own report is well formed");
        (self.cut.reports).insert(self.rank, attempt.number, own, Some(attempt.number));
        self.cut.is_frozen |= !attempt.is_checkpoint();
        self.advance(now);
    }

    /// Votes if the reports allow it, and otherwise notes what is missing.
    pub(super) fn try_to_vote(&mut self, now: Duration, attempt: Attempt, reported: Opinion) {
        self.convict_liars(attempt);
        let decision = match self.decide(attempt) {
            // The others may know of the lie too, and would then rather go on without its author.
            Decision::Vote(lock) if !reported.suspects.includes(self.gone() & lock.vote.voters) => {
                Decision::Await(self.gone())
            }
            decision => decision,
        };
        let Some(progress) = &mut self.cut.progress else {
            return;
        };
        match decision {
            Decision::Await(members) => progress.awaited = members,
            Decision::Stranded => (progress.awaited, progress.is_stranded) = (Ranks::NONE, true),
            Decision::Vote(lock) => {
                assert!(lock.vote.voters.contains(self.rank));
                assert!(
                    lock.epoch.is_valid(&self.config)
                        || lock.epoch.number == lock.epoch.number.next()
                );
                (progress.has_voted, progress.is_stranded) = (true, false);
                (progress.since, progress.has_blamed) = (now, false);
                tracing::debug!(rank = self.rank, attempt = attempt.number, voters = ?lock.vote.voters, "voting");
                let vote = Signed::new(lock.vote, &self.keys);
                self.cut.lock = Some(*lock);
                self.broadcast(Statement::Vote(vote.clone()));
                (self.cut.votes).insert(self.rank, attempt.number, vote, Some(attempt.number));
            }
        }
    }

    fn convict_liars(&mut self, attempt: Attempt) {
        let report = |rank| self.cut.reports.get(rank, attempt.number);
        let liars = (self.others() - self.gone()).filter(|rank| {
            let both = report(rank).zip(report(self.rank));
            both.is_some_and(|(theirs, own)| theirs.contradicts(own, &self.segment))
        });
        for rank in liars.iter() {
            let id = self.segment.member_ids[rank];
            self.convict(id, "a report that contradicts its own packets");
        }
    }

    fn decide(&self, attempt: Attempt) -> Decision {
        let report = |rank| self.cut.reports.get(rank, attempt.number);
        let stayers = |rank| {
            quorum::stayers(self.segment.members(), rank, |rank| {
                let report = report(rank)?.body();
                Some(report.suspects | report.lagging)
            })
        };
        let staying = match stayers(self.rank) {
            Ok(staying) => staying,
            Err(missing) => return Decision::Await(missing),
        };
        let unwilling = staying.filter(|rank| stayers(rank) != Ok(staying));
        if !unwilling.is_empty() {
            return Decision::Await(unwilling);
        }
        let reports: Vec<&OpenReport> = staying.iter().filter_map(report).collect();
        let mut goodbyes = Goodbyes::new();
        for &id in &self.segment.member_ids {
            let mut known = reports.iter().flat_map(|report| &report.body().goodbyes);
            if let Some(goodbye) = known.find(|goodbye| goodbye.signer == id) {
                _ = goodbyes.push(goodbye.clone());
            }
        }
        let is_quorum = |voters| quorum::is_quorum(&self.segment, voters, &goodbyes);
        let binding = quorum::binding_vote(staying, |rank| report(rank)?.body().lock, is_quorum);
        let voters = binding.map_or(staying, |vote| vote.voters & staying);
        let splits = !is_quorum(voters);
        let is_cut_off = self.seen.alibi == Some(Alibi::Fails) && staying.len() == 1;
        if (splits || is_cut_off) && !reports.iter().all(|report| report.body().gives_up) {
            let holdouts =
                staying.filter(|rank| report(rank).is_some_and(|it| !it.body().gives_up));
            return match holdouts.contains(self.rank) {
                true => Decision::Stranded,
                false => Decision::Await(holdouts),
            };
        }
        let vote = |voters, next| Vote {
            attempt,
            voters,
            next,
        };
        if binding.is_some() && !splits {
            // That epoch may have begun somewhere, so it is the only one that can follow.
            return match self.cut.lock.clone().filter(|_| voters.contains(self.rank)) {
                Some(lock) => Decision::Vote(Box::new(Lock {
                    vote: vote(voters, lock.vote.next),
                    goodbyes,
                    ..lock
                })),
                None => Decision::Await(voters),
            };
        }
        let proposed = merge::merge(&self.segment, &reports, &self.config).and_then(|merged| {
            let ticks = merge::from_own_anchor(&merged, report(self.rank)?, &reports)?;
            let proposal = Proposal {
                segment: &self.segment,
                config: &self.config,
                reports: &reports,
                goodbyes: &goodbyes,
                merged: &merged,
                splits,
            };
            Some((proposal.epoch(), ticks))
        });
        match proposed {
            Some((epoch, ticks)) => Decision::Vote(Box::new(Lock {
                vote: vote(staying, Hash::of(&epoch)),
                epoch,
                ticks,
                goodbyes,
            })),
            None => Decision::Await(self.gone() & staying),
        }
    }

    /// Makes the certificate if all voters have voted as we did, and otherwise notes who hasn't.
    pub(super) fn count_votes(&mut self) {
        let (Some(lock), Some(progress)) = (&self.cut.lock, &mut self.cut.progress) else {
            return;
        };
        let signature = |rank| {
            let vote = self.cut.votes.get(rank, lock.vote.attempt.number)?;
            (vote.body == lock.vote).then_some(vote.signature)
        };
        progress.awaited = lock.vote.voters.filter(|rank| signature(rank).is_none());
        if !progress.awaited.is_empty() {
            return;
        }
        let certificate = Certificate {
            vote: lock.vote,
            signatures: lock.vote.voters.iter().filter_map(signature).collect(),
            goodbyes: lock.goodbyes.clone(),
        };
        self.cut.is_certified = true;
        self.certified = Some(Slice {
            start: Bookmark {
                epoch: self.segment.id,
                tick: lock.ticks.start(),
            },
            goes_on: false,
            first: Run {
                rows: lock.ticks.pack(lock.ticks.start(), lock.ticks.end()),
                digests: List::new(),
            },
            later: [(
                NextEpoch::new(lock.epoch.clone(), &self.segment.epoch),
                certificate,
                Run::default(),
            )]
            .into_iter()
            .collect(),
        });
    }
}
