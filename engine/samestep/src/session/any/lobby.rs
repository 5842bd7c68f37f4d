//! What a lobby shows, and what its players choose.

use std::time::Duration;

use samestep_core::Tick;

use super::{AnySession, Phase, Role};
use crate::agreement::Pause;
use crate::net::Interest;
use crate::room::History;
use crate::seating::SeatHolder;
use crate::timeline::AnyState;
use crate::{Netcode, Player};

impl AnySession {
    pub fn players(&self) -> Vec<Player> {
        let Some(history) = &self.history else {
            return Vec::new();
        };
        let epoch = &history.current().epoch;
        let (mut seating, room) = (epoch.seating(), &epoch.arrangement);
        for (seat, saved) in room.reserved.iter() {
            let missing = SeatHolder {
                is_bot: false,
                is_stand_in: false,
                is_away: true,
                ..saved.clone()
            };
            seating[seat].get_or_insert(missing).pick = saved.pick;
        }
        let mut players = Player::list(&seating);
        for (player, (_, holder)) in players.iter_mut().zip(seating.iter()) {
            player.is_muted = holder.is_person() && self.chat.is_muted(holder.key);
        }
        for player in players
            .iter_mut()
            .filter(|player| !player.is_bot && !player.is_away)
        {
            let Some(occupant) = &epoch.seats[player.wide_seat] else {
                continue;
            };
            let owner = occupant.carried.unwrap_or(occupant.owner);
            player.is_carried = occupant.carried.is_some();
            player.is_host =
                room.host == Some(occupant.holder.key) && !history.log.config.is_ranked;
            // One that is left from another role may have been silent for long.
            let link = (self.mesh.net.link(owner))
                .filter(|link| link.interest == Interest::Active || !self.is_carried());
            player.is_local = owner == self.mesh.net.id();
            player.ping = link.map(|link| link.estimate.rtt());
            player.is_relayed = link.is_some_and(|link| self.mesh.net.is_relayed(link, self.now));
            let profile = if player.is_local {
                Some(self.mesh.profile())
            } else {
                link.and_then(|link| link.peer.profile.as_ref())
            };
            let own_word = profile.and_then(|profile| {
                let mut wishes = epoch.players_of(owner).zip(&profile.players);
                let (seat, entrant) = wishes.find(|(seat, _)| *seat == player.wide_seat)?;
                Some((seat, entrant.pick, profile.ready_for))
            });
            let hearsay = || {
                self.mesh
                    .lobby
                    .iter()
                    .copied()
                    .find(|(seat, ..)| *seat == player.wide_seat)
            };
            if let Some((_, pick, ready_for)) = own_word.or_else(hearsay) {
                player.is_ready = ready_for > epoch.round;
                if !history.in_round() && room.reserved[player.wide_seat].is_none() {
                    player.pick = pick;
                }
            }
        }
        players
    }

    pub fn missing_peers(&self) -> usize {
        self.history.as_ref().map_or(0, History::missing_peers)
    }

    /// A player who is still reading the last round's results wants no strangers yet.
    pub(super) fn report_gathering(&mut self) {
        if let Some(history) = &self.history {
            let round = history.round();
            let is_gathering = self.phase() == Phase::Lobby
                && history.missing_peers() > 0
                && (round == 0 || self.mesh.profile().ready_for > round);
            self.mesh.net.set_gathering(is_gathering);
        }
    }

    pub fn is_closed_to_newcomers(&self) -> bool {
        self.mesh.net.is_closed_to_newcomers()
    }

    pub fn countdown(&self) -> Option<Duration> {
        let history = self.history.as_ref()?;
        let left = match &self.role {
            // It runs out a round trip before the round goes on.
            _ if self.paused().is_some() => {
                let is_ending = history.current().epoch.arrangement.pause == Pause::Ending;
                let deadline = history.pause_deadline().filter(|_| is_ending)?;
                deadline
                    .saturating_sub(self.now)
                    .max(Duration::from_millis(1))
            }
            Role::Member(member) => member.countdown(),
            Role::Carried(carried) => carried.countdown(),
            Role::Vacant | Role::Guest(_) | Role::Closed => return None,
        };
        Some(left).filter(|left| !left.is_zero())
    }

    pub fn setup(&self) -> Option<&dyn AnyState> {
        Some(&**self.history.as_ref()?.shown_setup())
    }

    pub fn capacity(&self) -> Option<u8> {
        Some(self.history.as_ref()?.terms.capacity)
    }

    pub fn netcode(&self) -> Option<Netcode> {
        Some(self.history.as_ref()?.terms.netcode)
    }

    pub fn tick_limit(&self) -> Option<Tick> {
        self.history
            .as_ref()
            .map(|history| history.terms.tick_limit)
    }

    pub fn set_ready(&mut self, ready: bool) {
        let next_round = self
            .history
            .as_ref()
            .map_or(0, History::round)
            .saturating_add(1);
        self.mesh.profile_mut().ready_for = if ready { next_round } else { 0 };
    }

    pub fn set_pick(&mut self, player: usize, pick: u8) {
        if let Some(entrant) = self
            .mesh
            .profile_mut()
            .players
            .get_mut(player)
            .filter(|_| usize::from(pick) < self.rules.picks)
        {
            entrant.pick = pick;
        }
    }
}
