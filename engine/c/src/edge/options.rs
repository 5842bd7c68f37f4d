//! What a host decides for everyone, and what each peer decides for itself.

use std::ffi::{c_char, c_void};
use std::time::Duration;

use samestep::transport::Transport;
use samestep::{Game, MAX_SEATS, Netcode, Options, Room, SeatToken};

use super::pointers::{self, Growing, required};
use super::transport::{Foreign, SamestepTransport};
use crate::any_game::AnyGame;
use crate::failure::{Failure, in_range};
use crate::rules::{MAX_SETUP_BYTES, Setup};
use crate::way_in::{self, Destination, Purpose, WayIn};

/// What the host decides for everyone.
#[repr(C)]
#[derive(Clone, Copy)]
pub struct SamestepRoom {
    pub struct_size: usize,
    /// For the game's `start`, on every peer and in the replay: up to 1,048,572 bytes.
    pub setup: *const c_void,
    pub setup_size: usize,
    /// The first round's. 0 is a random one.
    pub seed: u64,
    /// How many peers the first round waits for, the host included. 0 is 2.
    pub peers: u32,
    /// The number of seats. 0 is all that the game has.
    pub capacity: u32,
    /// Ends each round on this tick at the latest. 0 is the most: 8,388,608.
    pub tick_limit: u32,
    /// How many rounds are played. 0 is 1, and `UINT32_MAX` has no end.
    pub rounds: u32,
    /// How long a peer may be silent before the others go on: from 500 to 60,000. 0 is 1,000.
    pub drop_after_ms: u32,
    /// Delays each input until everyone has it, instead of predicting and rolling back.
    pub is_lockstep: bool,
    /// Has every tick wait for every player, so that no late input is ever replaced.
    pub waits_for_everyone: bool,
}

// SAFETY: numbers and a pointer, after its size.
unsafe impl Growing for SamestepRoom {
    const NAME: &'static str = "SamestepRoom";
}

/// What each peer decides for itself.
#[repr(C)]
#[derive(Clone, Copy)]
pub struct SamestepOptions {
    pub struct_size: usize,
    /// "udp://HOST:PORT", where a host listens and a joiner asks; port 0 is a free one. Or
    /// "ws://SERVER:PORT/ROOM", also with wss, for a room on a server; without ROOM a host gets a
    /// code. A host with neither this nor `transport` plays offline.
    pub url: *const c_char,
    /// Instead of `url`.
    pub transport: *const SamestepTransport,
    /// Of a room on a server.
    pub password: *const c_char,
    /// A name of up to 64 bytes for each of the `players`, or NULL.
    pub names: *const *const c_char,
    /// Keeps the secret that owns this peer's seats. After a crash, join with the same folder to get
    /// them back.
    pub token_folder: *const c_char,
    /// Records each round to this file, or beside it if it exists. Reports of desyncs go there too.
    pub record: *const c_char,
    /// How many play at this peer. 0 is 1.
    pub players: u32,
    /// With `has_input_delay`, from 0 to 32 ticks. Otherwise the delay follows the ping.
    pub input_delay: u32,
    pub has_input_delay: bool,
    /// Joins to watch.
    pub is_spectator: bool,
    /// On a server, opens no WebRTC, so that the other peers don't learn this machine's address.
    pub is_relay_only: bool,
}

// SAFETY: numbers and pointers, after its size.
unsafe impl Growing for SamestepOptions {
    const NAME: &'static str = "SamestepOptions";
}

/// # Safety
///
/// `setup` is null, or points to `size` bytes.
pub(super) unsafe fn read_setup(setup: *const c_void, size: usize) -> Result<Setup, Failure> {
    // SAFETY: the caller's.
    let bytes = unsafe { pointers::bytes("the setup", setup, size, MAX_SETUP_BYTES) }?;
    Ok(Setup::new(bytes).unwrap_or_default())
}

