//! What a session shows of its room, and what its players and its host can ask of that.

use std::time::Duration;

use samestep_core::{Game, Profiled, Tick, WideSeat, from_bytes, to_bytes};

use super::{Pause, Session};
use crate::options::encode_profile;
use crate::replay::Replay;
use crate::{Netcode, Player, Refusal};

impl<G: Game> Session<G> {
    /// Everyone with a seat, in seat order.
    pub fn players(&self) -> Vec<Player> {
        self.any.players()
    }

    /// How many more peers the next round is waiting for.
    pub fn missing_peers(&self) -> usize {
        self.any.missing_peers()
    }

    /// Whether the room's server has lost it or is gone, so that an invitation leads nowhere. Peers
    /// with direct paths can play on.
    pub fn is_closed_to_newcomers(&self) -> bool {
        self.any.is_closed_to_newcomers()
    }

    /// What is left of the [countdown](crate::Room::countdown), or of the one after a pause, while it runs.
    pub fn countdown(&self) -> Option<Duration> {
        self.any.countdown()
    }

    /// The setup that the host chose, once the room is known.
    pub fn setup(&self) -> Option<&G::Setup> {
        Some(self.any.setup()?.of())
    }

    /// The number of seats, once the room is known.
    pub fn capacity(&self) -> Option<u8> {
        self.any.capacity()
    }

    /// The netcode that the host chose, once the room is known.
    pub fn netcode(&self) -> Option<Netcode> {
        self.any.netcode()
    }

    /// The tick on which each round ends at the latest, once the room is known.
    pub fn tick_limit(&self) -> Option<Tick> {
        self.any.tick_limit()
    }

    /// Says whether this peer's players are ready for the next round. It begins when all are.
    pub fn set_ready(&mut self, ready: bool) {
        self.any.set_ready(ready)
    }

    /// Chooses among [`Game::PICKS`] for a [local player](crate::LocalPlayer::index), from the next round
    /// on. An unknown player or pick is ignored.
    pub fn set_pick(&mut self, player: usize, pick: u8) {
        self.any.set_pick(player, pick)
    }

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
        self.any.pause()
    }

    /// Asks to end a pause, after a countdown of 3 seconds. Any player can.
    ///
    /// # Errors
    ///
    /// Without a seat in a paused round.
    pub fn resume(&mut self) -> Result<(), Refusal> {
        self.any.resume()
    }

    /// The pause, until the round runs again.
    pub fn paused(&self) -> Option<Pause> {
        self.any.paused()
    }

    /// As the host, has the room's ticks pass at 25 to 400 percent of their rate. Neither the rules
    /// nor recordings see it.
    ///
    /// # Errors
    ///
    /// For anyone else, and outside 10 to 240 ticks a second.
    pub fn set_speed(&mut self, percent: u32) -> Result<(), Refusal> {
        self.any.set_speed(percent)
    }

    /// The room's speed, in percent.
    pub fn speed(&self) -> u32 {
        self.any.speed()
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
        self.any.set_setup(&to_bytes(setup))
    }

    /// As the host, seats a [bot](crate::Options::bot). The room then waits for one peer less. In a
    /// saved match it stands in for a missing player.
    ///
    /// # Errors
    ///
    /// For anyone else, in mid-round, without a free seat, and if this peer has no bot.
    pub fn add_bot(&mut self) -> Result<(), Refusal> {
        self.any.add_bot()
    }

    /// As the host, takes a bot out, or sends a peer away with [`Error::Removed`](crate::Error::Removed).
    /// Its token gets no seat in this room again.
    ///
    /// # Errors
    ///
    /// For anyone else, in mid-round, and for an empty seat or the host's own.
    pub fn remove_player(&mut self, seat: WideSeat) -> Result<(), Refusal> {
        self.any.remove_player(seat)
    }

    /// As the host, turns newcomers away with [`Error::Locked`](crate::Error::Locked), and waits for no
    /// more peers. Players whose seats are kept still get in, and so do spectators.
    ///
    /// # Errors
    ///
    /// For anyone else.
    pub fn set_locked(&mut self, is_locked: bool) -> Result<(), Refusal> {
        self.any.set_locked(is_locked)
    }

    /// Whether the host has locked the room.
    pub fn is_locked(&self) -> bool {
        self.any.is_locked()
    }

    /// Whether this is the lobby of a [saved match](crate::Room::resume). Its missing
    /// [players](Self::players) are listed as away.
    pub fn is_resuming(&self) -> bool {
        self.any.is_resuming()
    }

    /// Moves a [local player](crate::LocalPlayer::index) to a seat that is empty, or swaps with a bot.
    ///
    /// # Errors
    ///
    /// In mid-round, in a ranked room, and if the seat is not free.
    pub fn set_seat(&mut self, player: usize, seat: WideSeat) -> Result<(), Refusal> {
        self.any.set_seat(player, seat)
    }

    /// Renames a local player.
    ///
    /// # Errors
    ///
    /// In mid-round, in a ranked room, and unless the name takes 1 to 64 bytes.
    pub fn set_name(&mut self, player: usize, name: &str) -> Result<(), Refusal> {
        self.any.set_name(player, name)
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
        self.any.set_profile(player, &encode_profile::<G>(profile))
    }

    /// What the player in `seat` has brought, or else the default.
    pub fn profile(&self, seat: WideSeat) -> G::Profile
    where
        G: Profiled,
    {
        (self.any.profile(seat).and_then(|it| from_bytes(it).ok())).unwrap_or_default()
    }

    /// The match as it is confirmed here, to [write](Replay::write) to a file and
    /// [resume](crate::Room::resume). Anyone in the room can save, also after a round that its tick
    /// limit ended, and after leaving.
    ///
    /// # Errors
    ///
    /// Before the first round, if the rules have ended the last, or if the state takes more than 128 MiB.
    pub fn save(&self) -> Result<Replay, Refusal> {
        self.any.save()
    }
}
