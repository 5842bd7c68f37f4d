//! Reads and checks a replay's chunks, without the game's rules.

use std::fs::File;
use std::io::Read;
use std::path::Path;
use std::sync::Arc;

use samestep_core::{Seat, State, Tick};

use super::ReplayError;
use super::format::{
    ChunkReader, HEADER, Header, MAX_CHUNK_TICKS, MAX_FILE_BYTES, OUTCOME, SEATING, TICKS,
};
use crate::room::{Seating, playing_seats, roster};
use crate::rows::{Layout, MAX_INPUT_BYTES, Row, SeatSet};
use crate::timeline::{Digest, MAX_TICKS};
use crate::{GameInfo, Outcome, Player};

/// What a replay says about itself. [`Replay::verify`] shows whether it is true.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct Info {
    /// The rules that it needs.
    pub game: GameInfo,
    /// Ticks a second.
    pub tick_rate: u32,
    /// The round's seed.
    pub seed: u64,
    /// Above 0 if it was recorded by a peer that came in mid-round.
    pub first_tick: Tick,
    /// Where its inputs end.
    pub last_tick: Tick,
    /// The tick on which the round would end at the latest.
    pub tick_limit: Tick,
    /// The last holder of each seat that had one.
    pub players: Vec<Player>,
    /// `None` if the recording stops before the round's end.
    pub outcome: Option<Outcome>,
}

/// A replay whose chunks have been checked. Cloning it is cheap.
#[derive(Clone)]
pub struct Replay(Arc<Contents>);

struct Contents {
    bytes: Vec<u8>,
    header: Header,
    start: Cursor,
    info: Info,
}

/// What a chunk after the header holds.
pub(super) enum Entry {
    Seating(Seating),
    /// The digest after the rows that were handed out.
    Ticks(Digest),
    Outcome(Outcome),
}

/// A place between two entries.
#[derive(Clone, Copy)]
pub(super) struct Cursor {
    chunks: ChunkReader,
    layout: Layout,
    tick: Tick,
    tick_limit: Tick,
    has_ended: bool,
}

impl Cursor {
    /// The next entry. Chunks of unknown kinds are skipped.
    fn next(
        &mut self,
        file: &[u8],
        mut each_row: impl FnMut(&Row),
    ) -> Result<Option<Entry>, ReplayError> {
        while let Some(chunk) = self.chunks.next(file)? {
            return Ok(Some(match chunk.kind {
                HEADER => return Err(chunk.damaged("there is a second header")),
                SEATING | TICKS | OUTCOME if self.has_ended => {
                    return Err(chunk.damaged("the round goes on after its end"));
                }
                SEATING => {
                    let seating = chunk.decode()?;
                    self.layout.seats = playing_seats(&roster(&seating));
                    Entry::Seating(seating)
                }
                TICKS => {
                    let mut body = chunk.body;
                    let allowed = MAX_CHUNK_TICKS.min(self.tick_limit.since(self.tick));
                    let read = Digest::decode(&mut body).and_then(|digest| {
                        let count = |row: &Row| {
                            self.tick += 1;
                            each_row(row);
                        };
                        self.layout.read(body, allowed, count).map(|()| digest)
                    });
                    Entry::Ticks(read.map_err(|_| {
                        chunk.damaged("the inputs are malformed or pass the tick limit")
                    })?)
                }
                OUTCOME => {
                    self.has_ended = true;
                    Entry::Outcome(chunk.decode()?)
                }
                _ => continue,
            }));
        }
        Ok(None)
    }
}

impl Replay {
    /// Reads a file of up to 1 GiB.
    ///
    /// # Errors
    ///
    /// If it can't be read, or as for [`from_bytes`](Self::from_bytes).
    pub fn open(path: impl AsRef<Path>) -> Result<Self, ReplayError> {
        let mut file = File::open(path)?;
        let mut bytes = Vec::new();
        // Another kind of file is refused by its first bytes, however long it is.
        file.by_ref().take(64).read_to_end(&mut bytes)?;
        ChunkReader::new(&bytes)?;
        if file.metadata()?.len() > MAX_FILE_BYTES {
            return Err(ReplayError::TooLarge);
        }
        file.take(MAX_FILE_BYTES).read_to_end(&mut bytes)?;
        Self::from_bytes(bytes)
    }

    /// Checks every chunk. A replay that is cut short counts up to its last whole chunk.
    ///
    /// # Errors
    ///
    /// If the bytes are no replay, are of a newer format, or have changed.
    pub fn from_bytes(bytes: Vec<u8>) -> Result<Self, ReplayError> {
        if bytes.len() as u64 > MAX_FILE_BYTES {
            return Err(ReplayError::TooLarge);
        }
        let (header, start) = read_header(&bytes)?;
        let (mut cursor, mut holders, mut outcome) = (start, Seating::default(), None);
        while let Some(entry) = cursor.next(&bytes, |_| {})? {
            match entry {
                Entry::Seating(mut seating) => {
                    Seat::all().for_each(|seat| {
                        holders[seat] = seating[seat].take().or(holders[seat].take())
                    });
                }
                Entry::Outcome(recorded) => outcome = Some(recorded),
                Entry::Ticks(_) => {}
            }
        }
        let info = Info {
            game: header.game.info(),
            tick_rate: header.tick_rate,
            seed: header.seed,
            first_tick: start.tick,
            last_tick: cursor.tick,
            tick_limit: header.tick_limit,
            players: Player::list(&holders),
            outcome,
        };
        Ok(Self(Arc::new(Contents {
            bytes,
            header,
            start,
            info,
        })))
    }

    /// What the replay says about itself.
    pub fn info(&self) -> &Info {
        &self.0.info
    }

    pub(super) fn header(&self) -> &Header {
        &self.0.header
    }

    pub(super) fn start(&self) -> Cursor {
        self.0.start
    }

    pub(super) fn next(
        &self,
        cursor: &mut Cursor,
        each_row: impl FnMut(&Row),
    ) -> Result<Option<Entry>, ReplayError> {
        cursor.next(&self.0.bytes, each_row)
    }
}

fn read_header(file: &[u8]) -> Result<(Header, Cursor), ReplayError> {
    let mut chunks = ChunkReader::new(file)?;
    let chunk = chunks.next(file)?.ok_or(ReplayError::NoHeader)?;
    if chunk.kind != HEADER {
        return Err(chunk.damaged("the first chunk is not a header"));
    }
    let header: Header = chunk.decode()?;
    let (tick, tick_limit) = (
        header
            .snapshot
            .as_ref()
            .map_or(Tick(0), |snapshot| snapshot.tick),
        header.tick_limit,
    );
    let layout = Layout {
        seats: SeatSet::default(),
        input_bytes: header.input_bytes.into(),
    };
    if layout.input_bytes > MAX_INPUT_BYTES
        || header.tick_rate == 0
        || tick > tick_limit
        || tick_limit > MAX_TICKS
    {
        return Err(chunk.damaged("the header passes a limit"));
    }
    Ok((
        header,
        Cursor {
            chunks,
            layout,
            tick,
            tick_limit,
            has_ended: false,
        },
    ))
}
