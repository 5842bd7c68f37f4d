//! Writes a round's stable ticks as they come.

use std::fs::{self, File};
use std::io::{self, Write};
use std::path::{Path, PathBuf};

use samestep_core::State;

use super::format::{ChunkWriter, HEADER, Header, OUTCOME, SEATING, TICKS};
use crate::notice::Notices;
use crate::room::{Seating, playing_seats, roster};
use crate::rows::{Layout, Row, SeatSet};
use crate::timeline::Digest;
use crate::{Notice, Outcome};

type Sink = Box<dyn Write + Send>;

pub(crate) enum Destination {
    File(PathBuf),
    Custom(Box<dyn FnMut() -> io::Result<Sink> + Send>),
}

/// A failure is announced once and ends the round's recording. It never reaches the match.
pub(crate) struct Recorder {
    destination: Option<Destination>,
    recording: Option<Recording>,
}

struct Recording {
    sink: Sink,
    /// What to call the sink in a message.
    label: String,
    chunks: ChunkWriter,
    layout: Layout,
    rows: Vec<Row>,
    digest: Digest,
    /// Half a second's worth: the most that a crash can take from the file.
    ticks_per_chunk: usize,
}

impl Recorder {
    pub fn new(destination: Option<Destination>) -> Self {
        Self {
            destination,
            recording: None,
        }
    }

    pub fn open<E>(&mut self, header: &Header, seating: Seating, notices: &mut Notices<E>) {
        self.close(notices);
        let (label, sink) = match &mut self.destination {
            None => return,
            Some(Destination::Custom(open)) => ("the replay".to_owned(), open()),
            Some(Destination::File(path)) => match create_unused(path) {
                Ok((path, file)) => {
                    let label = path.display().to_string();
                    notices.push(Notice::Recording(path));
                    (label, Ok(Box::new(file) as Sink))
                }
                Err(cause) => (path.display().to_string(), Err(cause)),
            },
        };
        let sink = match sink {
            Ok(sink) => sink,
            Err(cause) => return notices.push(failure(&label, &cause)),
        };
        let mut chunks = ChunkWriter::new();
        chunks.push(HEADER, |out| header.encode(out));
        self.recording = Some(Recording {
            sink,
            label,
            chunks,
            layout: Layout {
                seats: SeatSet::default(),
                input_bytes: header.input_bytes.into(),
            },
            rows: Vec::new(),
            digest: Digest::default(),
            ticks_per_chunk: header.tick_rate as usize / 2,
        });
        self.push_seating(seating, notices);
    }

    pub fn push_seating<E>(&mut self, seating: Seating, notices: &mut Notices<E>) {
        self.write(notices, |recording| {
            recording.chunks.push(SEATING, |out| seating.encode(out));
            recording.layout.seats = playing_seats(&roster(&seating));
        });
    }

    pub fn push_tick<E>(&mut self, row: &Row, digest: Digest, notices: &mut Notices<E>) {
        let Some(recording) = &mut self.recording else {
            return;
        };
        recording.rows.push(*row);
        recording.digest = digest;
        if recording.rows.len() >= recording.ticks_per_chunk {
            self.write(notices, |_| {});
        }
    }

    pub fn finish<E>(&mut self, outcome: &Outcome, notices: &mut Notices<E>) {
        self.write(notices, |recording| {
            recording.chunks.push(OUTCOME, |out| outcome.encode(out))
        });
        self.recording = None;
    }

    pub fn close<E>(&mut self, notices: &mut Notices<E>) {
        self.write(notices, |_| {});
        self.recording = None;
    }

    /// Writes the waiting ticks, and then the chunks that `add` makes.
    fn write<E>(&mut self, notices: &mut Notices<E>, add: impl FnOnce(&mut Recording)) {
        let Some(recording) = &mut self.recording else {
            return;
        };
        if !recording.rows.is_empty() {
            recording.chunks.push(TICKS, |out| {
                recording.digest.encode(out);
                recording
                    .layout
                    .write(recording.rows.drain(..), out, usize::MAX);
            });
        }
        add(recording);
        let written = recording
            .sink
            .write_all(&recording.chunks.bytes)
            .and_then(|()| recording.sink.flush());
        recording.chunks.bytes.clear();
        if let Err(cause) = written {
            notices.push(failure(&recording.label, &cause));
            self.recording = None;
        }
    }
}

impl Drop for Recorder {
    fn drop(&mut self) {
        self.close(&mut Notices::<()>::new());
    }
}

fn failure<E>(label: &str, cause: &io::Error) -> Notice<E> {
    Notice::RecordingFailed(format!("can't write {label}: {cause}"))
}

/// Creates `path`, or if that exists `name-2.ext`, `name-3.ext` and so on.
fn create_unused(path: &Path) -> io::Result<(PathBuf, File)> {
    if path.is_dir() {
        return Err(io::ErrorKind::IsADirectory.into());
    }
    if let Some(folder) = path.parent() {
        fs::create_dir_all(folder)?;
    }
    let mut candidate = path.to_owned();
    for number in 2..100_000 {
        match File::create_new(&candidate) {
            Err(cause) if cause.kind() == io::ErrorKind::AlreadyExists => {}
            created => return Ok((candidate, created?)),
        }
        let mut name = path.file_stem().unwrap_or_default().to_owned();
        name.push(format!("-{number}"));
        candidate = path
            .with_file_name(name)
            .with_added_extension(path.extension().unwrap_or_default());
    }
    Err(io::ErrorKind::AlreadyExists.into())
}
