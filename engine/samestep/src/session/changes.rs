//! What a player can ask of the room, and what its host can.

use samestep_core::__private::Bytes;
use samestep_core::{Game, Profiled, Tick, WideSeat, from_bytes, to_bytes};

use super::{Phase, Session};
use crate::Refusal;
use crate::agreement::{self, Arrangement, Change};
use crate::name::Name;
use crate::options::encode_profile;
use crate::replay::Replay;

/// A round that [stands still](Session::pause).
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct Pause {
    /// Who asked for it. `None` once the [countdown](Session::countdown) to go on is running.
    pub by: Option<WideSeat>,
    /// The one that everyone sees.
    pub tick: Tick,
}

impl<G: Game> Session<G> {
    /// Asks to stop the round, on one tick for everyone. No ticks pass until a player
    /// [resumes](Self::resume) it, this one goes away, or the [longest pause](crate::Room::pauses) is over.
    ///
    /// Like every change, it takes a round trip, and follows those that this peer asked for before.
    /// If the room then can't make it, a [`Notice::Refused`](crate::Notice::Refused) says why.
    ///
    /// # Errors
    ///
    /// Without a seat in a running round, or when the player's pauses are used up.
    pub fn pause(&mut self) -> Result<(), Refusal> {
        self.ask(Change::Pause)
    }

    /// Asks to end a pause, after a countdown of 3 seconds. Any player can.
    ///
    /// # Errors
    ///
    /// Without a seat in a paused round.
    pub fn resume(&mut self) -> Result<(), Refusal> {
        self.ask(Change::Resume)
    }

    /// The pause, until the round runs again.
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

    /// As the host, has the room's ticks pass at 25 to 400 percent of their rate. Neither the rules
    /// nor recordings see it.
    ///
    /// # Errors
    ///
    /// For anyone else, and outside 10 to 240 ticks a second.
    pub fn set_speed(&mut self, percent: u32) -> Result<(), Refusal> {
        self.ask(Change::Speed(percent.try_into().unwrap_or(u16::MAX)))
    }

    /// The room's speed, in percent.
    pub fn speed(&self) -> u32 {
        (self.arrangement().and_then(|room| room.speed_percent)).map_or(100, u32::from)
    }

    /// As the host, chooses the setup of the next rounds.
    ///
    /// The [host](crate::Player::is_host) is whoever opened the room. When they go, it is the member in
    /// the lowest seat. A ranked room has none.
    ///
    /// # Errors
    ///
    /// For anyone else, in mid-round, before a saved match, and if the game refuses the setup or it
    /// takes more than 256 KiB.
    pub fn set_setup(&mut self, setup: &G::Setup) -> Result<(), Refusal> {
        let bytes = Bytes::new(&to_bytes(setup))
            .ok_or(Refusal::new("a new setup takes at most 256 KiB"))?;
        if let Some(history) = &self.history {
            (history.try_setup(&bytes)).map_err(|error| Refusal::new(error.to_string()))?;
        }
        self.ask(Change::Setup(bytes))
    }

    /// As the host, seats a [bot](crate::Options::bot). The room then waits for one peer less. In a
    /// saved match it stands in for a missing player.
    ///
    /// # Errors
    ///
    /// For anyone else, in mid-round, without a free seat, and if this peer has no bot.
    pub fn add_bot(&mut self) -> Result<(), Refusal> {
        if self.choices.bot.is_none() {
            return Err(Refusal::new("this game has no bot"));
        }
        let bots = self.players().iter().filter(|player| player.is_bot).count();
        self.ask(Change::AddBot(((bots + 1) % G::PICKS.len().max(1)) as u8))
    }

    /// As the host, takes a bot out, or sends a peer away with [`Error::Removed`](crate::Error::Removed).
    /// Its token gets no seat in this room again.
    ///
    /// # Errors
    ///
    /// For anyone else, in mid-round, and for an empty seat or the host's own.
    pub fn remove_player(&mut self, seat: WideSeat) -> Result<(), Refusal> {
        self.ask(Change::Remove(seat))
    }

    /// As the host, turns newcomers away with [`Error::Locked`](crate::Error::Locked), and waits for no
    /// more peers. Players whose seats are kept still get in, and so do spectators.
    ///
    /// # Errors
    ///
    /// For anyone else.
    pub fn set_locked(&mut self, is_locked: bool) -> Result<(), Refusal> {
        self.ask(Change::Lock(is_locked))
    }

    /// Whether the host has locked the room.
    pub fn is_locked(&self) -> bool {
        self.arrangement().is_some_and(|room| room.is_locked)
    }

    /// Whether this is the lobby of a [saved match](crate::Room::resume). Its missing
    /// [players](Self::players) are listed as away.
    pub fn is_resuming(&self) -> bool {
        self.arrangement().is_some_and(Arrangement::is_resuming)
    }

    /// Moves a [local player](crate::LocalPlayer::index) to a seat that is empty, or swaps with a bot.
    ///
    /// # Errors
    ///
    /// In mid-round, in a ranked room, and if the seat is not free.
    pub fn set_seat(&mut self, player: usize, seat: WideSeat) -> Result<(), Refusal> {
        self.ask(Change::Move(index(player), seat))
    }

    /// Renames a local player.
    ///
    /// # Errors
    ///
    /// In mid-round, in a ranked room, and unless the name takes 1 to 64 bytes.
    pub fn set_name(&mut self, player: usize, name: &str) -> Result<(), Refusal> {
        let name = Name::new(name).ok_or(Refusal::new("a name takes at most 64 bytes"))?;
        self.ask(Change::Rename(index(player), name))
    }

    /// Changes what a local player brings to the next rounds.
    ///
    /// # Errors
    ///
    /// In mid-round, and before a saved match.
    pub fn set_profile(&mut self, player: usize, profile: &G::Profile) -> Result<(), Refusal>
    where
        G: Profiled,
    {
        self.ask(Change::Profile(index(player), encode_profile::<G>(profile)))
    }

    /// What the player in `seat` has brought, or else the default.
    pub fn profile(&self, seat: WideSeat) -> G::Profile
    where
        G: Profiled,
    {
        let epoch = self
            .history
            .as_ref()
            .map(|history| &history.current().epoch);
        let holder = epoch.and_then(|it| {
            (it.arrangement.reserved[seat].as_ref())
                .or(it.seats[seat].as_ref().map(|it| &it.holder))
        });
        (holder.and_then(|it| from_bytes(&it.profile).ok())).unwrap_or_default()
    }

    /// The match as it is confirmed here, to [write](Replay::write) to a file and
    /// [resume](crate::Room::resume). Anyone in the room can save, also after a round that its tick
    /// limit ended, and after leaving.
    ///
    /// # Errors
    ///
    /// Before the first round, if the rules have ended the last, or if the state takes more than 128 MiB.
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
