//! The states that a member really had, from its stable tick on.
//!
//! Simulating them again wouldn't do for a report: rules that desync give another state each time.

use std::collections::VecDeque;

use samestep_core::Tick;

use crate::timeline::{AnyTimeline, SharedState};

/// With a larger backlog, only some states are kept, and the rest are simulated from those.
const MAX_BYTES: usize = 64 << 20;
/// The same, since a copy's lists take more memory than their elements do.
const MAX_STATES: usize = 1024;
/// States before the stable one are kept only while all of them take no more than this.
const MAX_PAST_BYTES: usize = 4 << 20;

struct Kept {
    tick: Tick,
    state: SharedState,
    /// What it doesn't share with the state before.
    bytes: usize,
}

#[derive(Default)]
pub(super) struct Archive {
    states: VecDeque<Kept>,
    /// Used in turn: one that lay idle would hold on to pages that no other state has any more.
    spare: VecDeque<SharedState>,
    bytes: usize,
}

impl Archive {
    pub fn keep(&mut self, timeline: &mut dyn AnyTimeline) {
        let tick = timeline.tick();
        if self.states.back().is_some_and(|last| last.tick >= tick) {
            return;
        }
        // The oldest stay, because a desync begins right after the stable tick. It takes two to
        // always have one that is stable.
        let bytes = timeline.unshared_bytes();
        let has_room = self.later_bytes() + bytes <= MAX_BYTES && self.states.len() < MAX_STATES;
        if self.states.len() < 2 || has_room {
            let state = timeline.keep_confirmed(self.spare.pop_front());
            self.states.push_back(Kept { tick, state, bytes });
            self.bytes += bytes;
        }
    }

    pub fn at_or_before(&self, tick: Tick) -> Option<(Tick, &SharedState)> {
        let kept = self.states.iter().rfind(|kept| kept.tick <= tick)?;
        Some((kept.tick, &kept.state))
    }

    pub fn oldest(&self) -> Option<Tick> {
        self.states.front().map(|kept| kept.tick)
    }

    /// Keeps the last state that is `stable`, the later ones, and up to `past` earlier ones.
    pub fn forget_before(&mut self, stable: Tick, past: u32) {
        while (self.states.get(1)).is_some_and(|next| {
            next.tick + past * u32::from(self.later_bytes() <= MAX_PAST_BYTES) <= stable
        }) {
            let forgotten = self.states.pop_front();
            self.recycle(forgotten);
        }
    }

    pub fn forget_from(&mut self, tick: Tick) {
        while self.states.back().is_some_and(|kept| kept.tick >= tick) {
            let forgotten = self.states.pop_back();
            self.recycle(forgotten);
        }
        if self.states.is_empty() {
            self.spare.clear();
        }
    }

    /// The oldest state doesn't count: it is needed whatever its size.
    fn later_bytes(&self) -> usize {
        self.bytes - self.states.front().map_or(0, |kept| kept.bytes)
    }

    fn recycle(&mut self, forgotten: Option<Kept>) {
        if let Some(Kept { state, bytes, .. }) = forgotten {
            self.bytes -= bytes;
            self.spare.push_back(state);
        }
    }
}
