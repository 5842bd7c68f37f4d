//! Opening, finding and closing rooms.

use std::sync::{Arc, MutexGuard};

use samestep::relay::{
    ClientId, EntryRequest, PROTOCOL_VERSION, Relay, RoomChoice, RoomSpec, printable,
};

use crate::config::{Code, NO_RULES};
use crate::keeping::KeptRoom;
use crate::limits::{Action, Caller};
use crate::names::{Name, new_code, read_code};
use crate::quick::Search;
use crate::refusal::Refusal;
use crate::room::{Occupant, Room};
use crate::state::ServerState;
use crate::sync::lock;

const MAX_ROOMS_PER_CALLER: usize = 32;

pub enum Found {
    Here(Occupant),
    /// The URL of the server that has it.
    At(String),
}

impl ServerState {
    pub async fn find_room(
        self: &Arc<Self>,
        entry: &EntryRequest,
        caller: Caller,
    ) -> Result<Found, Refusal> {
        match &entry.choice {
            RoomChoice::Create(plan) => {
                self.check_plan(plan, entry.protocol)?;
                let account = self.identify(entry, plan.is_ranked).await?;
                let occupant = self.open_room(
                    (plan.clone(), None),
                    (entry, caller),
                    account.as_ref(),
                    &lock(&self.rooms.opening),
                )?;
                self.settle_in(occupant).await
            }
            RoomChoice::Quick(plan) => {
                self.check_plan(plan, entry.protocol)?;
                let account = self.identify(entry, plan.is_ranked).await?;
                self.quick_match(plan, (entry, caller), account.as_ref())
                    .await
            }
            RoomChoice::Join {
                room: typed,
                password,
                is_spectator,
            } => {
                // A code is all that guards an unlisted room, so a miss counts as a guess.
                let guess = [Action::Guess(caller)];
                let guess = if caller.is_local() { &[][..] } else { &guess };
                self.limits.spend(guess)?;
                let found = self
                    .look_up(typed, entry)
                    .await
                    .ok_or_else(|| unknown_room(typed))?;
                self.limits.refund(guess);
                let room = match found {
                    Ok(room) => room,
                    Err(server) => return Ok(Found::At(server)),
                };
                self.check_password(&room, password.as_deref(), caller)?;
                check_protocol(room.protocol, entry.protocol, "room")?;
                let token = entry.token.as_deref().filter(|_| entry.is_returning);
                let account = match token.and_then(|token| room.account_with(token)) {
                    Some(account) => Some(account),
                    None => self.identify(entry, room.plan().is_ranked).await?,
                };
                Ok(Found::Here(room.admit(
                    entry,
                    account.as_ref(),
                    *is_spectator,
                )?))
            }
        }
    }

    /// A room here, or the server that has it.
    async fn look_up(
        &self,
        typed: &str,
        entry: &EntryRequest,
    ) -> Option<Result<Arc<Room>, String>> {
        let (code, key) = (read_code(typed), Name::new(typed).ok().map(|name| name.key));
        let here = (code.as_deref().and_then(|code| self.rooms.with_code(code)))
            .or_else(|| self.rooms.with_name(key.as_deref()?))
            .filter(|room| entry.is_returning || !room.is_empty());
        if here.is_some() || entry.was_moved || entry.is_returning {
            return here.map(Ok);
        }
        let server = self.ask_other_servers(|it| it.server_of(code.as_deref(), key.as_deref()));
        server.await.flatten().map(Err)
    }

    fn check_password(
        &self,
        room: &Room,
        guess: Option<&str>,
        caller: Caller,
    ) -> Result<(), Refusal> {
        if room.has_password() {
            let guess = guess.ok_or("the room has a password; ask its host for it")?;
            let guesses = Action::guesses(caller, room.code());
            self.limits.spend(&guesses)?;
            if !room.is_password(guess) {
                return Err("the room's password is wrong".into());
            }
            self.limits.refund(&guesses);
        }
        Ok(())
    }

    fn check_plan(&self, plan: &RoomSpec, protocol: u8) -> Result<(), Refusal> {
        let Some(rules) = self
            .config
            .games
            .get(&(plan.game.clone(), plan.rules_version))
        else {
            let known = (self.config.games.keys()).map(|(id, version)| format!("{id} {version}"));
            return Err(format!(
                "this server doesn't have that game in rules version {}; it has {}",
                plan.rules_version,
                known.collect::<Vec<_>>().join(", ")
            )
            .into());
        };
        let fewest = 1 + u8::from(plan.is_ranked);
        if !(fewest..=rules.seats).contains(&plan.capacity) {
            return Err(format!("this room must take {fewest} to {} players", rules.seats).into());
        }
        if rules.code.is_none() && (plan.is_kept || plan.is_ranked) {
            return Err(NO_RULES.into());
        }
        if plan.is_kept {
            check_protocol(PROTOCOL_VERSION, protocol, "server")?;
        } else if plan.is_ranked && (protocol > 1 || !self.config.ranks_old_clients) {
            return Err("this server ranks only the rooms that it keeps; update the game".into());
        }
        Ok(())
    }

