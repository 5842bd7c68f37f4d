//! A room's URL, over either transport.

use std::fmt;
use std::net::{IpAddr, SocketAddr};
use std::str::FromStr;

use samestep::Error;
use samestep::online::RoomUrl;
use samestep::transport::{Transport, UdpTransport, WebRtcOptions, WebRtcTransport};

#[derive(Clone, Debug, PartialEq, Eq)]
pub enum Endpoint {
    /// `HOST:PORT`.
    Udp(String),
    Web(RoomUrl),
}

impl FromStr for Endpoint {
    type Err = String;

    fn from_str(text: &str) -> Result<Self, String> {
        match text.trim().split_once("://") {
            Some((scheme, place)) if scheme.eq_ignore_ascii_case("udp") => {
                let place = place.trim_end_matches('/').replace(char::is_whitespace, "");
                if !has_port(&place) {
                    return Err(
                        "it needs a host, and a port up to 65535; write udp://HOST:PORT".into(),
                    );
                }
                Ok(Self::Udp(place))
            }
            _ => {
                (text.parse().map(Self::Web)).map_err(|cause| format!("{cause} or udp://HOST:PORT"))
            }
        }
    }
}

fn has_port(place: &str) -> bool {
    (place.rsplit_once(':'))
        .is_some_and(|(host, port)| !host.is_empty() && port.parse::<u16>().is_ok())
}

impl fmt::Display for Endpoint {
    fn fmt(&self, out: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::Udp(place) => write!(out, "udp://{place}"),
            Self::Web(url) => url.fmt(out),
        }
    }
}

impl Endpoint {
    /// The `HOST:PORT` to take WebSockets at.
    pub fn tcp_address(&self) -> Result<String, Error> {
        let url = self.to_string();
        let place = url.strip_prefix("ws://");
        let place = place.filter(|place| has_port(place) && !place.contains('/'));
        place.map(Into::into).ok_or_else(|| {
            Error::Options(format!(
                "can't listen on {url}; write ws://HOST:PORT, without TLS or a path"
            ))
        })
    }

    /// Opens the host's end, and returns it with the URL that others can join.
    pub fn listen(&self, options: &WebRtcOptions) -> Result<(Box<dyn Transport>, Self), Error> {
        if let Self::Udp(place) = self {
            let transport = UdpTransport::listen(place)?;
            let url = Self::Udp(reachable(transport.local_addr()).to_string());
            return Ok((Box::new(transport), url));
        }
        let transport = WebRtcTransport::listen(self.tcp_address()?, options)?;
        let bound = transport.local_addr().map(web_url).transpose()?;
        Ok((Box::new(transport), bound.map_or(self.clone(), Self::Web)))
    }
}

/// Where others reach a WebSocket listener.
pub fn web_url(bound: SocketAddr) -> Result<RoomUrl, Error> {
    reachable(bound).to_string().parse()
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
