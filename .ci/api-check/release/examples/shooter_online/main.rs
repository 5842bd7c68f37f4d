//! Where docs/tutorial.md ends: the shooter for up to eight players, with rejoining and replays.
//!
//!     cargo run --example shooter_online                      # hosts
//!     cargo run --example shooter_online -- 127.0.0.1:7777    # joins

mod rules;
mod screen;
#[cfg(test)]
mod tests;

use std::time::Instant;

use macroquad::prelude::{is_quit_requested, next_frame, prevent_quit};
use samestep::transport::UdpTransport;
use samestep::{Error, Options, Phase, Room, SeatToken, Session};
use screen::{Screen, read_keys};

#[macroquad::main("Shooter")]
async fn main() -> Result<(), Error> {
    let options = Options::new()
        .seat_token(SeatToken::open("saves")?)
        .record("saves/shooter.replay");
    let room = Room::new(()).rounds(u32::MAX);
    let mut session = match std::env::args().nth(1) {
        None => Session::host(UdpTransport::listen("0.0.0.0:7777")?, room, options)?,
        Some(host) => Session::join(UdpTransport::connect(host)?, options)?,
    };
    let (start, mut screen) = (Instant::now(), Screen::open());
    prevent_quit();
    while session.phase() != Phase::Closed {
        if is_quit_requested() {
            session.leave();
        }
        session.update(start.elapsed(), |_| read_keys())?;
        session.notices().for_each(|notice| screen.hear(notice));
        screen.draw(&session);
        next_frame().await;
    }
    Ok(())
}
