//! The room's protocol. docs/protocol.md describes it as a whole.
//!
//! A peer is a [`Guest`], which follows the log, or a [`Member`], which adds to it. The lobby, joins,
//! leaves, drops and rematches are all the same thing: a cut from one epoch to the next.

mod archive;
mod audit;
mod cut;
mod epoch;
mod feed;
mod guest;
mod history;
mod inquiry;
mod log;
mod member;
mod message;
mod pacing;
mod play;
mod report;
mod succession;
mod terms;
mod tracks;
mod watch;

use std::time::Duration;

use samestep_core::{Game, Tick};

use crate::desync::Strikes;
use crate::net::{Link, Network};
use crate::notice::Notices;
use crate::replay::Recorder;
use crate::stats::Meter;
use crate::{Options, SeatToken};
pub(crate) use cut::CutStep;
pub(crate) use epoch::Epoch;
pub(crate) use guest::Guest;
pub(crate) use history::History;
pub(crate) use member::{Member, Turn};
pub(crate) use message::Profile;
use message::{Message, Status};
pub(crate) use terms::{MAX_SETUP_BYTES, Terms};

/// How often a link that carries no inputs is kept alive.
const HEARTBEAT: Duration = Duration::from_millis(50);

/// What this peer knows about another. It lives and dies with their link.
#[derive(Default)]
pub(crate) struct Peer {
    pub profile: Option<Profile>,
    status: Status,
    /// The version of our profile that it has been sent.
    profile_sent: u32,
    /// Its request for our report. It can overtake the commit of the epoch that it is about.
    prepare: Option<log::Bookmark>,
    /// Present while both are members.
    fellow: Option<member::Fellow>,
    /// Present while we feed it the log.
    follower: Option<feed::Follower>,
    /// The epoch that we last told it it is not part of.
    told_dropped: Option<epoch::EpochId>,
    strikes: Strikes,
}

/// Mistakes that tests make a peer commit, to show that they are caught.
#[derive(Clone, Default)]
pub(crate) struct Faults {
    pub desync_at: Vec<Tick>,
    #[cfg(test)]
    pub ignores_quorum: bool,
    #[cfg(test)]
    pub ignores_reports: bool,
}

/// What outlives a peer's changes between guest and member.
pub(crate) struct Context<G: Game> {
    /// The protocol's time, in which long gaps between updates are shortened.
    pub now: Duration,
    pub net: Network<Peer>,
    pub options: Options<G>,
    pub token: SeatToken,
    pub wants_seat: bool,
    pub shows_predictions: bool,
    pub is_leaving: bool,
    pub profile: Profile,
    pub profile_version: u32,
    pub announced_round: u32,
    pub notices: Notices<G::Event>,
    pub recorder: Recorder,
    pub meter: Meter,
    pub strikes: Strikes,
    pub faults: Faults,
}

impl<G: Game> Context<G> {
    /// Sends our profile to the chosen peers, unless they have this version.
    fn share_profile(&mut self, chosen: impl Fn(&Link<Peer>) -> bool) {
        for link in &mut self.net.links {
            if chosen(link) && link.peer.profile_sent != self.profile_version {
                link.peer.profile_sent = self.profile_version;
                link.send(&Message::Profile(self.profile.clone()));
            }
        }
    }
}
