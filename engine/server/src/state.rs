//! What all of a server's connections share.

use std::sync::Arc;

use tokio::sync::Semaphore;

use crate::config::Config;
use crate::keeping::Lines;
use crate::limits::Limits;
use crate::metrics::Metrics;
use crate::registry::Rooms;
use crate::store::Store;

/// For the recordings of all ranked rounds in progress.
const MAX_UPLOAD_MEMORY: usize = 500 << 20;

pub struct ServerState {
    pub config: Config,
    pub store: Store,
    pub stun_port: Option<u16>,
    pub lines: Lines,
    pub rooms: Rooms,
    pub limits: Limits,
    pub metrics: Metrics,
    /// One password is hashed and one round verified at a time, which leaves the relay its share.
    pub hasher: Semaphore,
    pub verifier: Semaphore,
    /// A permit a byte.
    pub upload_memory: Arc<Semaphore>,
}

impl ServerState {
    pub fn new(config: Config, store: Store, stun_port: Option<u16>, lines: Lines) -> Self {
        Self {
            config,
            store,
            stun_port,
            lines,
            rooms: Rooms::default(),
            limits: Limits::default(),
            metrics: Metrics::default(),
            hasher: Semaphore::new(1),
            verifier: Semaphore::new(1),
            upload_memory: Arc::new(Semaphore::new(MAX_UPLOAD_MEMORY)),
        }
    }
}
