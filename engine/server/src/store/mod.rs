//! The database. Every statement runs on SQLite and on PostgreSQL alike, with values bound.

mod accounts;
mod directory;
mod location;
mod matches;
#[cfg(test)]
mod tests;

use std::time::{Duration, SystemTime};

use sqlx::any::AnyPoolOptions;
use sqlx::{AnyPool, AssertSqlSafe, Error, Executor, Result};

pub use accounts::Account;
pub use location::Location;

/// A released one never changes. Each takes the schema to the next version.
const MIGRATIONS: &[&str] = &[
    include_str!("../../migrations/1.sql"),
    include_str!("../../migrations/2.sql"),
];
/// Keeps an account as it is until the transaction ends. It affects a row if there is one.
const HOLD_ACCOUNT: &str = "UPDATE accounts SET is_banned = is_banned WHERE name_key = $1";
const WAIT_TIME: Duration = Duration::from_secs(5);

pub struct Store {
    pool: AnyPool,
    is_postgres: bool,
    /// This server's URL, which marks its rooms.
    server: String,
}

/// Seconds since 1970.
pub fn now() -> i64 {
    microseconds_now() / 1_000_000
}

fn microseconds_now() -> i64 {
    SystemTime::UNIX_EPOCH
        .elapsed()
        .map_or(0, |time| time.as_micros() as i64)
}

impl Store {
    /// For a server that starts, and so has no rooms yet.
    pub async fn open(location: &Location, server: &str) -> Result<Self> {
        location.create_privately()?;
        let store = Self::connect(location, server).await?;
        store.withdraw_all_rooms().await?;
        Ok(store)
    }

    pub async fn connect(location: &Location, server: &str) -> Result<Self> {
        sqlx::any::install_default_drivers();
        let is_postgres = location.is_postgres();
        let options = AnyPoolOptions::new().acquire_timeout(WAIT_TIME);
        let options = if is_postgres {
            // A query that we have given up on must not keep its connection for good.
            let limit = "SET statement_timeout = '60s'";
            options
                .max_connections(8)
                .after_connect(move |connection, _| {
                    Box::pin(async move { connection.execute(limit).await.map(drop) })
                })
        } else {
            // SQLite has one writer anyway, and a database in memory dies with its connection.
            (options.max_connections(1).idle_timeout(None)).max_lifetime(None)
        };
        let pool = options
            .connect(&location.url)
            .await
            .map_err(|error| match error {
                Error::PoolTimedOut => Error::Configuration("it doesn't answer".into()),
                other => other,
            })?;
        if !is_postgres {
            // Not in the pool's hook, which would hide the error from a file that is no database.
            let pragmas = "PRAGMA journal_mode = WAL; PRAGMA synchronous = FULL";
            pool.execute(pragmas).await?;
        }
        let store = Self {
            pool,
            is_postgres,
            server: server.to_owned(),
        };
        store.migrate(MIGRATIONS).await?;
        Ok(store)
    }

    /// Whether other servers may use it too.
    pub fn is_shared(&self) -> bool {
        self.is_postgres
    }

    pub async fn try_writing(&self) -> Result<()> {
        self.pool
            .execute("UPDATE health SET checks = checks + 1")
            .await
            .map(drop)
    }

    /// For SQLite alone. The file must be empty.
    pub async fn copy_to(&self, path: &str) -> Result<()> {
        sqlx::query("VACUUM INTO $1")
            .bind(path)
            .execute(&self.pool)
            .await
            .map(drop)
    }

    pub async fn close(&self) {
        self.pool.close().await;
    }

    /// All or nothing, and one server at a time.
    async fn migrate(&self, migrations: &[&str]) -> Result<()> {
        let mut transaction = self.pool.begin().await?;
        if self.is_postgres {
            let begin = "SET LOCAL statement_timeout = 0; DO $$ BEGIN PERFORM pg_advisory_xact_lock(1935764837); END $$";
            transaction.execute(begin).await?;
        }
        (transaction.execute("CREATE TABLE IF NOT EXISTS migrations (version BIGINT PRIMARY KEY)"))
            .await?;
        let applied: i64 = sqlx::query_scalar("SELECT COUNT(*) FROM migrations")
            .fetch_one(&mut *transaction)
            .await?;
        if applied > migrations.len() as i64 {
            let cause = "a newer version of the server has written it; update this one";
            return Err(Error::Configuration(cause.into()));
        }
        for (version, migration) in (1_i64..).zip(migrations).skip(applied as usize) {
            let blob = if self.is_postgres {
                " BYTEA "
            } else {
                " BLOB "
            };
            let script = sqlx::raw_sql(AssertSqlSafe(migration.replace(" BLOB ", blob)));
            script.execute(&mut *transaction).await?;
            let note = sqlx::query("INSERT INTO migrations VALUES ($1)").bind(version);
            note.execute(&mut *transaction).await?;
        }
        transaction.commit().await
    }
}

/// Without sqlx's own preamble.
pub fn describe(error: Error) -> String {
    match error {
        Error::Configuration(cause) => cause.to_string(),
        Error::Io(cause) => cause.to_string(),
        other => other.to_string(),
    }
}

fn decode_error(cause: serde_json::Error) -> Error {
    Error::Decode(cause.into())
}
