//! Takes in the others' statements, and passes on those that a member asks for.

use std::time::Duration;

use super::Agreement;
use crate::agreement::ranks::Ranks;
use crate::agreement::report::OpenReport;
use crate::agreement::statement::{Keys, Report, Signable, Signed, Statement, Vote};
use crate::identity::PeerId;

/// More attempts than a member makes alone in the longest grace time. Without a bound, a liar could
/// call the last attempt that has a number.
const MAX_ATTEMPTS_AHEAD: u32 = 1 << 14;

impl<K: Keys> Agreement<K> {
    /// Whether `statement` is for an epoch that we have yet to enter, and should be kept until then.
    pub fn is_early(&self, statement: &Statement) -> bool {
        (statement.attempt())
            .is_some_and(|attempt| attempt.epoch_number > self.segment.epoch.number)
    }

    /// Takes a statement that the peer `from` made or passed on.
    pub fn handle(&mut self, now: Duration, from: PeerId, statement: Statement) {
        let Some(sender) = self.segment.rank_of(from) else {
            return;
        };
        if let Statement::Report(report) = &statement
            && report.signer != from
            && let Some(before) = self.suspicion.note_passed_on(from, report.clone())
        {
            // A proof holds even if it reaches us after its attempt or its epoch has ended.
            self.expose_conflict(before, report);
        }
        let current = self.attempt().unwrap_or(0);
        let in_reach = current..current.saturating_add(MAX_ATTEMPTS_AHEAD);
        if statement.attempt().is_some_and(|attempt| {
            (attempt.epoch, attempt.epoch_number) != (self.segment.id, self.segment.epoch.number)
                || !in_reach.contains(&attempt.number)
        }) {
            return;
        }
        match statement {
            Statement::Report(report) => self.take_report(from, report),
            Statement::Vote(vote) => self.take_vote(from, vote),
            Statement::Request(request) => self.cut.requests[sender] = Some(request),
            Statement::Goodbye(goodbye) => {
                if self.signer_of(&goodbye, from).is_some() {
                    self.suspicion.note_goodbye(&goodbye);
                }
            }
        }
        self.advance(now);
    }

    /// The rank of another member that signed this. Honest members pass on nothing unchecked.
    fn signer_of<T: Signable>(&mut self, signed: &Signed<T>, from: PeerId) -> Option<usize> {
        let rank = signed.verify::<K>(&self.segment.epoch.members);
        if rank.is_none() {
            self.convict(from, "a false signature");
        }
        rank.filter(|&rank| rank != self.rank)
    }

    fn take_report(&mut self, from: PeerId, report: Signed<Report>) {
        let (signer, attempt) = (report.signer, report.body.call.body.number);
        let Some(rank) = self.signer_of(&report, from) else {
            return;
        };
        if let Some(held) = self.cut.reports.get(rank, attempt) {
            return self.expose_conflict(held.signed.clone(), &report);
        }
        let Some(report) =
            OpenReport::new::<K>(report, rank, &self.segment, self.config.tick_limit)
        else {
            return self.convict(signer, "an impossible report");
        };
        for goodbye in &report.body().goodbyes {
            self.suspicion.note_goodbye(goodbye);
        }
        let current = self.attempt();
        self.cut.reports.insert(rank, attempt, report, current);
    }

    /// Convicts a member that signed both for one attempt, and passes them on in a row as proof.
    fn expose_conflict(&mut self, first: Signed<Report>, second: &Signed<Report>) {
        let signer = |report: &Signed<Report>| report.verify::<K>(&self.segment.epoch.members);
        if (first.signer, first.body.call.body) == (second.signer, second.body.call.body)
            && first.body != second.body
            && let Some(rank) = signer(&first).and(signer(second))
            && (self.others() - self.gone()).contains(rank)
        {
            self.broadcast(Statement::Report(first));
            self.broadcast(Statement::Report(second.clone()));
            self.convict(second.signer, "two reports for one attempt");
        }
    }

    fn take_vote(&mut self, from: PeerId, vote: Signed<Vote>) {
        let (attempt, current) = (vote.body.attempt.number, self.attempt());
        if let Some(rank) = self.signer_of(&vote, from)
            && self.cut.votes.get(rank, attempt).is_none()
        {
            self.cut.votes.insert(rank, attempt, vote, current);
        }
    }

    /// Sends each member what it has asked for, once.
    pub(super) fn answer_requests(&mut self) {
        for (to, request) in self.cut.requests.into_iter().enumerate() {
            let Some(request) = request else { continue };
            let attempt = request.attempt.number;
            let reports = (request.reports.iter())
                .filter_map(|rank| {
                    Some(self.cut.reports.pass_on(rank, attempt, to)?.signed.clone())
                })
                .map(Statement::Report);
            let votes = (request.votes.iter())
                .filter_map(|rank| self.cut.votes.pass_on(rank, attempt, to).cloned())
                .map(Statement::Vote);
            (self.outbox).extend(
                reports
                    .chain(votes)
                    .map(|statement| (Ranks::only(to), statement)),
            );
        }
    }
}
