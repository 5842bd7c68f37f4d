//! Asks a server again when its room falls apart while we wait there: for other players in a quick
//! match, and else for the same room, whose opener may only be reloading a page.

use std::time::Duration;

use samestep::erased::AnySession;
use samestep::{Error, Phase, SeatToken};

use crate::failure::Failure;

/// How long we keep asking without getting into a lobby.
const PATIENCE: Duration = Duration::from_secs(15);
const RETRY_INTERVAL: Duration = Duration::from_millis(500);

/// Is polled with the time, and gives the `D` that runs the new session.
pub type Attempt<D> = Box<dyn FnMut(Duration) -> Result<Option<D>, Failure> + Send>;
/// Takes how long a match has been sought.
pub type Asker<D> = Box<dyn Fn(SeatToken, Duration) -> Result<Attempt<D>, Failure> + Send>;

pub struct WayBack<D> {
    is_quick: bool,
    ask: Asker<D>,
    waits_since: Option<Duration>,
    /// Present until a session has reached its lobby again.
    loss: Option<(Duration, Failure)>,
    stage: Stage<D>,
}

enum Stage<D> {
    InRoom,
    PausedUntil(Duration),
    Asking(Attempt<D>),
}

impl<D> WayBack<D> {
    pub fn new(is_quick: bool, ask: Asker<D>) -> Self {
        Self {
            is_quick,
            ask,
            waits_since: None,
            loss: None,
            stage: Stage::InRoom,
        }
    }

    /// What to tell the player, while it is being taken.
    pub fn news(&self) -> Option<&'static str> {
        self.loss.as_ref().map(|_| match self.is_quick {
            true => "Looking for other players…",
            false => "The host has gone. Waiting for them to come back…",
        })
    }

    /// Takes the `result` of each update, and returns what it has become, or the new session.
    pub fn follow(
        &mut self,
        (session, has_played): (&mut AnySession, bool),
        result: Result<(), Error>,
        now: Duration,
    ) -> Result<Option<D>, Failure> {
        if matches!(self.stage, Stage::InRoom) {
            let is_ready = || {
                session
                    .players()
                    .iter()
                    .any(|it| it.is_local && it.is_ready)
            };
            let wants_players = !has_played
                || (session.phase() == Phase::Lobby && session.missing_peers() > 0 && is_ready());
            self.waits_since = wants_players.then(|| self.waits_since.unwrap_or(now));
            let is_shut_out = self.is_quick
                && wants_players
                && session.is_closed_to_newcomers()
                && (session.missing_peers() > 0 || session.phase() == Phase::Connecting);
            let cause = match result {
                Err(error) if !has_played && self.may_pass(&error) => error,
                Err(error) => return Err(error.into()),
                Ok(()) if is_shut_out => Error::ConnectionLost,
                Ok(()) if session.phase() == Phase::Connecting => return self.check_patience(now),
                Ok(()) => {
                    self.loss.take_if(|_| session.phase() != Phase::Leaving);
                    return Ok(None);
                }
            };
            session.leave();
            self.loss.get_or_insert((now, cause.into()));
            self.stage = Stage::PausedUntil(now + RETRY_INTERVAL);
        }
        self.check_patience(now)?;
        self.advance(session.seat_token(), now).or_else(|failure| {
            if let Some((_, cause)) = self.loss.as_mut().filter(|_| self.is_quick) {
                *cause = failure;
            }
            self.stage = Stage::PausedUntil(now + 4 * RETRY_INTERVAL);
            Ok(None)
        })
    }

    fn may_pass(&self, error: &Error) -> bool {
        match error {
            Error::HostLeft => true,
            Error::Options(_) | Error::Setup(_) | Error::OtherGame { .. } => false,
            _ => self.is_quick || self.loss.is_some(),
        }
    }

    fn check_patience(&self, now: Duration) -> Result<Option<D>, Failure> {
        match &self.loss {
            Some((since, cause)) if now > *since + PATIENCE => Err(cause.clone()),
            _ => Ok(None),
        }
    }

    fn advance(&mut self, token: &SeatToken, now: Duration) -> Result<Option<D>, Failure> {
        match &mut self.stage {
            Stage::PausedUntil(time) if now >= *time => {
                let sought = now - self.waits_since.unwrap_or(now);
                self.stage = Stage::Asking((self.ask)(token.clone(), sought)?);
                Ok(None)
            }
            Stage::Asking(attempt) => Ok(attempt(now)?.inspect(|_| self.stage = Stage::InRoom)),
            _ => Ok(None),
        }
    }
}
