//! Who is in the room, and in which seat, from one cut to the next.

use std::time::Duration;

use samestep_core::{List, MAX_SEATS, State, Tick, WideSeat};

use super::hash::Hash;
use super::ranks::MAX_MEMBERS;
use super::ranks::Ranks;
use super::span::MAX_PACKED_TICKS;
use super::verdict::Verdict;
use crate::identity::{Contact, Identity, PeerId, SeatKey};
use crate::name::Name;
use crate::seating::{SeatHolder, Seating};
use crate::seats::{SeatMap, SeatSet};
use crate::transport::Address;

/// The furthest that a new owner's first input may lie after its epoch's start.
pub(super) const MAX_LEAD_TICKS: u32 = 180;

/// The name and the pick of each of a peer's players.
pub(crate) type Players = List<(Name, u8), MAX_SEATS>;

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
#[derive(Clone, Copy, Debug)]
pub(crate) struct Config {
    pub input_bytes: usize,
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
    /// Only this key can take the seat back.
    pub key: SeatKey,
    /// Only this peer's inputs count.
    pub owner: PeerId,
    /// The peer that plays it, if that is no member. The owner is then its carrier.
    pub carried: Option<PeerId>,
    /// Inputs before this tick are the default, so nobody waits while a new owner gets going.
    pub first_input: Tick,
    /// Where its player was last seen, while that is no member.
    pub last_address: Address,
}

