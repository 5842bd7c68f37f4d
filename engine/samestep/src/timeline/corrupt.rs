//! Damage to a state, which tests plant to see it found.

use samestep_core::{Rng, State};

/// Flips one bit in one field of `state`, if any such change is a valid state.
pub(crate) fn corrupt<T: State>(state: &mut T, seed: u64) {
    let mut bytes = samestep_core::to_bytes(state);
    let start = Rng::new(seed).below(bytes.len() as u32) as usize;
    for index in (start..bytes.len()).chain(0..start) {
        bytes[index] ^= 1;
        // A flipped tag can make the bytes after it mean other fields.
        if let Ok(changed) = samestep_core::from_bytes(&bytes)
            && samestep_core::differences(state, &changed).len() == 1
        {
            return state.copy_from(&changed);
        }
        bytes[index] ^= 1;
    }
}
