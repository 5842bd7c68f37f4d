//! Accounts and their logins.

use sqlx::{Result, query, query_as};

use super::matches::erase_from_matches;
use super::{HOLD_ACCOUNT, Store, now};
use crate::names::Name;

/// An account's oldest login ends when it gets one more than this.
const MAX_LOGINS: i64 = 32;

const END_LOGINS: &str = "DELETE FROM logins WHERE account = $1";

#[derive(Debug, PartialEq, Eq)]
pub struct Account {
    pub name: Name,
    pub password_hash: String,
    pub is_banned: bool,
}

impl Store {
    /// Returns false if the name's key is taken.
    pub async fn add_account(&self, name: &Name, password_hash: &str) -> Result<bool> {
        let added = query("INSERT INTO accounts VALUES ($1, $2, $3, 0) ON CONFLICT DO NOTHING")
            .bind(&name.key)
            .bind(&name.text)
            .bind(password_hash)
            .execute(&self.pool)
            .await?;
        Ok(added.rows_affected() == 1)
    }

    pub async fn account(&self, key: &str) -> Result<Option<Account>> {
        let find = query_as(
            "SELECT name, name_key, password_hash, is_banned FROM accounts WHERE name_key = $1",
        );
        let row: Option<(_, _, _, i64)> = find.bind(key).fetch_optional(&self.pool).await?;
        Ok(row.map(|(text, key, password_hash, is_banned)| Account {
            name: Name { text, key },
            password_hash,
            is_banned: is_banned != 0,
        }))
    }

    /// Ends the account's logins too. It does nothing if the password is no longer `old`.
    pub async fn set_password(&self, account: &str, old: Option<&str>, new: &str) -> Result<()> {
        let mut transaction = self.pool.begin().await?;
        let change = query(
            "UPDATE accounts SET password_hash = $1 WHERE name_key = $2 AND $3 IN ('', password_hash)",
        );
        let change = change.bind(new).bind(account).bind(old.unwrap_or_default());
        if change.execute(&mut *transaction).await?.rows_affected() == 1 {
            query(END_LOGINS)
                .bind(account)
                .execute(&mut *transaction)
                .await?;
        }
        transaction.commit().await
    }

    pub async fn set_banned(&self, account: &str, is_banned: bool) -> Result<()> {
        let mut transaction = self.pool.begin().await?;
        let change = query("UPDATE accounts SET is_banned = $1 WHERE name_key = $2");
        change
            .bind(i64::from(is_banned))
            .bind(account)
            .execute(&mut *transaction)
            .await?;
        if is_banned {
            query(END_LOGINS)
                .bind(account)
                .execute(&mut *transaction)
                .await?;
        }
        transaction.commit().await
    }

    /// The others keep their ratings and their rounds, in which the name is replaced.
    pub async fn delete_account(&self, account: &Name) -> Result<()> {
        let mut transaction = self.pool.begin().await?;
        query(HOLD_ACCOUNT)
            .bind(&account.key)
            .execute(&mut *transaction)
            .await?;
        erase_from_matches(account, &mut transaction).await?;
        for statement in [
            END_LOGINS,
            "DELETE FROM participants WHERE account = $1",
            "DELETE FROM standings WHERE account = $1",
            "DELETE FROM accounts WHERE name_key = $1",
        ] {
            query(statement)
                .bind(&account.key)
                .execute(&mut *transaction)
                .await?;
        }
        transaction.commit().await
    }

    /// Returns false if the account is banned, or no longer has that password.
    pub async fn add_login(
        &self,
        token_hash: &str,
        (account, password_hash): (&str, &str),
        expires_at: i64,
    ) -> Result<bool> {
        let mut transaction = self.pool.begin().await?;
        query(HOLD_ACCOUNT)
            .bind(account)
            .execute(&mut *transaction)
            .await?;
        query(
            "DELETE FROM logins WHERE account = $1 AND token_hash NOT IN (
                SELECT token_hash FROM logins WHERE account = $1 AND expires_at > $2
                ORDER BY expires_at DESC LIMIT $3)",
        )
        .bind(account)
        .bind(now())
        .bind(MAX_LOGINS - 1)
        .execute(&mut *transaction)
        .await?;
        let add = query(
            "INSERT INTO logins SELECT $1, name_key, $3 FROM accounts
             WHERE name_key = $2 AND password_hash = $4 AND is_banned = 0",
        );
        let add = add.bind(token_hash).bind(account).bind(expires_at);
        let added = add.bind(password_hash).execute(&mut *transaction).await?;
        transaction.commit().await?;
        Ok(added.rows_affected() == 1)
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
