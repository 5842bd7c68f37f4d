//! Plain UDP.

use std::io;
use std::net::{IpAddr, Ipv4Addr, Ipv6Addr, SocketAddr, ToSocketAddrs, UdpSocket};

use super::{Address, Transport};
use crate::Error;

/// A UDP socket. Peers need to reach the host's port; pairs that can't reach each other are
/// routed through a third peer.
#[derive(Debug)]
pub struct UdpTransport {
    socket: UdpSocket,
    local: SocketAddr,
    entry_points: Vec<Address>,
}

impl UdpTransport {
    /// Opens a host's port. Port 0 picks a free one; see [`local_addr`](Self::local_addr).
    ///
    /// # Errors
    ///
    /// If the address doesn't resolve, isn't this machine's, or is in use.
    pub fn listen(address: impl ToSocketAddrs) -> Result<Self, Error> {
        Self::bind(resolve(address)?)
    }

    /// Opens a free port and aims at the host, or any player, at `address`.
    ///
    /// # Errors
    ///
    /// If the address doesn't resolve or no port can be opened.
    pub fn connect(address: impl ToSocketAddrs) -> Result<Self, Error> {
        let host = resolve(address)?;
        let any: IpAddr = match host {
            SocketAddr::V4(_) => Ipv4Addr::UNSPECIFIED.into(),
            SocketAddr::V6(_) => Ipv6Addr::UNSPECIFIED.into(),
        };
        Ok(Self {
            entry_points: vec![pack(host)],
            ..Self::bind((any, 0).into())?
        })
    }

    /// The address and port that the socket is bound to.
    pub fn local_addr(&self) -> SocketAddr {
        self.local
    }

    fn bind(address: SocketAddr) -> Result<Self, Error> {
        let open = || {
            let socket = UdpSocket::bind(address)?;
            socket.set_nonblocking(true)?;
            Ok(Self {
                local: socket.local_addr()?,
                socket,
                entry_points: Vec::new(),
            })
        };
        open().map_err(|cause: io::Error| Error::cannot_listen(address, &cause))
    }
}

/// Prefers IPv4, so that a host and a joiner who both type `localhost` meet.
pub(super) fn resolve(address: impl ToSocketAddrs) -> Result<SocketAddr, Error> {
    let failed = |cause: &dyn std::fmt::Display| {
        Error::Transport(format!(
            "can't look up that address ({cause}); check the host and port"
        ))
    };
    let found = address.to_socket_addrs().map_err(|cause| failed(&cause))?;
    found
        .min_by_key(SocketAddr::is_ipv6)
        .ok_or_else(|| failed(&"no such host"))
}

/// IPv4 is stored mapped into IPv6, so a peer has one address whichever kind of socket saw it.
fn pack(address: SocketAddr) -> Address {
    let ip = match address.ip() {
        IpAddr::V4(ip) => ip.to_ipv6_mapped(),
        IpAddr::V6(ip) => ip,
    };
    let mut bytes = [0; Address::BYTES];
    bytes[..2].copy_from_slice(&address.port().to_be_bytes());
    bytes[8..].copy_from_slice(&ip.octets());
    Address::from_bytes(bytes)
}

fn unpack(address: Address, for_ipv6_socket: bool) -> SocketAddr {
    let [port_high, port_low, _, _, _, _, _, _, ip @ ..] = address.to_bytes();
    let ip = IpAddr::from(ip);
    let ip = if for_ipv6_socket {
        ip
    } else {
        ip.to_canonical()
    };
    SocketAddr::new(ip, u16::from_be_bytes([port_high, port_low]))
}

impl Transport for UdpTransport {
    fn send(&mut self, to: Address, datagram: &[u8]) {
        // A full buffer or a missing route is packet loss like any other.
        let _ = self
            .socket
            .send_to(datagram, unpack(to, self.local.is_ipv6()));
    }

    fn receive(&mut self, buffer: &mut [u8]) -> Result<Option<(Address, usize)>, Error> {
        match self.socket.recv_from(buffer) {
            Ok((length, from)) => Ok(Some((pack(from), length))),
            Err(error) if error.kind() == io::ErrorKind::WouldBlock => Ok(None),
            // Windows reports oversized datagrams and closed remote ports here. Neither harms
            // the socket, and more datagrams may wait behind them.
            Err(_) => Ok(Some((Address::default(), 0))),
        }
    }

    fn entry_points(&self) -> &[Address] {
        &self.entry_points
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn addresses_of_both_families_survive_packing() {
        for text in ["127.0.0.1:7000", "[::1]:65535"] {
            let address: SocketAddr = text.parse().unwrap();
            assert_eq!(unpack(pack(address), address.is_ipv6()), address);
        }
    }

    #[test]
    fn a_busy_port_is_named() {
        let first = UdpTransport::listen("127.0.0.1:0").unwrap();
        let message = UdpTransport::listen(first.local_addr())
            .unwrap_err()
            .to_string();
        assert!(
            message.contains(&first.local_addr().to_string()),
            "{message}"
        );
        assert!(message.contains("in use"), "{message}");
    }
}
