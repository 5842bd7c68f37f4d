//! Who is in the room, and in which seat, from one cut to the next.

use samestep_core::{List, MAX_SEATS, Seat, State, Tick};

use super::message::Profile;
use super::terms::Terms;
use crate::identity::{Contact, PeerId, SeatKey};
use crate::name::Name;
use crate::rows::SeatSet;
use crate::seating::{SeatHolder, Seating};

/// The furthest that a new owner's first input may lie after its epoch's start.
pub(crate) const MAX_LEAD_TICKS: u32 = 180;

/// A hash of an epoch, and so of all epochs before it.
#[derive(State, Clone, Copy, Debug, Default, PartialEq, Eq)]
pub(crate) struct EpochId(u32);

/// An epoch's place in the log. Two histories can have different epochs under one number.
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
    /// Inputs before this tick are the default, so nobody waits while a new owner gets going.
    pub first_input: Tick,
}

#[derive(State, Clone, Debug, PartialEq, Eq)]
pub(crate) struct Epoch {
    pub number: EpochNumber,
    pub parent: EpochId,
    pub proposer: PeerId,
    /// Changes when a minority goes on alone. Branches never meet again.
    pub branch: u32,
    /// 0 before the first round.
    pub round: u32,
    /// The first tick. A new round starts at 0.
    pub base: Tick,
    /// The present peers by rank, which is by lowest player's seat. The first one coordinates.
    pub members: List<Contact, MAX_SEATS>,
    pub seats: [Option<Occupant>; MAX_SEATS],
}

impl Epoch {
    /// A new room with its host. Bots sit behind the seats that the expected peers will take.
    pub fn founded_by(
        host: Contact,
        profile: &Profile,
        terms: &Terms,
        bots: u8,
        picks: usize,
    ) -> Self {
        let (owner, mut epoch) = (host.identity.id(), Self::empty(host));
        epoch.admit(host, profile, Seat::all().collect(), Tick(0));
        let first_bot = profile.players.len() + usize::from(terms.peers) - 1;
        for (number, seat) in (1..=bots).zip(Seat::all().skip(first_bot)) {
            let name = Name::new(&format!("Bot {number}")).unwrap_or_default();
            let holder = SeatHolder {
                name,
                pick: (usize::from(number) % picks.max(1)) as u8,
                is_bot: true,
                is_away: false,
            };
            epoch.seats[seat] = Some(Occupant {
                holder,
                key: host.identity.key,
                owner,
                first_input: Tick(0),
            });
        }
        epoch
    }

    /// A round in progress in which `host` plays `seat`, and its bots the other seats.
    pub fn taken_over(host: Contact, seating: &Seating, seat: Seat, base: Tick) -> Self {
        let mut epoch = Self {
            round: 1,
            base,
            members: [host].into_iter().collect(),
            ..Self::empty(host)
        };
        for (other, holder) in Seat::all().zip(seating.clone()) {
            let (key, owner) = (host.identity.key, host.identity.id());
            epoch.seats[other] = holder.map(|holder| Occupant {
                holder: SeatHolder {
                    is_bot: other != seat,
                    ..holder
                },
                key,
                owner,
                first_input: base,
            });
        }
        epoch
    }

    fn empty(host: Contact) -> Self {
        Self {
            number: EpochNumber(0),
            parent: EpochId::default(),
            proposer: host.identity.id(),
            branch: 0,
            round: 0,
            base: Tick(0),
            members: List::new(),
            seats: Default::default(),
        }
    }

    pub fn id(&self) -> EpochId {
        EpochId(samestep_core::checksum(self) as u32)
    }

    pub fn seating(&self) -> Seating {
        self.seats
            .each_ref()
            .map(|occupant| Some(occupant.as_ref()?.holder.clone()))
    }

    pub fn occupants(&self) -> impl Iterator<Item = (Seat, &Occupant)> {
        Seat::all().filter_map(|seat| Some((seat, self.seats[seat].as_ref()?)))
    }

    /// The seats whose inputs `peer` sends, bots' included.
    pub fn seats_of(&self, peer: PeerId) -> SeatSet {
        let owned = self
            .occupants()
            .filter(|(_, occupant)| occupant.owner == peer && !occupant.holder.is_away);
        owned.map(|(seat, _)| seat).collect()
    }

