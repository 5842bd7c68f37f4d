//! A seeded network in virtual time, for tests.

mod line;
#[cfg(test)]
mod tests;

use std::collections::{BTreeMap, BTreeSet};
use std::sync::{Arc, Mutex, MutexGuard, PoisonError};
use std::time::Duration;

use samestep_core::Rng;

use super::{Address, Transport, copy_cut_to_fit};
use crate::Error;
pub use line::Conditions;
use line::Queue;

/// Connects [`MemoryTransport`]s. Time stands still until [`set_time`](Self::set_time) moves it.
#[derive(Clone)]
pub struct MemoryNetwork(Arc<Mutex<Wires>>);

/// Datagrams under way, by arrival time and then by order of sending.
#[derive(Default)]
struct Mailbox {
    datagrams: BTreeMap<(Duration, u64), (Address, Vec<u8>)>,
    posted: u64,
}

#[derive(Default)]
struct Endpoint {
    uplink: Option<(Conditions, Queue)>,
    downlink: Option<(Conditions, Queue)>,
    /// The line from each sender.
    lines: BTreeMap<Address, Queue>,
    before_downlink: Mailbox,
    mailbox: Mailbox,
}

struct Wires {
    conditions: Conditions,
    rng: Rng,
    now: Duration,
    addresses_made: u64,
    /// The present address of each transport that was ever made.
    addresses: Vec<Address>,
    endpoints: BTreeMap<Address, Endpoint>,
    blocked: BTreeSet<(Address, Address)>,
}

impl MemoryNetwork {
    /// A network whose every accident follows from `seed`.
    pub fn new(conditions: Conditions, seed: u64) -> Self {
        Self(Arc::new(Mutex::new(Wires {
            conditions,
            rng: Rng::new(seed),
            now: Duration::ZERO,
            addresses_made: 0,
            addresses: Vec::new(),
            endpoints: BTreeMap::new(),
            blocked: BTreeSet::new(),
        })))
    }

    /// A new endpoint for a host.
    pub fn listen(&self) -> MemoryTransport {
        let address = self.wires().new_address();
        self.listen_at(address)
    }

    pub(crate) fn listen_at(&self, address: Address) -> MemoryTransport {
        let mut wires = self.wires();
        wires.endpoints.insert(address, Endpoint::default());
        wires.addresses.push(address);
        MemoryTransport {
            network: self.clone(),
            index: wires.addresses.len() - 1,
            entry_point: None,
        }
    }

    /// A new endpoint that asks for the room at `address`.
    pub fn connect(&self, address: Address) -> MemoryTransport {
        let mut transport = self.listen();
        transport.entry_point = Some(address);
        transport
    }

    /// Moves the virtual clock. Give the sessions the same time.
    pub fn set_time(&self, now: Duration) {
        self.wires().now = now;
    }

    /// Changes the conditions for datagrams sent from now on.
    pub fn set_conditions(&self, conditions: Conditions) {
        self.wires().conditions = conditions;
    }

    /// Cuts or mends one direction of one link.
    pub fn set_blocked(&self, from: Address, to: Address, blocked: bool) {
        let mut wires = self.wires();
        if blocked {
            wires.blocked.insert((from, to));
        } else {
            wires.blocked.remove(&(from, to));
        }
    }

    /// Gives the endpoint at `address` a line that all it sends goes through, with one queue,
    /// before the network's own conditions apply. Half of the line's round trip is added.
    pub fn set_uplink(&self, address: Address, conditions: Conditions) {
        if let Some(endpoint) = self.wires().endpoints.get_mut(&address) {
            endpoint.uplink.get_or_insert_default().0 = conditions;
        }
    }

    /// As [`set_uplink`](Self::set_uplink), for all that the endpoint receives.
    pub fn set_downlink(&self, address: Address, conditions: Conditions) {
        if let Some(endpoint) = self.wires().endpoints.get_mut(&address) {
            endpoint.downlink.get_or_insert_default().0 = conditions;
        }
    }

    /// Gives a live endpoint a new address, and returns that. What is under way to the old one is
    /// lost. The uplink and the downlink move along, and blocks don't.
    pub(crate) fn move_endpoint(&self, from: Address) -> Address {
        let mut wires = self.wires();
        let to = wires.new_address();
        if let Some(old) = wires.endpoints.remove(&from) {
            let moved = Endpoint {
                uplink: old.uplink,
                downlink: old.downlink,
                ..Endpoint::default()
            };
            wires.endpoints.insert(to, moved);
        }
        if let Some(address) = wires.addresses.iter_mut().find(|address| **address == from) {
            *address = to;
        }
        to
    }

