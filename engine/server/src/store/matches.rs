//! Verified rounds, and the ratings that follow from them.

use std::cmp::Reverse;

use samestep::relay::{MatchRecord, Standing, to_json};
use sqlx::{AnyConnection, Result, query, query_as, query_scalar};

use super::{HOLD_ACCOUNT, Store, decode_error, microseconds_now};
use crate::names::{Name, key as name_key};

const DELETED: &str = "(deleted)";
const NO_REPLAY: &[u8] = &[];
const FIRST_RATING: i64 = 1000;
/// The most that one round can move a rating.
const STAKE: f64 = 32.0;

/// Elo, with each other player as a share of one game. Whoever left loses to all who stayed.
fn rating_change(own: (i64, Option<i32>), all: &[(i64, Option<i32>)]) -> i64 {
    let surprise = |&(rating, score): &(i64, Option<i32>)| {
        let expected = 1.0 / (1.0 + 10_f64.powf((rating - own.0) as f64 / 400.0));
        0.5 + f64::from(own.1.cmp(&score) as i8) / 2.0 - expected
    };
    let opponents = all.len().saturating_sub(1).max(1) as f64;
    (STAKE * all.iter().map(surprise).sum::<f64>() / opponents).round() as i64
}

/// A replay holds its players' names, so it goes too.
pub(super) async fn erase_from_matches(
    account: &Name,
    connection: &mut AnyConnection,
) -> Result<()> {
    let find = query_scalar(
        "SELECT record FROM participants JOIN matches ON id = match_id WHERE account = $1",
    );
    for record in find.bind(&account.key).fetch_all(&mut *connection).await? {
        let mut record = parse(record)?;
        for placing in record
            .players
            .iter_mut()
            .filter(|it| name_key(&it.name) == account.key)
        {
            placing.name = DELETED.to_owned();
        }
        let change = query("UPDATE matches SET record = $1, replay = $2 WHERE id = $3");
        let change = change
            .bind(to_json(&record))
            .bind(NO_REPLAY)
            .bind(&record.id);
        change.execute(&mut *connection).await?;
    }
    Ok(())
}

impl Store {
    /// Completes `record` with the changes of rating, and stores it. A round that is there already
    /// is returned as it was stored.
    pub async fn add_match(&self, record: &MatchRecord, mut replay: &[u8]) -> Result<MatchRecord> {
        let mut record = record.clone();
        // Every server locks the accounts in this order, so none waits for another for ever.
        record.players.sort_by_cached_key(|it| name_key(&it.name));
        let mut transaction = self.pool.begin().await?;
        let (mut accounts, mut field) = (Vec::new(), Vec::new());
        for placing in &mut record.players {
            let (key, mut rating) = (name_key(&placing.name), FIRST_RATING);
            let held = query(HOLD_ACCOUNT)
                .bind(&key)
                .execute(&mut *transaction)
                .await?;
            let account = (held.rows_affected() == 1).then_some(key);
            if let Some(key) = &account {
                rating = query_scalar(
                    "INSERT INTO standings VALUES ($1, $2, $3, 1, 0) ON CONFLICT (game, account)
                     DO UPDATE SET matches = standings.matches + 1 RETURNING rating",
                )
                .bind(&record.game)
                .bind(key)
                .bind(FIRST_RATING)
                .fetch_one(&mut *transaction)
                .await?;
            } else {
                (placing.name, replay) = (DELETED.to_owned(), NO_REPLAY);
            }
            accounts.push(account);
            field.push((rating, placing.score));
        }
        for ((placing, account), &own) in record.players.iter_mut().zip(&accounts).zip(&field) {
            placing.rating_change = rating_change(own, &field);
            let has_won = field.iter().filter(|(_, other)| *other >= own.1).count() == 1;
            query("UPDATE standings SET rating = rating + $1, wins = wins + $2 WHERE game = $3 AND account = $4")
                .bind(placing.rating_change)
                .bind(i64::from(has_won))
                .bind(&record.game)
                .bind(account.as_deref().unwrap_or_default())
                .execute(&mut *transaction)
                .await?;
        }
        record.players.sort_by_key(|placing| Reverse(placing.score));
        let added = query("INSERT INTO matches VALUES ($1, $2, $3, $4) ON CONFLICT DO NOTHING")
            .bind(&record.id)
            .bind(microseconds_now())
            .bind(to_json(&record))
            .bind(replay)
            .execute(&mut *transaction)
            .await?;
        if added.rows_affected() == 0 {
            transaction.rollback().await?;
            return self
                .match_record(&record.id)
                .await?
                .ok_or(sqlx::Error::RowNotFound);
        }
        for account in accounts.iter().flatten() {
            let add = query("INSERT INTO participants VALUES ($1, $2)");
            add.bind(account)
                .bind(&record.id)
                .execute(&mut *transaction)
                .await?;
        }
        transaction.commit().await?;
        Ok(record)
    }

