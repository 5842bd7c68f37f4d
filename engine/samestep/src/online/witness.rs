//! Asks the server what it made of each ranked round. The start of a recording says which round.

use std::collections::VecDeque;
use std::io::{self, Write};
use std::sync::{Arc, Mutex, MutexGuard, PoisonError};
use std::time::Duration;

use web_time::Instant;

use super::{RoomUrl, Verdict};
use crate::Error;
use crate::relay::{Reply, Request, round_of};
use crate::replay::ReplayError;
use crate::signalling::socket::{Incoming, Socket};

const RETRY_INTERVAL: Duration = Duration::from_secs(1);
/// How long the server may be out of reach, as when it restarts.
const PATIENCE: Duration = Duration::from_secs(20);
/// Bounds the work of one poll.
const MAX_READS: usize = 16;

/// Gets the verdict on each round that this peer plays in a ranked room.
///
/// Give its [`recorder`](Self::recorder) to [`Options::record_with`](crate::Options::record_with),
/// and [`poll`](Self::poll) it every frame. The server keeps the room, so a round counts with or
/// without a witness.
pub struct Witness {
    room: RoomUrl,
    name: String,
    questions: Questions,
}

/// Oldest first. Only the last may be about a round that is still being recorded.
type Questions = Arc<Mutex<VecDeque<Question>>>;

#[derive(Default)]
struct Question {
    round: Option<[u8; 32]>,
    has_ended: bool,
    socket: Option<Socket>,
    /// The first failure since the server was last heard, and the newest.
    failures: Option<[Instant; 2]>,
}

struct RoundWriter {
    /// The recording's start, until its header is whole.
    start: Option<Vec<u8>>,
    questions: Questions,
}

fn lock(questions: &Questions) -> MutexGuard<'_, VecDeque<Question>> {
    questions.lock().unwrap_or_else(PoisonError::into_inner)
}

impl Witness {
    pub(super) fn new(room: RoomUrl, name: String) -> Self {
        Self {
            room,
            name,
            questions: Arc::default(),
        }
    }

    /// The account's name, which its seat has too.
    pub fn name(&self) -> &str {
        &self.name
    }

    /// Opens a writer for each round's recording.
    pub fn recorder(&self) -> impl FnMut() -> io::Result<Box<dyn Write + Send>> + Send + use<> {
        let questions = self.questions.clone();
        move || {
            lock(&questions).push_back(Question::default());
            Ok(Box::new(RoundWriter {
                start: Some(Vec::new()),
                questions: questions.clone(),
            }))
        }
    }

    /// Gives one verdict for each recording, oldest first.
    pub fn poll(&mut self) -> Option<Verdict> {
        let mut questions = lock(&self.questions);
        let verdict = (questions.front_mut().filter(|it| it.has_ended))?.advance(&self.room)?;
        questions.pop_front();
        Some(verdict)
    }

    /// Whether a verdict is still to come. It takes as long as the server needs to verify the round.
    pub fn is_waiting(&self) -> bool {
        !lock(&self.questions).is_empty()
    }
}

impl Question {
    /// Only the server's verdict says that a round doesn't count. Its refusal of the question doesn't.
    fn advance(&mut self, room: &RoomUrl) -> Option<Verdict> {
        let Some(round) = self.round else {
            return Some(Verdict::Unknown("the recording has no header".into()));
        };
        if (self.failures).is_some_and(|[_, last]| last.elapsed() < RETRY_INTERVAL) {
            return None;
        }
        self.ask(room, round).unwrap_or_else(|error| {
            let (now, first) = (Instant::now(), self.failures.map(|[first, _]| first));
            (self.socket, self.failures) = (None, Some([first.unwrap_or(now), now]));
            (now - first? > PATIENCE).then(|| Verdict::Unknown(error.to_string()))
        })
    }

    fn ask(&mut self, url: &RoomUrl, round: [u8; 32]) -> Result<Option<Verdict>, Error> {
        let socket = self.socket.get_or_insert_with(|| {
            let room = url.room().unwrap_or_default().to_owned();
            Socket::open(url, &Request::Verdict { room, round })
        });
        for _ in 0..MAX_READS {
            match socket.receive()? {
                Some(Incoming::Reply(Reply::Verdict(verdict))) => return Ok(Some(verdict)),
                Some(_) => self.failures = None,
                None => break,
            }
        }
        Ok(None)
    }
}

impl RoundWriter {
    fn change(&self, change: impl FnOnce(&mut Question)) {
        (lock(&self.questions).iter_mut().find(|it| !it.has_ended)).map(change);
    }
}

impl Write for RoundWriter {
    fn write(&mut self, bytes: &[u8]) -> io::Result<usize> {
        if let Some(mut start) = self.start.take() {
            start.extend_from_slice(bytes);
            match round_of(&start) {
                Ok(None) | Err(ReplayError::Empty) => self.start = Some(start),
                read => self.change(|question| question.round = read.ok().flatten()),
            }
        }
        Ok(bytes.len())
    }

    fn flush(&mut self) -> io::Result<()> {
        Ok(())
    }
}

impl Drop for RoundWriter {
    fn drop(&mut self) {
        self.change(|question| question.has_ended = true);
    }
}
