//! What a room's peers agree on once, for all its rounds.

use std::time::Duration;

use samestep_core::{List, MAX_SEATS, Rng, State, Tick};

use crate::agreement::{Config, Hash, Keeping};
use crate::digest::Digest;
use crate::options::{AnyRoom, in_range};
use crate::random::random_bytes;
use crate::rows::{CommandRate, RANKED_BYTES_PER_SECOND};
use crate::timeline::{MAX_SETUP_BYTES, MAX_TICKS, Rules};
use crate::{Error, Netcode};

const MAX_RANKED_SECONDS: u32 = 3600;
/// How often a player may pause a ranked round, and for how many milliseconds.
const RANKED_PAUSES: (u8, u32) = (2, 60_000);
/// What a ranked round's inputs and commands can take in its replay, if none of them compress.
const MAX_RANKED_BYTES: usize = 64 << 20;

pub(crate) type SetupBytes = List<u8, MAX_SETUP_BYTES>;

/// Where the first round goes on from, in a saved match. The state travels apart.
#[derive(State, Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) struct SavePoint {
    pub tick: Tick,
    pub digest: Digest,
    pub state: Hash,
}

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
    pub keeping: Keeping,
    pub saved: Option<SavePoint>,
    pub has_stand_ins: bool,
    pauses: u8,
    longest_pause_ms: u32,
    countdown_ms: u32,
    spectator_delay_ms: u32,
    drop_after_ms: u32,
    grace_ms: u32,
}

impl Terms {
    pub fn new(
        AnyRoom { setup, plan: room }: &AnyRoom,
        rules: &Rules,
    ) -> Result<(Self, SetupBytes), Error> {
        let milliseconds =
            |duration: Duration| u32::try_from(duration.as_millis()).unwrap_or(u32::MAX);
        in_range("the setup's size in bytes", setup.len(), 0, MAX_SETUP_BYTES)?;
        let terms = Self {
            room: u32::from_le_bytes(random_bytes()?),
            setup: Hash::of_bytes(setup),
            seed: room.seed.unwrap_or(u64::from_le_bytes(random_bytes()?)),
            netcode: room.netcode,
            tick_limit: room.tick_limit.map_or(MAX_TICKS, Tick),
            peers: room.peers,
            capacity: room.capacity,
            rounds: room.rounds,
            carries: room.carries,
            keeping: Keeping::Players,
            saved: room.saved.as_ref().map(|saved| SavePoint {
                tick: saved.snapshot.tick,
                digest: saved.snapshot.digest,
                state: Hash::of_bytes(&saved.snapshot.state),
            }),
            has_stand_ins: room.has_stand_ins,
            pauses: room.pauses.0,
            longest_pause_ms: milliseconds(room.pauses.1),
            countdown_ms: milliseconds(room.countdown),
            spectator_delay_ms: milliseconds(room.spectator_delay),
            drop_after_ms: milliseconds(room.drop_after),
            grace_ms: milliseconds(room.grace),
        };
        terms.validate(rules)?;
        Ok((terms, setup.iter().copied().collect()))
    }

    /// What a keeper makes of the terms that a player asks for. No choice of theirs may void a ranked
    /// round, or keep its winner waiting.
    pub fn kept(mut self, keeping: Keeping, rules: &Rules) -> Self {
        (self.keeping, self.carries) = (keeping, true);
        if keeping == Keeping::Ranked {
            let command_bytes =
                RANKED_BYTES_PER_SECOND / rules.tick_rate() as usize + usize::from(self.capacity);
            let tick_bytes = usize::from(self.capacity) * (rules.input_bytes() + 1)
                + 20
                + command_bytes * usize::from(rules.command.is_some());
            let longest = (MAX_RANKED_SECONDS * rules.tick_rate())
                .min((MAX_RANKED_BYTES / tick_bytes) as u32);
            self.tick_limit = self.tick_limit.min(Tick(longest));
            self.drop_after_ms = self.drop_after_ms.clamp(1000, 5000);
            self.grace_ms = self.grace_ms.clamp(10_000, 60_000);
            self.has_stand_ins = false;
            self.pauses = self.pauses.min(RANKED_PAUSES.0);
            self.longest_pause_ms = self.longest_pause_ms.min(RANKED_PAUSES.1);
        }
        self
    }

    pub fn is_kept(&self) -> bool {
        self.keeping != Keeping::Players
    }

    pub fn validate(&self, rules: &Rules) -> Result<(), Error> {
        let seconds = Duration::from_secs;
        in_range("the capacity", self.capacity, 1, rules.seats())?;
        if !self.carries {
            let what = "the capacity of a room that waits for everyone";
            in_range(what, self.capacity.into(), 1, MAX_SEATS)?;
        }
        in_range("the number of peers", self.peers, 1, self.capacity)?;
        let first_tick = self.saved.map_or(Tick(0), |saved| saved.tick);
        in_range(
            "the tick limit",
            self.tick_limit.0,
            (first_tick + 1).0,
            MAX_TICKS.0,
        )?;
        in_range(
            "the longest pause",
            self.longest_pause(),
            Duration::ZERO,
            seconds(3600),
        )?;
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

    pub fn config(&self, rules: &Rules) -> Config {
        let (capacity, tick_rate) = (self.capacity, rules.tick_rate());
        let rate = CommandRate::new(capacity, tick_rate);
        let rate = match self.keeping {
            Keeping::Players => rate,
            Keeping::Server => rate.kept(),
            Keeping::Ranked => rate.ranked(capacity, tick_rate),
        };
        Config {
            input_bytes: rules.input_bytes(),
            profile_bytes: rules.profile.map_or(0, |kind| kind.max_bytes),
            commands: rules.command.map(|_| rate),
            tick_rate,
            first_tick: self.saved.map_or(Tick(0), |saved| saved.tick),
            pauses: self.pauses,
            has_stand_ins: self.has_stand_ins,
            is_ranked: self.keeping == Keeping::Ranked,
            capacity: self.capacity,
            rounds: self.rounds,
            tick_limit: self.tick_limit,
            joins_mid_round: rules.joins_mid_round() && self.keeping != Keeping::Ranked,
            carries: self.carries,
            is_kept: self.is_kept(),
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

    pub fn longest_pause(&self) -> Duration {
        Duration::from_millis(self.longest_pause_ms.into())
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
