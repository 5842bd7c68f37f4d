//! Where this peer's inputs come from: its players' controls, its bots, and stand-ins.

use std::time::Duration;

use samestep_core::{Bot, Game, Tick, WideSeat};

use super::history::History;
use super::output::Output;
use crate::rows::{HANDS_OFF, InputCodec, Packed};
use crate::seats::SeatMap;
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
    bots: SeatMap<Box<dyn Bot<G>>>,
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
        (seat, tick): (WideSeat, Tick),
        frame: &mut Frame<'_, G>,
        history: &History<G>,
        out: &mut Output<G>,
    ) -> Packed {
        let epoch = &history.log.last().epoch;
        let is_person = (epoch.seats[seat].as_ref()).is_some_and(|it| !it.holder.is_bot);
        let mut people = epoch.players_of(history.owner.id);
        let index = is_person
            .then(|| people.position(|player| player == seat))
            .flatten();
        if let Some(index) = index.filter(|_| !frame.options.autopilot) {
            let player = LocalPlayer {
                index,
                seat: seat.folded(),
                wide_seat: seat,
            };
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
            .map(|(bot, timeline)| bot.play_wide(timeline.newest(), &history.setup, seat));
        self.codec.pack(played.unwrap_or_default())
    }

    /// What counts in place of a missing input.
    pub fn stand_in(&mut self, last: Packed) -> Packed {
        self.codec.stand_in(last).unwrap_or(HANDS_OFF)
    }
}
