//! The way to one peer: direct while that is known to work in both directions, else the relay.
//!
//! A direct packet is one byte that says whether we hear the peer directly, and then a datagram or
//! nothing.

use std::time::Duration;

use web_time::Instant;

use super::WebRtcOptions;
use super::channel::Channel;
use super::signal::{Signal, Step};
use super::uplink::Uplink;
use crate::relay::{ClientId, DirectPath, is_within};
use crate::transport::MAX_DATAGRAM_BYTES;

/// Long enough that the hitches of a slow machine aren't shown as changes of path.
pub(super) const SHOWN_DIRECT_TIME: Duration = Duration::from_secs(1);
/// After this much silence, a new handshake may find another path.
const REDIAL_AFTER: Duration = Duration::from_secs(5);
/// A handshake doubles its wait after each lost packet, so a fresh one often overtakes an unlucky
/// one. Each gets twice the time of the one before, up to the last.
const FIRST_HANDSHAKE_TIME: Duration = Duration::from_secs(6);
const LAST_HANDSHAKE_TIME: Duration = Duration::from_secs(48);
/// Each handshake costs a thread and a key, so a peer can't ask for more than one in this time.
const MIN_HANDSHAKE_INTERVAL: Duration = Duration::from_secs(1);
/// Only peers that talk to each other get a direct path. Spectators among themselves don't.
const ACTIVE_TIME: Duration = Duration::from_secs(2);
const ABANDON_AFTER: Duration = Duration::from_secs(15);

struct Direct {
    channel: Channel,
    path: DirectPath,
}

pub(super) struct Pair {
    client_id: ClientId,
    direct: Option<Direct>,
    attempt: u32,
    dialled_at: Option<Instant>,
    handshake_time: Duration,
    created_at: Instant,
    /// Of datagrams, on either path.
    sent_at: Option<Instant>,
    received_at: Option<Instant>,
}

impl Pair {
    pub fn new(client_id: ClientId, now: Instant) -> Self {
        Self {
            client_id,
            direct: None,
            attempt: 0,
            dialled_at: None,
            handshake_time: FIRST_HANDSHAKE_TIME / 2,
            created_at: now,
            sent_at: None,
            received_at: None,
        }
    }

    pub fn is_direct(&self, now: Instant) -> bool {
        (self.direct.as_ref())
            .is_some_and(|direct| direct.path.is_confirmed_within(SHOWN_DIRECT_TIME, now))
    }

    pub fn is_abandoned(&self, now: Instant) -> bool {
        let last_use = self.sent_at.max(self.received_at).or(Some(self.created_at));
        !is_within(ABANDON_AFTER, last_use, now)
    }

    pub fn note_received(&mut self, now: Instant) {
        self.received_at = Some(now);
    }

    pub fn send(&mut self, datagram: &[u8], uplink: &mut Uplink, now: Instant) {
        self.sent_at = Some(now);
        if (self.direct.as_ref()).is_none_or(|direct| direct.path.needs_relay(now)) {
            uplink.send_datagram(self.client_id, datagram);
        }
        if let Some(direct) = &mut self.direct
            && direct.path.is_usable(now)
        {
            direct.send(datagram, now);
        }
    }

    pub fn take_signal(
        &mut self,
        signal: Signal,
        uplink: &Uplink,
        options: &WebRtcOptions,
        now: Instant,
    ) {
        if let Step::Offer(_) = signal.step {
            if self.is_dialler(uplink) || is_within(MIN_HANDSHAKE_INTERVAL, self.dialled_at, now) {
                return;
            }
            self.attempt = signal.attempt;
            self.open(uplink, options, now);
        }
        if let Some(direct) = self
            .direct
            .as_mut()
            .filter(|_| signal.attempt == self.attempt)
        {
            direct.channel.give_signal(&signal.step);
        }
    }

    pub fn update(
        &mut self,
        uplink: &mut Uplink,
        options: &WebRtcOptions,
        now: Instant,
        mut deliver: impl FnMut(Vec<u8>),
    ) {
        if let Some(direct) = &mut self.direct {
            for step in direct.channel.take_signals() {
                let attempt = self.attempt;
                uplink.send_signal(self.client_id, &Signal { attempt, step });
            }
            direct.exchange(now, |datagram| {
                self.received_at = Some(now);
                deliver(datagram);
            });
        }
        if self.is_direct(now) {
            (self.dialled_at, self.handshake_time) = (None, FIRST_HANDSHAKE_TIME / 2);
        }
        self.direct.take_if(|direct| direct.channel.has_ended());
        if self.should_dial(uplink, now) {
            self.attempt = self.attempt.wrapping_add(1);
            self.handshake_time = (2 * self.handshake_time).min(LAST_HANDSHAKE_TIME);
            self.open(uplink, options, now);
        }
    }

    fn is_dialler(&self, uplink: &Uplink) -> bool {
        uplink.client_id() < self.client_id
    }

    fn should_dial(&self, uplink: &Uplink, now: Instant) -> bool {
        let is_heard = |direct: &Direct| direct.path.is_heard_within(REDIAL_AFTER, now);
        self.is_dialler(uplink)
            && uplink.is_up()
            && is_within(ACTIVE_TIME, self.sent_at.min(self.received_at), now)
            && !self.direct.as_ref().is_some_and(is_heard)
            && !is_within(self.handshake_time, self.dialled_at, now)
    }

    fn open(&mut self, uplink: &Uplink, options: &WebRtcOptions, now: Instant) {
        let ice = (uplink.admission()).and_then(|terms| options.ice_config(uplink.url(), terms));
        let channel = ice.and_then(|ice| Channel::open(self.is_dialler(uplink), ice));
        self.dialled_at = Some(now);
        self.direct = channel.map(|channel| Direct {
            channel,
            path: DirectPath::default(),
        });
    }
}

impl Direct {
    fn send(&mut self, datagram: &[u8], now: Instant) {
        let hears = self.path.note_sent(now);
        self.channel.send([&[hears.into()], datagram].concat());
    }

    fn exchange(&mut self, now: Instant, mut deliver: impl FnMut(Vec<u8>)) {
        for packet in self.channel.receive() {
            let Some((&hears, datagram)) = packet.split_first() else {
                continue;
            };
            self.path.note_received(hears == 1, now);
            if (1..=MAX_DATAGRAM_BYTES).contains(&datagram.len()) {
                deliver(datagram.to_vec());
            }
        }
        if self.channel.is_connected() && self.path.is_probe_due(now) {
            self.send(&[], now);
        }
    }
}
