//! Who is calling, and how much one caller may do.

use std::collections::HashMap;
use std::fmt;
use std::net::{IpAddr, Ipv6Addr};
use std::sync::{Arc, Mutex};
use std::time::{Duration, Instant};

use samestep::relay::Budget;

use crate::refusal::Refusal;
use crate::sync::lock;

/// A school or a LAN party shares one address.
const MAX_CONNECTIONS_PER_CALLER: u32 = 128;
const MAX_BUDGETS: usize = 100_000;

/// An IPv4 address, or the /64 that one IPv6 customer gets.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct Caller(IpAddr);

impl Caller {
    pub fn new(address: IpAddr) -> Self {
        Self(match address.to_canonical() {
            IpAddr::V6(ip) if !ip.is_loopback() => Ipv6Addr::from(ip.to_bits() >> 64 << 64).into(),
            ip => ip,
        })
    }

    /// The operator's own machine may use the whole server. Its guesses are limited all the same.
    pub fn is_local(self) -> bool {
        self.0.is_loopback()
    }
}

impl fmt::Display for Caller {
    fn fmt(&self, out: &mut fmt::Formatter<'_>) -> fmt::Result {
        self.0.fmt(out)
    }
}

/// Something that may be done only so often.
#[derive(Clone, PartialEq, Eq, Hash)]
pub enum Action {
    Request(Caller),
    Register(Caller),
    /// A wrong password or an unknown room, whichever it was for.
    Guess(Caller),
    /// A wrong password for this account's key or this room's code.
    GuessAt(Caller, String),
    /// The same from anywhere. It is loose, since a stranger can use it to lock the owner out.
    AnyGuessAt(String),
}

impl Action {
    /// How many in how many seconds, and what to say beyond that.
    fn allowance(&self) -> Option<(u32, u64, &'static str)> {
        const GUESSES: &str = "too many wrong attempts; wait a minute and try again";
        Some(match self {
            Self::Request(caller) | Self::Register(caller) if caller.is_local() => return None,
            Self::Request(_) => (200, 10, "too many requests; wait a moment"),
            Self::Register(_) => (
                20,
                3600,
                "too many new accounts from your address; try later",
            ),
            Self::Guess(_) => (60, 600, GUESSES),
            Self::GuessAt(..) => (5, 300, GUESSES),
            Self::AnyGuessAt(_) => (100, 3600, GUESSES),
        })
    }

    /// All that a wrong password for `target` counts against.
    pub fn guesses(caller: Caller, target: &str) -> [Self; 3] {
        [
            Self::GuessAt(caller, target.to_owned()),
            Self::Guess(caller),
            Self::AnyGuessAt(target.to_owned()),
        ]
    }
}

type ConnectionCounts = Arc<Mutex<HashMap<Caller, u32>>>;

#[derive(Default)]
pub struct Limits {
    budgets: Mutex<HashMap<Action, Budget>>,
    connections: ConnectionCounts,
}

/// Counts as one of a caller's connections until it is dropped.
pub struct ConnectionSlot(ConnectionCounts, Caller);

impl Limits {
    /// Counts the actions, up to the first that is over its limit.
    pub fn spend(&self, actions: &[Action]) -> Result<(), Refusal> {
        let (mut budgets, now) = (lock(&self.budgets), Instant::now());
        for action in actions {
            let Some((count, seconds, cause)) = action.allowance() else {
                continue;
            };
            let fresh = || Budget::new(count, Duration::from_secs(seconds), now);
            let has_room = budgets.len() < MAX_BUDGETS || budgets.contains_key(action);
            if !has_room
                || !budgets
                    .entry(action.clone())
                    .or_insert_with(fresh)
                    .spend(1, now)
            {
                return Err(cause.into());
            }
        }
        Ok(())
    }

    /// A guess is counted before it is checked, so that many at once can't pass the limit.
    pub fn refund(&self, actions: &[Action]) {
        let mut budgets = lock(&self.budgets);
        for action in actions {
            budgets
                .get_mut(action)
                .into_iter()
                .for_each(|budget| budget.refund(1));
        }
    }

    pub fn expire(&self) {
        let now = Instant::now();
        lock(&self.budgets).retain(|_, budget| !budget.is_full(now));
    }

    pub fn connect(&self, caller: Caller) -> Option<ConnectionSlot> {
        let mut connections = lock(&self.connections);
        let count = connections.entry(caller).or_default();
        (*count < MAX_CONNECTIONS_PER_CALLER || caller.is_local()).then(|| {
            *count += 1;
            ConnectionSlot(self.connections.clone(), caller)
        })
    }
}

impl Drop for ConnectionSlot {
    fn drop(&mut self) {
        let mut connections = lock(&self.0);
        if let Some(count) = connections.remove(&self.1).filter(|&count| count > 1) {
            connections.insert(self.1, count - 1);
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn one_network_has_only_so_many_connections_at_once() {
        let limits = Limits::default();
        let connect = |address: &str| limits.connect(Caller::new(address.parse().unwrap()));
        let mut slots: Vec<_> = (0..999)
            .map_while(|n| connect(&format!("2001:db8::{n}")))
            .collect();
        assert_eq!(slots.len(), 128);
        assert!(connect("2001:db8:0:1::1").is_some());
        slots.pop();
        assert!(connect("2001:db8::1").is_some());
        slots.clear();
        assert!(lock(&limits.connections).is_empty());
    }
}
