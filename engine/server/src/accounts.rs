//! Registering, logging in, and what is known about an account.

use std::time::Duration;

use argon2::{Argon2, PasswordHasher, PasswordVerifier};
use samestep::relay::{Login, MatchRecord, Standing};
use unicode_normalization::UnicodeNormalization;

use crate::limits::{Action, Caller};
use crate::names::Name;
use crate::random::random;
use crate::refusal::Refusal;
use crate::state::ServerState;
use crate::store::now;

const MIN_PASSWORD_CHARACTERS: usize = 8;
const MAX_PASSWORD_BYTES: usize = 256;
const LOGIN_SECONDS: i64 = 30 * 24 * 3600;
const HASHER_QUEUE_TIME: Duration = Duration::from_secs(5);

impl ServerState {
    pub async fn register(
        &self,
        name: &str,
        password: &str,
        caller: Caller,
    ) -> Result<Login, Refusal> {
        let name = Name::new(name)?;
        if password.chars().count() < MIN_PASSWORD_CHARACTERS || password.len() > MAX_PASSWORD_BYTES
        {
            return Err(format!(
                "a password needs {MIN_PASSWORD_CHARACTERS} characters, and can have {MAX_PASSWORD_BYTES} bytes"
            )
            .into());
        }
        self.limits.spend(&[Action::Register(caller)])?;
        let hash = self
            .with_hasher(password, |password| {
                Argon2::default()
                    .hash_password(password)
                    .map(|hash| hash.to_string())
            })
            .await?
            .map_err(Refusal::internal)?;
        if !self.store.add_account(&name, &hash).await? {
            let name = name.text;
            return Err(format!(
                "the name \"{name}\", or one that looks like it, is taken; choose another"
            )
            .into());
        }
        tracing::info!(%caller, account = name.text, "registered");
        self.new_login(name).await
    }

    /// Names are public, so it is no secret whether one exists.
    pub async fn log_in(
        &self,
        name: &str,
        password: &str,
        caller: Caller,
    ) -> Result<Login, Refusal> {
        let typed = Name::new(name)?;
        let guesses = Action::guesses(caller, &typed.key);
        self.limits.spend(&guesses)?;
        let wrong = "the name or the password is wrong";
        let (name, hash) = self.store.account(&typed.key).await?.ok_or(wrong)?;
        let check =
            move |password: &[u8]| Argon2::default().verify_password(password, hash.as_str());
        self.with_hasher(password, check)
            .await?
            .map_err(|_| wrong)?;
        self.limits.refund(&guesses);
        self.new_login(name).await
    }

    pub async fn log_out(&self, token: &str) -> Result<(), Refusal> {
        Ok(self.store.remove_login(&token_hash(token)).await?)
    }

    /// The account that `token` is logged in to.
    pub async fn account(&self, token: &str) -> Result<Option<Name>, Refusal> {
        Ok(self.store.logged_in(&token_hash(token), now()).await?)
    }

    /// Refuses a name that is another's account.
    pub async fn check_names(&self, names: &[String], own: Option<&Name>) -> Result<(), Refusal> {
        for name in names.iter().take(samestep::MAX_SEATS) {
            if let Ok(name) = Name::new(name)
                && own.is_none_or(|own| own.key != name.key)
                && self.store.account(&name.key).await?.is_some()
            {
                let name = name.text;
                return Err(format!(
                    "the name \"{name}\" belongs to an account here; log in, or choose another"
                )
                .into());
            }
        }
        Ok(())
    }

    pub async fn leaderboard(&self, game: &str) -> Result<Vec<Standing>, Refusal> {
        if !self.config.games.keys().any(|(id, _)| id == game) {
            return Err("this server doesn't have that game".into());
        }
        Ok(self.store.leaderboard(game).await?)
    }

    pub async fn history(&self, name: &str) -> Result<Vec<MatchRecord>, Refusal> {
        let name = Name::new(name)?;
        if self.store.account(&name.key).await?.is_none() {
            return Err(format!("there is no account \"{}\" here", name.text).into());
        }
        Ok(self.store.history(&name.key).await?)
    }

    async fn new_login(&self, account: Name) -> Result<Login, Refusal> {
        let mut login = Login::default();
        login.token = blake3::Hash::from(random::<32>()?).to_string();
        login.expires_at = now() + LOGIN_SECONDS;
        (self
            .store
            .add_login(&token_hash(&login.token), &account.key, login.expires_at))
        .await?;
        login.name = account.text;
        Ok(login)
    }

    /// Keyboards differ in how they compose a letter, so the password is normalised first.
    async fn with_hasher<T: Send + 'static>(
        &self,
        password: &str,
        work: impl FnOnce(&[u8]) -> T + Send + 'static,
    ) -> Result<T, Refusal> {
        let turn = tokio::time::timeout(HASHER_QUEUE_TIME, self.hasher.acquire()).await;
        let _turn = turn.map_err(|_| "the server is busy; try again in a moment")?;
        let password: String = password.nfkc().collect();
        Ok(tokio::task::spawn_blocking(move || work(password.as_bytes())).await?)
    }
}

/// A copy of the database must not let anyone log in.
fn token_hash(token: &str) -> String {
    blake3::hash(token.as_bytes()).to_string()
}
