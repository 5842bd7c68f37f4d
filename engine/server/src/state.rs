//! What all of a server's connections share.

use std::sync::Arc;
use std::sync::atomic::AtomicBool;

use tokio::sync::Semaphore;

use crate::config::Config;
use crate::database::Database;
use crate::keeping::Lines;
use crate::limits::Limits;
use crate::metrics::Metrics;
use crate::outbox::Outbox;
use crate::registry::Rooms;
use crate::verdicts::{Fate, Verdicts};

/// For the recordings of all ranked rounds in progress.
const MAX_UPLOAD_MEMORY: usize = 500 << 20;

pub struct ServerState {
    pub config: Config,
    pub database: Database,
    pub outbox: Outbox,
    /// Whether the last attempt to store a result failed.
    pub is_storing_stuck: AtomicBool,
    pub verdicts: Verdicts,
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
    pub fn new(
        config: Config,
        (database, outbox): (Database, Outbox),
        stun_port: Option<u16>,
        lines: Lines,
    ) -> Self {
        let verdicts = Verdicts::default();
        (outbox.ids().iter()).for_each(|id| verdicts.note(id, Fate::Storing));
        Self {
            config,
            database,
            outbox,
            is_storing_stuck: AtomicBool::new(false),
            verdicts,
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
