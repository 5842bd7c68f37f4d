//! Which seats a peer gets: its own again, a missing player's in a saved match, or free ones.

use samestep_core::{Tick, WideSeat};

use super::epoch::{Config, Epoch, Occupant, Players};
use crate::identity::{Contact, Identity, PeerId, SeatKey};
use crate::name::Name;
use crate::seating::{SeatHolder, Seating};
use crate::seats::SeatSet;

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
        let seats = WideSeat::all().skip(players.len() + usize::from(expected));
        for ((number, pick), seat) in (1..).zip(bot_picks).zip(seats) {
            let bot = SeatHolder::bot(number, pick);
            epoch.seats[seat] = Some(Occupant::new(bot, host.identity.id(), Tick(0)));
        }
        epoch.with_host(host, players, WideSeat::all().collect())
    }

    /// The lobby of a saved match with this `seating`. Its host gets no seat if too few are its to take.
    pub fn resuming(host: Contact, players: &Players, seating: &Seating) -> Self {
        let mut epoch = Self::default();
        for (seat, holder) in seating.iter() {
            match holder.is_person() {
                true => epoch.arrangement.reserved[seat] = Some(holder.clone()),
                false => {
                    epoch.seats[seat] = Some(Occupant::new(
                        SeatHolder {
                            is_away: false,
                            ..holder.clone()
                        },
                        host.identity.id(),
                        Tick(0),
                    ))
                }
            }
        }
        epoch.with_host(
            host,
            players,
            seating.iter().map(|(seat, _)| seat).collect(),
        )
    }

    fn with_host(mut self, host: Contact, players: &Players, open: SeatSet) -> Self {
        if !players.is_empty() {
            self.admit(host, players, open, Tick(0));
        }
        self.members = [host].into_iter().collect();
        self.pass_on_rights();
        self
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
                is_stand_in: false,
                key: host.identity.key,
                ..holder.clone()
            };
            epoch.seats[other] = Some(Occupant::new(holder, host.identity.id(), base));
        }
        epoch.pass_on_rights();
        epoch
    }

    /// The seats that the next round can have players in.
    pub(super) fn lobby_seats(&self, config: &Config) -> SeatSet {
        let room = &self.arrangement;
        let takes_anyone = !room.is_resuming() || config.joins_mid_round;
        let seats = WideSeat::all().take(config.capacity.into());
        (seats.filter(|&seat| takes_anyone || room.reserved[seat].is_some())).collect()
    }

    /// The seats that a newcomer may take if they are empty.
    pub fn open_seats(&self, is_in_round: bool, config: &Config) -> SeatSet {
        match is_in_round {
            false => self.lobby_seats(config),
            true if config.joins_mid_round => self.lobby_seats(config) - self.vacated,
            true => SeatSet::default(),
        }
    }

    /// The empty ones of `open`, best first for a player with this `name`: a missing player's of that
    /// name, other missing players', and then the rest.
    pub(super) fn free_seats(&self, open: SeatSet, name: &Name) -> Vec<WideSeat> {
        let mut free: Vec<_> = (open.iter().filter(|&seat| self.seats[seat].is_none())).collect();
        free.sort_by_key(|&seat| match &self.arrangement.reserved[seat] {
            Some(missing) => u8::from(missing.name != *name),
            None => 2,
        });
        free
    }

    pub(super) fn reserved_for(&self, key: SeatKey) -> SeatSet {
        let reserved = self.arrangement.reserved.iter();
        (reserved
            .filter(|(_, it)| it.key == key)
            .map(|(seat, _)| seat))
        .collect()
    }

    /// The seats that are carried for a peer or kept for its key, or else the best empty ones of
    /// `open`. `None` if there are too few, the room doesn't want it, or another peer plays with that key.
    pub fn seats_for(
        &self,
        identity: Identity,
        players: &Players,
        open: SeatSet,
    ) -> Option<SeatSet> {
        let (id, mut own) = (identity.id(), SeatSet::default());
        if self.arrangement.banned.contains(&identity.key) {
            return None;
        }
        for (seat, occupant) in self.occupants() {
            if occupant.holder.key == identity.key && occupant.holder.is_person() {
                (occupant.holder.is_absent() || occupant.carried == Some(id)).then_some(())?;
                own = own | SeatSet::only(seat);
            }
        }
        if !own.is_empty() {
            return Some(own);
        }
        let own = self.reserved_for(identity.key);
        let free = self.free_seats(open - own, &players.first()?.name);
        if own.is_empty() {
            let seats = free
                .get(..players.len())
                .filter(|_| !self.arrangement.is_locked)?;
            return Some(seats.iter().copied().collect());
        }
        let is_taken = |&seat: &WideSeat| {
            self.seats[seat]
                .as_ref()
                .is_some_and(|it| !it.holder.is_bot)
        };
        (own.iter().filter(is_taken).count() <= free.len()).then_some(own)
    }

    /// Gives a peer [its seats](Self::seats_for), or else changes nothing and returns false.
    fn seat(
        &mut self,
        contact: &Contact,
        players: &Players,
        open: SeatSet,
        first_input: Tick,
    ) -> bool {
        let Some(seats) = self.seats_for(contact.identity, players, open) else {
            return false;
        };
        let (owner, key) = (contact.identity.id(), contact.identity.key);
        for (index, seat) in seats.iter().enumerate() {
            match &mut self.seats[seat] {
                // It has been sending its inputs to all members, so there is no gap.
                Some(own) if own.carried == Some(owner) => {
                    (own.owner, own.carried, own.first_input) = (owner, None, self.base)
                }
                Some(kept) if kept.holder.is_absent() => {
                    (kept.owner, kept.first_input, kept.absent) = (owner, first_input, None);
                    let holder = &mut kept.holder;
                    (holder.is_away, holder.is_bot, holder.is_stand_in) = (false, false, false);
                }
                _ => {
                    self.make_way(seat, open - seats);
                    let player = players.get(index).cloned().unwrap_or_default();
                    let saved = self.arrangement.reserved[seat]
                        .as_ref()
                        .filter(|it| it.key == key);
                    let unnamed = || Name::new(&format!("Player {}", seat.number() + 1));
                    let name = Some(player.name).filter(|name| !name.is_empty());
                    let holder = SeatHolder {
                        name: (name.or(saved.map(|it| it.name.clone())).or_else(unnamed))
                            .unwrap_or_default(),
                        pick: player.pick,
                        key,
                        profile: player.profile,
                        ..SeatHolder::default()
                    };
                    self.seats[seat] = Some(Occupant::new(holder, owner, first_input));
                }
            }
        }
        true
    }

    /// Moves a newcomer out of a saved player's `seat` to one of `open`. A bot just goes.
    fn make_way(&mut self, seat: WideSeat, open: SeatSet) {
        match self.seats[seat].take() {
            Some(bot) if bot.holder.is_bot => {
                self.arrangement.added_bots = self.arrangement.added_bots.saturating_sub(1)
            }
            Some(newcomer) => {
                let free = self.free_seats(open, &newcomer.holder.name);
                self.seats[free[0]] = Some(newcomer);
            }
            None => {}
        }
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
        // Before the first round the room is its host's, wherever that sits.
        let settled = usize::from(self.round == 0);
        members[settled..].sort_by_key(|member| self.players_of(member.identity.id()).next());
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

    /// Begins it on this tick. The seats of a saved match get their picks and profiles back, and those
    /// of missing players are kept for them.
    pub(super) fn begin_next_round(&mut self, base: Tick) {
        (self.round, self.base) = (self.round + 1, base);
        (
            self.vacated,
            self.is_forfeit,
            self.arrangement.pause,
            self.arrangement.pauses,
        ) = Default::default();
        self.seats
            .retain(|_, occupant| !occupant.holder.is_absent());
        for (seat, saved) in std::mem::take(&mut self.arrangement.reserved).iter() {
            let key = Some(saved.key).filter(|&key| !self.has_player_with(key));
            let missing = SeatHolder {
                is_bot: false,
                is_stand_in: false,
                is_away: true,
                key: key.unwrap_or_default(),
                ..saved.clone()
            };
            let missing = Occupant::new(missing, PeerId::NOBODY, base);
            match &mut self.seats[seat] {
                Some(bot) if bot.holder.is_bot => *bot = missing.stood_in_for(bot.owner, base),
                Some(player) => {
                    (player.holder.pick, player.holder.profile) =
                        (saved.pick, saved.profile.clone())
                }
                empty => *empty = Some(missing),
            }
        }
        (self.seats.values_mut()).for_each(|occupant| occupant.first_input = base);
    }
}
