//! A player's commands.

use super::AnySession;
use crate::{LocalPlayer, Refusal};

impl AnySession {
    pub fn send_command(&mut self, player: usize, command: &[u8]) -> Result<(), Refusal> {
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
