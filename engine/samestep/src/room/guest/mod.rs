//! A peer without a seat: finds a member, follows its log, and applies for a seat if it wants one.

mod donor;
mod follow;
mod watch;

use std::time::Duration;

use samestep_core::Tick;

use super::handover::Turn;
use super::history::History;
use super::mesh::{HEARTBEAT, Mesh};
use super::message::Opening;
use super::output::Output;
use super::skip::Skip;
use super::status::{Check, Flag, Flags, Stance, Status};
use crate::agreement::gate::Sent;
use crate::agreement::{Keeping, timeout};
use crate::identity::{Contact, PeerId};
use crate::net::Interest;
use crate::probe::Search;
use crate::timeline::Rules;
use crate::token::Claim;
use crate::{Desync, Error, Notice};
use donor::{ATTEMPT_TIME, DONOR_TIMEOUT, Donor};
use watch::Watch;

/// How long an applicant tries to reach every member, before most of them will do.
const REACH_TIME: Duration = Duration::from_secs(2);

pub(crate) struct Guest {
    rules: &'static Rules,
    /// The time of the update that is running.
    now: Duration,
    wants_seat: bool,
    search: Search,
    donor: Option<Donor>,
    /// The members that we last knew of, at the addresses where we last reached them.
    known: Vec<Contact>,
    /// Members that failed or refused us. Others are tried first.
    tried: Vec<PeerId>,
    was_refused: bool,
    /// What was wrong with the last thing that a member sent, if we have had nothing good since.
    complaint: Option<Error>,
    watch: Watch,
    skip: Skip,
    /// Whether the timeline is a true state of the log.
    has_state: bool,
    /// The inputs that we sent before we were dropped.
    sent: Option<Sent>,
    began: Duration,
    attempt_began: Duration,
    /// When a member last served us.
    served_at: Duration,
    /// When no running peer was last seen holding our seat token.
    unrivalled_at: Duration,
    /// Since when we have been ready for a seat.
    applying_since: Option<Duration>,
    /// Every member that we knew has said goodbye.
    is_deserted: bool,
    /// The room that we ask a keeper to open, until it has.
    pub opening: Option<Opening>,
    pub has_left: bool,
}

impl Guest {
    pub fn new(rules: &'static Rules, wants_seat: bool, now: Duration) -> Self {
        Self {
            rules,
            now,
            wants_seat,
            search: Search::default(),
            donor: None,
            known: Vec::new(),
            tried: Vec::new(),
            was_refused: false,
            complaint: None,
            watch: Watch::new(rules.tick_rate()),
            skip: Skip::default(),
            has_state: false,
            sent: None,
            began: now,
            attempt_began: now,
            served_at: now,
            unrivalled_at: now,
            applying_since: None,
            is_deserted: false,
            opening: None,
            has_left: false,
        }
    }

    /// A player whose update ended with `turn`, on its way back in. A member tells what it has `sent`.
    pub fn returning(
        (turn, sent): (Turn, Option<Sent>),
        history: &mut History,
        mesh: &mut Mesh,
        out: &mut Output,
    ) -> Result<Self, Error> {
        tracing::info!(
            tick = history.stable.tick.0,
            "dropped from the match; rejoining"
        );
        out.notices.push(Notice::Dropped);
        let mut guest = Self::new(history.rules, true, history.now);
        guest.remember_members(history, mesh);
        guest.tried.extend(out.doubted_donor);
        // Whoever told us may have come after our time.
        let is_new_member = |status: &Status| {
            status.stance.is_member() && status.epoch_number > history.log.end().epoch
        };
        for link in mesh
            .net
            .links
            .iter()
            .filter(|link| is_new_member(&link.peer.status))
        {
            guest
                .known
                .retain(|known| known.identity != link.contact.identity);
            guest.known.insert(0, link.contact);
        }
        guest.has_state = match (&sent, turn) {
            // All that a carried peer has was fed to it as stable.
            (None, Turn::Dropped) => {
                history.mute(out);
                true
            }
            _ => history.rewind(out)? && turn == Turn::Dropped,
        };
        guest.sent = sent;
        mesh.net.start_afresh()?;
        Ok(guest)
    }

    pub fn is_following(&self) -> bool {
        self.is_deserted || self.is_welcomed()
    }

