//! What members do when their digests differ: find the first bad tick, swap the states that they
//! had on it, report the fields, and repair those who differ from the majority.

use std::time::Duration;

use samestep_core::{Game, State, Tick};

use super::log::Slice;
use super::member::fellows;
use super::message::Message;
use super::{Context, History, feed, report};
use crate::desync::Findings;
use crate::identity::PeerId;
use crate::timeline::{Digest, Snapshot};
use crate::{Desync, Error, Notice};

/// How long a member waits to confirm the disputed tick itself before it sends what it has.
const CATCH_UP_TIME: Duration = Duration::from_millis(500);
/// How long the verdict waits for the others' digests, and the report for a state.
const EVIDENCE_TIME: Duration = Duration::from_secs(2);
const STATE_TIME: Duration = Duration::from_secs(5);
/// A first bad tick lies no further back, since a member that lags this much is dropped.
const MAX_SEARCH_TICKS: u32 = 2048;

/// A member's digests from its stable tick on.
#[derive(State, Clone, Debug)]
pub(crate) struct Evidence {
    /// Inquiries are numbered, so that a late message can't start another.
    pub case: u32,
    /// The states differ on this tick, and maybe before.
    pub tick: Tick,
    slice: Slice,
}

/// What another member has sent for an inquiry.
#[derive(Default)]
pub(super) struct Testimony {
    pub evidence: Option<Evidence>,
    /// Its state on the first bad tick, with the case's number.
    pub exhibit: Option<(u32, Snapshot)>,
}

struct Verdict {
    tick: Tick,
    ours: Digest,
    majority: Digest,
    dissenters: Vec<PeerId>,
    reached_at: Duration,
}

pub(super) struct Inquiry {
    pub case: u32,
    tick: Tick,
    opened_at: Duration,
    /// Whose digest differed from ours, if that is what opened it.
    accused: Option<PeerId>,
    own_evidence: Option<Evidence>,
    verdict: Option<Verdict>,
}

pub(super) enum Progress {
    Open,
    Closed,
    /// Our state is wrong and no better one came, so we must rejoin.
    Unrepaired,
}

impl Inquiry {
    pub fn new(case: u32, tick: Tick, accused: Option<PeerId>, now: Duration) -> Self {
        Self {
            case,
            tick,
            opened_at: now,
            accused,
            own_evidence: None,
            verdict: None,
        }
    }

    pub fn has_verdict(&self) -> bool {
        self.verdict.is_some()
    }

    /// # Errors
    ///
    /// If this peer has diverged too often to go on.
    pub fn update<G: Game>(
        &mut self,
        history: &mut History<G>,
        cx: &mut Context<G>,
    ) -> Result<Progress, Error> {
        let waited = cx.now - self.opened_at;
        if self.own_evidence.is_none()
            && (history.log.end().tick >= self.tick || waited >= CATCH_UP_TIME)
        {
            self.testify(history, cx);
        }
        let has_heard_all =
            self.testimonies(history, cx).count() == history.log.last().member_ids.len();
        if self.verdict.is_none() && (has_heard_all || waited >= EVIDENCE_TIME) {
            self.verdict = self.judge(history, cx);
            let Some(verdict) = &self.verdict else {
                // Whoever raises alarms and backs none of them up can't be played with either.
                self.accused.into_iter().for_each(|id| _ = strike(id, cx));
                return Ok(Progress::Closed);
            };
            self.exhibit(verdict, history, cx);
        }
        let Some(verdict) = &self.verdict else {
            return Ok(Progress::Open);
        };
        let theirs = self.counterpart(verdict, cx).cloned();
        if theirs.is_none() && cx.now < verdict.reached_at + STATE_TIME {
            return Ok(Progress::Open);
        }
        verdict.carry_out(theirs, history, cx)
    }

    fn testify<G: Game>(&mut self, history: &History<G>, cx: &mut Context<G>) {
        let round_start = history
            .log
            .segments()
            .find(|segment| segment.epoch.round == history.round());
        let from = round_start.map_or(history.stable, |segment| {
            segment.start().max(history.stable)
        });
        let Some((slice, _)) = history.log.slice(from, history.log.end()) else {
            return;
        };
        let evidence = self.own_evidence.insert(Evidence {
            case: self.case,
            tick: self.tick,
            slice,
        });
        let message = Message::Evidence(evidence.clone());
        cx.net
            .links
            .iter_mut()
            .filter(|link| link.peer.fellow.is_some())
            .for_each(|link| link.send(&message));
    }

