//! The bytes of a replay: a preamble, then chunks that each carry their own checks.

use samestep_core::__private::{Bytes, ProfileBytes};
use samestep_core::{List, MAX_SEATS, State, Tick, WideSeat};
use twox_hash::XxHash3_64;

use super::ReplayError;
use crate::chat::{ChatLine, MAX_LINE_BYTES};
use crate::digest::MAX_STATE_BYTES;
use crate::name::{Name, printable};
use crate::patch::Patch;
use crate::seat_key::SeatKey;
use crate::seats::SeatMap;
use crate::timeline::{Digest, MAX_SETUP_BYTES, Rules, Snapshot};
use crate::version::GameMark;

const MAGIC: &[u8; 8] = b"SSREPLAY";
/// The newest. Only a wide game's replays have it, so that older builds go on reading all others.
pub(super) const FORMAT_VERSION: u16 = 2;
pub(super) const MAX_FILE_BYTES: u64 = 1 << 30;
pub(super) const MAX_CHUNK_TICKS: u32 = 4096;
const PREAMBLE_BYTES: usize = MAGIC.len() + 2;
/// The kind and the length.
const HEAD_BYTES: usize = 5;

pub(super) const HEADER: u8 = 1;
pub(super) const SEATING: u8 = 2;
pub(super) const TICKS: u8 = 3;
pub(super) const OUTCOME: u8 = 4;
/// A [`Snapshot`] of the tick that the chunks before it have reached.
pub(super) const KEYFRAME: u8 = 5;
/// What differed at the tick that the chunks before it have reached. It ends a desync report.
pub(super) const DESYNC: u8 = 6;
/// A [`Keyframe`] that leaves out pages which earlier ones have.
pub(super) const PATCHED_KEYFRAME: u8 = 7;
/// Those of the ticks in the next chunk.
pub(super) const COMMANDS: u8 = 8;
/// A [`SeatDetails`] for each seat in the next chunk that has any.
pub(super) const SEAT_DETAILS: u8 = 9;
/// A [`Said`] on the tick that the chunks before it have reached.
pub(super) const CHAT: u8 = 10;
/// The [`Layouts`] that make the file a saved match.
pub(super) const LAYOUTS: u8 = 11;

/// As much of a seat's holder as a seating chunk has.
#[derive(State, Clone)]
pub(super) struct SeatBasics {
    pub name: Name,
    pub pick: u8,
    pub is_bot: bool,
    pub is_away: bool,
}

/// The rest of it.
#[derive(State, Default, PartialEq)]
pub(super) struct SeatDetails {
    pub is_stand_in: bool,
    pub key: Option<SeatKey>,
    pub profile: ProfileBytes,
}

/// A line that a player said to all.
#[derive(State, Clone)]
pub(crate) struct Said {
    pub seat: WideSeat,
    pub name: Name,
    pub text: Bytes<MAX_LINE_BYTES>,
}

impl Said {
    pub(super) fn line(&self, tick: Tick) -> ChatLine {
        ChatLine {
            seat: Some(self.seat),
            name: self.name.to_string(),
            text: printable(&self.text),
            to: Vec::new(),
            tick,
        }
    }
}

type Description = Bytes<MAX_STATE_BYTES>;

/// What lets other rules read the header's state and setup, and the seats' profiles.
#[derive(State)]
pub(super) struct Layouts {
    pub state: Description,
    pub setup: Description,
    pub profiles: SeatMap<Description>,
}

#[derive(State)]
pub(super) struct Keyframe {
    pub tick: Tick,
    pub digest: Digest,
    /// Its base is the file, so a seek reads no other keyframe's patch.
    pub state: Patch,
}

impl Keyframe {
    /// From the start of either kind of chunk to the state's own bytes.
    pub const STATE_OFFSET: usize =
        HEAD_BYTES + 2 + Tick::MAX_BYTES + Digest::MAX_BYTES + u32::MAX_BYTES;
}

/// How a replay holds seats. The number is its format's version.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Format {
    Narrow = 1,
    Wide = 2,
}

impl Format {
    pub fn of(rules: &Rules) -> Self {
        match usize::from(rules.seats()) > MAX_SEATS {
            true => Self::Wide,
            false => Self::Narrow,
        }
    }
}

/// The first chunk.
#[derive(State, Clone, Debug)]
pub(crate) struct Header {
    pub game: GameMark,
    pub tick_rate: u32,
    pub input_bytes: u8,
    pub tick_limit: Tick,
    pub seed: u64,
    pub setup: List<u8, MAX_SETUP_BYTES>,
    /// Where the recording begins, if not at the round's start.
    pub snapshot: Option<Snapshot>,
}

impl Header {
    pub fn new(
        rules: &Rules,
        tick_limit: Tick,
        seed: u64,
        setup: &[u8],
        snapshot: Option<Snapshot>,
    ) -> Self {
        Self {
            game: (rules.mark)(),
            tick_rate: rules.tick_rate(),
            input_bytes: rules.input_bytes() as u8,
            tick_limit,
            seed,
            setup: setup.iter().copied().collect(),
            snapshot,
        }
    }
}

/// A damaged length must not pass for a file that was cut short, so it has a check of its own.
fn head_check(head: &[u8]) -> u16 {
    XxHash3_64::oneshot(head) as u16
}

