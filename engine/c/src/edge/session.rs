//! Begins a session, and drives it.

use std::ffi::c_void;
use std::time::Duration;

use samestep::{Game, LocalPlayer, Session};

use super::game::{SamestepGame, edit_input};
use super::handle::{self, SamestepSession};
use super::options::{SamestepOptions, SamestepRoom, read_options, read_room};
use super::pointers::{self, required};
use super::status::{SAMESTEP_OK, SamestepStatus};
use crate::any_game::AnyGame;
use crate::driver::Driver;
use crate::rules::{Input, MAX_PAYLOAD_BYTES};
use crate::way_in::Purpose;

/// Writes the input of one of this peer's players, counted from 0, over zeros. It is asked once for
/// each tick, so remember a tap until then. A game's own state is any tick's just now.
pub type SamestepReadInput =
    Option<unsafe extern "C" fn(user: *mut c_void, player: u32, seat: u32, input: *mut c_void)>;

/// Opens a room. It waits only to look up a name: a server's answer comes in `samestep_update`.
/// On an error `*session` is NULL.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn samestep_host(
    game: *const SamestepGame,
    room: *const SamestepRoom,
    options: *const SamestepOptions,
    session: *mut *mut SamestepSession,
) -> SamestepStatus {
    let make = || {
        // SAFETY: the header's contract.
        let (room, capacity) = unsafe { read_room(room) }?;
        // SAFETY: the header's contract.
        let plan = unsafe { read_options(options, Some(capacity)) }?;
        match plan.way_in {
            None => Ok(Driver::local(Session::local(room, plan.options)?)),
            Some(way_in) => {
                let begin = move |transport| Session::host(transport, room, plan.options);
                Driver::enter(way_in, Box::new(begin))
            }
        }
    };
    // SAFETY: the header's contract.
    unsafe { handle::create(game, session, make) }
}

/// Asks for a seat, or for the one that `token_folder` held. A host that has crashed comes back this
/// way too. A refusal comes from `samestep_update`. On an error `*session` is NULL.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn samestep_join(
    game: *const SamestepGame,
    options: *const SamestepOptions,
    session: *mut *mut SamestepSession,
) -> SamestepStatus {
    let make = || {
        // SAFETY: the header's contract.
        let plan = unsafe { read_options(options, None) }?;
        let begin = move |transport| match plan.purpose {
            Purpose::Watch => Session::watch(transport, plan.options),
            Purpose::Host | Purpose::Play => Session::join(transport, plan.options),
        };
        Driver::enter(required("a joiner's url", plan.way_in)?, Box::new(begin))
    };
    // SAFETY: the header's contract.
    unsafe { handle::create(game, session, make) }
}

/// Talks to the other peers and runs the ticks that are due. Call it at any rate from 10 times a
/// second up. `now_us` counts microseconds from any fixed moment. With NULL for `read_input`, all
/// hands are off.
///
/// After an error the session is closed, and each update gives the same error. Its notices can
/// still be taken.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn samestep_update(
    session: *mut SamestepSession,
    now_us: u64,
    read_input: SamestepReadInput,
    user: *mut c_void,
) -> SamestepStatus {
    let controls = |player: LocalPlayer| {
        let (index, seat) = (player.index as u32, player.seat.number().into());
        let size = AnyGame::__constants().input_bytes;
        read_input.map_or(Input::default(), |read| {
            // SAFETY: the header's contract. `input` has room for the largest.
            edit_input(Input::default(), size, |input| unsafe {
                read(user, index, seat, input)
            })
        })
    };
    let update = |held: &mut handle::Held| {
        held.driver
            .update(Duration::from_micros(now_us), controls)?;
        Ok(SAMESTEP_OK)
    };
    // SAFETY: the header's contract.
    unsafe { handle::with(session, update) }
}

/// Sends a command of one of this peer's players. It is applied exactly once, on one tick
/// everywhere, or else comes back as `SAMESTEP_NOTICE_COMMAND_RETURNED`.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn samestep_send_command(
    session: *mut SamestepSession,
    player: u32,
    command: *const c_void,
    size: usize,
) -> SamestepStatus {
    let send = |held: &mut handle::Held| {
        // SAFETY: the header's contract.
        let bytes = unsafe { pointers::bytes("the command", command, size, MAX_PAYLOAD_BYTES) }?;
        held.driver.send_command(player as usize, bytes)?;
        Ok(SAMESTEP_OK)
    };
    // SAFETY: the header's contract.
    unsafe { handle::with(session, send) }
}

/// Gives up this peer's seats. Keep updating until the session is closed, which takes up to 3 s.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn samestep_leave(session: *mut SamestepSession) -> SamestepStatus {
    let leave = |held: &mut handle::Held| {
        held.driver.leave();
        Ok(SAMESTEP_OK)
    };
    // SAFETY: the header's contract.
    unsafe { handle::with(session, leave) }
}
