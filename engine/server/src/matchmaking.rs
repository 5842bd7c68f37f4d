//! Quick matches: into a room that waits, or a new one, and together again if two wait apart.

use std::collections::BTreeSet;
use std::sync::Arc;
use std::time::{Duration, Instant};

use samestep::relay::{EntryRequest, RoomSpec};

use crate::limits::Caller;
use crate::names::Name;
use crate::quick::{Search, Waiting, rooms_to_merge};
use crate::refusal::Refusal;
use crate::room::{Occupant, Room};
use crate::rooms::Found;
use crate::state::ServerState;
use crate::sync::lock;

const POLL_INTERVAL: Duration = Duration::from_millis(20);

enum Attempt {
    Placed(Occupant),
    /// The best room's players have yet to show that they are still there.
    Unanswered,
    NoRoom,
}

impl ServerState {
    pub async fn quick_match(
        self: &Arc<Self>,
        plan: &RoomSpec,
        (entry, caller): (&EntryRequest, Caller),
        account: Option<&Name>,
    ) -> Result<Found, Refusal> {
        let account = account.filter(|_| plan.is_ranked);
        let rating = match account {
            Some(account) => (self.database.ask(|it| it.rating(&plan.game, &account.key))).await?,
            None => 0,
        };
        let asked_at = Instant::now();
        let search = Search::new(plan, entry.protocol, rating, asked_at);
        let attempt = |may_open: bool| -> Result<Attempt, Refusal> {
            // So that two who come at once find each other.
            let turn = lock(&self.rooms.opening);
            let mut rooms = self.waiting_rooms();
            rooms.retain(|(room, _)| !account.is_some_and(|account| room.has_player(account)));
            Ok(match search.choose(&rooms, Instant::now()) {
                Some(room) if room.has_answered_since(asked_at) => {
                    room.note_seeker(&search);
                    Attempt::Placed(room.admit(entry, account, false)?)
                }
                Some(_) => Attempt::Unanswered,
                None if may_open => {
                    let plan = (plan.clone(), Some(search.clone()));
                    Attempt::Placed(self.open_room(plan, (entry, caller), account, &turn)?)
                }
                None => Attempt::NoRoom,
            })
        };
        let mut may_open = entry.was_moved;
        loop {
            match attempt(may_open)? {
                Attempt::Placed(occupant) => return self.settle_in(occupant).await,
                Attempt::Unanswered => tokio::time::sleep(POLL_INTERVAL).await,
                Attempt::NoRoom => match self
                    .ask_other_servers(|it| it.server_to_wait_at(&search.key))
                    .await
                {
                    Some(Some(server)) => return Ok(Found::At(server)),
                    _ => may_open = true,
                },
            }
        }
    }

    /// Closes the waiting rooms whose players would find others if they asked again.
    pub fn merge_waiting_rooms(&self) {
        let _turn = lock(&self.rooms.opening);
        (rooms_to_merge(self.waiting_rooms(), Instant::now()).iter())
            .for_each(|room| self.rooms.close(room));
    }

    /// Has all who seek the same wait at one server.
    pub async fn merge_with_other_servers(&self) {
        let movable = || {
            self.waiting_rooms()
                .into_iter()
                .filter(|(_, it)| it.can_move)
        };
        for key in BTreeSet::from_iter(movable().map(|(_, it)| it.search.key)) {
            if let Some(Some(_)) = self
                .ask_other_servers(|it| it.server_to_wait_at(&key))
                .await
            {
                let _turn = lock(&self.rooms.opening);
                (movable().filter(|(_, it)| it.search.key == key))
                    .for_each(|(room, _)| self.rooms.close(&room));
            }
        }
    }

    fn waiting_rooms(&self) -> Vec<(Arc<Room>, Waiting)> {
        let rooms = self.rooms.matching(|_| true).into_iter();
        rooms
            .filter_map(|room| room.waiting().map(|waiting| (room, waiting)))
            .collect()
    }
}
