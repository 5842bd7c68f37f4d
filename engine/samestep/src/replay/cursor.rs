//! Walks through a replay's chunks, and refuses those that can't stand where they do.

use samestep_core::{MAX_SEATS, State, Tick};

use super::ReplayError;
use super::format::{
    CHAT, COMMANDS, Chunk, ChunkReader, DESYNC, Format, HEADER, Header, KEYFRAME, Keyframe,
    LAYOUTS, Layouts, MAX_CHUNK_TICKS, OUTCOME, PATCHED_KEYFRAME, SEAT_DETAILS, SEATING, Said,
    SeatBasics, SeatDetails, TICKS,
};
use crate::Outcome;
use crate::desync::Findings;
use crate::patch::Patch;
use crate::rows::{Layout, MAX_INPUT_BYTES, Row, RunCommands};
use crate::seating::{SeatHolder, Seating, playing_seats};
use crate::seats::{SeatMap, SeatSet};
use crate::timeline::{Digest, MAX_TICKS, Snapshot};

/// What a chunk after the header holds.
pub(super) enum Entry {
    Seating(Seating),
    /// The digest after the rows that were handed out.
    Ticks(Digest),
    Outcome(Outcome),
    Keyframe(Keyframe),
    Desync(Findings),
    Chat(Said),
    Layouts(Layouts),
}

/// A place between two entries.
#[derive(Clone, Copy)]
pub(super) struct Cursor {
    chunks: ChunkReader,
    /// Just before the seating in force. An index holds many cursors, so they don't carry names.
    seating: Option<ChunkReader>,
    layout: Layout,
    tick: Tick,
    tick_limit: Tick,
    has_keyframe: bool,
    has_ended: bool,
}

impl Cursor {
    pub fn after_header(file: &[u8]) -> Result<(Header, Self), ReplayError> {
        let mut chunks = ChunkReader::new(file)?;
        let chunk = chunks.next(file)?.ok_or(ReplayError::NoHeader)?;
        if chunk.kind != HEADER {
            return Err(chunk.damaged("the first chunk is not a header"));
        }
        let header: Header = chunk.decode()?;
        let cursor = Self {
            chunks,
            seating: None,
            layout: Layout {
                seats: SeatSet::default(),
                input_bytes: header.input_bytes.into(),
            },
            tick: header.snapshot.as_ref().map_or(Tick(0), |start| start.tick),
            tick_limit: header.tick_limit,
            has_keyframe: false,
            has_ended: false,
        };
        if cursor.layout.input_bytes > MAX_INPUT_BYTES
            || header.tick_rate == 0
            || cursor.tick > cursor.tick_limit
            || cursor.tick_limit > MAX_TICKS
        {
            return Err(chunk.damaged("the header passes a limit"));
        }
        Ok((header, cursor))
    }

    /// The tick that the inputs so far have reached.
    pub fn tick(&self) -> Tick {
        self.tick
    }

    pub fn is_at_blank_end(&self, file: &[u8]) -> bool {
        self.chunks.is_at_blank_end(file)
    }

    /// The seats whose inputs are recorded here.
    pub fn playing_seats(&self) -> SeatSet {
        self.layout.seats
    }

    pub fn seating(&self, file: &[u8]) -> Result<Seating, ReplayError> {
        let pair = self.seating.map(|mut place| next_pair(&mut place, file));
        match pair.transpose()?.flatten() {
            Some((details, chunk)) => self.read_seating(details, &chunk),
            None => Ok(Seating::default()),
        }
    }

    /// The next entry. Chunks of unknown kinds are skipped.
    pub fn next(
        &mut self,
        file: &[u8],
        each_row: impl FnMut(&Row),
    ) -> Result<Option<Entry>, ReplayError> {
        loop {
            let before = self.chunks;
            let Some((addition, chunk)) = next_pair(&mut self.chunks, file)? else {
                return Ok(None);
            };
            return Ok(Some(match chunk.kind {
                HEADER => return Err(chunk.damaged("there is a second header")),
                SEATING | TICKS | OUTCOME | KEYFRAME | PATCHED_KEYFRAME | DESYNC | CHAT
                | LAYOUTS
                    if self.has_ended =>
                {
                    return Err(chunk.damaged("the round goes on after its end"));
                }
                SEATING => {
                    let seating = self.read_seating(addition, &chunk)?;
                    self.seating = Some(before);
                    self.layout.seats = playing_seats(&seating);
                    Entry::Seating(seating)
                }
                TICKS => Entry::Ticks(self.read_ticks(addition, &chunk, each_row)?),
                CHAT => Entry::Chat(chunk.decode()?),
                LAYOUTS => Entry::Layouts(chunk.decode()?),
                KEYFRAME | PATCHED_KEYFRAME => Entry::Keyframe(self.read_keyframe(&chunk)?),
                OUTCOME => {
                    self.has_ended = true;
                    Entry::Outcome(chunk.decode()?)
                }
                DESYNC => {
                    self.has_ended = true;
                    Entry::Desync(match self.format() {
                        Format::Narrow => chunk
                            .decode::<Findings<u8>>()?
                            .map_seats(|bits| SeatSet::from_bits(bits.into())),
                        Format::Wide => chunk.decode()?,
                    })
                }
                _ => continue,
            }));
        }
    }

