//! Ports on "every interface" that really serve every address.

use std::collections::BTreeMap;
use std::io::{self, IoSliceMut};
use std::net::{IpAddr, SocketAddr, TcpListener, UdpSocket};
use std::sync::{Mutex, MutexGuard, PoisonError};

use quinn_udp::{RecvMeta, Transmit, UdpSocketState};
use socket2::{Domain, Socket, Type};

/// Above a server's connections. All are forgotten then, and each is learnt from its next packet.
const MAX_CALLERS: usize = 1 << 15;
/// The system may hand over many datagrams of one sender at once.
const BATCH_BYTES: usize = 1 << 16;

/// On Windows and the BSDs `[::]` leaves out IPv4 unless it is asked for.
fn socket(address: SocketAddr, kind: Type) -> io::Result<Socket> {
    let socket = Socket::new(Domain::for_address(address), kind, None)?;
    if address.is_ipv6() {
        // OpenBSD refuses, and then serves IPv6 alone.
        let _ = socket.set_only_v6(false);
    }
    Ok(socket)
}

/// As [`TcpListener::bind`], but `[::]` includes IPv4.
pub fn listen_tcp(address: SocketAddr) -> io::Result<TcpListener> {
    let socket = socket(address, Type::STREAM)?;
    // On Windows this would let a second program take the port.
    socket.set_reuse_address(cfg!(unix))?;
    socket.bind(&address.into())?;
    socket.listen(1024)?;
    Ok(socket.into())
}

/// A UDP socket that never blocks, and answers each caller from the address that it called. Left
/// to itself, a machine with two addresses may answer from the other, which routers don't let in.
#[derive(Debug)]
pub struct UdpPort {
    socket: UdpSocket,
    local: SocketAddr,
    /// `None` where there is only one address to answer from, or the system can't tell them apart.
    wildcard: Option<Wildcard>,
}

#[derive(Debug)]
struct Wildcard {
    state: UdpSocketState,
    called: Mutex<BTreeMap<SocketAddr, IpAddr>>,
    batch: Mutex<Batch>,
}

#[derive(Debug)]
struct Batch {
    bytes: Vec<u8>,
    meta: [RecvMeta; 1],
    taken: usize,
}

fn lock<T>(mutex: &Mutex<T>) -> MutexGuard<'_, T> {
    mutex.lock().unwrap_or_else(PoisonError::into_inner)
}

impl UdpPort {
    /// `[::]` includes IPv4.
    pub fn bind(address: SocketAddr) -> io::Result<Self> {
        let socket = socket(address, Type::DGRAM)?;
        socket.bind(&address.into())?;
        socket.set_nonblocking(true)?;
        let socket = UdpSocket::from(socket);
        let state = (address.ip().is_unspecified()).then(|| UdpSocketState::new((&socket).into()));
        let wildcard = state.and_then(Result::ok).map(|state| Wildcard {
            state,
            called: Mutex::default(),
            batch: Mutex::new(Batch {
                bytes: vec![0; BATCH_BYTES],
                meta: Default::default(),
                taken: 0,
            }),
        });
        Ok(Self {
            local: socket.local_addr()?,
            socket,
            wildcard,
        })
    }

    /// Where it is bound.
    pub fn local_addr(&self) -> SocketAddr {
        self.local
    }

    /// For waiting until it can be read.
    pub fn socket(&self) -> &UdpSocket {
        &self.socket
    }

    /// A full buffer or a missing route is packet loss like any other.
    pub fn send(&self, to: SocketAddr, datagram: &[u8]) {
        if let Some(Wildcard { state, called, .. }) = &self.wildcard {
            let transmit = Transmit {
                destination: to,
                ecn: None,
                contents: datagram,
                segment_size: None,
                src_ip: lock(called).get(&to).copied(),
            };
            // It fails if that address was a broadcast, or this machine has lost it since.
            if transmit.src_ip.is_some() && state.try_send((&self.socket).into(), &transmit).is_ok()
            {
                return;
            }
        }
        let _ = self.socket.send_to(datagram, to);
    }

    /// The next datagram, cut to fit, with its sender.
    pub fn receive(&self, buffer: &mut [u8]) -> io::Result<(SocketAddr, usize)> {
        let Some(wildcard) = &self.wildcard else {
            return (self.socket.recv_from(buffer)).map(|(length, from)| (from, length));
        };
        let Batch { bytes, meta, taken } = &mut *lock(&wildcard.batch);
        if *taken >= meta[0].len {
            (wildcard.state).recv((&self.socket).into(), &mut [IoSliceMut::new(bytes)], meta)?;
            *taken = 0;
            let mut called = lock(&wildcard.called);
            if called.len() >= MAX_CALLERS {
                called.clear();
            }
            called.extend(meta[0].dst_ip.map(|ours| (meta[0].addr, ours)));
        }
        let [meta] = meta;
        let datagram = &bytes[*taken..meta.len.min(*taken + meta.stride)];
        *taken += meta.stride.max(1);
        let length = datagram.len().min(buffer.len());
        buffer[..length].copy_from_slice(&datagram[..length]);
        Ok((meta.addr, length))
    }
}
