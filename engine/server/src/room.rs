//! One room.

use std::collections::BTreeMap;
use std::sync::atomic::{AtomicBool, Ordering};
use std::sync::{Arc, Mutex};
use std::time::{Duration, Instant};

use samestep::relay::{ClientId, EntryRequest, Listing, MAX_CLIENTS, Relay, RoomSpec};
use tokio::sync::watch;
use unicode_normalization::UnicodeNormalization;

use crate::advert::Advert;
use crate::keeping::KeptRoom;
use crate::limits::Caller;
use crate::names::{Name, token_hash};
use crate::occupancy::{Occupancy, Presence};
use crate::quick::{Search, Waiting};
use crate::refusal::Refusal;
use crate::sync::lock;
use crate::verification::uploads::Uploads;

/// An empty room waits this long for connections that all broke at once, as when a proxy restarts.
const LINGER_TIME: Duration = Duration::from_secs(20);
/// The logins that a ranked room admits in its lifetime, beyond one for each seat.
const MAX_LOGINS: usize = 4 * MAX_CLIENTS;

pub struct Room {
    pub relay: Arc<Relay>,
    pub kept: Option<KeptRoom>,
    /// What its players' sessions speak.
    pub protocol: u8,
    pub uploads: Uploads,
    pub name_key: Option<String>,
    pub creator: Caller,
    /// False while the other servers are being asked whether its name is free.
    pub is_claimed: AtomicBool,
    /// Set when it is closed, which ends its connections.
    pub is_closed: watch::Sender<bool>,
    /// A quick match's.
    search: Option<Search>,
    /// Whether all who were sent here ask again if it is closed.
    can_move: AtomicBool,
    plan: RoomSpec,
    code: String,
    password: Option<blake3::Hash>,
    occupancy: Mutex<Occupancy>,
    /// The accounts that came to play, by their tokens' hashes. They come back without the database.
    logins: Mutex<BTreeMap<String, Name>>,
}

/// Counts as being in the room until it is dropped.
pub struct Occupant {
    pub room: Arc<Room>,
    pub is_host: bool,
    pub is_spectator: bool,
    /// That of a player in a ranked room.
    pub account: Option<Name>,
    number: u64,
}

fn password_hash(password: &str) -> blake3::Hash {
    blake3::hash(password.nfkc().collect::<String>().as_bytes())
}

impl Room {
    pub fn new(
        (mut plan, search): (RoomSpec, Option<Search>),
        code: String,
        (entry, creator): (&EntryRequest, Caller),
        (relay, kept): (Arc<Relay>, Option<KeptRoom>),
    ) -> Result<Self, Refusal> {
        let is_quick = search.is_some();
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
            is_claimed: AtomicBool::new(false),
            is_closed: watch::Sender::new(false),
            can_move: search.as_ref().is_some_and(Search::can_move).into(),
            search,
            plan,
            code,
            password: password.as_deref().map(password_hash),
            occupancy: Mutex::new(Occupancy::new(ClientId::of(&entry.secret))),
            logins: Mutex::default(),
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
        listing.players = lock(&self.occupancy)
            .count(false)
            .min(listing.capacity.into()) as u8;
        listing
    }

    /// What other servers need to know.
    pub fn advert(&self) -> Advert {
        Advert {
            listing: self.listing(),
            name_key: self.name_key.clone(),
            waits_for: self.waiting().map(|it| it.search.key),
        }
    }

    /// `None` unless it is a quick match that wants more players now.
    pub fn waiting(&self) -> Option<Waiting> {
        let (search, occupancy) = (self.search.as_ref()?, lock(&self.occupancy));
        let (players, gatherers) = (
            occupancy.live_players().count(),
            occupancy.gatherers().count(),
        );
        (gatherers > 0 && players < usize::from(self.plan.capacity)).then(|| Waiting {
            search: search.clone(),
            players,
            can_move: gatherers == players && self.can_move.load(Ordering::Relaxed),
        })
    }

    /// Whether one who waits for more players is known not to have been suspended before `time`.
    pub fn has_answered_since(&self, time: Instant) -> bool {
        (lock(&self.occupancy).gatherers()).any(|it| it.heard_at.is_none_or(|heard| heard >= time))
    }

    pub fn note_seeker(&self, search: &Search) {
        self.can_move
            .fetch_and(search.can_move(), Ordering::Relaxed);
    }

    pub fn is_empty(&self) -> bool {
        lock(&self.occupancy).present.is_empty()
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

    pub fn has_player(&self, account: &Name) -> bool {
        (lock(&self.occupancy).present.values())
            .any(|it| it.account_key.as_ref() == Some(&account.key))
    }

    /// The account that has come to play with this token.
    pub fn account_with(&self, token: &str) -> Option<Name> {
        lock(&self.logins).get(&token_hash(token)).cloned()
    }

    pub fn forget(&self, account: &Name) {
        lock(&self.logins).retain(|_, known| known != account);
    }

    /// Seats are given by the session, which knows whose are kept. This only counts.
    pub fn admit(
        self: &Arc<Self>,
        entry: &EntryRequest,
        account: Option<&Name>,
        is_spectator: bool,
    ) -> Result<Occupant, Refusal> {
        let account = account.filter(|_| self.plan.is_ranked && !is_spectator);
        if let Some((account, hash)) = account.zip(entry.token.as_deref().map(token_hash)) {
            let mut logins = lock(&self.logins);
            if logins.len() >= MAX_LOGINS + usize::from(self.plan.capacity)
                && !logins.contains_key(&hash)
            {
                return Err("this room takes no more accounts; ask for a new one".into());
            }
            logins.insert(hash, account.clone());
        }
        let mut occupancy = lock(&self.occupancy);
        // Spectators must leave the players their connections.
        if is_spectator && occupancy.count(true) >= MAX_CLIENTS / 2 {
            return Err("the room can't serve more spectators; try again when one has left".into());
        }
        let presence = Presence {
            client: ClientId::of(&entry.secret),
            is_spectator,
            account_key: account.map(|it| it.key.clone()),
            heard_at: None,
            is_gathering: None,
        };
        Ok(Occupant {
            room: self.clone(),
            is_host: false,
            is_spectator,
            account: account.cloned(),
            number: occupancy.add(presence, self.plan.capacity),
        })
    }
}

impl Occupant {
    pub fn note_heartbeat(&self, is_gathering: Option<bool>) {
        if let Some(presence) = lock(&self.room.occupancy).present.get_mut(&self.number) {
            presence.heard_at = Some(Instant::now());
            presence.is_gathering = is_gathering.or(presence.is_gathering);
        }
    }
}

impl Drop for Occupant {
    fn drop(&mut self) {
        let mut occupancy = lock(&self.room.occupancy);
        occupancy.present.remove(&self.number);
        occupancy.last_left_at = Instant::now();
    }
}
