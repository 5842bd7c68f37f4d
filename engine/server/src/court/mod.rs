//! Verified results. Each player of a ranked round sends their own recording as it is played. When
//! one is whole, the others must bear it out, and the server simulates it to get the scores.

mod statement;
mod weighing;

use std::sync::{Arc, Mutex};
use std::time::{Duration, Instant};

use samestep::Outcome;
use samestep::relay::{MatchRecord, STATEMENT_END, Verdict};
use tungstenite::Message;

use crate::desk::Line;
use crate::hub::{Hub, lock};
use crate::names::Name;
use crate::refusal::Refusal;
use crate::room::Room;
use statement::{Progress, Statement};
use weighing::{MAX_ROUND_SECONDS, Recording};

/// An account's oldest statement in a room makes way for one more than this.
const MAX_STATEMENTS: usize = 8;
const LOOK_INTERVAL: Duration = Duration::from_millis(100);
/// How long a player's first statement may be missing after another's is whole.
const ARRIVAL_TIME: Duration = Duration::from_secs(10);
/// How long a stored round is remembered, and one who came in mid-round waits to hear of it.
const AFTERMATH: Duration = Duration::from_secs(60);
/// The longest round, with its stalls.
const MAX_WAIT: Duration = Duration::from_secs(MAX_ROUND_SECONDS as u64 + 600);

/// A hash of a round's game, setup and seed.
type Round = [u8; 32];
type Shared = Arc<Mutex<Statement>>;

/// A room's statements and stored rounds.
#[derive(Default)]
pub struct Court {
    statements: Mutex<Vec<Shared>>,
    stored: Mutex<Vec<Judgement>>,
}

#[derive(Clone)]
struct Judgement {
    round: Round,
    outcome: Option<Outcome>,
    record: MatchRecord,
    time: Instant,
}

impl Court {
    pub fn forget_the_past(&self) {
        let is_old = |judgement: &mut Judgement| judgement.time.elapsed() > AFTERMATH;
        let done: Vec<_> = (lock(&self.stored).extract_if(.., is_old))
            .map(|old| Some(old.round))
            .collect();
        lock(&self.statements).retain(|statement| {
            let statement = lock(statement);
            statement.age() < MAX_WAIT && !done.contains(&statement.round)
        });
    }

    /// Replaces an upload that broke.
    fn open(&self, account: Name, id: u64) -> Shared {
        let mut statements = lock(&self.statements);
        let is_own = |statement: &Shared| lock(statement).account == account;
        statements.retain(|old| !is_own(old) || lock(old).id != id);
        if statements.iter().filter(|old| is_own(old)).count() >= MAX_STATEMENTS {
            statements.extract_if(.., |old| is_own(old)).next();
        }
        let statement = Arc::new(Mutex::new(Statement::new(account, id)));
        statements.push(statement.clone());
        statement
    }

    fn about(&self, round: Round, name: &str) -> Vec<Shared> {
        let is_wanted = |statement: &&Shared| {
            let statement = lock(statement);
            statement.round == Some(round) && statement.account.text == name
        };
        lock(&self.statements)
            .iter()
            .filter(is_wanted)
            .cloned()
            .collect()
    }

    fn judgement(&self, round: Round) -> Option<Judgement> {
        lock(&self.stored)
            .iter()
            .find(|stored| stored.round == round)
            .cloned()
    }

    /// A cheat could simulate a round's rest at once, with the others gone. So no round is judged
    /// while any of its players is still telling it.
    async fn wait_for_all(&self, round: Round, claim: &Recording) {
        let start = Instant::now();
        let has_finished = |name: &&str| match &self.about(round, name)[..] {
            [] => start.elapsed() > ARRIVAL_TIME,
            statements => statements
                .iter()
                .all(|statement| lock(statement).is_final()),
        };
        let players = claim.players();
        while start.elapsed() < MAX_WAIT && !players.keys().all(has_finished) {
            tokio::time::sleep(LOOK_INTERVAL).await;
        }
    }
}

