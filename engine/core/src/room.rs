//! How much memory a bounded container takes when it has to grow.

/// Returns the capacity for `len` elements of `size` bytes, in a container of at most `bound`.
///
/// A container that fits in `at_once` bytes allocates once in its life. A larger one takes twice
/// what it needs, so that it stops allocating when its length levels off, whatever its bound.
pub fn room_for(len: usize, bound: usize, size: usize, at_once: usize) -> usize {
    len.saturating_mul(2).max(at_once / size.max(1)).min(bound)
}
