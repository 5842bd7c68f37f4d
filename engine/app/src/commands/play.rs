//! `play`, `host`, `quick` and `join`.

use std::time::Instant;

use super::Runnable;
use crate::cli::{Peer, Play};
use crate::connecting::Connecting;
use crate::driver;
use crate::failure::Failure;
use crate::launch::{self, Playable};
use crate::output::Output;
use crate::title::find;
use crate::window::{self, Home};

pub fn local(title: &'static dyn Playable, play: &Play, output: Output) -> Result<(), Failure> {
    driver::catch_signals();
    if play.peer.headless {
        return launch::local(title, play, output)?.run_flat_out();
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
            let title: &dyn Playable = find(titles, &room.game)?;
            return match peer.headless {
                true => room.launch(title, output)?.run_headless(),
                false => {
                    window::show_session(title.card(), title.enter(room, Home::Terminal, output)?)
                }
            };
        }
        std::thread::sleep(driver::POLL_INTERVAL);
    }
    Ok(())
}
