//! What a player sends beside inputs, and how the links that carry it are doing.

use std::time::Duration;

use samestep_core::{Commanded, Game, WideSeat, from_bytes, to_bytes};

use super::Session;
use crate::rows::InputCodec;
use crate::{LinkStats, MissedInput, Refusal, ReturnedCommand, Trouble, Wait};

impl<G: Commanded> Session<G> {
    /// Sends a command of a [local player](crate::LocalPlayer::index)'s, with their next input.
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
        self.any.send_command(player, &to_bytes(command))
    }

    /// Takes the commands that didn't get through before their round ended or the session closed,
    /// oldest first. The newest 4,096 are kept.
    pub fn returned_commands(&mut self) -> impl Iterator<Item = ReturnedCommand<G::Command>> {
        (self.any.out.outbox.returned.drain(..)).filter_map(|returned| {
            Some(ReturnedCommand {
                player: returned.player,
                command: from_bytes(&returned.command).ok()?,
                may_have_counted: returned.may_have_counted,
            })
        })
    }
}

impl<G: Game> Session<G> {
    /// Says a line of up to 500 bytes to everyone, who gets it as a [`Notice::Chat`](crate::Notice::Chat).
    /// A player's is recorded. A spectator's goes to the spectators alone.
    ///
    /// # Errors
    ///
    /// If this peer is not in the room just now, if the line is empty or too long, or after more than
    /// 8 lines at once and one a second.
    pub fn say(&mut self, text: &str) -> Result<(), Refusal> {
        self.any.say(text)
    }

    /// Says a line to these seats alone. It is not recorded. A carrier or a keeper that passes it on
    /// could read it.
    ///
    /// # Errors
    ///
    /// As for [`say`](Self::say), for a spectator, and unless each seat has a player who is there.
    pub fn whisper(&mut self, to: &[WideSeat], text: &str) -> Result<(), Refusal> {
        self.any.whisper(to, text)
    }

    /// Hides or shows what the player in `seat` says, wherever they sit later. They aren't told.
    pub fn set_muted(&mut self, seat: WideSeat, is_muted: bool) {
        self.any.set_muted(seat, is_muted)
    }

    /// Whom this player's round is waiting for, while it stands still or runs noticeably slow.
    ///
    /// It is steady enough to be shown as it is. A player who is only late because of another is
    /// never named.
    pub fn waiting_for(&self) -> Option<Wait> {
        self.any.waiting_for()
    }

    /// Why this peer's players are carried, while they are. Show it: their game feels worse.
    ///
    /// No tick waits for a carried player. Another player sends their inputs on, and puts a
    /// [stand-in](Game::stand_in) in place of one that is late, so their input delay grows. They are
    /// members again when they have been well for a while.
    ///
    /// In a room that a server keeps, or that has more than eight peers, most players are carried
    /// all the time. There this tells only of trouble that they can feel.
    pub fn trouble(&self) -> Option<Trouble> {
        self.any.trouble()
    }

    /// Takes the readings of the controls that have turned out not to count, oldest first. A game
    /// can give such a tap again, or show that it was lost.
    ///
    /// That happens only to a player who is [carried](Self::trouble) or dropped. A reading is not listed if its
    /// [stand-in](Game::stand_in) was the same, if the round ended before its tick, or if this peer
    /// rejoined from a later snapshot. The newest 1,024 are kept.
    pub fn missed_inputs(&mut self) -> impl Iterator<Item = MissedInput<G::Input>> {
        (self.any.out.readings.missed.drain(..)).map(|missed| MissedInput {
            player: missed.player,
            tick: missed.tick,
            input: InputCodec::<G>::new().unpack(missed.input),
        })
    }

    /// This peer's links: to players in seat order, and then to the guests that it knows of.
    pub fn links(&self) -> Vec<LinkStats> {
        self.any.links()
    }

    /// What is left of the [grace time](crate::Room::grace), while this player is cut off from all
    /// the others and can't go on without them. That is so after the host of two has crashed.
    pub fn grace_left(&self) -> Option<Duration> {
        self.any.grace_left()
    }

    /// Gives up the [rest of the grace time](Self::grace_left), and plays on as a match of its own
    /// with a [`Notice::Split`](crate::Notice::Split). At any other time it does nothing.
    ///
    /// Ask the player first: if the others are still there, this match never meets theirs again.
    pub fn go_on_alone(&mut self) {
        self.any.go_on_alone()
    }
}
