//! Who a peer is: the key that owns its seats, signs its statements and opens its links.

use std::cell::RefCell;

use ed25519_dalek::{Signer, SigningKey, VerifyingKey};
use samestep_core::State;

use crate::Error;
use crate::random::random_bytes;
use crate::transport::Address;

/// One stay of one peer in a room. A peer that comes back has a new id, so nothing that it sent
/// before can be mistaken for what it sends now.
#[derive(State, Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub(crate) struct PeerId(u64);

impl PeerId {
    /// Tells a receiver which links' keys to try.
    pub fn hint(self) -> u8 {
        self.0 as u8
    }
}

/// The public half of a seat token, an Ed25519 key. Seats belong to it.
#[derive(State, Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub(crate) struct SeatKey(pub [u8; 32]);

/// An Ed25519 signature.
#[derive(State, Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub(crate) struct Signature(pub [u8; 64]);

thread_local! {
    /// Hashes of recent good signatures. Each is met several times: in a statement, in copies that
    /// are passed on, and in a certificate.
    static VERIFIED: RefCell<[Option<blake3::Hash>; 256]> = const { RefCell::new([None; 256]) };
}

impl SeatKey {
    /// `None` for bytes that are no point, and for a point of low order, whose signatures and shared
    /// secrets anyone could work out.
    fn point(&self) -> Option<VerifyingKey> {
        (VerifyingKey::from_bytes(&self.0).ok()).filter(|point| !point.is_weak())
    }

    /// The same key in its X25519 form, if it is a sound one.
    pub fn exchange_key(&self) -> Option<[u8; 32]> {
        Some(self.point()?.to_montgomery().to_bytes())
    }

    pub fn has_signed(&self, message: &[u8], signature: &Signature) -> bool {
        let mut hasher = blake3::Hasher::new();
        let hash = (hasher.update(&self.0).update(&signature.0).update(message)).finalize();
        VERIFIED.with_borrow_mut(|verified| {
            let slot = &mut verified[usize::from(hash.as_bytes()[0])];
            let signature = ed25519_dalek::Signature::from_bytes(&signature.0);
            let is_valid = |point: VerifyingKey| point.verify_strict(message, &signature).is_ok();
            if *slot != Some(hash) && self.point().is_some_and(is_valid) {
                *slot = Some(hash);
            }
            *slot == Some(hash)
        })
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
