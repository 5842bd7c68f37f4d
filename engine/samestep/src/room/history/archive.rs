//! The states that a member really had, from its stable tick on.
//!
//! Simulating them again wouldn't do for a report: rules that desync give another state each time.

use std::collections::VecDeque;

use samestep_core::Tick;

use crate::timeline::AnyTimeline;

/// With a larger backlog, only some states are kept, and the rest are simulated from those.
const MAX_BYTES: usize = 64 << 20;
/// States before the stable one are kept only while all of them take no more than this.
const MAX_PAST_BYTES: usize = 4 << 20;

#[derive(Default)]
pub(super) struct Archive {
    states: VecDeque<(Tick, Vec<u8>)>,
    spare: Vec<Vec<u8>>,
    bytes: usize,
}

impl Archive {
    pub fn keep(&mut self, timeline: &dyn AnyTimeline) {
        let tick = timeline.tick();
        // The oldest stay, because a desync begins right after the stable tick. It takes two to
        // always have one that is stable.
        let has_room = |(last, bytes): &(Tick, Vec<u8>)| {
            *last < tick && (self.states.len() < 2 || self.bytes + bytes.len() <= MAX_BYTES)
        };
        if self.states.back().is_none_or(has_room) {
            let mut bytes = self.spare.pop().unwrap_or_default();
            bytes.clear();
            timeline.encode_confirmed(&mut bytes);
            self.bytes += bytes.len();
            self.states.push_back((tick, bytes));
        }
    }

    pub fn at_or_before(&self, tick: Tick) -> Option<(Tick, &[u8])> {
        let (tick, bytes) = self.states.iter().rfind(|(kept, _)| *kept <= tick)?;
        Some((*tick, bytes))
    }

    pub fn oldest(&self) -> Option<Tick> {
        self.states.front().map(|(tick, _)| *tick)
    }

    /// Keeps the last state that is `stable`, the later ones, and up to `past` earlier ones.
    pub fn forget_before(&mut self, stable: Tick, past: u32) {
        while (self.states.get(1)).is_some_and(|(next, _)| {
            *next + past * u32::from(self.bytes <= MAX_PAST_BYTES) <= stable
        }) {
            let forgotten = self.states.pop_front();
            self.recycle(forgotten);
        }
    }

    pub fn forget_from(&mut self, tick: Tick) {
        while self.states.back().is_some_and(|(kept, _)| *kept >= tick) {
            let forgotten = self.states.pop_back();
            self.recycle(forgotten);
        }
    }

    fn recycle(&mut self, state: Option<(Tick, Vec<u8>)>) {
        if let Some((_, bytes)) = state {
            self.bytes -= bytes.len();
            self.spare.push(bytes);
        }
    }
}
