//! `play`, `host`, `quick` and `join`.

use std::time::Instant;

use serde_json::json;

use super::Invocation;
use crate::catalog::{Job, Title, with_game};
use crate::cli::{Host, Join, Peer, Play, Quick};
use crate::connecting::{Connected, Connecting, Role};
use crate::failure::Failure;
use crate::output::Output;
use crate::{driver, launch, window};

impl Job for Invocation<'_, Play> {
    type Output = Result<(), Failure>;

    fn run<G: Title>(self) -> Self::Output {
        let Self(play, output) = self;
        let driver = launch::local::<G>(play, output)?;
        prepare(&play.peer)?;
        if play.peer.headless {
            driver.run_flat_out()
        } else {
            window::show_session(driver)
        }
    }
}

impl Job for Invocation<'_, Host> {
    type Output = Result<(), Failure>;

    fn run<G: Title>(self) -> Self::Output {
        let Self(host, output) = self;
        play_online(Connecting::host::<G>(host)?, &host.peer, output)
    }
}

impl Job for Invocation<'_, Quick> {
    type Output = Result<(), Failure>;

    fn run<G: Title>(self) -> Self::Output {
        let Self(quick, output) = self;
        play_online(Connecting::quick::<G>(quick)?, &quick.peer, output)
    }
}

pub fn join(join: &Join, output: Output) -> Result<(), Failure> {
    play_online(Connecting::join(join)?, &join.peer, output)
}

fn play_online(mut connecting: Connecting, peer: &Peer, output: Output) -> Result<(), Failure> {
    prepare(peer)?;
    let start = Instant::now();
    while !driver::is_interrupted() {
        if let Some(connected) = connecting.poll(start.elapsed())? {
            return with_game(&connected.game.clone(), RunOnline(connected, output))?;
        }
        std::thread::sleep(driver::POLL_INTERVAL);
    }
    Ok(())
}

struct RunOnline(Connected, Output);

impl Job for RunOnline {
    type Output = Result<(), Failure>;

    fn run<G: Title>(self) -> Self::Output {
        let Self(connected, output) = self;
        let is_headless = connected.peer.headless;
        let hosted = matches!(connected.role, Role::Host(..)).then(|| connected.invitation.clone());
        let driver = launch::online::<G>(connected, output)?;
        if let Some(invitation) = hosted {
            let keys = json!({"url": invitation.url.to_string(), "code": invitation.code});
            output.emit("listening", keys, format!("the room is open: {invitation}"));
        }
        if is_headless {
            driver.run_headless()
        } else {
            window::show_session(driver)
        }
    }
}

fn prepare(peer: &Peer) -> Result<(), Failure> {
    driver::catch_signals();
    if peer.headless {
        Ok(())
    } else {
        window::require_display()
    }
}
