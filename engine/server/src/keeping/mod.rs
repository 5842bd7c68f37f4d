//! Rooms that this server keeps. Each has a thread, so that heavy rules hold up no other room, and a
//! panic in them ends only their own.

mod line;
mod thread;

use std::sync::{Arc, mpsc};

use samestep::keeper::RankedRound;
use samestep::relay::{ClientId, Relay, RelayCounters, Ticket};
use tokio::sync::mpsc::UnboundedReceiver;

use crate::names::Name;
use crate::refusal::Refusal;
use line::Line;
pub use line::Lines;
pub use thread::{Runner, runner};
use thread::{Start, Visit};

/// Datagrams that wait for a keeper's next tick: half a second's worth of 128 players'.
const MAX_WAITING: usize = 4096;

/// Its keeper stops when this is dropped, or when the ranked round that is running then has ended.
pub struct KeptRoom {
    relay: Arc<Relay>,
    visits: mpsc::Sender<Visit>,
}

/// A client's connection, as its keeper knows of it until this is dropped.
pub struct Visitor<'a> {
    room: &'a KeptRoom,
    lines: &'a Lines,
    line: Arc<Line>,
}

impl KeptRoom {
    /// Also returns the room's relay, and where its ranked rounds come out.
    pub fn open(
        keep: &Runner,
        founder: ClientId,
        (is_ranked, is_wide): (bool, bool),
        counters: Arc<RelayCounters>,
    ) -> Result<(Self, Arc<Relay>, UnboundedReceiver<RankedRound>), Refusal> {
        let (to_keeper, mail) = tokio::sync::mpsc::channel(MAX_WAITING);
        let relay = Arc::new(Relay::new(counters, is_wide, Some(to_keeper)));
        let ((visits, visited), (rounds, ended)) =
            (mpsc::channel(), tokio::sync::mpsc::unbounded_channel());
        let start = Start {
            founder,
            is_ranked,
            mail,
            visits: visited,
            rounds,
        };
        let (keep, thread) = (
            keep.clone(),
            std::thread::Builder::new().name("samestep keeper".into()),
        );
        thread
            .spawn(move || keep(start))
            .map_err(Refusal::internal)?;
        let room = Self {
            relay: relay.clone(),
            visits,
        };
        Ok((room, relay, ended))
    }

    /// `account` is that of a client who comes to play.
    pub fn receive<'a>(
        &'a self,
        secret: &[u8; 16],
        account: Option<&Name>,
        lines: &'a Lines,
    ) -> Visitor<'a> {
        let line = lines.open(Ticket::of(secret), ClientId::of(secret), self.relay.clone());
        // A keeper that has stopped is silent, which its clients notice.
        let _ = self.visits.send(Visit::Came(
            line.clone(),
            account.map(|name| name.text.clone()),
        ));
        Visitor {
            room: self,
            lines,
            line,
        }
    }
}

impl Drop for Visitor<'_> {
    fn drop(&mut self) {
        self.lines.close(&self.line);
        let _ = self.room.visits.send(Visit::Went(self.line.clone()));
    }
}
