//! A peer's copy of the room's past: the log, how far it is simulated, and how far it is stable.
//!
//! A tick is *confirmed* once a peer has every input for it, and *stable* once every member has
//! confirmed it with the same digest. A peer that is dropped can lose confirmed ticks but never
//! stable ones, so recordings, spectators, roster notices and results take only those.

use std::sync::Arc;
use std::time::Duration;

use samestep_core::{Game, Presence, Seat, State, Tick};

use super::Context;
use super::archive::Archive;
use super::epoch::Epoch;
use super::log::{Log, Position, Segment};
use super::message::Welcome;
use super::terms::Terms;
use crate::notice::Notices;
use crate::replay::Header;
use crate::timeline::{Digest, Snapshot, Timeline};
use crate::{Error, Notice, RosterChange, RoundResult};

const KEYFRAME_SECONDS: u32 = 10;

pub(crate) struct History<G: Game> {
    pub terms: Terms,
    pub setup: Arc<G::Setup>,
    pub log: Log,
    /// Absent before the first round, and for a peer that came between two.
    pub timeline: Option<Timeline<G>>,
    /// Where the timeline is. After a snapshot this can be ahead of the log for a while.
    pub simulated: Position,
    pub stable: Position,
    /// The round of the timeline.
    round: u32,
    finished_round: u32,
    pub finished_at: Duration,
    /// Where this peer's log of the round begins, if not at the round's start.
    pub(super) origin: Option<Snapshot>,
    pub(super) archive: Archive,
}

impl<G: Game> History<G> {
    pub fn new(terms: Terms, epoch: Epoch, tick: Tick, digest: Digest) -> Result<Self, Error> {
        let setup = samestep_core::from_bytes(&terms.setup)
            .map_err(|_| Error::BadPeer("a malformed setup"))?;
        G::start(&setup, terms.seed(1))?;
        let round = epoch.round;
        let log = Log::new(epoch, tick, digest, G::Input::MAX_BYTES);
        let start = log.end();
        let setup = Arc::new(setup);
        Ok(Self {
            terms,
            setup,
            log,
            timeline: None,
            simulated: start,
            stable: start,
            round,
            finished_round: round,
            finished_at: Duration::ZERO,
            origin: None,
            archive: Archive::default(),
        })
    }

    /// Starts from a member's welcome, going on from the `earlier` history where that is possible.
    pub fn welcome(
        earlier: &mut Option<Self>,
        welcome: Welcome,
        cx: &mut Context<G>,
    ) -> Result<(), Error> {
        let Welcome {
            terms,
            resumes,
            epoch,
            tick,
            digest,
            snapshot,
        } = welcome;
        if earlier
            .as_ref()
            .is_some_and(|earlier| earlier.terms != terms)
        {
            return Err(Error::ConnectionLost);
        }
        let is_sound = terms.validate::<G>().is_ok()
            && epoch.is_valid(&terms)
            && (epoch.base..=terms.tick_limit).contains(&tick)
            && snapshot
                .as_ref()
                .is_none_or(|snapshot| snapshot.tick == tick && epoch.round > 0);
        if !is_sound {
            return Err(Error::BadPeer("an impossible welcome"));
        }
        let at = Position {
            epoch: epoch.number,
            tick,
        };
        if resumes && let Some(history) = earlier {
            return snapshot.map_or(Ok(()), |snapshot| history.restore(&snapshot, at, cx));
        }
        cx.recorder.close(&mut cx.notices);
        let mut history = Self::new(terms, epoch, tick, digest)?;
        if let Some(snapshot) = snapshot {
            history.timeline = earlier.as_mut().and_then(|earlier| earlier.timeline.take());
            history.begin_from(snapshot, cx)?;
        } else if history.round == history.terms.rounds {
            return Err(Error::MatchOver);
        }
        *earlier = Some(history);
        Ok(())
    }

    /// Begins in mid-round, with the state at the log's start.
    pub fn begin_from(&mut self, snapshot: Snapshot, cx: &mut Context<G>) -> Result<(), Error> {
        self.finished_round -= 1;
        self.restore(&snapshot, self.stable, cx)?;
        self.begin_recording(self.log.last(), Some(snapshot.clone()), cx);
        self.origin = Some(snapshot);
        self.announce_unless_seat_is_coming(cx);
        Ok(())
    }

