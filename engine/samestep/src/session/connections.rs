//! How a session's links are doing, and what its program can do when they fail.

use std::time::Duration;

use samestep_core::Game;

use super::{Role, Session};
use crate::net::Interest;
use crate::rows::InputCodec;
use crate::{LinkStats, MissedInput, PeerRole, Trouble, Wait};

/// A guest that has been silent for this long is no longer listed.
const GUEST_TIMEOUT: Duration = Duration::from_secs(2);

impl<G: Game> Session<G> {
    /// Whom this player's round is waiting for, while it stands still or runs noticeably slow.
    ///
    /// It is steady enough to be shown as it is. A player who is only late because of another is
    /// never named.
    pub fn waiting_for(&self) -> Option<Wait> {
        match (&self.role, &self.history) {
            (Role::Member(member), Some(history)) => member.waiting_for(history),
            _ => None,
        }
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
        match (&self.role, &self.history) {
            (Role::Carried(carried), Some(history)) => carried.trouble(history),
            _ => None,
        }
    }

    /// Takes the readings of the controls that have turned out not to count, oldest first. A game
    /// can give such a tap again, or show that it was lost.
    ///
    /// That happens only to a player who is [carried](Self::trouble) or dropped. A reading is not listed if its
    /// [stand-in](Game::stand_in) was the same, if the round ended before its tick, or if this peer
    /// rejoined from a later snapshot. The newest 1,024 are kept.
    pub fn missed_inputs(&mut self) -> impl Iterator<Item = MissedInput<G::Input>> {
        (self.out.readings.missed.drain(..)).map(|missed| MissedInput {
            player: missed.player,
            tick: missed.tick,
            input: InputCodec::<G>::new().unpack(missed.input),
        })
    }

    /// This peer's links: to players in seat order, and then to the guests that it knows of.
    pub fn links(&self) -> Vec<LinkStats> {
        let Some(history) = (self.history.as_ref()).filter(|_| !matches!(self.role, Role::Closed))
        else {
            return Vec::new();
        };
        let (epoch, net) = (&history.log.last().epoch, &self.mesh.net);
        let mut links: Vec<_> = (net.links.iter())
            .filter_map(|link| {
                let seat = epoch.players_of(link.id).next();
                let role = match &self.role {
                    _ if epoch.carrier_of(link.id).is_some() => {
                        (link.interest == Interest::Active).then_some(PeerRole::Carried)
                    }
                    _ if history.log.last().rank_of(link.id).is_some() => {
                        (link.interest == Interest::Active).then_some(PeerRole::Member)
                    }
                    Role::Member(member) if link.is_alive(self.now, GUEST_TIMEOUT) => {
                        member.role_of_guest(link)
                    }
                    _ => None,
                };
                Some(LinkStats {
                    role: role.filter(|_| !link.is_closing())?,
                    seat,
                    round_trip: link.estimate.rtt(),
                    jitter: link.estimate.jitter(),
                    loss_percent: link.estimate.loss_percent(),
                    silence: link.silence(self.now),
                    is_relayed: net.is_relayed(link, self.now),
                })
            })
            .collect();
        links.sort_by_key(|link| (link.seat.is_none(), link.seat));
        links
    }

    /// What is left of the [grace time](crate::Room::grace), while this player is cut off from all
    /// the others and can't go on without them. That is so after the host of two has crashed.
    pub fn grace_left(&self) -> Option<Duration> {
        match &self.role {
            Role::Member(member) if self.departure.is_none() => member.grace_left(self.now),
            _ => None,
        }
    }

    /// Gives up the [rest of the grace time](Self::grace_left), and plays on as a match of its own
    /// with a [`Notice::Split`](crate::Notice::Split). At any other time it does nothing.
    ///
    /// Ask the player first: if the others are still there, this match never meets theirs again.
    pub fn go_on_alone(&mut self) {
        if let Role::Member(member) = &mut self.role {
            member.go_on_alone(self.now);
        }
    }
}
