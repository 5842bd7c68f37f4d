//! The ranked rounds of clients of the first protocol, whose rooms can't be kept. Each sends its
//! recording as it is played, and when one is whole, the others must agree with it.

use std::sync::{Arc, Mutex};
use std::time::Instant;

use samestep::relay::{UPLOAD_END, Verdict};
use tokio::task::spawn_blocking;
use tungstenite::Message;

use crate::config::NO_RULES;
use crate::refusal::Refusal;
use crate::room::Room;
use crate::socket::{ClientSocket, keep_alive};
use crate::state::ServerState;
use crate::sync::lock;
use crate::verdicts::match_id;
use crate::verification::recording::Recording;
use crate::verification::upload::{Progress, Round, Upload};
use crate::verification::uploads::SharedUpload;

impl ServerState {
    /// Takes an upload, and answers with the verdict on it. Such a client shows a mere refusal as
    /// "this round doesn't count", so it never gets one.
    pub async fn serve_upload(
        self: &Arc<Self>,
        client: &mut ClientSocket,
        code: &str,
        token: &str,
        id: u64,
    ) -> Verdict {
        let room = self
            .rooms
            .with_code(code)
            .filter(|room| room.kept.is_none());
        let place = room.and_then(|room| Some((room.account_with(token)?, room)));
        let upload = match &place {
            Some((account, room)) => room.uploads.open(account.clone(), id),
            // After a restart the round may be stored already, and the recording says which it is.
            None => Arc::new(Mutex::new(Upload::header_only())),
        };
        let received = self.receive(client, &upload).await;
        lock(&upload).progress = match received {
            Ok(()) => Progress::EndedAt(Instant::now()),
            Err(_) => Progress::BrokeAt(Instant::now()),
        };
        let round = match (received, lock(&upload).round) {
            (Ok(()), Some(round)) => round,
            (Ok(()), None) => return Verdict::Unknown("the recording has no header".into()),
            (Err(Refusal(cause)), _) => return Verdict::Unknown(cause),
        };
        let (state, code) = (self.clone(), code.to_owned());
        // On a task of its own, so that the round counts even if nobody waits for it.
        let verdict = tokio::spawn(async move {
            match place {
                Some((_, room)) => state.decide(&room, &upload, round).await,
                None => state.verdict(&code, round).await,
            }
        });
        let verdict = keep_alive(client, verdict).await.and_then(|done| Ok(done?));
        verdict.unwrap_or_else(|Refusal(cause)| Verdict::Unknown(cause))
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

    /// A round may count by another's recording although this one is refused.
    async fn decide(
        self: &Arc<Self>,
        room: &Arc<Room>,
        upload: &SharedUpload,
        round: Round,
    ) -> Verdict {
        let is_whole = self.judge(room, upload, round).await;
        lock(upload).is_judged = true;
        if let Err(Refusal(cause)) = &is_whole {
            self.metrics.results_refused.count();
            let account = lock(upload).account.text.clone();
            tracing::info!(room = room.code(), account, cause, "recording refused");
        }
        if is_whole == Ok(false) {
            return Verdict::Unknown(
                "you left before the end, so the others' recordings decide".into(),
            );
        }
        let are_all_judged = room.uploads.wait_for_judgements(round).await;
        match is_whole {
            _ if room.uploads.is_accepted(round) => self.verdict(room.code(), round).await,
            Err(Refusal(cause)) if are_all_judged => Verdict::Refused(cause),
            _ => Verdict::Unknown("no recording of the whole round has been accepted".into()),
        }
    }

    /// Accepts the round by this recording if it can. Returns whether that reaches the round's end.
    async fn judge(
        self: &Arc<Self>,
        room: &Arc<Room>,
        upload: &SharedUpload,
        round: Round,
    ) -> Result<bool, Refusal> {
        let claim = {
            let _turn = self.verifier.acquire().await;
            let bytes = lock(upload).bytes.clone();
            Arc::new(spawn_blocking(|| Recording::read(bytes)).await??)
        };
        if claim.replay.info().outcome.is_none() {
            return Ok(false);
        }
        room.uploads.wait_for_all(round, &claim).await;
        let _turn = self.verifier.acquire().await;
        if claim.transcript.is_from_start && !room.uploads.is_accepted(round) {
            self.verify_and_accept(room, round, claim, upload).await?;
            room.uploads.mark_accepted(round);
        }
        Ok(true)
    }

    async fn verify_and_accept(
        self: &Arc<Self>,
        room: &Arc<Room>,
        round: Round,
        claim: Arc<Recording>,
        upload: &SharedUpload,
    ) -> Result<(), Refusal> {
        let game = (room.plan().game.clone(), room.plan().rules_version);
        let rules = self.config.games.get(&game).ok_or("the game is unknown")?;
        let verify = rules.code.as_ref().ok_or(NO_RULES)?.verify;
        let (own_room, own_claim) = (room.clone(), claim.clone());
        // A panic in the game's rules ends this thread's task, and nothing else.
        let verified = spawn_blocking(move || {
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
        let verified = verified.await??;
        let scores = (claim.players().iter())
            .map(|(&name, spans)| (name.to_owned(), claim.score(spans)))
            .collect();
        let (id, bytes) = (match_id(round, room.code()), lock(upload).bytes.clone());
        self.accept(&id, (game.0, verified), scores, bytes).await
    }
}
