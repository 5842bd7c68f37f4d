//! The signalling server that a WebRTC host runs for its own room.

use std::net::SocketAddr;

use matchbox_signaling::SignalingServer;
use tokio::sync::oneshot;

use crate::Error;

/// Serves on a thread of its own until it is dropped.
pub(super) struct Signalling {
    pub address: SocketAddr,
    _stop: oneshot::Sender<()>,
}

impl Signalling {
    pub fn start(address: SocketAddr) -> Result<Self, Error> {
        let mut server = SignalingServer::full_mesh_builder(address).build();
        let address = server.bind().map_err(|error| match error {
            matchbox_signaling::Error::Bind(cause) => Error::cannot_listen(address, &cause),
            other => Error::transport(format!("can't start the signalling server: {other}")),
        })?;
        // If the server stops, players who are connected play on, and joiners are told so.
        let stop = spawn(
            "samestep signalling",
            async move { _ = server.serve().await },
        )?;
        Ok(Self {
            address,
            _stop: stop,
        })
    }
}

/// Runs `task` on a new thread until it ends or the returned handle is dropped.
pub(super) fn spawn(
    name: &str,
    task: impl Future<Output = ()> + Send + 'static,
) -> Result<oneshot::Sender<()>, Error> {
    let (stop, stopped) = oneshot::channel();
    let start = || {
        let runtime = tokio::runtime::Builder::new_current_thread()
            .enable_all()
            .build()?;
        std::thread::Builder::new()
            .name(name.to_owned())
            .spawn(move || {
                runtime.block_on(async {
                    tokio::select! {
                        () = task => {}
                        _ = stopped => {}
                    }
                });
            })
    };
    start().map_err(|cause| Error::transport(format!("can't start a network thread: {cause}")))?;
    Ok(stop)
}
