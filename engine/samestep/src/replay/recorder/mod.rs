//! Writes a round's stable ticks as they come.

mod draft;
mod file;

use std::io::{self, Write};
use std::path::PathBuf;

use super::format::{Format, Header};
use crate::notice::Notices;
use crate::rows::Row;
use crate::seating::Seating;
use crate::timeline::{Digest, Snapshot};
use crate::{Notice, Outcome};
pub(crate) use draft::Draft;
use file::BackgroundWriter;
pub(crate) use file::create_unused;

type Writer = Box<dyn Write + Send>;

pub(crate) enum Destination {
    File(PathBuf),
    Custom(Box<dyn FnMut() -> io::Result<Writer> + Send>),
}

impl Destination {
    fn open(&mut self) -> Result<Sink, String> {
        match self {
            Self::Custom(open) => open()
                .map(Sink::Custom)
                .map_err(|cause| failure("the replay", &cause)),
            Self::File(path) => create_unused(path)
                .and_then(|(path, file)| Ok(Sink::File(path, BackgroundWriter::start(file)?)))
                .map_err(|cause| failure(path.display(), &cause)),
        }
    }
}

enum Sink {
    File(PathBuf, BackgroundWriter),
    Custom(Writer),
}

impl Sink {
    fn write(&mut self, bytes: &[u8], is_last: bool) -> Result<(), String> {
        match self {
            Self::File(path, writer) => {
                let written = writer
                    .write(bytes)
                    .and_then(|()| if is_last { writer.finish() } else { Ok(()) });
                written.map_err(|cause| failure(path.display(), &cause))
            }
            Self::Custom(writer) => writer
                .write_all(bytes)
                .and_then(|()| writer.flush())
                .map_err(|cause| failure("the replay", &cause)),
        }
    }
}

pub(crate) fn failure(what: impl std::fmt::Display, cause: &io::Error) -> String {
    format!("can't write {what}: {cause}")
}

/// A failure is announced once and ends that recording of the round. It never reaches the match.
pub(crate) struct Recorder {
    destinations: Vec<Destination>,
    recording: Option<(Draft, Vec<Sink>)>,
    /// Waits until its tick is stable.
    keyframe: Option<Snapshot>,
}

impl Recorder {
    pub fn new(destinations: Vec<Destination>) -> Self {
        Self {
            destinations,
            recording: None,
            keyframe: None,
        }
    }

    pub fn open<E>(
        &mut self,
        header: &(Format, Header),
        seating: &Seating,
        notices: &mut Notices<E>,
    ) {
        self.close(notices);
        let mut sinks = Vec::new();
        for destination in &mut self.destinations {
            match destination.open() {
                Ok(sink) => {
                    if let Sink::File(path, _) = &sink {
                        notices.push(Notice::Recording(path.clone()));
                    }
                    sinks.push(sink);
                }
                Err(cause) => notices.push(Notice::RecordingFailed(cause)),
            }
        }
        if !sinks.is_empty() {
            self.recording = Some((Draft::new(header, seating), sinks));
            self.write(false, notices, |_| {});
        }
    }

    pub fn push_seating<E>(&mut self, seating: &Seating, notices: &mut Notices<E>) {
        self.write(false, notices, |draft| draft.push_seating(seating));
    }

    /// Keeps a confirmed state, to be written if the stable ticks turn out to lead to it.
    pub fn offer_keyframe(&mut self, keyframe: Option<Snapshot>) {
        self.keyframe = keyframe;
    }

    pub fn push_tick<E>(&mut self, row: &Row, digest: Digest, notices: &mut Notices<E>) {
        let mut keyframe = self.keyframe.take();
        self.write(false, notices, |draft| {
            draft.push_tick(row, digest);
            if let Some(keyframe) = keyframe.take_if(|keyframe| draft.is_at(keyframe)) {
                draft.push_keyframe(&keyframe);
            }
        });
        self.keyframe = keyframe;
    }

    pub fn finish<E>(&mut self, outcome: &Outcome, notices: &mut Notices<E>) {
        self.write(true, notices, |draft| draft.push_outcome(outcome));
    }

    pub fn close<E>(&mut self, notices: &mut Notices<E>) {
        self.write(true, notices, Draft::end_ticks);
    }

    fn write<E>(&mut self, is_last: bool, notices: &mut Notices<E>, add: impl FnOnce(&mut Draft)) {
        let Some((draft, sinks)) = &mut self.recording else {
            return;
        };
        add(draft);
        if draft.bytes().is_empty() && !is_last {
            return;
        }
        sinks.retain_mut(|sink| {
            let written = sink.write(draft.bytes(), is_last);
            written
                .map_err(|cause| notices.push(Notice::RecordingFailed(cause)))
                .is_ok()
        });
        draft.bytes().clear();
        if is_last || sinks.is_empty() {
            self.recording = None;
        }
    }
}

impl Drop for Recorder {
    fn drop(&mut self) {
        self.close(&mut Notices::<()>::new());
    }
}
