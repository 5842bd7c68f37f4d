//! What a program shows.

use std::ffi::{c_char, c_void};
use std::time::Duration;

use samestep::Phase;

use super::handle::{self, Held, SamestepSession};
use super::pointers::{Growing, Out, c_text};
use super::status::{SAMESTEP_NONE, SAMESTEP_OK, SamestepStatus};
use crate::any_game::AnyGame;
use crate::current;

/// What a session is doing.
pub type SamestepPhase = u32;
/// Looking for the room, or fetching its state.
pub const SAMESTEP_PHASE_CONNECTING: SamestepPhase = 0;
/// Before a round or between two.
pub const SAMESTEP_PHASE_LOBBY: SamestepPhase = 1;
/// In a round, with a seat.
pub const SAMESTEP_PHASE_PLAYING: SamestepPhase = 2;
/// In a round without a seat, or in a replay.
pub const SAMESTEP_PHASE_WATCHING: SamestepPhase = 3;
/// Cut off from the room, and trying to get back in.
pub const SAMESTEP_PHASE_RECONNECTING: SamestepPhase = 4;
/// Saying goodbye. Keep updating.
pub const SAMESTEP_PHASE_LEAVING: SamestepPhase = 5;
/// Done, or at a replay's end.
pub const SAMESTEP_PHASE_CLOSED: SamestepPhase = 6;

/// How a session is doing. Totals count from the start of the round.
#[repr(C)]
#[derive(Clone, Copy)]
pub struct SamestepInfo {
    pub struct_size: usize,
    /// What others can join, or "". It is valid until the next `samestep_info`.
    pub url: *const c_char,
    pub rollbacks: u64,
    pub bytes_sent: u64,
    pub phase: SamestepPhase,
    /// The round trip to the farthest player.
    pub ping_ms: u32,
    /// In ticks.
    pub input_delay: u32,
    pub desyncs: u32,
}

/// States to draw, as plain structs or as they were saved. The pointers are valid until the next
/// `samestep_update`, `samestep_seek` or `samestep_leave`.
#[repr(C)]
#[derive(Clone, Copy)]
pub struct SamestepView {
    pub struct_size: usize,
    /// In rollback it is usually a prediction.
    pub newest: *const c_void,
    pub newest_size: usize,
    /// One tick before, or the same state if there is none.
    pub previous: *const c_void,
    pub previous_size: usize,
    /// The newest that rests on everyone's real inputs. Take scores from here.
    pub confirmed: *const c_void,
    pub confirmed_size: usize,
    /// What the host chose. Not aligned.
    pub setup: *const c_void,
    pub setup_size: usize,
    /// The ticks simulated in `newest`, and in `confirmed`.
    pub tick: u32,
    pub confirmed_tick: u32,
    /// Where to draw between `previous` (0) and `newest` (1).
    pub fraction: f32,
}

/// Someone with a seat.
#[repr(C)]
#[derive(Clone, Copy)]
pub struct SamestepPlayer {
    pub struct_size: usize,
    /// Free of control characters. It is valid until the next `samestep_player` for this seat.
    pub name: *const c_char,
    /// The round trip to their peer, or 0 without a link to it.
    pub ping_ms: u32,
    /// Whether they play at this peer.
    pub is_local: bool,
    /// Whether they have lost their connection, and may come back.
    pub is_away: bool,
}

// SAFETY: numbers and a pointer, after its size.
unsafe impl Growing for SamestepInfo {
    const NAME: &'static str = "SamestepInfo";
}

// SAFETY: numbers and pointers, after its size.
unsafe impl Growing for SamestepView {
    const NAME: &'static str = "SamestepView";
}

// SAFETY: numbers and a pointer, after its size.
unsafe impl Growing for SamestepPlayer {
    const NAME: &'static str = "SamestepPlayer";
}

fn milliseconds(time: Duration) -> u32 {
    time.as_millis().try_into().unwrap_or(u32::MAX)
}