    /// The evidence in hand, by rank.
    fn testimonies<'a, G: Game>(
        &'a self,
        history: &'a History<G>,
        cx: &'a Context<G>,
    ) -> impl Iterator<Item = (PeerId, &'a Evidence)> {
        history.log.last().member_ids.iter().filter_map(|&id| {
            let evidence = match cx.net.link(id) {
                Some(link) => link.peer.fellow.as_ref()?.testimony.evidence.as_ref(),
                None => self.own_evidence.as_ref(),
            };
            Some((id, evidence.filter(|evidence| evidence.case == self.case)?))
        })
    }

    fn digests_at<G: Game>(
        &self,
        tick: Tick,
        history: &History<G>,
        cx: &Context<G>,
    ) -> Vec<(PeerId, Digest)> {
        self.testimonies(history, cx)
            .filter_map(|(id, evidence)| Some((id, evidence.slice.digest_at(tick)?)))
            .collect()
    }

    fn judge<G: Game>(&self, history: &History<G>, cx: &Context<G>) -> Option<Verdict> {
        let (own, first) = (
            cx.net.id(),
            self.own_evidence.as_ref()?.slice.start.tick + 1,
        );
        (first.0..(first + MAX_SEARCH_TICKS).0)
            .map(Tick)
            .find_map(|tick| {
                let digests = self.digests_at(tick, history, cx);
                let (_, ours) = *digests.iter().find(|(id, _)| *id == own)?;
                let support =
                    |digest: &Digest| digests.iter().filter(|(_, other)| other == digest).count();
                // Of equals the last wins, which in reverse is the coordinator's.
                let majority = digests
                    .iter()
                    .rev()
                    .map(|(_, digest)| *digest)
                    .max_by_key(support)?;
                let dissenters: Vec<_> = digests
                    .iter()
                    .filter(|(_, digest)| *digest != majority)
                    .map(|(id, _)| *id)
                    .collect();
                (!dissenters.is_empty()).then_some(Verdict {
                    tick,
                    ours,
                    majority,
                    dissenters,
                    reached_at: cx.now,
                })
            })
    }

    /// Sends our state to those who had another.
    fn exhibit<G: Game>(&self, verdict: &Verdict, history: &History<G>, cx: &mut Context<G>) {
        let Some(state) = history
            .archive
            .get(verdict.tick)
            .and_then(|bytes| bytes.to_vec().try_into().ok())
        else {
            return;
        };
        let message = Message::Exhibit(
            self.case,
            Snapshot {
                tick: verdict.tick,
                digest: verdict.ours,
                state,
            },
        );
        for (id, _) in self
            .digests_at(verdict.tick, history, cx)
            .into_iter()
            .filter(|(_, digest)| *digest != verdict.ours)
        {
            cx.net
                .link_mut(id)
                .into_iter()
                .for_each(|link| link.send(&message));
        }
    }

    /// The majority's state if we differ from it, and otherwise one that does.
    fn counterpart<'a, G: Game>(
        &self,
        verdict: &Verdict,
        cx: &'a Context<G>,
    ) -> Option<&'a Snapshot> {
        let mut exhibits = fellows(cx).filter_map(|(_, fellow)| fellow.testimony.exhibit.as_ref());
        let is_wanted = |state: &Snapshot| {
            state.tick == verdict.tick
                && (state.digest == verdict.majority) != (verdict.ours == verdict.majority)
        };
        exhibits
            .find(|(case, state)| *case == self.case && is_wanted(state))
            .map(|(_, state)| state)
    }
}

impl Verdict {
    fn carry_out<G: Game>(
        &self,
        theirs: Option<Snapshot>,
        history: &mut History<G>,
        cx: &mut Context<G>,
    ) -> Result<Progress, Error> {
        let epoch = &history.log.last().epoch;
        let mut desync = Desync::at(self.tick);
        desync.seats = self
            .dissenters
            .iter()
            .flat_map(|&id| epoch.players_of(id))
            .collect();
        self.dissenters
            .iter()
            .for_each(|&id| desync.is_final |= strike(id, cx));
        let states = [
            history.archive.get(self.tick),
            theirs.as_ref().map(|theirs| &theirs.state[..]),
        ]
        .map(Option::unwrap_or_default);
        if let [Ok(ours), Ok(theirs)] = states.map(samestep_core::from_bytes::<G>) {
            desync.fields = samestep_core::differences(&ours, &theirs);
        }
        desync.report = report::write(
            &Findings::new(&desync, states[0], states[1]),
            self.majority,
            history,
            cx,
        );
        cx.announce_desync(&desync);
        if self.ours == self.majority {
            return Ok(Progress::Closed);
        }
        if cx.strikes.are_too_many() {
            return Err(Error::Desync(Box::new(desync)));
        }
        feed::withdraw_welcomes(cx);
        let is_repaired = theirs.is_some_and(|state| history.repair(&state, cx).is_some());
        Ok(if is_repaired {
            Progress::Closed
        } else {
            Progress::Unrepaired
        })
    }
}

/// Returns whether that was one too many.
fn strike<G: Game>(id: PeerId, cx: &mut Context<G>) -> bool {
    let strikes = match cx.net.link_mut(id) {
        Some(link) => &mut link.peer.strikes,
        None => &mut cx.strikes,
    };
    strikes.add(cx.now);
    strikes.are_too_many()
}

impl<G: Game> Context<G> {
    pub(super) fn announce_desync(&mut self, desync: &Desync) {
        self.meter.stats.desyncs += 1;
        self.notices.push(Notice::Desync(desync.clone()));
    }
}
