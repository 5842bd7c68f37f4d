//! One room, and who is in it.

use std::collections::BTreeSet;
use std::sync::{Arc, Mutex};
use std::time::{Duration, Instant};

use samestep::relay::{EntryRequest, Listing, MAX_CLIENTS, Relay, RoomChoice, RoomSpec};
use unicode_normalization::UnicodeNormalization;

use crate::advert::Advert;
use crate::keeping::KeptRoom;
use crate::limits::Caller;
use crate::names::Name;
use crate::refusal::Refusal;
use crate::sync::lock;
use crate::verification::uploads::Uploads;

/// An empty room waits this long for connections that all broke at once, as when a proxy restarts.
const LINGER_TIME: Duration = Duration::from_secs(20);
/// The accounts that a ranked room admits in its lifetime, beyond one for each seat.
const MAX_ACCOUNTS: usize = 4 * MAX_CLIENTS;

pub struct Room {
    pub relay: Arc<Relay>,
    pub kept: Option<KeptRoom>,
    /// What its players' sessions speak.
    pub protocol: u8,
    pub uploads: Uploads,
    pub name_key: Option<String>,
    pub creator: Caller,
    plan: RoomSpec,
    code: String,
    password: Option<blake3::Hash>,
    occupancy: Mutex<Occupancy>,
}

struct Occupancy {
    players: usize,
    spectators: usize,
    last_left_at: Instant,
    /// A quick match takes no more strangers once it has begun.
    is_waiting: bool,
    /// The keys of all accounts that came to play.
    accounts: BTreeSet<String>,
}

/// Counts as being in the room until it is dropped.
pub struct Occupant {
    pub room: Arc<Room>,
    pub is_host: bool,
    pub is_spectator: bool,
    /// That of a player in a ranked room.
    pub account: Option<Name>,
}

/// Equal for the plans that a quick match brings together.
pub fn quick_key(plan: &RoomSpec, protocol: u8) -> String {
    let RoomSpec {
        game,
        rules_version,
        capacity,
        is_ranked,
        is_kept,
        ..
    } = plan;
    let key = format!("{game} {rules_version} {capacity} {is_ranked}");
    match protocol {
        // An older server on the same database has this form.
        1 => key,
        _ => format!("{key} {protocol} {is_kept}"),
    }
}

fn password_hash(password: &str) -> blake3::Hash {
    blake3::hash(password.nfkc().collect::<String>().as_bytes())
}

impl Room {
    pub fn new(
        mut plan: RoomSpec,
        code: String,
        (entry, creator): (&EntryRequest, Caller),
        (relay, kept): (Arc<Relay>, Option<KeptRoom>),
    ) -> Result<Self, Refusal> {
        let is_quick = matches!(entry.choice, RoomChoice::Quick(_));
        let name = plan.name.take().filter(|_| !is_quick);
        let name = name.as_deref().map(Name::new).transpose()?;
        let password = (plan.password.take()).filter(|password| !password.is_empty() && !is_quick);
        plan.name = name.as_ref().map(|name| name.text.clone());
        Ok(Self {
            relay,
            kept,
            protocol: entry.protocol,
            uploads: Uploads::default(),
            name_key: name.map(|name| name.key),
            creator,
            plan,
            code,
            password: password.as_deref().map(password_hash),
            occupancy: Mutex::new(Occupancy {
                players: 0,
                spectators: 0,
                last_left_at: Instant::now(),
                is_waiting: is_quick,
                accounts: BTreeSet::new(),
            }),
        })
    }

    pub fn code(&self) -> &str {
        &self.code
    }

    pub fn plan(&self) -> &RoomSpec {
        &self.plan
    }

    pub fn listing(&self) -> Listing {
        let mut listing = Listing::default();
        (listing.code, listing.name) = (self.code.clone(), self.plan.name.clone());
        (listing.game, listing.rules_version) = (self.plan.game.clone(), self.plan.rules_version);
        (listing.has_password, listing.is_ranked) = (self.has_password(), self.plan.is_ranked);
        (listing.capacity, listing.is_kept) = (self.plan.capacity, self.plan.is_kept);
        listing.players = lock(&self.occupancy).players.min(listing.capacity.into()) as u8;
        listing
    }

    /// What other servers need to know.
    pub fn advert(&self) -> Advert {
        Advert {
            listing: self.listing(),
            name_key: self.name_key.clone(),
            waits_for: self
                .is_waiting()
                .then(|| quick_key(&self.plan, self.protocol)),
        }
    }

    pub fn is_waiting(&self) -> bool {
        let occupancy = lock(&self.occupancy);
        occupancy.is_waiting && occupancy.players > 0
    }

    pub fn is_empty(&self) -> bool {
        let occupancy = lock(&self.occupancy);
        occupancy.players + occupancy.spectators == 0
    }

    pub fn is_abandoned(&self) -> bool {
        self.is_empty() && lock(&self.occupancy).last_left_at.elapsed() > LINGER_TIME
    }

    pub fn has_password(&self) -> bool {
        self.password.is_some()
    }

    /// Hashes compare in constant time.
    pub fn is_password(&self, guess: &str) -> bool {
        self.password == Some(password_hash(guess))
    }

    pub fn has_admitted(&self, account: &Name) -> bool {
        lock(&self.occupancy).accounts.contains(&account.key)
    }

    /// Seats are given by the session, which knows whose are kept. This only counts.
    pub fn admit(
        self: &Arc<Self>,
        account: Option<&Name>,
        is_spectator: bool,
    ) -> Result<Occupant, Refusal> {
        let mut occupancy = lock(&self.occupancy);
        let account = account.filter(|_| self.plan.is_ranked && !is_spectator);
        if let Some(account) = account {
            if occupancy.accounts.len() >= MAX_ACCOUNTS + usize::from(self.plan.capacity)
                && !occupancy.accounts.contains(&account.key)
            {
                return Err("this room takes no more accounts; ask for a new one".into());
            }
            occupancy.accounts.insert(account.key.clone());
        }
        // Spectators must leave the players their connections.
        if is_spectator && occupancy.spectators >= MAX_CLIENTS / 2 {
            return Err("the room can't serve more spectators; try again when one has left".into());
        }
        *occupancy.count(is_spectator) += 1;
        occupancy.is_waiting &= occupancy.players < usize::from(self.plan.capacity);
        Ok(Occupant {
            room: self.clone(),
            is_host: false,
            is_spectator,
            account: account.cloned(),
        })
    }
}

impl Occupancy {
    fn count(&mut self, is_spectator: bool) -> &mut usize {
        if is_spectator {
            &mut self.spectators
        } else {
            &mut self.players
        }
    }
}

impl Drop for Occupant {
    fn drop(&mut self) {
        let mut occupancy = lock(&self.room.occupancy);
        *occupancy.count(self.is_spectator) -= 1;
        occupancy.last_left_at = Instant::now();
        occupancy.is_waiting &= !self.is_host;
    }
}
