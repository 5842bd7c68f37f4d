//! Registering, logging in, and what is known about an account.

use std::time::Duration;

use samestep::relay::{EntryRequest, Login, MatchRecord, Standing};

use crate::limits::{Action, Caller};
use crate::names::{Name, token_hash};
use crate::passwords;
use crate::random::random;
use crate::refusal::Refusal;
use crate::state::ServerState;
use crate::store::{Account, now};

const LOGIN_SECONDS: i64 = 30 * 24 * 3600;
const HASHER_QUEUE_TIME: Duration = Duration::from_secs(5);
/// How soon a ban reaches a player who is in a ranked room.
const BAN_INTERVAL: Duration = Duration::from_secs(5);
/// Deleting rewrites each of the account's rounds.
const DELETE_TIME: Duration = Duration::from_secs(60);
const WRONG: &str = "the name or the password is wrong";
pub const BANNED: &str = "this account is banned; ask the server's operator";

impl ServerState {
    pub async fn register(
        &self,
        name: &str,
        password: &str,
        caller: Caller,
    ) -> Result<Login, Refusal> {
        let name = Name::new(name)?;
        passwords::check_length(password)?;
        self.limits.spend(&[Action::Register(caller)])?;
        let hash = self.with_hasher(password, passwords::hash).await??;
        if !self.database.ask(|it| it.add_account(&name, &hash)).await? {
            let name = name.text;
            return Err(format!(
                "the name \"{name}\", or one that looks like it, is taken; choose another"
            )
            .into());
        }
        tracing::info!(%caller, account = name.text, "registered");
        self.new_login(name, &hash).await
    }

    pub async fn log_in(
        &self,
        name: &str,
        password: &str,
        caller: Caller,
    ) -> Result<Login, Refusal> {
        let account = self.authenticate(name, password, caller).await?;
        self.new_login(account.name, &account.password_hash).await
    }

    pub async fn change_password(
        &self,
        name: &str,
        [old, new]: [&str; 2],
        caller: Caller,
    ) -> Result<Login, Refusal> {
        passwords::check_length(new)?;
        let Account {
            name,
            password_hash,
            ..
        } = self.authenticate(name, old, caller).await?;
        let hash = self.with_hasher(new, passwords::hash).await??;
        (self
            .database
            .ask(|it| it.set_password(&name.key, Some(&password_hash), &hash)))
        .await?;
        tracing::info!(%caller, account = name.text, "password changed");
        self.new_login(name, &hash).await
    }

    pub async fn delete_account(
        &self,
        name: &str,
        password: &str,
        caller: Caller,
    ) -> Result<(), Refusal> {
        let name = self.authenticate(name, password, caller).await?.name;
        (self
            .database
            .ask_within(DELETE_TIME, |it| it.delete_account(&name)))
        .await?;
        tracing::info!(%caller, account = name.text, "deleted");
        Ok(())
    }

    /// Names are public, so it is no secret whether one exists.
    async fn authenticate(
        &self,
        name: &str,
        password: &str,
        caller: Caller,
    ) -> Result<Account, Refusal> {
        let typed = Name::new(name)?;
        let guesses = Action::guesses(caller, &typed.key);
        self.limits.spend(&guesses)?;
        let check = async {
            let Some(account) = self.database.ask(|it| it.account(&typed.key)).await? else {
                return Ok(None);
            };
            let hash = account.password_hash.clone();
            let is_right = self.with_hasher(password, move |it| passwords::is_right(it, &hash));
            Ok::<_, Refusal>(is_right.await?.then_some(account))
        };
        // A fault of the server's own is no wrong guess.
        let account = check.await.transpose().ok_or(WRONG)?;
        self.limits.refund(&guesses);
        Some(account?)
            .filter(|it| !it.is_banned)
            .ok_or(BANNED.into())
    }

    pub async fn log_out(&self, token: &str) -> Result<(), Refusal> {
        let hash = token_hash(token);
        self.database.ask(|it| it.remove_login(&hash)).await
    }

    /// The account that a client is logged in to. Without the database all are guests, who may have
    /// any name, and only a ranked room is refused.
    pub async fn identify(
        &self,
        entry: &EntryRequest,
        is_ranked: bool,
    ) -> Result<Option<Name>, Refusal> {
        let own = match entry.token.as_deref().map(token_hash) {
            Some(hash) if is_ranked => self.database.ask(|it| it.logged_in(&hash, now())).await?,
            Some(hash) => (self
                .database
                .ask_if_up(|it| it.logged_in(&hash, now()))
                .await)
                .flatten(),
            None => None,
        };
        if is_ranked && own.is_none() {
            return Err("a ranked room takes an account; log in, or log in again".into());
        }
        for name in entry.names.iter().take(samestep::MAX_SEATS) {
            if let Ok(name) = Name::new(name)
                && own.as_ref().is_none_or(|own| own.key != name.key)
                && let Some(Some(_)) = self.database.ask_if_up(|it| it.account(&name.key)).await
            {
                let name = name.text;
                return Err(format!(
                    "the name \"{name}\" belongs to an account here; log in, or choose another"
                )
                .into());
            }
        }
        Ok(own)
    }

    /// Returns once `account` is banned, and never for a guest.
    pub async fn until_banned<'a>(&self, account: Option<&'a Name>) -> &'a Name {
        let Some(name) = account else {
            return std::future::pending().await;
        };
        loop {
            tokio::time::sleep(BAN_INTERVAL).await;
            let found = self.database.ask_if_up(|it| it.account(&name.key)).await;
            if found.flatten().is_some_and(|account| account.is_banned) {
                return name;
            }
        }
    }

    pub async fn leaderboard(&self, game: &str) -> Result<Vec<Standing>, Refusal> {
        if !self.config.games.keys().any(|(id, _)| id == game) {
            return Err("this server doesn't have that game".into());
        }
        self.database.ask(|it| it.leaderboard(game)).await
    }

    pub async fn history(&self, name: &str) -> Result<Vec<MatchRecord>, Refusal> {
        let name = Name::new(name)?;
        if self
            .database
            .ask(|it| it.account(&name.key))
            .await?
            .is_none()
        {
            return Err(format!("there is no account \"{}\" here", name.text).into());
        }
        self.database.ask(|it| it.history(&name.key)).await
    }

    /// It is refused if the password has changed since it was checked against `password_hash`.
    async fn new_login(&self, account: Name, password_hash: &str) -> Result<Login, Refusal> {
        let mut login = Login::default();
        login.token = blake3::Hash::from(random::<32>()?).to_string();
        login.expires_at = now() + LOGIN_SECONDS;
        let hash = token_hash(&login.token);
        let added = (self.database)
            .ask(|it| it.add_login(&hash, (&account.key, password_hash), login.expires_at));
        added.await?.then_some(()).ok_or(WRONG)?;
        login.name = account.text;
        Ok(login)
    }

    async fn with_hasher<T: Send + 'static>(
        &self,
        password: &str,
        work: impl FnOnce(&str) -> T + Send + 'static,
    ) -> Result<T, Refusal> {
        let turn = tokio::time::timeout(HASHER_QUEUE_TIME, self.hasher.acquire()).await;
        let _turn = turn.map_err(|_| "the server is busy; try again in a moment")?;
        let password = password.to_owned();
        Ok(tokio::task::spawn_blocking(move || work(&password)).await?)
    }
}
