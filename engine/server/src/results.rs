//! Verified results. The server simulates a ranked round's recording once more before it stores it.
//!
//! In a kept room that is its own. Clients of the first protocol each send theirs as it is played,
//! and when one is whole, the others must agree with it.

use std::sync::Arc;
use std::time::Instant;

use samestep::keeper::RankedRound;
use samestep::relay::{MatchRecord, UPLOAD_END, Verdict, round_of};
use samestep::replay::{Replay, ReplayError, Verified};
use tokio::sync::mpsc::UnboundedReceiver;
use tungstenite::Message;

use crate::config::Verifier;
use crate::keeping::Verdicts;
use crate::names::Name;
use crate::refusal::Refusal;
use crate::room::Room;
use crate::socket::ClientSocket;
use crate::state::ServerState;
use crate::sync::lock;
use crate::verification::recording::Recording;
use crate::verification::upload::{Progress, Round};
use crate::verification::uploads::{POLL_INTERVAL, RETENTION_TIME, SharedUpload};

impl ServerState {
    /// Takes an upload, and answers with the verdict on it.
    pub async fn serve_upload(
        self: &Arc<Self>,
        client: &mut ClientSocket,
        code: &str,
        token: &str,
        id: u64,
    ) -> Result<Verdict, Refusal> {
        let account = self
            .account(token)
            .await?
            .ok_or("the login has ended; log in again")?;
        let room = (self
            .rooms
            .with_code(code)
            .filter(|room| room.has_admitted(&account)))
        .ok_or("the server has no such ranked room with you in it")?;
        let upload = room.uploads.open(account, id);
        let received = self.receive(client, &upload).await;
        lock(&upload).progress = match received {
            Ok(()) => Progress::EndedAt(Instant::now()),
            Err(_) => Progress::BrokeAt(Instant::now()),
        };
        received?;
        // On a task of its own, so that the round counts even if nobody waits for it.
        let mut verdict = tokio::spawn(self.clone().give_verdict(room, upload));
        loop {
            tokio::select! {
                verdict = &mut verdict => return Ok(verdict?),
                message = client.read() => {
                    message?;
                    client.write([Message::binary(Vec::new())]).await?;
                }
            }
        }
    }

    async fn receive(
        &self,
        client: &mut ClientSocket,
        upload: &SharedUpload,
    ) -> Result<(), Refusal> {
        loop {
            match client.read().await? {
                Message::Binary(bytes) if bytes.is_empty() => {
                    client.write([Message::Binary(bytes)]).await?
                }
                Message::Binary(bytes) => lock(upload).append(&bytes, &self.upload_memory)?,
                Message::Text(text) if text == UPLOAD_END => return Ok(()),
                _ => {}
            }
        }
    }

    async fn give_verdict(self: Arc<Self>, room: Arc<Room>, upload: SharedUpload) -> Verdict {
        self.decide(&room, &upload)
            .await
            .unwrap_or_else(|Refusal(cause)| {
                self.metrics.results_refused.count();
                let account = lock(&upload).account.text.clone();
                tracing::info!(room = room.code(), account, cause, "result refused");
                Verdict::Refused(cause)
            })
    }

    async fn decide(&self, room: &Arc<Room>, upload: &SharedUpload) -> Result<Verdict, Refusal> {
        let round = lock(upload).round.ok_or("the recording has no header")?;
        if let Some(kept) = &room.kept {
            return Ok(kept.verdicts.wait_for(round).await);
        }
        let claim = {
            let _turn = self.verifier.acquire().await;
            let bytes = lock(upload).bytes.clone();
            Arc::new(tokio::task::spawn_blocking(|| Recording::read(bytes)).await??)
        };
        let outcome = claim.replay.info().outcome.clone();
        if outcome.is_none() {
            return Ok(Verdict::Unknown(
                "you left before the end, so the others' recordings decide".into(),
            ));
        }
        room.uploads.wait_for_all(round, &claim).await;
        if claim.transcript.is_from_start {
            let _turn = self.verifier.acquire().await;
            if room.uploads.stored_round(round).is_none() {
                let record = self.verify_and_store(room, round, claim, upload).await?;
                room.uploads.mark_stored(round, outcome.clone(), record);
            }
        }
        let start = Instant::now();
        while start.elapsed() < RETENTION_TIME {
            match room.uploads.stored_round(round) {
                Some(stored) if stored.outcome == outcome => {
                    return Ok(Verdict::Stored(stored.record));
                }
                Some(_) => return Err("the round was stored with another result than yours".into()),
                None => tokio::time::sleep(POLL_INTERVAL).await,
            }
        }
        Ok(Verdict::Unknown(
            "no recording of the whole round has been accepted".into(),
        ))
    }

