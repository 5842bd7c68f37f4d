//! What has become of recent ranked rounds, for the players who ask.

use std::collections::BTreeMap;
use std::time::{Duration, Instant};

use samestep::relay::Verdict;
use tokio::sync::watch;
use tokio::time::timeout;

use crate::verification::upload::Round;

/// After that the database tells of a stored round.
const RETENTION_TIME: Duration = Duration::from_secs(120);
/// A quitter's question can come just before the end that it brings about.
const ENDING_TIME: Duration = Duration::from_secs(1);
/// How long a player is kept waiting for the database.
const STORING_TIME: Duration = Duration::from_secs(60);

#[derive(Clone)]
pub enum Fate {
    Verifying,
    Storing,
    Settled(Verdict),
}

/// By the match's id.
#[derive(Default)]
pub struct Verdicts(watch::Sender<BTreeMap<String, (Fate, Instant)>>);

/// The id of a round in the room with this `code`.
pub fn match_id(round: Round, code: &str) -> String {
    blake3::keyed_hash(&round, code.as_bytes()).to_hex()[..16].to_owned()
}

impl Verdicts {
    pub fn note(&self, id: &str, fate: Fate) {
        (self.0).send_modify(|all| _ = all.insert(id.to_owned(), (fate, Instant::now())));
    }

    pub fn expire(&self) {
        self.0.send_if_modified(|all| {
            all.retain(|_, (fate, time)| {
                !matches!(fate, Fate::Settled(_)) || time.elapsed() < RETENTION_TIME
            });
            false
        });
    }

    /// `None` for a round whose end this process hasn't seen lately.
    pub async fn wait_for(&self, id: &str) -> Option<Verdict> {
        timeout(ENDING_TIME, self.until(id, |_| true)).await.ok()?;
        self.until(id, |fate| !matches!(fate, Fate::Verifying))
            .await;
        let settled = self.until(id, |fate| matches!(fate, Fate::Settled(_)));
        Some(match timeout(STORING_TIME, settled).await {
            Ok(Some(Fate::Settled(verdict))) => verdict,
            _ => Verdict::Unknown(
                "the round is verified, and will count once the server's database works again"
                    .into(),
            ),
        })
    }

    /// Returns when no round is being verified or stored.
    pub async fn wait_for_all(&self) {
        let is_settled = |(fate, _): &(Fate, Instant)| matches!(fate, Fate::Settled(_));
        let _ = (self.0.subscribe())
            .wait_for(|all| all.values().all(is_settled))
            .await;
    }

    async fn until(&self, id: &str, is_reached: fn(&Fate) -> bool) -> Option<Fate> {
        let mut changes = self.0.subscribe();
        let all = changes.wait_for(|all| all.get(id).is_some_and(|(fate, _)| is_reached(fate)));
        Some(all.await.ok()?.get(id)?.0.clone())
    }
}
