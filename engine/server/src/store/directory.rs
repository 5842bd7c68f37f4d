//! Which server has which room.

use samestep::relay::{Listing, to_json};
use sqlx::any::AnyArguments;
use sqlx::query::Query;
use sqlx::{Any, Result, query, query_scalar};

use super::{Store, decode_error, now};
use crate::advert::Advert;

/// A server that hasn't renewed its rooms for this long is taken to have died.
pub(super) const STALE_SECONDS: i64 = 10;

impl Store {
    fn insert<'a>(&self, advert: &Advert) -> Query<'a, Any, AnyArguments> {
        query("INSERT INTO rooms VALUES ($1, $2, $3, $4, $5, $6) ON CONFLICT DO NOTHING")
            .bind(advert.listing.code.clone())
            .bind(advert.name_key.clone())
            .bind(self.server.clone())
            .bind(now())
            .bind(advert.waits_for.clone())
            .bind(to_json(&advert.listing))
    }

    /// Returns false if another server has the name or the code. A row of our own is a closed room's.
    pub async fn claim_room(&self, advert: &Advert) -> Result<bool> {
        let mut transaction = self.pool.begin().await?;
        query("DELETE FROM rooms WHERE server <> $1 AND seen_at < $2 OR server = $1 AND (code = $3 OR name_key = $4)") .bind(&self.server) .bind(now() - STALE_SECONDS).bind(&advert.listing.code).bind(advert.name_key.as_deref().unwrap_or_default())
            .execute(&mut *transaction)
            .await?;
        let added = self.insert(advert).execute(&mut *transaction).await?;
        transaction.commit().await?;
        Ok(added.rows_affected() == 1)
    }

    pub async fn update_rooms(&self, adverts: &[Advert], closed: &[String]) -> Result<()> {
        let mut transaction = self.pool.begin().await?;
        for code in closed {
            self.delete(code).execute(&mut *transaction).await?;
        }
        for advert in adverts {
            self.delete(&advert.listing.code)
                .execute(&mut *transaction)
                .await?;
            self.insert(advert).execute(&mut *transaction).await?;
        }
        transaction.commit().await
    }

    /// Returns the codes of the rooms that this server has there.
    pub async fn renew_rooms(&self) -> Result<Vec<String>> {
        let renew = query_scalar("UPDATE rooms SET seen_at = $1 WHERE server = $2 RETURNING code");
        renew
            .bind(now())
            .bind(&self.server)
            .fetch_all(&self.pool)
            .await
    }

    fn delete<'a>(&self, code: &str) -> Query<'a, Any, AnyArguments> {
        let delete = query("DELETE FROM rooms WHERE code = $1 AND server = $2");
        delete.bind(code.to_owned()).bind(self.server.clone())
    }

    pub async fn withdraw_all_rooms(&self) -> Result<()> {
        let delete = query("DELETE FROM rooms WHERE server = $1").bind(&self.server);
        delete.execute(&self.pool).await.map(drop)
    }

    /// The other server that has a room with this code or this name.
    pub async fn server_of(
        &self,
        code: Option<&str>,
        name_key: Option<&str>,
    ) -> Result<Option<String>> {
        query_scalar(
            "SELECT server FROM rooms WHERE server <> $1 AND seen_at >= $2
             AND (code = $3 OR name_key = $4) ORDER BY code = $3 DESC LIMIT 1",
        )
        .bind(&self.server)
        .bind(now() - STALE_SECONDS)
        .bind(code.unwrap_or_default())
        .bind(name_key.unwrap_or_default())
        .fetch_optional(&self.pool)
        .await
    }

    /// Of the servers where rooms wait for these seekers, the one whose URL sorts first, unless
    /// that is this one.
    pub async fn server_to_wait_at(&self, quick_key: &str) -> Result<Option<String>> {
        let find = query_scalar(
            "SELECT server FROM rooms WHERE seen_at >= $1 AND waits_for = $2 ORDER BY server LIMIT 1",
        );
        let first = find
            .bind(now() - STALE_SECONDS)
            .bind(quick_key)
            .fetch_optional(&self.pool);
        Ok(first.await?.filter(|server| *server != self.server))
    }

    /// The other servers' rooms that have names.
    pub async fn rooms_elsewhere(&self) -> Result<Vec<Listing>> {
        let rows: Vec<String> = query_scalar(
            "SELECT listing FROM rooms WHERE server <> $1 AND seen_at >= $2
             AND name_key IS NOT NULL ORDER BY name_key LIMIT 20001",
        )
        .bind(&self.server)
        .bind(now() - STALE_SECONDS)
        .fetch_all(&self.pool)
        .await?;
        (rows
            .iter()
            .map(|row| serde_json::from_str(row).map_err(decode_error)))
        .collect()
    }
}
