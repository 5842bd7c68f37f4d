//! A path that goes around the relay: WebRTC between two peers, or UDP to a room's keeper.
//!
//! Each packet on it says whether its sender hears the other end there. The relay carries a copy of
//! each datagram until the path is known to work in both directions.

use std::time::Duration;

use samestep_core::State;
use web_time::Instant;

/// An idle path carries an empty packet this often.
const PROBE_INTERVAL: Duration = Duration::from_millis(60);
/// After this much silence the relay carries a copy, so that a break costs only a few ticks.
const DOUBT_AFTER: Duration = Duration::from_millis(150);
/// After this much, the path carries only probes. More would pile up in its queue.
const BROKEN_AFTER: Duration = Duration::from_millis(400);

/// What one end knows of such a path.
#[derive(Default)]
pub struct DirectPath {
    sent_at: Option<Instant>,
    heard_at: Option<Instant>,
    /// When the other end last said that it hears us.
    confirmed_at: Option<Instant>,
}

pub(crate) fn is_within(span: Duration, time: Option<Instant>, now: Instant) -> bool {
    time.is_some_and(|time| now < time + span)
}

impl DirectPath {
    /// Notes a packet, whose sender `hears` us or doesn't.
    pub fn note_received(&mut self, hears: bool, now: Instant) {
        self.heard_at = Some(now);
        if hears {
            self.confirmed_at = Some(now);
        }
    }

    /// Notes a packet of ours, and returns whether it is to say that we hear the other end.
    pub fn note_sent(&mut self, now: Instant) -> bool {
        self.sent_at = Some(now);
        self.is_heard_within(DOUBT_AFTER, now)
    }

    /// Whether a packet has come lately.
    pub fn is_heard_within(&self, span: Duration, now: Instant) -> bool {
        is_within(span, self.heard_at, now)
    }

    /// Whether it has lately worked in both directions.
    pub fn is_confirmed_within(&self, span: Duration, now: Instant) -> bool {
        is_within(span, self.confirmed_at, now)
    }

    /// Whether the relay is to carry a datagram.
    pub fn needs_relay(&self, now: Instant) -> bool {
        !self.is_confirmed_within(DOUBT_AFTER, now) || self.confirmed_at != self.heard_at
    }

    /// Whether the path is to carry it.
    pub fn is_usable(&self, now: Instant) -> bool {
        self.is_heard_within(BROKEN_AFTER, now)
    }

    /// Whether to send an empty packet.
    pub fn is_probe_due(&self, now: Instant) -> bool {
        !is_within(PROBE_INTERVAL, self.sent_at, now)
    }
}

/// Tells the server whose a UDP packet is. Only the two know it, unless the line is tapped.
#[derive(State, Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub struct Ticket([u8; 8]);

impl Ticket {
    /// The ticket of the client with this `secret`. Its first bits keep it from looking like STUN.
    pub fn of(secret: &[u8; 16]) -> Self {
        let hash = blake3::derive_key("samestep ticket 1", secret);
        Self(std::array::from_fn(|index| {
            hash[index] | (0xc0 * u8::from(index == 0))
        }))
    }
}

/// What comes before a datagram on its way to a keeper.
#[derive(State, Clone, Copy)]
#[allow(missing_docs)]
pub struct Upward {
    pub ticket: Ticket,
    pub echo: Downward,
}

/// What comes before a datagram from a keeper. The client returns the cookie, which shows that it
/// receives at its address. Until then that address gets nothing but the cookie.
#[derive(State, Clone, Copy, Default)]
#[allow(missing_docs)]
pub struct Downward {
    pub cookie: u64,
    pub hears: bool,
}
