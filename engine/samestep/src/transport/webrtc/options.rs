//! The servers that help WebRTC through routers.

use matchbox_socket::RtcIceServerConfig;

use crate::Error;
use crate::relay::Admission;
use crate::signalling::{RoomUrl, host_and_port};

/// The most servers that are taken from a meeting point.
const MAX_OFFERED: usize = 8;

/// How a [`WebRtcTransport`](super::WebRtcTransport) looks for direct paths. By default it uses
/// only the STUN and TURN servers that its room server offers, so no third party is contacted.
#[derive(Clone, Debug, Default)]
pub struct WebRtcOptions {
    urls: Vec<String>,
    login: Option<(String, String)>,
    is_relay_only: bool,
}

impl WebRtcOptions {
    /// Adds a server, as `stun:HOST:PORT` or `turn:USER:PASSWORD@HOST:PORT`. The user may be a TURN
    /// service's `EXPIRY:NAME`, and `?transport=udp` may follow.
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
                let (user, password) = split_login(login)
                    .filter(|(user, password)| !user.is_empty() && !password.is_empty())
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
        let (server, query) = server.split_once('?').unwrap_or((server, "transport=udp"));
        if !query.eq_ignore_ascii_case("transport=udp") {
            return Err(refuse("an ICE server can only be used over UDP"));
        }
        if !matches!(host_and_port(server), Some((_, Some(1..))))
            || server.contains(char::is_whitespace)
        {
            return Err(refuse("an ICE server needs a host and a port"));
        }
        self.urls.push(format!("{scheme}:{server}"));
        Ok(self)
    }

    /// Stays on the relay and opens no WebRTC, so that the other peers don't learn our IP address.
    #[must_use]
    pub fn relay_only(self) -> Self {
        Self {
            is_relay_only: true,
            ..self
        }
    }

    pub(super) fn is_relay_only(&self) -> bool {
        self.is_relay_only
    }

    /// Ours and the meeting point's, where those fit together. `None` if WebRTC is off.
    pub(super) fn ice_config(
        &self,
        url: &RoomUrl,
        terms: &Admission,
    ) -> Option<RtcIceServerConfig> {
        let stun = (terms.stun_port).map(|port| format!("stun:{}:{port}", url.host()));
        let offered = stun.iter().chain(&terms.ice_servers).take(MAX_OFFERED);
        let all = offered.fold(self.clone(), |all, url| {
            all.clone().ice_server(url).unwrap_or(all)
        });
        let (username, credential) = all.login.unzip();
        (!self.is_relay_only).then_some(RtcIceServerConfig {
            urls: all.urls,
            username,
            credential,
        })
    }
}

/// A password may have colons. But a service's user begins with a time in seconds and a colon, and
/// its password is Base64.
fn split_login(login: &str) -> Option<(&str, &str)> {
    let (first, rest) = login.split_once(':')?;
    let is_time = first.len() >= 10 && first.bytes().all(|byte| byte.is_ascii_digit());
    (login.rsplit_once(':').filter(|_| is_time)).or(Some((first, rest)))
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_turn_services_url_is_taken_as_it_is_handed_out() {
        for (login, user, password) in [
            ("1798761600:ada:x+Y/z=", "1798761600:ada", "x+Y/z="),
            ("1798761600:x=", "1798761600", "x="),
            ("ada:x:y", "ada", "x:y"),
        ] {
            let url = format!("turn:{login}@a.example:3478?transport=udp");
            let options = WebRtcOptions::default().ice_server(&url).unwrap();
            assert_eq!(options.urls, ["turn:a.example:3478"]);
            assert_eq!(options.login, Some((user.into(), password.into())));
        }
    }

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
            "stun:a.example:1?transport=tcp",
            "turn:you:x@b.example:1",
        ] {
            assert!(options.clone().ice_server(bad).is_err(), "{bad}");
        }
    }
}
