//! A peer with a seat: reads the others' news, and takes its turn at each of a member's jobs.

use std::time::Duration;

use samestep_core::{Game, Tick};

use super::audit::{Audit, Claims};
use super::cut::{Cut, CutStep, Vote};
use super::epoch::{EpochId, EpochNumber};
use super::inquiry::Testimony;
use super::log::Slice;
use super::message::{MAX_STATE_MESSAGE_BYTES, Message, Ranks, Status};
use super::pacing::Lead;
use super::play::{Controls, Play};
use super::{Context, HEARTBEAT, History, Peer, feed};
use crate::net::{Interest, Link};
use crate::version::GameMark;
use crate::{Error, Notice};

/// Nothing waits on a silent peer before the first round, and a window may be slow to open.
const LOBBY_TIMEOUT: Duration = Duration::from_secs(5);
/// A member that talks but holds up the log for this many drop timeouts counts as silent.
const HOLD_UP_TIMEOUTS: u32 = 3;

/// What we know about another member.
#[derive(Default)]
pub(super) struct Fellow {
    pub rank: usize,
    /// The first tick for which it lacks our input.
    acked: Tick,
    pub lead: Lead,
    /// When it was last in the same epoch as we are, or we entered ours.
    pub in_step_at: Duration,
    /// A commit that has to wait for the one that we promised to take first.
    pub offer: Option<Slice>,
    pub claims: Claims,
    pub testimony: Testimony,
    pub vote: Vote,
}

/// How a member's update ended.
pub(crate) enum Turn {
    Stays,
    /// The others went on without it, or will have to.
    Dropped,
}

pub(crate) struct Member<G: Game> {
    play: Play<G>,
    cut: Cut,
    audit: Audit,
    rank: usize,
    silent: Ranks,
    /// The stable tick, and since when it has stood still for no other known reason.
    stuck: (Tick, Duration),
}

impl<G: Game> Member<G> {
    /// Becomes a member of the log's last epoch.
    pub fn new(history: &mut History<G>, cx: &mut Context<G>) -> Result<Self, Error> {
        cx.net.answer_knocks(GameMark::of::<G>());
        let mut member = Self {
            play: Play::new(0, Duration::ZERO),
            cut: Cut::default(),
            audit: Audit::default(),
            rank: 0,
            silent: Ranks::default(),
            stuck: Default::default(),
        };
        member.enter(history, cx)?;
        history.announce(cx);
        Ok(member)
    }

    fn enter(&mut self, history: &mut History<G>, cx: &mut Context<G>) -> Result<(), Error> {
        // Digests that differ from the ones we were sent come out when members compare theirs.
        while history
            .simulate(u32::MAX, history.log.end().tick, cx)?
            .is_some()
        {}
        let (segment, own) = (history.log.last(), cx.net.id());
        let is_new_round = self.play.round() != segment.epoch.round;
        if is_new_round {
            let is_at_start = history.log.end().tick <= Tick(1);
            let countdown = if is_at_start {
                history.terms.countdown()
            } else {
                Duration::ZERO
            };
            self.play = Play::new(segment.epoch.round, countdown);
        }
        self.play.enter(history, own);
        self.cut.enter();
        self.silent = Ranks::default();
        self.stuck = (history.stable.tick, cx.now);
        for link in cx
            .net
            .links
            .iter_mut()
            .filter(|link| !segment.member_ids.contains(&link.id))
        {
            let may_return = segment
                .epoch
                .occupants()
                .any(|(_, occupant)| occupant.owner == link.id);
            link.interest = if may_return {
                Interest::Dormant
            } else {
                Interest::Passing
            };
            link.peer.fellow = None;
        }
        for (rank, (contact, &id)) in segment
            .epoch
            .members
            .iter()
            .zip(&segment.member_ids)
            .enumerate()
        {
            if id == own {
                self.rank = rank;
                continue;
            }
            let link = cx.net.connect(contact, cx.now);
            link.message_limit = MAX_STATE_MESSAGE_BYTES;
            let peer = &mut link.peer;
            let fresh = Fellow {
                rank,
                acked: segment.epoch.base,
                in_step_at: cx.now,
                ..Fellow::default()
            };
            peer.follower = None;
            peer.fellow = Some(match peer.fellow.take().filter(|_| !is_new_round) {
                Some(known) => Fellow {
                    acked: known.acked,
                    lead: known.lead,
                    offer: known.offer,
                    testimony: known.testimony,
                    ..fresh
                },
                None => fresh,
            });
        }
        cx.token.claim.players = fellows(cx).map(|(link, _)| link.contact.address).collect();
        Ok(())
    }

