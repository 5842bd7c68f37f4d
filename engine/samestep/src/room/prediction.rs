//! Runs the view ahead of the log, on the inputs that are known and GGRS's guesses at the rest.

use samestep_core::{Tick, WideSeat};

use super::history::History;
use super::output::Output;
use crate::agreement::Log;
use crate::rollback::{MAX_DEPTH_TICKS, Predictor};
use crate::rows::{EMPTY_ROW, Packed, Parcel, Row};
use crate::seats::SeatSet;

/// Its predictor is made when one is first needed.
#[derive(Default)]
pub(super) struct Prediction {
    predictor: Option<Predictor>,
    /// Those that the timeline has been run with.
    commands: Commands,
}

/// Commands are never guessed. These are known, or are our own, on the ticks that we expect for them.
pub(super) type Commands = Vec<(Tick, WideSeat, Parcel)>;

impl Prediction {
    /// Forgets the guesses, because the seats or the log have changed under them.
    pub fn reset(&mut self) {
        self.predictor = None;
    }

    /// Shows the confirmed state.
    pub fn stop(&mut self, history: &mut History) {
        self.reset();
        (history.timeline.iter_mut()).for_each(|timeline| timeline.stop_predicting());
    }

    /// Predicts from the end of the log, which must be simulated, up to `target`, unless this machine
    /// is too slow for that. Our `own` seats' inputs are all `known`.
    pub fn run(
        &mut self,
        target: Tick,
        (own, commands): (SeatSet, Commands),
        known: impl Fn(&Log, WideSeat, Tick) -> Option<Packed>,
        history: &mut History,
        out: &mut Output,
    ) {
        let depth = target.since(history.log.end().tick);
        if out.steps.allow(depth) < depth {
            return self.stop(history);
        }
        let (log, segment) = (&history.log, history.log.last());
        let (Some(timeline), confirmed) = (&mut history.timeline, log.end().tick) else {
            return;
        };
        (self.predictor).take_if(|predictor| {
            depth > predictor.max_depth() || confirmed.since(predictor.tick()) > MAX_DEPTH_TICKS
        });
        if self.predictor.is_none() && depth == 0 {
            return timeline.stop_predicting();
        }
        let predictor = self.predictor.get_or_insert_with(|| {
            let before = log.row(segment.epoch.round, confirmed - 1);
            let last_row = before
                .filter(|_| confirmed > Tick(0))
                .map_or(EMPTY_ROW, |(row, _)| row);
            let others = (segment.members().iter())
                .map(|rank| segment.seats_of(rank) - own)
                .filter(|seats| !seats.is_empty());
            let guesser = (history.rules.stand_in)();
            Predictor::new(
                own,
                others,
                (confirmed, last_row),
                (guesser, history.rules.input_bytes()),
                depth,
            )
        });
        for _ in 0..target.since(predictor.tick()) {
            predictor.advance(|seat, tick| known(log, seat, tick));
        }
        let shown = confirmed..timeline.shown_tick();
        let is_shown = |it: &&(Tick, WideSeat, Parcel)| shown.contains(&it.0);
        let revised = predictor.take_rollback()
            || !(self.commands.iter().filter(is_shown)).eq(commands.iter().filter(is_shown));
        self.commands = commands;
        let mut with_commands: Vec<(Tick, Row)> = Vec::new();
        for (tick, seat, parcel) in self.commands.iter().filter(|it| it.0 < target) {
            let place = with_commands
                .iter()
                .position(|(known, _)| known == tick)
                .unwrap_or_else(|| {
                    with_commands.push((*tick, predictor.guess(*tick).clone()));
                    with_commands.len() - 1
                });
            with_commands[place].1.add_parcel(*seat, parcel.clone());
        }
        let guess = |tick| match with_commands.iter().find(|(known, _)| *known == tick) {
            Some((_, row)) => row,
            None => predictor.guess(tick),
        };
        let ahead = target.since(timeline.shown_tick());
        let taken_back =
            timeline.predict(target, &segment.roster, &guess, revised, &mut out.notices);
        out.steps.spend(taken_back.map_or(ahead, |_| depth));
        if let Some(taken_back) = taken_back {
            out.meter.stats.rollbacks += 1;
            out.meter.stats.rollback_depth = taken_back;
        }
    }

    /// GGRS corrects its guesses only when it advances. So that a stalled peer still shows the best
    /// picture it can, a predictor that a `known` input contradicts is replaced.
    pub fn forget_wrong_guesses(
        &mut self,
        (confirmed, seat_count): (Tick, usize),
        known: impl Fn(WideSeat, Tick) -> Option<Packed>,
    ) {
        self.predictor.take_if(|predictor| {
            let is_wrong = |tick| {
                let guess = predictor.guess(tick);
                (WideSeat::all().take(seat_count))
                    .any(|seat| known(seat, tick).is_some_and(|input| input != guess[seat]))
            };
            (confirmed.0..predictor.tick().0).map(Tick).any(is_wrong)
        });
    }
}
