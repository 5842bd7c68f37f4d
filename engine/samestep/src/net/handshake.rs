//! Which keys a link has, and how it comes by them.
//!
//! When both ends initiate at once, both handshakes finish and either's keys are accepted. A
//! tie-break would save little, and make timing depend on the random ids.

use samestep_core::State;

use super::noise::{Keys, MESSAGE_OVERHEAD, Noise, Nonce};
use super::wire::{HANDSHAKE_BYTES, INITIATION, InitiationHeader, Plaintext, RESPONSE};
use crate::identity::{Credentials, Identity};
#[cfg(any(test, feature = "_fuzz"))]
use crate::tamper::{self, Outgoing};

/// The Noise message of a response, which carries the responder's serial.
pub(super) const RESPONSE_MESSAGE_BYTES: usize = MESSAGE_OVERHEAD + size_of::<u64>();

/// Our own initiation. There is one for each serial, sent again as it is.
enum Outbound {
    Unsent,
    Pending(Noise, Vec<u8>),
    Done(Keys),
    Abandoned,
}

/// An authentic initiation of the peer's, and our response.
pub(super) struct Inbound {
    peer_serial: u64,
    initiation: Vec<u8>,
    response: Vec<u8>,
    keys: Keys,
}

impl Inbound {
    /// Does the key exchange. `serial` is that of the link that will answer.
    pub fn accept(own: &Credentials, serial: u64, initiation: &[u8]) -> Option<Self> {
        let mut message = initiation;
        let (_, header) = <(u8, InitiationHeader)>::decode(&mut message).ok()?;
        let mut noise = Noise::new(own, &header.sender, &header)?;
        noise.read(message)?;
        let mut response = samestep_core::to_bytes(&(RESPONSE, own.id));
        noise.write(&serial.to_le_bytes(), &mut response)?;
        #[cfg(any(test, feature = "_fuzz"))]
        tamper::offer(Outgoing::Handshake, &mut response, 0);
        Some(Self {
            peer_serial: header.serial,
            initiation: initiation.to_vec(),
            response,
            keys: noise.finish()?,
        })
    }
}

/// What an initiation is to a link that exists, judged before any key exchange.
pub(super) enum Novelty {
    /// Sent again because our response hasn't arrived.
    Repeated,
    Stale,
    New,
}

pub(super) struct Handshake {
    pub serial: u64,
    outbound: Outbound,
    inbound: Option<Inbound>,
    /// The peer's serial, once it has shown that it holds keys of this link.
    confirmed: Option<u64>,
}

impl Handshake {
    pub fn new(serial: u64) -> Self {
        Self {
            serial,
            outbound: Outbound::Unsent,
            inbound: None,
            confirmed: None,
        }
    }

    /// A replayed initiation gets a link no further than unconfirmed.
    pub fn is_confirmed(&self) -> bool {
        self.confirmed.is_some()
    }

    pub fn awaits_response(&self) -> bool {
        matches!(self.outbound, Outbound::Pending(..))
    }

    /// The datagram that asks the peer for a response, while we want one.
    pub fn initiation(&mut self, own: &Credentials, peer: &Identity) -> Option<&[u8]> {
        if matches!(self.outbound, Outbound::Unsent) {
            self.outbound = self.initiate(own, peer).unwrap_or(Outbound::Abandoned);
        }
        match &self.outbound {
            Outbound::Pending(_, datagram) => Some(datagram),
            _ => None,
        }
    }

    fn initiate(&self, own: &Credentials, peer: &Identity) -> Option<Outbound> {
        let header = InitiationHeader {
            sender: own.identity,
            receiver: peer.id(),
            serial: self.serial,
        };
        let mut noise = Noise::new(own, peer, &header)?;
        let mut datagram = samestep_core::to_bytes(&(INITIATION, header));
        let padding = vec![0; HANDSHAKE_BYTES - datagram.len() - MESSAGE_OVERHEAD];
        noise.write(&padding, &mut datagram)?;
        #[cfg(any(test, feature = "_fuzz"))]
        tamper::offer(Outgoing::Handshake, &mut datagram, 0);
        Some(Outbound::Pending(noise, datagram))
    }

    pub fn novelty(&self, peer_serial: u64, initiation: &[u8]) -> Novelty {
        match (self.confirmed, &self.inbound) {
            (Some(known), _) if peer_serial <= known => Novelty::Stale,
            (None, Some(inbound)) if inbound.initiation == initiation => Novelty::Repeated,
            (None, Some(inbound)) if peer_serial <= inbound.peer_serial => Novelty::Stale,
            _ => Novelty::New,
        }
    }

    pub fn respond(&mut self, inbound: Inbound) {
        debug_assert!(!self.is_confirmed(), "a confirmed link keeps its keys");
        self.inbound = Some(inbound);
    }

    /// What goes before our packets until the link is confirmed.
    pub fn response(&self) -> Option<&[u8]> {
        let inbound = self.inbound.as_ref().filter(|_| !self.is_confirmed())?;
        Some(&inbound.response)
    }

    /// Finishes our own handshake, if the response is authentic and of the peer's newest link.
    pub fn read_response(&mut self, message: &[u8]) -> Option<()> {
        let Outbound::Pending(noise, _) = &mut self.outbound else {
            return None;
        };
        let payload = noise.read(message)?;
        let Outbound::Pending(noise, _) =
            std::mem::replace(&mut self.outbound, Outbound::Abandoned)
        else {
            return None;
        };
        let serial = u64::from_le_bytes(payload.try_into().ok()?);
        self.inbound.take_if(|inbound| inbound.peer_serial < serial);
        if (self.inbound.as_ref()).is_some_and(|inbound| inbound.peer_serial > serial) {
            return None;
        }
        self.outbound = Outbound::Done(noise.finish()?);
        self.confirmed = Some(serial);
        Some(())
    }

    pub fn sending_keys(&self) -> Option<&Keys> {
        match &self.outbound {
            Outbound::Done(keys) => Some(keys),
            _ => self.inbound.as_ref().map(|inbound| &inbound.keys),
        }
    }

    /// Decrypts a datagram with whichever keys sealed it, which confirms the link.
    pub fn open<'a>(
        &mut self,
        nonce: Nonce,
        datagram: &[u8],
        header_bytes: usize,
        out: &'a mut Plaintext,
    ) -> Option<&'a [u8]> {
        if let Some(inbound) = &self.inbound
            && let Some(length) = inbound.keys.open(nonce, datagram, header_bytes, out)
        {
            if self.confirmed.replace(inbound.peer_serial).is_none() {
                self.outbound = Outbound::Abandoned;
            }
            return Some(&out[..length]);
        }
        let Outbound::Done(keys) = &self.outbound else {
            return None;
        };
        let length = keys.open(nonce, datagram, header_bytes, out)?;
        Some(&out[..length])
    }
}
