//! Plays a [`samestep`] game in Bevy.
//!
//! The rules and their state stay outside the ECS, so there is nothing to register for rollback, and no
//! query's order can cause a desync. Add the [`SamestepPlugin`], and insert a [`Netplay`] to begin a match.
//!
//! | To | Use |
//! |---|---|
//! | steer | [`LocalInputs`], and [`SendCommand`] |
//! | switch screens | the state [`SessionPhase`] |
//! | play sounds, show results and errors | the messages [`RulesEvent`], [`SessionNotice`] and [`NetplayFailed`] |
//! | draw | [`Mirrored`] entities, and [`Netplay::view`] for the rest |
//!
//! The feature `webrtc` adds rooms on a server, which is also how a browser goes online.

mod commands;
mod drive;
mod inputs;
mod messages;
mod mirror;
mod netplay;
mod phase;
mod plugin;

pub use commands::{CommandFailed, SendCommand};
pub use inputs::LocalInputs;
pub use messages::{NetplayFailed, RulesEvent, SessionNotice};
pub use mirror::Mirrored;
pub use netplay::Netplay;
pub use phase::SessionPhase;
pub use plugin::{SamestepPlugin, SamestepSystems};
