//! The relay that a host runs for its own room.

use std::io;
use std::net::{Ipv4Addr, Ipv6Addr, SocketAddr};
use std::sync::Arc;
use std::sync::atomic::Ordering;
use std::time::Duration;

use futures_channel::oneshot;
use tokio::net::{TcpListener, TcpStream};
use tokio::sync::Semaphore;

use crate::relay::{
    Admission, ClientId, ClientSocket, EntryRequest, MAX_WIDE_CLIENTS, Relay, RelayCounters, Reply,
    Request, RoomChoice,
};

const HANDSHAKE_TIME: Duration = Duration::from_secs(5);
/// The others may still be agreeing on a round's end through the relay when the host is done.
const LINGER_STEP: Duration = Duration::from_millis(100);
const MAX_LINGER_STEPS: u32 = 15;

/// Serves on a thread of its own until it is dropped.
pub(super) struct MeetingPoint {
    pub address: SocketAddr,
    counters: Arc<RelayCounters>,
    _stop: oneshot::Sender<()>,
}

impl MeetingPoint {
    pub fn start(address: SocketAddr) -> io::Result<Self> {
        let runtime = tokio::runtime::Builder::new_current_thread()
            .enable_all()
            .build()?;
        let listener = crate::system::listen_tcp(address)?;
        listener.set_nonblocking(true)?;
        let (address, counters) = (listener.local_addr()?, Arc::<RelayCounters>::default());
        let listener = {
            let _context = runtime.enter();
            TcpListener::from_std(listener)?
        };
        // It doesn't know the game, which may be wide.
        runtime.spawn(accept(
            listener,
            Arc::new(Relay::new(counters.clone(), true, None)),
        ));
        let (stop, stopped) = oneshot::channel();
        std::thread::Builder::new()
            .name("samestep relay".into())
            .spawn(move || runtime.block_on(stopped))?;
        Ok(Self {
            address,
            counters,
            _stop: stop,
        })
    }

    /// Where this machine reaches it.
    pub fn own_url(&self) -> String {
        let mut own = self.address;
        match own {
            _ if !own.ip().is_unspecified() => {}
            SocketAddr::V4(_) => own.set_ip(Ipv4Addr::LOCALHOST.into()),
            SocketAddr::V6(_) => own.set_ip(Ipv6Addr::LOCALHOST.into()),
        }
        format!("ws://{own}")
    }
}

impl Drop for MeetingPoint {
    fn drop(&mut self) {
        let mut seen = 0;
        for _ in 0..MAX_LINGER_STEPS {
            let relayed = self.counters.messages.load(Ordering::Relaxed);
            if std::mem::replace(&mut seen, relayed) == relayed {
                break;
            }
            std::thread::sleep(LINGER_STEP);
        }
    }
}

async fn accept(listener: TcpListener, relay: Arc<Relay>) {
    let places = Arc::new(Semaphore::new(2 * MAX_WIDE_CLIENTS));
    loop {
        match (listener.accept().await, places.clone().try_acquire_owned()) {
            (Ok((tcp, _)), Ok(place)) => {
                let relay = relay.clone();
                tokio::spawn(async move { (serve(tcp, &relay).await, place) });
            }
            (Ok(_), Err(_)) => {}
            // Out of file handles, most likely, which may pass.
            (Err(_), _) => tokio::time::sleep(LINGER_STEP).await,
        }
    }
}

async fn serve(tcp: TcpStream, relay: &Relay) -> Option<()> {
    tcp.set_nodelay(true).ok()?;
    let handshake =
        tokio_tungstenite::accept_async_with_config(tcp, Some(crate::relay::socket_config()));
    let socket = tokio::time::timeout(HANDSHAKE_TIME, handshake).await;
    let mut line = ClientSocket::new(socket.ok()?.ok()?);
    let cause = match line.request().await {
        Ok(Request::Enter(EntryRequest {
            choice: RoomChoice::Join { is_spectator, .. },
            secret,
            ..
        })) => {
            relay
                .serve(
                    &mut line,
                    (ClientId::of(&secret), is_spectator),
                    Admission::default(),
                    drop,
                )
                .await
        }
        Ok(_) => "that address is one player's room and not a server; join it instead",
        Err(cause) => cause,
    };
    line.end_with(&Reply::Refused(cause.into())).await;
    Some(())
}
