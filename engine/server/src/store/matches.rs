//! Verified rounds, and the ratings that follow from them.

use std::cmp::Reverse;

use samestep::relay::{MatchRecord, Placing, Standing, to_json};
use sqlx::{Result, query, query_as, query_scalar};

use super::{Store, decode_error, microseconds_now, now};
use crate::names::Name;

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

impl Store {
    /// Completes `record` with the accounts' placings, and stores it. A round that is there already
    /// is returned as it was stored.
    pub async fn add_match(
        &self,
        mut record: MatchRecord,
        mut scores: Vec<(Name, Option<i32>)>,
        replay: Vec<u8>,
    ) -> Result<MatchRecord> {
        // Every server locks the standings in this order, so none waits for another for ever.
        scores.sort_by(|a, b| a.0.key.cmp(&b.0.key));
        let mut transaction = self.pool.begin().await?;
        let mut field = Vec::new();
        for (account, score) in &scores {
            let rating: i64 = query_scalar(
                "INSERT INTO standings VALUES ($1, $2, $3, 1, 0) ON CONFLICT (game, account)
                 DO UPDATE SET matches = standings.matches + 1 RETURNING rating",
            )
            .bind(&record.game)
            .bind(&account.key)
            .bind(FIRST_RATING)
            .fetch_one(&mut *transaction)
            .await?;
            field.push((rating, *score));
        }
        for ((account, score), &own) in scores.iter().zip(&field) {
            let mut placing = Placing::default();
            (placing.name, placing.score) = (account.text.clone(), *score);
            placing.rating_change = rating_change(own, &field);
            let has_won = field.iter().filter(|(_, other)| other >= score).count() == 1;
            query("UPDATE standings SET rating = rating + $1, wins = wins + $2 WHERE game = $3 AND account = $4")
                .bind(placing.rating_change)
                .bind(i64::from(has_won))
                .bind(&record.game)
                .bind(&account.key)
                .execute(&mut *transaction)
                .await?;
            record.players.push(placing);
        }
        record.players.sort_by_key(|placing| Reverse(placing.score));
        record.played_at = now();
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
        for (account, _) in &scores {
            let add = query("INSERT INTO participants VALUES ($1, $2)");
            add.bind(&account.key)
                .bind(&record.id)
                .execute(&mut *transaction)
                .await?;
        }
        transaction.commit().await?;
        Ok(record)
    }

    async fn match_record(&self, id: &str) -> Result<Option<MatchRecord>> {
        let find = query_scalar("SELECT record FROM matches WHERE id = $1").bind(id);
        find.fetch_optional(&self.pool)
            .await?
            .map(parse)
            .transpose()
    }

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
             WHERE game = $1 ORDER BY rating DESC, wins DESC, account LIMIT 100",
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
