//! WebRTC data channels through matchbox.

use std::net::{Ipv4Addr, Ipv6Addr, SocketAddr, ToSocketAddrs};
use std::time::{Duration, Instant};

use matchbox_socket::RtcIceServerConfig;

use super::mesh::Mesh;
use super::signalling::Signalling;
use super::{Address, Transport, copy_cut_to_fit};
use crate::Error;

/// matchbox has no timeouts of its own.
const SIGNALLING_TIMEOUT: Duration = Duration::from_secs(7);
/// A handshake doubles its wait after each lost packet, so a fresh one often overtakes an unlucky one.
const RETRY_INTERVAL: Duration = Duration::from_secs(6);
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
    url: String,
    ice: RtcIceServerConfig,
    /// One, except while a joiner is connecting.
    meshes: Vec<Mesh>,
    /// When a joiner began to connect, until it has reached a peer.
    connecting_since: Option<Instant>,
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
        let ice = RtcIceServerConfig {
            urls: options.urls.clone(),
            username,
            credential,
        };
        let meshes = vec![Mesh::open(url, &ice)?];
        Ok(Self {
            url: url.to_owned(),
            ice,
            meshes,
            connecting_since: Some(Instant::now()),
            signalling: None,
        })
    }

    /// Where the signalling server listens, if this is the host.
    pub fn local_addr(&self) -> Option<SocketAddr> {
        self.signalling
            .as_ref()
            .map(|signalling| signalling.address)
    }

    /// Keeps the first attempt that is greeted. Only peers that are past this stage greet, so other
    /// joiners and our own attempts don't count. From then on, the session deals with silence.
    fn keep_connecting(&mut self, waited: Duration) -> Result<(), Error> {
        let url = &self.url;
        let found_server = self.meshes[0].has_found_server();
        self.meshes.iter_mut().for_each(Mesh::poll);

        if let Some(index) = self.meshes.iter().position(Mesh::has_heard) {
            self.meshes = vec![self.meshes.swap_remove(index)];
            self.connecting_since = None;
            return Ok(());
        }

        let has_ended = self.meshes.iter().all(Mesh::has_ended);
        Err(Error::transport(
            if !found_server && (has_ended || waited > SIGNALLING_TIMEOUT) {
                format!(
                    "nobody is listening at {url}; check the address, and that the host is running"
                )
            } else if has_ended {
                format!(
                    "the connection to {url} ended before a player was reached; check that the host is still running"
                )
            } else if waited > PATH_TIMEOUT {
                format!(
                    "found the room at {url} but no path to its players; allow UDP, or add a STUN or TURN server"
                )
            } else {
                if found_server && waited > RETRY_INTERVAL * self.meshes.len() as u32 {
                    self.meshes.push(Mesh::open(url, &self.ice)?);
                }
                return Ok(());
            },
        ))
    }
}

impl Transport for WebRtcTransport {
    fn send(&mut self, to: Address, datagram: &[u8]) {
        self.meshes
            .iter_mut()
            .for_each(|mesh| mesh.send(to, datagram));
    }

    fn receive(&mut self, buffer: &mut [u8]) -> Result<Option<(Address, usize)>, Error> {
        match self.connecting_since {
            Some(since) => self.keep_connecting(since.elapsed())?,
            None if !self.meshes[0].has_mail() => {
                self.meshes[0].poll();
                self.meshes[0].greet_strangers();
            }
            None => {}
        }
        Ok(self.meshes[0]
            .take_mail()
            .map(|(from, packet)| (from, copy_cut_to_fit(&packet, buffer))))
    }

    fn entry_points(&self) -> &[Address] {
        if self.connecting_since.is_some() {
            &[]
        } else {
            self.meshes[0].addresses()
        }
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
