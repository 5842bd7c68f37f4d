//! What the window can do with a game that is chosen at run time.

use samestep::Game;
use samestep::replay::{Playback, Replay, ReplayError};

use super::replay_screen::ReplayScreen;
use super::screen::{Home, Screen};
use super::session_screen::SessionScreen;
use super::showcase::{BotMatch, Showcase};
use crate::cli::{Host, Play, Quick};
use crate::connecting::{Connected, Connecting};
use crate::failure::Failure;
use crate::launch;
use crate::output::Output;
use crate::storage::DataDir;
use crate::title::{Listed, Title};

/// Screens are made inside an open window, since a scene may load textures.
pub type Opener = Box<dyn FnOnce() -> Box<dyn Screen>>;

pub trait Playable: Listed {
    fn play(&'static self, play: &Play, home: Home, output: Output) -> Result<Opener, Failure>;

    fn host(&self, host: &Host) -> Result<Connecting, Failure>;

    fn quick(&self, quick: &Quick) -> Result<Connecting, Failure>;

    fn enter(&'static self, room: Connected, home: Home, output: Output)
    -> Result<Opener, Failure>;

    fn watch(
        &'static self,
        replay: Replay,
        data: DataDir,
        home: Home,
        output: Output,
    ) -> Result<Opener, ReplayError>;

    /// `None` if it has no bot or refuses to start, which costs the picture and nothing else.
    fn showcase(&'static self) -> Option<Box<dyn Showcase>>;
}

impl<G: Game> Playable for Title<G> {
    fn play(&'static self, play: &Play, home: Home, output: Output) -> Result<Opener, Failure> {
        let play = play.clone();
        let start = move || launch::local(self, &play, output);
        let driver = start()?;
        Ok(Box::new(move || {
            Box::new(SessionScreen::new(self, driver, home).restarted_by(start))
        }))
    }

    fn host(&self, host: &Host) -> Result<Connecting, Failure> {
        Connecting::host(self, host)
    }

    fn quick(&self, quick: &Quick) -> Result<Connecting, Failure> {
        Connecting::quick(self, quick)
    }

    fn enter(
        &'static self,
        room: Connected,
        home: Home,
        output: Output,
    ) -> Result<Opener, Failure> {
        let driver = room.launch(self, output)?;
        Ok(Box::new(move || {
            Box::new(SessionScreen::new(self, driver, home))
        }))
    }

    fn watch(
        &'static self,
        replay: Replay,
        data: DataDir,
        home: Home,
        output: Output,
    ) -> Result<Opener, ReplayError> {
        let playback = Playback::unindexed(&replay)?;
        Ok(Box::new(move || {
            Box::new(ReplayScreen::new(
                self,
                (replay, playback),
                data,
                home,
                output,
            ))
        }))
    }

    fn showcase(&'static self) -> Option<Box<dyn Showcase>> {
        Some(Box::new(BotMatch::open(self)?))
    }
}
