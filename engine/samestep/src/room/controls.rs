//! Where this peer's inputs come from: its players' controls, its bots, and stand-ins.

use std::time::Duration;

use samestep_core::{Bot, Game, MAX_SEATS, Seat, Tick};

use super::history::History;
use super::output::Output;
use crate::rows::{HANDS_OFF, InputCodec, Packed};
use crate::{LocalPlayer, MissedInput, Options};

/// One call of a session's update, as the program made it.
pub(crate) struct Frame<'a, G: Game> {
    /// The time since the last one, and as much of it as counts.
    pub real: Duration,
    pub elapsed: Duration,
    pub options: &'a Options<G>,
    pub shows_predictions: bool,
    /// Reads a local player's controls.
    pub controls: &'a mut dyn FnMut(LocalPlayer) -> G::Input,
}

/// For one round.
pub(super) struct Controls<G: Game> {
    bots: [Option<Box<dyn Bot<G>>>; MAX_SEATS],
    codec: InputCodec<G>,
}

impl<G: Game> Controls<G> {
    pub fn new() -> Self {
        Self {
            bots: Default::default(),
            codec: InputCodec::new(),
        }
    }

    /// Asks the player or the bot in one of our seats. It must be the only reading for that tick.
    pub fn read(
        &mut self,
        (seat, tick): (Seat, Tick),
        frame: &mut Frame<'_, G>,
        history: &History<G>,
        out: &mut Output<G>,
    ) -> Packed {
        let epoch = &history.log.last().epoch;
        let index = (epoch.players_of(history.owner.id)).position(|player| player == seat);
        if let Some(index) = index.filter(|_| !frame.options.autopilot) {
            let player = LocalPlayer { index, seat };
            let input = self.codec.pack((frame.controls)(player));
            let reading = MissedInput {
                player,
                tick,
                input,
            };
            out.readings.note(epoch.round, reading);
            return input;
        }
        let seed = (history.terms.seed(epoch.round)).wrapping_add(seat.number().into());
        let make = || frame.options.bot.map(|make| make(seed));
        self.bots[seat] = self.bots[seat].take().or_else(make);
        let played = (self.bots[seat].as_mut().zip(history.timeline.as_ref()))
            .map(|(bot, timeline)| bot.play(timeline.newest(), &history.setup, seat));
        self.codec.pack(played.unwrap_or_default())
    }

    /// What counts in place of a missing input.
    pub fn stand_in(&mut self, last: Packed) -> Packed {
        self.codec.stand_in(last).unwrap_or(HANDS_OFF)
    }
}
