//! Where a link's peer can be reached, and how much may be sent there.

use std::time::Duration;

use samestep_core::State;

use super::socket::Socket;
use super::wire::PathCheck;
use crate::identity::PeerId;
use crate::transport::Address;

/// A path that has been quiet for this long is no longer relied on.
pub(super) const PATH_TIMEOUT: Duration = Duration::from_millis(250);
/// Unspent credit can't be saved up into a flood.
const MAX_CREDIT_BYTES: usize = 4096;

/// How a datagram came.
#[derive(Clone, Copy)]
pub(super) struct Arrival {
    /// Its sender's address, as the transport or the relay states it.
    pub from: Address,
    pub via: Via,
    pub bytes: usize,
}

#[derive(Clone, Copy)]
pub(super) enum Via {
    Direct {
        challenge: u64,
        /// Whether it returned our token for that address.
        is_proven: bool,
    },
    /// Through a peer that we would answer through.
    Relay(PeerId),
    /// Through any other peer, whose word on the address counts for nothing.
    Stranger,
}

/// An address that the peer seems to have, and that gets no more than came from it.
struct Candidate {
    address: Address,
    credit_bytes: usize,
    heard_at: Option<Duration>,
}

#[derive(Default)]
pub(super) struct Paths {
    /// Where the layer above expects the peer. Until it is proven it gets only probes.
    given: Address,
    proven: Option<Address>,
    candidate: Option<Candidate>,
    /// The newest packet from the proven address, and when it came.
    from_proven: Option<(u32, Duration)>,
    /// The same for any address.
    from_anywhere: Option<(u32, Duration)>,
    /// The challenge to send back.
    pub echo: u64,
    /// The relay that packets last came through, and when.
    relay: Option<(PeerId, Duration)>,
    pub probed_at: Option<Duration>,
}

fn is_recent(at: Duration, now: Duration) -> bool {
    now < at + PATH_TIMEOUT
}

impl Paths {
    /// The best guess at the peer's address.
    pub fn address(&self) -> Address {
        let seen = self.candidate.as_ref().map(|candidate| candidate.address);
        self.proven.or(seen).unwrap_or(self.given)
    }

    pub fn proven(&self) -> Option<Address> {
        self.proven
    }

    pub fn suggest(&mut self, address: Address) {
        if address.is_known() && self.proven != Some(address) {
            self.given = address;
        }
    }

    /// Also tries an address that has answered a knock with the peer's card. Anyone can copy a
    /// card, so this doesn't replace the given address.
    pub fn offer(&mut self, address: Address, now: Duration) {
        self.credit(address, MAX_CREDIT_BYTES, None, now);
    }

    /// Packet numbers begin anew.
    pub fn restart(&mut self) {
        (self.from_proven, self.from_anywhere) = (None, None);
    }

    pub fn hears_directly(&self, now: Duration) -> bool {
        self.from_anywhere.is_some_and(|(_, at)| is_recent(at, now))
    }

    pub fn hears_proven(&self, now: Duration) -> bool {
        self.from_proven.is_some_and(|(_, at)| is_recent(at, now))
    }

    /// The relay to answer through, while it keeps bringing the peer's packets.
    pub fn relay(&self, now: Duration) -> Option<PeerId> {
        let (id, at) = self.relay?;
        is_recent(at, now).then_some(id)
    }

    /// Notes an authentic packet, or an initiation as number 0. Only a packet that no direct path
    /// has brought before can move an address, so a replay redirects nothing.
    pub fn note(&mut self, number: u32, arrival: Arrival, now: Duration) {
        let is_after = |seen: Option<(u32, _)>| seen.is_none_or(|(n, _)| number > n || n == 0);
        match arrival.via {
            Via::Direct {
                challenge,
                is_proven,
            } => {
                if self.from_anywhere.is_none_or(|(seen, _)| number >= seen) {
                    self.echo = challenge;
                }
                if is_after(self.from_anywhere) {
                    self.from_anywhere = Some((number, now));
                    if is_proven && !self.hears_proven(now) {
                        (self.proven, self.candidate) = (Some(arrival.from), None);
                        self.from_proven = None;
                    }
                    self.credit(arrival.from, arrival.bytes, Some(now), now);
                }
                if self.proven == Some(arrival.from) && is_after(self.from_proven) {
                    self.from_proven = Some((number, now));
                }
            }
            Via::Relay(relay) => {
                if self.relay(now).is_none_or(|current| current == relay) {
                    self.relay = Some((relay, now));
                }
                self.credit(arrival.from, arrival.bytes, None, now);
            }
            Via::Stranger => {}
        }
    }

    fn credit(&mut self, from: Address, bytes: usize, heard_at: Option<Duration>, now: Duration) {
        if self.proven == Some(from) || !from.is_known() {
            return;
        }
        self.candidate.take_if(|old| {
            old.address != from && old.heard_at.is_none_or(|at| !is_recent(at, now))
        });
        let candidate = self.candidate.get_or_insert(Candidate {
            address: from,
            credit_bytes: 0,
            heard_at,
        });
        if candidate.address == from {
            candidate.credit_bytes = (candidate.credit_bytes + bytes).min(MAX_CREDIT_BYTES);
            candidate.heard_at = heard_at.or(candidate.heard_at);
        }
    }

    pub fn send_to_proven(&self, datagram: &[u8], socket: &mut Socket) {
        if let Some(address) = self.proven {
            let (challenge, echo) = (0, self.echo);
            socket.send_checked(address, PathCheck { challenge, echo }, datagram);
        }
    }

    /// Sends with a challenge: to the given address if this `is_probe`, and to the candidate as
    /// far as its credit goes.
    pub fn send_to_unproven(
        &mut self,
        datagram: &[u8],
        is_probe: bool,
        now: Duration,
        socket: &mut Socket,
    ) {
        let given = Some(self.given).filter(|&given| is_probe && self.proven != Some(given));
        let candidate = self.candidate.as_mut().and_then(|candidate| {
            let is_heard = candidate.heard_at.is_some_and(|at| is_recent(at, now));
            if !(is_probe || is_heard) || given == Some(candidate.address) {
                return None;
            }
            let cost = 1 + PathCheck::MAX_BYTES + datagram.len();
            candidate.credit_bytes = candidate.credit_bytes.checked_sub(cost)?;
            Some(candidate.address)
        });
        for address in given.into_iter().chain(candidate) {
            let (challenge, echo) = (socket.token(address), self.echo);
            socket.send_checked(address, PathCheck { challenge, echo }, datagram);
        }
    }
}
