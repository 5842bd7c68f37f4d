//! A member's service to guests and carried peers: a snapshot, and the stable log as it grows.
//!
//! The member never waits for a guest. One that falls behind just has a longer way to go.

use std::time::Duration;

use samestep_core::Tick;

use crate::agreement::{Position, Reader, Segment};
use crate::clock;
use crate::identity::PeerId;
use crate::net::Bulk;
use crate::patch::{PageIndex, Patch};
use crate::room::history::History;
use crate::room::mesh::{HEARTBEAT, Mesh};
use crate::room::message::{Download, Follow, Message, Resume, Welcome};
use crate::room::status::Flag;

/// Spectators that one member serves. Guests who want a seat have as many places again, or one
/// for each seat of a wide room.
const MAX_FOLLOWERS: usize = 16;
/// No more is queued for a guest that has this much still to acknowledge.
const MAX_BACKLOG_BYTES: usize = 64 << 10;
/// A guest that was spared the spectators' delay and isn't seated by then is delayed after all.
const SEATING_TIME: Duration = Duration::from_secs(20);
const FOLLOWER_TIMEOUT: Duration = Duration::from_secs(2);
/// Guests that come within this time share one snapshot, so they can't keep us busy encoding.
const SNAPSHOT_LIFE: Duration = Duration::from_secs(1);
/// The same for a player, who has no use for a state of a tick that it has passed.
const FRESH_SNAPSHOT_LIFE: Duration = Duration::from_millis(100);
/// A guest that has missed more than this starts from a snapshot, and with a new recording.
const MAX_RESUMED_GAP: Duration = Duration::from_secs(120);

/// A point to start from, with the download that goes with it.
#[derive(Clone)]
struct Start {
    round: u32,
    tick: Tick,
    has_state: bool,
    download: Bulk,
}

enum Stage {
    /// Its start is held back until that is stable, and may be shown.
    Held(Start),
    Downloading(Position),
    /// It has been sent the log up to here.
    Fed(Position, Reader),
}

struct Follower {
    id: PeerId,
    wants_seat: bool,
    /// Until when it is fed without the spectators' delay.
    live_until: Duration,
    stage: Stage,
    sent_at: Duration,
    was_final: bool,
    /// When it was last sent a snapshot to skip ahead to.
    skipped_at: Option<Duration>,
}

#[derive(Default)]
pub(super) struct Feed {
    followers: Vec<Follower>,
    newest_start: Option<(Duration, Start)>,
    next_repair_at: Duration,
}

impl Feed {
    /// Answers the request of the guest `id`.
    pub fn accept(&mut self, id: PeerId, request: &Follow, history: &History, mesh: &mut Mesh) {
        let now = history.now;
        let is_asking = |link: &&crate::net::Link<_>| link.backlog() < MAX_BACKLOG_BYTES;
        let Some(key) = (mesh.net.link(id).filter(is_asking)).map(|link| link.contact.identity.key)
        else {
            return;
        };
        if self.followers.iter().any(|follower| follower.id == id) {
            return;
        }
        let rivals = (self.followers.iter())
            .filter(|rival| rival.wants_seat == request.wants_seat)
            .filter(|rival| !history.log.last().is_seated(rival.id))
            .filter_map(|rival| mesh.net.link(rival.id))
            .filter(|link| link.is_alive(now, FOLLOWER_TIMEOUT) && !link.is_closing());
        let seats = usize::from(history.terms.capacity) * usize::from(request.wants_seat);
        let has_place = rivals.count() < MAX_FOLLOWERS.max(seats)
            || history.log.last().epoch.keeps_seat_for(key);
        let is_ahead = |resume: Resume| resume.epoch_number > history.log.end().epoch;
        let stage = match request.resume.and_then(|resume| resumable(resume, history)) {
            _ if !has_place => None,
            _ if request.resume.is_some_and(is_ahead) => return mesh.send(id, Message::AskAgain),
            Some(from) => Some(Stage::Fed(from, Reader::NewFollower)),
            None => self.start(history, mesh).map(Stage::Held),
        };
        let Some(stage) = stage else {
            return mesh.send(id, Message::Crowded);
        };
        if let Stage::Fed(..) = stage {
            mesh.send(id, Message::Resumed);
        }
        tracing::debug!(guest = ?id, wants_seat = request.wants_seat, "serving a guest");
        let is_joining_now = request.wants_seat && history.has_seat_for(key);
        self.followers.push(Follower {
            id,
            wants_seat: request.wants_seat,
            live_until: now + SEATING_TIME * u32::from(is_joining_now),
            stage,
            sent_at: Duration::ZERO,
            was_final: false,
            skipped_at: None,
        });
    }

