//! The database. Every statement runs on SQLite and on PostgreSQL alike, with values bound.

mod accounts;
mod directory;
mod matches;
#[cfg(test)]
mod tests;

use std::time::{Duration, SystemTime};

use percent_encoding::{NON_ALPHANUMERIC, utf8_percent_encode};
use sqlx::any::AnyPoolOptions;
use sqlx::{AnyPool, AssertSqlSafe, Error, Executor, Result};

/// A released one never changes. Each takes the schema to the next version.
const MIGRATIONS: &[&str] = &[include_str!("../../migrations/1.sql")];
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
    pub async fn open(database: &str, server: &str) -> Result<Self> {
        sqlx::any::install_default_drivers();
        let url = database_url(database.trim())?;
        let is_postgres = !url.starts_with("sqlite:");
        let options = AnyPoolOptions::new().acquire_timeout(WAIT_TIME);
        let options = if is_postgres {
            options.max_connections(8)
        } else {
            // SQLite has one writer anyway, and a database in memory dies with its connection.
            (options.max_connections(1).idle_timeout(None)).max_lifetime(None)
        };
        let pool = options.connect(&url).await.map_err(|error| match error {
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
        store.withdraw_all_rooms().await?;
        Ok(store)
    }

    /// Whether other servers may use it too.
    pub fn is_shared(&self) -> bool {
        self.is_postgres
    }

    pub async fn ping(&self) -> Result<()> {
        self.pool.execute("SELECT 1").await.map(drop)
    }

    pub async fn close(&self) {
        self.pool.close().await;
    }

    /// All or nothing, and one server at a time.
    async fn migrate(&self, migrations: &[&str]) -> Result<()> {
        let mut transaction = self.pool.begin().await?;
        if self.is_postgres {
            (transaction.execute("DO $$ BEGIN PERFORM pg_advisory_xact_lock(1935764837); END $$"))
                .await?;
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

fn database_url(typed: &str) -> Result<String> {
    let (scheme, rest) = typed.split_once(':').unwrap_or_default();
    Ok(match scheme.to_lowercase().as_str() {
        "postgres" | "postgresql" => format!("postgres:{rest}"),
        "sqlite" if rest.contains('?') || rest.ends_with(":memory:") => format!("sqlite:{rest}"),
        "sqlite" => file_url(rest.strip_prefix("//").unwrap_or(rest)),
        _ if rest.starts_with("//") || typed.is_empty() => {
            return Err(Error::Configuration(
                "write postgres://…, or an SQLite file's path".into(),
            ));
        }
        _ => file_url(typed),
    })
}

fn file_url(path: &str) -> String {
    format!(
        "sqlite:{}?mode=rwc",
        utf8_percent_encode(path, NON_ALPHANUMERIC)
    )
}

fn decode_error(cause: serde_json::Error) -> Error {
    Error::Decode(cause.into())
}
