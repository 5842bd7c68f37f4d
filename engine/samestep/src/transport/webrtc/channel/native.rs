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

use super::{ESTABLISHED, FIRST_CONTACT};

const OTHER: PeerId = PeerId(uuid::Uuid::max());

pub(super) struct Backend {
    /// Ends matchbox's task when it is dropped.
    stop: oneshot::Sender<()>,
    socket: WebRtcSocket,
    events: mpsc::UnboundedSender<PeerEvent>,
    requests: mpsc::UnboundedReceiver<PeerRequest>,
    state: Option<PeerState>,
}

impl Backend {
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
            state: None,
        })
    }

    pub fn is_connected(&self) -> bool {
        self.state == Some(PeerState::Connected)
    }

    pub fn has_ended(&self) -> bool {
        self.stop.is_canceled() || self.state == Some(PeerState::Disconnected)
    }

    pub fn give_signal(&mut self, data: PeerSignal) {
        let sender = OTHER;
        let event = PeerEvent::Signal { sender, data };
        let _ = self.events.unbounded_send(event);
    }

    pub fn take_signals(&mut self) -> impl Iterator<Item = PeerSignal> {
        std::iter::from_fn(|| self.requests.try_recv().ok()).filter_map(|request| match request {
            PeerRequest::Signal { data, .. } => Some(data),
            PeerRequest::KeepAlive => None,
        })
    }

    pub fn receive(&mut self) -> Vec<Packet> {
        let changes = self.socket.try_update_peers().unwrap_or_default();
        self.state = changes.last().map(|(_, state)| *state).or(self.state);
        let mut packets = Vec::new();
        for lane in [FIRST_CONTACT, ESTABLISHED] {
            if let Ok(channel) = self.socket.get_channel_mut(lane) {
                packets.extend(channel.receive().into_iter().map(|(_, packet)| packet));
            }
        }
        packets
    }

    pub fn send(&mut self, lane: usize, packet: Vec<u8>) {
        if let Ok(channel) = self.socket.get_channel_mut(lane) {
            let _ = channel.try_send(packet.into(), OTHER);
        }
    }
}

fn spawn(task: impl Future<Output = ()> + Send + 'static) -> Option<()> {
    // matchbox panics if it can't join the mDNS group, as on a machine with no network, or set its
    // sockets' options, as under wine 8.
    let (any, group) = (Ipv4Addr::UNSPECIFIED, Ipv4Addr::new(224, 0, 0, 251));
    let trial = UdpSocket::bind((any, 0)).ok()?;
    trial.join_multicast_v4(&group, &any).ok()?;
    quinn_udp::UdpSocketState::new((&trial).into()).ok()?;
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