    /// Feeds the carried peers that name us in their statuses, from where their logs end.
    pub fn follow_carried(&mut self, history: &History, mesh: &Mesh) {
        let (segment, live_until) = (history.log.last(), history.now + FOLLOWER_TIMEOUT);
        for link in (segment.carried_ids.iter()).filter_map(|&id| mesh.net.link(id)) {
            let status = &link.peer.status;
            let known = self.followers.iter_mut().find(|it| it.id == link.id);
            // One that was seated as a guest learns so from its feed.
            if status.stance.is_carried() && status.carrier != Some(history.owner.id) {
                self.followers.retain(|follower| follower.id != link.id);
            } else if let Some(follower) = known {
                follower.live_until = live_until;
            } else if let Some(from) = history.log.locate(status.end)
                && status.stance.is_carried()
            {
                self.followers.push(Follower {
                    id: link.id,
                    wants_seat: true,
                    live_until,
                    stage: Stage::Fed(from, Reader::NewFollower),
                    sent_at: Duration::ZERO,
                    was_final: false,
                    skipped_at: None,
                });
            }
        }
    }

    /// Answers a player that can't keep up, or `has_diverged` on a tick and has these pages.
    pub fn send_snapshot(
        &mut self,
        id: PeerId,
        has_diverged: Option<(Tick, PageIndex)>,
        history: &History,
        mesh: &mut Mesh,
    ) {
        let is_asker = |follower: &&mut Follower| {
            follower.id == id
                && history.now < follower.live_until
                && matches!(follower.stage, Stage::Fed(..))
                && (follower.skipped_at).is_none_or(|at| history.now >= at + SNAPSHOT_LIFE / 2)
        };
        if history.in_round()
            && (mesh.net.link(id)).is_some_and(|link| link.backlog() < MAX_BACKLOG_BYTES)
            && let Some(follower) = self.followers.iter_mut().find(is_asker)
        {
            follower.skipped_at = Some(history.now);
            if let Some((tick, pages)) = has_diverged {
                let is_sent = self
                    .send_repair(id, (tick, &pages), history, mesh)
                    .is_some();
                // A paged state is too large to send whole to one who can ask again.
                if is_sent || !pages.is_empty() {
                    return;
                }
            }
            let is_stale = |(made_at, _): &mut (Duration, Start)| {
                history.now >= *made_at + FRESH_SNAPSHOT_LIFE
            };
            self.newest_start.take_if(is_stale);
            if let Some((start, link)) = self.start(history, mesh).zip(mesh.net.link_mut(id)) {
                link.send_bulk(start.download);
            }
        }
    }

    /// Sends the state of the bad `tick`, or our newest. `None` if it is too soon after the last.
    fn send_repair(
        &mut self,
        id: PeerId,
        (tick, pages): (Tick, &PageIndex),
        history: &History,
        mesh: &mut Mesh,
    ) -> Option<()> {
        if history.now < self.next_repair_at {
            return None;
        }
        let newest = history.timeline.as_ref()?.confirmed();
        let state = history.kept_state(tick).map_or(newest, |state| &**state);
        self.next_repair_at = history.now + FRESH_SNAPSHOT_LIFE;
        let mut patch = Patch::new(state, pages)?;
        (mesh.cheat.iter_mut()).for_each(|cheat| cheat.state(&mut patch.fresh));
        (mesh.net.link_mut(id)?).send_bulk(Bulk::new(&Message::Repair(patch)));
        Some(())
    }

    /// `None` if the state is too large to send.
    fn start(&mut self, history: &History, mesh: &mut Mesh) -> Option<Start> {
        let (round, has_state) = (history.round(), history.in_round());
        let is_current =
            |(_, start): &(_, Start)| (start.round, start.has_state) == (round, has_state);
        if let Some((_, start)) = self.newest_start.as_ref().filter(|start| is_current(start)) {
            return Some(start.clone());
        }
        let (mut tick, mut state) = (history.stable.tick, history.saved.clone());
        if let Some(timeline) = history.timeline.as_ref().filter(|_| has_state) {
            let mut snapshot = timeline.snapshot()?;
            (mesh.cheat.iter_mut()).for_each(|cheat| cheat.state(&mut snapshot.state));
            (tick, state) = (snapshot.tick, Some(snapshot.state));
        }
        let setup = history.first_setup.clone();
        let start = Start {
            round,
            tick,
            has_state,
            download: Bulk::new(&Message::Download(Download { setup, state })),
        };
        self.newest_start = Some((history.now, start.clone()));
        Some(start)
    }

    /// Sends each guest what has become stable, and is old enough for it to see.
    pub fn serve(&mut self, history: &History, mesh: &mut Mesh, is_leaving: bool) {
        let now = history.now;
        self.newest_start
            .take_if(|(made_at, _)| now >= *made_at + SNAPSHOT_LIFE);
        self.followers.retain_mut(|follower| {
            let Some(link) = mesh.net.link_mut(follower.id) else {
                return false;
            };
            link.is_fed = history.log.last().carried_ids.contains(&follower.id);
            // Until it knows of its seat, it may lose that again and need the feed to learn so.
            if history.log.last().rank_of(follower.id).is_some() {
                return !link.peer.status.stance.is_member();
            }
            let is_due = now >= follower.sent_at + HEARTBEAT
                || link.is_fed
                || is_leaving
                || !history.in_round();
            let is_served = follower.serve(is_due, history, mesh).is_some();
            if !is_served {
                // What it needs has been forgotten. It will ask again, for a snapshot.
                mesh.send(follower.id, Message::AskAgain);
            }
            is_served
        });
    }

