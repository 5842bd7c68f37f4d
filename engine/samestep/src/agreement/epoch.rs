//! Who is in the room, and in which seat, from one cut to the next.

use std::time::Duration;

use samestep_core::__private::{Bytes, ProfileBytes};
use samestep_core::{List, MAX_SEATS, State, Tick, WideSeat};

use super::arrangement::{Arrangement, SPEED_PERCENTS};
use super::hash::Hash;
use super::ranks::MAX_MEMBERS;
use super::ranks::Ranks;
use super::span::MAX_PACKED_TICKS;
use super::verdict::Verdict;
use crate::clock::SUBTICKS;
use crate::identity::{Contact, PeerId, SeatKey};
use crate::name::Name;
use crate::rows::CommandRate;
use crate::seating::{SeatHolder, Seating};
use crate::seats::{SeatMap, SeatSet};
use crate::transport::Address;

/// The furthest that a new owner's first input may lie after its epoch's start.
pub(super) const MAX_LEAD_TICKS: u32 = 180;

/// A setup that the host has chosen since the room opened. It travels in a cut's messages.
pub(crate) type NewSetup = Bytes<{ 256 << 10 }>;

/// What a player comes to a room with.
#[derive(State, Clone, Debug, Default, PartialEq, Eq)]
pub(crate) struct Entrant {
    pub name: Name,
    pub pick: u8,
    pub profile: ProfileBytes,
}

/// Those at one peer.
pub(crate) type Players = List<Entrant, MAX_SEATS>;

/// Who closes a room's ticks.
#[derive(State, Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Keeping {
    Players,
    /// A server is the only member. It has no seat, and carries every player.
    Server,
    /// It also ties seats to accounts.
    Ranked,
}

/// What the agreement needs to know of a room's terms.
#[derive(Clone, Copy, Debug, Default)]
pub(crate) struct Config {
    pub input_bytes: usize,
    pub profile_bytes: usize,
    /// `None` in a game without commands.
    pub commands: Option<CommandRate>,
    /// The game's own.
    pub tick_rate: u32,
    /// Where the first round begins: above 0 in a saved match.
    pub first_tick: Tick,
    /// For each player in a round.
    pub pauses: u8,
    pub has_stand_ins: bool,
    pub is_ranked: bool,
    pub capacity: u8,
    pub rounds: u32,
    pub tick_limit: Tick,
    pub joins_mid_round: bool,
    /// Whether a member that lags is carried, or waited for.
    pub carries: bool,
    pub is_kept: bool,
    pub drop_after: Duration,
    pub grace: Duration,
}

impl Config {
    pub fn start_of(&self, round: u32) -> Tick {
        Tick(self.first_tick.0 * u32::from(round == 1))
    }

    /// A clock that is past these subticks has left its round's countdown behind.
    pub fn end_of_countdown(&self, round: u32) -> i64 {
        i64::from((self.start_of(round) + 2).0) * SUBTICKS
    }

    pub fn takes(&self, players: &Players) -> bool {
        players
            .iter()
            .all(|it| it.profile.len() <= self.profile_bytes)
    }

    /// The most ticks in a message, which stays under the limit for messages even if no input
    /// compresses. A member confirms no more that are neither stable nor in a closed epoch.
    pub fn max_packed_ticks(&self) -> u32 {
        let width = (usize::from(self.capacity) * self.input_bytes).max(1);
        MAX_PACKED_TICKS.min((384 << 10) / width as u32)
    }
}

/// A part of an epoch's hash, which covers all epochs and inputs before it.
#[derive(State, Clone, Copy, Debug, Default, PartialEq, Eq)]
pub(crate) struct EpochId(pub u64);

/// An epoch's place in the log. Two branches can have different epochs under one number.
#[derive(State, Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord)]
pub(crate) struct EpochNumber(pub u32);

impl EpochNumber {
    pub fn next(self) -> Self {
        Self(self.0.saturating_add(1))
    }
}

#[derive(State, Clone, Debug, PartialEq, Eq)]
pub(crate) struct Occupant {
    pub holder: SeatHolder,

    /// Only this peer's inputs count.
    pub owner: PeerId,
    /// The peer that plays it, if that is no member. The owner is then its carrier.
    pub carried: Option<PeerId>,
    /// The peer that its bot stands in for.
    pub absent: Option<PeerId>,
    /// Inputs before this tick are the default, so nobody waits while a new owner gets going.
    pub first_input: Tick,
    /// The epoch in which it last changed hands, or its round began. Commands that are not in the log
    /// when that happens again never will be.
    pub tenure: EpochNumber,
    /// Where its player was last seen, while that is no member.
    pub last_address: Address,
}

impl Occupant {
    pub(super) fn new(holder: SeatHolder, owner: PeerId, first_input: Tick) -> Self {
        Self {
            holder,
            owner,
            carried: None,
            absent: None,
            first_input,
            tenure: EpochNumber::default(),
            last_address: Address::default(),
        }
    }

