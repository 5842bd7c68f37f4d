//! What two peers tell each other to set up WebRTC.
//!
//! matchbox panics on a session description or a candidate that WebRTC refuses. So no text from a
//! peer reaches it: only the few values that matter travel, and the text is built here.

use std::net::IpAddr;

use matchbox_socket::PeerSignal;
use serde::{Deserialize, Serialize};
use serde_json::{Value, json};

#[derive(Serialize, Deserialize)]
pub(super) struct Signal {
    /// Tells the signals of a new handshake from late ones.
    pub attempt: u32,
    pub step: Step,
}

#[derive(Serialize, Deserialize, Debug, PartialEq)]
pub(super) enum Step {
    Offer(Description),
    Answer(Description),
    Candidate(Candidate),
}

#[derive(Serialize, Deserialize, Debug, PartialEq)]
pub(super) struct Description {
    user: String,
    password: String,
    fingerprint: [u8; 32],
    /// Whether the answering side begins the DTLS handshake.
    is_active: bool,
}

/// A UDP address to try.
#[derive(Serialize, Deserialize, Debug, PartialEq)]
pub(super) struct Candidate {
    foundation: u32,
    priority: u32,
    /// An IP address, or the mDNS name behind which a browser hides one.
    host: String,
    port: u16,
    kind: String,
}

impl Step {
    /// `None` for a candidate that is of no use.
    pub fn from_matchbox(signal: &PeerSignal) -> Option<Self> {
        Some(match signal {
            PeerSignal::Offer(sdp) => Self::Offer(Description::read(sdp)?),
            PeerSignal::Answer(sdp) => Self::Answer(Description::read(sdp)?),
            PeerSignal::IceCandidate(text) => Self::Candidate(Candidate::read(text)?),
        })
    }

    /// `None` if a value is out of bounds.
    pub fn to_matchbox(&self) -> Option<PeerSignal> {
        Some(match self {
            Self::Offer(offer) => PeerSignal::Offer(offer.write("actpass")?),
            Self::Answer(answer) => {
                let role = if answer.is_active {
                    "active"
                } else {
                    "passive"
                };
                PeerSignal::Answer(answer.write(role)?)
            }
            Self::Candidate(candidate) => PeerSignal::IceCandidate(candidate.write()?),
        })
    }
}

impl Description {
    fn read(sdp: &str) -> Option<Self> {
        let value = |key| sdp.lines().find_map(|line| line.strip_prefix(key));
        let digits = value("a=fingerprint:sha-256 ")?.split(':');
        let fingerprint: Option<Vec<u8>> = digits.map(|x| u8::from_str_radix(x, 16).ok()).collect();
        Some(Self {
            user: value("a=ice-ufrag:")?.to_owned(),
            password: value("a=ice-pwd:")?.to_owned(),
            fingerprint: fingerprint?.try_into().ok()?,
            is_active: value("a=setup:")? == "active",
        })
    }

    fn write(&self, role: &str) -> Option<String> {
        let Self { user, password, .. } = self;
        let is_credential = |text: &str, shortest| {
            (shortest..=256).contains(&text.len())
                && (text.bytes()).all(|byte| byte.is_ascii_alphanumeric() || b"+/".contains(&byte))
        };
        let fingerprint = self.fingerprint.map(|byte| format!("{byte:02X}")).join(":");
        (is_credential(user, 4) && is_credential(password, 22)).then(|| {
            format!(
                "v=0\r\no=- 1 1 IN IP4 0.0.0.0\r\ns=-\r\nt=0 0\r\na=group:BUNDLE 0\r\n\
                 m=application 9 UDP/DTLS/SCTP webrtc-datachannel\r\nc=IN IP4 0.0.0.0\r\n\
                 a=mid:0\r\na=ice-ufrag:{user}\r\na=ice-pwd:{password}\r\n\
                 a=fingerprint:sha-256 {fingerprint}\r\na=setup:{role}\r\na=sctp-port:5000\r\n"
            )
        })
    }
}

