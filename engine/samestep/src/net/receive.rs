//! Takes each datagram through the rejection checks, and hands it to its link.

use std::time::Duration;

use samestep_core::State;

use super::admission::{Admission, Place, Priority};
use super::handshake::{Inbound, Novelty, RESPONSE_MESSAGE_BYTES};
use super::link::{Connection, Interest, Link};
use super::network::Network;
use super::path::{Arrival, Via};
use super::wire::{
    BULK_ACK, BULK_DATA, FORWARD, FORWARDED, ForwardHeader, HANDSHAKE_BYTES, INITIATION,
    InitiationHeader, LAST_TINY_PACKET, MAX_INNER_BYTES, PACKET, PATH_CHECK, PathCheck, RESPONSE,
    RETRY, TINY_PACKET, Timestamp,
};
use crate::Error;
use crate::identity::{Contact, PeerId};
use crate::transport::{Address, MAX_DATAGRAM_BYTES};

/// A flood can't hold up an update for longer than it takes to read this many datagrams.
const MAX_DATAGRAMS_PER_UPDATE: usize = 2048;
/// A link that nobody needs is forgotten after this much silence.
const FORGET_AFTER: Duration = Duration::from_secs(10);

impl<T: Default> Network<T> {
    /// Reads what the transport has waiting.
    pub fn receive(&mut self, now: Duration) -> Result<(), Error> {
        self.links.retain_mut(|link| {
            link.connection.bulk_receiver.begin_update();
            link.interest != Interest::Passing || link.silence(now) < FORGET_AFTER
        });
        self.admission.begin_update();
        // One byte more than allowed, to tell a datagram that was cut to fit from one that fits.
        let mut buffer = [0; MAX_DATAGRAM_BYTES + 1];
        for _ in 0..MAX_DATAGRAMS_PER_UPDATE {
            let Some((from, length)) = self.socket.transport.get_mut().receive(&mut buffer)? else {
                break;
            };
            self.socket.traffic.bytes_received += length as u64;
            let datagram = buffer[..MAX_DATAGRAM_BYTES].get(..length);
            if (datagram.and_then(|datagram| self.accept(from, datagram, now))).is_none() {
                tracing::trace!(?from, length, "datagram rejected");
                self.socket.traffic.packets_rejected += 1;
            }
        }
        Ok(())
    }

    fn accept(&mut self, from: Address, mut datagram: &[u8], now: Duration) -> Option<()> {
        let (bytes, mut check) = (datagram.len(), PathCheck::default());
        match *datagram.first()? {
            b'S' => return self.greeter.accept(from, datagram, &mut self.socket),
            RETRY => return self.accept_retry(from, datagram),
            kind @ (FORWARD | FORWARDED) => return self.accept_frame(kind, datagram, now),
            PATH_CHECK => (_, check) = <(u8, PathCheck)>::decode(&mut datagram).ok()?,
            _ => {}
        }
        let via = Via::Direct {
            challenge: check.challenge,
            is_proven: check.echo != 0 && check.echo == self.socket.token(from),
        };
        self.accept_inner(datagram, Arrival { from, via, bytes }, now)
    }

    /// The kinds that a relay may bring.
    fn accept_inner(&mut self, datagram: &[u8], arrival: Arrival, now: Duration) -> Option<()> {
        match *datagram.first()? {
            TINY_PACKET..=LAST_TINY_PACKET | PACKET.. => self.accept_packet(datagram, arrival, now),
            INITIATION => self.accept_initiation(datagram, arrival, now),
            RESPONSE => self.accept_response(datagram, arrival, now),
            kind @ (BULK_DATA | BULK_ACK) => self.accept_frame(kind, datagram, now),
            _ => None,
        }
    }

