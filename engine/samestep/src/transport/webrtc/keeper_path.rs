//! UDP to the server that keeps the room. Over the WebSocket, one lost packet would hold up all
//! later inputs for a round trip. A browser has no UDP, and stays there.

use std::net::{SocketAddr, UdpSocket};

use samestep_core::State;
use web_time::Instant;

use crate::relay::{DirectPath, Downward, Ticket, Upward};
use crate::transport::MAX_DATAGRAM_BYTES;

/// Bounds the work of one update.
const MAX_READS: usize = 1024;

pub(super) struct KeeperPath {
    socket: UdpSocket,
    ticket: Ticket,
    cookie: u64,
    pub path: DirectPath,
}

impl KeeperPath {
    /// Goes between the same two interfaces as the WebSocket's `ends`, to the server's `port`.
    pub fn open([ours, theirs]: [SocketAddr; 2], port: u16, ticket: Ticket) -> Option<Self> {
        let socket = UdpSocket::bind((ours.ip(), 0)).ok()?;
        socket.connect((theirs.ip(), port)).ok()?;
        socket.set_nonblocking(true).ok()?;
        Some(Self {
            socket,
            ticket,
            cookie: 0,
            path: DirectPath::default(),
        })
    }

    pub fn send(&mut self, datagram: &[u8], now: Instant) {
        let echo = Downward {
            cookie: self.cookie,
            hears: self.path.note_sent(now),
        };
        let mut packet = samestep_core::to_bytes(&Upward {
            ticket: self.ticket,
            echo,
        });
        packet.extend_from_slice(datagram);
        // A refusal is packet loss like any other.
        let _ = self.socket.send(&packet);
    }

    pub fn exchange(&mut self, now: Instant, mut deliver: impl FnMut(Vec<u8>)) {
        let mut buffer = [0; Downward::MAX_BYTES + MAX_DATAGRAM_BYTES];
        for _ in 0..MAX_READS {
            let Ok(length) = self.socket.recv(&mut buffer) else {
                break;
            };
            let mut datagram = &buffer[..length];
            if let Ok(Downward { cookie, hears }) = Downward::decode(&mut datagram) {
                self.cookie = cookie;
                self.path.note_received(hears, now);
                if !datagram.is_empty() {
                    deliver(datagram.to_vec());
                }
            }
        }
        if self.path.is_probe_due(now) {
            self.send(&[], now);
        }
    }
}
