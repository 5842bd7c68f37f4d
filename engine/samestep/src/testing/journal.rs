//! Everything that one simulated peer told its program, checked as it comes.

use std::collections::HashSet;
use std::io::{self, Write};
use std::sync::{Arc, Mutex, PoisonError};
use std::time::Duration;

use samestep_core::{Tick, WideSeat};

use crate::event::AnyEvent;
use crate::session::AnySession;
use crate::{
    Desync, Error, EventId, EventStatus, GameEvent, Notice, Phase, RosterChange, RoundResult,
};

/// The recordings of one peer. Writing adds to the last.
#[derive(Clone, Default)]
pub(super) struct Tapes(Arc<Mutex<Vec<Vec<u8>>>>);

impl Tapes {
    pub fn start_next(&self) -> Self {
        self.0
            .lock()
            .unwrap_or_else(PoisonError::into_inner)
            .push(Vec::new());
        self.clone()
    }

    fn count(&self) -> usize {
        self.0.lock().unwrap_or_else(PoisonError::into_inner).len()
    }

    /// Whether the session still holds the writer of the last.
    fn is_open(&self) -> bool {
        // The journal holds one handle, and the session another to make writers from.
        Arc::strong_count(&self.0) > 2
    }

    pub fn all(&self) -> Vec<Vec<u8>> {
        self.0
            .lock()
            .unwrap_or_else(PoisonError::into_inner)
            .clone()
    }
}

impl Write for Tapes {
    fn write(&mut self, bytes: &[u8]) -> io::Result<usize> {
        let mut tapes = self.0.lock().unwrap_or_else(PoisonError::into_inner);
        tapes
            .last_mut()
            .ok_or(io::ErrorKind::NotFound)?
            .write(bytes)
    }

    fn flush(&mut self) -> io::Result<()> {
        Ok(())
    }
}

pub(super) struct Journal {
    pub tapes: Tapes,
    pub seat: Option<WideSeat>,
    pub starts: usize,
    pub results: Vec<RoundResult>,
    pub roster_changes: Vec<(Tick, WideSeat, RosterChange)>,
    pub confirmed_events: Vec<(Tick, AnyEvent)>,
    /// How many of those came before its first start, while it was an applicant.
    pub early_events: usize,
    pub open_events: HashSet<EventId>,
    #[cfg(test)]
    pub first_event: Option<EventId>,
    pub mishandled_event: Option<Tick>,
    pub drops: u32,
    pub was_carried: bool,
    pub was_member: bool,
    pub split_at: Option<Duration>,
    /// When it last got its seat, last looked at who plays, and began to leave.
    pub seated_at: Duration,
    pub acquainted_at: Duration,
    pub left_at: Option<Duration>,
    pub branch: u32,
    /// The branch of each tape. A guest can go over from one branch to another.
    pub tape_branches: Vec<u32>,
    was_recording: bool,
    pub desyncs: Vec<Desync>,
    pub error: Option<Error>,
    /// The tick in view, and when it came.
    pub shown: (Tick, Duration),
    pub longest_stall: Duration,
    pub longest_command: Option<Duration>,
    /// The time that it played, multiplied by the number of other peers that did.
    pub link_time: Duration,
}

impl Journal {
    pub fn new(tapes: Tapes) -> Self {
        Self {
            tapes,
            seat: None,
            starts: 0,
            results: Vec::new(),
            roster_changes: Vec::new(),
            confirmed_events: Vec::new(),
            early_events: 0,
            open_events: HashSet::new(),
            #[cfg(test)]
            first_event: None,
            mishandled_event: None,
            drops: 0,
            was_carried: false,
            was_member: false,
            split_at: None,
            seated_at: Duration::ZERO,
            acquainted_at: Duration::ZERO,
            left_at: None,
            branch: 0,
            tape_branches: Vec::new(),
            was_recording: false,
            desyncs: Vec::new(),
            error: None,
            shown: Default::default(),
            longest_stall: Duration::ZERO,
            longest_command: None,
            link_time: Duration::ZERO,
        }
    }

    pub fn observe(&mut self, session: &mut AnySession, now: Duration) {
        let rounds = self.results.len();
        while let Some(notice) = session.next_notice() {
            match notice {
                Notice::Started {
                    tick,
                    wide_seat: seat,
                    ..
                } => {
                    (self.starts, self.seat, self.shown) = (self.starts + 1, seat, (tick, now));
                }
                Notice::Event(event) => self.note_event(event),
                Notice::Roster {
                    tick,
                    wide_seat: seat,
                    change,
                    ..
                } => self.roster_changes.push((tick, seat, change)),
                Notice::Dropped => self.drops += 1,
                Notice::Split => self.split_at = self.split_at.or(Some(now)),
                Notice::Desync(desync) => self.desyncs.push(desync),
                Notice::Finished(result) => self.results.push(result),
                Notice::Recording(_)
                | Notice::Chat(_)
                | Notice::Refused(_)
                | Notice::RecordingFailed(_)
                | Notice::ReportFailed(_)
                | Notice::SeatTokenFailed(_) => {}
            }
        }
        self.branch = session.branch();
        self.was_carried |= session.is_carried();
        self.was_member |= session.is_member();
        // The last tape that we knew of follows us to another branch, unless it was closed before.
        let goes_on = self.tapes.is_open() && self.tapes.count() == self.tape_branches.len();
        if let Some(last) = self.tape_branches.last_mut()
            && (goes_on || (self.was_recording && self.results.len() > rounds))
        {
            *last = self.branch;
        }
        self.tape_branches.resize(self.tapes.count(), self.branch);
        self.was_recording = self.tapes.is_open();
        self.longest_command = self.longest_command.max(session.stats().longest_command);
        if session.paused().is_some() {
            self.shown.1 = now;
        }
        match session.phase() {
            Phase::Connecting | Phase::Watching => self.seated_at = now,
            Phase::Leaving | Phase::Closed => _ = self.left_at.get_or_insert(now),
            _ => {}
        }
        if let Some(tick) = session
            .view()
            .map(|view| view.tick())
            .filter(|&tick| tick != self.shown.0)
        {
            if self.seat.is_some() && self.starts > self.results.len() {
                self.longest_stall = self.longest_stall.max(now - self.shown.1);
            }
            self.shown = (tick, now);
        }
    }

    fn note_event(&mut self, event: GameEvent<AnyEvent>) {
        #[cfg(test)]
        self.first_event.get_or_insert(event.id);
        let is_in_order = match (event.status, event.is_new) {
            (EventStatus::Predicted, true) => self.open_events.insert(event.id),
            (EventStatus::Confirmed, true) => !self.open_events.contains(&event.id),
            (EventStatus::Confirmed | EventStatus::Cancelled, false) => {
                self.open_events.remove(&event.id)
            }
            _ => false,
        };
        if !is_in_order {
            self.mishandled_event.get_or_insert(event.tick);
        }
        if event.status == EventStatus::Confirmed {
            self.confirmed_events.push((event.tick, event.value));
            self.early_events += usize::from(self.starts == 0);
        }
    }
}