    pub fn donor(&self) -> Option<PeerId> {
        Some(self.donor.as_ref().filter(|donor| donor.is_welcomed)?.id)
    }

    fn is_welcomed(&self) -> bool {
        self.donor.as_ref().is_some_and(|donor| donor.is_welcomed)
    }

    pub fn fraction(&self) -> f32 {
        self.watch.fraction()
    }

    /// Returns whether the log's last epoch now has us as a member, or carries us.
    pub fn update(
        &mut self,
        (now, elapsed): (Duration, Duration),
        claim: &mut Claim,
        history: &mut Option<History>,
        mesh: &mut Mesh,
        out: &mut Output,
    ) -> Result<bool, Error> {
        self.now = now;
        mesh.read_statuses(|_, _, _| {});
        let mut stance = Stance::Guest;
        if !self.has_left {
            history
                .iter_mut()
                .for_each(|history| history.owner.id = mesh.net.id());
            if self.read_messages(claim, history, mesh, out)? {
                return Ok(true);
            }
            self.check_donor(history.as_ref(), mesh, out)?;
            if self.donor.is_none() {
                self.find_donor(claim, history.as_ref(), mesh)?;
            }
            if let Some(history) = history.as_mut().filter(|_| self.has_state) {
                if let Some(tick) = self.watch.run(elapsed, history, out)? {
                    self.recover(tick, history, mesh, out)?;
                } else {
                    let is_slow = out.steps.is_rationed() && history.can_carry();
                    if is_slow && history.expects_seat() && self.is_welcomed() {
                        let donor = self.donor.as_ref().map(|donor| donor.id);
                        self.skip.update(donor, history, mesh, out);
                    }
                    self.settle(history, mesh, out)?;
                    if self.wants_seat && self.is_welcomed() && !history.has_ended() {
                        stance = self.apply(is_slow, history, mesh)?;
                    }
                }
            }
        }
        self.transmit(stance, history.as_ref(), mesh);
        Ok(false)
    }

    fn transmit(&self, stance: Stance, history: Option<&History>, mesh: &mut Mesh) {
        let (mut status, mut mark) = (Status::default(), Default::default());
        if let Some(history) = history {
            let last = history.log.last();
            let is_done = self.watch.has_everything && last.epoch.round == history.terms.rounds;
            let is_done = is_done && self.has_state && !history.expects_seat();
            status.flags = (Flags::default().with(Flag::Done, is_done))
                .with(Flag::Welcomed, self.is_welcomed());
            (status.stance, status.end, mark) = (
                stance,
                history.log.bookmark(last.end()),
                last.ticks.last_mark(),
            );
        }
        mesh.net.transmit(
            self.now,
            |_| HEARTBEAT,
            |link, bytes| {
                status.check = Check::new(mark, link.peer.salt);
                status.write(bytes);
            },
        );
    }

    /// Takes the log as stable. One that is about to play does so only once other members than its
    /// donor have shown that they agree: by seating it, or by ending the round alike.
    fn settle(
        &mut self,
        history: &mut History,
        mesh: &mut Mesh,
        out: &mut Output,
    ) -> Result<(), Error> {
        if history.expects_seat() && history.in_round() {
            if !history.is_over() || history.simulated < history.log.end() {
                return Ok(());
            }
            let donor = self.donor.as_ref().map(|donor| donor.id);
            let others = (mesh.net.links.iter()).filter(|link| {
                Some(link.id) != donor
                    && history.log.last().member_ids.contains(&link.id)
                    && link.is_alive(self.now, DONOR_TIMEOUT)
                    && !link.peer.status.is(Flag::Repairing)
            });
            let agrees = |status: &Status| {
                let has_moved_on = status.round != history.round() as u8;
                has_moved_on
                    || (status.is(Flag::Finished) && status.end.tick != history.log.end().tick)
                    || status.check.matches(history.log.last().ticks.last_mark())
            };
            let (all, agreeing) = (
                others.clone().count(),
                others.filter(|link| agrees(&link.peer.status)).count(),
            );
            // With its donor, more than half.
            if 2 * (agreeing + 1) <= all + 1 {
                return Ok(());
            }
        }
        history.settle(history.simulated, out);
        Ok(())
    }

