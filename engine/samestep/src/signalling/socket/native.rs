//! A WebSocket over the system's TCP. A thread connects it, and from then on it is polled.

use std::io::{self, ErrorKind};
use std::net::{SocketAddr, TcpStream, ToSocketAddrs};
use std::sync::Arc;
use std::sync::mpsc::{Receiver, TryRecvError, channel};

use tungstenite::protocol::WebSocketConfig;
use tungstenite::stream::MaybeTlsStream;
use tungstenite::{Connector, Error, HandshakeError, Message};

use super::{Breakdown, CONNECT_TIME, Frame};
use crate::relay::MAX_REPLY_BYTES;
use crate::signalling::RoomUrl;

type Stream = tungstenite::WebSocket<MaybeTlsStream<TcpStream>>;

pub(super) enum WebSocket {
    Connecting(Receiver<Result<Box<Stream>, Breakdown>>),
    Open(Box<Stream>),
}

impl WebSocket {
    pub fn connect(url: &RoomUrl) -> Self {
        let (url, (sender, receiver)) = (url.clone(), channel());
        // If there is no thread, the channel closes, and that is reported.
        let _ = std::thread::Builder::new()
            .name("samestep connect".into())
            .spawn(move || sender.send(handshake(&url).map(Box::new)).is_ok());
        Self::Connecting(receiver)
    }

    pub fn is_open(&mut self) -> Result<bool, Breakdown> {
        if let Self::Connecting(receiver) = self {
            match receiver.try_recv() {
                Ok(stream) => *self = Self::Open(stream?),
                Err(TryRecvError::Empty) => return Ok(false),
                Err(TryRecvError::Disconnected) => return Err(Breakdown::Ended),
            }
        }
        Ok(true)
    }

    pub fn ends(&self) -> Option<[SocketAddr; 2]> {
        let Self::Open(stream) = self else {
            return None;
        };
        let tcp = match stream.get_ref() {
            MaybeTlsStream::Plain(tcp) => tcp,
            MaybeTlsStream::Rustls(tls) => &tls.sock,
            _ => return None,
        };
        Some([tcp.local_addr().ok()?, tcp.peer_addr().ok()?])
    }

    /// Returns whether it was queued.
    pub fn send(&mut self, frame: Frame) -> bool {
        let Self::Open(stream) = self else {
            return false;
        };
        let written = stream.write(match frame {
            Frame::Text(text) => Message::text(text),
            Frame::Binary(bytes) => Message::binary(bytes),
        });
        written.map_or_else(|error| would_block(&error), |()| true)
    }

    pub fn flush(&mut self) {
        if let Self::Open(stream) = self {
            // A broken connection shows in the next read.
            let _ = stream.flush();
        }
    }

    pub fn receive(&mut self) -> Result<Option<Frame>, Breakdown> {
        let Self::Open(stream) = self else {
            return Ok(None);
        };
        Ok(Some(match stream.read() {
            Ok(Message::Text(text)) => Frame::Text(text.to_string()),
            Ok(Message::Binary(bytes)) => Frame::Binary(bytes.into()),
            Ok(Message::Close(_)) => return Err(Breakdown::Ended),
            Ok(_) => Frame::Binary(Vec::new()),
            Err(error) if would_block(&error) => return Ok(None),
            Err(_) => return Err(Breakdown::Ended),
        }))
    }
}

fn would_block(error: &Error) -> bool {
    matches!(error, Error::Io(cause) if cause.kind() == ErrorKind::WouldBlock)
}

fn handshake(url: &RoomUrl) -> Result<Stream, Breakdown> {
    let tcp = reach(url)?;
    let control = tcp.try_clone().map_err(unfit)?;
    (control.set_nodelay(true))
        .and_then(|()| control.set_read_timeout(Some(CONNECT_TIME)))
        .and_then(|()| control.set_write_timeout(Some(CONNECT_TIME)))
        .map_err(unfit)?;
    let config = WebSocketConfig::default()
        .read_buffer_size(4096)
        .write_buffer_size(16 << 10)
        .max_write_buffer_size(128 << 10)
        .max_message_size(Some(MAX_REPLY_BYTES))
        .max_frame_size(Some(MAX_REPLY_BYTES));
    let connector = if url.is_secure() {
        tls()?
    } else {
        Connector::Plain
    };
    let (stream, _) =
        tungstenite::client_tls_with_config(url.socket_url(), tcp, Some(config), Some(connector))
            .map_err(|error| match error {
            HandshakeError::Interrupted(_) => Breakdown::Unreachable,
            HandshakeError::Failure(Error::Http(answer)) => {
                Breakdown::Unfit(format!("it answers {}", answer.status()))
            }
            HandshakeError::Failure(Error::Io(cause)) => unfit(cause),
            HandshakeError::Failure(other) => Breakdown::Unfit(other.to_string()),
        })?;
    control.set_nonblocking(true).map_err(unfit)?;
    Ok(stream)
}

fn unfit(cause: io::Error) -> Breakdown {
    Breakdown::Unfit(
        match cause.get_ref().and_then(|inner| inner.downcast_ref()) {
            Some(rustls::Error::InvalidCertificate(_)) => {
                "its certificate is untrusted, expired or for another name".into()
            }
            Some(rustls::Error::InvalidMessage(_)) => "it has no TLS, and so takes ws://".into(),
            _ => cause.to_string(),
        },
    )
}

/// A name may have addresses that don't work from here, so the time is shared between them.
fn reach(url: &RoomUrl) -> Result<TcpStream, Breakdown> {
    let found = (url.host().trim_matches(['[', ']']), url.port()).to_socket_addrs();
    let mut addresses: Vec<_> = found
        .map_err(|_| Breakdown::Unfit("its name can't be looked up".into()))?
        .collect();
    addresses.sort_by_key(|address| address.is_ipv6());
    let patience = CONNECT_TIME / addresses.len().clamp(1, 3) as u32;
    (addresses.iter())
        .find_map(|address| TcpStream::connect_timeout(address, patience).ok())
        .ok_or(Breakdown::Unreachable)
}

/// Trusts what the system trusts, or the file that `SSL_CERT_FILE` names.
fn tls() -> Result<Connector, Breakdown> {
    let mut roots = rustls::RootCertStore::empty();
    roots.add_parsable_certificates(rustls_native_certs::load_native_certs().certs);
    #[expect(
        deprecated,
        reason = "WebRTC builds ring anyway, and it needs only a C compiler"
    )]
    let provider = Arc::new(rustls::crypto::ring::default_provider());
    let config = rustls::ClientConfig::builder_with_provider(provider)
        .with_safe_default_protocol_versions()
        .map_err(|cause| Breakdown::Unfit(cause.to_string()))?
        .with_root_certificates(roots)
        .with_no_client_auth();
    Ok(Connector::Rustls(Arc::new(config)))
}
