//! What a player can ask of the room, who may ask it, and what it does to an epoch.

use samestep_core::__private::ProfileBytes;
use samestep_core::{State, WideSeat};

use super::arrangement::{Pause, SPEED_PERCENTS, TICK_RATES};
use super::epoch::{Config, Epoch, NewSetup, Occupant};
use crate::identity::PeerId;
use crate::name::Name;
use crate::seating::SeatHolder;

/// A `u8` counts the asker's players.
#[derive(State, Clone, Debug, PartialEq, Eq)]
pub(crate) enum Change {
    Pause,
    Resume,
    Speed(u16),
    Lock(bool),
    /// With this pick.
    AddBot(u8),
    Remove(WideSeat),
    Setup(NewSetup),
    Move(u8, WideSeat),
    Rename(u8, Name),
    Profile(u8, ProfileBytes),
}

/// A change under the number that its peer gave it. Those only rise, so none is made twice.
#[derive(State, Clone, Debug, PartialEq, Eq)]
pub(crate) struct Asked {
    pub serial: u32,
    pub change: Change,
}

/// In words for the player.
pub(crate) type Objection = &'static str;

fn require(holds: bool, objection: Objection) -> Result<(), Objection> {
    holds.then_some(()).ok_or(objection)
}

impl Epoch {
    /// Whether `asker` may have `change` made in this epoch.
    pub fn allows(
        &self,
        (asker, change): (PeerId, &Change),
        is_in_round: bool,
        config: &Config,
    ) -> Result<(), Objection> {
        let (room, own) = (
            &self.arrangement,
            self.players_of(asker).collect::<Vec<_>>(),
        );
        let first = *own.first().ok_or("that takes a seat in the room")?;
        let seat_of = |player: &u8| {
            own.get(usize::from(*player))
                .ok_or("there is no such player here")
        };
        let as_host = || {
            require(!config.is_ranked, "a ranked room has no host")?;
            require(self.key_of(asker) == room.host, "only the host can do that")
        };
        let in_lobby = || require(!is_in_round, "that can only be done between rounds");
        let unranked = || require(!config.is_ranked, "a ranked room goes by its accounts");
        let unsaved = || require(!room.is_resuming(), "the saved match has settled that");
        match change {
            Change::Pause => {
                require(is_in_round, "there is no round to pause")?;
                require(
                    !matches!(room.pause, Pause::Held(_)),
                    "the round is paused already",
                )?;
                let has_some_left = room.pauses[first].unwrap_or(0) < config.pauses;
                require(
                    has_some_left || self.is_alone(asker),
                    "you have no pauses left in this round",
                )
            }
            Change::Resume => require(
                matches!(room.pause, Pause::Held(_)),
                "the round is not paused",
            ),
            Change::Speed(percent) => {
                let rate = config.tick_rate * u32::from(*percent) / 100;
                as_host().and(require(
                    SPEED_PERCENTS.contains(percent) && TICK_RATES.contains(&rate),
                    "the speed is 25 to 400%, and 10 to 240 ticks a second",
                ))
            }
            Change::Lock(_) => as_host(),
            Change::AddBot(_) => (as_host().and(in_lobby())).and(require(
                self.seat_for_bot(config).is_some(),
                "no seat is free",
            )),
            Change::Remove(seat) => {
                as_host().and(in_lobby())?;
                require(
                    !own.contains(seat),
                    "the host can't remove itself; leave instead",
                )?;
                let Some(occupant) = &self.seats[*seat] else {
                    return require(room.reserved[*seat].is_some(), "that seat is empty");
                };
                let is_member = occupant.player() == Some(occupant.owner);
                require(
                    !is_member || self.members.len() > 1,
                    "that player carries the room just now",
                )
            }
            Change::Setup(_) => as_host().and(in_lobby()).and(unsaved()),
            Change::Move(player, to) => {
                let from = in_lobby().and(unranked()).and(seat_of(player))?;
                let is_bot = |it: &Occupant| !it.holder.is_person() && !room.is_resuming();
                let is_free = self.lobby_seats(config).contains(*to)
                    && self.seats[*to].as_ref().is_none_or(is_bot);
                require(is_free, "that seat is not free")?;
                let moved = own.iter().map(|seat| if seat == from { to } else { seat });
                require(moved.is_sorted(), "players at one machine keep their order")
            }
            Change::Rename(player, name) => {
                in_lobby().and(unranked()).and(seat_of(player))?;
                require(!name.is_empty(), "a name can't be empty")
            }
            Change::Profile(player, bytes) => {
                in_lobby().and(unsaved()).and(seat_of(player))?;
                require(
                    bytes.len() <= config.profile_bytes,
                    "the profile is too long",
                )
            }
        }
    }