impl Hub {
    /// Takes a statement, and answers with the verdict on it.
    pub async fn hear(
        self: &Arc<Self>,
        line: &mut Line,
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
        let statement = room.court.open(account, id);
        let received = self.receive(line, &statement).await;
        lock(&statement).progress = match received {
            Ok(()) => Progress::EndedAt(Instant::now()),
            Err(_) => Progress::BrokeAt(Instant::now()),
        };
        received?;
        // On a task of its own, so that the round counts even if nobody waits for it.
        let mut verdict = tokio::spawn(self.clone().give_verdict(room, statement));
        loop {
            tokio::select! {
                verdict = &mut verdict => return Ok(verdict?),
                message = line.read() => {
                    message?;
                    line.write([Message::binary(Vec::new())]).await?;
                }
            }
        }
    }

    async fn receive(&self, line: &mut Line, statement: &Shared) -> Result<(), Refusal> {
        loop {
            match line.read().await? {
                Message::Binary(bytes) if bytes.is_empty() => {
                    line.write([Message::Binary(bytes)]).await?
                }
                Message::Binary(bytes) => lock(statement).append(&bytes, &self.statement_memory)?,
                Message::Text(text) if text == STATEMENT_END => return Ok(()),
                _ => {}
            }
        }
    }

    async fn give_verdict(self: Arc<Self>, room: Arc<Room>, statement: Shared) -> Verdict {
        self.judge(&room, &statement)
            .await
            .unwrap_or_else(|Refusal(cause)| {
                self.metrics.results_refused.count();
                let account = lock(&statement).account.text.clone();
                tracing::info!(room = room.code(), account, cause, "result refused");
                Verdict::Refused(cause)
            })
    }

    async fn judge(&self, room: &Arc<Room>, statement: &Shared) -> Result<Verdict, Refusal> {
        let round = lock(statement).round.ok_or("the recording has no header")?;
        let claim = {
            let _turn = self.bench.acquire().await;
            let bytes = lock(statement).bytes.clone();
            Arc::new(tokio::task::spawn_blocking(|| Recording::read(bytes)).await??)
        };
        let outcome = claim.replay.info().outcome.clone();
        if outcome.is_none() {
            return Ok(Verdict::Unknown(
                "you left before the end, so the others' recordings decide".into(),
            ));
        }
        room.court.wait_for_all(round, &claim).await;
        if claim.transcript.is_from_start {
            let _turn = self.bench.acquire().await;
            if room.court.judgement(round).is_none() {
                let record = self.verify_and_store(room, round, claim, statement).await?;
                let (outcome, time) = (outcome.clone(), Instant::now());
                lock(&room.court.stored).push(Judgement {
                    round,
                    outcome,
                    record,
                    time,
                });
            }
        }
        let start = Instant::now();
        while start.elapsed() < AFTERMATH {
            match room.court.judgement(round) {
                Some(stored) if stored.outcome == outcome => {
                    return Ok(Verdict::Stored(stored.record));
                }
                Some(_) => return Err("the round was stored with another result than yours".into()),
                None => tokio::time::sleep(LOOK_INTERVAL).await,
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
        statement: &Shared,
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
            own_claim.weigh(|name| {
                let statements = own_room.court.about(round, name).into_iter();
                let read = statements
                    .map(|statement| lock(&statement).bytes.clone())
                    .map(Recording::read);
                read.flatten()
                    .map(|recording| recording.transcript)
                    .collect()
            })?;
            verify(&own_claim.replay).map_err(|cause| Refusal(cause.to_string()))
        });
        let mut record = MatchRecord::default();
        (record.game, record.ticks) = (game.0, verified.await??.ticks.0);
        let id = blake3::keyed_hash(&round, room.code().as_bytes());
        record.id = id.to_hex()[..16].to_owned();
        let scores = (claim.players().iter())
            .map(|(name, stints)| Ok((Name::new(name)?, claim.score(stints))))
            .collect::<Result<_, Refusal>>()?;
        let bytes = lock(statement).bytes.clone();
        let record = self.store.add_match(record, scores, bytes).await?;
        self.metrics.results_stored.count();
        tracing::info!(room = room.code(), id = record.id, "result stored");
        Ok(record)
    }
}
