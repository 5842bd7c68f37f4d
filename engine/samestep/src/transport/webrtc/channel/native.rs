//! A channel over matchbox.
//!
//! Each has a matchbox socket of its own. matchbox never gives up a handshake and can't close one
//! peer, so dropping the socket is the only way to end either.

use std::net::{Ipv4Addr, UdpSocket};
use std::sync::{Arc, Mutex};

use futures_channel::{mpsc, oneshot};
use futures_util::{StreamExt, future};
use matchbox_socket::async_trait::async_trait;
use matchbox_socket::{
    Packet, PeerEvent, PeerId, PeerRequest, PeerSignal, PeerState, RtcIceServerConfig,
    SignalingError, Signaller, SignallerBuilder, WebRtcSocket,
};

use super::{ESTABLISHED, FIRST_CONTACT, MAX_SIGNALS};
use crate::transport::webrtc::signal::Step;

const OTHER: PeerId = PeerId(uuid::Uuid::max());

pub(in crate::transport::webrtc) struct Channel {
    /// Ends matchbox's task when it is dropped.
    stop: oneshot::Sender<()>,
    socket: WebRtcSocket,
    events: mpsc::UnboundedSender<PeerEvent>,
    requests: mpsc::UnboundedReceiver<PeerRequest>,
    signals_left: u32,
    state: Option<PeerState>,
    has_heard: bool,
}

impl Channel {
    /// `None` if WebRTC can't run here now.
    pub fn open(makes_offer: bool, ice: RtcIceServerConfig) -> Option<Self> {
        let ((events, to_matchbox), (from_matchbox, requests)) =
            (mpsc::unbounded(), mpsc::unbounded());
        if makes_offer {
            events.unbounded_send(PeerEvent::NewPeer(OTHER)).ok()?;
        }
        let pipes = Pipes {
            events: to_matchbox,
            requests: from_matchbox,
        };
        let (socket, work) = WebRtcSocket::builder("")
            .signaller_builder(Arc::new(Handover(Mutex::new(Some(pipes)))))
            .signaling_keep_alive_interval(None)
            .ice_server(ice)
            .add_unreliable_channel()
            .add_unreliable_channel()
            .build();
        let (stop, stopped) = oneshot::channel();
        spawn(async move { _ = future::select(stopped, work).await })?;
        Some(Self {
            stop,
            socket,
            events,
            requests,
            signals_left: MAX_SIGNALS,
            state: None,
            has_heard: false,
        })
    }

    pub fn is_connected(&self) -> bool {
        self.state == Some(PeerState::Connected)
    }

    pub fn has_ended(&self) -> bool {
        self.stop.is_canceled() || self.state == Some(PeerState::Disconnected)
    }

    pub fn give_signal(&mut self, step: &Step) {
        if let Some(data) = step.to_matchbox().filter(|_| self.signals_left > 0) {
            self.signals_left -= 1;
            let sender = OTHER;
            let _ = self
                .events
                .unbounded_send(PeerEvent::Signal { sender, data });
        }
    }

    pub fn take_signals(&mut self) -> impl Iterator<Item = Step> {
        let signal = |request| match request {
            PeerRequest::Signal { data, .. } => Some::<PeerSignal>(data),
            PeerRequest::KeepAlive => None,
        };
        std::iter::from_fn(|| self.requests.try_recv().ok())
            .filter_map(move |request| Step::from_matchbox(&signal(request)?))
    }

    pub fn receive(&mut self) -> Vec<Packet> {
        let changes = self.socket.try_update_peers().unwrap_or_default();
        self.state = changes.last().map(|(_, state)| *state).or(self.state);
        let mut packets = Vec::new();
        for index in [FIRST_CONTACT, ESTABLISHED] {
            if let Ok(channel) = self.socket.get_channel_mut(index) {
                packets.extend(channel.receive().into_iter().map(|(_, packet)| packet));
            }
        }
        self.has_heard |= !packets.is_empty();
        packets
    }

    pub fn send(&mut self, packet: Vec<u8>) {
        let index = if self.has_heard {
            ESTABLISHED
        } else {
            FIRST_CONTACT
        };
        if let Ok(channel) = self.socket.get_channel_mut(index) {
            // A closed channel is packet loss like any other.
            let _ = channel.try_send(packet.into(), OTHER);
        }
    }
}

fn spawn(task: impl Future<Output = ()> + Send + 'static) -> Option<()> {
    // matchbox panics if it can't join the mDNS group, as on a machine with no network.
    let (any, group) = (Ipv4Addr::UNSPECIFIED, Ipv4Addr::new(224, 0, 0, 251));
    (UdpSocket::bind((any, 0))
        .ok()?
        .join_multicast_v4(&group, &any))
    .ok()?;
    let thread = std::thread::Builder::new().name("samestep webrtc".into());
    thread
        .spawn(|| futures_executor::block_on(task))
        .map(drop)
        .ok()
}

/// matchbox's view of the signalling: a room with one other peer.
#[derive(Debug)]
struct Pipes {
    events: mpsc::UnboundedReceiver<PeerEvent>,
    requests: mpsc::UnboundedSender<PeerRequest>,
}

#[async_trait]
impl Signaller for Pipes {
    async fn send(&mut self, request: PeerRequest) -> Result<(), SignalingError> {
        let _ = self.requests.unbounded_send(request);
        Ok(())
    }

    async fn next_message(&mut self) -> Result<PeerEvent, SignalingError> {
        match self.events.next().await {
            Some(event) => Ok(event),
            // The task is about to be dropped. An error now could make a handshake panic.
            None => future::pending().await,
        }
    }
}

#[derive(Debug)]
struct Handover(Mutex<Option<Pipes>>);

#[async_trait]
impl SignallerBuilder for Handover {
    async fn new_signaller(
        &self,
        _: Option<u16>,
        _: String,
    ) -> Result<Box<dyn Signaller>, SignalingError> {
        let pipes = self.0.lock().ok().and_then(|mut pipes| pipes.take());
        let twice = || SignalingError::UserImplementationError("signalling opened twice".into());
        Ok(Box::new(pipes.ok_or_else(twice)?))
    }
}