    /// Makes a change that it [allows](Self::allows).
    pub(super) fn change(
        &mut self,
        asker: PeerId,
        Asked { serial, change }: &Asked,
        config: &Config,
    ) {
        let own: Vec<WideSeat> = self.players_of(asker).collect();
        let room = &mut self.arrangement;
        let others = room.answered.iter().copied().filter(|&(id, _)| id != asker);
        room.answered = [(asker, *serial)].into_iter().chain(others).collect();
        let seat_of = |player: &u8| own[usize::from(*player)];
        match change {
            Change::Pause => {
                room.pause = Pause::Held(own[0]);
                room.pauses[own[0]] = Some(room.pauses[own[0]].unwrap_or(0).saturating_add(1));
            }
            Change::Resume => room.pause = Pause::Ending,
            Change::Speed(percent) => room.speed_percent = Some(*percent),
            Change::Lock(is_locked) => room.is_locked = *is_locked,
            Change::AddBot(pick) => self.add_bot(own[0], *pick, config),
            Change::Remove(seat) => self.expel(*seat),
            Change::Setup(setup) => self.setup = Some(setup.clone()),
            Change::Move(player, to) => {
                let mover = self.seats[seat_of(player)].take();
                self.seats[seat_of(player)] = std::mem::replace(&mut self.seats[*to], mover);
            }
            Change::Rename(player, name) => (self.seats[seat_of(player)].iter_mut())
                .for_each(|it| it.holder.name = name.clone()),
            Change::Profile(player, bytes) => (self.seats[seat_of(player)].iter_mut())
                .for_each(|it| it.holder.profile = bytes.clone()),
        }
    }

    /// Whether no other player has a seat, or has one kept.
    pub fn is_alone(&self, peer: PeerId) -> bool {
        (self.occupants()).all(|(_, it)| !it.holder.is_person() || it.player() == Some(peer))
    }

    fn seat_for_bot(&self, config: &Config) -> Option<WideSeat> {
        self.free_seats(self.lobby_seats(config), &Name::default())
            .first()
            .copied()
    }

    /// Whoever sends the inputs of the `host`'s seat plays it.
    fn add_bot(&mut self, host: WideSeat, pick: u8, config: &Config) {
        let is_unused =
            |bot: &SeatHolder| self.occupants().all(|(_, it)| it.holder.name != bot.name);
        let bot = (1..)
            .map(|number| SeatHolder::bot(number, pick))
            .find(is_unused);
        if let (Some(bot), Some(seat), Some(host)) =
            (bot, self.seat_for_bot(config), &self.seats[host])
        {
            self.seats[seat] = Some(Occupant::new(bot, host.owner, self.base));
            self.arrangement.added_bots = self.arrangement.added_bots.saturating_add(1);
        }
    }

    fn expel(&mut self, seat: WideSeat) {
        let Some(occupant) = self.seats[seat].clone() else {
            self.arrangement.reserved[seat] = None;
            return;
        };
        let room = &mut self.arrangement;
        match occupant.holder.is_person() {
            true => room.ban(occupant.holder.key),
            false => room.added_bots = room.added_bots.saturating_sub(1),
        }
        let Some(id) = occupant.player() else {
            return self.vacate(seat);
        };
        let (gone, rest): (Vec<_>, Vec<_>) =
            (self.members.iter().copied()).partition(|it| it.identity.id() == id);
        match (gone.first(), rest.first()) {
            (Some(member), Some(heir)) => self.remove(member, false, heir.identity.id(), self.base),
            _ => self.release(id, false),
        }
    }

    /// Passes the host's rights on, and ends a pause, if their holder has gone.
    pub(super) fn pass_on_rights(&mut self) {
        let present = || self.seats.iter().filter(|(_, it)| it.player().is_some());
        let room = &mut self.arrangement;
        if present().all(|(_, it)| Some(it.holder.key) != room.host) {
            let heir = present().min_by_key(|(_, it)| it.carried.is_some());
            room.host = heir.map(|(_, it)| it.holder.key);
            // Nobody is left to unlock it.
            room.is_locked &= heir.is_some();
        }
        if matches!(room.pause, Pause::Held(by) if present().all(|(seat, _)| seat != by)) {
            room.pause = Pause::Ending;
        }
        (room.answered).retain(|&(id, _)| present().any(|(_, it)| it.player() == Some(id)));
    }
}
