//! A room's peers, reached through a WebSocket relay at once and through WebRTC where that works.

mod channel;
#[cfg(feature = "_fuzz")]
pub(crate) mod fuzz;
mod keeper_path;
#[cfg(not(target_arch = "wasm32"))]
mod meeting_point;
mod options;
mod pair;
mod signal;
mod uplink;

use std::collections::{BTreeMap, VecDeque};
#[cfg(not(target_arch = "wasm32"))]
use std::net::{SocketAddr, ToSocketAddrs};

use std::time::Duration;

use web_time::Instant;

#[cfg(not(target_arch = "wasm32"))]
use super::udp::{bind_first, resolve};
use super::{Address, Transport, copy_cut_to_fit};
use crate::Error;
use crate::random::random_bytes;
use crate::relay::{
    Admission, ClientId, EntryRequest, MAX_WIDE_CLIENTS, PROTOCOL_VERSION, RoomChoice,
};
use crate::signalling::RoomUrl;
use keeper_path::KeeperPath;
#[cfg(not(target_arch = "wasm32"))]
use meeting_point::MeetingPoint;
pub use options::WebRtcOptions;
use pair::{Pair, SHOWN_DIRECT_TIME};
use uplink::{Parcel, Uplink};

/// Reaches every other peer at one meeting point: a room on a server, or a host.
///
/// Each pair starts on the meeting point's WebSocket relay, goes direct when WebRTC comes up, and
/// falls back to the relay if that breaks. Direct pairs play on when the meeting point is gone.
/// In a [kept](crate::online::NewRoom::kept) room it reaches the server alone, over UDP where it can.
///
/// WebRTC opens a port on every network interface, unless it is
/// [switched off](WebRtcOptions::relay_only).
pub struct WebRtcTransport {
    uplink: Uplink,
    options: WebRtcOptions,
    pairs: BTreeMap<ClientId, Pair>,
    /// A kept room has this and no pairs.
    keeper: Option<KeeperPath>,
    entry_points: Vec<Address>,
    mail: VecDeque<(ClientId, Vec<u8>)>,
    /// Whether `mail` is from this update, so that an empty one means that there is no more.
    has_fetched: bool,
    #[cfg(not(target_arch = "wasm32"))]
    meeting_point: Option<MeetingPoint>,
}

impl WebRtcTransport {
    /// Runs a meeting point for one room at `address`, and connects to it. Port 0 picks a free one;
    /// see [`local_addr`](Self::local_addr).
    ///
    /// # Errors
    ///
    /// If the address doesn't resolve, isn't this machine's, or is in use.
    #[cfg(not(target_arch = "wasm32"))]
    pub fn listen(address: impl ToSocketAddrs, options: &WebRtcOptions) -> Result<Self, Error> {
        let meeting_point = bind_first(&resolve(address)?, MeetingPoint::start)?;
        let transport = Self::connect(&meeting_point.own_url(), options)?;
        Ok(Self {
            meeting_point: Some(meeting_point),
            ..transport
        })
    }

    /// Connects to a host (`ws://HOST:PORT`), or as a guest to a room on a server
    /// (`ws://HOST:PORT/ROOM`). [`Client`](crate::online::Client) can do more with a server.
    ///
    /// The transport fails if it is refused, or nobody answers in 7 seconds.
    ///
    /// # Errors
    ///
    /// If `url` is no [`RoomUrl`].
    pub fn connect(url: &str, options: &WebRtcOptions) -> Result<Self, Error> {
        let url: RoomUrl = url.parse()?;
        let choice = RoomChoice::Join {
            room: url.room().unwrap_or_default().to_owned(),
            password: None,
            is_spectator: false,
        };
        Self::enter(&url, choice, Vec::new(), None, options)
    }

    /// Where the meeting point listens, if this transport runs it.
    #[cfg(not(target_arch = "wasm32"))]
    pub fn local_addr(&self) -> Option<SocketAddr> {
        self.meeting_point.as_ref().map(|point| point.address)
    }

    pub(crate) fn enter(
        url: &RoomUrl,
        choice: RoomChoice,
        names: Vec<String>,
        token: Option<String>,
        options: &WebRtcOptions,
    ) -> Result<Self, Error> {
        let entry = EntryRequest {
            choice,
            secret: random_bytes()?,
            names,
            token,
            was_moved: false,
            is_returning: false,
            protocol: PROTOCOL_VERSION,
        };
        Ok(Self {
            uplink: Uplink::open(url, entry),
            options: options.clone(),
            pairs: BTreeMap::new(),
            keeper: None,
            entry_points: Vec::new(),
            mail: VecDeque::new(),
            has_fetched: false,
            #[cfg(not(target_arch = "wasm32"))]
            meeting_point: None,
        })
    }