    /// Takes over the majority's state of an earlier tick, and simulates the log from there again.
    /// Those ticks' events have been announced already, for better or worse.
    pub fn repair(&mut self, state: &Snapshot, cx: &mut Context<G>) -> Option<()> {
        let holds_it = |segment: &&Segment| {
            segment.epoch.round == self.round && segment.digest_at(state.tick).is_some()
        };
        let at = Position {
            tick: state.tick,
            ..self.log.segments().find(holds_it)?.start()
        };
        self.restore(state, at, cx).ok()?;
        self.log.set_digest(at, state.digest);
        let notices = std::mem::replace(&mut cx.notices, Notices::new());
        while self.simulated < self.log.end()
            && !self.is_over()
            && self.simulate(1, Tick(0), cx).is_ok()
        {}
        cx.notices = notices;
        // The wrong state may have played on past the round's true end.
        if self.is_over() && self.simulated.epoch == self.log.end().epoch {
            self.log.truncate(self.simulated);
        }
        (self.simulated == self.log.end()).then_some(())
    }

    /// Whether the confirmed state is the round's last.
    pub fn is_over(&self) -> bool {
        self.timeline.as_ref().is_none_or(Timeline::is_over)
    }

    fn restore(
        &mut self,
        snapshot: &Snapshot,
        at: Position,
        cx: &mut Context<G>,
    ) -> Result<(), Error> {
        let timeline = Timeline::resume(&self.setup, snapshot, self.terms.tick_limit);
        self.replace_timeline(
            timeline.map_err(|_| Error::BadPeer("a malformed state"))?,
            cx,
        );
        self.simulated = at;
        Ok(())
    }

    fn replace_timeline(&mut self, mut timeline: Timeline<G>, cx: &mut Context<G>) {
        if let Some(earlier) = &mut self.timeline {
            earlier.cancel_events(&mut cx.notices);
            timeline.succeed(earlier);
        }
        self.timeline = Some(timeline);
        self.archive.clear();
    }

    /// Takes back what the others may not have. The timeline stays to be looked at.
    pub fn rewind(&mut self, cx: &mut Context<G>) {
        self.log.truncate(self.stable);
        self.round = self.log.last().epoch.round;
        self.simulated = self.stable;
        if let Some(timeline) = &mut self.timeline {
            timeline.cancel_events(&mut cx.notices);
        }
    }

    /// The round that the timeline is in, or was last in.
    pub fn round(&self) -> u32 {
        self.round
    }

    /// Whether a round has begun here and its end is not yet stable.
    pub fn in_round(&self) -> bool {
        self.finished_round < self.round
    }

    pub fn has_ended(&self) -> bool {
        self.finished_round == self.terms.rounds
    }

    /// The first round needs all the expected peers. Later ones are played by whoever is left,
    /// except that nobody plays on alone for ever in a room that was meant for several.
    pub fn missing_peers(&self) -> usize {
        let last = self.log.last();
        let needed = match (last.epoch.round, self.terms.rounds) {
            (0, _) => self.terms.peers,
            (_, u32::MAX) => self.terms.peers.min(2),
            _ => 1,
        };
        usize::from(needed).saturating_sub(last.member_ids.len())
    }

    /// The segment that the timeline is in.
    pub fn current(&self) -> &Segment {
        self.log
            .segment(self.simulated.epoch)
            .unwrap_or(self.log.last())
    }

    /// Whether a guest with this peer's options would get a seat in the current round.
    pub fn has_seat_for(&self, cx: &Context<G>) -> bool {
        let is_kept = self.log.last().epoch.keeps_seat_for(cx.net.identity().key);
        cx.wants_seat && (G::JOIN_MID_ROUND || !self.in_round() || is_kept)
    }

    /// Simulates up to `max_ticks` of the log. States from `shown` on are prepared for the view.
    /// Stops at a tick whose digest is not the one in the log, puts ours there, and returns it.
    pub fn simulate(
        &mut self,
        mut max_ticks: u32,
        shown: Tick,
        cx: &mut Context<G>,
    ) -> Result<Option<Tick>, Error> {
        while let Some(segment) = self.log.segment(self.simulated.epoch) {
            if self.simulated == segment.end() && self.simulated < self.log.end() {
                self.enter_next_epoch(cx)?;
                continue;
            }
            let Some((row, logged)) = segment.entry(self.simulated.tick).filter(|_| max_ticks > 0)
            else {
                break;
            };
            max_ticks -= 1;
            self.simulated.tick += 1;
            if let Some(timeline) = &mut self.timeline {
                timeline.planted_fault = cx
                    .faults
                    .desync_at
                    .extract_if(.., |at| *at == self.simulated.tick)
                    .last();
                timeline.confirm(
                    &row,
                    &segment.roster,
                    self.simulated.tick >= shown,
                    &mut cx.notices,
                );
                let tick = self.simulated.tick;
                if segment.member_ids.len() > 1 && segment.member_ids.contains(&cx.net.id()) {
                    self.archive.keep(tick, timeline.view(0.0).confirmed());
                }
                if cx.options.has_keyframes
                    && tick.0.is_multiple_of(KEYFRAME_SECONDS * G::TICK_RATE)
                {
                    cx.recorder.offer_keyframe(timeline.snapshot());
                }
                if timeline.digest() != logged {
                    self.log.set_digest(self.simulated, timeline.digest());
                    return Ok(Some(tick));
                }
            }
        }
        Ok(None)
    }

