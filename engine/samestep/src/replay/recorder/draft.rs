//! Turns a round's ticks into a replay's bytes.

use samestep_core::{State, Tick};

use crate::Outcome;
use crate::desync::Findings;
use crate::replay::format::{
    ChunkWriter, DESYNC, Format, HEADER, Header, KEYFRAME, OUTCOME, SEATING, TICKS,
};
use crate::rows::{Layout, Row};
use crate::seating::{Seating, playing_seats};
use crate::seats::SeatSet;
use crate::timeline::{Digest, Snapshot};

pub(crate) struct Draft {
    chunks: ChunkWriter,
    format: Format,
    layout: Layout,
    rows: Vec<Row>,
    tick: Tick,
    digest: Digest,
    /// Half a second's worth: the most that a crash can take from the file.
    ticks_per_chunk: usize,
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
            chunks,
            format: *format,
            layout,
            rows: Vec::new(),
            tick,
            digest,
            ticks_per_chunk: header.tick_rate as usize / 2,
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
        match self.format {
            Format::Narrow => self.push(SEATING, &seating.narrow()),
            Format::Wide => self.push(SEATING, seating),
        }
        self.layout.seats = playing_seats(seating);
    }

    /// Whether `keyframe` is the state that the ticks so far lead to.
    pub fn is_at(&self, keyframe: &Snapshot) -> bool {
        (keyframe.tick, keyframe.digest) == (self.tick, self.digest)
    }

    pub fn push_keyframe(&mut self, keyframe: &Snapshot) {
        self.push(KEYFRAME, keyframe);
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
