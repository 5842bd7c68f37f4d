//! Compares the members' digests: agreement makes ticks stable, and a difference is traced to its tick.

use std::time::Duration;

use samestep_core::{Game, Tick};

use super::log::{Position, Slice};
use super::message::Message;
use super::{Context, History};
use crate::Desync;
use crate::net::PeerId;
use crate::rollback::MAX_DEPTH_TICKS;
use crate::timeline::Digest;

/// How long a member waits to confirm the disputed tick itself before it sends what it has.
const CATCH_UP_TIME: Duration = Duration::from_millis(500);
/// How long the verdict waits for the others' evidence.
const INQUIRY_TIME: Duration = Duration::from_secs(2);

/// What another member has said about its digests in this epoch.
#[derive(Default)]
pub(super) struct Claims {
    /// The last tick on which we are known to agree.
    agreed: Option<Tick>,
    /// A tick and digest that we have not reached yet.
    waiting: Option<(Tick, [u8; 3])>,
}

impl Claims {
    /// Whether the member has confirmed less than its own inputs prove that it could have, or
    /// won't confirm the round's end.
    pub fn lag_behind<G: Game>(&self, history: &History<G>) -> bool {
        let is_over = history
            .timeline
            .as_ref()
            .is_some_and(|timeline| timeline.is_over());
        let allowed = if is_over { 0 } else { 2 * MAX_DEPTH_TICKS };
        self.agreed
            .is_none_or(|agreed| history.log.end().tick.since(agreed) > allowed)
    }
}

struct Inquiry {
    opened_at: Duration,
    /// The states differ on this tick, and maybe before.
    tick: Tick,
    has_testified: bool,
    evidence: Vec<(PeerId, Slice)>,
}

#[derive(Default)]
pub(super) struct Audit(Option<Inquiry>);

impl Audit {
    pub fn is_open(&self) -> bool {
        self.0.is_some()
    }

    fn open(&mut self, tick: Tick, now: Duration) -> &mut Inquiry {
        self.0.get_or_insert(Inquiry {
            opened_at: now,
            tick,
            has_testified: false,
            evidence: Vec::new(),
        })
    }

    pub fn note_evidence(&mut self, from: PeerId, tick: Tick, slice: Slice, now: Duration) {
        let inquiry = self.open(tick, now);
        if inquiry.evidence.iter().all(|(witness, _)| *witness != from) {
            inquiry.evidence.push((from, slice));
        }
    }

    /// Settles what all members agree on, and returns the verdict of an inquiry that has ended.
    pub fn update<G: Game>(
        &mut self,
        history: &mut History<G>,
        cx: &mut Context<G>,
    ) -> Option<Desync> {
        match compare_claims(history, cx) {
            Ok(Some(tick)) if !self.is_open() => history.settle(
                Position {
                    tick,
                    ..history.log.end()
                },
                cx,
            ),
            Ok(_) => {}
            Err(tick) => _ = self.open(tick, cx.now),
        }
        let inquiry = self.0.as_mut().filter(|_| !cx.is_leaving)?;
        let waited = cx.now - inquiry.opened_at;
        if !inquiry.has_testified
            && (history.log.end().tick >= inquiry.tick || waited >= CATCH_UP_TIME)
        {
            inquiry.testify(history, cx);
        }
        let is_complete = inquiry.evidence.len() >= history.log.last().member_ids.len();
        (is_complete || waited >= INQUIRY_TIME).then(|| inquiry.verdict(history))
    }
}

/// The last tick that every member agrees on in this epoch, or one on which a member differs.
fn compare_claims<G: Game>(
    history: &History<G>,
    cx: &mut Context<G>,
) -> Result<Option<Tick>, Tick> {
    let (segment, end) = (history.log.last(), history.log.end().tick);
    let mut common = Some(end);
    for link in &mut cx.net.links {
        let Some(fellow) = &mut link.peer.fellow else {
            continue;
        };
        let (status, claims) = (&link.peer.status, &mut fellow.claims);
        let is_in_epoch = status.stance.is_member() && status.end.epoch == segment.id;
        let newest = is_in_epoch.then_some((status.end.tick, status.digest));
        for (tick, theirs) in [claims.waiting.take(), newest].into_iter().flatten() {
            match segment.digest_at(tick) {
                Some(ours) if ours.short() == theirs => {
                    claims.agreed = claims.agreed.max(Some(tick))
                }
                Some(_) => return Err(tick),
                None if tick > end => _ = claims.waiting.get_or_insert((tick, theirs)),
                None => {}
            }
        }
        common = common.min(claims.agreed);
    }
    Ok(common)
}

impl Inquiry {
    fn testify<G: Game>(&mut self, history: &History<G>, cx: &mut Context<G>) {
        self.has_testified = true;
        let round = history.log.last().epoch.round;
        let round_start = history
            .log
            .segments()
            .find(|segment| segment.epoch.round == round);
        let from = round_start.map_or(history.stable, |segment| {
            segment.start().max(history.stable)
        });
        let Some((slice, _)) = history.log.slice(from, history.log.end()) else {
            return;
        };
        let message = Message::Evidence {
            tick: self.tick,
            slice: slice.clone(),
        };
        cx.net
            .links
            .iter_mut()
            .filter(|link| link.peer.fellow.is_some())
            .for_each(|link| link.send(&message));
        self.evidence.push((cx.net.id(), slice));
    }

    fn verdict<G: Game>(&self, history: &History<G>) -> Desync {
        let segment = history.log.last();
        // By rank, so that a tie goes to the coordinator.
        let digests_at = |tick| -> Vec<(PeerId, Digest)> {
            let testimony = |id: &PeerId| {
                self.evidence
                    .iter()
                    .find(|(witness, _)| witness == id)?
                    .1
                    .digest_at(tick)
            };
            segment
                .member_ids
                .iter()
                .filter_map(|id| Some((*id, testimony(id)?)))
                .collect()
        };
        let is_disputed = |tick: &Tick| {
            digests_at(*tick)
                .windows(2)
                .any(|pair| pair[0].1 != pair[1].1)
        };
        let end = history.log.end().tick;
        let tick = ((end - 4096).0..=end.0)
            .map(Tick)
            .find(is_disputed)
            .unwrap_or(self.tick);
        let digests = digests_at(tick);
        let support = |digest: &Digest| digests.iter().filter(|(_, other)| other == digest).count();
        let majority = digests
            .iter()
            .rev()
            .map(|(_, digest)| *digest)
            .max_by_key(support);
        let dissenters = digests
            .iter()
            .filter(|(_, digest)| Some(*digest) != majority);
        let seats = dissenters
            .flat_map(|(id, _)| segment.epoch.players_of(*id))
            .collect();
        Desync {
            tick,
            seats,
            fields: Vec::new(),
        }
    }
}
