//! Hides the jump that a rollback makes.

use samestep_core::{Game, Tick};

use super::View;

/// Half of a correction is gone after this long, and nearly all after a fifth of a second.
const HALF_LIFE_SECONDS: f32 = 0.04;
/// Something that hasn't been drawn for longer has no position to glide from.
const MAX_GAP_SECONDS: f32 = 0.3;

/// Interpolates `N` numbers of one thing on screen, such as its position, and spreads a rollback's
/// correction over a few frames. Without a rollback it adds no lag.
///
/// Keep one for each thing that other players' inputs move. Pass an angle as a direction vector.
#[derive(Clone, Copy, Debug)]
pub struct Smoother<const N: usize>(Option<Drawn<N>>);

#[derive(Clone, Copy, Debug)]
struct Drawn<const N: usize> {
    tick: Tick,
    fraction: f32,
    corrections: u32,
    previous: [f32; N],
    newest: [f32; N],
    /// How far from its true place it was drawn.
    offset: [f32; N],
}

impl<const N: usize> Default for Smoother<N> {
    fn default() -> Self {
        Self(None)
    }
}

impl<const N: usize> Smoother<N> {
    /// Where to draw the thing in this frame, given its numbers in the view's
    /// [previous](View::previous) and [newest](View::newest) state.
    ///
    /// A correction longer than `max_distance` is shown at once, since gliding would mislead.
    pub fn follow<G: Game>(
        &mut self,
        view: &View<'_, G>,
        previous: [f32; N],
        newest: [f32; N],
        max_distance: f32,
    ) -> [f32; N] {
        let (tick, fraction, corrections) = (view.tick, view.fraction, view.corrections);
        let drawn = Drawn {
            tick,
            fraction,
            corrections,
            previous,
            newest,
            offset: [0.0; N],
        };
        self.advance(drawn, G::__constants().tick_rate as f32, max_distance)
    }

    fn advance(&mut self, mut now: Drawn<N>, tick_rate: f32, max_distance: f32) -> [f32; N] {
        let exact = now.at(now.fraction);
        if let Some(last) = self.0.filter(|last| last.tick <= now.tick) {
            let ticks = now.tick.since(last.tick) as f32 + now.fraction - last.fraction;
            let kept = 0.5f32.powf(ticks.max(0.0) / tick_rate / HALF_LIFE_SECONDS);
            let expected = if last.corrections == now.corrections {
                exact
            } else {
                last.at(last.fraction + ticks)
            };
            let offset: [f32; N] = std::array::from_fn(|index| {
                (last.offset[index] + expected[index] - exact[index]) * kept
            });
            let distance = offset.iter().map(|part| part * part).sum::<f32>().sqrt();
            if distance <= max_distance && ticks / tick_rate <= MAX_GAP_SECONDS {
                now.offset = offset;
            }
        }
        self.0 = Some(now);
        std::array::from_fn(|index| exact[index] + now.offset[index])
    }
}

impl<const N: usize> Drawn<N> {
    /// Beyond 1, where it would be had it kept its speed.
    fn at(&self, fraction: f32) -> [f32; N] {
        std::array::from_fn(|index| {
            self.previous[index] + (self.newest[index] - self.previous[index]) * fraction
        })
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    /// A thing moves 1 a tick, and on tick 10 a rollback puts it `jump` further. Returns how far
    /// behind its true place it is drawn on each tick.
    fn lags(jump: f32) -> Vec<f32> {
        let mut smoother = Smoother::default();
        let lag = |tick: u32| {
            let (place, corrections) = if tick < 10 {
                (tick as f32, 0)
            } else {
                (tick as f32 + jump, 1)
            };
            let drawn = Drawn {
                tick: Tick(tick),
                fraction: 0.5,
                corrections,
                previous: [place - 1.0],
                newest: [place],
                offset: [0.0],
            };
            place - 0.5 - smoother.advance(drawn, 60.0, 20.0)[0]
        };
        (0..30).map(lag).collect()
    }

    #[test]
    fn a_correction_fades_over_several_frames_and_ordinary_motion_has_no_lag() {
        let lags = lags(8.0);
        assert_eq!(lags[..10], [0.0; 10]);
        assert!(
            lags[10] > 5.0 && lags[10..].is_sorted_by(|a, b| a > b) && lags[29] < 0.1,
            "{lags:?}"
        );
    }

    #[test]
    fn a_correction_beyond_the_limit_is_shown_at_once() {
        assert_eq!(lags(100.0), [0.0; 30]);
    }
}