/// Returns its capacity too.
///
/// # Safety
///
/// `room` is as the header asks.
pub(super) unsafe fn read_room(room: *const SamestepRoom) -> Result<(Room<AnyGame>, u8), Failure> {
    // SAFETY: the caller's.
    let given = unsafe { pointers::read(room) }?;
    // SAFETY: the caller's.
    let mut room = Room::new(unsafe { read_setup(given.setup, given.setup_size) }?);
    let seats = AnyGame::__constants().seats;
    let capacity = match in_range("capacity", given.capacity, 0..=seats.into())? {
        0 => seats,
        capacity => capacity as u8,
    };
    room = room.capacity(capacity).rounds(given.rounds.max(1));
    if given.seed > 0 {
        room = room.seed(given.seed);
    }
    if given.peers > 0 {
        room = room.peers(in_range("peers", given.peers, 1..=capacity.into())? as u8);
    }
    if given.tick_limit > 0 {
        room = room.tick_limit(given.tick_limit);
    }
    if given.drop_after_ms > 0 {
        room = room.drop_after(Duration::from_millis(given.drop_after_ms.into()));
    }
    if given.is_lockstep {
        room = room.netcode(Netcode::Lockstep);
    }
    if given.waits_for_everyone {
        room = room.wait_for_everyone();
    }
    Ok((room, capacity))
}

pub(super) struct Plan {
    pub options: Options<AnyGame>,
    pub purpose: Purpose,
    /// `None` offline.
    pub way_in: Option<WayIn>,
}

/// A host gives the `capacity` of its room.
///
/// # Safety
///
/// `options` is as the header asks.
pub(super) unsafe fn read_options(
    options: *const SamestepOptions,
    capacity: Option<u8>,
) -> Result<Plan, Failure> {
    // SAFETY: the caller's.
    let given = unsafe { pointers::read(options) }?;
    // SAFETY: the caller's, for each string of `given`.
    let text = |name, pointer| unsafe { pointers::text(name, pointer) };
    let mut names =
        vec![String::new(); in_range("players", given.players.max(1) as usize, 1..=MAX_SEATS)?];
    if !given.names.is_null() {
        for (index, name) in names.iter_mut().enumerate() {
            // SAFETY: the header asks for one for each player.
            let pointer = unsafe { given.names.add(index).read() };
            *name = required("a name", text("a name", pointer)?)?;
        }
    }
    let mut options = Options::new().players(&names);
    if let Some(folder) = text("token_folder", given.token_folder)? {
        options = options.seat_token(SeatToken::open(folder)?);
    }
    if let Some(path) = text("record", given.record)? {
        options = options.record(path);
    }
    if given.has_input_delay {
        options = options.input_delay(given.input_delay);
    }
    let purpose = match (capacity, given.is_spectator) {
        (Some(_), true) => return Err(Failure::argument("a host can't be a spectator")),
        (Some(_), false) => Purpose::Host,
        (None, true) => Purpose::Watch,
        (None, false) => Purpose::Play,
    };
    let (url, password) = (text("url", given.url)?, text("password", given.password)?);
    if password.is_some() && !url.as_ref().is_some_and(|url| url.starts_with("ws")) {
        return Err(Failure::argument(
            "only a room on a server can have a password",
        ));
    }
    let way_in = match (url, given.transport.is_null()) {
        (Some(_), false) => return Err(Failure::argument("give a url or a transport, not both")),
        (Some(url), true) => Some(way_in::open(Destination {
            url,
            purpose,
            password,
            names,
            capacity: capacity.unwrap_or_default(),
            is_relay_only: given.is_relay_only,
        })?),
        (None, false) => {
            // SAFETY: the caller's.
            let transport = unsafe { Foreign::read(given.transport) }?;
            if purpose != Purpose::Host && transport.entry_points().is_empty() {
                return Err(Failure::argument("a joiner's transport needs a host"));
            }
            Some(way_in::at_once(transport, String::new()))
        }
        (None, true) => None,
    };
    Ok(Plan {
        options,
        purpose,
        way_in,
    })
}
