//! Who a peer is, and the keys that a pair of peers derives from that.

use samestep_core::State;
use x25519_dalek::{PublicKey, StaticSecret};

use super::datagram::MacKey;
#[cfg(any(test, feature = "_fuzz"))]
use super::tamper::{self, Outgoing};
use crate::Error;
use crate::transport::Address;

/// One stay of one peer in a room. A peer that comes back has a new id, so nothing that it sent
/// before can be mistaken for what it sends now.
#[derive(State, Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) struct PeerId(u64);

impl PeerId {
    /// Tells a receiver which links' keys to try.
    pub fn hint(self) -> u8 {
        self.0 as u8
    }
}

/// The public half of a seat token. Seats belong to it.
#[derive(State, Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) struct SeatKey([u8; 32]);

/// Everything needed to open a link to a peer.
#[derive(State, Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) struct Identity {
    pub key: SeatKey,
    nonce: u64,
}

impl Identity {
    /// A hash, so that nobody can claim another's id with a key of their own.
    pub fn id(&self) -> PeerId {
        let hash = blake3::Hasher::new()
            .update(&self.key.0)
            .update(&self.nonce.to_le_bytes())
            .finalize();
        PeerId(u64::from_le_bytes(std::array::from_fn(|index| {
            hash.as_bytes()[index]
        })))
    }
}

/// An identity and where it was last seen.
#[derive(State, Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) struct Contact {
    pub identity: Identity,
    pub address: Address,
}

/// This peer's own identity with its secret.
pub(super) struct Credentials {
    secret: StaticSecret,
    pub identity: Identity,
    pub id: PeerId,
}

impl Credentials {
    pub fn new(secret: [u8; 32]) -> Result<Self, Error> {
        let secret = StaticSecret::from(secret);
        let key = SeatKey(PublicKey::from(&secret).to_bytes());
        let identity = Identity {
            key,
            nonce: u64::from_le_bytes(random_bytes()?),
        };
        Ok(Self {
            secret,
            identity,
            id: identity.id(),
        })
    }

    /// The same seat key under a new id.
    pub fn renewed(&self) -> Result<Self, Error> {
        Self::new(self.secret.to_bytes())
    }

    /// The keys for sending to and receiving from `other`. Only the two peers can derive them.
    pub fn link_keys(&self, other: &Identity) -> (MacKey, MacKey) {
        let shared = self.secret.diffie_hellman(&PublicKey::from(other.key.0));
        let derive = |from: PeerId, to: PeerId| {
            let hash = blake3::Hasher::new_derive_key("samestep link key 1")
                .update(shared.as_bytes())
                .update(&from.0.to_le_bytes())
                .update(&to.0.to_le_bytes())
                .finalize();
            MacKey(std::array::from_fn(|index| hash.as_bytes()[index]))
        };
        (derive(self.id, other.id()), derive(other.id(), self.id))
    }
}

pub(crate) fn random_bytes<const N: usize>() -> Result<[u8; N], Error> {
    let mut bytes = [0; N];
    getrandom::fill(&mut bytes).map_err(|cause| {
        Error::Transport(format!("the system gives no random numbers: {cause}"))
    })?;
    #[cfg(any(test, feature = "_fuzz"))]
    {
        let mut chosen = bytes.to_vec();
        tamper::offer(Outgoing::Secret, &mut chosen, 0);
        bytes.copy_from_slice(&chosen);
    }
    Ok(bytes)
}
