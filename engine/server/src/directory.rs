//! The list of rooms, which the servers of one PostgreSQL database share. Each has its own in memory,
//! so its rooms work without the database.

use std::collections::{BTreeMap, BTreeSet};
use std::sync::atomic::Ordering;

use samestep::relay::{Listing, ROOMS_PER_PAGE};

use crate::advert::Advert;
use crate::refusal::Refusal;
use crate::room::Room;
use crate::state::ServerState;
use crate::store::Store;

impl ServerState {
    /// `None` if there are no other servers, or they can't be asked now.
    pub async fn ask_other_servers<'a, T, F>(
        &'a self,
        query: impl FnOnce(&'a Store) -> F,
    ) -> Option<T>
    where
        F: Future<Output = sqlx::Result<T>>,
    {
        self.database.is_shared().then_some(())?;
        self.database.ask_if_up(query).await
    }

    /// Returns false if another server has the room's name or code.
    pub async fn claim(&self, room: &Room) -> bool {
        let advert = room.advert();
        let is_ours = self.ask_other_servers(|it| it.claim_room(&advert)).await != Some(false);
        room.is_claimed.store(is_ours, Ordering::Relaxed);
        is_ours
    }

    /// Tells the other servers what has changed since `published`.
    pub async fn publish_rooms(
        &self,
        published: &mut BTreeMap<String, Advert>,
    ) -> Result<(), Refusal> {
        // After an outage, another server may have cleared some away.
        let rows = BTreeSet::from_iter(self.database.ask(Store::renew_rooms).await?);
        let closed: Vec<_> = (rows
            .iter()
            .filter(|code| self.rooms.with_code(code).is_none()))
        .cloned()
        .collect();
        let rooms = self
            .rooms
            .matching(|room| room.is_claimed.load(Ordering::Relaxed));
        let adverts: BTreeMap<_, _> = rooms
            .iter()
            .map(|room| (room.code().to_owned(), room.advert()))
            .collect();
        let changed: Vec<_> = (adverts.iter())
            .filter(|&(code, advert)| !rows.contains(code) || published.get(code) != Some(advert))
            .map(|(_, advert)| advert.clone())
            .collect();
        self.database
            .ask(|it| it.update_rooms(&changed, &closed))
            .await?;
        *published = adverts;
        Ok(())
    }

    /// A page of the rooms that have names, and the number on all pages.
    pub async fn list_rooms(&self, skip: usize) -> (Vec<Listing>, usize) {
        let here = self.rooms.matching(|room| room.name_key.is_some());
        let mut listings = self
            .ask_other_servers(Store::rooms_elsewhere)
            .await
            .unwrap_or_default();
        listings.extend(here.iter().map(|room| room.listing()));
        listings.retain(|listing| listing.players > 0);
        listings.sort_by_cached_key(|room| (room.players >= room.capacity, room.name.clone()));
        let total = listings.len();
        (
            listings
                .into_iter()
                .skip(skip)
                .take(ROOMS_PER_PAGE)
                .collect(),
            total,
        )
    }
}
