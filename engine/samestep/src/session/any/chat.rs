//! Talking to the room.

use samestep_core::WideSeat;

use super::{AnySession, Phase, Role};
use crate::Refusal;
use crate::room::Hub;
use crate::seats::SeatSet;

impl AnySession {
    pub fn say(&mut self, text: &str) -> Result<(), Refusal> {
        self.speak(text, SeatSet::default())
    }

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
