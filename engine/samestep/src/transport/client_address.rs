//! The addresses of the clients at a meeting point.

use super::Address;
use crate::relay::ClientId;

impl ClientId {
    /// What a session calls this client.
    pub fn address(self) -> Address {
        let mut bytes = [0; Address::BYTES];
        bytes[..Self::BYTES].copy_from_slice(&self.0);
        match self {
            Self::KEEPER => Address::KEEPER,
            _ => Address::from_bytes(bytes),
        }
    }

    /// The reverse of [`address`](Self::address).
    pub fn at(address: Address) -> Self {
        Self(std::array::from_fn(|index| address.to_bytes()[index]))
    }
}
