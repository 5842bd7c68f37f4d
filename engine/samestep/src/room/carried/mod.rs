//! A player that is no member: it follows the log as a spectator does, sends its inputs to the
//! members, and predicts as anyone. Its carrier puts those inputs in the log if they are in time.
//!
//! Whatever goes wrong beyond a change of carrier, it rejoins as a guest.

mod members;
mod play;
mod repair;

use std::time::Duration;

use samestep_core::Tick;

use super::controls::Frame;
use super::handover::{Handover, InputQueue, Turn};
use super::history::History;
use super::mesh::{HEARTBEAT, Mesh, SLOW_HEARTBEAT};
use super::message::Message;
use super::output::Output;
use super::skip::Skip;
use super::status::{Check, Flag, Flags, Stance, Status};
use crate::agreement::gate::{self, Rejection};
use crate::agreement::{Addition, Slice};
use crate::identity::{Credentials, PeerId};
use crate::net::Interest;
use crate::{Error, Trouble, clock};
use members::Members;
use play::Play;
use repair::{Progress, Repair};

/// We ask to be a member again when nothing has gone wrong for this long. The members ask for more.
const CALM_TIME: Duration = Duration::from_secs(1);
/// A slow update is taken for the cause of whatever follows it within this time.
const AFTERMATH: Duration = Duration::from_secs(2);
/// From this round trip on, it is what the player feels most.
const FAR: Duration = Duration::from_millis(300);
/// After the round's end has come, how long we wait for the members to bear it out.
const SETTLING_TIME: Duration = Duration::from_secs(3);

pub(crate) struct Carried {
    members: Members,
    play: Play,
    skip: Skip,
    repair: Option<Repair>,
    /// Since when the round is over and we have been sent all of it.
    has_everything_since: Option<Duration>,
    trouble: Trouble,
    troubled_at: Duration,
    /// When inputs last came too late to count, or the view fell behind.
    suffered_at: Option<Duration>,
    pub has_left: bool,
}

impl Carried {
    /// Goes on in the log's last epoch, which carries us. A peer that was a member brings its
    /// `handover`.
    pub fn new(
        handover: Option<Handover>,
        history: &mut History,
        mesh: &mut Mesh,
        out: &mut Output,
    ) -> Self {
        tracing::info!(tick = history.log.end().tick.0, "carried from here on");
        let handover = handover.unwrap_or_else(|| {
            mesh.net.answer_knocks((history.rules.mark)());
            history.take_carried_seat(out);
            let end = history.log.end().tick;
            Handover {
                round: history.log.last().epoch.round,
                tick: end,
                countdown: Duration::ZERO,
                inputs: InputQueue::new(end, std::iter::empty()),
            }
        });
        let carrier = history.log.last().epoch.carrier_of(history.owner.id);
        let mut carried = Self {
            members: Members::new(carrier, history.terms.is_kept(), history.now),
            play: Play::new(handover, history),
            skip: Skip::default(),
            repair: None,
            has_everything_since: None,
            trouble: Trouble::Connection,
            troubled_at: history.now,
            suffered_at: None,
            has_left: false,
        };
        carried.enter(history, mesh);
        if let Some(donor) = out.doubted_donor.take() {
            (carried.members).distrust(donor, "digests that weren't ours", history.now);
        }
        carried.note_trouble(history, out);
        carried
    }

    /// Ends its part, to be a member.
    pub fn hand_over(&mut self) -> Handover {
        self.play.hand_over()
    }

    fn enter(&mut self, history: &History, mesh: &mut Mesh) {
        for link in &mut mesh.net.links {
            (link.interest, link.is_peripheral, link.is_fed) = (Interest::Passing, false, false);
        }
        self.members.enter(history, mesh);
        self.play.enter(history);
    }

    /// Where most are carried, only what the player can feel counts.
    pub fn trouble(&self, history: &History) -> Option<Trouble> {
        let is_usual = history.terms.is_kept() || history.log.last().is_crowded();
        let is_felt = self
            .suffered_at
            .is_some_and(|at| history.now < at + AFTERMATH);
        (!is_usual || is_felt).then_some(self.trouble)
    }

    /// Whether no member has been fit to feed us for a while.
    pub fn is_cut_off(&self, now: Duration) -> bool {
        self.members.is_cut_off(now) && self.has_everything_since.is_none()
    }

    pub fn fraction(&self, shown: Tick) -> f32 {
        self.play.fraction(shown)
    }

    pub fn donor(&self) -> Option<PeerId> {
        self.members.donor()
    }

    pub fn countdown(&self) -> Duration {
        self.play.countdown
    }