    fn enter_next_epoch(&mut self, cx: &mut Context<G>) -> Result<(), Error> {
        let next = self
            .log
            .segment(self.simulated.epoch.next())
            .unwrap_or(self.log.last());
        let (start, round) = (next.start(), next.epoch.round);
        if round != self.round {
            // A round is only ever begun when the end of the one before is stable.
            self.settle(self.simulated, cx);
            let timeline =
                Timeline::start(&self.setup, self.terms.seed(round), self.terms.tick_limit)?;
            self.replace_timeline(timeline, cx);
            (self.round, self.simulated, self.origin) = (round, start, None);
            self.announce_unless_seat_is_coming(cx);
        }
        self.simulated = start;
        if let Some(timeline) = &self.timeline {
            self.log.set_digest(start, timeline.digest());
        }
        Ok(())
    }

    fn announce_unless_seat_is_coming(&self, cx: &mut Context<G>) {
        if !self.has_seat_for(cx) || self.current().member_ids.contains(&cx.net.id()) {
            self.announce(cx);
        }
    }

    /// Tells the program that the round has started, unless it knows.
    pub fn announce(&self, cx: &mut Context<G>) {
        if self.in_round() && cx.announced_round < self.round {
            cx.announced_round = self.round;
            cx.meter.start_round(cx.net.traffic());
            let seat = self.current().epoch.players_of(cx.net.id()).next();
            cx.notices.push(Notice::Started {
                round: self.round,
                tick: self.simulated.tick,
                seat,
            });
        }
    }

    /// Notes that the log is stable up to `to`, and records and announces what that settles.
    pub fn settle(&mut self, to: Position, cx: &mut Context<G>) {
        let to = to.min(self.simulated).min(self.log.end());
        while let Some(segment) = self.log.segment(self.stable.epoch) {
            while self.stable < to
                && let Some((row, digest)) = segment.entry(self.stable.tick)
            {
                cx.recorder.push_tick(&row, digest, &mut cx.notices);
                self.stable.tick += 1;
            }
            let is_at_end =
                |timeline: &&Timeline<G>| timeline.tick() == self.stable.tick && timeline.is_over();
            if self.in_round()
                && segment.epoch.round == self.round
                && let Some(timeline) = self.timeline.as_ref().filter(is_at_end)
            {
                self.finish(timeline, segment, cx);
                (self.finished_round, self.finished_at) = (self.round, cx.now);
            }
            let Some(next) = self
                .log
                .segment(self.stable.epoch.next())
                .filter(|_| self.stable < to)
            else {
                break;
            };
            self.stable = next.start();
            if next.epoch.round != segment.epoch.round {
                self.begin_recording(next, None, cx);
            } else if next.epoch.round > self.finished_round && next.roster != segment.roster {
                cx.recorder
                    .push_seating(&next.epoch.seating(), &mut cx.notices);
                Self::announce_roster(segment, next, cx);
            }
        }
        self.log.prune(self.stable.epoch);
        if self
            .log
            .segment(self.stable.epoch)
            .is_some_and(|segment| segment.epoch.round == self.round)
        {
            self.archive.forget_through(self.stable.tick);
        }
    }

    fn begin_recording(&self, segment: &Segment, snapshot: Option<Snapshot>, cx: &mut Context<G>) {
        let header = Header::new::<G>(&self.terms, segment.epoch.round, snapshot);
        cx.recorder
            .open(&header, &segment.epoch.seating(), &mut cx.notices);
    }

    fn announce_roster(before: &Segment, after: &Segment, cx: &mut Context<G>) {
        for seat in Seat::all().filter(|_| cx.announced_round == after.epoch.round) {
            let change = match (before.roster.presence(seat), after.roster.presence(seat)) {
                (was, is) if was == is => continue,
                (_, Presence::Empty) => RosterChange::Left,
                (_, Presence::Away) => RosterChange::Away,
                (Presence::Away, _) => RosterChange::Back,
                _ => RosterChange::Joined,
            };
            cx.notices.push(Notice::Roster {
                tick: after.epoch.base,
                seat,
                change,
            });
        }
    }

    fn finish(&self, timeline: &Timeline<G>, segment: &Segment, cx: &mut Context<G>) {
        self.announce(cx);
        let outcome = timeline.outcome(&segment.roster);
        cx.recorder.finish(&outcome, &mut cx.notices);
        cx.notices.push(Notice::Finished(RoundResult {
            round: self.round,
            is_last: self.round == self.terms.rounds,
            outcome,
            duration: cx.meter.round_time,
            stats: cx.meter.read(cx.net.traffic()),
        }));
    }
}
