//! Ways to move datagrams between peers.
//!
//! A [`Transport`] may lose, repeat, reorder and damage datagrams. The session authenticates,
//! resends and routes on top of it.

#[cfg(feature = "_relay")]
mod client_address;
mod memory;
mod udp;
#[cfg(feature = "webrtc")]
pub(crate) mod webrtc;

use std::time::Duration;

use samestep_core::State;

use crate::Error;
pub use memory::{Conditions, MemoryNetwork, MemoryTransport};
pub use udp::UdpTransport;
#[cfg(feature = "webrtc")]
pub use webrtc::{WebRtcOptions, WebRtcTransport};

/// The longest datagram that a session sends or accepts. It fits any internet path unfragmented.
pub const MAX_DATAGRAM_BYTES: usize = 1200;

/// Where a peer can be reached, in a transport's own terms.
///
/// Peers pass addresses to each other, so one address must mean the same peer everywhere.
/// All zeros means "not known" and is never sent to.
#[derive(State, Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct Address([u8; Address::BYTES]);

impl Address {
    /// The size of an address.
    pub const BYTES: usize = 24;

    /// A kept room's only entry point. So a transport that wraps another passes on that the room is
    /// kept, without knowing of it.
    pub(crate) const KEEPER: Self = Self(*b"\0\0\0\0\0\0\0\0samestep keeper\0");

    /// Wraps a transport's own encoding of a peer.
    pub const fn from_bytes(bytes: [u8; Self::BYTES]) -> Self {
        Self(bytes)
    }

    /// The bytes that were given to [`Address::from_bytes`].
    pub const fn to_bytes(self) -> [u8; Self::BYTES] {
        self.0
    }

    pub(crate) fn is_known(self) -> bool {
        self != Self::default()
    }
}

/// An unreliable datagram socket that never blocks. The example `custom_transport` makes one.
pub trait Transport: Send + 'static {
    /// Sends a datagram, or drops it if that isn't possible now.
    fn send(&mut self, to: Address, datagram: &[u8]);

    /// Called after each update's sends, for a transport that sends them together.
    fn flush(&mut self) {}

    /// Writes the next waiting datagram to `buffer`, cut to fit, and returns its sender and the
    /// number of bytes written.
    ///
    /// # Errors
    ///
    /// Only when the transport is of no further use. The error ends the session.
    fn receive(&mut self, buffer: &mut [u8]) -> Result<Option<(Address, usize)>, Error>;

    /// Where a joining peer should ask for the room.
    ///
    /// A transport that is still connecting returns none, and must itself fail in
    /// [`receive`](Self::receive) if it never gets through.
    fn entry_points(&self) -> &[Address];

    /// Whether datagrams to `peer` take a detour. It is only [shown](crate::Player::is_relayed).
    fn is_relayed(&self, _peer: Address) -> bool {
        false
    }

    /// The time since a server last answered, if the room has one that relays between its peers. It
    /// should be asked four times a second. Then two players who lose each other know whose line
    /// has failed, and the other plays on at once.
    fn server_silence(&self) -> Option<Duration> {
        None
    }

    /// Whether the way in for newcomers is gone, as when a server has lost the room. It is only
    /// [shown](crate::Session::is_closed_to_newcomers).
    fn is_closed_to_newcomers(&self) -> bool {
        false
    }

    /// Told in each update whether the lobby waits for more players, which a quick match's server
    /// needs to know.
    fn set_gathering(&mut self, _is_gathering: bool) {}
}

impl Transport for Box<dyn Transport> {
    fn send(&mut self, to: Address, datagram: &[u8]) {
        (**self).send(to, datagram);
    }

    fn receive(&mut self, buffer: &mut [u8]) -> Result<Option<(Address, usize)>, Error> {
        (**self).receive(buffer)
    }

    fn entry_points(&self) -> &[Address] {
        (**self).entry_points()
    }

    fn flush(&mut self) {
        (**self).flush();
    }

    fn is_relayed(&self, peer: Address) -> bool {
        (**self).is_relayed(peer)
    }

    fn server_silence(&self) -> Option<Duration> {
        (**self).server_silence()
    }

    fn is_closed_to_newcomers(&self) -> bool {
        (**self).is_closed_to_newcomers()
    }

    fn set_gathering(&mut self, is_gathering: bool) {
        (**self).set_gathering(is_gathering);
    }
}

/// The transport of a local session.
pub(crate) struct Offline;

impl Transport for Offline {
    fn send(&mut self, _: Address, _: &[u8]) {}

    fn receive(&mut self, _: &mut [u8]) -> Result<Option<(Address, usize)>, Error> {
        Ok(None)
    }

    fn entry_points(&self) -> &[Address] {
        &[]
    }
}

/// Copies as much of `datagram` as fits, and returns how much that was.
fn copy_cut_to_fit(datagram: &[u8], buffer: &mut [u8]) -> usize {
    let length = datagram.len().min(buffer.len());
    buffer[..length].copy_from_slice(&datagram[..length]);
    length
}
