//! What the plugin tells the app.

use bevy_ecs::prelude::*;
use samestep::replay::ReplayError;
use samestep::{Error, Game, GameEvent, Notice};

/// Something that the rules [emitted](samestep::Step::emit). Play its sound when it
/// [`is_new`](GameEvent::is_new).
#[derive(Message)]
pub struct RulesEvent<G: Game>(pub GameEvent<G::Event>);

/// Any notice but the game's own events: a round began or ended, a player came or went, and so on.
#[derive(Message)]
pub struct SessionNotice<G: Game>(pub Notice<G::Event>);

/// Why the [`Netplay`](crate::Netplay) has closed. It is written once, and prints as words for the player.
#[derive(Message, Debug, thiserror::Error)]
#[non_exhaustive]
pub enum NetplayFailed {
    /// The session can't begin or go on.
    #[error(transparent)]
    Session(#[from] Error),
    /// The replay has left its recorded states.
    #[error(transparent)]
    Replay(#[from] ReplayError),
}
