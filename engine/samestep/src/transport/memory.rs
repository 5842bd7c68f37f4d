//! A seeded network in virtual time, for tests.

use std::collections::{BTreeMap, BTreeSet};
use std::sync::{Arc, Mutex, MutexGuard, PoisonError};
use std::time::Duration;

use samestep_core::Rng;

use super::{Address, Transport, copy_cut_to_fit};
use crate::Error;

/// A straggler is late by up to this much: long enough to outlive several epochs.
const MAX_STRAGGLE: Duration = Duration::from_secs(5);

/// How a [`MemoryNetwork`] treats each datagram. The default is a perfect network.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct Conditions {
    rtt: Duration,
    jitter: Duration,
    loss: u32,
    duplication: u32,
    damage: u32,
    stragglers: u32,
}

impl Conditions {
    /// The round-trip time. A datagram takes half of it.
    #[must_use]
    pub fn rtt(self, rtt: Duration) -> Self {
        Self { rtt, ..self }
    }

    /// Delays each datagram by up to this much more, which also reorders them.
    #[must_use]
    pub fn jitter(self, jitter: Duration) -> Self {
        Self { jitter, ..self }
    }

    /// The percentage of datagrams that are lost.
    #[must_use]
    pub fn loss(self, percent: u32) -> Self {
        Self {
            loss: percent,
            ..self
        }
    }

    /// The percentage of datagrams that arrive twice.
    #[must_use]
    pub fn duplication(self, percent: u32) -> Self {
        Self {
            duplication: percent,
            ..self
        }
    }

    /// The percentage of datagrams that arrive with a flipped bit, cut short or padded.
    #[must_use]
    pub fn damage(self, percent: u32) -> Self {
        Self {
            damage: percent,
            ..self
        }
    }

    /// The percentage of datagrams of which a copy arrives up to five seconds late.
    #[must_use]
    pub fn stragglers(self, percent: u32) -> Self {
        Self {
            stragglers: percent,
            ..self
        }
    }

    pub(crate) fn longest_trip(self) -> Duration {
        self.rtt / 2 + self.jitter
    }
}

/// Connects [`MemoryTransport`]s. Time stands still until [`set_time`](Self::set_time) moves it.
#[derive(Clone)]
pub struct MemoryNetwork(Arc<Mutex<Wires>>);

/// Datagrams under way to one endpoint, by arrival time and then by order of sending.
type Mailbox = BTreeMap<(Duration, u64), (Address, Vec<u8>)>;

struct Wires {
    conditions: Conditions,
    rng: Rng,
    now: Duration,
    posted: u64,
    endpoints_made: u64,
    mailboxes: BTreeMap<Address, Mailbox>,
    blocked: BTreeSet<(Address, Address)>,
}

impl MemoryNetwork {
    /// A network whose every accident follows from `seed`.
    pub fn new(conditions: Conditions, seed: u64) -> Self {
        Self(Arc::new(Mutex::new(Wires {
            conditions,
            rng: Rng::new(seed),
            now: Duration::ZERO,
            posted: 0,
            endpoints_made: 0,
            mailboxes: BTreeMap::new(),
            blocked: BTreeSet::new(),
        })))
    }

    /// A new endpoint for a host.
    pub fn listen(&self) -> MemoryTransport {
        let mut wires = self.wires();
        wires.endpoints_made += 1;
        let mut bytes = [0; Address::BYTES];
        bytes[..8].copy_from_slice(&wires.endpoints_made.to_be_bytes());
        let address = Address::from_bytes(bytes);
        wires.mailboxes.insert(address, Mailbox::new());
        MemoryTransport {
            network: self.clone(),
            address,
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

    /// Loses every datagram that is under way from one endpoint to another.
    pub(crate) fn lose_in_flight(&self, from: Address, to: Address) {
        if let Some(mailbox) = self.wires().mailboxes.get_mut(&to) {
            mailbox.retain(|_, (sender, _)| *sender != from);
        }
    }

    fn wires(&self) -> MutexGuard<'_, Wires> {
        self.0.lock().unwrap_or_else(PoisonError::into_inner)
    }
}

impl Wires {
    fn carry(&mut self, from: Address, to: Address, datagram: &[u8]) {
        let conditions = self.conditions;
        if self.blocked.contains(&(from, to)) || self.rng.chance(conditions.loss, 100) {
            return;
        }
        self.post(from, to, datagram, conditions.jitter);
        if self.rng.chance(conditions.duplication, 100) {
            self.post(from, to, datagram, conditions.jitter);
        }
        if self.rng.chance(conditions.stragglers, 100) {
            self.post(from, to, datagram, MAX_STRAGGLE);
        }
    }

