//! A room's URL, and the transport that it stands for.

use std::fmt;
use std::net::{IpAddr, SocketAddr};
use std::str::FromStr;

use samestep::Error;
use samestep::transport::{Transport, UdpTransport, WebRtcOptions, WebRtcTransport};

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
enum Scheme {
    Udp,
    Ws,
    Wss,
}

#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Endpoint {
    scheme: Scheme,
    /// `HOST:PORT`, and for WebRTC perhaps a path.
    place: String,
}

impl FromStr for Endpoint {
    type Err = String;

    fn from_str(text: &str) -> Result<Self, String> {
        let refuse =
            |cause: &str| format!("{cause}; write ws://HOST:PORT for WebRTC or udp://HOST:PORT");
        let (scheme, place) = text.trim().split_once("://").unwrap_or(("ws", text.trim()));
        let scheme = match scheme.to_lowercase().as_str() {
            "udp" => Scheme::Udp,
            "ws" => Scheme::Ws,
            "wss" => Scheme::Wss,
            _ => return Err(refuse("that scheme is unknown")),
        };
        let place = place.trim_end_matches('/');
        let authority = if scheme == Scheme::Udp {
            place
        } else {
            place.split('/').next().unwrap_or(place)
        };
        let has_port = authority
            .rsplit_once(':')
            .is_some_and(|(host, port)| !host.is_empty() && port.parse::<u16>().is_ok());
        if place.is_empty()
            || place.contains(char::is_whitespace)
            || (scheme != Scheme::Wss && !has_port)
        {
            return Err(refuse("it needs a host, and a port up to 65535"));
        }
        Ok(Self {
            scheme,
            place: place.to_owned(),
        })
    }
}

impl fmt::Display for Endpoint {
    fn fmt(&self, out: &mut fmt::Formatter<'_>) -> fmt::Result {
        let scheme = match self.scheme {
            Scheme::Udp => "udp",
            Scheme::Ws => "ws",
            Scheme::Wss => "wss",
        };
        write!(out, "{scheme}://{}", self.place)
    }
}

impl Endpoint {
    /// Opens the host's end, and returns it with the URL that others can join.
    pub fn listen(&self, ice: &[String]) -> Result<(Box<dyn Transport>, Self), Error> {
        let options = webrtc_options(ice)?;
        let (transport, bound): (Box<dyn Transport>, _) =
            match self.scheme {
                Scheme::Udp => {
                    let transport = UdpTransport::listen(&self.place)?;
                    let bound = transport.local_addr();
                    (Box::new(transport), Some(bound))
                }
                Scheme::Ws if !self.place.contains('/') => {
                    let transport = WebRtcTransport::listen(&self.place, &options)?;
                    let bound = transport.local_addr();
                    (Box::new(transport), bound)
                }
                _ => return Err(Error::Options(
                    "a host listens on ws://HOST:PORT or udp://HOST:PORT, without TLS or a path"
                        .into(),
                )),
            };
        let place = bound.map_or(self.place.clone(), |bound| reachable(bound).to_string());
        Ok((transport, Self { place, ..*self }))
    }

    pub fn connect(&self, ice: &[String]) -> Result<Box<dyn Transport>, Error> {
        let options = webrtc_options(ice)?;
        Ok(match self.scheme {
            Scheme::Udp => Box::new(UdpTransport::connect(&self.place)?),
            Scheme::Ws | Scheme::Wss => {
                Box::new(WebRtcTransport::connect(&self.to_string(), &options)?)
            }
        })
    }
}

fn webrtc_options(ice: &[String]) -> Result<WebRtcOptions, Error> {
    ice.iter()
        .try_fold(WebRtcOptions::default(), |options, url| {
            options.ice_server(url)
        })
}

/// Nobody can join "every interface", so this names the one that others are most likely to reach.
fn reachable(bound: SocketAddr) -> SocketAddr {
    if !bound.ip().is_unspecified() {
        return bound;
    }
    let interfaces = if_addrs::get_if_addrs().unwrap_or_default();
    let usable = interfaces.iter().filter(|interface| {
        interface.ip().is_ipv4() == bound.is_ipv4() && !interface.is_link_local()
    });
    let best = usable
        .map(if_addrs::Interface::ip)
        .min_by_key(IpAddr::is_loopback);
    SocketAddr::new(best.unwrap_or(bound.ip()), bound.port())
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn urls_are_read_as_people_type_them() {
        for (typed, meant) in [
            (" UDP://localhost:7000/ ", "udp://localhost:7000"),
            ("192.168.1.5:7000", "ws://192.168.1.5:7000"),
            ("udp://[::1]:7000", "udp://[::1]:7000"),
            ("wss://games.example/friday", "wss://games.example/friday"),
        ] {
            assert_eq!(typed.parse::<Endpoint>().unwrap().to_string(), meant);
        }
        for bad in [
            "",
            "udp://localhost",
            "tcp://localhost:1",
            "ws://:7000",
            "udp://a:70000",
            "udp://a:1/room",
        ] {
            assert!(bad.parse::<Endpoint>().is_err(), "{bad}");
        }
    }
}
