//! Links to other peers over a [`Transport`]. This layer knows nothing of rooms or games.
//!
//! Each link carries a *status*, of which only the newest matters, and reliable *messages*.

mod datagram;
mod gauge;
mod link;
mod numbering;
mod status;
mod stream;

use std::time::Duration;

use samestep_core::State;

use crate::Error;
use crate::identity::{Contact, Credentials, Identity, PeerId};
use crate::transport::{Address, MAX_DATAGRAM_BYTES, Transport};
use crate::version::GameMark;
pub(crate) use datagram::{Answer, Card};
use datagram::{FORWARD, FORWARDED, Greeting, INTRODUCTION, PACKET};
pub(crate) use gauge::Gauge;
use link::Path;
pub(crate) use link::{Interest, Link, MAX_STATUS_BYTES};
pub(crate) use status::StatusBytes;

/// Eight members, the followers of one of them, and room for arrivals.
const MAX_LINKS: usize = 64;
/// A flood can't hold up an update for longer than it takes to read this many datagrams.
const MAX_DATAGRAMS_PER_UPDATE: usize = 2048;
/// Each costs a key exchange before it can be told from a forgery.
const MAX_INTRODUCTIONS_PER_UPDATE: u32 = 16;
const MAX_BURST: usize = 16;
/// A link that nobody needs is forgotten after this much silence.
const FORGET_AFTER: Duration = Duration::from_secs(10);
/// How often a path that doesn't work is tried. Sending at full rate would only fill queues.
const PROBE_INTERVAL: Duration = Duration::from_millis(100);

/// Totals of datagram payloads, with every header of ours.
#[derive(Clone, Copy, Default)]
pub(crate) struct Traffic {
    pub bytes_sent: u64,
    pub packets_sent: u64,
    pub bytes_received: u64,
    pub packets_rejected: u64,
}

struct Socket {
    transport: Box<dyn Transport>,
    traffic: Traffic,
    envelope: Vec<u8>,
}

impl Socket {
    fn send(&mut self, to: Address, datagram: &[u8]) {
        if to.is_known() {
            self.traffic.bytes_sent += datagram.len() as u64;
            self.traffic.packets_sent += 1;
            self.transport.send(to, datagram);
        }
    }

    /// Sends another link's datagram inside an envelope of `link`.
    fn send_wrapped<T>(&mut self, link: &Link<T>, header: (u8, u8, impl State), datagram: &[u8]) {
        let mut envelope = std::mem::take(&mut self.envelope);
        envelope.clear();
        header.encode(&mut envelope);
        envelope.extend_from_slice(datagram);
        link.send_key.seal(0, &mut envelope, 0);
        self.send(link.contact.address, &envelope);
        self.envelope = envelope;
    }
}

pub(crate) struct Network<T> {
    /// In the order they were opened, so that nothing depends on the random ids.
    pub links: Vec<Link<T>>,
    socket: Socket,
    own: Credentials,
    /// Sent to whoever knocks, while this peer can let others in.
    card: Option<Vec<u8>>,
    answer: Option<Answer>,
    closing: bool,
    introductions_left: u32,
    status: StatusBytes,
    packet: Vec<u8>,
}

impl<T: Default> Network<T> {
    pub fn new(transport: Box<dyn Transport>, secret: [u8; 32]) -> Result<Self, Error> {
        Ok(Self {
            links: Vec::new(),
            socket: Socket {
                transport,
                traffic: Traffic::default(),
                envelope: Vec::new(),
            },
            own: Credentials::new(secret)?,
            card: None,
            answer: None,
            closing: false,
            introductions_left: 0,
            status: StatusBytes::default(),
            packet: Vec::new(),
        })
    }

    pub fn id(&self) -> PeerId {
        self.own.id
    }

    pub fn identity(&self) -> Identity {
        self.own.identity
    }

    pub fn credentials(&self) -> &Credentials {
        &self.own
    }

    pub fn traffic(&self) -> Traffic {
        self.socket.traffic
    }