    /// The server that has let us in, and on what terms, once it has.
    pub(crate) fn poll_admission(&mut self) -> Result<Option<(RoomUrl, Admission)>, Error> {
        self.fetch()?;
        let admission = self.uplink.admission().cloned();
        Ok(admission.map(|admission| (self.uplink.url().clone(), admission)))
    }

    /// Takes in what the relay and the direct paths have, and looks after those.
    fn fetch(&mut self) -> Result<(), Error> {
        let now = Instant::now();
        let parcels = self.uplink.poll(now)?;
        if self.uplink.is_kept() {
            self.fetch_from_keeper(parcels, now);
            return Ok(());
        }
        for (from, parcel) in parcels {
            match (parcel, pair(&mut self.pairs, from, now)) {
                (Parcel::Datagram(datagram), Some(pair)) => {
                    pair.note_received(now);
                    self.mail.push_back((from, datagram));
                }
                (Parcel::Signal(signal), Some(pair)) => {
                    pair.take_signal(signal, &self.uplink, &self.options, now);
                }
                (_, None) => {}
            }
        }
        self.pairs.retain(|_, pair| !pair.is_abandoned(now));
        for (&client_id, pair) in &mut self.pairs {
            let deliver = |datagram| self.mail.push_back((client_id, datagram));
            pair.update(&mut self.uplink, &self.options, now, deliver);
        }
        // A joiner whose last door has closed goes on knocking there, and so gives up in time.
        if let Some(others) = self.uplink.take_others().filter(|all| !all.is_empty()) {
            self.entry_points = others.into_iter().map(ClientId::address).collect();
        }
        Ok(())
    }

    fn fetch_from_keeper(&mut self, parcels: Vec<(ClientId, Parcel)>, now: Instant) {
        self.entry_points.resize(1, Address::KEEPER);
        for parcel in parcels {
            if let (ClientId::KEEPER, Parcel::Datagram(datagram)) = parcel {
                self.mail.push_back((ClientId::KEEPER, datagram));
            }
        }
        // A new connection may go through another of this machine's interfaces.
        self.keeper.take_if(|_| !self.uplink.is_up());
        if self.keeper.is_none() && !self.options.is_relay_only() {
            self.keeper = self.uplink.open_keeper_path();
        }
        if let Some(keeper) = &mut self.keeper {
            keeper.exchange(now, |datagram| {
                self.mail.push_back((ClientId::KEEPER, datagram))
            });
        }
    }
}

/// `None` if there are too many, which takes a flood of clients that come and go.
fn pair(
    pairs: &mut BTreeMap<ClientId, Pair>,
    client_id: ClientId,
    now: Instant,
) -> Option<&mut Pair> {
    (pairs.len() < 2 * MAX_WIDE_CLIENTS || pairs.contains_key(&client_id)).then(|| {
        pairs
            .entry(client_id)
            .or_insert_with(|| Pair::new(client_id, now))
    })
}

impl Transport for WebRtcTransport {
    fn send(&mut self, to: Address, datagram: &[u8]) {
        let now = Instant::now();
        if self.uplink.is_kept() {
            if self
                .keeper
                .as_ref()
                .is_none_or(|it| it.path.needs_relay(now))
            {
                self.uplink.send_datagram(ClientId::at(to), datagram);
            }
            if let Some(keeper) = self
                .keeper
                .as_mut()
                .filter(|it| to == Address::KEEPER && it.path.is_usable(now))
            {
                keeper.send(datagram, now);
            }
        } else if let Some(pair) = pair(&mut self.pairs, ClientId::at(to), now) {
            pair.send(datagram, &mut self.uplink, now);
        }
    }

    fn flush(&mut self) {
        self.uplink.flush();
    }

    fn receive(&mut self, buffer: &mut [u8]) -> Result<Option<(Address, usize)>, Error> {
        if self.mail.is_empty() && !self.has_fetched {
            self.fetch()?;
        }
        let next = self.mail.pop_front();
        self.has_fetched = next.is_some();
        Ok(next.map(|(from, datagram)| (from.address(), copy_cut_to_fit(&datagram, buffer))))
    }

    fn entry_points(&self) -> &[Address] {
        &self.entry_points
    }

    fn server_silence(&self) -> Option<Duration> {
        self.uplink.server_silence(Instant::now())
    }

    fn is_closed_to_newcomers(&self) -> bool {
        self.uplink.is_lost(Instant::now())
    }

    fn set_gathering(&mut self, is_gathering: bool) {
        self.uplink.set_gathering(is_gathering);
    }

    fn is_relayed(&self, peer: Address) -> bool {
        let now = Instant::now();
        match &self.keeper {
            Some(keeper) => !keeper.path.is_confirmed_within(SHOWN_DIRECT_TIME, now),
            None => !(self.pairs.get(&ClientId::at(peer))).is_some_and(|pair| pair.is_direct(now)),
        }
    }
}
