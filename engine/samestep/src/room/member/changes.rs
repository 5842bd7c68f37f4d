//! The changes that players ask for, as a member vouches for them, and the end of a pause.

use std::time::Duration;

use samestep_core::{List, MAX_WIDE_SEATS};

use crate::agreement::{Asked, Change, NewSetup};
use crate::identity::PeerId;
use crate::room::history::History;
use crate::room::mesh::Mesh;
use crate::room::quota::{Pace, Quota};

/// Time for the other members to hear a request too, since most of them must vouch for it.
const HEARING_TIME: Duration = Duration::from_millis(60);
/// The cuts that one peer's requests cause in mid-round. Each holds up confirming for a round trip.
const CALLS_IN_A_ROUND: Pace = (8, Duration::from_secs(2));
/// Trying a setup can take as long as building a map.
const TRIALS: Pace = (4, Duration::from_millis(250));
/// The others may have entered a pause a little later. The first member calls its end, and any other after a while.
const PAUSE_SLACK: Duration = Duration::from_millis(400);

struct Asker {
    id: PeerId,
    /// Since when it has had a request.
    since: Option<Duration>,
    calls: Quota,
}

#[derive(Default)]
pub(super) struct Changes {
    askers: Vec<Asker>,
    /// The setup that was tried last, and whether the game takes it.
    tried: Option<(NewSetup, bool)>,
    trials: Quota,
}

/// What the seated peers ask for and may have.
fn open<'a>(history: &'a History, mesh: &'a Mesh) -> impl Iterator<Item = (PeerId, &'a Asked)> {
    let theirs =
        (mesh.net.links.iter()).filter_map(|link| Some((link.id, link.peer.profile.as_ref()?)));
    let asked = [(history.owner.id, mesh.profile())]
        .into_iter()
        .chain(theirs)
        .filter_map(|(id, it)| Some((id, it.asked.as_ref()?)));
    asked.filter(|&(id, asked)| {
        !history
            .log
            .last()
            .epoch
            .arrangement
            .has_answered(id, asked.serial)
            && history.allows(id, &asked.change).is_ok()
    })
}

impl Changes {
    /// Returns whether to call a cut for one, if we `may_call`.
    pub fn update(&mut self, may_call: bool, history: &History, mesh: &Mesh) -> bool {
        let (segment, own, now) = (history.log.last(), history.owner.id, history.now);
        self.askers.retain_mut(|asker| {
            asker.since = asker
                .since
                .filter(|_| open(history, mesh).any(|(id, _)| id == asker.id));
            segment.is_seated(asker.id)
        });
        let mut calls = false;
        for (id, asked) in open(history, mesh) {
            if let Change::Setup(setup) = &asked.change
                && self.tried.as_ref().is_none_or(|(tried, _)| tried != setup)
                && self.trials.take(TRIALS, now)
            {
                self.tried = Some((setup.clone(), history.try_setup(setup).is_ok()));
            }
            if !self.vouches(asked) || (id != own && segment.epoch.carrier_of(id) != Some(own)) {
                continue;
            }
            if self.askers.iter().all(|asker| asker.id != id) {
                self.askers.push(Asker {
                    id,
                    since: None,
                    calls: Quota::default(),
                });
            }
            for asker in self.askers.iter_mut().filter(|asker| asker.id == id) {
                let needs_others = segment.member_ids.len() > 1
                    && (id != own || matches!(asked.change, Change::Setup(_)));
                let is_heard =
                    now >= *asker.since.get_or_insert(now) + HEARING_TIME * u32::from(needs_others);
                calls |= may_call
                    && is_heard
                    && (!history.in_round()
                        || history.is_alone()
                        || asker.calls.take(CALLS_IN_A_ROUND, now));
            }
        }
        let turn = PAUSE_SLACK * u32::from(segment.member_ids[0] != own);
        calls
            || (may_call
                && history
                    .pause_deadline()
                    .is_some_and(|deadline| now >= deadline + turn))
    }

    fn vouches(&self, asked: &Asked) -> bool {
        match &asked.change {
            Change::Setup(setup) => self
                .tried
                .as_ref()
                .is_some_and(|(tried, is_taken)| tried == setup && *is_taken),
            _ => true,
        }
    }

    /// For our report.
    pub fn list(&self, history: &History, mesh: &Mesh) -> List<(PeerId, Asked), MAX_WIDE_SEATS> {
        let vouched = open(history, mesh).filter(|(_, asked)| self.vouches(asked));
        vouched.map(|(id, asked)| (id, asked.clone())).collect()
    }
}

pub(super) fn is_pause_over(history: &History) -> bool {
    (history.pause_deadline()).is_some_and(|deadline| history.now + PAUSE_SLACK >= deadline)
}
