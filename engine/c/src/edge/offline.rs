//! Replays and the sync test.

use std::ffi::{c_char, c_void};

use samestep::Tick;
use samestep::replay::{Playback, Replay};
use samestep::testing::SyncTest;

use super::game::{SamestepGame, read_game};
use super::handle::{self, Held, SamestepSession};
use super::notice::describe;
use super::options::read_setup;
use super::pointers::{self, Growing, Out, required};
use super::status::{SAMESTEP_OK, SamestepStatus, guard};
use crate::any_game::{AnyGame, Tester};
use crate::driver::Driver;
use crate::failure::{Cause, Failure, in_range};

/// Where a run without a session has ended.
#[repr(C)]
#[derive(Clone, Copy)]
pub struct SamestepResult {
    pub struct_size: usize,
    /// XXH3-64 of the last state's bytes.
    pub checksum: u64,
    /// Of the sync test: fixed-point results that didn't fit. They are the same on every peer, but
    /// seldom meant.
    pub overflows: u64,
    pub ticks: u32,
    /// Of a replay: false if it stops before the round's end.
    pub is_complete: bool,
}

// SAFETY: numbers, after its size.
unsafe impl Growing for SamestepResult {
    const NAME: &'static str = "SamestepResult";
}

/// # Safety
///
/// `path` is null, or points to a string.
unsafe fn open(path: *const c_char) -> Result<Replay, Failure> {
    // SAFETY: the caller's.
    let path = required("the path", unsafe { pointers::text("the path", path) }?)?;
    Replay::open(&path).map_err(|error| Failure::new(Cause::Replay, format!("{path}: {error}")))
}

/// Opens a replay of up to 1 GiB, and simulates it once so that it can seek. Update and draw it as
/// any session; `now_us` can run at any speed. On an error `*session` is NULL.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn samestep_play_replay(
    game: *const SamestepGame,
    path: *const c_char,
    session: *mut *mut SamestepSession,
) -> SamestepStatus {
    // SAFETY: the header's contract.
    let make = || Ok(Driver::replay(Playback::new(&unsafe { open(path) }?)?));
    // SAFETY: the header's contract.
    unsafe { handle::create(game, session, make) }
}

/// Takes a replay to `tick`, or to the nearest that it has, without announcing events.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn samestep_seek(session: *mut SamestepSession, tick: u32) -> SamestepStatus {
    let seek = |held: &mut Held| held.driver.seek(Tick(tick)).map(|()| SAMESTEP_OK);
    // SAFETY: the header's contract.
    unsafe { handle::with(session, seek) }
}

/// Simulates a replay, and returns `SAMESTEP_ERROR_DESYNC` if that leaves the recorded states.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn samestep_verify_replay(
    game: *const SamestepGame,
    path: *const c_char,
    result: *mut SamestepResult,
) -> SamestepStatus {
    guard(|| {
        // SAFETY: the header's contract.
        let (game, out, replay) = unsafe { (read_game(game)?, Out::new(result)?, open(path)?) };
        let verified = game.enter(|| replay.verify::<AnyGame>())?;
        out.write(SamestepResult {
            checksum: verified.checksum,
            ticks: verified.ticks.0,
            is_complete: verified.is_complete,
            ..Growing::zeroed()
        });
        Ok(SAMESTEP_OK)
    })
}

/// Plays up to `ticks` ticks with random inputs and commands. After each it goes back eight ticks,
/// simulates forward again and compares. That finds state that isn't saved or loaded, and steps that
/// depend on anything else. Then it returns `SAMESTEP_ERROR_DESYNC`, whose message names the fields.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn samestep_sync_test(
    game: *const SamestepGame,
    setup: *const c_void,
    setup_size: usize,
    seed: u64,
    ticks: u32,
    result: *mut SamestepResult,
) -> SamestepStatus {
    guard(|| {
        // SAFETY: the header's contract.
        let (game, setup, out) = unsafe {
            (
                read_game(game)?,
                read_setup(setup, setup_size)?,
                Out::new(result)?,
            )
        };
        let ticks = in_range("ticks", ticks, 1..=u32::MAX)?;
        let test = || {
            SyncTest::<AnyGame>::new(setup)
                .ticks(ticks)
                .bot::<Tester>()
                .run(seed)
        };
        let report = game.enter(test)?;
        out.write(SamestepResult {
            checksum: report.checksum,
            overflows: report.overflows.map_or(0, |overflows| overflows.count),
            ticks: report.ticks.0,
            ..Growing::zeroed()
        });
        match report.desync {
            Some(desync) => Err(Failure::new(Cause::Desync, describe(&desync))),
            None => Ok(SAMESTEP_OK),
        }
    })
}