    fn remember_members(&mut self, history: &History, mesh: &Mesh) {
        let members = history.log.last().epoch.members.iter();
        let others = members.filter(|member| member.identity.key != history.owner.key);
        let last_seen = |member: &Contact| {
            let linked = mesh.net.links.iter().map(|link| &link.contact);
            let mut sightings = linked
                .chain(&self.known)
                .filter(|seen| seen.address.is_known());
            *sightings
                .find(|seen| seen.identity == member.identity)
                .unwrap_or(member)
        };
        self.known = others.map(last_seen).collect();
    }

    /// Asks for a new snapshot after our state has left the members'.
    fn recover(
        &mut self,
        tick: Tick,
        history: &mut History,
        mesh: &mut Mesh,
        out: &mut Output,
    ) -> Result<(), Error> {
        out.own_desync(Desync::at(tick), self.now)?;
        history.log.truncate(history.stable);
        (history.simulated, self.has_state) = (history.stable, false);
        self.drop_donor(mesh)
    }

    /// Links up with every member, and says whether we can be seated at once.
    fn apply(
        &mut self,
        is_slow: bool,
        history: &History,
        mesh: &mut Mesh,
    ) -> Result<Stance, Error> {
        let (epoch, key, now) = (&history.log.last().epoch, history.owner.key, self.now);
        let (taken, capacity) = (epoch.occupants().count(), history.terms.capacity);
        let (room, players) = (&epoch.arrangement, &mesh.profile().players);
        let is_expected = epoch.keeps_seat_for(key);
        if room.banned.contains(&key) {
            return Err(Error::Removed);
        }
        if room.is_locked && !is_expected {
            return Err(Error::Locked);
        }
        let is_full = match room.is_resuming() && !epoch.has_player_with(key) {
            true => (epoch.seats_for(
                mesh.net.identity(),
                players,
                epoch.open_seats(false, &history.log.config),
            ))
            .is_none(),
            false => !is_expected && taken + players.len() > usize::from(capacity),
        };
        if is_full {
            let taken = taken as u8;
            return Err(Error::Full { taken, capacity });
        }
        // After a restart, the room takes a moment to notice that our earlier self is gone.
        let donor = self
            .donor
            .as_ref()
            .and_then(|donor| mesh.net.link(donor.id));
        let all_is_well = donor.is_some_and(|donor| {
            let status = &donor.peer.status;
            status.stance == Stance::Member
                && !status.is(Flag::Suspicious)
                && status.end.epoch == history.log.last().id
        });
        if !epoch.has_player_with(key) || !all_is_well {
            self.unrivalled_at = now;
        } else if now >= self.unrivalled_at + timeout(epoch, &history.log.config) + ATTEMPT_TIME / 2
        {
            return Err(match history.terms.keeping {
                Keeping::Ranked => Error::Refused(
                    "your account is already playing in this room; close that game first".into(),
                ),
                _ => Error::SeatInUse,
            });
        }
        let mut reached = 0;
        for member in &self.known {
            reached += usize::from(mesh.net.connect(member, now).is_alive(now, DONOR_TIMEOUT));
        }
        mesh.share_profile(|link| link.interest == Interest::Active);
        if !history.expects_seat() || epoch.has_player_with(key) {
            self.applying_since = None;
            return Ok(Stance::Guest);
        }
        // A snapshot's digest is its donor's word. Only the tick after it shows that it is true.
        let is_unproven = !history.is_over()
            && !history.is_paused()
            && (history.origin.as_ref())
                .is_some_and(|origin| origin.tick == history.simulated.tick);
        let is_behind = history.simulated != history.log.end();
        let is_in_this_round = history.round() == epoch.round;
        if (is_behind && !(is_slow && is_in_this_round)) || is_unproven {
            return Ok(Stance::Guest);
        }
        let waited = now - *self.applying_since.get_or_insert(now);
        if waited >= ATTEMPT_TIME + timeout(epoch, &history.log.config) {
            tracing::debug!("not seated; asking another member");
            self.drop_donor(mesh)?;
            return Ok(Stance::Guest);
        }
        // A member that won't link up with us can't keep us out. Its inputs come through another.
        let reaches_enough = reached == self.known.len()
            || (2 * reached >= self.known.len() && waited >= REACH_TIME);
        Ok(match (reaches_enough, is_behind) {
            (false, _) => Stance::Guest,
            (true, false) => Stance::Applicant,
            (true, true) => Stance::SlowApplicant,
        })
    }
}
