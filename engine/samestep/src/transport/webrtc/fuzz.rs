//! The readers of what a meeting point sends, without a connection.

use super::WebRtcOptions;
use super::signal::Step;
use super::uplink::Parcel;
use crate::relay::Reply;
use crate::signalling::socket::parse_reply;

/// Reads a text message. Returns it with the ICE servers that a client would take from it.
pub fn read_reply(text: &str) -> Option<(Reply, Vec<String>)> {
    let (reply, url) = (parse_reply(text)?, "ws://localhost:1".parse().ok()?);
    let config = match &reply {
        Reply::Entered(terms) => WebRtcOptions::default().ice_config(&url, terms),
        _ => None,
    };
    Some((reply, config.map(|config| config.urls).unwrap_or_default()))
}

/// Reads a relayed message. If matchbox would be given a signal, returns whether that reads back.
pub fn read_relayed(message: &[u8]) -> Option<bool> {
    let (_, Parcel::Signal(signal)) = Parcel::parse(message)? else {
        return None;
    };
    Some(Step::from_matchbox(&signal.step.to_matchbox()?).is_some())
}
