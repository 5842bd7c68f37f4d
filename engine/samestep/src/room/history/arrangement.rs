//! What the room has arranged, as this peer lives it: the pause, the speed, the setup and a save.

use std::time::Duration;

use samestep_core::SetupError;

use super::History;
use crate::Refusal;
use crate::agreement::{Arrangement, Change, Pause};
use crate::identity::PeerId;
use crate::replay::Replay;
use crate::timeline::AnySetup;

/// Time for the players to get their hands back on the controls.
const COUNTDOWN: Duration = Duration::from_secs(3);

impl History {
    fn arrangement(&self) -> &Arrangement {
        &self.log.last().epoch.arrangement
    }

    /// The ticks in a second of real time.
    pub(in crate::room) fn tick_rate(&self) -> u32 {
        self.arrangement().tick_rate(self.rules.tick_rate())
    }

    /// Whether the log's last epoch has no ticks.
    pub fn is_paused(&self) -> bool {
        self.arrangement().is_paused()
    }

    pub(in crate::room) fn is_alone(&self) -> bool {
        self.log.last().epoch.is_alone(self.owner.id)
    }

    pub(in crate::room) fn allows(
        &self,
        asker: PeerId,
        change: &Change,
    ) -> Result<(), &'static str> {
        let epoch = &self.log.last().epoch;
        epoch.allows(
            (asker, change),
            epoch.round > self.finished_round,
            &self.log.config,
        )
    }

    /// When the pause, or the countdown after it, is due to end. A player who is alone can pause for ever.
    pub fn pause_deadline(&self) -> Option<Duration> {
        let pause = self.current().epoch.arrangement.pause;
        let since = if self.pause.0 == pause {
            self.pause.1
        } else {
            self.now
        };
        match pause {
            Pause::None => None,
            Pause::Held(_) => (!self.is_alone()).then(|| since + self.terms.longest_pause()),
            Pause::Ending if self.is_alone() => Some(since + self.terms.countdown()),
            Pause::Ending => Some(since + COUNTDOWN),
        }
    }

    /// Notes what the epoch that the timeline is in has changed.
    pub fn note_arrangement(&mut self) {
        let epoch = &self.current().epoch;
        let (pause, setup) = (epoch.arrangement.pause, epoch.setup.clone());
        if self.pause.0 != pause {
            self.pause = (pause, self.now);
        }
        if let Some(setup) = setup.filter(|setup| {
            self.new_setup
                .as_ref()
                .is_none_or(|(known, _)| known != setup)
        }) {
            let decoded = (self.rules.decode_setup)(&setup);
            self.new_setup = Some((setup, decoded));
        }
    }

    /// That of the running round, or else of the next.
    pub fn shown_setup(&self) -> &AnySetup {
        (self
            .new_setup
            .as_ref()
            .and_then(|(_, decoded)| decoded.as_ref()))
        .unwrap_or(&self.setup)
    }

    /// Whether the next round could begin with this encoded setup.
    pub fn try_setup(&self, bytes: &[u8]) -> Result<(), SetupError> {
        (self.rules).try_setup(bytes, self.terms.seed(self.log.last().epoch.round + 1))
    }

    /// The confirmed state of the running round, or the last of the one before.
    pub fn save(&self) -> Result<Replay, Refusal> {
        let timeline = (self.timeline.as_deref()).ok_or(Refusal::new("no round has begun"))?;
        let seating = (self.last_seating.clone().filter(|_| !self.in_round()))
            .unwrap_or_else(|| self.current().epoch.seating());
        let round = (
            &self.setup_bytes[..],
            self.terms.seed(self.round),
            self.terms.tick_limit,
        );
        Replay::of_match(self.rules, (timeline, &seating), round)
    }
}