    pub fn update(
        &mut self,
        elapsed: Duration,
        history: &mut History<G>,
        cx: &mut Context<G>,
        controls: Controls<'_, G>,
    ) -> Result<Turn, Error> {
        self.read_statuses(history, cx);
        if self.read_messages(history, cx) && !cx.is_leaving {
            return Ok(Turn::Dropped);
        }
        if !cx.is_leaving {
            self.find_silent(history, cx)?;
            let branch = history.log.last().epoch.branch;
            if !self.audit.is_open()
                && self
                    .cut
                    .update(self.rank, self.silent, self.play.tick, history, cx)
            {
                if history.log.last().epoch.branch != branch {
                    cx.notices.push(Notice::Split);
                }
                self.enter(history, cx)?;
            }
            self.play
                .run(elapsed, self.cut.is_frozen(), history, cx, controls)?;
            cx.share_profile(|link| link.peer.fellow.is_some());
        }
        let end = history.log.end();
        if !self.audit.update(history, cx)? {
            return Ok(Turn::Dropped);
        }
        if history.log.end() != end {
            self.play.enter(history, cx.net.id());
        }
        feed::serve(history, cx);
        tell_the_dropped(history, cx);
        self.transmit(history, cx);
        Ok(Turn::Stays)
    }

    pub fn fraction(&self, shown: Tick) -> f32 {
        self.play.fraction(shown)
    }

    pub fn countdown(&self) -> Duration {
        self.play.countdown
    }

    pub fn cut_step(&self) -> CutStep {
        self.cut.step()
    }

    fn read_statuses(&mut self, history: &History<G>, cx: &mut Context<G>) {
        for link in &mut cx.net.links {
            let (id, rtt) = (link.id, link.gauge.rtt());
            let Some((bytes, peer)) = link.take_status() else {
                continue;
            };
            let Some((status, rows)) = Status::read(bytes) else {
                continue;
            };
            peer.status = status;
            let Some(fellow) = &mut peer.fellow else {
                continue;
            };
            if status.stance.is_member() && status.end.epoch == history.log.last().id {
                fellow.in_step_at = cx.now;
            }
            if self.play.is_about_this_round(&status) {
                fellow.acked = status.ack;
                fellow.lead.add_sample(self.play.lead_of(&status, rtt));
                self.play.receive(id, &status, rows, history);
            }
        }
    }

    /// Returns whether we have been dropped.
    fn read_messages(&mut self, history: &History<G>, cx: &mut Context<G>) -> bool {
        let mut is_dropped = false;
        for index in 0..cx.net.links.len() {
            while let Some(message) = cx.net.links[index].receive() {
                let link = &mut cx.net.links[index];
                match (message, &mut link.peer.fellow) {
                    (Message::Profile(profile), _) => link.peer.profile = Some(profile),
                    (Message::Follow(request), None) => feed::accept(index, &request, history, cx),
                    (Message::Prepare(from), _) => link.peer.prepare = Some(from),
                    (Message::Report(slice), Some(fellow)) => {
                        fellow.vote.note_report(slice, history)
                    }
                    (Message::Commit(slice), Some(fellow)) => fellow.offer = Some(slice),
                    (Message::Evidence(evidence), Some(fellow)) => {
                        fellow.testimony.evidence = Some(evidence)
                    }
                    (Message::Exhibit(case, state), Some(fellow)) => {
                        fellow.testimony.exhibit = Some((case, state))
                    }
                    (Message::Dropped { id, number, branch }, Some(_)) => {
                        is_dropped |= supersedes(id, number, branch, history)
                    }
                    _ => {}
                }
            }
        }
        is_dropped
    }

