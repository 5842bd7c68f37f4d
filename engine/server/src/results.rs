//! Verified results. The server simulates a ranked round's recording once more, and then stores it.

use std::io;
use std::sync::Arc;
use std::sync::atomic::Ordering;
use std::time::Duration;

use samestep::keeper::RankedRound;
use samestep::relay::{MatchRecord, Placing, Verdict, round_of};
use samestep::replay::{Replay, ReplayError, Verified};
use tokio::sync::mpsc::UnboundedReceiver;
use tokio::task::spawn_blocking;

use crate::config::Verifier;
use crate::names::Name;
use crate::outbox::{Letter, VerifiedRound};
use crate::refusal::Refusal;
use crate::state::ServerState;
use crate::store::now;
use crate::verdicts::{Fate, match_id};
use crate::verification::upload::Round;

/// For a replay of 64 MiB.
const WRITE_TIME: Duration = Duration::from_secs(60);
const RETRY_INTERVAL: Duration = Duration::from_secs(1);

impl ServerState {
    /// Runs for as long as the keeper of the room with this `code` does.
    pub async fn verify_kept_rounds(
        self: Arc<Self>,
        mut rounds: UnboundedReceiver<RankedRound>,
        verify: Verifier,
        code: String,
    ) {
        while let Some(ended) = rounds.recv().await {
            let Ok(Some(round)) = round_of(&ended.replay) else {
                continue;
            };
            let (state, code, id) = (self.clone(), code.clone(), match_id(round, &code));
            self.verdicts.note(&id, Fate::Verifying);
            // On a task of its own, so that the next round's end is noted in time.
            tokio::spawn(async move {
                if let Err(Refusal(cause)) = state.verify_kept_round(ended, verify, &id).await {
                    state.metrics.results_refused.count();
                    tracing::info!(room = code, cause, "result refused");
                    (state.verdicts).note(&id, Fate::Settled(Verdict::Refused(cause)));
                }
            });
        }
    }

    async fn verify_kept_round(
        self: &Arc<Self>,
        ended: RankedRound,
        verify: Verifier,
        id: &str,
    ) -> Result<(), Refusal> {
        let scores = ended.scores?;
        let (_turn, bytes) = (self.verifier.acquire().await, ended.replay.clone());
        let verified = spawn_blocking(move || {
            let replay = Replay::from_bytes(bytes)?;
            Ok::<_, ReplayError>((replay.info().game.id.clone(), verify(&replay)?))
        });
        let (game, verified) = verified.await?.map_err(|cause| cause.to_string())?;
        self.accept(id, (game, verified), scores, ended.replay)
            .await
    }

    /// From here on the round counts, whatever happens to the database.
    pub async fn accept(
        self: &Arc<Self>,
        id: &str,
        (game, verified): (String, Verified),
        scores: Vec<(String, Option<i32>)>,
        replay: Vec<u8>,
    ) -> Result<(), Refusal> {
        let mut record = MatchRecord::default();
        (record.id, record.game) = (id.to_owned(), game);
        (record.ticks, record.played_at) = (verified.ticks.0, now());
        for (name, score) in scores {
            let mut placing = Placing::default();
            (placing.name, placing.score) = (Name::new(&name)?.text, score);
            record.players.push(placing);
        }
        self.verdicts.note(id, Fate::Storing);
        let state = self.clone();
        spawn_blocking(move || state.outbox.add(VerifiedRound { record, replay })).await?
    }

    /// Empties the outbox into the database, for as long as the server runs.
    pub async fn store_results(self: Arc<Self>) {
        // Finding the replays to drop reads all that are kept, so it waits for a hundredth more.
        let mut bytes_since_pruning = u64::MAX;
        loop {
            if let Some(limit) = self.config.max_replay_bytes
                && bytes_since_pruning > limit / 100
                && (self
                    .database
                    .ask_within(WRITE_TIME, |it| it.prune_replays(limit))
                    .await)
                    .is_ok()
            {
                bytes_since_pruning = 0;
            }
            let Some(letter) = self.outbox.first() else {
                self.outbox.has_grown.notified().await;
                continue;
            };
            match self.store_letter(letter).await {
                Ok(bytes) => bytes_since_pruning = bytes_since_pruning.saturating_add(bytes),
                Err(_) => {
                    self.is_storing_stuck.store(true, Ordering::Relaxed);
                    let state = self.clone();
                    let _ = spawn_blocking(move || state.outbox.put_off_first()).await;
                    tokio::time::sleep(RETRY_INTERVAL).await;
                }
            }
        }
    }

    /// Returns the size of its replay.
    async fn store_letter(self: &Arc<Self>, letter: Letter) -> Result<u64, Refusal> {
        let (state, id) = (self.clone(), letter.id.clone());
        let (verdict, bytes) = match spawn_blocking(move || state.outbox.read(&letter)).await? {
            Ok(round) => {
                let stored = (self.database)
                    .ask_within(WRITE_TIME, |it| it.add_match(&round.record, &round.replay));
                let verdict = Verdict::Stored(stored.await?);
                self.metrics.results_stored.count();
                tracing::info!(id, "result stored");
                (verdict, round.replay.len() as u64)
            }
            Err(cause)
                if matches!(
                    cause.kind(),
                    io::ErrorKind::NotFound | io::ErrorKind::InvalidData
                ) =>
            {
                tracing::error!(id, %cause, "a result's file is gone or damaged");
                (
                    Verdict::Unknown("the server can't read its own note of the round".into()),
                    0,
                )
            }
            Err(cause) => return Err(Refusal::internal(cause)),
        };
        self.outbox
            .remove_first(matches!(verdict, Verdict::Stored(_)));
        self.is_storing_stuck.store(false, Ordering::Relaxed);
        self.verdicts.note(&id, Fate::Settled(verdict));
        Ok(bytes)
    }

    /// On a round in the room with this `code`, which may be gone, or be from before a restart.
    pub async fn verdict(&self, code: &str, round: Round) -> Verdict {
        let id = match_id(round, code);
        if let Some(verdict) = self.verdicts.wait_for(&id).await {
            return verdict;
        }
        Verdict::Unknown(match self.database.ask(|it| it.match_record(&id)).await {
            Ok(Some(record)) => return Verdict::Stored(record),
            Ok(None) if self.rooms.with_code(code).is_some() => {
                "the round goes on without you".into()
            }
            Ok(None) => {
                "the server has lost the room, and has no result of the round so far".into()
            }
            Err(Refusal(cause)) => cause,
        })
    }
}
