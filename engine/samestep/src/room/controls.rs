//! Where this peer's inputs come from: its players' controls, its bots, and stand-ins.

use std::time::Duration;

use samestep_core::{Tick, WideSeat};

use super::history::History;
use super::output::Output;
use super::pacing::FixedLatency;
use crate::rows::{Guesser, HANDS_OFF, Packed};
use crate::seats::SeatMap;
use crate::timeline::{AnyBot, AnyBotMaker, Rules};
use crate::{LocalPlayer, MissedInput};

/// The options that say how this peer plays.
pub(crate) struct Choices {
    pub bot: Option<AnyBotMaker>,
    pub autopilot: bool,
    pub latency: FixedLatency,
}

/// One call of a session's update, as the program made it.
pub(crate) struct Frame<'a> {
    /// The time since the last one, and as much of it as counts.
    pub real: Duration,
    pub elapsed: Duration,
    pub choices: &'a Choices,
    pub shows_predictions: bool,
    /// Reads a local player's controls.
    pub controls: &'a mut dyn FnMut(LocalPlayer) -> Packed,
}

/// For one round.
pub(super) struct Controls {
    bots: SeatMap<AnyBot>,
    stand_in: Guesser,
}

impl Controls {
    pub fn new(rules: &Rules) -> Self {
        Self {
            bots: Default::default(),
            stand_in: (rules.stand_in)(),
        }
    }

    /// Asks the player or the bot in one of our seats. It must be the only reading for that tick.
    pub fn read(
        &mut self,
        (seat, tick): (WideSeat, Tick),
        frame: &mut Frame<'_>,
        history: &History,
        out: &mut Output,
    ) -> Packed {
        let epoch = &history.log.last().epoch;
        let is_person = (epoch.seats[seat].as_ref()).is_some_and(|it| !it.holder.is_bot);
        let mut people = epoch.players_of(history.owner.id);
        let index = is_person
            .then(|| people.position(|player| player == seat))
            .flatten();
        let player = index.map(|index| LocalPlayer {
            index,
            seat: seat.folded(),
            wide_seat: seat,
        });
        if let Some(player) = player.filter(|_| !frame.choices.autopilot) {
            let input = (frame.controls)(player);
            let reading = MissedInput {
                player,
                tick,
                input,
            };
            out.readings.note(epoch.round, reading);
            return input;
        }
        let seed = (history.terms.seed(epoch.round)).wrapping_add(seat.number().into());
        let make = || frame.choices.bot.map(|make| make(seed));
        self.bots[seat] = self.bots[seat].take().or_else(make);
        let (Some(bot), Some(timeline)) = (&mut self.bots[seat], history.timeline.as_deref())
        else {
            return HANDS_OFF;
        };
        let mut commands = Vec::new();
        let input = bot(
            timeline,
            seat,
            out.outbox.is_idle(seat).then_some(&mut commands),
        );
        for command in commands {
            if let Err(refusal) =
                out.outbox
                    .send((seat, player), &command, (epoch.round, history.now))
            {
                tracing::warn!(%refusal, "a bot's command is not sent");
            }
        }
        input
    }

    /// What counts in place of a missing input.
    pub fn stand_in(&mut self, last: Packed) -> Packed {
        (self.stand_in)(last).unwrap_or(HANDS_OFF)
    }
}
