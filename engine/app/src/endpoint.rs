//! A room's URL, over either transport.

#[cfg(not(feature = "webrtc"))]
mod absent;
#[cfg(not(target_arch = "wasm32"))]
mod native;
#[cfg(target_arch = "wasm32")]
mod web;

use std::fmt;
use std::str::FromStr;

#[cfg(not(feature = "webrtc"))]
pub use absent::RoomUrl;
#[cfg(feature = "webrtc")]
pub use samestep::online::RoomUrl;

#[cfg(not(target_arch = "wasm32"))]
pub use native::*;
#[cfg(target_arch = "wasm32")]
pub use web::*;

use crate::brand::command_name;

#[derive(Clone, Debug, PartialEq, Eq)]
pub enum Endpoint {
    /// `HOST:PORT`.
    Udp(String),
    Web(RoomUrl),
}

/// How others get into a room.
#[derive(Clone)]
pub struct Invitation {
    pub url: Endpoint,
    /// On a server, it can stand in for the name.
    pub code: Option<String>,
}

impl fmt::Display for Invitation {
    fn fmt(&self, out: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(out, "{} join {}", command_name(), self.url)?;
        (self.code.iter()).try_for_each(|code| write!(out, " (code {code})"))
    }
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
                let other = if cfg!(feature = "webrtc") {
                    " or"
                } else {
                    "; write"
                };
                (text.parse().map(Self::Web))
                    .map_err(|cause| format!("{cause}{other} udp://HOST:PORT"))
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

#[cfg(all(test, feature = "webrtc"))]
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
