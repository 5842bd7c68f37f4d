//! Decides what each link sends in an update, and on which path.

use std::time::Duration;

use samestep_core::State;

use super::bulk::Surroundings;
use super::link::{Interest, Link};
use super::network::Network;
use super::packet::{Contents, begin_frame};
use super::path::PATH_TIMEOUT;
use super::status::StatusBytes;
use super::wire::{BULK_ACK, BULK_DATA, FORWARD, ForwardHeader};

/// Packets on one link in one update.
const MAX_BURST: usize = 16;
/// Bulk segments on all links in one update.
const MAX_BULK_BURST: usize = 512;
/// How often a path that doesn't work is tried. Sending at full rate would only fill queues.
const PROBE_INTERVAL: Duration = Duration::from_millis(100);
/// A new link's initiation is repeated sooner, since a player is waiting.
const FIRST_PROBE_INTERVAL: Duration = Duration::from_millis(40);
const NEW_LINK_TIME: Duration = Duration::from_millis(500);
/// For a dormant link, and for an active one that has been silent for long.
const SLOW_PROBE_INTERVAL: Duration = Duration::from_millis(500);
const LONG_SILENCE: Duration = Duration::from_secs(15);
const DORMANT_PROBE_TIME: Duration = Duration::from_secs(600);
/// A peer that has been silent for this long gets no bulk, and tells nothing about our uplink.
const BULK_TIMEOUT: Duration = Duration::from_secs(3);

impl<T: Default> Network<T> {
    /// Sends on every link that has been idle for its `interval`, or has messages waiting. Bulk
    /// goes after all of that.
    pub fn transmit(
        &mut self,
        now: Duration,
        interval: impl Fn(&Link<T>) -> Duration,
        mut write_status: impl FnMut(&Link<T>, &mut StatusBytes),
    ) {
        let mut datagram = std::mem::take(&mut self.datagram);
        for index in 0..self.links.len() {
            let link = &self.links[index];
            let is_calling = !self.is_closing && is_calling_back(link, now);
            let wants_answers = link.interest == Interest::Active || is_calling;
            let is_due = if link.connection.handshake.is_confirmed() {
                let is_idle = |time| {
                    link.connection
                        .last_sent_at
                        .is_none_or(|at| now >= at + time)
                };
                (link.is_in_use(now) && (is_idle(interval(link)) || link.has_urgent_data(now)))
                    || (is_calling && is_probe_due(link, now))
            } else {
                if wants_answers && is_probe_due(link, now) {
                    self.initiate(index, now, &mut datagram);
                }
                self.links[index].connection.owes_response
            };
            if is_due {
                self.status.preface.clear();
                self.status.news.clear();
                write_status(&self.links[index], &mut self.status);
                self.send_packets(index, wants_answers, now, &mut datagram);
            }
        }
        self.transmit_bulk(now, &mut datagram);
        self.datagram = datagram;
        self.socket.transport.get_mut().flush();
    }

    fn initiate(&mut self, index: usize, now: Duration, datagram: &mut Vec<u8>) {
        let link = &mut self.links[index];
        let handshake = &mut link.connection.handshake;
        if let Some(initiation) = handshake.initiation(&self.own, &link.contact.identity) {
            initiation.clone_into(datagram);
            self.route(index, datagram, true, true, now);
        }
    }

    fn send_packets(
        &mut self,
        index: usize,
        wants_answers: bool,
        now: Duration,
        out: &mut Vec<u8>,
    ) {
        for sent in 0..MAX_BURST {
            let link = &mut self.links[index];
            let contents = Contents {
                sender: self.own.id,
                status: (sent == 0).then_some(&self.status),
                wants_answers,
                is_closing: self.is_closing,
            };
            let is_confirmed = link.connection.handshake.is_confirmed();
            let is_urgent = link.connection.sequence.sent < 3 || link.has_urgent_data(now);
            (link.connection.owes_response, link.connection.last_sent_at) = (false, Some(now));
            if link.write_packet(contents, now, out).is_none() {
                return;
            }
            // A response goes back the way that the initiation came, and nowhere else.
            let is_probe = is_confirmed && is_probe_due(link, now);
            self.route(index, out, is_probe, is_urgent || !is_confirmed, now);
            if !is_confirmed || !self.links[index].has_urgent_data(now) {
                return;
            }
        }
    }

    /// Sends on a path that works. Without one, a probe goes on every path, and what is urgent on
    /// those that can't be a stranger's.
    fn route(
        &mut self,
        index: usize,
        datagram: &[u8],
        is_probe: bool,
        is_urgent: bool,
        now: Duration,
    ) {
        let link = &mut self.links[index];
        if is_probe {
            link.paths.probed_at = Some(now);
        }
        if link.is_direct(now) {
            return link.paths.send_to_proven(datagram, &mut self.socket);
        }
        if is_probe || is_urgent {
            link.paths.send_to_proven(datagram, &mut self.socket);
        }
        (link.paths).send_to_unproven(datagram, is_probe, now, &mut self.socket);
        if link.is_peripheral && link.interest == Interest::Dormant {
            return;
        }
        let is_unheard = link.silence(now) > PATH_TIMEOUT;
        let is_confirmed = link.connection.handshake.is_confirmed();
        let header: ForwardHeader = (link.id, Default::default());
        let working = self.working_relay(index, now);
        // A relay may bring the peer's packets and drop ours, so silence tries the others too.
        let tries_all = match working {
            Some(_) => is_probe && is_unheard,
            None => is_probe || (is_urgent && is_confirmed),
        };
        for relay in 0..self.links.len() {
            if working == Some(relay) || (tries_all && self.links[relay].can_relay(now)) {
                self.send_wrapped(relay, FORWARD, &header, datagram);
            }
        }
    }

