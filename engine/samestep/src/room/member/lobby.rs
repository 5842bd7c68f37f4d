//! Tells carried peers what the other carried ones have picked, and whether they are ready. They
//! have no links to each other.

use std::time::Duration;

use super::feed::Feed;
use crate::identity::PeerId;
use crate::room::history::History;
use crate::room::mesh::Mesh;
use crate::room::message::{Lobby, Message};

const INTERVAL: Duration = Duration::from_millis(200);

#[derive(Default)]
pub(super) struct LobbyNews {
    lobby: Lobby,
    /// Those who have been sent that.
    told: Vec<PeerId>,
    due_at: Duration,
}

impl LobbyNews {
    pub fn share(&mut self, feed: &Feed, history: &History, mesh: &mut Mesh) {
        let segment = history.log.last();
        if history.in_round() || history.now < self.due_at || segment.carried_ids.len() < 2 {
            return;
        }
        self.due_at = history.now + INTERVAL;
        let entries = |&id| {
            let profile = mesh.net.link(id)?.peer.profile.as_ref()?;
            let players = segment.epoch.players_of(id).zip(&profile.players);
            Some(players.map(|(seat, it)| (seat, it.pick, profile.ready_for)))
        };
        let lobby = (segment.carried_ids.iter().filter_map(entries).flatten()).collect();
        if self.lobby != lobby {
            (self.lobby, self.told) = (lobby, Vec::new());
        }
        self.told.retain(|id| segment.carried_ids.contains(id));
        for &id in &segment.carried_ids {
            if feed.serves(id) && !self.told.contains(&id) {
                self.told.push(id);
                mesh.send(id, Message::Lobby(self.lobby.clone()));
            }
        }
    }
}