    pub fn update(
        &mut self,
        frame: &mut Frame<'_>,
        history: &mut History,
        mesh: &mut Mesh,
        out: &mut Output,
    ) -> Result<Turn, Error> {
        mesh.read_statuses(|id, status, _| self.members.note_status(id, status, history.now));
        if !self.has_left {
            let mut turn = self.play_part(frame, history, mesh, out)?;
            if let Some(repair) = self.repair.filter(|_| turn != Turn::Stays) {
                repair.abandon(history, out)?;
                turn = Turn::Lost;
            }
            if turn != Turn::Stays {
                return Ok(turn);
            }
        }
        self.transmit(history, mesh);
        Ok(Turn::Stays)
    }

    fn play_part(
        &mut self,
        frame: &mut Frame<'_>,
        history: &mut History,
        mesh: &mut Mesh,
        out: &mut Output,
    ) -> Result<Turn, Error> {
        let (turn, now) = (self.read_messages(history, mesh, out)?, history.now);
        if turn != Turn::Stays {
            return Ok(turn);
        }
        if let Some(carrier) = self.play.compare_with_log(history, out) {
            self.members
                .distrust(carrier, "it doesn't pass our inputs or commands on", now);
        }
        if history.round() == 0 && self.members.has_host_left(history, mesh) {
            return Err(Error::HostLeft);
        }
        let is_lost = self.members.update(history, mesh);
        let is_lost = match self.has_everything_since {
            _ if history.has_ended() => false,
            Some(since) if history.in_round() => {
                history.simulated == history.log.end() && now >= since + SETTLING_TIME
            }
            _ => is_lost,
        };
        if is_lost {
            return Ok(Turn::Dropped);
        }
        self.play.run_clock(frame, &self.members, history, mesh);
        if !self.follow_log(history, mesh, out)? {
            out.doubted_donor = self.members.donor();
            return Ok(Turn::Lost);
        }
        self.play
            .read_inputs(frame, &self.members, history, mesh, out);
        if self.repair.is_none() {
            self.play.predict(frame, history, out);
        }
        self.note_trouble(history, out);
        refer_guests(history, mesh);
        mesh.share_profile(|link| history.log.last().member_ids.contains(&link.id));
        Ok(Turn::Stays)
    }

    /// Simulates what we were fed, and takes for stable what the members bear out. Returns false if
    /// our state has left the log, and can't be repaired.
    fn follow_log(
        &mut self,
        history: &mut History,
        mesh: &mut Mesh,
        out: &mut Output,
    ) -> Result<bool, Error> {
        let (donor, since) = (self.members.donor(), history.now);
        if self.repair.is_none() {
            let due = out.steps.allow(history.backlog());
            let bad_tick = history.follow(due, history.simulated.tick + due, out)?;
            self.repair = bad_tick.map(|tick| Repair { tick, since });
        }
        let has_everything = self.has_everything_since.is_some();
        let borne_out = self.members.borne_out(has_everything, history, mesh);
        if let Some(repair) = self.repair.take() {
            self.skip.ask(donor, Some(repair.tick), history, mesh);
            match repair.update(borne_out, &mut self.skip, history, out)? {
                Progress::Waiting => {
                    self.repair = Some(repair);
                    return Ok(true);
                }
                Progress::Failed => return Ok(false),
                Progress::Done => self.play.enter(history),
            }
        } else if self.skip.update(donor, history, mesh, out) {
            self.play.enter(history);
        }
        if let Some(to) = borne_out {
            history.settle(to, out);
        }
        Ok(true)
    }

    fn note_trouble(&mut self, history: &History, out: &Output) {
        let (slow_at, is_behind, now) = (out.steps.slow_at, history.backlog() > 0, history.now);
        let is_slow = is_behind || slow_at.is_some_and(|at| now < at + AFTERMATH);
        let is_unsteady = self.play.is_missing_ticks() || self.members.is_donor_silent(now);
        self.trouble = match self.trouble {
            _ if is_slow => Trouble::Machine,
            _ if out.meter.stats.ping >= FAR => Trouble::Distance,
            _ if is_unsteady => Trouble::Connection,
            unchanged => unchanged,
        };
        let is_far_behind =
            history.backlog() > clock::ticks(FAR, history.tick_rate()) && out.steps.is_rationed();
        if is_unsteady || is_far_behind || out.meter.stats.ping >= FAR || slow_at == Some(now) {
            self.suffered_at = Some(now).filter(|_| history.in_round());
        }
        if is_unsteady || is_behind || slow_at == Some(now) {
            self.troubled_at = now;
        }
    }

