//! Tells the loss that a transfer causes from the line's own. A router whose buffer is too small to
//! show as delay shows only in this way.

/// Loss is judged over at least this many segments.
const SAMPLE_SEGMENTS: u32 = 64;
/// How far above the line's own loss counts as ours.
const EXCESS_PERCENT: u32 = 8;
/// No line that a match can be played on loses more of its own accord.
const MAX_BACKGROUND_PERCENT: u32 = 30;

pub(super) struct LossMonitor {
    segments: u32,
    lost: u32,
    /// The latest percentages. The least is the loss that doesn't go away when we send less.
    samples: [u32; 5],
}

impl LossMonitor {
    /// `percent` is what the link's packets have seen.
    pub fn new(percent: u32) -> Self {
        Self {
            segments: 0,
            lost: 0,
            samples: [percent; _],
        }
    }

    pub fn add(&mut self, is_lost: bool) {
        self.segments += 1;
        self.lost += u32::from(is_lost);
    }

    pub fn restart(&mut self) {
        (self.segments, self.lost) = (0, 0);
    }

    /// The percentage of the window that the loss lets us keep.
    pub fn judge(&mut self) -> u32 {
        if self.segments < SAMPLE_SEGMENTS {
            return 100;
        }
        let percent = self.lost * 100 / self.segments;
        let background = self
            .samples
            .into_iter()
            .fold(MAX_BACKGROUND_PERCENT, u32::min);
        self.restart();
        self.samples.rotate_left(1);
        self.samples[0] = percent;
        if percent <= background + background / 2 + EXCESS_PERCENT {
            return 100;
        }
        // Less than what came through, since the window has grown while the loss came to light.
        (100 - percent) * 75 / (100 - background)
    }
}