    /// Keeps the newest replays that fit in `max_bytes`.
    pub async fn prune_replays(&self, max_bytes: u64) -> Result<()> {
        let prune = query(
            "UPDATE matches SET replay = $1 WHERE id IN (SELECT id FROM (
                SELECT id, SUM(LENGTH(replay)) OVER (ORDER BY stored_at_us DESC) AS bytes
                FROM matches WHERE LENGTH(replay) > 0) AS kept WHERE bytes > $2)",
        );
        let prune = prune
            .bind(NO_REPLAY)
            .bind(i64::try_from(max_bytes).unwrap_or(i64::MAX));
        prune.execute(&self.pool).await.map(drop)
    }

    pub async fn rating(&self, game: &str, account: &str) -> Result<i64> {
        let find = query_scalar("SELECT rating FROM standings WHERE game = $1 AND account = $2");
        let found = find
            .bind(game)
            .bind(account)
            .fetch_optional(&self.pool)
            .await?;
        Ok(found.unwrap_or(FIRST_RATING))
    }

    pub async fn match_record(&self, id: &str) -> Result<Option<MatchRecord>> {
        let find = query_scalar("SELECT record FROM matches WHERE id = $1").bind(id);
        find.fetch_optional(&self.pool)
            .await?
            .map(parse)
            .transpose()
    }

    /// Empty if it is no longer kept.
    pub async fn replay(&self, id: &str) -> Result<Option<Vec<u8>>> {
        let find = query_scalar("SELECT replay FROM matches WHERE id = $1").bind(id);
        find.fetch_optional(&self.pool).await
    }

    pub async fn history(&self, account: &str) -> Result<Vec<MatchRecord>> {
        let rows = query_scalar(
            "SELECT record FROM participants JOIN matches ON id = match_id WHERE account = $1
             ORDER BY stored_at_us DESC LIMIT 100",
        );
        let rows = rows.bind(account).fetch_all(&self.pool).await?;
        rows.into_iter().map(parse).collect()
    }

    pub async fn leaderboard(&self, game: &str) -> Result<Vec<Standing>> {
        let rows = query_as(
            "SELECT name, rating, matches, wins FROM standings JOIN accounts ON name_key = account
             WHERE game = $1 AND is_banned = 0 ORDER BY rating DESC, wins DESC, account LIMIT 100",
        );
        let standing = |row: (String, i64, i64, i64)| {
            let mut standing = Standing::default();
            (
                standing.name,
                standing.rating,
                standing.matches,
                standing.wins,
            ) = row;
            standing
        };
        Ok(rows
            .bind(game)
            .fetch_all(&self.pool)
            .await?
            .into_iter()
            .map(standing)
            .collect())
    }
}

fn parse(record: String) -> Result<MatchRecord> {
    serde_json::from_str(&record).map_err(decode_error)
}
