//! A game's commands, as messages.

use bevy_ecs::prelude::*;
use samestep::{Commanded, Refusal};

use crate::netplay::Netplay;

/// Write this to [send a command](samestep::Session::send_command). It is applied exactly once, or
/// comes back as a [`CommandFailed`]. The plugin takes it out of the queue, so it is the only reader.
#[derive(Message)]
pub struct SendCommand<G: Commanded> {
    /// A [local player](samestep::LocalPlayer::index).
    pub player: usize,
    /// What the rules get.
    pub command: G::Command,
}

/// A command that was refused, or didn't get through before its round ended.
#[derive(Message)]
#[non_exhaustive]
pub struct CommandFailed<G: Commanded> {
    /// Who sent it.
    pub player: usize,
    /// What they sent.
    pub command: G::Command,
    /// The cause, if there is a session and it refused at once.
    pub refusal: Option<Refusal>,
    /// Whether it was under way when the session closed, so that the others may have applied it.
    pub may_have_counted: bool,
}

pub(crate) fn send_commands<G: Commanded>(
    mut netplay: Option<ResMut<Netplay<G>>>,
    mut requests: ResMut<Messages<SendCommand<G>>>,
    mut failures: MessageWriter<CommandFailed<G>>,
) {
    let mut session = netplay.as_deref_mut().and_then(Netplay::session_mut);
    if let Some(session) = &mut session {
        failures.write_batch(session.returned_commands().map(|returned| CommandFailed {
            player: returned.player.index,
            command: returned.command,
            refusal: None,
            may_have_counted: returned.may_have_counted,
        }));
    }
    for SendCommand { player, command } in requests.drain() {
        let sent = (session.as_mut()).map(|session| session.send_command(player, &command));
        if sent != Some(Ok(())) {
            failures.write(CommandFailed {
                player,
                command,
                refusal: sent.and_then(Result::err),
                may_have_counted: false,
            });
        }
    }
}
