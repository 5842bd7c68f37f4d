//! `play`, `host`, `quick` and `join`.

use std::time::Instant;

use samestep::Game;

use super::Runnable;
use crate::cli::{Peer, Play};
use crate::connecting::{Connected, Connecting};
use crate::failure::Failure;
use crate::output::Output;
use crate::title::{Title, find};
use crate::window::{self, Home};
use crate::{driver, launch};

/// Playing without a window.
pub trait Headless {
    fn play_headless(&'static self, play: &Play, output: Output) -> Result<(), Failure>;

    fn enter_headless(&'static self, room: Connected, output: Output) -> Result<(), Failure>;
}

impl<G: Game> Headless for Title<G> {
    fn play_headless(&'static self, play: &Play, output: Output) -> Result<(), Failure> {
        launch::local(self, play, output)?.run_flat_out()
    }

    fn enter_headless(&'static self, room: Connected, output: Output) -> Result<(), Failure> {
        room.launch(self, output)?.run_headless()
    }
}

pub fn local(title: &'static dyn Runnable, play: &Play, output: Output) -> Result<(), Failure> {
    driver::catch_signals();
    if play.peer.headless {
        return title.play_headless(play, output);
    }
    window::show_session(title.card(), title.play(play, Home::Terminal, output)?)
}

pub fn online(
    mut connecting: Connecting,
    peer: &Peer,
    titles: &[&'static dyn Runnable],
    output: Output,
) -> Result<(), Failure> {
    driver::catch_signals();
    if !peer.headless {
        window::require_display()?;
    }
    let start = Instant::now();
    while !driver::is_interrupted() {
        if let Some(room) = connecting.poll(start.elapsed())? {
            let title = find(titles, &room.game)?;
            return match peer.headless {
                true => title.enter_headless(room, output),
                false => {
                    window::show_session(title.card(), title.enter(room, Home::Terminal, output)?)
                }
            };
        }
        std::thread::sleep(driver::POLL_INTERVAL);
    }
    Ok(())
}