    pub fn entry_points(&self) -> &[Address] {
        self.socket.transport.entry_points()
    }

    /// Whether a link's packets go through a relay or a third peer.
    pub fn is_relayed(&self, link: &Link<T>, now: Duration) -> bool {
        !link.is_direct(now) || self.socket.transport.is_relayed(link.contact.address)
    }

    pub fn into_transport(self) -> Box<dyn Transport> {
        self.socket.transport
    }

    pub fn link(&self, id: PeerId) -> Option<&Link<T>> {
        self.links.iter().find(|link| link.id == id)
    }

    pub fn link_mut(&mut self, id: PeerId) -> Option<&mut Link<T>> {
        self.links.iter_mut().find(|link| link.id == id)
    }

    /// Opens a link unless there is one, and keeps it talking.
    pub fn connect(&mut self, contact: &Contact, now: Duration) -> &mut Link<T> {
        let known = self
            .links
            .iter()
            .position(|link| link.contact.identity == contact.identity);
        let index = known.unwrap_or_else(|| {
            self.links.push(Link::new(&self.own, *contact, now));
            self.links.len() - 1
        });
        self.links[index].interest = Interest::Active;
        &mut self.links[index]
    }

    /// Forgets every link and takes a new id.
    pub fn start_afresh(&mut self) -> Result<(), Error> {
        self.own = self.own.renewed()?;
        self.links.clear();
        self.card = None;
        Ok(())
    }

    pub fn answer_knocks(&mut self, game: GameMark) {
        self.card = Some(datagram::card(&Card {
            identity: self.own.identity,
            game,
        }));
    }

    pub fn knock(&mut self, address: Address) {
        self.socket.send(address, &datagram::knock());
    }

    /// The first answer to a knock since the last call.
    pub fn take_answer(&mut self) -> Option<Answer> {
        self.answer.take()
    }

    /// Says goodbye on each link as soon as its messages are through.
    pub fn close(&mut self) {
        self.closing = true;
        self.card = None;
    }

    pub fn has_closed(&self, now: Duration) -> bool {
        self.closing && self.links.iter().all(|link| link.has_closed(now))
    }

    /// Reads what the transport has waiting.
    pub fn receive(&mut self, now: Duration) -> Result<(), Error> {
        self.links
            .retain(|link| link.interest != Interest::Passing || link.silence(now) < FORGET_AFTER);
        self.introductions_left = MAX_INTRODUCTIONS_PER_UPDATE;
        // One byte more than allowed, to tell a datagram that was cut to fit from one that fits.
        let mut buffer = [0; MAX_DATAGRAM_BYTES + 1];
        for _ in 0..MAX_DATAGRAMS_PER_UPDATE {
            let Some((from, length)) = self.socket.transport.receive(&mut buffer)? else {
                break;
            };
            self.socket.traffic.bytes_received += length as u64;
            let datagram = buffer[..MAX_DATAGRAM_BYTES].get(..length);
            if datagram
                .and_then(|datagram| self.accept(from, datagram, now))
                .is_none()
            {
                self.socket.traffic.packets_rejected += 1;
            }
        }
        Ok(())
    }

    fn accept(&mut self, from: Address, datagram: &[u8], now: Duration) -> Option<()> {
        match *datagram.first()? {
            INTRODUCTION | PACKET.. => {
                return self.accept_packet(datagram, Path::Direct(from), now);
            }
            FORWARD => {
                let (sender, mut inner) = self.open_envelope(datagram)?;
                let receiver = PeerId::decode(&mut inner).ok()?;
                let header = (
                    FORWARDED,
                    self.own.id.hint(),
                    self.links[sender].contact.address,
                );
                if let Some(link) = self
                    .links
                    .iter()
                    .find(|link| link.id == receiver && link.is_direct(now))
                {
                    self.socket.send_wrapped(link, header, inner);
                }
            }
            FORWARDED => {
                let (relay, mut inner) = self.open_envelope(datagram)?;
                let path = Path::Relayed(self.links[relay].id, Address::decode(&mut inner).ok()?);
                return self.accept_packet(inner, path, now);
            }
            _ => match (Greeting::parse(from, datagram)?, &self.card) {
                (Greeting::Knock, Some(card)) => self.socket.send(from, card),
                (Greeting::Knock, None) => {}
                (Greeting::Answer(answer), _) => _ = self.answer.get_or_insert(answer),
            },
        }
        Some(())
    }

