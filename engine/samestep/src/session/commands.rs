//! A player's commands.

use samestep_core::{Commanded, Game, from_bytes, to_bytes};

use super::Session;
use crate::{LocalPlayer, Refusal, ReturnedCommand};

impl<G: Commanded> Session<G> {
    /// Sends a command of a [local player](LocalPlayer::index)'s, with their next input.
    ///
    /// It is applied exactly once, after their earlier ones, or else it is
    /// [handed back](Self::returned_commands). In rollback the view shows it as soon as that input.
    /// In a pause, or while this peer reconnects, it waits.
    ///
    /// # Errors
    ///
    /// If the player has no seat in a running round, if the command takes more than 64 KiB, or if
    /// 256 KiB of commands are under way.
    pub fn send_command(&mut self, player: usize, command: &G::Command) -> Result<(), Refusal> {
        const {
            assert!(
                G::USES.command.is_some(),
                "add `const USES: Uses<Self> = Uses::NOTHING.commands();` to the game"
            );
        }
        self.send_encoded_command(player, &to_bytes(command))
    }

    /// Takes the commands that didn't get through before their round ended or the session closed,
    /// oldest first. The newest 4,096 are kept.
    pub fn returned_commands(&mut self) -> impl Iterator<Item = ReturnedCommand<G::Command>> {
        self.out.outbox.returned.drain(..).filter_map(|returned| {
            Some(ReturnedCommand {
                player: returned.player,
                command: from_bytes(&returned.command).ok()?,
                may_have_counted: returned.may_have_counted,
            })
        })
    }
}

impl<G: Game> Session<G> {
    /// For an app, which doesn't know the command's type.
    #[doc(hidden)]
    pub fn send_encoded_command(&mut self, player: usize, command: &[u8]) -> Result<(), Refusal> {
        let history = (self.history.as_ref())
            .filter(|history| history.in_round() && self.departure.is_none())
            .ok_or(Refusal::new("no round is running"))?;
        let key = self.mesh.net.identity().key;
        let mut seats = (history.current().epoch.occupants())
            .filter(|(_, it)| it.holder.is_person() && it.holder.key == key);
        let (seat, _) =
            (seats.nth(player)).ok_or(Refusal::new("that player has no seat in this round"))?;
        let player = LocalPlayer {
            index: player,
            seat: seat.folded(),
            wide_seat: seat,
        };
        (self.out.outbox).send((seat, Some(player)), command, (history.round(), self.now))
    }
}
