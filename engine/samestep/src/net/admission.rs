//! Who gets a key exchange and a place for a link, when more ask than there is room for.

use std::time::Duration;

use super::link::{Interest, Link};
use super::path::{Arrival, Via};
use crate::identity::SeatKey;
use crate::transport::Address;

/// Links that the layer above hasn't asked for, to keys that aren't reserved.
pub(super) const MAX_STRANGERS: usize = 48;
/// Of those, with one key or from one address. A peer that restarts leaves its old link behind.
pub(super) const MAX_PER_SOURCE: usize = 4;
/// With this many handshakes unfinished, a newcomer must first prove its address.
const MAX_HALF_OPEN: usize = 16;
/// Key exchanges in one update, for each [`Priority`] and for each proven address.
const EXCHANGES_PER_UPDATE: usize = 8;
const EXCHANGES_PER_ADDRESS: usize = 2;
/// A stranger gives way to a newcomer after this much silence,
const EVICT_SILENT_AFTER: Duration = Duration::from_secs(2);
/// or when the layer above has had nothing to say to it for this long.
const EVICT_UNSERVED_AFTER: Duration = Duration::from_secs(5);

/// Each has its own share of key exchanges, so that a flood in one starves no other.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum Priority {
    /// Anyone could have sent it, from anywhere.
    Unproven,
    Proven,
    /// Proven, and in the name of a reserved key or of a link that we asked for.
    Expected,
}

pub(super) enum Place {
    Free,
    /// That of the link with this index.
    InsteadOf(usize),
    None,
}

type Filter<'a, T> = &'a dyn Fn(&Link<T>) -> bool;

#[derive(Default)]
pub(super) struct Admission {
    pub reserved: Vec<SeatKey>,
    /// Places for strangers beyond the usual, since a wide room fills up all at once.
    pub extra_places: usize,
    exchanges: Vec<(Priority, Address)>,
}

impl Admission {
    pub fn begin_update(&mut self) {
        self.exchanges.clear();
    }

    pub fn is_stranger<T>(&self, link: &Link<T>) -> bool {
        link.interest == Interest::Passing && !self.reserved.contains(&link.contact.identity.key)
    }

    pub fn priority(arrival: Arrival, is_expected: bool) -> Priority {
        match arrival.via {
            Via::Direct {
                is_proven: false, ..
            }
            | Via::Stranger => Priority::Unproven,
            _ if is_expected => Priority::Expected,
            _ => Priority::Proven,
        }
    }

    /// Whether this update has time for another key exchange.
    pub fn allow_exchange(&mut self, priority: Priority, from: Address) -> bool {
        let alike = (self.exchanges.iter()).filter(|(other, _)| *other == priority);
        let from_there = alike.clone().filter(|(_, address)| *address == from);
        let is_allowed = alike.count() < EXCHANGES_PER_UPDATE
            && (priority == Priority::Unproven || from_there.count() < EXCHANGES_PER_ADDRESS);
        if is_allowed {
            self.exchanges.push((priority, from));
        }
        is_allowed
    }

    /// Where a new link would go. Only a proven address takes another's place.
    pub fn place<T>(
        &self,
        links: &[Link<T>],
        (key, from): (SeatKey, Address),
        priority: Priority,
        now: Duration,
    ) -> Place {
        let passing =
            || (links.iter().enumerate()).filter(|(_, l)| l.interest == Interest::Passing);
        let is_half_open = |link: &Link<T>| !link.connection.handshake.is_confirmed();
        let half_open = passing().filter(|(_, link)| is_half_open(link)).count();
        if priority == Priority::Unproven && half_open >= MAX_HALF_OPEN {
            return Place::None;
        }
        let is_reserved = self.reserved.contains(&key);
        let same_key = |link: &Link<T>| link.contact.identity.key == key;
        let same_address = |link: &Link<T>| self.is_stranger(link) && link.contact.address == from;
        let any_stranger = |link: &Link<T>| self.is_stranger(link);
        let groups: [(Filter<'_, T>, _); 3] = [
            (&same_key, MAX_PER_SOURCE),
            (&same_address, MAX_PER_SOURCE),
            (&any_stranger, MAX_STRANGERS + self.extra_places),
        ];
        let full = (groups[..if is_reserved { 1 } else { 3 }].iter())
            .find(|(is_in, most)| passing().filter(|(_, link)| is_in(link)).count() >= *most);
        let Some((is_rival, _)) = full else {
            return Place::Free;
        };
        let is_expendable = |link: &Link<T>| {
            (is_half_open(link) && link.paths.proven().is_none())
                || link.silence(now) >= EVICT_SILENT_AFTER
                || (!link.is_served && now >= link.opened_at + EVICT_UNSERVED_AFTER)
        };
        passing()
            .filter(|(_, link)| priority != Priority::Unproven && is_rival(link))
            .filter(|(_, link)| same_key(link) || is_expendable(link))
            .max_by_key(|(_, link)| (is_half_open(link), link.silence(now)))
            .map_or(Place::None, |(index, _)| Place::InsteadOf(index))
    }
}
