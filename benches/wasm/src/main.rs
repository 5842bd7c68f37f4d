//! Plays the rollback benchmark's bullets without a session. `run` times a call of `main`.

extern crate samestep_core as samestep;

#[path = "../../src/bullets.rs"]
mod bullets;
#[path = "../../src/workload.rs"]
mod workload;

use std::process::ExitCode;

use bullets::Bullets;
use samestep::{Game, Presence, Roster, Seat, State, Step, Tick, checksum};
use workload::ROLLBACK_TICKS;

const BULLETS: u32 = 10_000;
const TICKS: u32 = 240;

/// Returns a byte of the checksums, for the two builds to be compared by.
fn main() -> ExitCode {
    let mut roster = Roster::default();
    Seat::all().for_each(|seat| roster.set(seat, Presence::Playing, 0));
    let step = |state: &mut Bullets, tick| {
        let inputs = std::array::from_fn(|player| workload::input(player, tick));
        let mut events = Vec::new();
        state.step(&mut Step::new(
            &BULLETS,
            Tick(tick),
            &roster,
            &inputs,
            &mut events,
        ));
    };
    let mut confirmed = Bullets::start(&BULLETS, 1).expect("any count is valid");
    let (mut predicted, mut checksums) = (confirmed.duplicate(), 0);
    for tick in 0..TICKS {
        step(&mut confirmed, tick);
        checksums ^= checksum(&confirmed);
        predicted.copy_from(&confirmed);
        (1..=ROLLBACK_TICKS).for_each(|ahead| step(&mut predicted, tick + ahead));
    }
    ExitCode::from((checksums ^ checksum(&predicted)) as u8)
}
