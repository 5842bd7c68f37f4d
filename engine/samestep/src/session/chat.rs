//! Talking to the room.

use samestep_core::{Game, WideSeat};

use super::{Phase, Role, Session};
use crate::Refusal;
use crate::room::Hub;
use crate::seats::SeatSet;

impl<G: Game> Session<G> {
    /// Says a line of up to 500 bytes to everyone, who gets it as a [`Notice::Chat`](crate::Notice::Chat).
    /// A player's is recorded. A spectator's goes to the spectators alone.
    ///
    /// # Errors
    ///
    /// If this peer is not in the room just now, if the line is empty or too long, or after more than
    /// 8 lines at once and one a second.
    pub fn say(&mut self, text: &str) -> Result<(), Refusal> {
        self.speak(text, SeatSet::default())
    }

    /// Says a line to these seats alone. It is not recorded. A carrier or a keeper that passes it on
    /// could read it.
    ///
    /// # Errors
    ///
    /// As for [`say`](Self::say), for a spectator, and unless each seat has a player who is there.
    pub fn whisper(&mut self, to: &[WideSeat], text: &str) -> Result<(), Refusal> {
        if to.is_empty() {
            return Err(Refusal::new("a whisper needs someone to hear it"));
        }
        self.speak(text, to.iter().copied().collect())
    }

    fn speak(&mut self, text: &str, to: SeatSet) -> Result<(), Refusal> {
        let is_in = matches!(
            self.phase(),
            Phase::Lobby | Phase::Playing | Phase::Watching
        );
        let history =
            (self.history.as_ref().filter(|_| is_in)).ok_or(Refusal::new(super::NOT_IN_ROOM))?;
        self.chat.say(text, to, history, &self.mesh)
    }

    /// Hides or shows what the player in `seat` says, wherever they sit later. They aren't told.
    pub fn set_muted(&mut self, seat: WideSeat, is_muted: bool) {
        let occupant =
            (self.history.as_ref()).and_then(|it| it.current().epoch.seats[seat].as_ref());
        if let Some(holder) = occupant.map(|it| &it.holder).filter(|it| it.is_person()) {
            self.chat.set_muted(holder.key, is_muted);
        }
    }

    pub(super) fn exchange_chat(&mut self) {
        let Some(history) = self
            .history
            .as_ref()
            .filter(|_| self.chat.has_work(&self.mesh))
        else {
            return;
        };
        let hub = match &self.role {
            Role::Member(member) => Hub::Ourselves(member.followers()),
            Role::Carried(carried) => Hub::Donor(carried.donor()),
            Role::Guest(guest) => Hub::Donor(guest.donor()),
            Role::Vacant | Role::Closed => return,
        };
        (self.chat).exchange(&hub, history, &mut self.mesh, &mut self.out);
    }
}
