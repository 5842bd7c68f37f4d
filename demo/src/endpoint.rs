//! A room's URL, over either transport.

#[cfg(not(target_arch = "wasm32"))]
mod native;
#[cfg(target_arch = "wasm32")]
mod web;

use std::fmt;
use std::str::FromStr;

use samestep::online::RoomUrl;

#[cfg(not(target_arch = "wasm32"))]
pub use native::{dial_udp, web_url};
#[cfg(target_arch = "wasm32")]
pub use web::dial_udp;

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
