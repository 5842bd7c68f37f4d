//! A browser has no sockets, so no port is ever opened there.

use std::io;
use std::net::SocketAddr;

#[derive(Debug)]
#[allow(missing_docs)]
pub enum UdpPort {}

#[allow(missing_docs)]
impl UdpPort {
    pub fn bind(_: SocketAddr) -> io::Result<Self> {
        Err(io::ErrorKind::Unsupported.into())
    }

    pub fn local_addr(&self) -> SocketAddr {
        match *self {}
    }

    pub fn send(&self, _: SocketAddr, _: &[u8]) {}

    pub fn receive(&self, _: &mut [u8]) -> io::Result<(SocketAddr, usize)> {
        match *self {}
    }
}