impl Candidate {
    fn read(json: &str) -> Option<Self> {
        let json: Value = serde_json::from_str(json).ok()?;
        let words: Vec<&str> = json["candidate"].as_str()?.split(' ').collect();
        let [
            foundation,
            "1",
            "udp" | "UDP",
            priority,
            host,
            port,
            "typ",
            kind,
            ..,
        ] = words[..]
        else {
            return None;
        };
        Some(Self {
            foundation: twox_hash::XxHash3_64::oneshot(foundation.as_bytes()) as u32,
            priority: priority.parse().ok()?,
            host: host.to_owned(),
            port: port.parse().ok()?,
            kind: kind.to_owned(),
        })
    }

    fn write(&self) -> Option<String> {
        let Self {
            foundation,
            priority,
            host,
            port,
            kind,
        } = self;
        let is_host = match host.parse::<IpAddr>() {
            Ok(ip) => !ip.is_unspecified() && !ip.is_multicast(),
            Err(_) => (host.strip_suffix(".local"))
                .is_some_and(|name| name.len() == 36 && uuid::Uuid::try_parse(name).is_ok()),
        };
        // Browsers refuse the ports of well-known services.
        let is_fit = is_host && *port >= 1024 && ["host", "srflx", "relay"].contains(&&**kind);
        // RFC 8839 wants these on all but a host's, and Firefox insists. Nothing dials them.
        let related = match (&**kind, host.contains(':')) {
            ("host", _) => "",
            (_, false) => " raddr 0.0.0.0 rport 9",
            (_, true) => " raddr :: rport 9",
        };
        let line =
            format!("candidate:{foundation} 1 udp {priority} {host} {port} typ {kind}{related}");
        is_fit.then(|| json!({"candidate": line, "sdpMid": "0", "sdpMLineIndex": 0}).to_string())
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    fn answer(user: &str) -> Step {
        Step::Answer(Description {
            user: user.into(),
            password: "p+/".repeat(8),
            fingerprint: [0xab; 32],
            is_active: true,
        })
    }

    fn candidate(line: &str) -> Option<PeerSignal> {
        let text = json!({ "candidate": line }).to_string();
        Step::from_matchbox(&PeerSignal::IceCandidate(text))?.to_matchbox()
    }

    #[test]
    fn a_description_survives_the_trip_and_cannot_carry_lines_of_its_own() {
        let text = answer("user").to_matchbox().unwrap();
        assert_eq!(Step::from_matchbox(&text), Some(answer("user")));
        assert_eq!(answer("user\r\nm=audio").to_matchbox(), None);
        assert_eq!(answer("").to_matchbox(), None);
    }

    #[test]
    fn a_candidate_behind_a_router_has_a_related_address_that_tells_nothing() {
        let written =
            candidate("candidate:7 1 udp 9 10.0.0.1 5000 typ srflx raddr 10.9.9.9 rport 77");
        assert!(
            format!("{written:?}").contains("typ srflx raddr 0.0.0.0 rport 9"),
            "{written:?}"
        );
    }

    #[test]
    fn only_plain_udp_candidates_pass() {
        for (address, passes) in [
            ("udp 9 10.0.0.1 5000 typ srflx raddr 0.0.0.0 rport 0", true),
            (
                "UDP 9 0b6ad83e-6f1c-4a0e-9d5e-2f6f3c1d7a11.local 5000 typ host",
                true,
            ),
            ("tcp 9 10.0.0.1 5000 typ host", false),
            ("udp 9 10.0.0.1 53 typ host", false),
            ("udp 9 a.example 5000 typ host", false),
            ("udp 9 10.0.0.1 5000 typ other", false),
        ] {
            let line = format!("candidate:7 1 {address}");
            assert_eq!(candidate(&line).is_some(), passes, "{line}");
        }
    }
}
