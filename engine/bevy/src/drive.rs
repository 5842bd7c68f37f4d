//! The system that updates the match.

use bevy_ecs::prelude::*;
use bevy_ecs::system::SystemParam;
use bevy_state::state::NextState;
use bevy_time::{Real, Time};
use samestep::{Game, Notice};

use crate::inputs::LocalInputs;
use crate::messages::{NetplayFailed, RulesEvent, SessionNotice};
use crate::netplay::Netplay;
use crate::phase::SessionPhase;

#[derive(SystemParam)]
pub(crate) struct Outputs<'w, G: Game> {
    events: MessageWriter<'w, RulesEvent<G>>,
    notices: MessageWriter<'w, SessionNotice<G>>,
    failures: MessageWriter<'w, NetplayFailed>,
    next_phase: ResMut<'w, NextState<SessionPhase>>,
}

/// It goes by real time, since the other peers don't stop when this app's virtual time does.
pub(crate) fn drive<G: Game>(
    netplay: Option<ResMut<Netplay<G>>>,
    time: Res<Time<Real>>,
    mut inputs: ResMut<LocalInputs<G>>,
    mut last_phase: Local<SessionPhase>,
    mut out: Outputs<G>,
) {
    let mut phase = SessionPhase::Idle;
    if let Some(mut netplay) = netplay {
        (out.failures).write_batch(netplay.update(time.elapsed(), &mut inputs));
        while let Some(notice) = netplay.next_notice() {
            match notice {
                Notice::Event(event) => _ = out.events.write(RulesEvent(event)),
                notice => _ = out.notices.write(SessionNotice(notice)),
            }
        }
        phase = netplay.phase();
    }
    let has_changed = std::mem::replace(&mut *last_phase, phase) != phase;
    // Another game's match may have taken this one's place in the same frame.
    let yields = phase == SessionPhase::Idle && !matches!(*out.next_phase, NextState::Unchanged);
    if has_changed && !yields {
        out.next_phase.set(phase);
    }
}