    /// Returns its host, who has yet to [settle in](Self::settle_in).
    pub fn open_room(
        self: &Arc<Self>,
        (plan, search): (RoomSpec, Option<Search>),
        (entry, caller): (&EntryRequest, Caller),
        account: Option<&Name>,
        _turn: &MutexGuard<'_, ()>,
    ) -> Result<Occupant, Refusal> {
        let reopened = (plan.old_code.as_deref())
            .and_then(|code| self.rooms.with_code(code))
            .filter(|old| old.creator == caller && old.is_empty());
        let code = reopened.map_or_else(new_code, |old| Ok(old.code().to_owned()))?;
        let parts = self.relay_and_keeper(&plan, &code, ClientId::of(&entry.secret))?;
        let room = Arc::new(Room::new((plan, search), code, (entry, caller), parts)?);
        let clashes = |old: &Room| {
            old.code() == room.code() || old.name_key.is_some() && old.name_key == room.name_key
        };
        let is_full = self.rooms.count() >= self.config.max_rooms;
        for old in self
            .rooms
            .matching(|old| (is_full || clashes(old)) && old.is_empty())
        {
            self.rooms.close(&old);
        }
        if !self.rooms.matching(clashes).is_empty() {
            return Err(taken(&room));
        }
        if self.rooms.count() >= self.config.max_rooms {
            return Err("the server has all the rooms that it can hold; try again later".into());
        }
        let own = self
            .rooms
            .matching(|room| room.creator == caller && !room.is_empty());
        if own.len() >= MAX_ROOMS_PER_CALLER && !caller.is_local() {
            return Err("your address has too many rooms open; close one".into());
        }
        let mut occupant = room.admit(entry, account, false)?;
        occupant.is_host = true;
        let RoomSpec { name, game, .. } = room.plan();
        tracing::info!(%caller, room = room.code(), name, game, "opened");
        self.rooms.insert(room);
        Ok(occupant)
    }

    /// Closes a new room again if another server has its name.
    pub async fn settle_in(&self, occupant: Occupant) -> Result<Found, Refusal> {
        if occupant.is_host && !self.claim(&occupant.room).await {
            self.rooms.close(&occupant.room);
            return Err(taken(&occupant.room));
        }
        Ok(Found::Here(occupant))
    }

    fn relay_and_keeper(
        self: &Arc<Self>,
        plan: &RoomSpec,
        code: &str,
        founder: ClientId,
    ) -> Result<(Arc<Relay>, Option<KeptRoom>), Refusal> {
        let (game, counters) = (
            (plan.game.clone(), plan.rules_version),
            self.metrics.relay.clone(),
        );
        let rules = self.config.games.get(&game).ok_or("the game is unknown")?;
        let is_wide = usize::from(rules.seats) > samestep::MAX_SEATS;
        if !plan.is_kept {
            return Ok((Arc::new(Relay::new(counters, is_wide, None)), None));
        }
        let Code { keep, verify } = rules.code.as_ref().ok_or(NO_RULES)?;
        let (kept, relay, rounds) =
            KeptRoom::open(keep, founder, (plan.is_ranked, is_wide), counters)?;
        tokio::spawn(
            self.clone()
                .verify_kept_rounds(rounds, *verify, code.to_owned()),
        );
        Ok((relay, Some(kept)))
    }

    pub fn tidy_rooms(&self) {
        for room in self.rooms.matching(|_| true) {
            room.uploads.expire();
            if room.is_abandoned() {
                self.rooms.close(&room);
            }
        }
    }
}

fn taken(room: &Room) -> Refusal {
    let name = room.plan().name.as_deref().unwrap_or(room.code());
    format!("there is a room \"{name}\" already; join it, or choose another name").into()
}

fn check_protocol(needed: u8, spoken: u8, whose: &str) -> Result<(), Refusal> {
    if needed != spoken {
        return Err(format!("the {whose} speaks protocol version {needed} and this build speaks {spoken}; update the older one").into());
    }
    Ok(())
}

fn unknown_room(typed: &str) -> Refusal {
    let typed: String = printable(typed.trim()).chars().take(64).collect();
    if typed.is_empty() {
        return "that address is a server; add a room's name or code to it".into();
    }
    format!("there is no room \"{typed}\" on this server; check its name or code").into()
}
