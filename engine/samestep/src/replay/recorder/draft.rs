//! Turns a round's ticks into a replay's bytes.

use samestep_core::{State, Tick};

use crate::Outcome;
use crate::desync::Findings;
use crate::patch::{PageIndex, Patch};
use crate::replay::format::{
    CHAT, COMMANDS, ChunkWriter, DESYNC, Format, HEADER, Header, KEYFRAME, Keyframe, LAYOUTS,
    Layouts, MAX_FILE_BYTES, OUTCOME, PATCHED_KEYFRAME, SEAT_DETAILS, SEATING, Said, SeatBasics,
    SeatDetails, TICKS,
};
use crate::rows::{Layout, Row, RunCommands};
use crate::seat_key::SeatKey;
use crate::seating::{Seating, playing_seats};
use crate::seats::{SeatMap, SeatSet};
use crate::timeline::{AnyState, Digest, Snapshot};

/// Past this no keyframe is added, so that a large state can't make the file too long to open.
const MAX_BYTES_WITH_KEYFRAMES: u64 = MAX_FILE_BYTES / 2;

/// Past this much chat, a round's is no longer recorded.
const MAX_CHAT_BYTES: u64 = 1 << 20;

pub(crate) struct Draft {
    chat_bytes: u64,
    chunks: ChunkWriter,
    format: Format,
    layout: Layout,
    rows: Vec<Row>,
    tick: Tick,
    digest: Digest,
    /// Half a second's worth: the most that a crash can take from the file.
    ticks_per_chunk: usize,
    /// Where the file has the pages of the last keyframe.
    pages: PageIndex,
}

impl Draft {
    pub fn new((format, header): &(Format, Header), seating: &Seating) -> Self {
        let mut chunks = ChunkWriter::new(*format);
        chunks.push(HEADER, |out| header.encode(out));
        let (tick, digest) = header
            .snapshot
            .as_ref()
            .map(|start| (start.tick, start.digest))
            .unwrap_or_default();
        let layout = Layout {
            seats: SeatSet::default(),
            input_bytes: header.input_bytes.into(),
        };
        let mut draft = Self {
            chat_bytes: 0,
            chunks,
            format: *format,
            layout,
            rows: Vec::new(),
            tick,
            digest,
            ticks_per_chunk: header.tick_rate as usize / 2,
            pages: PageIndex::default(),
        };
        draft.push_seating(seating);
        draft
    }

    pub fn push_tick(&mut self, row: &Row, digest: Digest) {
        self.rows.push(row.clone());
        (self.tick, self.digest) = (self.tick + 1, digest);
        if self.rows.len() >= self.ticks_per_chunk {
            self.end_ticks();
        }
    }

    pub fn push_seating(&mut self, seating: &Seating) {
        let (mut basics, mut details) = (SeatMap::default(), SeatMap::default());
        for (seat, holder) in seating.iter() {
            basics[seat] = Some(SeatBasics {
                name: holder.name.clone(),
                pick: holder.pick,
                is_bot: holder.is_bot,
                is_away: holder.is_away,
            });
            let rest = SeatDetails {
                is_stand_in: holder.is_stand_in,
                key: Some(holder.key)
                    .filter(|&key| holder.is_person() && key != SeatKey::default()),
                profile: holder.profile.clone(),
            };
            if rest != SeatDetails::default() {
                details[seat] = Some(rest);
            }
        }
        if details != SeatMap::default() {
            self.push(SEAT_DETAILS, &details);
        }
        match self.format {
            Format::Narrow => self.push(SEATING, &basics.narrow()),
            Format::Wide => self.push(SEATING, &basics),
        }
        self.layout.seats = playing_seats(seating);
    }

    /// The tick and the digest that the ticks so far lead to.
    pub fn end(&self) -> (Tick, Digest) {
        (self.tick, self.digest)
    }

    /// Adds the state at the [end](Self::end), unless it or the file is too large.
    pub fn push_keyframe(&mut self, state: &dyn AnyState) {
        self.end_ticks();
        let fresh_start = self.chunks.len + Keyframe::STATE_OFFSET as u64;
        if fresh_start <= MAX_BYTES_WITH_KEYFRAMES
            && let Some((state, pages)) = Patch::with_index(state, &self.pages, fresh_start as u32)
        {
            self.pages = pages;
            let (tick, digest) = self.end();
            if state.is_whole() {
                let state = state.fresh;
                self.push(
                    KEYFRAME,
                    &Snapshot {
                        tick,
                        digest,
                        state,
                    },
                );
            } else {
                self.push(
                    PATCHED_KEYFRAME,
                    &Keyframe {
                        tick,
                        digest,
                        state,
                    },
                );
            }
        }
    }

    pub fn push_chat(&mut self, said: &Said) {
        if self.chat_bytes < MAX_CHAT_BYTES {
            self.end_ticks();
            let before = self.chunks.len;
            self.push(CHAT, said);
            self.chat_bytes += self.chunks.len - before;
        }
    }

    pub(in crate::replay) fn push_layouts(&mut self, layouts: &Layouts) {
        self.push(LAYOUTS, layouts);
    }

    pub fn push_outcome(&mut self, outcome: &Outcome) {
        self.push(OUTCOME, outcome);
    }

    pub fn push_findings(&mut self, findings: Findings) {
        match self.format {
            Format::Narrow => self.push(DESYNC, &findings.map_seats(|seats| seats.bits() as u8)),
            Format::Wide => self.push(DESYNC, &findings),
        }
    }

    fn push(&mut self, kind: u8, body: &impl State) {
        self.end_ticks();
        self.chunks.push(kind, |out| body.encode(out));
    }

    /// Puts the waiting ticks in a chunk.
    pub fn end_ticks(&mut self) {
        let mut commands = RunCommands::default();
        (self.rows.iter().enumerate())
            .for_each(|(place, row)| commands.add(place, row, self.layout.seats));
        if !commands.is_empty() {
            self.chunks.push(COMMANDS, |out| commands.write(out));
        }
        if !self.rows.is_empty() {
            self.chunks.push(TICKS, |out| {
                self.digest.encode(out);
                self.layout.write(self.rows.drain(..), out, usize::MAX);
            });
        }
    }

    /// The whole chunks that haven't been taken yet.
    pub fn bytes(&mut self) -> &mut Vec<u8> {
        &mut self.chunks.bytes
    }
}
