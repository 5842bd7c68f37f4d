//! Runs the view ahead of the log, on the inputs that are known and GRS's guesses at the rest.

use samestep_core::{Tick, WideSeat};

use super::history::History;
use super::output::Output;
use crate::agreement::Log;
use crate::rollback::{MAX_DEPTH_TICKS, Predictor};
use crate::rows::{EMPTY_ROW, Packed};
use crate::seats::SeatSet;

/// Its predictor is made when one is first needed.
#[derive(Default)]
pub(super) struct Prediction(Option<Predictor>);

impl Prediction {
    /// Forgets the guesses, because the seats or the log have changed under them.
    pub fn reset(&mut self) {
        self.0 = None;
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
        own: SeatSet,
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
        (self.0).take_if(|predictor| {
            depth > predictor.max_depth() || confirmed.since(predictor.tick()) > MAX_DEPTH_TICKS
        });
        if self.0.is_none() && depth == 0 {
            return timeline.stop_predicting();
        }
        let predictor = self.0.get_or_insert_with(|| {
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
                (guesser, history.rules.input_bytes),
                depth,
            )
        });
        for _ in 0..target.since(predictor.tick()) {
            predictor.advance(|seat, tick| known(log, seat, tick));
        }
        let revised = predictor.take_rollback();
        let guess = |tick| predictor.guess(tick);
        let ahead = target.since(timeline.shown_tick());
        let taken_back =
            timeline.predict(target, &segment.roster, &guess, revised, &mut out.notices);
        out.steps.spend(taken_back.map_or(ahead, |_| depth));
        if let Some(taken_back) = taken_back {
            out.meter.stats.rollbacks += 1;
            out.meter.stats.rollback_depth = taken_back;
        }
    }

    /// GRS corrects its guesses only when it advances. So that a stalled peer still shows the best
    /// picture it can, a predictor that a `known` input contradicts is replaced.
    pub fn forget_wrong_guesses(
        &mut self,
        (confirmed, seat_count): (Tick, usize),
        known: impl Fn(WideSeat, Tick) -> Option<Packed>,
    ) {
        self.0.take_if(|predictor| {
            let is_wrong = |tick| {
                let guess = predictor.guess(tick);
                (WideSeat::all().take(seat_count))
                    .any(|seat| known(seat, tick).is_some_and(|input| input != guess[seat]))
            };
            (confirmed.0..predictor.tick().0).map(Tick).any(is_wrong)
        });
    }
}