    /// The seat of a player who is away, with a bot of `member`'s in it.
    pub(super) fn stood_in_for(&self, member: PeerId, first_input: Tick) -> Self {
        Self {
            holder: SeatHolder {
                is_bot: true,
                is_away: false,
                is_stand_in: true,
                ..self.holder.clone()
            },
            owner: member,
            absent: Some(self.owner),
            first_input,
            ..*self
        }
    }

    /// The peer at which the person in this seat is, unless they are away.
    pub fn player(&self) -> Option<PeerId> {
        (!self.holder.is_bot && !self.holder.is_away).then(|| self.carried.unwrap_or(self.owner))
    }
}

#[derive(State, Clone, Debug, Default, PartialEq, Eq)]
pub(crate) struct Epoch {
    pub number: EpochNumber,
    pub parent: EpochId,
    /// The tick on which the parent ends, and the hash of all inputs before it.
    pub parent_end: Tick,
    pub inputs: Hash,
    /// The hash of the room's terms and setup.
    pub terms: Hash,
    /// Changes when a minority goes on alone. Branches never meet again.
    pub branch: u32,
    /// 0 before the first round.
    pub round: u32,
    /// The first tick. A new round starts at 0, unless it was saved.
    pub base: Tick,
    /// The present peers by rank, which is by lowest player's seat.
    pub members: List<Contact, MAX_MEMBERS>,
    /// By rank: the members whose inputs it takes through a third, not from themselves.
    pub unheard: [Ranks; MAX_MEMBERS],
    pub seats: SeatMap<Occupant>,
    /// Seats that were freed, and that the rules have not yet seen empty.
    pub vacated: SeatSet,
    /// The round ends on the base tick, whatever the rules say. Only a keeper decides that.
    pub is_forfeit: bool,
    /// What comparing the members' states in the cut showed.
    pub verdict: Verdict,
    pub arrangement: Arrangement,
    /// It takes the place of the room's first, from the next round on.
    pub setup: Option<NewSetup>,
}

impl Epoch {
    /// The member that `receiver` takes the inputs of `owner` from: the owner, or else one that
    /// hears it and that the receiver hears.
    pub fn source(&self, receiver: usize, owner: usize) -> usize {
        let hears = |listener: usize, speaker| !self.unheard[listener].contains(speaker);
        let mut thirds = (0..self.members.len()).filter(|&third| third != receiver);
        match hears(receiver, owner) {
            true => owner,
            false => (thirds.find(|&third| hears(receiver, third) && hears(third, owner)))
                .unwrap_or(owner),
        }
    }

    pub fn seating(&self) -> Seating {
        (self.occupants().map(|(seat, it)| (seat, it.holder.clone()))).collect()
    }

    pub fn occupants(&self) -> impl Iterator<Item = (WideSeat, &Occupant)> {
        self.seats.iter()
    }

    /// The seats whose inputs `peer` sends: its players', its bots' and those that it carries.
    pub fn seats_of(&self, peer: PeerId) -> SeatSet {
        let owned = self
            .occupants()
            .filter(|(_, occupant)| occupant.owner == peer && !occupant.holder.is_away);
        owned.map(|(seat, _)| seat).collect()
    }

    /// The seats of the people at `peer`, in the order of its profile.
    pub fn players_of(&self, peer: PeerId) -> impl Iterator<Item = WideSeat> {
        let played =
            (self.occupants()).filter(move |(_, occupant)| occupant.player() == Some(peer));
        played.map(|(seat, _)| seat)
    }

    /// Whether a member or a carried peer holds `key`.
    pub fn has_player_with(&self, key: SeatKey) -> bool {
        (self.occupants()).any(|(_, it)| it.holder.key == key && it.player().is_some())
    }

    pub fn key_of(&self, peer: PeerId) -> Option<SeatKey> {
        Some(
            self.seats[self.players_of(peer).next()?]
                .as_ref()?
                .holder
                .key,
        )
    }

    pub fn keeps_seat_for(&self, key: SeatKey) -> bool {
        (self.occupants()).any(|(_, it)| it.holder.key == key && it.holder.is_person())
            || !self.reserved_for(key).is_empty()
    }

    /// Whether an epoch from a peer can be played.
    pub fn is_valid(&self, config: &Config) -> bool {
        let ids: Vec<PeerId> = self
            .members
            .iter()
            .map(|member| member.identity.id())
            .collect();
        let fits = |(seat, holder): (WideSeat, &SeatHolder)| {
            seat.number() < config.capacity
                && holder.profile.len() <= config.profile_bytes
                && (!holder.is_stand_in || (holder.is_bot && !holder.is_away))
        };
        let room = &self.arrangement;
        let is_arranged = room.reserved.iter().all(fits)
            && (room.speed_percent).is_none_or(|percent| SPEED_PERCENTS.contains(&percent))
            && if self.round == 0 {
                !room.is_paused()
            } else {
                !room.is_resuming()
            };
        let seats_are_valid = self.occupants().all(|(seat, occupant)| {
            fits((seat, &occupant.holder))
                && occupant.holder.is_away != ids.contains(&occupant.owner)
                && occupant.first_input <= self.base + MAX_LEAD_TICKS
                && occupant.carried.is_none_or(|id| {
                    let is_whole = self.carrier_of(id) == Some(occupant.owner);
                    config.carries && occupant.player().is_some() && is_whole && !ids.contains(&id)
                })
        });
        let members_are_valid = (ids.iter().enumerate()).all(|(rank, id)| {
            !ids[..rank].contains(id) && self.players_of(*id).next().is_none() == config.is_kept
        });
        seats_are_valid
            && is_arranged
            && members_are_valid
            && !ids.is_empty()
            && if config.is_kept {
                ids.len() == 1
            } else {
                !self.is_forfeit
            }
            && (self.unheard.iter()).all(|&unheard| Ranks::all(ids.len()).includes(unheard))
            && self.base <= config.tick_limit
            && self.round <= config.rounds
            && self.number < self.number.next()
    }