    fn accept_packet(&mut self, packet: &[u8], arrival: Arrival, now: Duration) -> Option<()> {
        let mut plaintext = [0; MAX_DATAGRAM_BYTES];
        let (opened, link) = (self.links.iter_mut())
            .find_map(|link| Some((link.open_packet(packet, arrival, &mut plaintext)?, link)))?;
        let body = &plaintext[..opened.body_bytes];
        link.read_packet(opened, body, arrival, now)
    }

    fn accept_frame(&mut self, kind: u8, frame: &[u8], now: Duration) -> Option<()> {
        let mut plaintext = [0; MAX_DATAGRAM_BYTES];
        let (index, (length, is_new)) = (self.links.iter_mut().enumerate())
            .find_map(|(index, link)| Some((index, link.open_frame(frame, &mut plaintext)?)))?;
        let (link, mut body) = (&mut self.links[index], &plaintext[..length]);
        match kind {
            _ if !is_new => {}
            BULK_DATA => {
                let receiver = &mut link.connection.bulk_receiver;
                link.bulk_received += receiver.read(body, link.message_limit)? as u64;
            }
            BULK_ACK => {
                let timestamp = Timestamp::decode(&mut body).ok()?;
                let sent_at = Duration::from_nanos(timestamp.nanos);
                if timestamp != self.socket.timestamp(sent_at) {
                    return None;
                }
                (link.connection.bulk_sender).read_ack(body, sent_at, now, &link.estimate)?;
            }
            FORWARD => {
                let (receiver, _) = ForwardHeader::decode(&mut body).ok()?;
                self.forward(index, receiver, body, now);
            }
            _ => {
                let from = Address::decode(&mut body).ok()?;
                let via = match link.is_trusted_relay() {
                    true => Via::Relay(link.id),
                    false => Via::Stranger,
                };
                let bytes = body.len();
                self.accept_inner(body, Arrival { from, via, bytes }, now)?;
            }
        }
        Some(())
    }

    /// Passes a datagram from the link at `sender` on to another link, within the sender's budget.
    fn forward(&mut self, sender: usize, receiver: PeerId, datagram: &[u8], now: Duration) {
        let is_receiver = |link: &Link<T>| link.id == receiver && link.is_direct(now);
        let Some(receiver) = self.links.iter().position(is_receiver) else {
            return;
        };
        let is_stranger = self.admission.is_stranger(&self.links[sender]);
        let link = &mut self.links[sender];
        if let Some(address) = link.paths.proven()
            && datagram.len() <= MAX_INNER_BYTES
            && link.forwarding.has_room(now)
            && (!is_stranger || self.stranger_forwarding.has_room(now))
        {
            link.forwarding.spend(datagram.len(), now);
            if is_stranger {
                self.stranger_forwarding.spend(datagram.len(), now);
            }
            self.send_wrapped(receiver, FORWARDED, &address, datagram);
        }
    }

    fn accept_initiation(
        &mut self,
        datagram: &[u8],
        arrival: Arrival,
        now: Duration,
    ) -> Option<()> {
        let (_, header) = <(u8, InitiationHeader)>::decode(&mut &*datagram).ok()?;
        if datagram.len() != HANDSHAKE_BYTES
            || header.receiver != self.own.id
            || header.sender == self.own.identity
            || matches!(arrival.via, Via::Stranger)
        {
            return None;
        }
        let id = header.sender.id();
        let index = match self.links.iter().position(|link| link.id == id) {
            None => self.admit(&header, datagram, arrival, now)?,
            Some(index) => {
                let link = &self.links[index];
                if link.is_broken || link.contact.identity != header.sender {
                    return None;
                }
                match link.connection.handshake.novelty(header.serial, datagram) {
                    Novelty::Stale => return Some(()),
                    Novelty::Repeated => {}
                    Novelty::New => self.respond_anew(index, datagram, arrival, now)?,
                }
                index
            }
        };
        let link = &mut self.links[index];
        link.note_arrival(0, arrival, now);
        link.connection.owes_response = true;
        Some(())
    }

