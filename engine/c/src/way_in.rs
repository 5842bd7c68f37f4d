//! From an address to a transport.

use samestep::transport::{Transport, UdpTransport};

use crate::failure::Failure;

/// What a peer comes to do.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Purpose {
    Host,
    Play,
    Watch,
}

/// A transport that is ready.
pub struct Arrival {
    pub transport: Box<dyn Transport>,
    /// What others can join, if that is known.
    pub url: String,
}

/// Asked in each update, until it gives something.
pub type WayIn = Box<dyn FnMut() -> Option<Result<Arrival, samestep::Error>>>;

#[cfg_attr(not(feature = "webrtc"), expect(dead_code, reason = "for a server"))]
pub struct Destination {
    pub url: String,
    pub purpose: Purpose,
    pub password: Option<String>,
    pub names: Vec<String>,
    pub capacity: u8,
    pub is_relay_only: bool,
}

pub fn at_once(transport: impl Transport, url: String) -> WayIn {
    let transport = Box::new(transport);
    let mut arrival = Some(Ok(Arrival { transport, url }));
    Box::new(move || arrival.take())
}

pub fn open(destination: Destination) -> Result<WayIn, Failure> {
    match destination.url.split_once("://") {
        Some(("udp", address)) if destination.purpose == Purpose::Host => {
            let transport = UdpTransport::listen(address)?;
            let url = format!("udp://{}", transport.local_addr());
            Ok(at_once(transport, url))
        }
        Some(("udp", address)) => Ok(at_once(UdpTransport::connect(address)?, destination.url)),
        Some(("ws" | "wss", _)) => on_server(destination),
        _ => Err(Failure::argument(format!(
            "{:?} is no address; write udp://HOST:PORT or ws://SERVER:PORT/ROOM",
            destination.url
        ))),
    }
}

#[cfg(feature = "webrtc")]
fn on_server(destination: Destination) -> Result<WayIn, Failure> {
    use samestep::online::{Client, NewRoom, RoomUrl};
    use samestep::transport::WebRtcOptions;

    let (url, password): (RoomUrl, _) = (destination.url.parse()?, destination.password);
    let mut client = Client::new(&url).players(destination.names);
    if destination.is_relay_only {
        client = client.webrtc(WebRtcOptions::default().relay_only());
    }
    let mut pending = match destination.purpose {
        Purpose::Host => {
            let room = NewRoom::of::<crate::any_game::AnyGame>().capacity(destination.capacity);
            let room = url.room().into_iter().fold(room, NewRoom::name);
            client.create(password.into_iter().fold(room, NewRoom::password))
        }
        Purpose::Play => client.join(url.room().unwrap_or_default(), password.as_deref()),
        Purpose::Watch => client.watch(url.room().unwrap_or_default(), password.as_deref()),
    };
    Ok(Box::new(move || {
        Some(pending.poll()?.map(|entry| Arrival {
            transport: Box::new(entry.transport),
            url: entry.url.to_string(),
        }))
    }))
}

#[cfg(not(feature = "webrtc"))]
fn on_server(_: Destination) -> Result<WayIn, Failure> {
    Err(Failure::argument(
        "this build of the library can't reach a server; build it with SAMESTEP_WEBRTC on",
    ))
}
