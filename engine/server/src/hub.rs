//! What all of a server's connections share.

use std::sync::{Arc, Mutex, MutexGuard, PoisonError};
use std::time::Duration;

use tokio::sync::Semaphore;

use crate::Config;
use crate::callers::Limits;
use crate::metrics::Metrics;
use crate::refusal::Refusal;
use crate::rooms::Rooms;
use crate::store::Store;

/// How stale the room list of another server can be.
const HOUSEKEEPING_INTERVAL: Duration = Duration::from_secs(1);
/// For the recordings of all ranked rounds in progress.
const MAX_STATEMENT_MEMORY: usize = 500 << 20;

pub struct Hub {
    pub config: Config,
    pub store: Store,
    pub stun_port: Option<u16>,
    pub rooms: Rooms,
    pub limits: Limits,
    pub metrics: Metrics,
    /// One password is hashed and one round verified at a time, which leaves the relay its share.
    pub hasher: Semaphore,
    pub bench: Semaphore,
    /// A permit a byte.
    pub statement_memory: Arc<Semaphore>,
}

impl Hub {
    pub fn new(config: Config, store: Store, stun_port: Option<u16>) -> Self {
        Self {
            config,
            store,
            stun_port,
            rooms: Rooms::default(),
            limits: Limits::default(),
            metrics: Metrics::default(),
            hasher: Semaphore::new(1),
            bench: Semaphore::new(1),
            statement_memory: Arc::new(Semaphore::new(MAX_STATEMENT_MEMORY)),
        }
    }

    pub async fn keep_house(self: Arc<Self>) {
        loop {
            tokio::time::sleep(HOUSEKEEPING_INTERVAL).await;
            self.limits.forget_the_idle();
            // The cause is logged, and the next turn tries again.
            let _ = self.tidy_rooms().await;
        }
    }
}

/// No update under these locks can be left half done, so a panic in one room poisons nothing.
pub fn lock<T>(mutex: &Mutex<T>) -> MutexGuard<'_, T> {
    mutex.lock().unwrap_or_else(PoisonError::into_inner)
}

pub fn random<const N: usize>() -> Result<[u8; N], Refusal> {
    let mut bytes = [0; N];
    getrandom::fill(&mut bytes).map_err(Refusal::internal)?;
    Ok(bytes)
}
