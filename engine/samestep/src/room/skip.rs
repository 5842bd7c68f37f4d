//! A machine that can't keep up skips ahead by snapshots. Its log and its recording go on unbroken.

use std::time::Duration;

use samestep_core::Game;

use crate::clock;
use crate::identity::PeerId;
use crate::room::history::History;
use crate::room::mesh::Mesh;
use crate::room::message::{Download, Message, StateBytes};
use crate::room::output::Output;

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
    pub fn receive<G: Game>(&mut self, download: Download) {
        self.snapshot = (download.state.filter(|_| self.asked_at.is_some())).and_then(|state| {
            let checksum = samestep_core::checksum(&samestep_core::from_bytes::<G>(&state).ok()?);
            Some((state, checksum))
        });
    }

    /// Asks `donor` for a snapshot if we are far behind. Returns whether we have skipped to one.
    pub fn update<G: Game>(
        &mut self,
        donor: Option<PeerId>,
        history: &mut History<G>,
        mesh: &mut Mesh,
        out: &mut Output<G>,
    ) -> bool {
        let fits =
            |(state, sum): &mut (StateBytes, u64)| history.skip_to((state, *sum), out).is_some();
        let has_skipped = self.snapshot.take_if(fits).is_some();
        let is_far_behind =
            out.steps.is_rationed() && history.backlog() > clock::ticks(MAX_BACKLOG, G::TICK_RATE);
        if has_skipped {
            tracing::debug!(tick = history.simulated.tick.0, "skipped ahead");
        } else if let Some(donor) = donor.filter(|_| is_far_behind)
            && (self.asked_at).is_none_or(|at| history.now >= at + ASKING_INTERVAL)
        {
            self.asked_at = Some(history.now);
            mesh.send(donor, Message::AskSnapshot);
        }
        has_skipped
    }
}
