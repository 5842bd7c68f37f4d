//! How a session's links are doing, and what its program can do when they fail.

use std::time::Duration;

use super::{AnySession, Role};
use crate::net::Interest;
use crate::{LinkStats, PeerRole, Trouble, Wait};

/// A guest that has been silent for this long is no longer listed.
const GUEST_TIMEOUT: Duration = Duration::from_secs(2);

impl AnySession {
    pub fn waiting_for(&self) -> Option<Wait> {
        match (&self.role, &self.history) {
            (Role::Member(member), Some(history)) => member.waiting_for(history),
            _ => None,
        }
    }

    pub fn trouble(&self) -> Option<Trouble> {
        match (&self.role, &self.history) {
            (Role::Carried(carried), Some(history)) => carried.trouble(history),
            _ => None,
        }
    }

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

    pub fn grace_left(&self) -> Option<Duration> {
        match &self.role {
            Role::Member(member) if self.departure.is_none() => member.grace_left(self.now),
            _ => None,
        }
    }

    pub fn go_on_alone(&mut self) {
        if let Role::Member(member) = &mut self.role {
            member.go_on_alone(self.now);
        }
    }
}
