//! Who a peer is: the key that owns its seats, signs its statements and opens its links.

use ed25519_dalek::{Signer, SigningKey};
use samestep_core::State;

use crate::Error;
use crate::random::random_bytes;
pub(crate) use crate::seat_key::{SeatKey, Signature};
use crate::transport::Address;

/// One stay of one peer in a room. A peer that comes back has a new id, so nothing that it sent
/// before can be mistaken for what it sends now.
#[derive(State, Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub(crate) struct PeerId(u64);

impl PeerId {
    /// For a player of a saved match who hasn't come.
    pub const NOBODY: Self = Self(0);

    /// Tells a receiver which links' keys to try.
    pub fn hint(self) -> u8 {
        self.0 as u8
    }
}

/// Everything needed to open a link to a peer.
#[derive(State, Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub(crate) struct Identity {
    pub key: SeatKey,
    pub nonce: u64,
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
#[derive(State, Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub(crate) struct Contact {
    pub identity: Identity,
    pub address: Address,
}

/// This peer's own identity with its secret.
#[derive(Clone)]
pub(crate) struct Credentials {
    secret: SigningKey,
    pub identity: Identity,
    pub id: PeerId,
}

impl Credentials {
    /// `secret` is a seat token's.
    pub fn new(secret: [u8; 32]) -> Result<Self, Error> {
        let secret = SigningKey::from_bytes(&secret);
        let identity = Identity {
            key: SeatKey(secret.verifying_key().to_bytes()),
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

    /// The X25519 secret that goes with [`SeatKey::exchange_key`].
    pub fn exchange_secret(&self) -> [u8; 32] {
        self.secret.to_scalar_bytes()
    }

    pub fn sign(&self, message: &[u8]) -> Signature {
        Signature(self.secret.sign(message).to_bytes())
    }
}