    /// Takes `peer` out. Its players' seats are kept for them or freed, unless they are
    /// [to be carried](Self::demote). All others go to `heir`.
    pub fn remove(&mut self, peer: &Contact, keep_seats: bool, heir: PeerId, first_input: Tick) {
        self.members
            .retain(|member| member.identity != peer.identity);
        for seat in self.seats_of(peer.identity.id()).iter() {
            match &mut self.seats[seat] {
                Some(bot) if bot.holder.is_bot => {
                    (bot.owner, bot.first_input) = (heir, first_input)
                }
                Some(carried) if carried.carried.is_some() => {
                    (carried.owner, carried.first_input) = (heir, self.base)
                }
                Some(player) if keep_seats => {
                    (player.holder.is_away, player.last_address) = (true, peer.address)
                }
                _ => self.vacate(seat),
            }
        }
    }

    pub(super) fn vacate(&mut self, seat: WideSeat) {
        self.seats[seat] = None;
        self.vacated = self.vacated | SeatSet::only(seat);
    }

    /// The peers whose seats are carried, by seat.
    pub fn carried_ids(&self) -> Vec<PeerId> {
        let mut ids = Vec::new();
        for id in self
            .occupants()
            .filter_map(|(_, occupant)| occupant.carried)
        {
            ids.extend((!ids.contains(&id)).then_some(id));
        }
        ids
    }

    pub fn carrier_of(&self, peer: PeerId) -> Option<PeerId> {
        let mut carried = self.occupants().filter(|(_, it)| it.carried == Some(peer));
        Some(carried.next()?.1.owner)
    }

    pub(super) fn carried_mut(&mut self, peer: PeerId) -> impl Iterator<Item = &mut Occupant> {
        self.seats
            .values_mut()
            .filter(move |occupant| occupant.carried == Some(peer))
    }

    /// Marks the players of a member that is about to be removed as carried.
    pub(super) fn demote(&mut self, member: &Contact) {
        let id = member.identity.id();
        for occupant in self.seats.values_mut() {
            if occupant.player() == Some(id) {
                (occupant.carried, occupant.last_address) = (Some(id), member.address);
            }
        }
    }

    /// Stops carrying `peer`. Its seats are kept for it or freed.
    pub(super) fn release(&mut self, peer: PeerId, keep_seats: bool) {
        for seat in self.players_of(peer).collect::<SeatSet>().iter() {
            match &mut self.seats[seat] {
                Some(kept) if keep_seats => {
                    (kept.owner, kept.carried, kept.holder.is_away) = (peer, None, true)
                }
                _ => self.vacate(seat),
            }
        }
    }

    /// Where the players who are away were last seen.
    pub fn away_addresses(&self) -> impl Iterator<Item = Address> {
        let away = self.occupants().filter(|(_, seat)| seat.holder.is_absent());
        away.map(|(_, seat)| seat.last_address)
            .filter(|address| address.is_known())
    }

    /// The seats whose picks a member reports: its players', and those that it carries.
    pub fn picked_by(&self, member: PeerId) -> impl Iterator<Item = (WideSeat, &Occupant)> {
        (self.occupants()).filter(move |(_, it)| it.owner == member && it.player().is_some())
    }

    /// Takes over what was picked in the lobby.
    pub fn apply_picks(&mut self, member: PeerId, picks: &[u8]) {
        let seats: Vec<WideSeat> = self.picked_by(member).map(|(seat, _)| seat).collect();
        for (seat, pick) in seats.into_iter().zip(picks) {
            if let Some(occupant) = &mut self.seats[seat] {
                occupant.holder.pick = *pick;
            }
        }
    }

    /// Notes which seats have changed hands since `parent`.
    pub(super) fn note_tenures(&mut self, parent: &Self) {
        let hands = |it: &Occupant| {
            (
                it.owner,
                it.carried,
                it.first_input,
                it.holder.is_away,
                it.holder.is_bot,
            )
        };
        for seat in self
            .occupants()
            .map(|(seat, _)| seat)
            .collect::<SeatSet>()
            .iter()
        {
            let before = parent.seats[seat]
                .as_ref()
                .filter(|_| parent.round == self.round);
            for now in self.seats[seat].iter_mut() {
                let unchanged = before.filter(|before| hands(before) == hands(now));
                now.tenure = unchanged.map_or(self.number, |before| before.tenure);
            }
        }
    }
}
