//! What is behind a handle: a room that is being entered, a session, or a replay.

use std::collections::VecDeque;
use std::time::Duration;

use samestep::replay::Playback;
use samestep::transport::Transport;
use samestep::{
    Error, LocalPlayer, Notice, Phase, Player, ReturnedCommand, Session, Stats, Tick, View,
};

use crate::any_game::AnyGame;
use crate::current;
use crate::failure::{Cause, Failure, in_range};
use crate::rules::{Command, Event, Input};
use crate::way_in::WayIn;

pub type Begin = Box<dyn FnOnce(Box<dyn Transport>) -> Result<Session<AnyGame>, Error>>;

enum Stage {
    Entering(WayIn, Begin),
    Session(Box<Session<AnyGame>>),
    Replay(Box<Playback<AnyGame>>),
    /// It ended without a session.
    Closed(Option<Failure>),
}

pub enum News {
    Notice(Notice<Event>),
    Returned(ReturnedCommand<Command>),
}

pub struct Driver {
    stage: Stage,
    pub url: String,
    /// The session hands them over all at once. It holds a bounded number, and these are only
    /// taken when none are left.
    returned: VecDeque<ReturnedCommand<Command>>,
}

impl Driver {
    fn new(stage: Stage) -> Self {
        Self {
            stage,
            url: String::new(),
            returned: VecDeque::new(),
        }
    }

    pub fn local(session: Session<AnyGame>) -> Self {
        Self::new(Stage::Session(Box::new(session)))
    }

    pub fn replay(playback: Playback<AnyGame>) -> Self {
        Self::new(Stage::Replay(Box::new(playback)))
    }

    /// Where the transport is ready at once, so are the errors in the options.
    pub fn enter(way_in: WayIn, begin: Begin) -> Result<Self, Failure> {
        let mut driver = Self::new(Stage::Entering(way_in, begin));
        driver.try_to_begin()?;
        Ok(driver)
    }

    fn try_to_begin(&mut self) -> Result<(), Failure> {
        if let Stage::Entering(way_in, _) = &mut self.stage
            && let Some(arrival) = way_in()
            && let Stage::Entering(_, begin) =
                std::mem::replace(&mut self.stage, Stage::Closed(None))
        {
            let session = arrival.and_then(|arrival| {
                self.url = arrival.url;
                begin(arrival.transport)
            });
            self.stage = match session {
                Ok(session) => Stage::Session(Box::new(session)),
                Err(error) => Stage::Closed(Some(error.into())),
            };
        }
        match &self.stage {
            Stage::Closed(Some(failure)) => Err(failure.clone()),
            _ => Ok(()),
        }
    }

    pub fn update(
        &mut self,
        now: Duration,
        controls: impl FnMut(LocalPlayer) -> Input,
    ) -> Result<(), Failure> {
        match &mut self.stage {
            Stage::Session(session) => Ok(session.update(now, controls)?),
            Stage::Replay(playback) => Ok(playback.update(now)?),
            Stage::Entering(..) | Stage::Closed(_) => self.try_to_begin(),
        }
    }

    pub fn leave(&mut self) {
        match &mut self.stage {
            Stage::Session(session) => session.leave(),
            Stage::Entering(..) | Stage::Replay(_) => self.stage = Stage::Closed(None),
            Stage::Closed(_) => {}
        }
    }

    pub fn send_command(&mut self, player: usize, bytes: &[u8]) -> Result<(), Failure> {
        let most = current::get().rules.command_bytes;
        if most == 0 {
            return Err(Failure::argument("the game's command_size is 0"));
        }
        in_range("a command's size", bytes.len(), 1..=most)?;
        match (&mut self.stage, Command::new(bytes)) {
            (Stage::Session(session), Some(command)) => Ok(session.send_command(player, &command)?),
            _ => Err(Failure::new(Cause::Refused, "no round is running")),
        }
    }

    pub fn seek(&mut self, tick: Tick) -> Result<(), Failure> {
        match &mut self.stage {
            Stage::Replay(playback) => Ok(playback.seek(tick)?),
            _ => Err(Failure::new(Cause::Refused, "only a replay can seek")),
        }
    }

    pub fn next_news(&mut self) -> Option<News> {
        match &mut self.stage {
            Stage::Session(session) => session.notices().next().map(News::Notice).or_else(|| {
                if self.returned.is_empty() {
                    self.returned.extend(session.returned_commands());
                }
                self.returned.pop_front().map(News::Returned)
            }),
            Stage::Replay(playback) => playback.notices().next().map(News::Notice),
            Stage::Entering(..) | Stage::Closed(_) => None,
        }
    }

    pub fn phase(&self) -> Phase {
        match &self.stage {
            Stage::Entering(..) => Phase::Connecting,
            Stage::Session(session) => session.phase(),
            Stage::Replay(playback) if !playback.is_at_end() => Phase::Watching,
            Stage::Replay(_) | Stage::Closed(_) => Phase::Closed,
        }
    }

    pub fn view(&self) -> Option<View<'_, AnyGame>> {
        match &self.stage {
            Stage::Session(session) => session.view(),
            Stage::Replay(playback) => Some(playback.view()),
            Stage::Entering(..) | Stage::Closed(_) => None,
        }
    }

    pub fn players(&self) -> Vec<Player> {
        match &self.stage {
            Stage::Session(session) => session.players(),
            Stage::Replay(playback) => playback.players(),
            Stage::Entering(..) | Stage::Closed(_) => Vec::new(),
        }
    }

    pub fn stats(&self) -> Stats {
        match &self.stage {
            Stage::Session(session) => session.stats(),
            _ => Stats::default(),
        }
    }
}