    fn read_messages(
        &mut self,
        history: &mut History,
        mesh: &mut Mesh,
        out: &mut Output,
    ) -> Result<Turn, Error> {
        let (own, now) = (history.owner.id, history.now);
        for index in 0..mesh.net.links.len() {
            while let Some(message) = mesh.receive(index, Some(&history.log)) {
                let link = &mut mesh.net.links[index];
                let (id, is_donor) = (link.id, self.members.donor() == Some(link.id));
                let admit = |slice: &Slice| {
                    gate::admit::<Credentials>(&history.log, history.stable, None, slice)
                };
                let addition = match message {
                    Message::Profile(profile) => {
                        link.peer.profile = Some(profile);
                        None
                    }
                    Message::Statement(statement) => {
                        link.peer.keep_for_later(statement);
                        None
                    }
                    Message::Lobby(lobby) if is_donor => {
                        mesh.lobby = lobby;
                        None
                    }
                    Message::Download(download) if is_donor => {
                        self.skip.receive(download, history.rules);
                        None
                    }
                    Message::Repair(patch) if is_donor => {
                        self.skip.receive_repair(patch, history);
                        None
                    }
                    Message::Feed { slice, is_final } if is_donor => match admit(&slice) {
                        Ok(addition) if !leaves_branch(&addition, history) => {
                            self.members.note_feed(now);
                            self.has_everything_since = is_final.then_some(now);
                            Some(addition)
                        }
                        // A guest knows what to make of a split.
                        Ok(_) => return Ok(Turn::Dropped),
                        Err(Rejection::Stale) => None,
                        Err(_) => {
                            self.members.distrust(id, "a log that doesn't fit", now);
                            None
                        }
                    },
                    Message::Commit(slice) => admit(&slice).ok().filter(|addition| {
                        let last = addition.new_segments().last();
                        !leaves_branch(addition, history)
                            && last.is_some_and(|last| {
                                last.member_ids.contains(&own)
                                    && last.ticks.end() == last.epoch.base
                            })
                    }),
                    _ => None,
                };
                let Some(addition) = addition else { continue };
                let is_new_epoch = !addition.new_segments().is_empty();
                if !history.extend(addition, out)? {
                    return Ok(Turn::Lost);
                }
                if history.log.last().member_ids.contains(&own) {
                    return Ok(Turn::Changes);
                }
                if !history.log.last().carried_ids.contains(&own) {
                    return Ok(Turn::Dropped);
                }
                if is_new_epoch {
                    self.enter(history, mesh);
                }
            }
        }
        Ok(Turn::Stays)
    }

    fn transmit(&mut self, history: &History, mesh: &mut Mesh) {
        let (segment, now) = (history.log.last(), history.now);
        let (donor, carrier) = (
            self.members.donor(),
            segment.epoch.carrier_of(history.owner.id),
        );
        let common = Status {
            stance: match now >= self.troubled_at + CALM_TIME && self.repair.is_none() {
                true => Stance::Recovered,
                false => Stance::Carried,
            },
            flags: Flags::default().with(Flag::Done, history.has_ended()),
            in_match: history.match_id(),
            end: history.log.bookmark(segment.end()),
            epoch_number: segment.epoch.number,
            round: segment.epoch.round as u8,
            carrier: donor,
            ..Status::default()
        };
        let has_news = std::mem::take(&mut self.play.has_news);
        let cheat = &mut mesh.cheat;
        mesh.net.transmit(
            now,
            // The other members need our inputs only in case they come to carry us.
            |link| match Some(link.id) {
                id if id == carrier && has_news => Duration::ZERO,
                id if id != carrier && id != donor && segment.is_crowded() => SLOW_HEARTBEAT,
                _ => HEARTBEAT,
            },
            |link, bytes| {
                let mut status = Status {
                    check: Check::new(segment.ticks.last_mark(), link.peer.salt),
                    ..common
                };
                if segment.member_ids.contains(&link.id) {
                    self.play.address(&mut status, &link.peer.status);
                }
                (cheat.iter_mut()).for_each(|cheat| cheat.status(link.id, &mut status));
                status.write(bytes);
                self.play.write_rows(&status, bytes);
            },
        );
    }
}

/// Ours may be the only address that a newcomer has.
fn refer_guests(history: &History, mesh: &mut Mesh) {
    let segment = history.log.last();
    for link in &mut mesh.net.links {
        if !segment.is_seated(link.id)
            && link.is_alive(history.now, history.terms.drop_after())
            && link.peer.helped_from.replace(segment.id) != Some(segment.id)
        {
            link.send(&Message::Referral(segment.epoch.members.clone()));
        }
    }
}

fn leaves_branch(addition: &Addition, history: &History) -> bool {
    let branch = history.match_id().branch;
    (addition.new_segments().iter()).any(|segment| segment.epoch.branch != branch)
}
