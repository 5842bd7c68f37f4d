//! What a room's peers agree on once, for all its rounds.

use std::time::Duration;

use samestep_core::{Game, List, Rng, State, Tick};

use crate::agreement::{Config, Hash};
use crate::options::in_range;
use crate::random::random_bytes;
use crate::timeline::{MAX_SETUP_BYTES, MAX_TICKS};
use crate::{Error, Netcode, Room};

pub(crate) type SetupBytes = List<u8, MAX_SETUP_BYTES>;

#[derive(State, Clone, Debug, PartialEq, Eq)]
pub(crate) struct Terms {
    /// Tells this room from another that is later hosted at the same address.
    pub room: u32,
    /// The setup can be large, and travels apart.
    pub setup: Hash,
    seed: u64,
    pub netcode: Netcode,
    pub tick_limit: Tick,
    pub peers: u8,
    pub capacity: u8,
    pub rounds: u32,
    pub carries: bool,
    countdown_ms: u32,
    spectator_delay_ms: u32,
    drop_after_ms: u32,
    grace_ms: u32,
}

impl Terms {
    pub fn new<G: Game>(room: &Room<G>) -> Result<(Self, SetupBytes), Error> {
        let milliseconds =
            |duration: Duration| u32::try_from(duration.as_millis()).unwrap_or(u32::MAX);
        let setup = samestep_core::to_bytes(&room.setup);
        in_range("the setup's size in bytes", setup.len(), 0, MAX_SETUP_BYTES)?;
        let terms = Self {
            room: u32::from_le_bytes(random_bytes()?),
            setup: Hash::of_bytes(&setup),
            seed: room.seed.unwrap_or(u64::from_le_bytes(random_bytes()?)),
            netcode: room.netcode,
            tick_limit: room.tick_limit.map_or(MAX_TICKS, Tick),
            peers: room.peers,
            capacity: room.capacity,
            rounds: room.rounds,
            carries: room.carries,
            countdown_ms: milliseconds(room.countdown),
            spectator_delay_ms: milliseconds(room.spectator_delay),
            drop_after_ms: milliseconds(room.drop_after),
            grace_ms: milliseconds(room.grace),
        };
        terms.validate::<G>()?;
        Ok((terms, setup.into_iter().collect()))
    }

    pub fn validate<G: Game>(&self) -> Result<(), Error> {
        let seconds = Duration::from_secs;
        in_range("the capacity", self.capacity, 1, G::SEATS)?;
        in_range("the number of peers", self.peers, 1, self.capacity)?;
        in_range("the tick limit", self.tick_limit.0, 1, MAX_TICKS.0)?;
        in_range("the number of rounds", self.rounds, 1, u32::MAX)?;
        in_range(
            "the countdown",
            self.countdown(),
            Duration::ZERO,
            seconds(10),
        )?;
        in_range(
            "the spectator delay",
            self.spectator_delay(),
            Duration::ZERO,
            seconds(600),
        )?;
        in_range(
            "the silence before a drop",
            self.drop_after(),
            Duration::from_millis(500),
            seconds(60),
        )?;
        in_range(
            "the grace time",
            self.grace(),
            Duration::ZERO,
            seconds(3600),
        )
    }

    pub fn config<G: Game>(&self) -> Config {
        Config {
            input_bytes: G::Input::MAX_BYTES,
            capacity: self.capacity,
            rounds: self.rounds,
            tick_limit: self.tick_limit,
            joins_mid_round: G::JOIN_MID_ROUND,
            carries: self.carries,
            drop_after: self.drop_after(),
            grace: self.grace(),
        }
    }

    pub fn seed(&self, round: u32) -> u64 {
        if round <= 1 {
            self.seed
        } else {
            Rng::new(self.seed ^ u64::from(round) << 32).next_u64()
        }
    }

    pub fn countdown(&self) -> Duration {
        Duration::from_millis(self.countdown_ms.into())
    }

    pub fn spectator_delay(&self) -> Duration {
        Duration::from_millis(self.spectator_delay_ms.into())
    }

    pub fn drop_after(&self) -> Duration {
        Duration::from_millis(self.drop_after_ms.into())
    }

    pub fn grace(&self) -> Duration {
        Duration::from_millis(self.grace_ms.into())
    }
}
