//! All of a peer's links, and what the layer above can ask of them together.

use std::time::Duration;

use super::admission::Admission;
use super::greeting::{Answer, Card, Greeter};
use super::link::{Interest, Link};
use super::socket::Socket;
use super::status::StatusBytes;
use super::token_bucket::TokenBucket;
use crate::Error;
use crate::identity::{Contact, Credentials, Identity, PeerId, SeatKey};
use crate::stats::Traffic;
use crate::transport::{Address, Transport};
use crate::version::GameMark;

/// Bulk over all relayed links, in bytes a second. A client sends a meeting point at most 600,000,
/// and the statuses of seven links take 130,000 of that.
pub(super) const RELAYED_BULK_RATE: u64 = 400_000;
/// What we forward for all strangers together, in bytes a second.
pub(super) const STRANGER_FORWARDING_RATE: u64 = 150_000;

pub(crate) struct Network<T> {
    /// In the order they were opened, so that nothing depends on the random ids.
    pub links: Vec<Link<T>>,
    pub(super) socket: Socket,
    pub(super) own: Credentials,
    pub(super) greeter: Greeter,
    pub(super) admission: Admission,
    /// That of the newest link.
    pub(super) serial: u64,
    pub(super) is_closing: bool,
    pub(super) relayed_bulk: TokenBucket,
    pub(super) stranger_forwarding: TokenBucket,
    pub(super) transmitted_at: Option<Duration>,
    pub(super) update_interval: Duration,
    /// The link that last sent a bulk segment.
    pub(super) bulk_turn: usize,
    // Kept for their memory, so that a steady tick allocates nothing.
    pub(super) status: StatusBytes,
    pub(super) datagram: Vec<u8>,
    pub(super) envelope: Vec<u8>,
}

impl<T: Default> Network<T> {
    pub fn new(transport: Box<dyn Transport>, secret: [u8; 32]) -> Result<Self, Error> {
        Ok(Self {
            links: Vec::new(),
            own: Credentials::new(secret)?,
            socket: Socket::new(transport)?,
            greeter: Greeter::default(),
            admission: Admission::default(),
            serial: 0,
            is_closing: false,
            relayed_bulk: TokenBucket::new(RELAYED_BULK_RATE),
            stranger_forwarding: TokenBucket::new(STRANGER_FORWARDING_RATE),
            transmitted_at: None,
            update_interval: Duration::ZERO,
            bulk_turn: 0,
            status: StatusBytes::default(),
            datagram: Vec::new(),
            envelope: Vec::new(),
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

    pub fn entry_points(&mut self) -> &[Address] {
        self.socket.transport.get_mut().entry_points()
    }

    /// Whether the transport leads to a server that keeps the room.
    pub fn leads_to_keeper(&self) -> bool {
        self.socket.transport.lock().entry_points() == [Address::KEEPER]
    }

    pub fn server_silence(&self) -> Option<Duration> {
        self.socket.transport.lock().server_silence()
    }

    pub fn is_closed_to_newcomers(&self) -> bool {
        self.socket.transport.lock().is_closed_to_newcomers()
    }

    pub fn set_gathering(&mut self, is_gathering: bool) {
        self.socket.transport.get_mut().set_gathering(is_gathering);
    }

    /// Whether a link's packets go through a relay or a third peer.
    pub fn is_relayed(&self, link: &Link<T>, now: Duration) -> bool {
        !link.is_direct(now)
            || self
                .socket
                .transport
                .lock()
                .is_relayed(link.contact.address)
    }

    pub fn into_transport(self) -> Box<dyn Transport> {
        self.socket.transport.into_inner()
    }

    pub fn link(&self, id: PeerId) -> Option<&Link<T>> {
        self.links.iter().find(|link| link.id == id)
    }

    pub fn link_mut(&mut self, id: PeerId) -> Option<&mut Link<T>> {
        self.links.iter_mut().find(|link| link.id == id)
    }

    /// Opens a link unless there is one, and keeps it talking. While it has no direct path, it
    /// also tries the contact's address. A link to an unsound key stays silent.
    pub fn connect(&mut self, contact: &Contact, now: Duration) -> &mut Link<T> {
        let known = (self.links.iter()).position(|link| link.contact.identity == contact.identity);
        let index = known.unwrap_or_else(|| {
            self.serial += 1;
            self.links.push(Link::new(*contact, self.serial, now));
            self.links.len() - 1
        });
        let link = &mut self.links[index];
        link.interest = Interest::Active;
        link.paths.suggest(contact.address);
        link
    }

    /// The same for a card from `address`, which is tried beside any that the link has.
    pub fn dial(&mut self, card: &Card, address: Address, now: Duration) {
        let identity = card.identity;
        match (self.links.iter_mut()).find(|link| link.contact.identity == identity) {
            Some(link) => {
                link.interest = Interest::Active;
                link.paths.offer(address, now);
            }
            None => _ = self.connect(&Contact { identity, address }, now),
        }
    }

    /// Holders of these keys always find a place for a link. Replaces the keys given before.
    pub fn reserve(&mut self, keys: &[SeatKey]) {
        keys.clone_into(&mut self.admission.reserved);
    }

    pub fn allow_more_strangers(&mut self, places: usize) {
        self.admission.extra_places = places;
    }

    /// Forgets every link and takes a new id.
    pub fn start_afresh(&mut self) -> Result<(), Error> {
        self.start_as(self.own.renewed()?);
        Ok(())
    }

    pub fn start_as(&mut self, own: Credentials) {
        self.own = own;
        self.links.clear();
        self.greeter.card = None;
    }

    pub fn answer_knocks(&mut self, game: GameMark) {
        let identity = self.own.identity;
        self.greeter.card = Some(Card { identity, game });
    }

    pub fn knock(&mut self, address: Address) {
        self.greeter.knock(address, &mut self.socket);
    }

    /// Sends our card unasked, if we answer knocks. The receiver knocks to check the address, and
    /// so has the card as an answer a round trip after this arrives.
    pub fn invite(&mut self, address: Address) {
        self.greeter.send_card(address, 0, &mut self.socket);
    }

    /// The oldest of up to 8 waiting answers, which are from different addresses.
    pub fn take_answer(&mut self) -> Option<Answer> {
        self.greeter.take_answer()
    }

    /// Says goodbye on each link as soon as its messages are through.
    pub fn close(&mut self) {
        self.is_closing = true;
        self.greeter.card = None;
    }

    pub fn has_closed(&self, now: Duration) -> bool {
        self.is_closing && self.links.iter().all(|link| link.has_closed(now))
    }
}
