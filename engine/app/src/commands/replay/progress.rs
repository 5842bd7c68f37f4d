//! A progress bar for work that turns out to be long.

use std::ops::Range;
use std::time::Duration;

use indicatif::{ProgressBar, ProgressDrawTarget, ProgressStyle};
use samestep::Tick;

/// Work that is done sooner shows no bar, which would only flicker.
const QUIET_TIME: Duration = Duration::from_millis(300);

/// Draws on stderr if that is a terminal, and clears itself when dropped.
pub struct Progress {
    bar: ProgressBar,
    first: Tick,
    is_quiet: bool,
}

impl Progress {
    pub fn new(activity: &'static str, ticks: Range<Tick>) -> Self {
        let style = ProgressStyle::with_template("{msg} {wide_bar} {percent:>3}%  {eta} left")
            .expect("the template is valid");
        let length = Some(ticks.end.since(ticks.start).into());
        let bar = ProgressBar::with_draw_target(length, ProgressDrawTarget::hidden());
        Self {
            bar: bar.with_style(style).with_message(activity),
            first: ticks.start,
            is_quiet: true,
        }
    }

    pub fn reach(&mut self, tick: Tick) {
        if self.is_quiet && self.bar.elapsed() >= QUIET_TIME {
            self.is_quiet = false;
            self.bar.set_draw_target(ProgressDrawTarget::stderr());
        }
        self.bar.set_position(tick.since(self.first).into());
    }
}

impl Drop for Progress {
    fn drop(&mut self) {
        self.bar.finish_and_clear();
    }
}
