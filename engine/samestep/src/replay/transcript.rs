//! What a replay says was played, in a form that can be compared without the game's rules.

use std::ops::Range;

use samestep_core::{State, Tick, WideSeat};

use super::cursor::{Cursor, Entry};
use super::format::{ChunkReader, ChunkWriter, KEYFRAME, PATCHED_KEYFRAME};
use super::{Header, Replay, ReplayError};
use crate::seating::Seating;

/// An unbroken stretch of play by one holder of a seat.
#[derive(Clone, Debug, PartialEq, Eq)]
#[allow(missing_docs)]
pub struct SeatSpan {
    pub seat: WideSeat,
    pub name: String,
    pub is_bot: bool,
    pub ticks: Range<u32>,
}

/// A hash of each tick's inputs and seating.
pub struct Transcript {
    /// Whether it starts from the seed, and not from a state that somebody claims.
    pub is_from_start: bool,
    /// In the order in which they began.
    pub spans: Vec<SeatSpan>,
    first_tick: u32,
    hashes: Vec<[u8; 16]>,
}

/// Equal for all recordings of a round. `None` until `start` holds the whole header.
pub fn round_of(start: &[u8]) -> Result<Option<[u8; 32]>, ReplayError> {
    let (header, _) = match Cursor::after_header(start) {
        Err(ReplayError::NoHeader) => return Ok(None),
        other => other?,
    };
    let terms = Header {
        snapshot: None,
        ..header
    };
    Ok(Some(blake3::hash(&samestep_core::to_bytes(&terms)).into()))
}

/// Leaves the keyframes out of a recording that arrives in pieces. They are each peer's own affair.
#[derive(Default)]
pub struct KeyframeFilter {
    unread: Vec<u8>,
    chunks: Option<(ChunkReader, ChunkWriter)>,
}

impl KeyframeFilter {
    /// Adds to `kept` what `piece` has made whole.
    pub fn push(&mut self, piece: &[u8], kept: &mut Vec<u8>) -> Result<(), ReplayError> {
        self.unread.extend_from_slice(piece);
        let (reader, writer) = match &mut self.chunks {
            Some(chunks) => chunks,
            None => match ChunkReader::new(&self.unread) {
                Err(ReplayError::NoHeader | ReplayError::Empty) => return Ok(()),
                Err(error) => return Err(error),
                Ok(reader) => (self.chunks).insert((reader, ChunkWriter::new(reader.format))),
            },
        };
        while let Some(chunk) = reader.next(&self.unread)? {
            if !matches!(chunk.kind, KEYFRAME | PATCHED_KEYFRAME) {
                writer.push(chunk.kind, |bytes| bytes.extend_from_slice(chunk.body));
            }
        }
        reader.discard_read(&mut self.unread);
        kept.append(&mut writer.bytes);
        Ok(())
    }

    /// The bytes of the chunk that is not yet whole.
    pub fn held_bytes(&self) -> usize {
        self.unread.len()
    }
}

impl Transcript {
    /// The most changes of seats that are followed.
    const MAX_SPANS: usize = 1024;

    /// Takes 16 bytes a tick, so check the replay's length first.
    pub fn of(replay: &Replay) -> Result<Self, ReplayError> {
        let mut transcript = Self {
            is_from_start: replay.header().snapshot.is_none(),
            spans: Vec::new(),
            first_tick: replay.info().first_tick.0,
            hashes: Vec::new(),
        };
        let (mut cursor, mut seating) = (replay.start(), Seating::default());
        let mut seating_hash = [0; 32];
        loop {
            let from = cursor.tick();
            let entry = replay.next(&mut cursor, |row| {
                let mut hasher = blake3::Hasher::new_keyed(&seating_hash);
                seating
                    .iter()
                    .for_each(|(seat, _)| _ = hasher.update(&row[seat]));
                for command in &row.commands {
                    hasher.update(&samestep_core::to_bytes(command));
                }
                let hash = hasher.finalize();
                let short = std::array::from_fn(|index| hash.as_bytes()[index]);
                transcript.hashes.push(short);
            })?;
            match entry {
                None => return Ok(transcript),
                Some(Entry::Seating(next)) => {
                    let mut bytes = Vec::new();
                    next.encode(&mut bytes);
                    (seating, seating_hash) = (next, blake3::hash(&bytes).into());
                }
                Some(Entry::Ticks(_)) => transcript.extend_stints(&seating, from, cursor.tick())?,
                Some(_) => {}
            }
        }
    }

    fn extend_stints(
        &mut self,
        seating: &Seating,
        from: Tick,
        to: Tick,
    ) -> Result<(), ReplayError> {
        for (seat, holder) in seating.iter().filter(|(_, holder)| !holder.is_away) {
            let (name, is_bot) = (holder.name.to_string(), holder.is_bot);
            match self.spans.iter_mut().rfind(|span| span.seat == seat) {
                Some(last)
                    if (last.ticks.end, &last.name, last.is_bot) == (from.0, &name, is_bot) =>
                {
                    last.ticks.end = to.0;
                }
                _ => self.spans.push(SeatSpan {
                    seat,
                    name,
                    is_bot,
                    ticks: from.0..to.0,
                }),
            }
        }
        if self.spans.len() > Self::MAX_SPANS {
            let cause = format!("seats change hands over {} times", Self::MAX_SPANS);
            return Err(std::io::Error::other(cause).into());
        }
        Ok(())
    }

    /// The ticks that it holds.
    pub fn ticks(&self) -> Range<u32> {
        self.first_tick..self.first_tick + self.hashes.len() as u32
    }

    /// The hash of one tick, if it holds that.
    pub fn at(&self, tick: u32) -> Option<[u8; 16]> {
        let index = tick.checked_sub(self.first_tick)?;
        self.hashes.get(index as usize).copied()
    }
}