/// Tells the phase, the address and the network's figures.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn samestep_info(
    session: *mut SamestepSession,
    info: *mut SamestepInfo,
) -> SamestepStatus {
    let tell = |Held { driver, lent }: &mut Held| {
        // SAFETY: the header's contract.
        let (out, stats) = (unsafe { Out::new(info) }?, driver.stats());
        if !lent.url.as_bytes().iter().eq(driver.url.as_bytes()) {
            lent.url = c_text(&driver.url);
        }
        out.write(SamestepInfo {
            struct_size: 0,
            url: lent.url.as_ptr(),
            rollbacks: stats.rollbacks,
            bytes_sent: stats.bytes_sent,
            phase: match driver.phase() {
                Phase::Lobby => SAMESTEP_PHASE_LOBBY,
                Phase::Playing => SAMESTEP_PHASE_PLAYING,
                Phase::Watching => SAMESTEP_PHASE_WATCHING,
                Phase::Reconnecting => SAMESTEP_PHASE_RECONNECTING,
                Phase::Leaving => SAMESTEP_PHASE_LEAVING,
                Phase::Closed => SAMESTEP_PHASE_CLOSED,
                _ => SAMESTEP_PHASE_CONNECTING,
            },
            ping_ms: milliseconds(stats.ping),
            input_delay: stats.input_delay,
            desyncs: stats.desyncs,
        });
        Ok(SAMESTEP_OK)
    };
    // SAFETY: the header's contract.
    unsafe { handle::with(session, tell) }
}

/// Tells what to draw, or returns `SAMESTEP_NONE` before the first round. A game that keeps its own
/// state is made to load the newest, and can then draw from that.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn samestep_view(
    session: *mut SamestepSession,
    view: *mut SamestepView,
) -> SamestepStatus {
    let show = |held: &mut Held| {
        // SAFETY: the header's contract.
        let out = unsafe { Out::new(view) }?;
        let Some(view) = held.driver.view() else {
            return Ok(SAMESTEP_NONE);
        };
        view.newest().present(&current::get());
        let [newest, previous, confirmed] =
            [view.newest(), view.previous(), view.confirmed()].map(AnyGame::bytes);
        out.write(SamestepView {
            struct_size: 0,
            newest: newest.as_ptr().cast(),
            newest_size: newest.len(),
            previous: previous.as_ptr().cast(),
            previous_size: previous.len(),
            confirmed: confirmed.as_ptr().cast(),
            confirmed_size: confirmed.len(),
            setup: view.setup().as_ptr().cast(),
            setup_size: view.setup().len(),
            tick: view.tick().0,
            confirmed_tick: view.confirmed_tick().0,
            fraction: view.fraction(),
        });
        Ok(SAMESTEP_OK)
    };
    // SAFETY: the header's contract.
    unsafe { handle::with(session, show) }
}

/// Tells who has `seat`, or returns `SAMESTEP_NONE`.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn samestep_player(
    session: *mut SamestepSession,
    seat: u32,
    player: *mut SamestepPlayer,
) -> SamestepStatus {
    let tell = |Held { driver, lent }: &mut Held| {
        // SAFETY: the header's contract.
        let out = unsafe { Out::new(player) }?;
        let mut players = driver.players().into_iter();
        let Some(player) = players.find(|it| u32::from(it.seat.number()) == seat) else {
            return Ok(SAMESTEP_NONE);
        };
        lent.names[player.seat] = c_text(&player.name);
        out.write(SamestepPlayer {
            struct_size: 0,
            name: lent.names[player.seat].as_ptr(),
            ping_ms: player.ping.map_or(0, milliseconds),
            is_local: player.is_local,
            is_away: player.is_away,
        });
        Ok(SAMESTEP_OK)
    };
    // SAFETY: the header's contract.
    unsafe { handle::with(session, tell) }
}
