//! A channel over a browser's `RTCPeerConnection`, set up as matchbox sets up its native ones.
//!
//! matchbox's own browser code can't close a connection, and panics if a handshake is given up or
//! the browser refuses a step of it. A panic ends the whole page.

use std::cell::RefCell;
use std::rc::Rc;

use futures_channel::mpsc;
use futures_util::StreamExt;
use futures_util::future::{AbortHandle, abortable};
use js_sys::{Array, JSON, Uint8Array};
use matchbox_socket::{Packet, PeerSignal, RtcIceServerConfig};
use send_wrapper::SendWrapper;
use wasm_bindgen::prelude::*;
use wasm_bindgen_futures::{JsFuture, spawn_local};
use web_sys::{
    MessageEvent, RtcConfiguration, RtcDataChannel, RtcDataChannelInit, RtcDataChannelState,
    RtcDataChannelType, RtcIceCandidateInit, RtcIceServer, RtcPeerConnection,
    RtcPeerConnectionIceEvent, RtcSdpType, RtcSessionDescriptionInit,
};

use super::{ESTABLISHED, FIRST_CONTACT};

/// Some seconds of play. A browser delivers packets whether we poll or not.
const MAX_UNREAD_PACKETS: usize = 1024;
const MAX_UNSENT_BYTES: u32 = 64 << 10;

pub(super) struct Backend {
    /// A page has one thread, so it is never really sent.
    connection: SendWrapper<Connection>,
    signals: mpsc::UnboundedSender<PeerSignal>,
}

struct Connection {
    peer: RtcPeerConnection,
    lanes: Vec<RtcDataChannel>,
    inbox: Rc<RefCell<Inbox>>,
    handshake: Option<AbortHandle>,
    on_candidate: Closure<dyn FnMut(RtcPeerConnectionIceEvent)>,
    on_packet: Closure<dyn FnMut(MessageEvent)>,
}

/// What the browser has reported since the last poll.
#[derive(Default)]
struct Inbox {
    signals: Vec<PeerSignal>,
    packets: Vec<Packet>,
    has_failed: bool,
}

impl Backend {
    pub fn open(makes_offer: bool, ice: RtcIceServerConfig) -> Option<Self> {
        let mut connection = Connection::new(&ice).ok()?;
        connection.add_lane(FIRST_CONTACT);
        connection.add_lane(ESTABLISHED);
        let (signals, incoming) = mpsc::unbounded();
        let (peer, inbox) = (connection.peer.clone(), connection.inbox.clone());
        let (task, handshake) = abortable(async move {
            let outcome = shake_hands(&peer, makes_offer, incoming, &inbox).await;
            inbox.borrow_mut().has_failed = outcome.is_err();
        });
        connection.handshake = Some(handshake);
        spawn_local(async { _ = task.await });
        Some(Self {
            connection: SendWrapper::new(connection),
            signals,
        })
    }

    pub fn is_connected(&self) -> bool {
        (self.connection.lanes.iter()).all(|lane| lane.ready_state() == RtcDataChannelState::Open)
    }

    pub fn has_ended(&self) -> bool {
        let Connection { inbox, lanes, .. } = &*self.connection;
        inbox.borrow().has_failed
            || (lanes.iter()).any(|lane| lane.ready_state() == RtcDataChannelState::Closed)
    }

    pub fn give_signal(&mut self, signal: PeerSignal) {
        let _ = self.signals.unbounded_send(signal);
    }

    pub fn take_signals(&mut self) -> impl Iterator<Item = PeerSignal> {
        std::mem::take(&mut self.connection.inbox.borrow_mut().signals).into_iter()
    }

    pub fn receive(&mut self) -> Vec<Packet> {
        std::mem::take(&mut self.connection.inbox.borrow_mut().packets)
    }

    pub fn send(&mut self, lane: usize, packet: Vec<u8>) {
        let lane = &self.connection.lanes[lane];
        if lane.buffered_amount() < MAX_UNSENT_BYTES {
            let _ = lane.send_with_u8_array(&packet);
        }
    }
}

