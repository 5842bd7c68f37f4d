//! The Noise handshake and the keys that it yields, through `snow`.

use curve25519_dalek::MontgomeryPoint;
use snow::params::{CipherChoice, DHChoice, HashChoice};
use snow::resolvers::{CryptoResolver, DefaultResolver};
use snow::types::{Cipher, Dh, Hash, Random};
use snow::{Builder, HandshakeState, StatelessTransportState};

use super::wire::{HANDSHAKE_BYTES, InitiationHeader, Plaintext, TAG_BYTES};
use crate::identity::{Credentials, Identity};
use crate::random::random_bytes;
use crate::transport::MAX_DATAGRAM_BYTES;
use crate::version::PROTOCOL_VERSION;

/// KK: each end knows the other's static key before the first message.
const PATTERN: &str = "Noise_KK_25519_AESGCM_BLAKE2s";
const KEY_BYTES: usize = 32;
/// What a handshake message adds to its payload: an ephemeral key and a tag.
pub(super) const MESSAGE_OVERHEAD: usize = KEY_BYTES + TAG_BYTES;

/// One end of a handshake in progress.
pub(super) struct Noise(Box<HandshakeState>);

impl Noise {
    /// `None` if the peer's key is unsound.
    pub fn new(own: &Credentials, peer: &Identity, header: &InitiationHeader) -> Option<Self> {
        let is_initiator = header.sender == own.identity;
        let responder = if is_initiator { *peer } else { own.identity };
        let prologue = samestep_core::to_bytes(&(PROTOCOL_VERSION, *header, responder));
        let (secret, public) = (own.exchange_secret(), peer.key.exchange_key()?);
        let builder = Builder::with_resolver(PATTERN.parse().ok()?, Box::new(Resolver))
            .prologue(&prologue)
            .and_then(|builder| builder.local_private_key(&secret))
            .and_then(|builder| builder.remote_public_key(&public))
            .ok()?;
        let state = match is_initiator {
            true => builder.build_initiator(),
            false => builder.build_responder(),
        };
        Some(Self(Box::new(state.ok()?)))
    }

    /// Appends our message. Fails only if the system gives no random numbers.
    pub fn write(&mut self, payload: &[u8], out: &mut Vec<u8>) -> Option<()> {
        let mut message = [0; HANDSHAKE_BYTES];
        let length = self.0.write_message(payload, &mut message).ok()?;
        out.extend_from_slice(&message[..length]);
        Some(())
    }

    /// The payload of the peer's message. After a forgery, the real one can still be read.
    pub fn read(&mut self, message: &[u8]) -> Option<Vec<u8>> {
        if has_low_order(*message.first_chunk()?) {
            return None;
        }
        let mut payload = vec![0; message.len()];
        let length = self.0.read_message(message, &mut payload).ok()?;
        payload.truncate(length);
        Some(payload)
    }

    /// Drops the ephemeral secret.
    pub fn finish(self) -> Option<Keys> {
        self.0.into_stateless_transport_mode().ok().map(Keys)
    }
}

/// Such a key makes every shared secret zero, and `snow` doesn't check for that.
pub(super) fn has_low_order(key: [u8; KEY_BYTES]) -> bool {
    let times_eight = MontgomeryPoint(key).mul_bits_be([true, false, false, false].into_iter());
    times_eight == MontgomeryPoint([0; KEY_BYTES])
}

/// Packets and frames are counted apart, and share a key.
#[derive(Clone, Copy)]
pub(super) enum Nonce {
    Packet(u32),
    Frame(u32),
}

impl Nonce {
    fn value(self) -> u64 {
        match self {
            Self::Packet(number) => number.into(),
            Self::Frame(number) => 1 << 32 | u64::from(number),
        }
    }
}

/// A key for each direction.
pub(super) struct Keys(StatelessTransportState);

impl Keys {
    /// Authenticates `datagram[start..]`, and encrypts what follows its `header_bytes`.
    pub fn seal(
        &self,
        nonce: Nonce,
        datagram: &mut Vec<u8>,
        start: usize,
        header_bytes: usize,
    ) -> Option<()> {
        let (header, body) = datagram[start..].split_at_checked(header_bytes)?;
        let mut sealed = [0; MAX_DATAGRAM_BYTES];
        let length = (self.0)
            .write_message_with_additional_data(nonce.value(), header, body, &mut sealed)
            .ok()?;
        datagram.truncate(start + header_bytes);
        datagram.extend_from_slice(&sealed[..length]);
        Some(())
    }

    /// Decrypts what follows the header, and returns its length, if the tag is right.
    pub fn open(
        &self,
        nonce: Nonce,
        datagram: &[u8],
        header_bytes: usize,
        out: &mut Plaintext,
    ) -> Option<usize> {
        let (header, sealed) = datagram.split_at_checked(header_bytes)?;
        (self.0)
            .read_message_with_additional_data(nonce.value(), header, sealed, out)
            .ok()
    }
}

/// `snow`'s own primitives with our source of random numbers, which a fuzzer can make repeatable.
struct Resolver;

impl CryptoResolver for Resolver {
    fn resolve_rng(&self) -> Option<Box<dyn Random>> {
        Some(Box::new(Self))
    }

    fn resolve_dh(&self, choice: &DHChoice) -> Option<Box<dyn Dh>> {
        DefaultResolver.resolve_dh(choice)
    }

    fn resolve_hash(&self, choice: &HashChoice) -> Option<Box<dyn Hash>> {
        DefaultResolver.resolve_hash(choice)
    }

    fn resolve_cipher(&self, choice: &CipherChoice) -> Option<Box<dyn Cipher>> {
        DefaultResolver.resolve_cipher(choice)
    }
}

impl Random for Resolver {
    fn try_fill_bytes(&mut self, out: &mut [u8]) -> Result<(), snow::Error> {
        for chunk in out.chunks_mut(KEY_BYTES) {
            let bytes = random_bytes::<KEY_BYTES>().map_err(|_| snow::Error::Rng)?;
            chunk.copy_from_slice(&bytes[..chunk.len()]);
        }
        Ok(())
    }
}