    /// Finds the link whose key sealed an envelope, and what follows the kind and the hint.
    fn open_envelope<'a>(&self, datagram: &'a [u8]) -> Option<(usize, &'a [u8])> {
        let hint = *datagram.get(1)?;
        (self.links.iter().enumerate())
            .filter(|(_, link)| link.id.hint() == hint)
            .find_map(|(index, link)| Some((index, link.receive_key.open(0, datagram)?.get(2..)?)))
    }

    fn accept_packet(&mut self, mut packet: &[u8], path: Path, now: Duration) -> Option<()> {
        let mut introduced = None;
        if packet.first() == Some(&INTRODUCTION) {
            introduced = Some(<(u8, Identity)>::decode(&mut packet).ok()?.1);
        }
        if let Some((opened, link)) = self
            .links
            .iter_mut()
            .find_map(|link| Some((link.open(packet, path)?, link)))
        {
            return link.read(opened, path, now).ok();
        }
        let identity = introduced.filter(|identity| *identity != self.own.identity)?;
        if self.closing || self.links.len() >= MAX_LINKS || self.link(identity.id()).is_some() {
            return None;
        }
        self.introductions_left = self.introductions_left.checked_sub(1)?;
        let mut link = Link::new(
            &self.own,
            Contact {
                identity,
                address: Address::default(),
            },
            now,
        );
        link.read(link.open(packet, path)?, path, now).ok()?;
        self.links.push(link);
        Some(())
    }

    /// Sends on every link that has been idle for its `interval`, or has messages waiting.
    pub fn transmit(
        &mut self,
        now: Duration,
        interval: impl Fn(&Link<T>) -> Duration,
        mut write_status: impl FnMut(&Link<T>, &mut StatusBytes),
    ) {
        for index in 0..self.links.len() {
            let link = &self.links[index];
            if !link.is_in_use(now)
                || (link.idle_time(now) < interval(link) && !link.has_urgent_data(now))
            {
                continue;
            }
            self.status.preface.clear();
            self.status.news.clear();
            write_status(link, &mut self.status);
            for sent in 0..MAX_BURST {
                let is_urgent =
                    self.links[index].is_new() || self.links[index].has_urgent_data(now);
                self.links[index].write(
                    &self.own,
                    (sent == 0).then_some(&self.status),
                    self.closing,
                    now,
                    &mut self.packet,
                );
                self.route(index, is_urgent, now);

                if !self.links[index].has_urgent_data(now) {
                    break;
                }
            }
        }
        self.socket.transport.flush();
    }

    /// Sends the packet on a path that works, and now and then on those that don't.
    fn route(&mut self, index: usize, is_urgent: bool, now: Duration) {
        let link = &self.links[index];
        if link.is_direct(now) {
            return self.socket.send(link.contact.address, &self.packet);
        }
        let is_probe = is_urgent || now >= link.probed_at + PROBE_INTERVAL;
        if is_probe {
            self.socket.send(link.contact.address, &self.packet);
        }
        let relays = (self.links.iter()).filter(|relay| {
            relay.interest == Interest::Active && relay.is_direct(now) && !relay.is_closing()
        });
        let working = link
            .relay(now)
            .filter(|&id| relays.clone().any(|relay| relay.id == id));

        for relay in relays.filter(|relay| working.map_or(is_probe, |id| id == relay.id)) {
            self.socket
                .send_wrapped(relay, (FORWARD, self.own.id.hint(), link.id), &self.packet);
        }
        if is_probe {
            self.links[index].probed_at = now;
        }
    }
}
