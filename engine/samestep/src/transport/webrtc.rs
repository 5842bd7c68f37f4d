//! WebRTC data channels through matchbox.

use std::collections::VecDeque;
use std::net::{Ipv4Addr, Ipv6Addr, SocketAddr, ToSocketAddrs};
use std::sync::mpsc;
use std::time::{Duration, Instant};

use matchbox_socket::{Packet, PeerId, PeerState, RtcIceServerConfig, WebRtcSocket};
use tokio::sync::oneshot;

use super::signalling::{Signalling, spawn};
use super::{Address, Transport, copy_cut_to_fit};
use crate::Error;

/// matchbox has no timeouts of its own.
const SIGNALLING_TIMEOUT: Duration = Duration::from_secs(7);
/// Under heavy loss a handshake can take over ten seconds.
const PATH_TIMEOUT: Duration = Duration::from_secs(27);

/// The STUN and TURN servers of a [`WebRtcTransport`]. By default there are none, so no third party
/// is contacted and only peers that can reach each other's own addresses connect.
#[derive(Clone, Debug, Default)]
pub struct WebRtcOptions {
    urls: Vec<String>,
    login: Option<(String, String)>,
}

impl WebRtcOptions {
    /// Adds a server, as `stun:HOST:PORT` or `turn:USER:PASSWORD@HOST:PORT`.
    ///
    /// # Errors
    ///
    /// If the URL has neither form, or two TURN servers have different logins.
    pub fn ice_server(mut self, url: &str) -> Result<Self, Error> {
        let refuse = |cause: &str| {
            Error::Options(format!(
                "{cause}; write stun:HOST:PORT or turn:USER:PASSWORD@HOST:PORT"
            ))
        };
        let (scheme, rest) = url
            .trim()
            .split_once(':')
            .ok_or_else(|| refuse("an ICE server needs a scheme"))?;
        let (scheme, rest) = (scheme.to_lowercase(), rest.trim_start_matches("//"));
        let server = match (scheme.as_str(), rest.rsplit_once('@')) {
            ("stun", None) => rest,
            ("turn", Some((login, server))) => {
                let (user, password) = login
                    .split_once(':')
                    .ok_or_else(|| refuse("the TURN login has no password"))?;
                let login = (user.to_owned(), password.to_owned());
                if *self.login.get_or_insert(login.clone()) != login {
                    return Err(refuse("all TURN servers must share one login"));
                }
                server
            }
            _ => {
                return Err(refuse(
                    "that is no STUN server, and no TURN server with a login",
                ));
            }
        };
        let has_port = |(host, port): (&str, &str)| !host.is_empty() && port.parse::<u16>().is_ok();
        if !server.rsplit_once(':').is_some_and(has_port) {
            return Err(refuse("an ICE server needs a host and a port"));
        }
        self.urls.push(format!("{scheme}:{server}"));
        Ok(self)
    }
}

/// Unreliable WebRTC data channels to every other peer at one signalling address.
///
/// WebRTC opens a port on every network interface, whichever address the signalling uses.
pub struct WebRtcTransport {
    socket: WebRtcSocket,
    url: String,
    peers: Vec<(Address, PeerId)>,
    addresses: Vec<Address>,
    inbox: VecDeque<(PeerId, Packet)>,
    /// When a joiner began to connect, until it has reached a peer.
    connecting_since: Option<Instant>,
    ending: mpsc::Receiver<matchbox_socket::Error>,
    _stop: oneshot::Sender<()>,
    signalling: Option<Signalling>,
}

impl WebRtcTransport {
    /// Starts a signalling server at `address`, and connects to it as the room's host. Port 0 picks
    /// a free one; see [`local_addr`](Self::local_addr).
    ///
    /// # Errors
    ///
    /// If the address doesn't resolve, isn't this machine's, or is in use.
    pub fn listen(address: impl ToSocketAddrs, options: &WebRtcOptions) -> Result<Self, Error> {
        let signalling = Signalling::start(super::udp::resolve(address)?)?;
        let mut own = signalling.address;
        if own.ip().is_unspecified() {
            own.set_ip(if own.is_ipv4() {
                Ipv4Addr::LOCALHOST.into()
            } else {
                Ipv6Addr::LOCALHOST.into()
            });
        }
        let transport = Self::connect(&format!("ws://{own}"), options)?;
        Ok(Self {
            signalling: Some(signalling),
            connecting_since: None,
            ..transport
        })
    }

