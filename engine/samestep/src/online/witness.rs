//! Asks the server what it made of each ranked round. The start of a recording says which round.

use std::collections::VecDeque;
use std::io::{self, Write};
use std::sync::{Arc, Mutex, MutexGuard, PoisonError};
use std::time::Duration;

use web_time::Instant;

use super::{Login, RoomUrl, Verdict};
use crate::Error;
use crate::random::random_bytes;
use crate::relay::{MAX_REQUEST_BYTES, Reply, Request, UPLOAD_END, round_of};
use crate::replay::ReplayError;
use crate::signalling::socket::{Incoming, Socket};

const RETRY_INTERVAL: Duration = Duration::from_secs(2);
/// How long after a round's end the server may be out of reach.
const PATIENCE: Duration = Duration::from_secs(10);

/// Gets the verdict on each round that this peer plays in a ranked room.
///
/// Give its [`recorder`](Self::recorder) to [`Options::record_with`](crate::Options::record_with),
/// and [`poll`](Self::poll) it every frame. The server keeps the room, so a round counts with or
/// without a witness.
pub struct Witness {
    room: RoomUrl,
    login: Login,
    uploads: Arc<Mutex<VecDeque<Upload>>>,
}

/// The question about one round.
struct Upload {
    id: u64,
    request: Request,
    bytes: Vec<u8>,
    attempt: Option<Attempt>,
    failed_at: Option<Instant>,
    ended_at: Option<Instant>,
    verdict: Option<Verdict>,
}

struct Attempt {
    socket: Socket,
    sent: usize,
    has_ended: bool,
}

struct UploadWriter {
    id: u64,
    uploads: Arc<Mutex<VecDeque<Upload>>>,
}

fn lock(uploads: &Mutex<VecDeque<Upload>>) -> MutexGuard<'_, VecDeque<Upload>> {
    uploads.lock().unwrap_or_else(PoisonError::into_inner)
}

impl Witness {
    pub(super) fn new(room: RoomUrl, login: Login) -> Self {
        Self {
            room,
            login,
            uploads: Arc::default(),
        }
    }

    /// The account's name, which its seat has too.
    pub fn name(&self) -> &str {
        &self.login.name
    }

    /// Opens a writer for each round's recording.
    pub fn recorder(&self) -> impl FnMut() -> io::Result<Box<dyn Write + Send>> + Send + use<> {
        let (room, token) = (self.room.room().unwrap_or_default(), &self.login.token);
        let (room, token, uploads) = (room.to_owned(), token.clone(), self.uploads.clone());
        move || {
            let id = u64::from_le_bytes(random_bytes().map_err(io::Error::other)?);
            lock(&uploads).push_back(Upload {
                id,
                request: Request::Testify {
                    room: room.clone(),
                    token: token.clone(),
                    statement: id,
                },
                bytes: Vec::new(),
                attempt: None,
                failed_at: None,
                ended_at: None,
                verdict: None,
            });
            let uploads = uploads.clone();
            Ok(Box::new(UploadWriter { id, uploads }))
        }
    }

    /// Gives one verdict for each recording, oldest first.
    pub fn poll(&mut self) -> Option<Verdict> {
        let mut uploads = lock(&self.uploads);
        (uploads.iter_mut())
            .filter(|upload| upload.verdict.is_none())
            .for_each(|upload| upload.advance(&self.room));
        uploads
            .pop_front_if(|first| first.verdict.is_some())?
            .verdict
    }

    /// Whether a verdict is still to come. It takes as long as the server needs to verify the round.
    pub fn is_waiting(&self) -> bool {
        !lock(&self.uploads).is_empty()
    }
}

impl Upload {
    fn advance(&mut self, room: &RoomUrl) {
        if self
            .failed_at
            .is_some_and(|at| at.elapsed() < RETRY_INTERVAL)
        {
            return;
        }
        let attempt = self.attempt.get_or_insert_with(|| Attempt {
            socket: Socket::open(room, &self.request),
            sent: 0,
            has_ended: false,
        });
        match attempt.advance(&self.bytes, self.ended_at.is_some()) {
            Ok(verdict) => self.verdict = verdict,
            Err(Error::Refused(cause)) => self.verdict = Some(Verdict::Refused(cause)),
            Err(error) if self.ended_at.is_some_and(|at| at.elapsed() > PATIENCE) => {
                self.verdict = Some(Verdict::Unknown(error.to_string()));
            }
            Err(_) => (self.attempt, self.failed_at) = (None, Some(Instant::now())),
        }
    }
}

impl Attempt {
    /// Bounds the work of one poll.
    const MAX_READS: usize = 16;

    fn advance(&mut self, bytes: &[u8], is_whole: bool) -> Result<Option<Verdict>, Error> {
        for piece in bytes[self.sent..].chunks(MAX_REQUEST_BYTES) {
            if !self.socket.send(piece.to_vec()) {
                break;
            }
            self.sent += piece.len();
        }
        if is_whole && self.sent == bytes.len() && !self.has_ended {
            self.has_ended = self.socket.send_text(UPLOAD_END);
        }
        for _ in 0..Self::MAX_READS {
            match self.socket.receive()? {
                Some(Incoming::Reply(Reply::Verdict(verdict))) => return Ok(Some(verdict)),
                Some(_) => {}
                None => break,
            }
        }
        Ok(None)
    }
}

impl UploadWriter {
    fn change(&self, change: impl FnMut(&mut Upload)) {
        let mut uploads = lock(&self.uploads);
        let own = uploads.iter_mut().find(|own| own.id == self.id);
        own.into_iter().for_each(change);
    }
}

impl Write for UploadWriter {
    fn write(&mut self, bytes: &[u8]) -> io::Result<usize> {
        self.change(|upload| {
            if matches!(round_of(&upload.bytes), Ok(None) | Err(ReplayError::Empty)) {
                upload.bytes.extend_from_slice(bytes);
            }
        });
        Ok(bytes.len())
    }

    fn flush(&mut self) -> io::Result<()> {
        Ok(())
    }
}

impl Drop for UploadWriter {
    fn drop(&mut self) {
        self.change(|upload| upload.ended_at = Some(Instant::now()));
    }
}
