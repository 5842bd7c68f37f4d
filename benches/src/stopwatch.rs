//! Timing that a busy machine doesn't upset much.

use std::time::{Duration, Instant};

/// One kind of work to time. It returns how long it took, or `None` for a run that doesn't count.
pub type Trial<'a> = Box<dyn FnMut() -> Option<Duration> + 'a>;

const ROUNDS: u32 = 5;
const TIME_PER_ROUND: Duration = Duration::from_millis(120);

/// Times `work`.
pub fn time<T>(work: impl FnOnce() -> T) -> (T, Duration) {
    let start = Instant::now();
    (std::hint::black_box(work()), start.elapsed())
}

/// The median of each trial, in microseconds. They take turns, so a slow spell hits all alike.
///
/// # Panics
///
/// If a trial's runs stop counting.
pub fn medians<const N: usize>(mut trials: [Trial<'_>; N]) -> [f64; N] {
    let mut samples = [const { Vec::new() }; N];
    for _ in 0..ROUNDS {
        for (trial, samples) in trials.iter_mut().zip(&mut samples) {
            let (start, before) = (Instant::now(), samples.len());
            while start.elapsed() < TIME_PER_ROUND || samples.len() < before + 2 {
                samples.push(
                    (0..1000)
                        .find_map(|_| trial())
                        .expect("the trial does the work it is meant to time"),
                );
            }
        }
    }
    samples.map(median_us)
}

/// There is at least one sample.
pub(crate) fn median_us(mut samples: Vec<Duration>) -> f64 {
    samples.sort();
    samples[samples.len() / 2].as_nanos() as f64 / 1000.0
}