    /// Connects to the peers at a signalling URL such as `ws://192.168.1.5:7777`.
    ///
    /// The transport fails if the server doesn't answer in 7 seconds, or no peer is reached in 27.
    ///
    /// # Errors
    ///
    /// If no thread can be started.
    pub fn connect(url: &str, options: &WebRtcOptions) -> Result<Self, Error> {
        let (username, credential) = options.login.clone().unzip();
        let (socket, work) = WebRtcSocket::builder(url)
            .ice_server(RtcIceServerConfig {
                urls: options.urls.clone(),
                username,
                credential,
            })
            .reconnect_attempts(Some(1))
            .add_unreliable_channel()
            .build();
        let (report, ending) = mpsc::channel();
        let stop = spawn("samestep webrtc", async move {
            _ = work.await.map_err(|error| report.send(error))
        })?;
        Ok(Self {
            socket,
            url: url.to_owned(),
            peers: Vec::new(),
            addresses: Vec::new(),
            inbox: VecDeque::new(),
            connecting_since: Some(Instant::now()),
            ending,
            _stop: stop,
            signalling: None,
        })
    }

    /// Where the signalling server listens, if this is the host.
    pub fn local_addr(&self) -> Option<SocketAddr> {
        self.signalling
            .as_ref()
            .map(|signalling| signalling.address)
    }

    fn poll(&mut self) -> Result<(), Error> {
        for (id, _) in self
            .socket
            .try_update_peers()
            .unwrap_or_default()
            .into_iter()
            .filter(|(_, state)| *state == PeerState::Connected)
        {
            self.peers.push((address_of(id), id));
            self.connecting_since = None;
        }
        self.peers.retain(|(_, id)| {
            self.socket
                .connected_peers()
                .any(|connected| connected == *id)
        });
        self.addresses.clear();
        self.addresses
            .extend(self.peers.iter().map(|(address, _)| address));
        if let Ok(channel) = self.socket.get_channel_mut(0) {
            self.inbox.extend(channel.receive());
        }
        self.check_progress()
    }

    /// Once a peer has been reached, the session deals with losing it like any other silence.
    fn check_progress(&mut self) -> Result<(), Error> {
        let (url, has_id) = (&self.url, self.socket.id().is_some());
        let has_ended = !matches!(self.ending.try_recv(), Err(mpsc::TryRecvError::Empty));
        let Some(waited) = self.connecting_since.map(|since| since.elapsed()) else {
            return Ok(());
        };
        Err(Error::transport(match (has_id, has_ended) {
            (false, _) if has_ended || waited > SIGNALLING_TIMEOUT => {
                format!(
                    "nobody is listening at {url}; check the address, and that the host is running"
                )
            }
            (true, true) => format!(
                "WebRTC stopped before a peer at {url} was reached; check that the network is up"
            ),
            (true, false) if waited > PATH_TIMEOUT => {
                format!(
                    "found the room at {url} but no path to its players; allow UDP, or add a STUN or TURN server"
                )
            }
            _ => return Ok(()),
        }))
    }
}

fn address_of(id: PeerId) -> Address {
    let mut bytes = [0; Address::BYTES];
    bytes[..16].copy_from_slice(id.0.as_bytes());
    Address::from_bytes(bytes)
}

impl Transport for WebRtcTransport {
    fn send(&mut self, to: Address, datagram: &[u8]) {
        if let Some((_, id)) = self.peers.iter().find(|(address, _)| *address == to)
            && let Ok(channel) = self.socket.get_channel_mut(0)
        {
            // A closed channel is packet loss like any other.
            let _ = channel.try_send(Packet::copy_from_slice(datagram), *id);
        }
    }

    fn receive(&mut self, buffer: &mut [u8]) -> Result<Option<(Address, usize)>, Error> {
        if self.inbox.is_empty() {
            self.poll()?;
        }
        Ok(self
            .inbox
            .pop_front()
            .map(|(id, packet)| (address_of(id), copy_cut_to_fit(&packet, buffer))))
    }

    fn entry_points(&self) -> &[Address] {
        &self.addresses
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn ice_servers_are_checked_before_webrtc_sees_them() {
        let options = WebRtcOptions::default()
            .ice_server(" STUN://a.example:3478")
            .unwrap();
        let options = options.ice_server("turn:me:p@ss@b.example:3478").unwrap();
        assert_eq!(options.urls, ["stun:a.example:3478", "turn:b.example:3478"]);
        assert_eq!(options.login, Some(("me".into(), "p@ss".into())));
        for bad in [
            "a.example",
            "stun:",
            "stun:a.example:x",
            "turn:b.example:3478",
            "turn:you:x@b.example:1",
        ] {
            assert!(options.clone().ice_server(bad).is_err(), "{bad}");
        }
    }
}
