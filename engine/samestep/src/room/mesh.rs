//! A peer's links, with what it knows of the peer at the end of each.

use std::collections::VecDeque;
use std::time::Duration;

use samestep_core::Tick;

use super::cheat::Cheat;
use super::message::{Lobby, Message, Profile};
use super::reception::Reception;
use super::status::Status;
use crate::agreement::statement::Statement;
use crate::agreement::{EpochId, Hash};
use crate::identity::PeerId;
use crate::net::{Bulk, Interest, Link, Network};
use crate::patch::PageIndex;

/// How often a link that carries no inputs is kept alive.
pub(crate) const HEARTBEAT: Duration = Duration::from_millis(50);
/// The same between a member and a peer that another carries, in a crowded room. A path survives
/// the loss of one.
pub(super) const SLOW_HEARTBEAT: Duration = Duration::from_millis(110);
/// Several attempts' worth. What is lost beyond this is asked for again.
const MAX_EARLY_STATEMENTS: usize = 16;
/// The members that we know of, and twice as many that may have taken their places.
const MAX_DIALLED: usize = 24;

/// What this peer knows about another. It lives and dies with their link.
#[derive(Default)]
pub(crate) struct Peer {
    pub profile: Option<Profile>,
    pub(super) status: Status,
    /// For our [checks](super::status::Check) on this link.
    pub(super) salt: u32,
    /// The version of our profile that it has been sent.
    profile_sent: u32,
    /// Its statements for epochs that we have yet to enter.
    pub(super) early: VecDeque<Statement>,
    /// The last epoch whose successor we sent it, or whose members we referred it to.
    pub(super) helped_from: Option<EpochId>,
    /// Since when it has claimed to be in a later epoch than ours.
    pub(super) ahead_since: Option<Duration>,
    /// Whether we have asked it to open the room.
    pub(super) was_asked_to_open: bool,
    /// The verdict under which it wants our state, and the pages that it has.
    pub(super) wants_state: Option<(EpochId, PageIndex)>,
}

impl Peer {
    pub(super) fn keep_for_later(&mut self, statement: Statement) {
        if self.early.len() == MAX_EARLY_STATEMENTS {
            self.early.pop_front();
        }
        self.early.push_back(statement);
    }
}

pub(crate) struct Mesh {
    pub net: Network<Peer>,
    profile: Profile,
    profile_version: u32,
    /// What our donor last told us, if we are carried.
    pub lobby: Lobby,
    /// Present at a keeper.
    pub reception: Option<Reception>,
    pub cheat: Option<Box<dyn Cheat>>,
}

impl Mesh {
    pub fn new(net: Network<Peer>, profile: Profile) -> Self {
        Self {
            net,
            profile,
            profile_version: 1,
            lobby: Lobby::new(),
            reception: None,
            cheat: None,
        }
    }

    pub fn profile(&self) -> &Profile {
        &self.profile
    }

    pub fn profile_mut(&mut self) -> &mut Profile {
        self.profile_version += 1;
        &mut self.profile
    }

    /// Sends our profile to the chosen peers, unless they have this version.
    pub(super) fn share_profile(&mut self, chosen: impl Fn(&Link<Peer>) -> bool) {
        for link in &mut self.net.links {
            if chosen(link) && link.peer.profile_sent != self.profile_version {
                link.peer.profile_sent = self.profile_version;
                link.send(&Message::Profile(self.profile.clone()));
            }
        }
    }

    /// Notes each link's newest status, and shows it to `each` with the bytes of its rows.
    pub(super) fn read_statuses(&mut self, mut each: impl FnMut(PeerId, &Status, &[u8])) {
        for index in 0..self.net.links.len() {
            let id = self.net.links[index].id;
            if self.net.links[index].peer.salt == 0 {
                let secret = self.net.credentials().exchange_secret();
                self.net.links[index].peer.salt = Hash::of(&(secret, id)).low_bits() as u32 | 1;
            }
            if let Some((bytes, peer)) = self.net.links[index].take_status()
                && let Some((status, rows)) = Status::read(bytes)
                && status.end.tick <= Tick(i32::MAX as u32)
            {
                peer.status = status;
                each(id, &status, rows);
            }
        }
    }

    /// Whether to open a link to a peer that sent its card, which anyone can do.
    pub(super) fn has_room_to_dial(&self) -> bool {
        let dialled = self
            .net
            .links
            .iter()
            .filter(|link| link.interest == Interest::Active);
        dialled.count() < MAX_DIALLED
    }

    pub(super) fn send(&mut self, to: PeerId, message: Message) {
        let message = match &mut self.cheat {
            Some(cheat) => cheat.message(to, message, self.net.credentials()),
            None => Some(message),
        };
        if let (Some(link), Some(message)) = (self.net.link_mut(to), message) {
            match &message {
                // A long index would hold up the agreement's messages.
                Message::AskState(_, pages) | Message::AskRepair(_, pages) if !pages.is_empty() => {
                    link.send_bulk(Bulk::new(&message))
                }
                _ => link.send(&message),
            }
        }
    }
}
