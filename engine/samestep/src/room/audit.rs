//! Compares the members' digests: agreement makes ticks stable, and a difference opens an inquiry.

use samestep_core::{Game, Tick};

use super::inquiry::{Inquiry, Progress};
use super::log::Position;
use super::member::{fellows, fellows_mut};
use super::{Context, History};
use crate::Error;
use crate::identity::PeerId;
use crate::rollback::MAX_DEPTH_TICKS;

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
        let allowed = if history.is_over() {
            0
        } else {
            2 * MAX_DEPTH_TICKS
        };
        self.agreed
            .is_none_or(|agreed| history.log.end().tick.since(agreed) > allowed)
    }
}

#[derive(Default)]
pub(super) struct Audit {
    /// The number of the last inquiry that has ended. Digests are compared only between members
    /// that agree on it, since one that is still to be repaired is known to differ.
    pub closed_cases: u32,
    inquiry: Option<Inquiry>,
}

impl Audit {
    pub fn is_open(&self) -> bool {
        self.inquiry.is_some()
    }

    /// Returns false if our state is wrong and can't be repaired in place.
    pub fn update<G: Game>(
        &mut self,
        history: &mut History<G>,
        cx: &mut Context<G>,
    ) -> Result<bool, Error> {
        self.follow_others(cx);
        let Some(inquiry) = &mut self.inquiry else {
            match compare_claims(self.closed_cases, history, cx) {
                Ok(agreed) => agreed.into_iter().for_each(|tick| {
                    history.settle(
                        Position {
                            tick,
                            ..history.log.end()
                        },
                        cx,
                    )
                }),
                Err((id, tick)) => {
                    self.inquiry = Some(Inquiry::new(
                        self.closed_cases.saturating_add(1),
                        tick,
                        Some(id),
                        cx.now,
                    ))
                }
            }
            return Ok(true);
        };
        let progress = if cx.is_leaving {
            Progress::Open
        } else {
            inquiry.update(history, cx)?
        };
        if let Progress::Closed = progress {
            self.closed_cases = inquiry.case;
            self.inquiry = None;
            for fellow in fellows_mut(cx) {
                fellow.claims.waiting = None;
                fellow
                    .testimony
                    .exhibit
                    .take_if(|(case, _)| *case <= self.closed_cases);
            }
        }
        Ok(!matches!(progress, Progress::Unrepaired))
    }

    /// Joins the newest inquiry that another member has opened, or skips those that we missed.
    fn follow_others<G: Game>(&mut self, cx: &Context<G>) {
        let current = self
            .inquiry
            .as_ref()
            .map_or(self.closed_cases, |inquiry| inquiry.case);
        let newest = fellows(cx)
            .filter_map(|(_, fellow)| fellow.testimony.evidence.as_ref())
            .max_by_key(|evidence| evidence.case);
        if let Some(evidence) = newest.filter(|evidence| evidence.case > current)
            && !self.inquiry.as_ref().is_some_and(Inquiry::has_verdict)
        {
            self.inquiry = Some(Inquiry::new(evidence.case, evidence.tick, None, cx.now));
        }
        if self.inquiry.is_none() {
            self.closed_cases = fellows(cx)
                .map(|(link, _)| link.peer.status.closed_cases)
                .fold(self.closed_cases, u32::max);
        }
    }
}

/// The last tick that every member agrees on in this epoch, or a member and a tick on which it differs.
fn compare_claims<G: Game>(
    closed_cases: u32,
    history: &History<G>,
    cx: &mut Context<G>,
) -> Result<Option<Tick>, (PeerId, Tick)> {
    let (segment, end) = (history.log.last(), history.log.end().tick);
    let mut common = Some(end);
    for link in &mut cx.net.links {
        let Some(fellow) = &mut link.peer.fellow else {
            continue;
        };
        let (status, claims) = (&link.peer.status, &mut fellow.claims);
        let is_comparable = status.stance.is_member()
            && status.end.epoch == segment.id
            && status.closed_cases == closed_cases;
        let newest = is_comparable.then_some((status.end.tick, status.digest));
        for (tick, theirs) in [claims.waiting.take(), newest].into_iter().flatten() {
            match segment.digest_at(tick) {
                Some(ours) if ours.short() == theirs => {
                    claims.agreed = claims.agreed.max(Some(tick))
                }
                Some(_) => return Err((link.id, tick)),
                None if tick > end => _ = claims.waiting.get_or_insert((tick, theirs)),
                None => {}
            }
        }
        common = common.min(claims.agreed);
    }
    Ok(common)
}
