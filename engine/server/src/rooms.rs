//! Opening, finding and closing rooms, here and on the other servers of one database.

use std::collections::BTreeMap;
use std::sync::Arc;

use samestep::relay::{
    ClientId, EntryRequest, Listing, PROTOCOL_VERSION, Relay, RoomChoice, RoomSpec, printable,
};

use crate::advert::Advert;
use crate::keeping::KeptRoom;
use crate::limits::{Action, Caller};
use crate::names::{Name, new_code, read_code};
use crate::refusal::Refusal;
use crate::room::{Occupant, Room, quick_key};
use crate::state::ServerState;

const MAX_ROOMS_PER_CALLER: usize = 32;
/// At some 250 bytes each, they fit one reply many times over.
const MAX_LISTED: usize = 500;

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
        let account = match &entry.token {
            Some(token) => self.account(token).await?,
            None => None,
        };
        let account = account.as_ref();
        self.check_names(&entry.names, account).await?;
        match &entry.choice {
            RoomChoice::Create(plan) => {
                self.check_plan(plan, entry.protocol, account)?;
                let mut advertised = self.rooms.advertised.lock().await;
                self.open_room(plan, entry, account, caller, &mut advertised)
                    .await
            }
            RoomChoice::Quick(plan) => self.quick_match(plan, entry, account, caller).await,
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
                    .await?
                    .ok_or_else(|| unknown_room(typed))?;
                self.limits.refund(guess);
                let room = match found {
                    Ok(room) => room,
                    Err(server) => return Ok(Found::At(server)),
                };
                self.check_password(&room, password.as_deref(), caller)?;
                check_protocol(room.protocol, entry.protocol, "room")?;
                check_account(room.plan(), account)?;
                Ok(Found::Here(room.admit(account, *is_spectator)?))
            }
        }
    }

    /// A room here, or the server that has it.
    async fn look_up(
        &self,
        typed: &str,
        entry: &EntryRequest,
    ) -> Result<Option<Result<Arc<Room>, String>>, Refusal> {
        let (code, key) = (read_code(typed), Name::new(typed).ok().map(|name| name.key));
        let here = (code.as_deref().and_then(|code| self.rooms.with_code(code)))
            .or_else(|| self.rooms.with_name(key.as_deref()?))
            .filter(|room| entry.is_returning || !room.is_empty());
        if here.is_some() || entry.was_moved || entry.is_returning {
            return Ok(here.map(Ok));
        }
        Ok(self
            .store
            .server_of(code.as_deref(), key.as_deref())
            .await?
            .map(Err))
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

    fn check_plan(
        &self,
        plan: &RoomSpec,
        protocol: u8,
        account: Option<&Name>,
    ) -> Result<(), Refusal> {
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
        if plan.is_kept {
            check_protocol(PROTOCOL_VERSION, protocol, "server")?;
        } else if plan.is_ranked && (protocol > 1 || !self.config.ranks_old_clients) {
            return Err("this server ranks only the rooms that it keeps; update the game".into());
        }
        check_account(plan, account)
    }

    async fn quick_match(
        self: &Arc<Self>,
        plan: &RoomSpec,
        entry: &EntryRequest,
        account: Option<&Name>,
        caller: Caller,
    ) -> Result<Found, Refusal> {
        self.check_plan(plan, entry.protocol, account)?;
        // Held from here on, so that two who come at once find each other.
        let mut advertised = self.rooms.advertised.lock().await;
        let key = quick_key(plan, entry.protocol);
        let waiting = self.rooms.matching(|room| {
            room.is_waiting()
                && quick_key(room.plan(), room.protocol) == key
                && !account.is_some_and(|account| room.has_admitted(account))
        });
        if let Some(room) = waiting.iter().max_by_key(|room| room.listing().players) {
            return Ok(Found::Here(room.admit(account, false)?));
        }
        if !entry.was_moved
            && let Some(server) = self.store.server_waiting_for(&key).await?
        {
            return Ok(Found::At(server));
        }
        self.open_room(plan, entry, account, caller, &mut advertised)
            .await
    }

    async fn open_room(
        self: &Arc<Self>,
        plan: &RoomSpec,
        entry: &EntryRequest,
        account: Option<&Name>,
        caller: Caller,
        advertised: &mut BTreeMap<String, Advert>,
    ) -> Result<Found, Refusal> {
        let reopened = (plan.old_code.as_deref())
            .and_then(|code| self.rooms.with_code(code))
            .filter(|old| old.creator == caller && old.is_empty());
        let code = match reopened {
            Some(old) => {
                self.close_room(&old, advertised).await?;
                old.code().to_owned()
            }
            None => new_code()?,
        };
        let parts = self.relay_and_keeper(plan, &code, ClientId::of(&entry.secret))?;
        let room = Arc::new(Room::new(plan.clone(), code, (entry, caller), parts)?);
        let is_full = self.rooms.count() >= self.config.max_rooms;
        let in_the_way = self.rooms.matching(|old| {
            (is_full || old.name_key.is_some() && old.name_key == room.name_key) && old.is_empty()
        });
        for old in in_the_way {
            self.close_room(&old, advertised).await?;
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
        let mut occupant = room.admit(account, false)?;
        occupant.is_host = true;
        let advert = room.advert();
        if !self.store.claim_room(&advert).await? {
            let name = advert.listing.name.unwrap_or(advert.listing.code);
            return Err(format!(
                "there is a room \"{name}\" already; join it, or choose another name"
            )
            .into());
        }
        tracing::info!(%caller, room = room.code(), name = advert.listing.name, game = plan.game, "opened");
        advertised.insert(room.code().to_owned(), advert);
        self.rooms.insert(room);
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
        let (kept, relay, rounds) =
            KeptRoom::open(&rules.keep, founder, (plan.is_ranked, is_wide), counters)?;
        tokio::spawn(self.clone().store_kept_rounds(
            rounds,
            rules.verify,
            code.to_owned(),
            kept.verdicts.clone(),
        ));
        Ok((relay, Some(kept)))
    }

    async fn close_room(
        &self,
        room: &Room,
        advertised: &mut BTreeMap<String, Advert>,
    ) -> Result<(), Refusal> {
        self.store.withdraw_room(room.code()).await?;
        advertised.remove(room.code());
        self.rooms.remove(room.code());
        tracing::info!(room = room.code(), "closed");
        Ok(())
    }

    /// Closes abandoned rooms, and tells the other servers what has changed.
    pub async fn tidy_rooms(&self) -> Result<(), Refusal> {
        let mut advertised = self.rooms.advertised.lock().await;
        for room in self.rooms.matching(Room::is_abandoned) {
            self.close_room(&room, &mut advertised).await?;
        }
        let rooms = self.rooms.matching(|_| true);
        rooms.iter().for_each(|room| room.uploads.expire());
        if !self.store.is_shared() || rooms.is_empty() {
            return Ok(());
        }
        // After an outage, another server may have cleared them away.
        let are_all_there = self.store.renew_rooms().await? >= rooms.len() as u64;
        let changed: Vec<Advert> = (rooms.iter().map(|room| room.advert()))
            .filter(|advert| !are_all_there || advertised.get(&advert.listing.code) != Some(advert))
            .collect();
        self.store.update_rooms(&changed).await?;
        advertised
            .extend((changed.into_iter()).map(|advert| (advert.listing.code.clone(), advert)));
        Ok(())
    }

    pub async fn list_rooms(&self) -> Result<Vec<Listing>, Refusal> {
        let here = self.rooms.matching(|room| room.name_key.is_some());
        let mut listings = self.store.rooms_elsewhere().await?;
        listings.extend(here.iter().map(|room| room.listing()));
        listings.retain(|listing| listing.players > 0);
        listings.sort_by_cached_key(|room| (room.players >= room.capacity, room.name.clone()));
        listings.truncate(MAX_LISTED);
        Ok(listings)
    }
}

fn check_account(plan: &RoomSpec, account: Option<&Name>) -> Result<(), Refusal> {
    if plan.is_ranked && account.is_none() {
        return Err("a ranked room takes an account; log in, or log in again".into());
    }
    Ok(())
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