    /// Loses every datagram that is under way from one endpoint to another.
    pub(crate) fn lose_in_flight(&self, from: Address, to: Address) {
        if let Some(endpoint) = self.wires().endpoints.get_mut(&to) {
            for mailbox in [&mut endpoint.before_downlink, &mut endpoint.mailbox] {
                mailbox.datagrams.retain(|_, (sender, _)| *sender != from);
            }
        }
    }

    fn wires(&self) -> MutexGuard<'_, Wires> {
        self.0.lock().unwrap_or_else(PoisonError::into_inner)
    }
}

impl Mailbox {
    fn post(&mut self, at: Duration, from: Address, datagram: Vec<u8>) {
        self.posted += 1;
        self.datagrams.insert((at, self.posted), (from, datagram));
    }

    fn take(&mut self, now: Duration) -> Option<(Duration, Address, Vec<u8>)> {
        let first = self.datagrams.first_entry();
        let ((at, _), (from, datagram)) =
            first.filter(|entry| entry.key().0 <= now)?.remove_entry();
        Some((at, from, datagram))
    }
}

impl Wires {
    fn new_address(&mut self) -> Address {
        self.addresses_made += 1;
        let mut bytes = [0; Address::BYTES];
        bytes[..8].copy_from_slice(&self.addresses_made.to_be_bytes());
        Address::from_bytes(bytes)
    }

    fn send(&mut self, from: Address, to: Address, datagram: &[u8]) {
        let sender = self.endpoints.get_mut(&from);
        let Some((conditions, queue)) = sender.and_then(|sender| sender.uplink.as_mut()) else {
            return self.cross(from, to, (self.now, datagram));
        };
        let mut copies = Vec::new();
        let arrive = |at, bytes| copies.push((at, bytes));
        queue.carry(*conditions, (self.now, datagram), &mut self.rng, arrive);
        for (at, bytes) in copies {
            self.cross(from, to, (at, &bytes));
        }
    }

    /// The way between an uplink and a downlink.
    fn cross(&mut self, from: Address, to: Address, datagram: (Duration, &[u8])) {
        if self.blocked.contains(&(from, to)) {
            return;
        }
        let mut nobody = Endpoint::default();
        let receiver = self.endpoints.get_mut(&to).unwrap_or(&mut nobody);
        let mailbox = match receiver.downlink {
            Some(_) => &mut receiver.before_downlink,
            None => &mut receiver.mailbox,
        };
        let arrive = |at, bytes| mailbox.post(at, from, bytes);
        let queue = receiver.lines.entry(from).or_default();
        queue.carry(self.conditions, datagram, &mut self.rng, arrive);
    }

    fn receive(&mut self, address: Address) -> Option<(Address, Vec<u8>)> {
        let endpoint = self.endpoints.get_mut(&address)?;
        // Only now is it known in which order datagrams reached the downlink.
        while let Some((conditions, queue)) = &mut endpoint.downlink
            && let Some((at, from, datagram)) = endpoint.before_downlink.take(self.now)
        {
            let arrive = |at, bytes| endpoint.mailbox.post(at, from, bytes);
            queue.carry(*conditions, (at, &datagram), &mut self.rng, arrive);
        }
        let (_, from, datagram) = endpoint.mailbox.take(self.now)?;
        Some((from, datagram))
    }
}

/// One peer's end of a [`MemoryNetwork`].
pub struct MemoryTransport {
    network: MemoryNetwork,
    index: usize,
    entry_point: Option<Address>,
}

impl MemoryTransport {
    /// Where the other endpoints reach this one.
    pub fn address(&self) -> Address {
        self.network.wires().addresses[self.index]
    }
}

impl Transport for MemoryTransport {
    fn send(&mut self, to: Address, datagram: &[u8]) {
        let mut wires = self.network.wires();
        let from = wires.addresses[self.index];
        wires.send(from, to, datagram);
    }

    fn receive(&mut self, buffer: &mut [u8]) -> Result<Option<(Address, usize)>, Error> {
        let mut wires = self.network.wires();
        let address = wires.addresses[self.index];
        let arrived = wires.receive(address);
        Ok(arrived.map(|(from, bytes)| (from, copy_cut_to_fit(&bytes, buffer))))
    }

    fn entry_points(&self) -> &[Address] {
        self.entry_point.as_slice()
    }
}

impl Drop for MemoryTransport {
    fn drop(&mut self) {
        let address = self.address();
        self.network.wires().endpoints.remove(&address);
    }
}