    /// Turns away the guests whose snapshot hasn't gone out yet, because it has proved wrong.
    pub fn withdraw_snapshots(&mut self, mesh: &mut Mesh) {
        self.newest_start = None;
        let is_held = |follower: &mut Follower| matches!(follower.stage, Stage::Held(_));
        for follower in self.followers.extract_if(.., is_held) {
            mesh.send(follower.id, Message::AskAgain);
        }
    }

    pub fn followers(&self) -> impl Iterator<Item = PeerId> {
        self.followers.iter().map(|follower| follower.id)
    }

    pub fn serves(&self, id: PeerId) -> bool {
        self.wants_seat(id).is_some()
    }

    /// Whether the guest `id` wants a seat, if we feed it.
    pub fn wants_seat(&self, id: PeerId) -> Option<bool> {
        let follower = self.followers.iter().find(|follower| follower.id == id)?;
        Some(follower.wants_seat)
    }

    /// Whether every guest that is still there has all of the match.
    pub fn is_done(&self, mesh: &Mesh, now: Duration) -> bool {
        let mut links = (self.followers.iter()).filter_map(|follower| mesh.net.link(follower.id));
        links.all(|link| {
            link.peer.status.is(Flag::Done)
                || link.is_closing()
                || !link.is_alive(now, FOLLOWER_TIMEOUT)
        })
    }
}

impl Follower {
    fn serve(&mut self, is_due: bool, history: &History, mesh: &mut Mesh) -> Option<()> {
        let limit = match history.now < self.live_until {
            true => history.stable,
            false => delayed(history),
        };
        let backlog = |mesh: &Mesh| mesh.net.link(self.id).map_or(0, |link| link.backlog());
        match &self.stage {
            Stage::Held(start) => {
                let at = match start.has_state {
                    true => history.log.position(start.round, start.tick)?,
                    false => Some(history.stable)
                        .filter(|_| !history.in_round() && history.round() == start.round)?,
                };
                if at <= limit {
                    let welcome = Welcome {
                        terms: history.terms.clone(),
                        epoch: history.log.segment(at.epoch)?.epoch.clone(),
                        tick: at.tick,
                        mark: history.log.mark_at(at)?,
                        receipts: history.receipts.clone(),
                    };
                    mesh.send(self.id, Message::Welcome(welcome));
                    mesh.net
                        .link_mut(self.id)?
                        .send_bulk(start.download.clone());
                    self.stage = Stage::Downloading(at);
                }
            }
            // The log must not overtake the download, and the time for seating begins after it.
            &Stage::Downloading(at) => {
                if history.now < self.live_until {
                    self.live_until = history.now + SEATING_TIME;
                }
                if mesh.net.link(self.id)?.peer.status.is(Flag::Welcomed) {
                    self.stage = Stage::Fed(at, Reader::NewFollower);
                }
            }
            &Stage::Fed(mut sent, mut reader) => {
                let is_final = !history.in_round();
                let is_news = |sent, was_final: bool| {
                    sent < limit || (sent == limit && is_final && !was_final)
                };
                while is_due && is_news(sent, self.was_final) && backlog(mesh) < MAX_BACKLOG_BYTES {
                    let (slice, reached) = history.log.slice(sent, limit, reader)?;
                    if reached > sent {
                        reader = Reader::Follower;
                    }
                    let is_final = is_final && reached == limit;
                    mesh.send(self.id, Message::Feed { slice, is_final });
                    (sent, self.sent_at, self.was_final) = (reached, history.now, is_final);
                }
                self.stage = Stage::Fed(sent, reader);
            }
        }
        Some(())
    }
}

/// Where the feed can go on from a guest's own log.
fn resumable(resume: Resume, history: &History) -> Option<Position> {
    let from = history.log.locate(resume.end)?;
    let missed =
        |segment: &Segment| u64::from(segment.ticks.end().since(segment.start().max(from).tick));
    let gap: u64 = (history
        .log
        .segments()
        .filter(|segment| segment.end() > from))
    .map(missed)
    .sum();
    let allowed = clock::ticks(
        MAX_RESUMED_GAP + history.terms.spectator_delay(),
        history.tick_rate(),
    );
    (history.log.mark_at(from)?.inputs == resume.inputs && gap <= u64::from(allowed))
        .then_some(from)
}

/// The newest point that spectators may see. When a round is over, nothing is left to give away.
fn delayed(history: &History) -> Position {
    let delay = clock::ticks(history.terms.spectator_delay(), history.tick_rate());
    if delay == 0 || !history.in_round() {
        return history.stable;
    }
    let tick = history.stable.tick.0.checked_sub(delay).map(Tick);
    let visible = history.log.segments().rev().find_map(|segment| match tick {
        _ if segment.epoch.round < history.round() => Some(segment.end()),
        Some(tick) if segment.start().tick <= tick => Some(segment.at(tick)),
        _ => None,
    });
    let nothing = Position {
        epoch: Default::default(),
        tick: Tick(0),
    };
    visible.unwrap_or(nothing).min(history.stable)
}
