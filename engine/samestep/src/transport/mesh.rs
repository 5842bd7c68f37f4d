//! One matchbox socket, running on a thread of its own.

use std::collections::{BTreeMap, VecDeque};
use std::time::{Duration, Instant};

use matchbox_socket::{Packet, PeerId, RtcIceServerConfig, WebRtcSocket};
use tokio::sync::oneshot;

use super::Address;
use super::signalling::spawn;
use crate::Error;

/// If data reaches a peer before its end of a channel is open, which happens when the last packet
/// of the handshake is lost, that end becomes reliable and ordered for good, and each lost packet
/// then holds up the rest for a second. So one channel takes that risk, and the other is used only
/// once the peer has been heard from.
const FIRST_CONTACT: usize = 0;
const ESTABLISHED: usize = 1;
/// Shorter than any datagram of a session.
const GREETING: &[u8] = &[0];
const FORGET_AFTER: Duration = Duration::from_secs(60);
const GREETING_INTERVAL: Duration = Duration::from_millis(100);

pub(super) struct Mesh {
    socket: WebRtcSocket,
    connected: Vec<Address>,
    /// With the time of each one's last packet.
    heard: BTreeMap<Address, (PeerId, Instant)>,
    mail: VecDeque<(Address, Packet)>,
    greeted_at: Instant,
    stop: oneshot::Sender<()>,
}

impl Mesh {
    pub fn open(url: &str, ice: &RtcIceServerConfig) -> Result<Self, Error> {
        let (socket, work) = WebRtcSocket::builder(url)
            .ice_server(ice.clone())
            .reconnect_attempts(Some(1))
            .add_unreliable_channel()
            .add_unreliable_channel()
            .build();
        let stop = spawn("samestep webrtc", async move { _ = work.await })?;
        Ok(Self {
            socket,
            connected: Vec::new(),
            heard: BTreeMap::new(),
            mail: VecDeque::new(),
            greeted_at: Instant::now(),
            stop,
        })
    }

    pub fn has_found_server(&mut self) -> bool {
        self.socket.id().is_some()
    }

    pub fn has_ended(&self) -> bool {
        self.stop.is_closed()
    }

    pub fn poll(&mut self) {
        if !self
            .socket
            .try_update_peers()
            .is_ok_and(|changes| changes.is_empty())
        {
            self.connected = self.socket.connected_peers().map(address_of).collect();
            self.connected.sort();
            // A peer that only lost the signalling server counts as gone, but its channels still work.
            self.heard.retain(|address, (_, at)| {
                self.connected.contains(address) || at.elapsed() < FORGET_AFTER
            });
        }
        for channel in [FIRST_CONTACT, ESTABLISHED] {
            for (id, packet) in self
                .socket
                .get_channel_mut(channel)
                .map(|channel| channel.receive())
                .unwrap_or_default()
            {
                self.heard.insert(address_of(id), (id, Instant::now()));
                if packet != GREETING {
                    self.mail.push_back((address_of(id), packet));
                }
            }
        }
    }

    /// Sends a greeting to each peer that hasn't been heard from.
    pub fn greet_strangers(&mut self) {
        if self.greeted_at.elapsed() >= GREETING_INTERVAL {
            self.greeted_at = Instant::now();
            let strangers: Vec<Address> = self
                .connected
                .iter()
                .copied()
                .filter(|address| !self.heard.contains_key(address))
                .collect();
            strangers
                .into_iter()
                .for_each(|address| self.send(address, GREETING));
        }
    }

    pub fn has_heard(&self) -> bool {
        !self.heard.is_empty()
    }

    pub fn addresses(&self) -> &[Address] {
        &self.connected
    }

    pub fn has_mail(&self) -> bool {
        !self.mail.is_empty()
    }

    pub fn take_mail(&mut self) -> Option<(Address, Packet)> {
        self.mail.pop_front()
    }

    pub fn send(&mut self, to: Address, datagram: &[u8]) {
        let (id, channel) = match self.heard.get(&to) {
            Some((id, _)) => (Some(*id), ESTABLISHED),
            None => (
                self.socket
                    .connected_peers()
                    .find(|id| address_of(*id) == to),
                FIRST_CONTACT,
            ),
        };
        if let Some((id, channel)) = id.zip(self.socket.get_channel_mut(channel).ok()) {
            // A closed channel is packet loss like any other.
            let _ = channel.try_send(Packet::copy_from_slice(datagram), id);
        }
    }
}

fn address_of(id: PeerId) -> Address {
    let mut bytes = [0; Address::BYTES];
    bytes[..16].copy_from_slice(id.0.as_bytes());
    Address::from_bytes(bytes)
}
