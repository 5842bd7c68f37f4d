//! The secret that owns a seat.

use std::fmt;

use samestep_core::{List, MAX_SEATS, State};

use crate::Error;
use crate::net::random_bytes;
use crate::transport::Address;

const MAGIC: &[u8; 8] = b"SSTOKEN1";

/// The secret that owns a peer's seats. Store it, and [join with it](crate::Options::seat_token)
/// after a crash to get the same seats back.
///
/// It never leaves this machine: the other peers know only its public half.
#[derive(State, Clone, PartialEq, Eq)]
pub struct SeatToken {
    pub(crate) secret: [u8; 32],
    /// The address that was joined, and the players who were last seen in its room. They are
    /// asked when that address no longer answers.
    pub(crate) entry_point: Address,
    pub(crate) players: List<Address, MAX_SEATS>,
}

impl SeatToken {
    /// A new token.
    ///
    /// # Errors
    ///
    /// If the system gives no random numbers.
    pub fn generate() -> Result<Self, Error> {
        Ok(Self {
            secret: random_bytes()?,
            entry_point: Address::default(),
            players: List::new(),
        })
    }

    /// The form to store.
    pub fn to_bytes(&self) -> Vec<u8> {
        let mut bytes = MAGIC.to_vec();
        (samestep_core::checksum(self), self.clone()).encode(&mut bytes);
        bytes
    }

    /// Reads a stored token. `None` if the bytes are damaged or are no token.
    pub fn from_bytes(bytes: &[u8]) -> Option<Self> {
        let (checksum, token): (u64, Self) =
            samestep_core::from_bytes(bytes.strip_prefix(MAGIC)?).ok()?;
        (checksum == samestep_core::checksum(&token)).then_some(token)
    }

    /// Where else to ask for the room that was at one of `entry_points`.
    pub(crate) fn fallbacks(&self, entry_points: &[Address]) -> Vec<Address> {
        // A host joined no address, and the one that it asks at now is probably its own old one.
        if entry_points.contains(&self.entry_point) || !self.entry_point.is_known() {
            self.players.to_vec()
        } else {
            Vec::new()
        }
    }
}

impl fmt::Debug for SeatToken {
    fn fmt(&self, out: &mut fmt::Formatter<'_>) -> fmt::Result {
        out.write_str("SeatToken(..)")
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_stored_token_reads_back_unless_any_byte_changed() {
        let token = SeatToken::generate().unwrap();
        let bytes = token.to_bytes();
        assert_eq!(SeatToken::from_bytes(&bytes), Some(token));
        for index in 0..bytes.len() {
            let mut damaged = bytes.clone();
            damaged[index] ^= 1;
            assert_eq!(SeatToken::from_bytes(&damaged), None);
            assert_eq!(SeatToken::from_bytes(&bytes[..index]), None);
        }
    }
}
