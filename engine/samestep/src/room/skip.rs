//! A machine that can't keep up skips ahead by snapshots. Its log and its recording go on unbroken.

use std::time::Duration;

use samestep_core::Tick;

use crate::clock;
use crate::digest::StateBytes;
use crate::identity::PeerId;
use crate::patch::{PageIndex, Patch};
use crate::room::history::History;
use crate::room::mesh::Mesh;
use crate::room::message::{Download, Message};
use crate::room::output::Output;
use crate::timeline::Rules;

/// With this much of the log still to simulate, a snapshot is asked for.
const MAX_BACKLOG: Duration = Duration::from_millis(400);
const ASKING_INTERVAL: Duration = Duration::from_secs(1);

#[derive(Default)]
pub(super) struct Skip {
    asked_at: Option<Duration>,
    /// A few bytes of a patch cost a whole state's work, so each request takes one answer.
    repairs_asked: u32,
    /// With its checksum. It may be of a tick that we have not been fed yet.
    snapshot: Option<(StateBytes, u64)>,
}

impl Skip {
    pub fn receive(&mut self, download: Download, rules: &Rules) {
        self.keep(download.state, rules);
    }

    /// Takes a patch against our state, which has stood still since it diverged.
    pub fn receive_repair(&mut self, patch: Patch, history: &History) {
        if self.repairs_asked > 0 {
            self.repairs_asked -= 1;
            let ours = (history.timeline.as_ref()).and_then(|it| Some(it.snapshot()?.state));
            self.keep(patch.apply(&ours.unwrap_or_default()), history.rules);
        }
    }

    fn keep(&mut self, state: Option<StateBytes>, rules: &Rules) {
        self.snapshot = (state.filter(|_| self.asked_at.is_some())).and_then(|state| {
            let checksum = rules.checksum(&state)?;
            Some((state, checksum))
        });
    }

    pub fn ask(
        &mut self,
        donor: Option<PeerId>,
        bad_tick: Option<Tick>,
        history: &History,
        mesh: &mut Mesh,
    ) {
        let now = history.now;
        if let Some(donor) = donor
            && (self.asked_at).is_none_or(|at| now >= at + ASKING_INTERVAL)
        {
            self.asked_at = Some(now);
            let message = match bad_tick.zip(history.timeline.as_ref()) {
                Some((tick, timeline)) => {
                    self.repairs_asked += 1;
                    Message::AskRepair(tick, PageIndex::of(timeline.confirmed()))
                }
                None => Message::AskSnapshot,
            };
            mesh.send(donor, message);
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
            && history.backlog() > clock::ticks(MAX_BACKLOG, history.tick_rate())
        {
            self.ask(donor, None, history, mesh);
        }
        false
    }
}
