//! What a player can ask of the room, and what its host can.

use samestep_core::__private::Bytes;
use samestep_core::{Tick, WideSeat};

use super::{AnySession, Phase};
use crate::Refusal;
use crate::agreement::{self, Arrangement, Change};
use crate::name::Name;
use crate::replay::Replay;

/// A round that [stands still](crate::Session::pause).
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct Pause {
    /// Who asked for it. `None` once the [countdown](crate::Session::countdown) to go on is running.
    pub by: Option<WideSeat>,
    /// The one that everyone sees.
    pub tick: Tick,
}

impl AnySession {
    pub fn pause(&mut self) -> Result<(), Refusal> {
        self.ask(Change::Pause)
    }

    pub fn resume(&mut self) -> Result<(), Refusal> {
        self.ask(Change::Resume)
    }

    pub fn paused(&self) -> Option<Pause> {
        let epoch = &self
            .history
            .as_ref()
            .filter(|it| it.in_round())?
            .current()
            .epoch;
        let by = match epoch.arrangement.pause {
            agreement::Pause::None => return None,
            agreement::Pause::Held(seat) => Some(seat),
            agreement::Pause::Ending => None,
        };
        Some(Pause {
            by,
            tick: epoch.base,
        })
    }

    pub fn set_speed(&mut self, percent: u32) -> Result<(), Refusal> {
        self.ask(Change::Speed(percent.try_into().unwrap_or(u16::MAX)))
    }

    pub fn speed(&self) -> u32 {
        (self.arrangement().and_then(|room| room.speed_percent)).map_or(100, u32::from)
    }

    pub fn set_setup(&mut self, setup: &[u8]) -> Result<(), Refusal> {
        let bytes = Bytes::new(setup).ok_or(Refusal::new("a new setup takes at most 256 KiB"))?;
        if let Some(history) = &self.history {
            (history.try_setup(&bytes)).map_err(|error| Refusal::new(error.to_string()))?;
        }
        self.ask(Change::Setup(bytes))
    }

    pub fn add_bot(&mut self) -> Result<(), Refusal> {
        if self.choices.bot.is_none() {
            return Err(Refusal::new("this game has no bot"));
        }
        let bots = self.players().iter().filter(|player| player.is_bot).count();
        self.ask(Change::AddBot(self.rules.pick(bots + 1)))
    }

    pub fn remove_player(&mut self, seat: WideSeat) -> Result<(), Refusal> {
        self.ask(Change::Remove(seat))
    }

    pub fn set_locked(&mut self, is_locked: bool) -> Result<(), Refusal> {
        self.ask(Change::Lock(is_locked))
    }

    pub fn is_locked(&self) -> bool {
        self.arrangement().is_some_and(|room| room.is_locked)
    }

    pub fn is_resuming(&self) -> bool {
        self.arrangement().is_some_and(Arrangement::is_resuming)
    }

    pub fn set_seat(&mut self, player: usize, seat: WideSeat) -> Result<(), Refusal> {
        self.ask(Change::Move(index(player), seat))
    }

    pub fn set_name(&mut self, player: usize, name: &str) -> Result<(), Refusal> {
        let name = Name::new(name).ok_or(Refusal::new("a name takes at most 64 bytes"))?;
        self.ask(Change::Rename(index(player), name))
    }

    pub fn set_profile(&mut self, player: usize, profile: &[u8]) -> Result<(), Refusal> {
        self.ask(Change::Profile(
            index(player),
            Bytes::new(profile).unwrap_or_default(),
        ))
    }

    pub(crate) fn profile(&self, seat: WideSeat) -> Option<&[u8]> {
        let epoch = self
            .history
            .as_ref()
            .map(|history| &history.current().epoch);
        let holder = epoch.and_then(|it| {
            (it.arrangement.reserved[seat].as_ref())
                .or(it.seats[seat].as_ref().map(|it| &it.holder))
        });
        Some(&holder?.profile)
    }

    pub fn save(&self) -> Result<Replay, Refusal> {
        self.history
            .as_ref()
            .ok_or(Refusal::new(super::NOT_IN_ROOM))?
            .save()
    }

    fn arrangement(&self) -> Option<&Arrangement> {
        Some(&self.history.as_ref()?.current().epoch.arrangement)
    }

    fn ask(&mut self, change: Change) -> Result<(), Refusal> {
        let is_in = matches!(
            self.phase(),
            Phase::Lobby | Phase::Playing | Phase::Watching
        );
        let history =
            (self.history.as_ref().filter(|_| is_in)).ok_or(Refusal::new(super::NOT_IN_ROOM))?;
        self.requests.ask(change, history, &mut self.mesh)
    }
}

fn index(player: usize) -> u8 {
    player.try_into().unwrap_or(u8::MAX)
}
