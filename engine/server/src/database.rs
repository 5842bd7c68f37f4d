//! The only way to the store, so that no query can hang and guests needn't wait for a broken one.

use std::sync::atomic::{AtomicBool, Ordering};
use std::time::{Duration, Instant};

use tokio::sync::Mutex;

use crate::refusal::Refusal;
use crate::store::Store;

const QUERY_TIME: Duration = Duration::from_secs(5);
/// For a query that play can do without.
const SHORT_TIME: Duration = Duration::from_secs(2);
/// Anyone can ask for the health, and each check is a write.
const CHECK_INTERVAL: Duration = Duration::from_secs(1);

pub struct Database {
    store: Store,
    /// False from any failure until a write has worked.
    is_up: AtomicBool,
    checked_at: Mutex<Option<Instant>>,
}

impl Database {
    pub fn new(store: Store) -> Self {
        Self {
            store,
            is_up: AtomicBool::new(true),
            checked_at: Mutex::default(),
        }
    }

    /// Whether other servers may use it too.
    pub fn is_shared(&self) -> bool {
        self.store.is_shared()
    }

    pub fn is_up(&self) -> bool {
        self.is_up.load(Ordering::Relaxed)
    }

    pub async fn ask<'a, T, F>(&'a self, query: impl FnOnce(&'a Store) -> F) -> Result<T, Refusal>
    where
        F: Future<Output = sqlx::Result<T>>,
    {
        self.ask_within(QUERY_TIME, query).await
    }

    /// `None` if it fails, and at once if the database is known to be down.
    pub async fn ask_if_up<'a, T, F>(&'a self, query: impl FnOnce(&'a Store) -> F) -> Option<T>
    where
        F: Future<Output = sqlx::Result<T>>,
    {
        self.is_up().then_some(())?;
        self.ask_within(SHORT_TIME, query).await.ok()
    }

    /// A write that runs out of time may have been made all the same.
    pub async fn ask_within<'a, T, F>(
        &'a self,
        time: Duration,
        query: impl FnOnce(&'a Store) -> F,
    ) -> Result<T, Refusal>
    where
        F: Future<Output = sqlx::Result<T>>,
    {
        let answer = match tokio::time::timeout(time, query(&self.store)).await {
            Ok(answer) => answer.map_err(Refusal::internal),
            Err(_) => Err(Refusal::internal("the database doesn't answer")),
        };
        answer.inspect_err(|_| self.is_up.store(false, Ordering::Relaxed))
    }

    /// Whether it takes writes.
    pub async fn check(&self) -> bool {
        let mut checked_at = self.checked_at.lock().await;
        if checked_at.is_none_or(|time| time.elapsed() >= CHECK_INTERVAL) {
            let is_up = self
                .ask_within(SHORT_TIME, Store::try_writing)
                .await
                .is_ok();
            self.is_up.store(is_up, Ordering::Relaxed);
            *checked_at = Some(Instant::now());
        }
        self.is_up()
    }

    pub async fn close(&self) {
        self.store.close().await;
    }
}
