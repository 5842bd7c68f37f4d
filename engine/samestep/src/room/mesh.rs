//! A peer's links, with what it knows of the peer at the end of each.

use std::collections::VecDeque;
use std::time::Duration;

use samestep_core::Tick;

use super::cheat::Cheat;
use super::line::SignedLine;
use super::message::{Lobby, Message, Profile};
use super::outbox::{MAX_SMALL_BYTES, Submission};
use super::parcels::Parcels;
use super::quota::Quota;
use super::reception::Reception;
use super::status::Status;
use crate::agreement::statement::Statement;
use crate::agreement::{Entrant, EpochId, Hash, Log};
use crate::identity::PeerId;
use crate::net::{Bulk, Interest, Link, Network};
use crate::patch::PageIndex;
use crate::rows::{BURST_BYTES, Parcel, cost};

/// How often a link that carries no inputs is kept alive.
pub(crate) const HEARTBEAT: Duration = Duration::from_millis(50);
/// The same between a member and a peer that another carries, in a crowded room. A path survives
/// the loss of one.
pub(super) const SLOW_HEARTBEAT: Duration = Duration::from_millis(110);
/// Several attempts' worth. What is lost beyond this is asked for again.
const MAX_EARLY_STATEMENTS: usize = 16;
/// The members that we know of, and twice as many that may have taken their places.
const MAX_DIALLED: usize = 24;
const MAX_UNREAD_LINES: usize = 256;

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
    pub(super) parcels: Parcels,
    /// Its commands that we have yet to queue, as its carrier.
    pub(super) submissions: Vec<Submission>,
    pub(super) lines: Vec<SignedLine>,
    pub(super) line_quota: Quota,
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

    pub fn player_mut(&mut self, index: u8) -> Option<&mut Entrant> {
        self.profile_mut().players.get_mut(usize::from(index))
    }

    /// The next message on the link at `index` that is for our role to read. Commands and chat are put
    /// by, since they can come just before our role changes.
    pub(super) fn receive(&mut self, index: usize, log: Option<&Log>) -> Option<Message> {
        let link = self.net.links.get_mut(index)?;
        let takes_commands = log.is_some_and(|log| log.config.commands.is_some());
        loop {
            match link.receive()? {
                Message::Parcel(number, parcel) if takes_commands && self.reception.is_none() => {
                    let is_member = log.is_some_and(|log| log.last().member_ids.contains(&link.id));
                    link.peer.parcels.receive(number, parcel, is_member);
                }
                Message::Submit(submission) if takes_commands => {
                    let held = &mut link.peer.submissions;
                    if held.iter().map(|it| cost(&it.parcel)).sum::<usize>() <= 2 * BURST_BYTES {
                        held.push(submission);
                    }
                }
                Message::Chat(line) if link.peer.lines.len() < MAX_UNREAD_LINES => {
                    link.peer.lines.push(line)
                }
                message => return Some(message),
            }
        }
    }

    /// Sends `parcel` to a member that doesn't have it.
    pub(super) fn send_parcel(&mut self, to: PeerId, parcel: &Parcel) {
        let number = (self.net.link_mut(to))
            .and_then(|link| link.peer.parcels.number(parcel, link.peer.salt));
        if let Some(number) = number {
            self.send(to, Message::Parcel(number, parcel.clone()));
        }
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

    /// Notes each link's newest status, and shows it to `each` with the bytes of its rows, and the parcels that those can name.
    pub(super) fn read_statuses(
        &mut self,
        mut each: impl FnMut(PeerId, &Status, (&[u8], &Parcels)),
    ) {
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
                each(id, &status, (rows, &peer.parcels));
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

    pub fn send(&mut self, to: PeerId, message: Message) {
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
                Message::Parcel(_, parcel) | Message::Submit(Submission { parcel, .. })
                    if parcel.bytes.len() > MAX_SMALL_BYTES =>
                {
                    link.send_bulk(Bulk::new(&message))
                }
                _ => link.send(&message),
            }
        }
    }
}
