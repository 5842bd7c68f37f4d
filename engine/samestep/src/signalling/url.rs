//! Addresses of meeting points and rooms, as people type them.

use std::fmt;
use std::net::Ipv6Addr;
use std::str::FromStr;

use percent_encoding::percent_decode_str;

use crate::Error;
use crate::relay::SOCKET_PATH;

/// A server or a host, and perhaps a room there: `ws://HOST:PORT/ROOM`.
///
/// It parses from what people type or paste: in either case, with stray spaces, with an IPv6
/// address in brackets, or as a web page's link (`https://HOST/#ROOM`). Without a scheme it is `ws`
/// if there is a port, and otherwise `wss`. The last part of the path is the room, unless a slash
/// follows it.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct RoomUrl {
    is_secure: bool,
    /// An IPv6 address has its brackets.
    host: String,
    port: Option<u16>,
    /// Where a reverse proxy has put the server. Empty, or with a leading slash.
    prefix: String,
    room: Option<String>,
}

impl RoomUrl {
    /// The room's name or code.
    pub fn room(&self) -> Option<&str> {
        self.room.as_deref()
    }

    /// The same server with this room.
    #[must_use]
    pub fn with_room(&self, room: &str) -> Self {
        Self {
            room: Some(room.trim().to_owned()).filter(|room| !room.is_empty()),
            ..self.clone()
        }
    }

    /// The server alone.
    #[must_use]
    pub fn server(&self) -> Self {
        self.with_room("")
    }

    /// The same place as a link for a browser.
    pub fn web_link(&self) -> String {
        let room = self
            .room
            .as_deref()
            .map(|room| format!("#{}", escape(room)));
        format!("http{}/{}", self.after_scheme(), room.unwrap_or_default())
    }

    /// The server one folder up, and the folder's name.
    pub(crate) fn split_folder(&self) -> Option<(Self, String)> {
        let (prefix, folder) = self.prefix.rsplit_once('/')?;
        let prefix = prefix.to_owned();
        Some((
            Self {
                prefix,
                ..self.server()
            },
            folder.to_owned(),
        ))
    }

    pub(crate) fn is_secure(&self) -> bool {
        self.is_secure
    }

    pub(crate) fn host(&self) -> &str {
        &self.host
    }

    #[cfg(not(target_arch = "wasm32"))]
    pub(crate) fn port(&self) -> u16 {
        self.port.unwrap_or(if self.is_secure { 443 } else { 80 })
    }

    pub(crate) fn socket_url(&self) -> String {
        format!("ws{}{SOCKET_PATH}", self.after_scheme())
    }

    fn after_scheme(&self) -> String {
        let port = self.port.map(|port| format!(":{port}")).unwrap_or_default();
        let secure = if self.is_secure { "s" } else { "" };
        format!("{secure}://{}{port}{}", self.host, self.prefix)
    }
}

/// Leaves letters of any script as they are, and escapes what a URL or a shell would trip over.
fn escape(room: &str) -> String {
    let escaped = |character: char| {
        if character.is_alphanumeric() || "-_.".contains(character) {
            return character.to_string();
        }
        let bytes = character.to_string().into_bytes();
        bytes.iter().map(|byte| format!("%{byte:02X}")).collect()
    };
    room.chars().map(escaped).collect()
}

pub(crate) fn host_and_port(authority: &str) -> Option<(String, Option<u16>)> {
    let authority = authority.replace(char::is_whitespace, "").to_lowercase();
    let (host, port) = match authority.rsplit_once(':') {
        Some((host, port)) if !authority.ends_with(']') => (host, Some(port.parse().ok()?)),
        _ => (authority.as_str(), None),
    };
    let is_valid = match host.strip_prefix('[') {
        Some(address) => address.strip_suffix(']')?.parse::<Ipv6Addr>().is_ok(),
        None => !host.is_empty() && host.bytes().all(is_plain),
    };
    is_valid.then(|| (host.to_owned(), port))
}

fn is_plain(byte: u8) -> bool {
    byte.is_ascii_alphanumeric() || b"-._~".contains(&byte)
}

