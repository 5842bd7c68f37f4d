//! Plain UDP.

use std::io;
use std::net::{IpAddr, Ipv4Addr, Ipv6Addr, SocketAddr, ToSocketAddrs};

use super::{Address, Transport};
use crate::Error;
use crate::system::UdpPort;

/// More than a name has in earnest.
const MAX_ADDRESSES: usize = 8;

/// A UDP socket. Peers need to reach the host's port; pairs that can't reach each other are
/// routed through a third peer.
#[derive(Debug)]
pub struct UdpTransport {
    port: UdpPort,
    entry_points: Vec<Address>,
}

impl UdpTransport {
    /// Opens a host's port. Port 0 picks a free one; see [`local_addr`](Self::local_addr). The host
    /// `[::]` is every interface, for IPv4 too.
    ///
    /// # Errors
    ///
    /// If the address doesn't resolve, isn't this machine's, or is in use.
    pub fn listen(address: impl ToSocketAddrs) -> Result<Self, Error> {
        Ok(Self {
            port: bind_first(&resolve(address)?, UdpPort::bind)?,
            entry_points: Vec::new(),
        })
    }

    /// Opens a free port and aims at the host, or any player, at `address`. A name is tried at each
    /// of its addresses.
    ///
    /// # Errors
    ///
    /// If the address doesn't resolve or no port can be opened.
    pub fn connect(address: impl ToSocketAddrs) -> Result<Self, Error> {
        let hosts = resolve(address)?;
        let any = |host: &SocketAddr| match host {
            SocketAddr::V4(_) => (Ipv4Addr::UNSPECIFIED, 0).into(),
            SocketAddr::V6(_) => (Ipv6Addr::UNSPECIFIED, 0).into(),
        };
        // IPv6 first, since such a socket reaches both.
        let ours: Vec<_> = hosts.iter().rev().map(any).collect();
        Ok(Self {
            port: bind_first(&ours, UdpPort::bind)?,
            entry_points: hosts.into_iter().map(pack).collect(),
        })
    }

    /// The address and port that the socket is bound to.
    pub fn local_addr(&self) -> SocketAddr {
        self.port.local_addr()
    }
}

/// IPv4 first.
pub(super) fn resolve(address: impl ToSocketAddrs) -> Result<Vec<SocketAddr>, Error> {
    let found = address.to_socket_addrs().map_err(cannot_look_up)?;
    let mut found: Vec<_> = found.take(MAX_ADDRESSES).collect();
    found.sort_by_key(SocketAddr::is_ipv6);
    found.dedup();
    Ok(found)
}

fn cannot_look_up(cause: impl std::fmt::Display) -> Error {
    Error::Transport(format!(
        "can't look up that address ({cause}); check the host and port"
    ))
}

/// Opens the first of `addresses` that this machine has.
pub(super) fn bind_first<T>(
    addresses: &[SocketAddr],
    bind: impl Fn(SocketAddr) -> io::Result<T>,
) -> Result<T, Error> {
    let mut first_error = None;
    for &address in addresses {
        match bind(address) {
            Ok(socket) => return Ok(socket),
            // Those who are told the name would reach the other program.
            Err(cause) if cause.kind() == io::ErrorKind::AddrInUse => {
                return Err(Error::cannot_listen(address, &cause));
            }
            Err(cause) => _ = first_error.get_or_insert(Error::cannot_listen(address, &cause)),
        }
    }
    Err(first_error.unwrap_or_else(|| cannot_look_up("no such host")))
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
        (self.port).send(unpack(to, self.local_addr().is_ipv6()), datagram);
    }

    fn receive(&mut self, buffer: &mut [u8]) -> Result<Option<(Address, usize)>, Error> {
        match self.port.receive(buffer) {
            Ok((from, length)) => Ok(Some((pack(from), length))),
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

    fn next(transport: &mut UdpTransport) -> (Address, Vec<u8>) {
        let mut buffer = [0; 8];
        for _ in 0..30_000 {
            match transport.receive(&mut buffer).unwrap() {
                Some((from, length)) => return (from, buffer[..length].to_vec()),
                None => std::thread::sleep(std::time::Duration::from_millis(1)),
            }
        }
        panic!("nothing came");
    }

    /// Returns whom the answer to a call at every entry point comes from.
    fn call(host: &mut UdpTransport, mut guest: UdpTransport) -> SocketAddr {
        for door in guest.entry_points().to_vec() {
            guest.send(door, b"a long question");
        }
        let (caller, question) = next(host);
        assert_eq!(question, b"a long q");
        host.send(caller, b"answer");
        unpack(next(&mut guest).0, false)
    }

    #[test]
    #[ignore = "opens a port on every interface; run it under .ci/sealed"]
    fn every_interface_means_both_families_and_answers_from_the_address_that_was_called() {
        for (any, called) in [
            ("0.0.0.0:0", "127.0.0.2"),
            ("[::]:0", "127.0.0.3"),
            ("[::]:0", "::1"),
        ] {
            let mut host = UdpTransport::listen(any).unwrap();
            let called = SocketAddr::new(called.parse().unwrap(), host.local_addr().port());
            assert_eq!(
                call(&mut host, UdpTransport::connect(called).unwrap()),
                called
            );
        }
    }

    #[test]
    #[ignore = "opens a port on every interface; run it under .ci/sealed"]
    fn every_interface_of_a_name_is_tried() {
        for own in ["127.0.0.1:0", "[::1]:0"] {
            let foreign = "192.0.2.1:0".parse().unwrap();
            let mut host = UdpTransport::listen(&[foreign, own.parse().unwrap()][..]).unwrap();
            let at = host.local_addr();
            let name = ["127.0.0.2", "127.0.0.1", "::1"]
                .map(|ip| SocketAddr::new(ip.parse().unwrap(), at.port()));
            assert_eq!(
                call(&mut host, UdpTransport::connect(&name[..]).unwrap()),
                at
            );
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
