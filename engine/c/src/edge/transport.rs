//! A network of the program's own.

use std::ffi::c_void;

use samestep::Error;
use samestep::transport::{Address, Transport};

use super::pointers::{self, Growing, required};
use crate::failure::Failure;

/// The longest datagram that is sent or accepted.
pub const SAMESTEP_MAX_DATAGRAM_SIZE: usize = 1200;
const _: () = assert!(SAMESTEP_MAX_DATAGRAM_SIZE == samestep::transport::MAX_DATAGRAM_BYTES);

/// Where a peer is, in a transport's own terms. Peers pass addresses on, so one must mean the same
/// peer everywhere, and `send` can be given any bytes. All zeros is no address. It never grows.
#[repr(C)]
#[derive(Clone, Copy, Default)]
pub struct SamestepAddress {
    pub bytes: [u8; 24],
}

/// Moves datagrams, and never blocks. It may lose, repeat, reorder and damage them: the session
/// encrypts, resends and routes on top.
#[repr(C)]
#[derive(Clone, Copy)]
pub struct SamestepTransport {
    pub struct_size: usize,
    /// Passed to each callback.
    pub user: *mut c_void,
    /// Sends a datagram, or drops it.
    pub send: Option<
        unsafe extern "C" fn(
            user: *mut c_void,
            to: *const SamestepAddress,
            datagram: *const c_void,
            size: usize,
        ),
    >,
    /// Writes the next datagram, cut to `capacity`, and its sender. Returns its size, 0 if none is
    /// waiting, or a negative number if the transport is of no further use.
    pub receive: Option<
        unsafe extern "C" fn(
            user: *mut c_void,
            from: *mut SamestepAddress,
            datagram: *mut c_void,
            capacity: usize,
        ) -> i32,
    >,
    /// Whom a joiner asks for the room. A host leaves it zero.
    pub host: SamestepAddress,
}

// SAFETY: bytes, a pointer and optional functions, after its size.
unsafe impl Growing for SamestepTransport {
    const NAME: &'static str = "SamestepTransport";
}

/// The header has its callbacks and `user` outlive the session.
pub(super) struct Foreign {
    callbacks: SamestepTransport,
    host: Option<Address>,
}

// SAFETY: the engine calls a transport only inside a call on its session, and the header says that
// callbacks run on the thread that makes that call.
unsafe impl Send for Foreign {}

impl Foreign {
    /// # Safety
    ///
    /// `transport` is as the header asks.
    pub(super) unsafe fn read(transport: *const SamestepTransport) -> Result<Self, Failure> {
        // SAFETY: the caller's.
        let callbacks = unsafe { pointers::read(transport) }?;
        required("send", callbacks.send)?;
        required("receive", callbacks.receive)?;
        let host = Address::from_bytes(callbacks.host.bytes);
        let host = (host != Address::default()).then_some(host);
        Ok(Self { callbacks, host })
    }
}

impl Transport for Foreign {
    fn send(&mut self, to: Address, datagram: &[u8]) {
        let (user, bytes) = (self.callbacks.user, to.to_bytes());
        if let Some(send) = self.callbacks.send {
            let to = SamestepAddress { bytes };
            // SAFETY: see `Foreign`. Both arguments outlive the call.
            unsafe { send(user, &to, datagram.as_ptr().cast(), datagram.len()) }
        }
    }

    fn receive(&mut self, buffer: &mut [u8]) -> Result<Option<(Address, usize)>, Error> {
        let (user, mut from) = (self.callbacks.user, SamestepAddress::default());
        let size = self.callbacks.receive.map_or(0, |receive| {
            // SAFETY: see `Foreign`. Both arguments outlive the call.
            unsafe { receive(user, &mut from, buffer.as_mut_ptr().cast(), buffer.len()) }
        });
        match usize::try_from(size) {
            Ok(0) => Ok(None),
            // As `recv` can, it may tell the size that the datagram had before it was cut.
            Ok(size) => Ok(Some((
                Address::from_bytes(from.bytes),
                size.min(buffer.len()),
            ))),
            Err(_) => Err(Error::Transport(format!(
                "the transport has failed: its receive returned {size}"
            ))),
        }
    }

    fn entry_points(&self) -> &[Address] {
        self.host.as_slice()
    }
}
