//! Starting and stopping.

use std::collections::BTreeMap;
use std::io;
use std::net::{SocketAddr, TcpListener};
use std::sync::Arc;
use std::time::Duration;

use samestep::system::UdpPort;
use tokio::net::UdpSocket;
use tokio::runtime::Runtime;
use tokio::task::JoinSet;

use crate::config::Config;
use crate::database::Database;
use crate::keeping::Lines;
use crate::outbox::Outbox;
use crate::random::random;
use crate::refusal::Refusal;
use crate::state::ServerState;
use crate::store::{Location, Store, describe};
use crate::{http, stun};

/// How stale the room list of another server can be.
const HOUSEKEEPING_INTERVAL: Duration = Duration::from_secs(1);
/// How long a stopping server waits for the results that it is verifying, and for its database.
const STOP_TIME: Duration = Duration::from_secs(5);

/// Why a server can't start.
#[derive(Debug, thiserror::Error)]
#[non_exhaustive]
pub enum StartError {
    /// The database can't be used, for this reason.
    #[error("can't use the database: {0}")]
    Database(String),
    /// The system refused a thread or a socket.
    #[error("can't start the server: {0}")]
    Io(#[from] io::Error),
}

/// A running server. Dropping it stops it cleanly, which blocks for up to 5 seconds, so it must not
/// be started or dropped inside an async task.
pub struct Server {
    address: SocketAddr,
    state: Arc<ServerState>,
    services: JoinSet<()>,
    runtime: Option<Runtime>,
}

impl Config {
    /// Serves WebSockets and HTTP on `listener`, and STUN and kept rooms on the UDP port of the
    /// same number.
    ///
    /// # Errors
    ///
    /// If the database can't be opened, or was written by a newer version.
    pub fn start(self, listener: TcpListener) -> Result<Server, StartError> {
        let runtime = tokio::runtime::Builder::new_multi_thread()
            .thread_name("samestep server")
            .enable_all()
            .build()?;
        let address = listener.local_addr()?;
        listener.set_nonblocking(true)?;
        let (state, services) = runtime.block_on(async {
            let url = (self.public_url.clone()).unwrap_or_else(|| format!("ws://{address}"));
            let unusable = |error| StartError::Database(describe(error));
            let location = Location::new(&self.database).map_err(unusable)?;
            let store = Store::open(&location, &url).await.map_err(unusable)?;
            let outbox = Outbox::open(location.result_folder(self.result_folder.as_deref()))?;
            let mut services = JoinSet::new();
            let udp = (UdpPort::bind(address).map(Arc::new))
                .inspect_err(|cause| tracing::warn!(%address, %cause, "no UDP: more players will need the relay"))
                .ok();
            let cookie_key = random().map_err(|Refusal(cause)| io::Error::other(cause))?;
            let lines = Lines::new(udp.clone(), cookie_key);
            let stun_port = udp.as_ref().map(|_| address.port());
            let state = Arc::new(ServerState::new(self, (Database::new(store), outbox), stun_port, lines));
            if let Some(port) = udp {
let waker = UdpSocket::from_std(port.socket().try_clone()?)?;
                let state = state.clone();
                let for_keepers = move |packet: &[u8], from| _ = state.lines.receive(packet, from);
                services.spawn(stun::serve(port, waker, for_keepers));
            }
            let listener = tokio::net::TcpListener::from_std(listener)?;
            services.spawn(http::serve(listener, state.clone()));
            services.spawn(housekeeping(state.clone()));
services.spawn(tend_database(state.clone()));
tokio::spawn(state.clone().store_results());
            tracing::info!(%address, url, "listening");
            Ok::<_, StartError>((state, services))
        })?;
        Ok(Server {
            address,
            state,
            services,
            runtime: Some(runtime),
        })
    }
}

async fn housekeeping(state: Arc<ServerState>) {
    loop {
        tokio::time::sleep(HOUSEKEEPING_INTERVAL).await;
        state.limits.expire();
        state.verdicts.expire();
        state.tidy_rooms();
        state.merge_waiting_rooms();
    }
}

/// The part of the housekeeping that a database can hold up.
async fn tend_database(state: Arc<ServerState>) {
    let mut published = BTreeMap::new();
    loop {
        tokio::time::sleep(HOUSEKEEPING_INTERVAL).await;
        let database = &state.database;
        // A failure is logged, and the next turn tries again.
        if (database.is_up() || database.check().await)
            && database.is_shared()
            && state.publish_rooms(&mut published).await.is_ok()
        {
            state.merge_with_other_servers().await;
        }
    }
}

impl Server {
    /// Where it listens.
    pub fn local_addr(&self) -> SocketAddr {
        self.address
    }
}

impl Drop for Server {
    fn drop(&mut self) {
        let Some(runtime) = self.runtime.take() else {
            return;
        };
        let wind_down = async {
            self.services.shutdown().await;
            (self.state.ask_other_servers(Store::withdraw_all_rooms)).await;
            // It is fair, so all that wait to be verified come first.
            drop(self.state.verifier.acquire().await);
            self.state.verdicts.wait_for_all().await;
            self.state.database.close().await;
        };
        let is_clean =
            runtime.block_on(async { tokio::time::timeout(STOP_TIME, wind_down).await.is_ok() });
        runtime.shutdown_timeout(Duration::from_millis(100));
        tracing::info!(is_clean, "stopped");
    }
}
