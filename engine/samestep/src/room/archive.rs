//! The states that a member really had on the ticks that aren't stable yet.
//!
//! Simulating them again wouldn't do: rules that desync give another state each time.

use std::collections::VecDeque;

use samestep_core::{State, Tick};

/// With a larger backlog of states, a desync is still found and repaired, but names no field.
const MAX_BYTES: usize = 64 << 20;

#[derive(Default)]
pub(super) struct Archive {
    states: VecDeque<(Tick, Vec<u8>)>,
    spare: Vec<Vec<u8>>,
    bytes: usize,
}

impl Archive {
    pub fn keep(&mut self, tick: Tick, state: &impl State) {
        // The oldest stay, because a desync begins right after the stable tick.
        if self.bytes + self.states.back().map_or(0, |(_, last)| last.len()) <= MAX_BYTES {
            let mut bytes = self.spare.pop().unwrap_or_default();
            bytes.clear();
            state.encode(&mut bytes);
            self.bytes += bytes.len();
            self.states.push_back((tick, bytes));
        }
    }

    pub fn get(&self, tick: Tick) -> Option<&[u8]> {
        self.states
            .iter()
            .find(|(kept, _)| *kept == tick)
            .map(|(_, bytes)| &bytes[..])
    }

    pub fn forget_through(&mut self, tick: Tick) {
        while let Some((_, bytes)) = self.states.pop_front_if(|(kept, _)| *kept <= tick) {
            self.bytes -= bytes.len();
            self.spare.push(bytes);
        }
    }

    pub fn clear(&mut self) {
        self.forget_through(Tick(u32::MAX));
    }
}
