//! Figures for a network overlay.

use std::time::Duration;

use samestep_core::{Tick, WideSeat};

/// Totals of datagram payloads, with every header of ours.
#[derive(Clone, Copy, Default)]
pub(crate) struct Traffic {
    pub bytes_sent: u64,
    pub packets_sent: u64,
    pub bytes_received: u64,
    pub packets_rejected: u64,
}

/// How a session is doing. Totals count from the start of the current round.
///
/// Bytes are datagram payloads, with every header of ours and none of the transport's.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
#[non_exhaustive]
pub struct Stats {
    /// The round trip to the farthest player.
    pub ping: Duration,
    /// Ticks between reading a local input and its effect.
    pub input_delay: u32,
    /// How many ticks this peer may run ahead of the inputs it has.
    pub prediction_window: u32,
    /// How often a wrong prediction was corrected.
    pub rollbacks: u64,
    /// The ticks that the latest rollback took back.
    pub rollback_depth: u32,
    /// How often the peers' states were found to differ.
    pub desyncs: u32,
    /// The longest time for which the shown tick stood still.
    pub longest_stall: Duration,
    /// The longest time from sending a [command](crate::Commanded) to its confirmation here.
    pub longest_command: Option<Duration>,
    /// Bytes sent to all peers.
    pub bytes_sent: u64,
    /// Datagrams sent to all peers.
    pub packets_sent: u64,
    /// Bytes received from anyone.
    pub bytes_received: u64,
    /// Damaged, foreign and oversized datagrams, since the session began.
    pub packets_rejected: u64,
}

/// How the link to one other peer is doing.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct LinkStats {
    /// What the peer is in the room.
    pub role: PeerRole,
    /// Its first player's seat, if it has one.
    pub seat: Option<WideSeat>,
    /// The mean of the last few round trips.
    pub round_trip: Duration,
    /// How far they are from that mean.
    pub jitter: Duration,
    /// The share of its last 128 or so packets that were lost or overtaken. An outage doesn't count.
    pub loss_percent: u32,
    /// The time since it last showed that it hears us. About 60 ms is normal.
    pub silence: Duration,
    /// Whether the link goes through a relay or a third peer.
    pub is_relayed: bool,
}

/// What a peer is in the room.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum PeerRole {
    /// Every tick needs its inputs. One without a seat is the server that keeps the room.
    Member,
    /// It has seats, and no tick waits for it: a member replaces its inputs if they are late.
    Carried,
    /// It wants a seat.
    Joiner,
    /// It only watches.
    Spectator,
}

/// Why this peer's players are [carried](crate::Session::trouble).
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum Trouble {
    /// The round trip to the others is much longer than theirs to each other.
    Distance,
    /// Packets have stopped coming for a moment, or come very unevenly.
    Connection,
    /// This program stands still now and then, or can't simulate fast enough.
    Machine,
}

/// Whom a round is [waiting for](crate::Session::waiting_for).
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum Wait {
    /// These players' inputs come late or not at all, and the trouble isn't at this end.
    Players(Vec<WideSeat>),
    /// No player gets through in time, so the trouble may be at either end. Of two players,
    /// each is always told this.
    Everyone,
    /// The others are waiting too: for each other, or to agree on who stays.
    Room,
}

/// Collects a round's [`Stats`]. Its times are real, with no gap between updates shortened.
#[derive(Default)]
pub(crate) struct Meter {
    pub stats: Stats,
    pub round_time: Duration,
    /// The session's totals.
    pub traffic: Traffic,
    traffic_before: Traffic,
    shown: Tick,
    standing_for: Duration,
}

impl Meter {
    pub fn start_round(&mut self) {
        *self = Self {
            traffic: self.traffic,
            traffic_before: self.traffic,
            ..Self::default()
        };
    }

    pub fn let_pass(&mut self, elapsed: Duration) {
        self.round_time += elapsed;
        self.standing_for += elapsed;
        self.stats.longest_stall = self.stats.longest_stall.max(self.standing_for);
    }

    /// The view has been standing still on purpose.
    pub fn excuse_stall(&mut self) {
        (self.standing_for, self.stats.longest_stall) = Default::default();
    }

    pub fn note_shown(&mut self, tick: Tick) {
        if std::mem::replace(&mut self.shown, tick) != tick {
            self.standing_for = Duration::ZERO;
        }
    }

    pub fn read(&self) -> Stats {
        let traffic = self.traffic;
        Stats {
            bytes_sent: traffic.bytes_sent - self.traffic_before.bytes_sent,
            packets_sent: traffic.packets_sent - self.traffic_before.packets_sent,
            bytes_received: traffic.bytes_received - self.traffic_before.bytes_received,
            packets_rejected: traffic.packets_rejected,
            ..self.stats.clone()
        }
    }
}
