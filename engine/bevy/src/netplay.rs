//! The match, as a resource.

use std::sync::{Mutex, PoisonError};
use std::time::Duration;

use bevy_ecs::prelude::*;
use samestep::replay::Playback;
use samestep::{Error, Game, Notice, Player, Session, View};

use crate::inputs::LocalInputs;
use crate::messages::NetplayFailed;
use crate::phase::SessionPhase;

/// A session or a replay. Insert it to begin, and the plugin updates it.
///
/// To the other peers, removing it or exiting looks like a crash. Call [`leave`](Self::leave), and
/// wait for [`SessionPhase::Closed`].
#[derive(Resource)]
pub struct Netplay<G: Game> {
    source: Source<G>,
    has_failed: bool,
}

type Poll<G> = Box<dyn FnMut() -> Option<Result<Session<G>, Error>> + Send>;

enum Source<G: Game> {
    /// The mutex only makes it `Sync`.
    #[cfg_attr(not(feature = "webrtc"), expect(dead_code, reason = "for a server"))]
    Entering(Mutex<Poll<G>>),
    Session(Box<Session<G>>),
    Replay(Box<Playback<G>>),
    Closed,
}

impl<G: Game> From<Session<G>> for Netplay<G> {
    fn from(session: Session<G>) -> Self {
        Self::new(Source::Session(Box::new(session)))
    }
}

impl<G: Game> From<Playback<G>> for Netplay<G> {
    fn from(playback: Playback<G>) -> Self {
        Self::new(Source::Replay(Box::new(playback)))
    }
}

impl<G: Game> Netplay<G> {
    fn new(source: Source<G>) -> Self {
        let has_failed = false;
        Self { source, has_failed }
    }

    /// Waits for a server's answer without holding up a frame, and then has `begin` make the session.
    #[cfg(feature = "webrtc")]
    pub fn entering(
        mut entry: samestep::online::Pending<samestep::online::Entry>,
        begin: impl FnOnce(samestep::online::Entry) -> Result<Session<G>, Error> + Send + 'static,
    ) -> Self {
        let mut begin = Some(begin);
        let poll = move || Some(entry.poll()?.and_then(begin.take()?));
        Self::new(Source::Entering(Mutex::new(Box::new(poll))))
    }

    /// What to draw, once a round has begun.
    pub fn view(&self) -> Option<View<'_, G>> {
        match &self.source {
            Source::Session(session) => session.view(),
            Source::Replay(playback) => Some(playback.view()),
            Source::Entering(_) | Source::Closed => None,
        }
    }

    /// Everyone with a seat, in seat order.
    pub fn players(&self) -> Vec<Player> {
        match &self.source {
            Source::Session(session) => session.players(),
            Source::Replay(playback) => playback.players(),
            Source::Entering(_) | Source::Closed => Vec::new(),
        }
    }

    /// Gives up this peer's seats, stops entering a room, or closes the replay.
    pub fn leave(&mut self) {
        match &mut self.source {
            Source::Session(session) => session.leave(),
            other => *other = Source::Closed,
        }
    }

    /// The session, if this is one by now.
    pub fn session(&self) -> Option<&Session<G>> {
        match &self.source {
            Source::Session(session) => Some(session),
            _ => None,
        }
    }

    /// The same, for the lobby, chat and pauses. Leave `update` and `notices` to the plugin.
    pub fn session_mut(&mut self) -> Option<&mut Session<G>> {
        match &mut self.source {
            Source::Session(session) => Some(session),
            _ => None,
        }
    }

    /// The replay, if this is one: to seek, or to set its speed.
    pub fn playback_mut(&mut self) -> Option<&mut Playback<G>> {
        match &mut self.source {
            Source::Replay(playback) => Some(playback),
            _ => None,
        }
    }

    pub(crate) fn phase(&self) -> SessionPhase {
        match &self.source {
            Source::Session(session) => SessionPhase::of(session.phase()),
            Source::Entering(_) => SessionPhase::Connecting,
            Source::Replay(_) if !self.has_failed => SessionPhase::Replaying,
            Source::Replay(_) | Source::Closed => SessionPhase::Closed,
        }
    }

    /// Returns a failure only when it is new.
    pub(crate) fn update(
        &mut self,
        now: Duration,
        inputs: &mut LocalInputs<G>,
    ) -> Option<NetplayFailed> {
        let failure = self.try_update(now, inputs).err();
        let had_failed = std::mem::replace(&mut self.has_failed, failure.is_some());
        failure.filter(|_| !had_failed)
    }

    fn try_update(
        &mut self,
        now: Duration,
        inputs: &mut LocalInputs<G>,
    ) -> Result<(), NetplayFailed> {
        match &mut self.source {
            Source::Session(session) => session.update(now, |player| inputs.take(player.index))?,
            Source::Replay(playback) => playback.update(now)?,
            Source::Entering(poll) => {
                if let Some(session) = poll.get_mut().unwrap_or_else(PoisonError::into_inner)() {
                    self.source = Source::Closed;
                    self.source = Source::Session(Box::new(session?));
                }
            }
            Source::Closed => {}
        }
        Ok(())
    }

    pub(crate) fn next_notice(&mut self) -> Option<Notice<G::Event>> {
        match &mut self.source {
            Source::Session(session) => session.notices().next(),
            Source::Replay(playback) => playback.notices().next(),
            Source::Entering(_) | Source::Closed => None,
        }
    }
}
