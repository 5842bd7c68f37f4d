//! What a page says when it is asked for a socket of its own.

use samestep::Error;
use samestep::transport::{Transport, WebRtcOptions};

use super::{Endpoint, RoomUrl};

pub fn listen_webrtc(
    _: &RoomUrl,
    _: &WebRtcOptions,
) -> Result<(Box<dyn Transport>, Endpoint), Error> {
    listen_udp("")
}

pub fn listen_udp(_place: &str) -> Result<(Box<dyn Transport>, Endpoint), Error> {
    Err(Error::Options(
        "a browser can't take connections; open the room on a server".into(),
    ))
}

pub fn dial_udp(_place: &str) -> Result<Box<dyn Transport>, Error> {
    Err(Error::Options(
        "a browser can't use plain UDP; ask the host for a ws:// room".into(),
    ))
}
