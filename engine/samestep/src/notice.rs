//! What a session tells the program around it.

use std::any::Any;
use std::collections::VecDeque;
use std::convert::Infallible;
use std::fmt;
use std::path::PathBuf;
use std::sync::{Arc, Mutex, MutexGuard, PoisonError};
use std::time::Duration;

use samestep_core::{Seat, Tick, WideSeat};

use crate::event::AnyEvent;
use crate::{ChatLine, Desync, GameEvent, Outcome, Refusal, Stats};

/// Something that happened in a session. `E` is the game's event type.
#[derive(Clone, Debug, PartialEq)]
#[non_exhaustive]
pub enum Notice<E> {
    /// This peer began to play or watch a round.
    #[non_exhaustive]
    Started {
        /// Counts from 1.
        round: u32,
        /// Above 0 for a peer that came in mid-round.
        tick: Tick,
        /// This peer's first seat, unless it only watches.
        seat: Option<Seat>,
        /// The same, for any game.
        wide_seat: Option<WideSeat>,
    },
    /// One of the game's own events was predicted, confirmed or cancelled.
    Event(GameEvent<E>),
    /// A seat changed hands in mid-round. Every peer is told the same tick.
    #[non_exhaustive]
    Roster {
        /// The first tick on which the rules see the change.
        tick: Tick,
        /// Whose seat.
        seat: Seat,
        /// The same, for any game.
        wide_seat: WideSeat,
        /// What happened.
        change: RosterChange,
    },
    /// The others went on without this peer. It catches up and asks for its seat back.
    /// The events of the ticks in between are not announced.
    Dropped,
    /// The others stayed out of reach for the whole grace time, or can't be believed. The peers that
    /// are left here go on as a match of their own. A player who comes back is also told this, if
    /// all that it finds is such a match.
    Split,
    /// The peers' states differed. Those that differ from the majority take over its state and play
    /// on. The fourth time in a minute they close with [`Error::Desync`](crate::Error::Desync) instead.
    Desync(Desync),
    /// A round is over, and every player has confirmed how it ended.
    Finished(RoundResult),
    /// Someone said this. A peer is told its own lines too, and none of a player that it has muted.
    Chat(ChatLine),
    /// The room didn't make a change that this peer [asked for](crate::Session::pause).
    Refused(Refusal),
    /// A round is being recorded to this file.
    Recording(PathBuf),
    /// The recording stopped for this reason. The round goes on.
    RecordingFailed(String),
    /// A desync's report couldn't be written, for this reason.
    ReportFailed(String),
    /// The [seat token's file](crate::SeatToken::open) was damaged or can't be written, as this
    /// says. The session goes on.
    SeatTokenFailed(String),
}

/// What happened to a seat.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum RosterChange {
    /// A new player took it.
    Joined,
    /// Its player left for good.
    Left,
    /// Its player went silent. The seat is kept for them until the next round, and a bot may
    /// [stand in](crate::Room::stand_ins).
    Away,
    /// Its player returned.
    Back,
}

impl fmt::Display for RosterChange {
    fn fmt(&self, out: &mut fmt::Formatter<'_>) -> fmt::Result {
        out.write_str(match self {
            Self::Joined => "joined",
            Self::Left => "left",
            Self::Away => "away",
            Self::Back => "back",
        })
    }
}

/// A finished round, as this peer lived it.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct RoundResult {
    /// Counts from 1.
    pub round: u32,
    /// Whether the room closes after this round.
    pub is_last: bool,
    /// Whether a server ended it early, because all but one had left a ranked round. Its
    /// recordings then stop without an outcome, since the rules would have gone on.
    pub is_forfeit: bool,
    /// What all peers agree on.
    pub outcome: Outcome,
    /// The time since [`Notice::Started`].
    pub duration: Duration,
    /// The figures for that time.
    pub stats: Stats,
}