/// A web page's path without its query and its file.
fn folder_of(page: &str) -> &str {
    let (path, _query) = page.split_once('?').unwrap_or((page, ""));
    path.strip_suffix("index.html").unwrap_or(path)
}

impl FromStr for RoomUrl {
    type Err = Error;

    fn from_str(text: &str) -> Result<Self, Error> {
        let refuse = |cause| Error::Options(format!("{cause}; write ws://HOST:PORT/ROOM"));
        let (scheme, rest) = text.trim().split_once("://").unwrap_or(("", text.trim()));
        let (authority, path) = rest.split_at(rest.find(['/', '?', '#']).unwrap_or(rest.len()));
        let (host, port) = host_and_port(authority).ok_or_else(|| {
            refuse("an address needs a host (in brackets for IPv6), and a port up to 65535")
        })?;
        let is_secure = match scheme.trim().to_lowercase().as_str() {
            "" => port.is_none(),
            "ws" | "http" => false,
            "wss" | "https" => true,
            _ => return Err(refuse("that scheme is unknown")),
        };
        let (prefix, room) = match path.split_once('#') {
            Some((page, room)) => (folder_of(page), room),
            None if path.starts_with('?') || path.contains("/?") => (folder_of(path), ""),
            None => {
                // No folder has such letters, so a slash after them is a stray one.
                let is_plain = path.bytes().all(|byte| is_plain(byte) || byte == b'/');
                let path = path.strip_suffix('/').filter(|_| !is_plain).unwrap_or(path);
                path.rsplit_once('/').unwrap_or_default()
            }
        };
        if !prefix.bytes().all(|byte| is_plain(byte) || byte == b'/') {
            return Err(refuse("the path before the room must be plain letters"));
        }
        let server = Self {
            is_secure,
            host,
            port,
            prefix: prefix.trim_end_matches('/').to_owned(),
            room: None,
        };
        Ok(server.with_room(&percent_decode_str(room).decode_utf8_lossy()))
    }
}

impl fmt::Display for RoomUrl {
    fn fmt(&self, out: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(out, "ws{}", self.after_scheme())?;
        match &self.room {
            Some(room) => write!(out, "/{}", escape(room)),
            None if self.prefix.is_empty() => Ok(()),
            None => out.write_str("/"),
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn urls_are_read_as_people_type_them_and_print_as_they_are_read() {
        for (typed, meant, room) in [
            (" WS://Host:7000/ ", "ws://host:7000", None),
            ("192.168.1.5: 7000", "ws://192.168.1.5:7000", None),
            (
                "[::1]:7000/ k7f-3qp",
                "ws://[::1]:7000/k7f-3qp",
                Some("k7f-3qp"),
            ),
            ("ws://[::1]", "ws://[::1]", None),
            (
                "a.example/金曜 夜",
                "wss://a.example/金曜%20夜",
                Some("金曜 夜"),
            ),
            (
                "https://a.example/x/#%C3%A9%2F",
                "wss://a.example/x/é%2F",
                Some("é/"),
            ),
            ("wss://a.example/x/", "wss://a.example/x/", None),
            ("a:1/金%20夜/", "ws://a:1/金%20夜", Some("金 夜")),
            (
                "http://a:1/?relay-only#20:30",
                "ws://a:1/20%3A30",
                Some("20:30"),
            ),
            ("http://a:1?relay-only", "ws://a:1", None),
            ("a:1/x/index.html?b=c/d#e?", "ws://a:1/x/e%3F", Some("e?")),
        ] {
            let url: RoomUrl = typed.parse().unwrap();
            assert_eq!((url.to_string().as_str(), url.room()), (meant, room));
            assert_eq!(
                (meant.parse(), url.web_link().parse()),
                (Ok(url.clone()), Ok(url))
            );
        }
        for bad in [
            "",
            "tcp://a:1",
            "ws://:1",
            "a:70000",
            "::1:7000",
            "me@a:1",
            "a:1/é/b",
        ] {
            assert!(bad.parse::<RoomUrl>().is_err(), "{bad}");
        }
    }
}
