//! One WebRTC connection to one peer.

#[cfg(not(target_arch = "wasm32"))]
mod native;
#[cfg(target_arch = "wasm32")]
mod web;

use matchbox_socket::{Packet, RtcIceServerConfig};

use super::signal::Step;
#[cfg(not(target_arch = "wasm32"))]
use native::Backend;
#[cfg(target_arch = "wasm32")]
use web::Backend;

/// If data reaches a peer before its end of a data channel is open, which happens when the last
/// packet of the handshake is lost, that end becomes reliable and ordered for good, and each lost
/// packet then holds up the rest for a second. So there are two such lanes: one takes that risk,
/// and the other is used only once the peer has been heard from.
const FIRST_CONTACT: usize = 0;
const ESTABLISHED: usize = 1;
/// One description, and a candidate for each address of a well-connected machine.
const MAX_SIGNALS: u32 = 32;

pub(super) struct Channel {
    backend: Backend,
    signals_left: u32,
    has_heard: bool,
}

impl Channel {
    /// `None` if WebRTC can't run here now.
    pub fn open(makes_offer: bool, ice: RtcIceServerConfig) -> Option<Self> {
        Some(Self {
            backend: Backend::open(makes_offer, ice)?,
            signals_left: MAX_SIGNALS,
            has_heard: false,
        })
    }

    pub fn is_connected(&self) -> bool {
        self.backend.is_connected()
    }

    pub fn has_ended(&self) -> bool {
        self.backend.has_ended()
    }

    pub fn give_signal(&mut self, step: &Step) {
        if let Some(signal) = step.to_matchbox().filter(|_| self.signals_left > 0) {
            self.signals_left -= 1;
            self.backend.give_signal(signal);
        }
    }

    pub fn take_signals(&mut self) -> impl Iterator<Item = Step> {
        let signals = self.backend.take_signals();
        signals.filter_map(|signal| Step::from_matchbox(&signal))
    }

    pub fn receive(&mut self) -> Vec<Packet> {
        let packets = self.backend.receive();
        self.has_heard |= !packets.is_empty();
        packets
    }

    /// A closed channel is packet loss like any other.
    pub fn send(&mut self, packet: Vec<u8>) {
        let lane = if self.has_heard {
            ESTABLISHED
        } else {
            FIRST_CONTACT
        };
        self.backend.send(lane, packet);
    }
}
