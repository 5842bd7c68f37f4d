//! What the players are pressing.

use std::collections::HashSet;

use macroquad::input::{KeyCode, get_keys_pressed, is_key_down};

/// The keyboard as a tick should see it. A tap counts until a tick has read it, so none is lost
/// between two ticks of a fast display or within one frame of a slow one.
#[derive(Default)]
pub struct Controls {
    tapped: HashSet<KeyCode>,
}

impl Controls {
    /// Call once a frame.
    pub(super) fn gather(&mut self) {
        self.tapped.extend(get_keys_pressed());
    }

    /// Call when a tick has read the controls, or none is going to.
    pub(super) fn forget_taps(&mut self) {
        self.tapped.clear();
    }

    /// Whether any of `keys` is held or was tapped.
    pub fn any(&self, keys: &[KeyCode]) -> bool {
        keys.iter()
            .any(|key| is_key_down(*key) || self.tapped.contains(key))
    }

    /// -1, 0 or 1.
    pub fn axis(&self, negative: &[KeyCode], positive: &[KeyCode]) -> i8 {
        i8::from(self.any(positive)) - i8::from(self.any(negative))
    }
}