    pub fn format(&self) -> Format {
        self.chunks.format
    }

    fn read_seating(
        &self,
        details: Option<Chunk<'_>>,
        chunk: &Chunk<'_>,
    ) -> Result<Seating, ReplayError> {
        let basics: SeatMap<SeatBasics> = match self.format() {
            Format::Narrow => chunk.decode::<[_; MAX_SEATS]>()?.into(),
            Format::Wide => chunk.decode()?,
        };
        let mut details: SeatMap<SeatDetails> =
            details.map_or(Ok(SeatMap::default()), |it| it.decode())?;
        let holder = |(seat, basics): (_, &SeatBasics)| {
            let details = details[seat].take().unwrap_or_default();
            let holder = SeatHolder {
                name: basics.name.clone(),
                pick: basics.pick,
                is_bot: basics.is_bot,
                is_away: basics.is_away,
                is_stand_in: details.is_stand_in && basics.is_bot && !basics.is_away,
                key: details.key.unwrap_or_default(),
                profile: details.profile,
            };
            (seat, holder)
        };
        Ok(basics.iter().map(holder).collect())
    }

    fn read_keyframe(&mut self, chunk: &Chunk<'_>) -> Result<Keyframe, ReplayError> {
        let keyframe = match chunk.kind {
            KEYFRAME => chunk.decode().map(|whole: Snapshot| Keyframe {
                tick: whole.tick,
                digest: whole.digest,
                state: Patch::whole(whole.state),
            })?,
            _ => chunk.decode()?,
        };
        if keyframe.tick != self.tick || std::mem::replace(&mut self.has_keyframe, true) {
            return Err(chunk.damaged("the keyframe is out of place"));
        }
        if !keyframe.state.fits(chunk.offset) {
            return Err(chunk.damaged("the keyframe takes bytes that don't come before it"));
        }
        Ok(keyframe)
    }

    fn read_ticks(
        &mut self,
        commands: Option<Chunk<'_>>,
        chunk: &Chunk<'_>,
        mut each_row: impl FnMut(&Row),
    ) -> Result<Digest, ReplayError> {
        let malformed = || chunk.damaged("the inputs are malformed or pass the tick limit");
        let mut body = chunk.body;
        let digest = Digest::decode(&mut body).map_err(|_| malformed())?;
        // Without a tick, there would be no state to check its digest against.
        if body.is_empty() {
            return Err(malformed());
        }
        let allowed = MAX_CHUNK_TICKS.min(self.tick_limit.since(self.tick));
        let read_commands = |Chunk { mut body, .. }| {
            RunCommands::read(&mut body, self.layout.seats).filter(|_| body.is_empty())
        };
        let mut commands = commands
            .map_or(Some(RunCommands::default()), read_commands)
            .ok_or_else(|| chunk.damaged("the commands before this are malformed"))?;
        let first = self.tick;
        let count = |row: &Row| {
            if commands.is_empty() {
                each_row(row);
            } else {
                let mut row = row.clone();
                commands.fill(self.tick.since(first) as usize, &mut row);
                each_row(&row);
            }
            self.tick += 1;
        };
        self.layout
            .read(body, allowed, count)
            .map_err(|_| malformed())?;
        if !commands.is_empty() {
            return Err(chunk.damaged("the commands before this are for later ticks"));
        }
        self.has_keyframe = false;
        Ok(digest)
    }
}

/// The next chunk, with the one before it that only adds to it. A file that ends between the two
/// ends before both.
fn next_pair<'a>(
    chunks: &mut ChunkReader,
    file: &'a [u8],
) -> Result<Option<(Option<Chunk<'a>>, Chunk<'a>)>, ReplayError> {
    let Some(first) = chunks.next(file)? else {
        return Ok(None);
    };
    let expected = match first.kind {
        COMMANDS => TICKS,
        SEAT_DETAILS => SEATING,
        _ => return Ok(Some((None, first))),
    };
    match chunks.next(file)? {
        Some(second) if second.kind != expected => Err(first.damaged("the chunk is out of place")),
        second => Ok(second.map(|second| (Some(first), second))),
    }
}
