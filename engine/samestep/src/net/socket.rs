//! The transport, with traffic counters and the tokens that prove addresses and times.

use std::time::Duration;

use samestep_core::State;

use super::wire::{PATH_CHECK, PathCheck, Timestamp};
use crate::Error;
use crate::exclusive::Exclusive;
use crate::random::random_bytes;
use crate::stats::Traffic;
use crate::transport::{Address, Transport};

pub(super) struct Socket {
    pub transport: Exclusive<Box<dyn Transport>>,
    pub traffic: Traffic,
    token_key: [u8; 32],
    scratch: Vec<u8>,
}

impl Socket {
    pub fn new(transport: Box<dyn Transport>) -> Result<Self, Error> {
        Ok(Self {
            transport: Exclusive::new(transport),
            traffic: Traffic::default(),
            token_key: random_bytes()?,
            scratch: Vec::new(),
        })
    }

    /// A number that is only ever sent to `address`, so whoever returns it receives there. Never 0.
    pub fn token(&self, address: Address) -> u64 {
        self.mac(&address.to_bytes()).max(1)
    }

    /// Only we can make one.
    pub fn timestamp(&self, at: Duration) -> Timestamp {
        let nanos = at.as_nanos() as u64;
        let proof = self.mac(&nanos.to_le_bytes());
        Timestamp { nanos, proof }
    }

    fn mac(&self, bytes: &[u8]) -> u64 {
        let hash = blake3::keyed_hash(&self.token_key, bytes);
        u64::from_le_bytes(std::array::from_fn(|index| hash.as_bytes()[index]))
    }

    pub fn send(&mut self, to: Address, datagram: &[u8]) {
        if to.is_known() {
            self.traffic.bytes_sent += datagram.len() as u64;
            self.traffic.packets_sent += 1;
            self.transport.get_mut().send(to, datagram);
        }
    }

    /// Puts `check` before the datagram, unless it is empty.
    pub fn send_checked(&mut self, to: Address, check: PathCheck, datagram: &[u8]) {
        if check == PathCheck::default() {
            return self.send(to, datagram);
        }
        let mut checked = std::mem::take(&mut self.scratch);
        checked.clear();
        (PATH_CHECK, check).encode(&mut checked);
        checked.extend_from_slice(datagram);
        self.send(to, &checked);
        self.scratch = checked;
    }
}
