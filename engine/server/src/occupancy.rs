//! Who is in a room, and whether they wait for more.

use std::collections::BTreeMap;
use std::time::{Duration, Instant};

use samestep::relay::ClientId;

/// A client that has been silent for this long is suspended or cut off. The oldest speak once a second.
const SILENCE_TIME: Duration = Duration::from_millis(1500);

/// One connection.
pub struct Presence {
    pub client: ClientId,
    pub is_spectator: bool,
    /// That of a player in a ranked room.
    pub account_key: Option<String>,
    /// `None` until its first heartbeat. A program may take its time before it begins to poll.
    pub heard_at: Option<Instant>,
    /// Whether its lobby waits for more players. A client of the first protocol doesn't say.
    pub is_gathering: Option<bool>,
}

pub struct Occupancy {
    pub present: BTreeMap<u64, Presence>,
    pub last_left_at: Instant,
    next_number: u64,
    /// Taken to be gathering unless it says otherwise, until the room has been full.
    founder: Option<ClientId>,
}

impl Presence {
    fn is_live_player(&self) -> bool {
        !self.is_spectator
            && self
                .heard_at
                .is_none_or(|time| time.elapsed() < SILENCE_TIME)
    }
}

impl Occupancy {
    pub fn new(founder: ClientId) -> Self {
        Self {
            present: BTreeMap::new(),
            last_left_at: Instant::now(),
            next_number: 0,
            founder: Some(founder),
        }
    }

    /// Returns its number in [`present`](Self::present).
    pub fn add(&mut self, presence: Presence, capacity: u8) -> u64 {
        self.next_number += 1;
        self.present.insert(self.next_number, presence);
        let is_full = self.count(false) >= usize::from(capacity);
        self.founder.take_if(|_| is_full);
        self.next_number
    }

    pub fn count(&self, is_spectator: bool) -> usize {
        (self
            .present
            .values()
            .filter(|it| it.is_spectator == is_spectator))
        .count()
    }

    pub fn live_players(&self) -> impl Iterator<Item = &Presence> {
        self.present.values().filter(|it| it.is_live_player())
    }

    pub fn gatherers(&self) -> impl Iterator<Item = &Presence> {
        (self.live_players())
            .filter(|it| it.is_gathering.unwrap_or(self.founder == Some(it.client)))
    }
}
