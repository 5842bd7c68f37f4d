//! A record of saturated results, kept outside the state so that it cannot change a match.

#[cfg(feature = "std")]
use core::{cell::Cell, panic::Location};

/// The fixed-point operations that saturated, from [`take_overflows`].
#[cfg(feature = "std")]
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct Overflows {
    /// How many there were.
    pub count: u64,
    /// Where in the source the first one was.
    pub first: &'static Location<'static>,
}

#[cfg(feature = "std")]
std::thread_local! {
    static OVERFLOWS: Cell<Option<Overflows>> = const { Cell::new(None) };
}

/// Returns and forgets the overflows and divisions by zero on this thread since the last call.
///
/// Saturation is deterministic, so it never causes a desync, but it is rarely what a rule meant.
///
/// ```
/// use samestep_core::{Fx, take_overflows};
///
/// assert_eq!(Fx::from_int(200) * Fx::from_int(200), Fx::MAX);
/// assert_eq!(take_overflows().unwrap().count, 1);
/// assert_eq!(take_overflows(), None);
/// ```
#[cfg(feature = "std")]
pub fn take_overflows() -> Option<Overflows> {
    OVERFLOWS.take()
}

#[cold]
#[track_caller]
pub(super) fn note() {
    #[cfg(feature = "std")]
    {
        let first = Location::caller();
        let mut overflows = OVERFLOWS.get().unwrap_or(Overflows { count: 0, first });
        overflows.count = overflows.count.saturating_add(1);
        OVERFLOWS.set(Some(overflows));
    }
}