impl Connection {
    fn new(ice: &RtcIceServerConfig) -> Result<Self, JsValue> {
        let server = |url: &String| {
            let server = RtcIceServer::new();
            server.set_urls(&JsValue::from(url));
            server.set_username(ice.username.as_deref().unwrap_or_default());
            server.set_credential(ice.credential.as_deref().unwrap_or_default());
            server
        };
        let configuration = RtcConfiguration::new();
        configuration.set_ice_servers(&ice.urls.iter().map(server).collect::<Array>());
        let inbox = Rc::new(RefCell::new(Inbox::default()));
        let (candidates, packets) = (inbox.clone(), inbox.clone());
        let connection = Self {
            peer: RtcPeerConnection::new_with_configuration(&configuration)?,
            lanes: Vec::new(),
            inbox,
            handshake: None,
            on_candidate: Closure::new(move |event: RtcPeerConnectionIceEvent| {
                let text = (event.candidate()).and_then(|found| JSON::stringify(&found).ok());
                let signal = text.map(|text| PeerSignal::IceCandidate(text.into()));
                candidates.borrow_mut().signals.extend(signal);
            }),
            on_packet: Closure::new(move |event: MessageEvent| {
                let (data, packets) = (event.data(), &mut packets.borrow_mut().packets);
                // Of a string, the array's constructor would read a length.
                if !data.is_string() && packets.len() < MAX_UNREAD_PACKETS {
                    packets.push(Uint8Array::new(&data).to_vec().into());
                }
            }),
        };
        let on_candidate = connection.on_candidate.as_ref().unchecked_ref();
        connection.peer.set_onicecandidate(Some(on_candidate));
        Ok(connection)
    }

    /// Both ends know the lanes by their numbers, so neither announces them.
    fn add_lane(&mut self, index: usize) {
        let unreliable = RtcDataChannelInit::new();
        unreliable.set_id(index as u16);
        unreliable.set_negotiated(true);
        unreliable.set_ordered(false);
        unreliable.set_max_retransmits(0);
        let lane = (self.peer).create_data_channel_with_data_channel_dict("", &unreliable);
        lane.set_binary_type(RtcDataChannelType::Arraybuffer);
        lane.set_onmessage(Some(self.on_packet.as_ref().unchecked_ref()));
        self.lanes.push(lane);
    }
}

impl Drop for Connection {
    fn drop(&mut self) {
        // Calling a closure that was dropped throws.
        self.peer.set_onicecandidate(None);
        self.lanes.iter().for_each(|lane| lane.set_onmessage(None));
        self.handshake.iter().for_each(AbortHandle::abort);
        self.peer.close();
    }
}

/// Exchanges descriptions, and then takes candidates for as long as they come.
async fn shake_hands(
    peer: &RtcPeerConnection,
    makes_offer: bool,
    mut incoming: mpsc::UnboundedReceiver<PeerSignal>,
    inbox: &RefCell<Inbox>,
) -> Result<(), JsValue> {
    if makes_offer {
        let offer = JsFuture::from(peer.create_offer()).await?;
        announce(peer, offer.unchecked_into(), PeerSignal::Offer, inbox).await?;
    }
    let mut early = Vec::new();
    let (kind, text) = loop {
        match incoming.next().await {
            Some(PeerSignal::IceCandidate(candidate)) => early.push(candidate),
            Some(PeerSignal::Offer(text)) => break (RtcSdpType::Offer, text),
            Some(PeerSignal::Answer(text)) => break (RtcSdpType::Answer, text),
            None => return Ok(()),
        }
    };
    let theirs = RtcSessionDescriptionInit::new(kind);
    theirs.set_sdp(&text);
    JsFuture::from(peer.set_remote_description(&theirs)).await?;
    if !makes_offer {
        let answer = JsFuture::from(peer.create_answer()).await?;
        announce(peer, answer.unchecked_into(), PeerSignal::Answer, inbox).await?;
    }
    let early = futures_util::stream::iter(early).map(PeerSignal::IceCandidate);
    let mut signals = early.chain(incoming);
    while let Some(signal) = signals.next().await {
        if let PeerSignal::IceCandidate(text) = signal {
            let candidate: RtcIceCandidateInit = JSON::parse(&text)?.unchecked_into();
            let added = peer.add_ice_candidate_with_opt_rtc_ice_candidate_init(Some(&candidate));
            // If this browser can't use it, another may do.
            let _ = JsFuture::from(added).await;
        }
    }
    Ok(())
}

/// Sends our description before adopting it, which is what sets off the candidates.
async fn announce(
    peer: &RtcPeerConnection,
    ours: RtcSessionDescriptionInit,
    signal: fn(String) -> PeerSignal,
    inbox: &RefCell<Inbox>,
) -> Result<(), JsValue> {
    (inbox.borrow_mut().signals).extend(ours.get_sdp().map(signal));
    JsFuture::from(peer.set_local_description(&ours)).await?;
    Ok(())
}
