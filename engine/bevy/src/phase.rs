//! The phase as a Bevy state.

use bevy_state::state::States;
use samestep::Phase;

/// What the [`Netplay`](crate::Netplay) is doing, from the frame after it began to.
///
/// An app with several games has one of these for all, so insert one `Netplay` at a time.
#[derive(States, Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
#[non_exhaustive]
pub enum SessionPhase {
    /// There is no `Netplay`.
    #[default]
    Idle,
    /// Looking for the room, or fetching its state.
    Connecting,
    /// Before a round or between two.
    Lobby,
    /// In a round, with a seat.
    Playing,
    /// In a round, without a seat.
    Watching,
    /// Cut off from the room, and trying to get back in.
    Reconnecting,
    /// Saying goodbye, for 3 seconds at most.
    Leaving,
    /// Done or failed. The `Netplay` can be removed, and the app can exit.
    Closed,
    /// Playing a replay, or at its end.
    Replaying,
}

impl SessionPhase {
    pub(crate) fn of(phase: Phase) -> Self {
        match phase {
            Phase::Lobby => Self::Lobby,
            Phase::Playing => Self::Playing,
            Phase::Watching => Self::Watching,
            Phase::Reconnecting => Self::Reconnecting,
            Phase::Leaving => Self::Leaving,
            Phase::Closed => Self::Closed,
            _ => Self::Connecting,
        }
    }
}