/// Seeded with the check before, so that chunks can't be removed or swapped either.
fn chunk_check(previous: u32, chunk: &[u8]) -> u32 {
    XxHash3_64::oneshot_with_seed(previous.into(), chunk) as u32
}

/// After a power cut a file can have its new length, and zeros in place of its last bytes. A few
/// zeros could be chance.
fn is_blank_from(offset: usize, file: &[u8]) -> bool {
    let offset = offset.min(file.len().saturating_sub(HEAD_BYTES + 2));
    file[offset..].iter().all(|&byte| byte == 0)
}

/// Collects chunks until they are written out.
pub(super) struct ChunkWriter {
    pub bytes: Vec<u8>,
    /// Of the file, with what has been taken out of `bytes`.
    pub len: u64,
    check: u32,
}

impl ChunkWriter {
    pub fn new(format: Format) -> Self {
        Self {
            bytes: [&MAGIC[..], &(format as u16).to_le_bytes()].concat(),
            len: PREAMBLE_BYTES as u64,
            check: 0,
        }
    }

    pub fn push(&mut self, kind: u8, write_body: impl FnOnce(&mut Vec<u8>)) {
        let (start, body) = (self.bytes.len(), self.bytes.len() + HEAD_BYTES + 2);
        self.bytes.resize(body, kind);
        write_body(&mut self.bytes);
        let length = (self.bytes.len() - body) as u32;
        self.bytes[start + 1..start + HEAD_BYTES].copy_from_slice(&length.to_le_bytes());
        let check = head_check(&self.bytes[start..start + HEAD_BYTES]);
        self.bytes[start + HEAD_BYTES..body].copy_from_slice(&check.to_le_bytes());
        self.check = chunk_check(self.check, &self.bytes[start..]);
        self.check.encode(&mut self.bytes);
        self.len += (self.bytes.len() - start) as u64;
    }
}

pub(super) struct Chunk<'a> {
    pub kind: u8,
    pub body: &'a [u8],
    pub offset: usize,
}

impl Chunk<'_> {
    pub fn damaged(&self, cause: &'static str) -> ReplayError {
        ReplayError::Damaged {
            offset: self.offset,
            cause,
        }
    }

    pub fn decode<T: State>(&self) -> Result<T, ReplayError> {
        samestep_core::from_bytes(self.body).map_err(|_| self.damaged("the chunk is malformed"))
    }
}

/// A place between two chunks.
#[derive(Clone, Copy)]
pub(super) struct ChunkReader {
    pub format: Format,
    offset: usize,
    check: u32,
}

impl ChunkReader {
    pub fn new(file: &[u8]) -> Result<Self, ReplayError> {
        if file.is_empty() {
            return Err(ReplayError::Empty);
        }
        if file
            .iter()
            .zip(MAGIC)
            .any(|(byte, expected)| byte != expected)
        {
            return Err(ReplayError::NotAReplay);
        }
        match u16::decode(&mut file.get(MAGIC.len()..).unwrap_or_default()) {
            Ok(version @ 1..=FORMAT_VERSION) => Ok(Self {
                format: [Format::Narrow, Format::Wide][usize::from(version) - 1],
                offset: PREAMBLE_BYTES,
                check: 0,
            }),
            Ok(0) => Err(ReplayError::NotAReplay),
            Ok(version) => Err(ReplayError::NewerFormat(version)),
            Err(_) => Err(ReplayError::NoHeader),
        }
    }

    /// Whether what is left is what a power cut leaves.
    pub fn is_at_blank_end(&self, file: &[u8]) -> bool {
        self.offset < file.len() && is_blank_from(file.len(), file)
    }

    /// Takes what has been read out of `file`, for one that arrives in pieces.
    #[cfg(feature = "_relay")]
    pub fn discard_read(&mut self, file: &mut Vec<u8>) {
        file.drain(..std::mem::take(&mut self.offset));
    }

    /// The next chunk, or `None` if the file ends before a whole one, or turns blank in it.
    pub fn next<'a>(&mut self, file: &'a [u8]) -> Result<Option<Chunk<'a>>, ReplayError> {
        let damaged = |offset, end: usize, cause| match is_blank_from(end - 1, file) {
            true => Ok(None),
            false => Err(ReplayError::Damaged { offset, cause }),
        };
        let (offset, whole) = (self.offset, &file[self.offset..]);
        let mut rest = whole;
        let Ok((kind, length, stated_check)) = <(u8, u32, u16)>::decode(&mut rest) else {
            return Ok(None);
        };
        if stated_check != head_check(&whole[..HEAD_BYTES]) {
            return damaged(
                offset,
                file.len() - rest.len(),
                "the chunk's kind or length has changed",
            );
        }
        let Some(body) = rest.split_off(..length as usize) else {
            return Ok(None);
        };
        let checked = &whole[..whole.len() - rest.len()];
        let Ok(check) = u32::decode(&mut rest) else {
            return Ok(None);
        };
        if check != chunk_check(self.check, checked) {
            return damaged(
                offset,
                file.len() - rest.len(),
                "the chunk doesn't match its checksum",
            );
        }
        (self.offset, self.check) = (file.len() - rest.len(), check);
        Ok(Some(Chunk { kind, body, offset }))
    }
}