/// Notices that the program has not yet taken. They are shared with the iterator that takes them,
/// so that it neither borrows the session nor allocates.
pub(crate) struct NoticeQueue<E>(Arc<Mutex<VecDeque<Notice<E>>>>);

impl<E> NoticeQueue<E> {
    /// Keeps memory bounded in a program that never asks for its notices.
    const MAX_WAITING: usize = 1 << 16;

    pub fn new() -> Self {
        Self(Arc::default())
    }

    pub fn push(&mut self, notice: Notice<E>) {
        let mut waiting = self.waiting();
        if waiting.len() == Self::MAX_WAITING {
            waiting.pop_front();
        }
        waiting.push_back(notice);
    }

    pub fn pop(&mut self) -> Option<Notice<E>> {
        self.waiting().pop_front()
    }

    /// Takes one after another. Those that it doesn't get to stay.
    pub fn drain(&self) -> impl Iterator<Item = Notice<E>> + use<E> {
        let mut same = Self(Arc::clone(&self.0));
        std::iter::from_fn(move || same.pop())
    }

    fn waiting(&self) -> MutexGuard<'_, VecDeque<Notice<E>>> {
        self.0.lock().unwrap_or_else(PoisonError::into_inner)
    }
}

/// A [`NoticeQueue`] without its game's type.
pub(crate) struct Notices(Box<dyn AnyQueue>);

trait AnyQueue: Any + Send + Sync {
    fn push(&mut self, notice: Notice<Infallible>);
    fn pop(&mut self) -> Option<Notice<AnyEvent>>;
    fn clear(&mut self);
}

impl Notices {
    pub fn new<E: PartialEq + Send + 'static>() -> Self {
        Self(Box::new(NoticeQueue::<E>::new()))
    }

    /// Any but a game's event.
    pub fn push(&mut self, notice: Notice<Infallible>) {
        self.0.push(notice);
    }

    pub fn pop(&mut self) -> Option<Notice<AnyEvent>> {
        self.0.pop()
    }

    pub fn clear(&mut self) {
        self.0.clear();
    }

    pub fn of<E: 'static>(&mut self) -> &mut NoticeQueue<E> {
        ((&mut *self.0 as &mut dyn Any).downcast_mut()).expect("a session has one type of event")
    }
}

impl<E: PartialEq + Send + 'static> AnyQueue for NoticeQueue<E> {
    fn push(&mut self, notice: Notice<Infallible>) {
        self.push(notice.map_event(|never| match never {}));
    }

    fn clear(&mut self) {
        self.waiting().clear();
    }

    fn pop(&mut self) -> Option<Notice<AnyEvent>> {
        Some(self.pop()?.map_event(AnyEvent::new))
    }
}

impl<E> Notice<E> {
    fn map_event<T>(self, convert: fn(E) -> T) -> Notice<T> {
        match self {
            Notice::Event(event) => Notice::Event(event.map(convert)),
            Notice::Started {
                round,
                tick,
                seat,
                wide_seat,
            } => Notice::Started {
                round,
                tick,
                seat,
                wide_seat,
            },
            Notice::Roster {
                tick,
                seat,
                wide_seat,
                change,
            } => Notice::Roster {
                tick,
                seat,
                wide_seat,
                change,
            },
            Notice::Dropped => Notice::Dropped,
            Notice::Chat(line) => Notice::Chat(line),
            Notice::Refused(cause) => Notice::Refused(cause),
            Notice::Split => Notice::Split,
            Notice::Desync(desync) => Notice::Desync(desync),
            Notice::Finished(result) => Notice::Finished(result),
            Notice::Recording(path) => Notice::Recording(path),
            Notice::RecordingFailed(cause) => Notice::RecordingFailed(cause),
            Notice::ReportFailed(cause) => Notice::ReportFailed(cause),
            Notice::SeatTokenFailed(cause) => Notice::SeatTokenFailed(cause),
        }
    }
}