    fn working_relay(&self, index: usize, now: Duration) -> Option<usize> {
        let id = self.links[index].paths.relay(now)?;
        (self.links.iter()).position(|relay| relay.id == id && relay.can_relay(now))
    }

    /// Sends another link's datagram inside a frame of the link at `index`.
    pub(super) fn send_wrapped(
        &mut self,
        index: usize,
        kind: u8,
        header: &impl State,
        inner: &[u8],
    ) {
        let (link, envelope) = (&mut self.links[index], &mut self.envelope);
        begin_frame(kind, self.own.id, envelope);
        header.encode(envelope);
        envelope.extend_from_slice(inner);
        if let (Some(address), Some(())) = (link.paths.proven(), link.seal_frame(envelope)) {
            self.socket.send(address, envelope);
        }
    }

    fn transmit_bulk(&mut self, now: Duration, frame: &mut Vec<u8>) {
        let elapsed = now.saturating_sub(self.transmitted_at.replace(now).unwrap_or(now));
        self.update_interval = (self.update_interval * 7 + elapsed) / 8;
        for index in 0..self.links.len() {
            let link = &mut self.links[index];
            if link.connection.bulk_sender.backlog() == 0 {
                link.connection.bulk_sender.rest(now);
            } else if link.is_alive(now, BULK_TIMEOUT) {
                let around = self.surroundings(index, now);
                let link = &mut self.links[index];
                (link.connection.bulk_sender).begin_update(now, &link.estimate, around);
            }
            let link = &mut self.links[index];
            if link.connection.bulk_receiver.owes_ack {
                begin_frame(BULK_ACK, self.own.id, frame);
                link.connection
                    .bulk_receiver
                    .write_ack(self.update_interval, frame);
                self.send_frame(index, frame, now);
            }
        }
        // Links take turns, a segment each, since they share the budgets.
        for _ in 0..MAX_BULK_BURST {
            let (count, last) = (self.links.len(), self.bulk_turn);
            let mut turns = (1..=count).map(|step| (last + step) % count);
            match turns.find(|&index| self.send_segment(index, frame, now).is_some()) {
                Some(index) => self.bulk_turn = index,
                None => break,
            }
        }
    }

    fn surroundings(&self, index: usize, now: Duration) -> Surroundings {
        let live = (self.links.iter().enumerate()).filter(|(_, l)| l.is_alive(now, BULK_TIMEOUT));
        let others = (live.clone())
            .filter(|&(other, link)| other != index && link.interest == Interest::Active);
        let delays = others.map(|(_, link)| link.estimate.queueing_delay());
        Surroundings {
            transfers: (live.filter(|(_, link)| link.connection.bulk_sender.backlog() > 0)).count(),
            update_interval: self.update_interval,
            uplink_delay: delays.min().unwrap_or_default(),
        }
    }

    fn send_segment(&mut self, index: usize, frame: &mut Vec<u8>, now: Duration) -> Option<()> {
        let link = &self.links[index];
        if link.connection.bulk_sender.backlog() == 0
            || link.is_broken
            || !link.is_alive(now, BULK_TIMEOUT)
        {
            return None;
        }
        let is_relayed = self.is_relayed(link, now);
        if is_relayed && !self.relayed_bulk.has_room(now) {
            return None;
        }
        begin_frame(BULK_DATA, self.own.id, frame);
        self.socket.timestamp(now).encode(frame);
        self.links[index].connection.bulk_sender.write(now, frame)?;
        self.send_frame(index, frame, now);
        if is_relayed {
            self.relayed_bulk.spend(frame.len(), now);
        }
        // A third peer forwards less than a meeting point, and our packets need their share of it.
        if self.bulk_relay(index, now).is_some() {
            self.relayed_bulk.spend(frame.len(), now);
        }
        Some(())
    }

    fn bulk_relay(&self, index: usize, now: Duration) -> Option<usize> {
        (self.working_relay(index, now)).filter(|_| !self.links[index].is_direct(now))
    }

    /// Seals a frame of the bulk lane and sends it on one path, never to an unproven address.
    fn send_frame(&mut self, index: usize, frame: &mut Vec<u8>, now: Duration) {
        let relay = self.bulk_relay(index, now);
        let link = &mut self.links[index];
        let header: ForwardHeader = (link.id, Default::default());
        match (link.seal_frame(frame), relay, link.paths.proven()) {
            (Some(()), Some(relay), _) => self.send_wrapped(relay, FORWARD, &header, frame),
            (Some(()), None, Some(address)) => self.socket.send(address, frame),
            _ => {}
        }
    }
}

/// Whether a dormant link is still looking for its peer.
fn is_calling_back<T>(link: &Link<T>, now: Duration) -> bool {
    link.interest == Interest::Dormant
        && !link.is_broken
        && !link.is_closing()
        && (SLOW_PROBE_INTERVAL..DORMANT_PROBE_TIME).contains(&link.silence(now))
}

fn is_probe_due<T>(link: &Link<T>, now: Duration) -> bool {
    let is_new = !link.connection.handshake.is_confirmed() && now < link.opened_at + NEW_LINK_TIME;
    let is_unasked = link.interest == Interest::Dormant && !link.is_in_use(now);
    let interval = if is_unasked || link.silence(now) >= LONG_SILENCE {
        SLOW_PROBE_INTERVAL
    } else if is_new {
        FIRST_PROBE_INTERVAL
    } else {
        PROBE_INTERVAL
    };
    link.paths.probed_at.is_none_or(|at| now >= at + interval)
}