    /// Decides which members to give up on.
    fn find_silent(&mut self, history: &History<G>, cx: &Context<G>) -> Result<(), Error> {
        let (epoch, timeout) = (&history.log.last().epoch, timeout(history));
        let all_is_well = |(link, _): (&Link<Peer>, _)| link.silence(cx.now) < timeout / 2;
        if self.stuck.0 != history.stable.tick
            || !history.in_round()
            || self.cut.step() != CutStep::Idle
            || self.audit.is_open()
            || !fellows(cx).all(all_is_well)
        {
            self.stuck = (history.stable.tick, cx.now);
        }
        let is_stuck = cx.now - self.stuck.1 >= timeout * HOLD_UP_TIMEOUTS;
        self.silent = Ranks::default();
        for (link, fellow) in fellows(cx) {
            let holds_up = || {
                self.play.waits_for(epoch.seats_of(link.id), history)
                    || fellow.claims.lag_behind(history)
            };
            if link.is_closing()
                || link.peer.strikes.are_too_many()
                || link.silence(cx.now) >= timeout
                || cx.now - fellow.in_step_at >= timeout * 3 / 2
                || (is_stuck && holds_up())
            {
                self.silent.insert(fellow.rank);
            }
        }
        // Until the first round the host is the meeting point, and nobody could stand in for it.
        if epoch.round == 0 && self.silent.contains(0) {
            return Err(Error::HostLeft);
        }
        Ok(())
    }

    fn transmit(&mut self, history: &History<G>, cx: &mut Context<G>) {
        let (segment, end) = (history.log.last(), history.log.end());
        let status = Status {
            stance: self.cut.stance(),
            end: history.log.bookmark(end),
            digest: segment.digest_at(end.tick).unwrap_or_default().short(),
            silent: self.silent,
            closed_cases: self.audit.closed_cases,
            round: segment.epoch.round as u8,
            ..Status::default()
        };
        // One packet a tick carries each new input. A stalled peer keeps nearly the same pace.
        let between_members = match std::mem::take(&mut self.play.has_news) {
            true => Duration::ZERO,
            false if history.in_round() || cx.is_leaving => {
                (Duration::from_millis(1250) / G::TICK_RATE).min(HEARTBEAT)
            }
            false => HEARTBEAT,
        };
        cx.net.transmit(
            cx.now,
            |link| {
                if link.peer.fellow.is_some() {
                    between_members
                } else {
                    HEARTBEAT
                }
            },
            |link, out| match &link.peer.fellow {
                Some(fellow) => {
                    self.play
                        .write(status, segment.epoch.seats_of(link.id), fellow.acked, out)
                }
                None => status.write(out),
            },
        );
    }
}

/// The links to the other members.
pub(super) fn fellows<G: Game>(
    cx: &Context<G>,
) -> impl Iterator<Item = (&Link<Peer>, &Fellow)> + Clone {
    cx.net
        .links
        .iter()
        .filter_map(|link| Some((link, link.peer.fellow.as_ref()?)))
}

pub(super) fn fellows_mut<G: Game>(cx: &mut Context<G>) -> impl Iterator<Item = &mut Fellow> {
    (cx.net.links.iter_mut()).filter_map(|link| link.peer.fellow.as_mut())
}

/// How long a member may be silent.
pub(super) fn timeout<G: Game>(history: &History<G>) -> Duration {
    let least = if history.log.last().epoch.round == 0 {
        LOBBY_TIMEOUT
    } else {
        Duration::ZERO
    };
    history.terms.drop_after().max(least)
}

/// Whether an established epoch that we are not part of has replaced our history.
fn supersedes<G: Game>(
    id: EpochId,
    number: EpochNumber,
    branch: u32,
    history: &History<G>,
) -> bool {
    let established = history
        .log
        .segment(history.stable.epoch)
        .map(|segment| &segment.epoch);
    established.is_some_and(|ours| branch == ours.branch && number > ours.number)
        && history.log.find(id).is_none()
}

fn tell_the_dropped<G: Game>(history: &History<G>, cx: &mut Context<G>) {
    let Some(established) = history.log.segment(history.stable.epoch) else {
        return;
    };
    let (id, epoch) = (established.id, &established.epoch);
    for link in &mut cx.net.links {
        let is_outsider = link.peer.fellow.is_none() && !established.member_ids.contains(&link.id);
        if is_outsider
            && link.peer.status.stance.is_member()
            && link.peer.told_dropped != Some(id)
            && link.is_alive(cx.now, timeout(history))
            && !link.is_closing()
        {
            link.peer.told_dropped = Some(id);
            link.send(&Message::Dropped {
                id,
                number: epoch.number,
                branch: epoch.branch,
            });
        }
    }
}
