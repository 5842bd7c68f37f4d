//! What an operator does to the database, while servers run on it or not.

use std::path::Path;
use std::{fs, io};

use samestep::system::{private_file, sync_file};
use tokio::runtime::Runtime;

use crate::names::Name;
use crate::passwords;
use crate::refusal::Refusal;
use crate::store::{Location, Store, describe};

/// Why an [`Admin`] couldn't do something.
#[derive(Debug, thiserror::Error)]
#[error("{0}")]
pub struct AdminError(String);

impl From<sqlx::Error> for AdminError {
    fn from(error: sqlx::Error) -> Self {
        Self(format!("can't use the database: {}", describe(error)))
    }
}

fn refused(Refusal(cause): Refusal) -> AdminError {
    AdminError(cause)
}

/// An operator's hand in a server's database. Running servers needn't stop. Its calls block, so they
/// must not be made inside an async task.
pub struct Admin {
    store: Store,
    runtime: Runtime,
}

impl Admin {
    /// `database` is as for [`Config::new`](crate::Config::new).
    ///
    /// # Errors
    ///
    /// If there is no such database, or it can't be used.
    pub fn open(database: &str) -> Result<Self, AdminError> {
        let location = Location::new(database)?;
        if let Some(file) = location.file.as_ref().filter(|file| !file.is_file()) {
            return Err(AdminError(format!(
                "there is no database {}",
                file.display()
            )));
        }
        let runtime = tokio::runtime::Builder::new_current_thread()
            .enable_all()
            .build();
        let runtime = runtime.map_err(sqlx::Error::Io)?;
        let store = runtime.block_on(Store::connect(&location, ""))?;
        Ok(Self { store, runtime })
    }

    /// Sets an account's password, and ends its logins. Returns its name as it was registered.
    ///
    /// # Errors
    ///
    /// If there is no such account, or the password is too short or too long.
    pub fn reset_password(&self, name: &str, password: &str) -> Result<String, AdminError> {
        let name = self.find(name)?;
        passwords::check_length(password).map_err(refused)?;
        let hash = passwords::hash(password).map_err(refused)?;
        self.runtime
            .block_on(self.store.set_password(&name.key, None, &hash))?;
        Ok(name.text)
    }

    /// Bans an account, or lifts its ban. A banned one can't log in, is put out of ranked rooms, and
    /// is left off the leaderboards. Returns its name as it was registered.
    ///
    /// # Errors
    ///
    /// If there is no such account.
    pub fn set_banned(&self, name: &str, is_banned: bool) -> Result<String, AdminError> {
        let name = self.find(name)?;
        self.runtime
            .block_on(self.store.set_banned(&name.key, is_banned))?;
        Ok(name.text)
    }

    /// Copies an SQLite database, as it is at one moment, to a new file that a server can start on.
    ///
    /// # Errors
    ///
    /// If the file exists or can't be written, and for PostgreSQL, which has `pg_dump` for this.
    pub fn back_up(&self, path: &Path) -> Result<(), AdminError> {
        if self.store.is_shared() {
            return Err(AdminError(
                "back up PostgreSQL with its own pg_dump, while the servers run".into(),
            ));
        }
        let unwritable =
            |cause: io::Error| AdminError(format!("can't write {}: {cause}", path.display()));
        if path.symlink_metadata().is_ok() {
            return Err(unwritable(io::ErrorKind::AlreadyExists.into()));
        }
        // A backup that was cut short must not pass for one.
        let draft = std::path::absolute(path)
            .map_err(unwritable)?
            .with_added_extension("draft");
        let file = private_file()
            .create(true)
            .truncate(true)
            .open(&draft)
            .map_err(unwritable)?;
        let copy = || {
            self.runtime
                .block_on(self.store.copy_to(&draft.to_string_lossy()))?;
            (file.sync_all())
                .and_then(|()| fs::rename(&draft, path))
                .and_then(|()| sync_file(&file, path))
                .map_err(unwritable)
        };
        copy().inspect_err(|_| _ = fs::remove_file(&draft))
    }

    fn find(&self, typed: &str) -> Result<Name, AdminError> {
        let typed = Name::new(typed).map_err(refused)?;
        let account = self.runtime.block_on(self.store.account(&typed.key))?;
        let unknown = || AdminError(format!("there is no account \"{}\"", typed.text));
        Ok(account.ok_or_else(unknown)?.name)
    }
}

impl Drop for Admin {
    fn drop(&mut self) {
        self.runtime.block_on(self.store.close());
    }
}