    fn post(&mut self, from: Address, to: Address, datagram: &[u8], spread: Duration) {
        let mut bytes = datagram.to_vec();
        if self.rng.chance(self.conditions.damage, 100) {
            self.damage(&mut bytes);
        }
        let spread_us = u32::try_from(spread.as_micros()).unwrap_or(u32::MAX);
        let extra = Duration::from_micros(self.rng.below(spread_us).into());
        let arrival = self.now + self.conditions.rtt / 2 + extra;
        self.posted += 1;
        if let Some(mailbox) = self.mailboxes.get_mut(&to) {
            mailbox.insert((arrival, self.posted), (from, bytes));
        }
    }

    fn damage(&mut self, bytes: &mut Vec<u8>) {
        let at = self.rng.below(bytes.len() as u32) as usize;
        match (self.rng.below(4), bytes.get_mut(at)) {
            (0, _) => bytes.truncate(at),
            (1, _) | (_, None) => {
                bytes.resize(bytes.len() + 1 + self.rng.below(2000) as usize, 0xff)
            }
            (_, Some(byte)) => *byte ^= 1 << self.rng.below(8),
        }
    }
}

/// One peer's end of a [`MemoryNetwork`].
pub struct MemoryTransport {
    network: MemoryNetwork,
    address: Address,
    entry_point: Option<Address>,
}

impl MemoryTransport {
    /// Where the other endpoints reach this one.
    pub fn address(&self) -> Address {
        self.address
    }
}

impl Transport for MemoryTransport {
    fn send(&mut self, to: Address, datagram: &[u8]) {
        self.network.wires().carry(self.address, to, datagram);
    }

    fn receive(&mut self, buffer: &mut [u8]) -> Result<Option<(Address, usize)>, Error> {
        let mut wires = self.network.wires();
        let now = wires.now;
        let arrived = (wires.mailboxes.get_mut(&self.address))
            .and_then(Mailbox::first_entry)
            .filter(|entry| entry.key().0 <= now);
        Ok(arrived.map(|entry| {
            let (from, bytes) = entry.remove();
            (from, copy_cut_to_fit(&bytes, buffer))
        }))
    }

    fn entry_points(&self) -> &[Address] {
        self.entry_point.as_slice()
    }
}

impl Drop for MemoryTransport {
    fn drop(&mut self) {
        self.network.wires().mailboxes.remove(&self.address);
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    /// Sends the numbers below 10,000, one a millisecond, and returns them with their trip times.
    fn arrivals(conditions: Conditions) -> Vec<(u32, u32)> {
        let network = MemoryNetwork::new(conditions, 1);
        let (mut sender, mut receiver) = (network.listen(), network.listen());
        let (mut arrivals, mut buffer) = (Vec::new(), [0; 4]);
        for ms in 0..11_000u32 {
            network.set_time(Duration::from_millis(ms.into()));
            if ms < 10_000 {
                sender.send(receiver.address(), &ms.to_le_bytes());
            }
            while receiver.receive(&mut buffer).unwrap().is_some() {
                let sent = u32::from_le_bytes(buffer);
                arrivals.push((sent, ms - sent));
            }
        }
        arrivals
    }

    #[test]
    fn a_datagram_takes_half_the_round_trip() {
        let arrivals = arrivals(Conditions::default().rtt(Duration::from_millis(100)));
        assert!(
            arrivals
                .into_iter()
                .eq((0..10_000).map(|number| (number, 50)))
        );
    }

    #[test]
    fn jitter_reorders_within_its_bound() {
        let arrivals = arrivals(Conditions::default().jitter(Duration::from_millis(20)));
        assert_eq!(arrivals.len(), 10_000);
        assert!(!arrivals.is_sorted());
        assert_eq!(arrivals.iter().map(|&(_, trip)| trip).max(), Some(20));
    }

    #[test]
    fn loss_and_duplication_happen_at_their_rates() {
        assert!((7_800..8_200).contains(&arrivals(Conditions::default().loss(20)).len()));
        assert!((10_800..11_200).contains(&arrivals(Conditions::default().duplication(10)).len()));
    }
}
