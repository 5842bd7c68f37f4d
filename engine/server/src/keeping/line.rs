//! The way between a keeper and one client: UDP while that works, and else the client's WebSocket.

use std::collections::BTreeMap;
use std::net::SocketAddr;
use std::sync::{Arc, Mutex};
use std::time::Instant;

use samestep::State;
use samestep::relay::{Budget, ClientId, DATAGRAM, DirectPath, Downward, Relay, Ticket, Upward};
use samestep::system::UdpPort;
use samestep::transport::MAX_DATAGRAM_BYTES;

use crate::sync::lock;

/// Those of all kept rooms, which share the server's UDP port.
pub struct Lines {
    socket: Option<Arc<UdpPort>>,
    cookie_key: [u8; 32],
    by_ticket: Mutex<BTreeMap<Ticket, Arc<Line>>>,
}

pub struct Line {
    pub client: ClientId,
    ticket: Ticket,
    relay: Arc<Relay>,
    socket: Option<Arc<UdpPort>>,
    udp: Mutex<Udp>,
}

struct Udp {
    /// Where the client has shown that it receives, with the cookie for there.
    proven: Option<(SocketAddr, u64)>,
    path: DirectPath,
    budget: Budget,
}

impl Lines {
    pub fn new(socket: Option<Arc<UdpPort>>, cookie_key: [u8; 32]) -> Self {
        Self {
            socket,
            cookie_key,
            by_ticket: Mutex::default(),
        }
    }

    pub(super) fn open(&self, ticket: Ticket, client: ClientId, relay: Arc<Relay>) -> Arc<Line> {
        let udp = Mutex::new(Udp {
            proven: None,
            path: DirectPath::default(),
            budget: Budget::for_reading(false),
        });
        let line = Arc::new(Line {
            client,
            ticket,
            relay,
            socket: self.socket.clone(),
            udp,
        });
        lock(&self.by_ticket).insert(ticket, line.clone());
        line
    }

    /// The client may have connected again meanwhile.
    pub(super) fn close(&self, line: &Arc<Line>) {
        let mut lines = lock(&self.by_ticket);
        if (lines.get(&line.ticket)).is_some_and(|current| Arc::ptr_eq(current, line)) {
            lines.remove(&line.ticket);
        }
    }

    /// Takes a packet that came to the UDP port. `None` if it isn't a client's.
    pub fn receive(&self, mut packet: &[u8], from: SocketAddr) -> Option<()> {
        let Upward { ticket, echo } = Upward::decode(&mut packet).ok()?;
        let (line, now) = (lock(&self.by_ticket).get(&ticket)?.clone(), Instant::now());
        let mut udp = lock(&line.udp);
        if packet.len() > MAX_DATAGRAM_BYTES || !udp.budget.spend_on_message(packet.len(), now) {
            return Some(());
        }
        if udp.proven != Some((from, echo.cookie)) {
            let hash =
                blake3::keyed_hash(&self.cookie_key, format!("{ticket:?} {from}").as_bytes());
            let cookie = u64::from_le_bytes(*hash.as_bytes().first_chunk()?);
            if echo.cookie != cookie {
                line.send_packet(
                    from,
                    Downward {
                        cookie,
                        hears: false,
                    },
                    &[],
                );
                return Some(());
            }
            udp.proven = Some((from, cookie));
        }
        udp.path.note_received(echo.hears, now);
        if udp.path.is_probe_due(now) {
            line.send_directly(&mut udp, &[], now);
        }
        if !packet.is_empty() {
            (line.relay).deliver(line.client, ClientId::KEEPER, &[&[DATAGRAM], packet]);
        }
        Some(())
    }
}

impl Line {
    pub(super) fn send(&self, datagram: &[u8], now: Instant) {
        let mut udp = lock(&self.udp);
        if udp.path.needs_relay(now) {
            (self.relay).deliver(ClientId::KEEPER, self.client, &[&[DATAGRAM], datagram]);
        }
        if udp.path.is_usable(now) {
            self.send_directly(&mut udp, datagram, now);
        }
    }

    fn send_directly(&self, udp: &mut Udp, datagram: &[u8], now: Instant) {
        if let Some((to, cookie)) = udp.proven {
            let hears = udp.path.note_sent(now);
            self.send_packet(to, Downward { cookie, hears }, datagram);
        }
    }

    fn send_packet(&self, to: SocketAddr, header: Downward, datagram: &[u8]) {
        let mut packet = samestep::to_bytes(&header);
        packet.extend_from_slice(datagram);
        if let Some(socket) = &self.socket {
            socket.send(to, &packet);
        }
    }
}
