//! The public keys that seats belong to, and their signatures.

use std::cell::RefCell;
use std::fmt;

use ed25519_dalek::VerifyingKey;
use samestep_core::State;

/// The public half of a seat token, an Ed25519 key. Seats belong to it.
/// The default is nobody's: no secret goes with it.
#[derive(State, Clone, Copy, Default, PartialEq, Eq, Hash)]
pub(crate) struct SeatKey(pub [u8; 32]);

/// An Ed25519 signature.
#[derive(State, Clone, Copy, PartialEq, Eq, Hash)]
pub(crate) struct Signature(pub [u8; 64]);

impl fmt::Debug for SeatKey {
    fn fmt(&self, out: &mut fmt::Formatter<'_>) -> fmt::Result {
        write_hex(&self.0, out)
    }
}

impl fmt::Debug for Signature {
    fn fmt(&self, out: &mut fmt::Formatter<'_>) -> fmt::Result {
        write_hex(&self.0, out)
    }
}

/// `bytes` are a multiple of 16.
pub(crate) fn write_hex(bytes: &[u8], out: &mut fmt::Formatter<'_>) -> fmt::Result {
    (bytes.as_chunks().0.iter())
        .try_for_each(|&word| write!(out, "{:032x}", u128::from_be_bytes(word)))
}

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