    /// The seats of the people at `peer`, in the order of its profile.
    pub fn players_of(&self, peer: PeerId) -> impl Iterator<Item = Seat> {
        let is_person = |seat: &Seat| {
            self.seats[*seat]
                .as_ref()
                .is_some_and(|occupant| !occupant.holder.is_bot)
        };
        self.seats_of(peer).iter().filter(is_person)
    }

    pub fn has_member_with(&self, key: SeatKey) -> bool {
        self.members.iter().any(|member| member.identity.key == key)
    }

    pub fn keeps_seat_for(&self, key: SeatKey) -> bool {
        self.occupants()
            .any(|(_, occupant)| occupant.key == key && !occupant.holder.is_bot)
    }

    /// Whether an epoch from a peer can be played.
    pub fn is_valid(&self, terms: &Terms) -> bool {
        let ids: Vec<PeerId> = self
            .members
            .iter()
            .map(|member| member.identity.id())
            .collect();
        let seats_are_valid = self.occupants().all(|(seat, occupant)| {
            seat.number() < terms.capacity
                && occupant.holder.is_away != ids.contains(&occupant.owner)
                && occupant.first_input <= self.base + MAX_LEAD_TICKS
        });
        let members_are_valid = (ids.iter().enumerate())
            .all(|(rank, id)| !ids[..rank].contains(id) && self.players_of(*id).next().is_some());
        seats_are_valid
            && members_are_valid
            && !ids.is_empty()
            && self.base <= terms.tick_limit
            && self.round <= terms.rounds
            && self.number < self.number.next()
    }

    /// Takes `peer` out. Its players' seats are kept for them or freed, and its bots go to `heir`.
    pub fn remove(&mut self, peer: PeerId, keep_seats: bool, heir: PeerId, first_input: Tick) {
        self.members.retain(|member| member.identity.id() != peer);
        for seat in self.seats_of(peer).iter() {
            match &mut self.seats[seat] {
                Some(bot) if bot.holder.is_bot => {
                    (bot.owner, bot.first_input) = (heir, first_input)
                }
                Some(player) if keep_seats => player.holder.is_away = true,
                slot => *slot = None,
            }
        }
    }

    pub fn free_away_seats(&mut self) {
        for slot in &mut self.seats {
            slot.take_if(|occupant| occupant.holder.is_away);
        }
    }

    /// Gives a peer back the seats kept for its key, or else the lowest empty ones of `open`.
    /// Changes nothing and returns false if there are too few.
    pub fn admit(
        &mut self,
        contact: Contact,
        profile: &Profile,
        open: SeatSet,
        first_input: Tick,
    ) -> bool {
        let (key, owner) = (contact.identity.key, contact.identity.id());
        if self.has_member_with(key) {
            return false;
        }
        if self.keeps_seat_for(key) {
            for kept in self
                .seats
                .iter_mut()
                .flatten()
                .filter(|kept| kept.key == key && kept.holder.is_away)
            {
                (kept.owner, kept.first_input, kept.holder.is_away) = (owner, first_input, false);
            }
        } else {
            let free: Vec<Seat> = open
                .iter()
                .filter(|&seat| self.seats[seat].is_none())
                .collect();
            if !(1..=free.len()).contains(&profile.players.len()) {
                return false;
            }
            for (seat, (name, pick)) in free.into_iter().zip(profile.players.iter().cloned()) {
                let unnamed =
                    || Name::new(&format!("Player {}", seat.number() + 1)).unwrap_or_default();
                let name = if name.is_empty() { unnamed() } else { name };
                let holder = SeatHolder {
                    name,
                    pick,
                    is_bot: false,
                    is_away: false,
                };
                self.seats[seat] = Some(Occupant {
                    holder,
                    key,
                    owner,
                    first_input,
                });
            }
        }
        let mut members: Vec<Contact> = self.members.iter().copied().chain([contact]).collect();
        members.sort_by_key(|member| self.players_of(member.identity.id()).next());
        self.members = members.into_iter().collect();
        true
    }

    /// Takes over what `peer`'s players picked in the lobby.
    pub fn apply_picks(&mut self, peer: PeerId, profile: &Profile) {
        let seats: Vec<Seat> = self.players_of(peer).collect();
        for (seat, (_, pick)) in seats.into_iter().zip(&profile.players) {
            if let Some(occupant) = &mut self.seats[seat] {
                occupant.holder.pick = *pick;
            }
        }
    }

    pub fn begin_next_round(&mut self) {
        self.round += 1;
        self.base = Tick(0);
        self.seats
            .iter_mut()
            .flatten()
            .for_each(|occupant| occupant.first_input = Tick(0));
    }
}
