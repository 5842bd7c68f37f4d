//! The screens that a game opens.

use samestep::replay::{Replay, ReplayError};

use super::replay_screen::ReplayScreen;
use super::screen::{Home, Screen};
use super::session_screen::SessionScreen;
use crate::cli::Play;
use crate::connecting::Connected;
use crate::failure::Failure;
use crate::launch::{self, Playable};
use crate::output::Output;
use crate::storage::DataDir;

/// Screens are made inside an open window, since a scene may load textures.
pub type Opener = Box<dyn FnOnce() -> Box<dyn Screen>>;

impl dyn Playable {
    pub fn play(&'static self, play: &Play, home: Home, output: Output) -> Result<Opener, Failure> {
        let play = play.clone();
        let start = move || launch::local(self, &play, output);
        let driver = start()?;
        Ok(Box::new(move || {
            Box::new(SessionScreen::new(driver, home).restarted_by(start))
        }))
    }

    pub fn enter(
        &'static self,
        room: Connected,
        home: Home,
        output: Output,
    ) -> Result<Opener, Failure> {
        let driver = room.launch(self, output)?;
        Ok(Box::new(move || Box::new(SessionScreen::new(driver, home))))
    }

    pub fn watch(
        &'static self,
        replay: Replay,
        data: DataDir,
        home: Home,
        output: Output,
    ) -> Result<Opener, ReplayError> {
        let playback = self.playback(&replay)?;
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
}
