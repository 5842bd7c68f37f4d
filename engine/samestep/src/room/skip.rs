//! A machine that can't keep up skips ahead by snapshots. Its log and its recording go on unbroken.

use std::time::Duration;

use samestep_core::Tick;

use crate::clock;
use crate::identity::PeerId;
use crate::room::history::History;
use crate::room::mesh::Mesh;
use crate::room::message::{Download, Message, StateBytes};
use crate::room::output::Output;
use crate::timeline::Rules;

/// With this much of the log still to simulate, a snapshot is asked for.
const MAX_BACKLOG: Duration = Duration::from_millis(400);
const ASKING_INTERVAL: Duration = Duration::from_secs(1);

#[derive(Default)]
pub(super) struct Skip {
    asked_at: Option<Duration>,
    /// With its checksum. It may be of a tick that we have not been fed yet.
    snapshot: Option<(StateBytes, u64)>,
}

impl Skip {
    pub fn receive(&mut self, download: Download, rules: &Rules) {
        self.snapshot = (download.state.filter(|_| self.asked_at.is_some())).and_then(|state| {
            let checksum = (rules.checksum)(&state)?;
            Some((state, checksum))
        });
    }

    pub fn ask(
        &mut self,
        donor: Option<PeerId>,
        tick: Option<Tick>,
        now: Duration,
        mesh: &mut Mesh,
    ) {
        if let Some(donor) = donor
            && (self.asked_at).is_none_or(|at| now >= at + ASKING_INTERVAL)
        {
            self.asked_at = Some(now);
            mesh.send(donor, Message::AskSnapshot(tick));
        }
    }

    /// The snapshot, once the log has its tick and that `is_wanted`.
    pub fn take(
        &mut self,
        history: &History,
        is_wanted: impl FnOnce(&Tick) -> bool,
    ) -> Option<(Tick, StateBytes)> {
        let tick = history
            .tick_with(self.snapshot.as_ref()?.1)
            .filter(is_wanted)?;
        Some((tick, self.snapshot.take()?.0))
    }

    /// Asks `donor` for a snapshot if we are far behind. Returns whether we have skipped to one.
    pub fn update(
        &mut self,
        donor: Option<PeerId>,
        history: &mut History,
        mesh: &mut Mesh,
        out: &mut Output,
    ) -> bool {
        if let Some((tick, state)) = self.take(history, |&tick| tick > history.simulated.tick) {
            tracing::debug!(tick = tick.0, "skipping ahead");
            return history.skip_to(tick, state, out).is_some();
        }
        if out.steps.is_rationed()
            && history.backlog() > clock::ticks(MAX_BACKLOG, history.rules.tick_rate)
        {
            self.ask(donor, None, history.now, mesh);
        }
        false
    }
}