impl Occupant {
    fn new(holder: SeatHolder, owner: &Contact, first_input: Tick) -> Self {
        Self {
            holder,
            key: owner.identity.key,
            owner: owner.identity.id(),
            carried: None,
            first_input,
            last_address: Address::default(),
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
    /// The first tick. A new round starts at 0.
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
}

impl Epoch {
    /// A new room with its host, which has no `players` if it is a keeper. Bots sit behind the seats
    /// of those and of the `expected` ones.
    pub fn founded_by(
        host: Contact,
        players: &Players,
        expected: u8,
        bot_picks: impl Iterator<Item = u8>,
    ) -> Self {
        let mut epoch = Self::default();
        epoch.admit(host, players, WideSeat::all().collect(), Tick(0));
        epoch.members = [host].into_iter().collect();
        let seats = WideSeat::all().skip(players.len() + usize::from(expected));
        for ((number, pick), seat) in (1..).zip(bot_picks).zip(seats) {
            let holder = SeatHolder {
                name: Name::new(&format!("Bot {number}")).unwrap_or_default(),
                pick,
                is_bot: true,
                is_away: false,
            };
            epoch.seats[seat] = Some(Occupant::new(holder, &host, Tick(0)));
        }
        epoch
    }

    /// A round in progress in which `host` plays `seat`, and its bots the other seats.
    pub fn taken_over(host: Contact, seating: &Seating, seat: WideSeat, base: Tick) -> Self {
        let mut epoch = Self {
            round: 1,
            base,
            members: [host].into_iter().collect(),
            ..Self::default()
        };
        for (other, holder) in seating.iter() {
            let holder = SeatHolder {
                is_bot: other != seat,
                ..holder.clone()
            };
            epoch.seats[other] = Some(Occupant::new(holder, &host, base));
        }
        epoch
    }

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
        (self.occupants()).any(|(_, occupant)| occupant.key == key && occupant.player().is_some())
    }

    pub fn keeps_seat_for(&self, key: SeatKey) -> bool {
        self.occupants()
            .any(|(_, occupant)| occupant.key == key && !occupant.holder.is_bot)
    }

    /// Whether an epoch from a peer can be played.
    pub fn is_valid(&self, config: &Config) -> bool {
        let ids: Vec<PeerId> = self
            .members
            .iter()
            .map(|member| member.identity.id())
            .collect();
        let seats_are_valid = self.occupants().all(|(seat, occupant)| {
            seat.number() < config.capacity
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

    fn vacate(&mut self, seat: WideSeat) {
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

    /// The empty seats that a newcomer may take.
    pub fn open_seats(&self, is_in_round: bool, config: &Config) -> SeatSet {
        let seats = WideSeat::all().take(config.capacity.into());
        seats
            .filter(|&seat| {
                !is_in_round || (config.joins_mid_round && !self.vacated.contains(seat))
            })
            .collect()
    }

    /// Where the players who are away were last seen.
    pub fn away_addresses(&self) -> impl Iterator<Item = Address> {
        let away = self.occupants().filter(|(_, seat)| seat.holder.is_away);
        away.map(|(_, seat)| seat.last_address)
    }

    /// The seats that are carried for a peer or kept for its key, or else the lowest empty ones of
    /// `open`. `None` if there are too few, or another peer plays with that key.
    pub fn seats_for(&self, identity: Identity, players: usize, open: SeatSet) -> Option<SeatSet> {
        let (id, mut own) = (identity.id(), SeatSet::default());
        for (seat, occupant) in self.occupants() {
            if occupant.key == identity.key && !occupant.holder.is_bot {
                (occupant.holder.is_away || occupant.carried == Some(id)).then_some(())?;
                own = own | SeatSet::only(seat);
            }
        }
        if !own.is_empty() {
            return Some(own);
        }
        let free = open.iter().filter(|&seat| self.seats[seat].is_none());
        Some(free.take(players).collect()).filter(|free: &SeatSet| free.len() == players.max(1))
    }

    /// Gives a peer [its seats](Self::seats_for), or else changes nothing and returns false.
    fn seat(
        &mut self,
        contact: &Contact,
        players: &Players,
        open: SeatSet,
        first_input: Tick,
    ) -> bool {
        let Some(seats) = self.seats_for(contact.identity, players.len(), open) else {
            return false;
        };
        let (owner, mut players) = (contact.identity.id(), players.iter().cloned());
        for seat in seats.iter() {
            match &mut self.seats[seat] {
                // It has been sending its inputs to all members, so there is no gap.
                Some(own) if own.carried.is_some() => {
                    (own.owner, own.carried, own.first_input) = (owner, None, self.base)
                }
                Some(kept) => {
                    (kept.owner, kept.first_input, kept.holder.is_away) =
                        (owner, first_input, false)
                }
                empty => {
                    let (name, pick) = players.next().unwrap_or_default();
                    let unnamed =
                        || Name::new(&format!("Player {}", seat.number() + 1)).unwrap_or_default();
                    let holder = SeatHolder {
                        name: if name.is_empty() { unnamed() } else { name },
                        pick,
                        is_bot: false,
                        is_away: false,
                    };
                    *empty = Some(Occupant::new(holder, contact, first_input));
                }
            }
        }
        true
    }

    /// Makes a peer a member, if there is room for it.
    pub fn admit(
        &mut self,
        contact: Contact,
        players: &Players,
        open: SeatSet,
        first_input: Tick,
    ) -> bool {
        if self.members.is_full() || !self.seat(&contact, players, open, first_input) {
            return false;
        }
        let mut members: Vec<Contact> = self.members.iter().copied().chain([contact]).collect();
        members.sort_by_key(|member| self.players_of(member.identity.id()).next());
        self.members = members.into_iter().collect();
        true
    }

    /// Has `carrier` carry a guest from the start, if there are seats for it.
    pub(super) fn admit_carried(
        &mut self,
        contact: Contact,
        players: &Players,
        open: SeatSet,
        carrier: PeerId,
    ) -> bool {
        let is_seated = !self.has_player_with(contact.identity.key)
            && self.seat(&contact, players, open, self.base);
        if is_seated {
            self.demote(&contact);
            (self.carried_mut(contact.identity.id())).for_each(|seat| seat.owner = carrier);
        }
        is_seated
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

    pub fn begin_next_round(&mut self) {
        self.round += 1;
        (self.base, self.vacated, self.is_forfeit) = Default::default();
        self.seats.retain(|_, occupant| !occupant.holder.is_away);
        self.seats
            .values_mut()
            .for_each(|occupant| occupant.first_input = Tick(0));
    }
}
