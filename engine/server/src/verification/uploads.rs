//! The recordings that a room's players have sent, and the rounds that were accepted from them.

use std::sync::{Arc, Mutex};
use std::time::{Duration, Instant};

use super::recording::{MAX_ROUND_SECONDS, Recording};
use super::upload::{Progress, Round, Upload};
use crate::names::Name;
use crate::sync::lock;

/// An account's oldest upload in a room makes way for one more than this.
const MAX_UPLOADS: usize = 8;
const POLL_INTERVAL: Duration = Duration::from_millis(100);
/// How long a player's first upload may be missing after another's is whole.
const ARRIVAL_TIME: Duration = Duration::from_secs(10);
/// How long an accepted round is remembered, and a player waits for the others' recordings to be judged.
const RETENTION_TIME: Duration = Duration::from_secs(60);
/// The longest round, with its stalls.
const MAX_WAIT: Duration = Duration::from_secs(MAX_ROUND_SECONDS as u64 + 600);

pub type SharedUpload = Arc<Mutex<Upload>>;

/// A room's uploads and accepted rounds.
#[derive(Default)]
pub struct Uploads {
    uploads: Mutex<Vec<SharedUpload>>,
    accepted: Mutex<Vec<(Round, Instant)>>,
}

impl Uploads {
    pub fn expire(&self) {
        let is_old = |(_, time): &mut (Round, Instant)| time.elapsed() > RETENTION_TIME;
        let done: Vec<_> = (lock(&self.accepted).extract_if(.., is_old))
            .map(|(round, _)| Some(round))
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

    pub fn mark_accepted(&self, round: Round) {
        lock(&self.accepted).push((round, Instant::now()));
    }

    pub fn is_accepted(&self, round: Round) -> bool {
        lock(&self.accepted)
            .iter()
            .any(|(known, _)| *known == round)
    }

    /// Waits until a recording of the round is accepted or none is left that could be. Returns
    /// false if that takes too long.
    pub async fn wait_for_judgements(&self, round: Round) -> bool {
        let could_count = |upload: &SharedUpload| {
            let upload = lock(upload);
            let is_lost = matches!(upload.progress, Progress::BrokeAt(_)) && upload.is_final();
            upload.round == Some(round) && !upload.is_judged && !is_lost
        };
        let judged = async {
            while !self.is_accepted(round) && lock(&self.uploads).iter().any(could_count) {
                tokio::time::sleep(POLL_INTERVAL).await;
            }
        };
        tokio::time::timeout(RETENTION_TIME, judged).await.is_ok()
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
