//! Sockets of this machine's own.

use std::net::{IpAddr, SocketAddr};

use samestep::Error;
use samestep::transport::{Transport, UdpTransport};
#[cfg(feature = "webrtc")]
use samestep::{
    online::RoomUrl,
    transport::{WebRtcOptions, WebRtcTransport},
};

use super::{Endpoint, has_port};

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
}

/// Opens the host's end, and returns it with the URL that others can join.
pub fn listen_udp(place: &str) -> Result<(Box<dyn Transport>, Endpoint), Error> {
    let transport = UdpTransport::listen(place)?;
    let url = Endpoint::Udp(reachable(transport.local_addr()).to_string());
    Ok((Box::new(transport), url))
}

#[cfg(feature = "webrtc")]
pub fn listen_webrtc(
    url: &RoomUrl,
    options: &WebRtcOptions,
) -> Result<(Box<dyn Transport>, Endpoint), Error> {
    let transport = WebRtcTransport::listen(Endpoint::Web(url.clone()).tcp_address()?, options)?;
    let bound = transport.local_addr().map(web_url).transpose()?;
    Ok((
        Box::new(transport),
        Endpoint::Web(bound.unwrap_or(url.clone())),
    ))
}

pub fn dial_udp(place: &str) -> Result<Box<dyn Transport>, Error> {
    Ok(Box::new(UdpTransport::connect(place)?))
}

/// Where others reach a WebSocket listener.
#[cfg(feature = "webrtc")]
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
