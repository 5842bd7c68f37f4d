//! Writes a round's stable ticks as they come.

mod draft;
mod file;

use std::collections::VecDeque;
use std::fs::File;
use std::io::{self, Write};
use std::path::PathBuf;
use std::sync::Arc;
use std::thread::JoinHandle;

use samestep_core::Tick;

use super::format::{Format, Header, Said};
use crate::exclusive::Exclusive;
use crate::notice::Notices;
use crate::rows::Row;
use crate::seating::Seating;
use crate::system::sync_file;
use crate::timeline::{Digest, SharedState};
use crate::{Notice, Outcome};
pub(crate) use draft::Draft;
use file::BackgroundWriter;
pub(crate) use file::create_unused;

/// The most of a lobby's lines that begin the next round's recording.
const MAX_LOBBY_LINES: usize = 64;

type Writer = Box<dyn Write + Send>;

pub(crate) enum Destination {
    File(PathBuf),
    Custom(Exclusive<Box<dyn FnMut() -> io::Result<Writer> + Send>>),
}

impl Destination {
    fn open(&mut self) -> Result<Sink, String> {
        match self {
            Self::Custom(open) => open.get_mut()()
                .map(|writer| Sink::Custom(Exclusive::new(writer)))
                .map_err(|cause| failure("the replay", &cause)),
            Self::File(path) => create_unused(path)
                .map(|(path, file)| (path, Arc::new(file)))
                .and_then(|(path, file)| {
                    Ok(Sink::File(
                        path,
                        file.clone(),
                        BackgroundWriter::start(file)?,
                    ))
                })
                .map_err(|cause| failure(path.display(), &cause)),
        }
    }
}

enum Sink {
    File(PathBuf, Arc<File>, BackgroundWriter),
    Custom(Exclusive<Writer>),
}

impl Sink {
    fn write(&mut self, bytes: &[u8], is_last: bool) -> Result<(), String> {
        match self {
            Self::File(path, _, writer) => {
                let written = writer
                    .write(bytes)
                    .and_then(|()| if is_last { writer.finish() } else { Ok(()) });
                written.map_err(|cause| failure(path.display(), &cause))
            }
            Self::Custom(writer) => (writer.get_mut().write_all(bytes))
                .and_then(|()| writer.get_mut().flush())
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
    /// Said while nothing was being recorded.
    lobby_chat: VecDeque<Said>,
    /// Waits until its tick is stable.
    keyframe: Option<((Tick, Digest), SharedState)>,
    /// Finished files on their way to the disk, which can take too long for a tick to wait.
    syncs: Vec<JoinHandle<Result<(), String>>>,
}

impl Recorder {
    pub fn new(destinations: Vec<Destination>) -> Self {
        Self {
            destinations,
            recording: None,
            lobby_chat: VecDeque::new(),
            keyframe: None,
            syncs: Vec::new(),
        }
    }

    pub fn open(&mut self, header: &(Format, Header), seating: &Seating, notices: &mut Notices) {
        self.close(notices);
        self.await_syncs(JoinHandle::is_finished, notices);
        let mut sinks = Vec::new();
        for destination in &mut self.destinations {
            match destination.open() {
                Ok(sink) => {
                    if let Sink::File(path, ..) = &sink {
                        notices.push(Notice::Recording(path.clone()));
                    }
                    sinks.push(sink);
                }
                Err(cause) => notices.push(Notice::RecordingFailed(cause)),
            }
        }
        if !sinks.is_empty() {
            self.recording = Some((Draft::new(header, seating), sinks));
            let lines = std::mem::take(&mut self.lobby_chat);
            self.write(false, notices, |draft| {
                lines.iter().for_each(|said| draft.push_chat(said))
            });
        }
    }

    pub fn push_chat(&mut self, said: Said, notices: &mut Notices) {
        if self.recording.is_some() {
            return self.write(false, notices, |draft| draft.push_chat(&said));
        }
        if self.lobby_chat.len() == MAX_LOBBY_LINES {
            self.lobby_chat.pop_front();
        }
        self.lobby_chat.push_back(said);
    }

    pub fn push_seating(&mut self, seating: &Seating, notices: &mut Notices) {
        self.write(false, notices, |draft| draft.push_seating(seating));
    }

    /// Keeps a confirmed state, to be written if the stable ticks turn out to lead to it.
    pub fn offer_keyframe(&mut self, at: (Tick, Digest), state: SharedState) {
        self.keyframe = Some((at, state));
    }

    pub fn push_tick(&mut self, row: &Row, digest: Digest, notices: &mut Notices) {
        let mut keyframe = self.keyframe.take();
        self.write(false, notices, |draft| {
            draft.push_tick(row, digest);
            if let Some((_, state)) = keyframe.take_if(|(at, _)| *at == draft.end()) {
                draft.push_keyframe(&*state);
            }
        });
        self.keyframe = keyframe;
    }

    pub fn finish(&mut self, outcome: &Outcome, notices: &mut Notices) {
        self.write(true, notices, |draft| draft.push_outcome(outcome));
    }

    /// Closes the recording, and waits until all files are on the disk.
    pub fn shut(&mut self, notices: &mut Notices) {
        self.close(notices);
        self.await_syncs(|_| true, notices);
    }

    /// Has a finished file outlast a power cut.
    pub fn sync(&mut self, path: PathBuf, file: Arc<File>) {
        let sync = move || sync_file(&file, &path).map_err(|cause| failure(path.display(), &cause));
        // Without a thread the system syncs it in its own time.
        self.syncs.extend(std::thread::Builder::new().spawn(sync));
    }

    fn await_syncs(
        &mut self,
        is_due: fn(&JoinHandle<Result<(), String>>) -> bool,
        notices: &mut Notices,
    ) {
        for sync in self.syncs.extract_if(.., |sync| is_due(sync)) {
            if let Ok(Err(cause)) = sync.join() {
                notices.push(Notice::RecordingFailed(cause));
            }
        }
    }

    pub fn close(&mut self, notices: &mut Notices) {
        self.write(true, notices, Draft::end_ticks);
    }

    fn write(&mut self, is_last: bool, notices: &mut Notices, add: impl FnOnce(&mut Draft)) {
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
        let ended = (self.recording).take_if(|(_, sinks)| is_last || sinks.is_empty());
        for sink in ended.into_iter().flat_map(|(_, sinks)| sinks) {
            if let Sink::File(path, file, _) = sink {
                self.sync(path, file);
            }
        }
    }
}

impl Drop for Recorder {
    fn drop(&mut self) {
        self.shut(&mut Notices::new::<()>());
    }
}