    /// Opens a link for a peer that we don't know, and returns its index.
    fn admit(
        &mut self,
        header: &InitiationHeader,
        datagram: &[u8],
        arrival: Arrival,
        now: Duration,
    ) -> Option<usize> {
        if self.is_closing {
            return None;
        }
        let (identity, address) = (header.sender, arrival.from);
        let priority =
            Admission::priority(arrival, self.admission.reserved.contains(&identity.key));
        let place = (self.admission).place(&self.links, (identity.key, address), priority, now);
        if matches!(place, Place::None) || !self.admission.allow_exchange(priority, address) {
            self.ask_for_proof(priority, address);
            return None;
        }
        let inbound = Inbound::accept(&self.own, self.serial + 1, datagram)?;
        if let Place::InsteadOf(index) = place {
            let evicted = self.links.remove(index);
            tracing::debug!(peer = ?evicted.id, "link evicted");
        }
        self.serial += 1;
        let mut link = Link::new(Contact { identity, address }, self.serial, now);
        tracing::debug!(peer = ?link.id, "link accepted");
        link.connection.handshake.respond(inbound);
        self.links.push(link);
        Some(self.links.len() - 1)
    }

    /// If the link was confirmed, the peer has forgotten its half, and ours begins anew.
    fn respond_anew(
        &mut self,
        index: usize,
        datagram: &[u8],
        arrival: Arrival,
        now: Duration,
    ) -> Option<()> {
        let priority =
            Admission::priority(arrival, !self.admission.is_stranger(&self.links[index]));
        if !self.admission.allow_exchange(priority, arrival.from) {
            self.ask_for_proof(priority, arrival.from);
            return None;
        }
        let link = &mut self.links[index];
        let handshake = &link.connection.handshake;
        let restarts = handshake.is_confirmed();
        let serial = if restarts {
            self.serial + 1
        } else {
            handshake.serial
        };
        let inbound = Inbound::accept(&self.own, serial, datagram)?;
        if restarts {
            tracing::debug!(peer = ?link.id, "the peer has opened the link anew");
            self.serial = serial;
            link.connection = Connection::new(serial, now);
            link.paths.restart();
        }
        link.connection.handshake.respond(inbound);
        Some(())
    }

    /// Under load, a sender must show that it receives at its address. That costs us no state.
    fn ask_for_proof(&mut self, priority: Priority, address: Address) {
        if priority == Priority::Unproven {
            let retry = samestep_core::to_bytes(&(RETRY, self.own.id, self.socket.token(address)));
            self.socket.send(address, &retry);
        }
    }

    fn accept_retry(&mut self, from: Address, datagram: &[u8]) -> Option<()> {
        let (_, id, token) = samestep_core::from_bytes::<(u8, PeerId, u64)>(datagram).ok()?;
        let link = self.link_mut(id)?;
        (link.connection.handshake.awaits_response() && link.contact.address == from)
            .then(|| link.paths.echo = token)
    }

    fn accept_response(&mut self, mut rest: &[u8], arrival: Arrival, now: Duration) -> Option<()> {
        let (_, id) = <(u8, PeerId)>::decode(&mut rest).ok()?;
        let (message, packet) = rest.split_at_checked(RESPONSE_MESSAGE_BYTES)?;
        let link = self.links.iter_mut().find(|link| link.id == id)?;
        if !link.connection.handshake.awaits_response() {
            // A late copy, or the end of a handshake that the peer's own has made needless.
            return self.accept_packet(packet, arrival, now).or(Some(()));
        }
        let priority = Admission::priority(arrival, true);
        if !self.admission.allow_exchange(priority, arrival.from) {
            return None;
        }
        link.connection.handshake.read_response(message)?;
        tracing::debug!(peer = ?id, "link established");
        (
            link.connection.sequence.acked_at,
            link.connection.last_sent_at,
        ) = (now, None);
        self.accept_packet(packet, arrival, now)
    }
}
