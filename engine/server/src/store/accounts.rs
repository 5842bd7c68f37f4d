//! Accounts and their logins.

use sqlx::{Result, query, query_as};

use super::{Store, now};
use crate::names::Name;

/// An account's oldest login ends when it gets one more than this.
const MAX_LOGINS: i64 = 32;

impl Store {
    /// Returns false if the name's key is taken.
    pub async fn add_account(&self, name: &Name, password_hash: &str) -> Result<bool> {
        let added = query("INSERT INTO accounts VALUES ($1, $2, $3) ON CONFLICT DO NOTHING")
            .bind(&name.key)
            .bind(&name.text)
            .bind(password_hash)
            .execute(&self.pool)
            .await?;
        Ok(added.rows_affected() == 1)
    }

    /// With its password's hash.
    pub async fn account(&self, key: &str) -> Result<Option<(Name, String)>> {
        let row =
            query_as("SELECT name, name_key, password_hash FROM accounts WHERE name_key = $1")
                .bind(key)
                .fetch_optional(&self.pool)
                .await?;
        Ok(row.map(|(text, key, hash)| (Name { text, key }, hash)))
    }

    pub async fn add_login(&self, token_hash: &str, account: &str, expires_at: i64) -> Result<()> {
        query(
            "DELETE FROM logins WHERE account = $1 AND token_hash NOT IN (
                SELECT token_hash FROM logins WHERE account = $1 AND expires_at > $2
                ORDER BY expires_at DESC LIMIT $3)",
        )
        .bind(account)
        .bind(now())
        .bind(MAX_LOGINS - 1)
        .execute(&self.pool)
        .await?;
        let add = query("INSERT INTO logins VALUES ($1, $2, $3)");
        let add = add.bind(token_hash).bind(account).bind(expires_at);
        add.execute(&self.pool).await.map(drop)
    }

    pub async fn remove_login(&self, token_hash: &str) -> Result<()> {
        let remove = query("DELETE FROM logins WHERE token_hash = $1").bind(token_hash);
        remove.execute(&self.pool).await.map(drop)
    }

    pub async fn logged_in(&self, token_hash: &str, now: i64) -> Result<Option<Name>> {
        let row = query_as(
            "SELECT name, name_key FROM logins JOIN accounts ON name_key = account
             WHERE token_hash = $1 AND expires_at > $2",
        )
        .bind(token_hash)
        .bind(now)
        .fetch_optional(&self.pool)
        .await?;
        Ok(row.map(|(text, key)| Name { text, key }))
    }
}