    async fn verify_and_store(
        &self,
        room: &Arc<Room>,
        round: Round,
        claim: Arc<Recording>,
        upload: &SharedUpload,
    ) -> Result<MatchRecord, Refusal> {
        let game = (room.plan().game.clone(), room.plan().rules_version);
        let verify = self
            .config
            .games
            .get(&game)
            .ok_or("the game is unknown")?
            .verify;
        let (own_room, own_claim) = (room.clone(), claim.clone());
        // A panic in the game's rules ends this thread's task, and nothing else.
        let verified = tokio::task::spawn_blocking(move || {
            own_claim.cross_check(|name| {
                let uploads = own_room.uploads.about(round, name).into_iter();
                let read = uploads
                    .map(|upload| lock(&upload).bytes.clone())
                    .map(Recording::read);
                read.flatten()
                    .map(|recording| recording.transcript)
                    .collect()
            })?;
            verify(&own_claim.replay).map_err(|cause| Refusal(cause.to_string()))
        });
        let record = new_record(game.0, verified.await??, round, room.code());
        let scores = (claim.players().iter())
            .map(|(name, spans)| Ok((Name::new(name)?, claim.score(spans))))
            .collect::<Result<_, Refusal>>()?;
        let bytes = lock(upload).bytes.clone();
        self.store_match(record, scores, bytes, room.code()).await
    }

    async fn store_match(
        &self,
        record: MatchRecord,
        scores: Vec<(Name, Option<i32>)>,
        replay: Vec<u8>,
        code: &str,
    ) -> Result<MatchRecord, Refusal> {
        let record = self.store.add_match(record, scores, replay).await?;
        self.metrics.results_stored.count();
        tracing::info!(room = code, id = record.id, "result stored");
        Ok(record)
    }

    /// Runs for as long as the keeper of the room with this `code` does.
    pub async fn store_kept_rounds(
        self: Arc<Self>,
        mut rounds: UnboundedReceiver<RankedRound>,
        verify: Verifier,
        code: String,
        verdicts: Arc<Verdicts>,
    ) {
        while let Some(ended) = rounds.recv().await {
            let Ok(Some(round)) = round_of(&ended.replay) else {
                continue;
            };
            verdicts.note(round, None);
            let (state, code, verdicts) = (self.clone(), code.clone(), verdicts.clone());
            // On a task of its own, so that the next round's end is noted in time.
            tokio::spawn(async move {
                let stored = state.store_kept_round(ended, verify, round, &code).await;
                let verdict = stored.map_or_else(
                    |Refusal(cause)| {
                        state.metrics.results_refused.count();
                        tracing::info!(room = code, cause, "result refused");
                        Verdict::Refused(cause)
                    },
                    Verdict::Stored,
                );
                verdicts.note(round, Some(verdict));
            });
        }
    }

    async fn store_kept_round(
        &self,
        ended: RankedRound,
        verify: Verifier,
        round: Round,
        code: &str,
    ) -> Result<MatchRecord, Refusal> {
        let scores = (ended.scores?.into_iter())
            .map(|(name, score)| Ok((Name::new(&name)?, score)))
            .collect::<Result<_, Refusal>>()?;
        let (_turn, bytes) = (self.verifier.acquire().await, ended.replay.clone());
        let verified = tokio::task::spawn_blocking(move || {
            let replay = Replay::from_bytes(bytes)?;
            Ok::<_, ReplayError>((replay.info().game.id.clone(), verify(&replay)?))
        });
        let (game, verified) = verified.await?.map_err(|cause| cause.to_string())?;
        let record = new_record(game, verified, round, code);
        self.store_match(record, scores, ended.replay, code).await
    }
}

fn new_record(game: String, verified: Verified, round: Round, code: &str) -> MatchRecord {
    let mut record = MatchRecord::default();
    (record.game, record.ticks) = (game, verified.ticks.0);
    record.id = blake3::keyed_hash(&round, code.as_bytes()).to_hex()[..16].to_owned();
    record
}
