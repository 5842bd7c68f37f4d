//! The rooms that are open on this server.

use std::collections::BTreeMap;
use std::sync::{Arc, Mutex};

use crate::room::Room;
use crate::sync::lock;

#[derive(Default)]
pub struct Rooms {
    by_code: Mutex<BTreeMap<String, Arc<Room>>>,
    /// Holding it is the right to open rooms, and to place seekers.
    pub opening: Mutex<()>,
}

impl Rooms {
    pub fn count(&self) -> usize {
        lock(&self.by_code).len()
    }

    pub fn insert(&self, room: Arc<Room>) {
        lock(&self.by_code).insert(room.code().to_owned(), room);
    }

    pub fn close(&self, room: &Room) {
        if !room.is_closed.send_replace(true) {
            lock(&self.by_code).remove(room.code());
            tracing::info!(room = room.code(), "closed");
        }
    }

    pub fn with_code(&self, code: &str) -> Option<Arc<Room>> {
        lock(&self.by_code).get(code).cloned()
    }

    pub fn matching(&self, is_wanted: impl Fn(&Room) -> bool) -> Vec<Arc<Room>> {
        let rooms = lock(&self.by_code);
        rooms
            .values()
            .filter(|room| is_wanted(room))
            .cloned()
            .collect()
    }

    pub fn with_name(&self, key: &str) -> Option<Arc<Room>> {
        self.matching(|room| room.name_key.as_deref() == Some(key))
            .pop()
    }
}
