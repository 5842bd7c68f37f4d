//! The recordings that a room's players have sent, and the rounds that were stored from them.

use std::sync::{Arc, Mutex};
use std::time::{Duration, Instant};

use samestep::Outcome;
use samestep::relay::MatchRecord;

use super::recording::{MAX_ROUND_SECONDS, Recording};
use super::upload::{Round, Upload};
use crate::names::Name;
use crate::sync::lock;

/// An account's oldest upload in a room makes way for one more than this.
const MAX_UPLOADS: usize = 8;
pub const POLL_INTERVAL: Duration = Duration::from_millis(100);
/// How long a player's first upload may be missing after another's is whole.
const ARRIVAL_TIME: Duration = Duration::from_secs(10);
/// How long a stored round is remembered, and one who came in mid-round waits to hear of it.
pub const RETENTION_TIME: Duration = Duration::from_secs(60);
/// The longest round, with its stalls.
const MAX_WAIT: Duration = Duration::from_secs(MAX_ROUND_SECONDS as u64 + 600);

pub type SharedUpload = Arc<Mutex<Upload>>;

/// A room's uploads and stored rounds.
#[derive(Default)]
pub struct Uploads {
    uploads: Mutex<Vec<SharedUpload>>,
    stored: Mutex<Vec<StoredRound>>,
}

#[derive(Clone)]
pub struct StoredRound {
    round: Round,
    pub outcome: Option<Outcome>,
    pub record: MatchRecord,
    time: Instant,
}

impl Uploads {
    pub fn expire(&self) {
        let is_old = |stored: &mut StoredRound| stored.time.elapsed() > RETENTION_TIME;
        let done: Vec<_> = (lock(&self.stored).extract_if(.., is_old))
            .map(|old| Some(old.round))
            .collect();
        lock(&self.uploads).retain(|upload| {
            let upload = lock(upload);
            upload.age() < MAX_WAIT && !done.contains(&upload.round)
        });
    }

    /// Replaces an upload that broke.
    pub fn open(&self, account: Name, id: u64) -> SharedUpload {
        let mut uploads = lock(&self.uploads);
        let is_own = |upload: &SharedUpload| lock(upload).account == account;
        uploads.retain(|old| !is_own(old) || lock(old).id != id);
        if uploads.iter().filter(|old| is_own(old)).count() >= MAX_UPLOADS {
            uploads.extract_if(.., |old| is_own(old)).next();
        }
        let upload = Arc::new(Mutex::new(Upload::new(account, id)));
        uploads.push(upload.clone());
        upload
    }

    pub fn about(&self, round: Round, name: &str) -> Vec<SharedUpload> {
        let is_wanted = |upload: &&SharedUpload| {
            let upload = lock(upload);
            upload.round == Some(round) && upload.account.text == name
        };
        lock(&self.uploads)
            .iter()
            .filter(is_wanted)
            .cloned()
            .collect()
    }

    pub fn mark_stored(&self, round: Round, outcome: Option<Outcome>, record: MatchRecord) {
        lock(&self.stored).push(StoredRound {
            round,
            outcome,
            record,
            time: Instant::now(),
        });
    }

    pub fn stored_round(&self, round: Round) -> Option<StoredRound> {
        lock(&self.stored)
            .iter()
            .find(|stored| stored.round == round)
            .cloned()
    }

    /// A cheat could simulate a round's rest at once, with the others gone. So no round is verified
    /// while any of its players is still uploading it.
    pub async fn wait_for_all(&self, round: Round, claim: &Recording) {
        let start = Instant::now();
        let has_finished = |name: &&str| match &self.about(round, name)[..] {
            [] => start.elapsed() > ARRIVAL_TIME,
            uploads => uploads.iter().all(|upload| lock(upload).is_final()),
        };
        let players = claim.players();
        while start.elapsed() < MAX_WAIT && !players.keys().all(has_finished) {
            tokio::time::sleep(POLL_INTERVAL).await;
        }
    }
}
