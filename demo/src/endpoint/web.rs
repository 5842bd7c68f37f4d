//! What a page says when it is asked for a socket of its own.

use samestep::Error;
use samestep::transport::{Transport, WebRtcOptions};

use super::Endpoint;

impl Endpoint {
    pub fn listen(&self, _: &WebRtcOptions) -> Result<(Box<dyn Transport>, Self), Error> {
        Err(Error::Options(
            "a browser can't take connections; open the room on a server".into(),
        ))
    }
}

pub fn dial_udp(_place: &str) -> Result<Box<dyn Transport>, Error> {
    Err(Error::Options(
        "a browser can't use plain UDP; ask the host for a ws:// room".into(),
    ))
}
