//! A peer's copy of the room's past: the log, how far it is simulated, and how far it is stable.
//!
//! A tick is *confirmed* once a peer has every input for it, and *stable* once the members are known
//! to have confirmed it alike. A peer that is dropped or lied to can lose confirmed ticks but never
//! stable ones, so recordings, spectators, roster notices and results take only those.

mod archive;
mod arrangement;
mod rewind;
mod settle;

use std::time::Duration;

use samestep_core::{Tick, WideSeat};

use super::outbox::Receipts;
use super::output::Output;
use super::terms::{SetupBytes, Terms};
use crate::agreement::{Epoch, Hash, Log, Mark, NewSetup, Pause, Position, Segment};
use crate::digest::StateBytes;
use crate::identity::{PeerId, SeatKey};
use crate::seating::Seating;

use crate::timeline::{AnySetup, AnyTimeline, Rules, Snapshot};
use crate::token::MatchId;
use crate::{Error, Notice};
use archive::Archive;

const KEYFRAME_SECONDS: u32 = 10;

/// The peer whose copy this is.
#[derive(Clone, Copy)]
pub(crate) struct Owner {
    pub id: PeerId,
    pub key: SeatKey,
    pub wants_seat: bool,
}

pub(crate) struct History {
    pub terms: Terms,
    pub rules: &'static Rules,
    /// That of the timeline's round.
    setup: AnySetup,
    setup_bytes: SetupBytes,
    /// The one that the terms name, and the host's last choice since then.
    pub(super) first_setup: SetupBytes,
    new_setup: Option<(NewSetup, Option<AnySetup>)>,
    /// The state of a saved match, until that goes on.
    pub(super) saved: Option<StateBytes>,
    /// With the time at which we came to it.
    pause: (Pause, Duration),
    pub(super) receipts: Receipts,
    /// Who sat where when the last round ended.
    last_seating: Option<Seating>,
    pub(super) owner: Owner,
    pub log: Log,
    /// Absent before the first round, and for a peer that came between two.
    pub timeline: Option<Box<dyn AnyTimeline>>,
    /// Where the timeline is. It stays on a round's last tick even if the log goes further.
    pub(super) simulated: Position,
    pub stable: Position,
    /// Up to here the log came from a cut, with no digests to check ours by.
    undigested: Position,
    /// The round of the timeline, and of the stable tick.
    round: u32,
    finished_round: u32,
    pub(super) finished_at: Duration,
    /// The time of the update that is running.
    pub now: Duration,
    /// Where this peer's log of the round begins, if not at the round's start.
    pub(super) origin: Option<Snapshot>,
    /// False until a tick after the origin is stable. Until then all rests on one member's word.
    is_recording: bool,
    /// The events of ticks before this one are not announced.
    muted_until: Tick,
    archive: Archive,
    /// Ticks on which a test has the state altered.
    pub planted_desyncs: Vec<Tick>,
}

impl History {
    /// A history that begins at `tick` of `epoch`, between rounds unless it is
    /// [given a state](Self::begin_from).
    pub fn new(
        rules: &'static Rules,
        (terms, first_setup): (Terms, SetupBytes),
        epoch: Epoch,
        (tick, mark): (Tick, Mark),
        owner: Owner,
    ) -> Result<Self, Error> {
        let is_sound = terms.validate(rules).is_ok()
            && (epoch.terms, terms.setup) == (Hash::of(&terms), Hash::of_bytes(&first_setup))
            && epoch.is_valid(&terms.config(rules))
            && (epoch.base..=terms.tick_limit).contains(&tick);
        if !is_sound {
            return Err(Error::BadPeer("an impossible welcome"));
        }
        let setup_bytes = (epoch.setup.as_ref())
            .map_or_else(|| first_setup.clone(), |it| it.iter().copied().collect());
        let setup =
            (rules.decode_setup)(&setup_bytes).ok_or(Error::BadPeer("a malformed setup"))?;
        (rules.check_setup)(&setup, terms.seed(1))?;
        let round = epoch.round;
        let log = Log::new(terms.config(rules), epoch, tick, mark);
        Ok(Self {
            terms,
            rules,
            setup,
            setup_bytes,
            first_setup,
            new_setup: None,
            saved: None,
            pause: Default::default(),
            receipts: Receipts::default(),
            last_seating: None,
            owner,
            timeline: None,
            simulated: log.end(),
            stable: log.end(),
            undigested: log.end(),
            log,
            round,
            finished_round: round,
            finished_at: Duration::ZERO,
            now: Duration::ZERO,
            origin: None,
            is_recording: false,
            muted_until: Tick(0),
            archive: Archive::default(),
            planted_desyncs: Vec::new(),
        })
    }

    /// Takes the state that the first round is to begin with, if the terms name one.
    pub fn hold_saved(&mut self, state: Option<StateBytes>) -> Result<(), Error> {
        let Some(point) = self.terms.saved else {
            return Ok(());
        };
        let is_true = |state: &StateBytes| {
            Hash::of_bytes(state) == point.state && self.rules.checksum(state).is_some()
        };
        self.saved = Some(
            state
                .filter(is_true)
                .ok_or(Error::BadPeer("a malformed saved match"))?,
        );
        Ok(())
    }

    /// Begins in mid-round, with the state at the log's start, in place of any `earlier` history.
    pub fn begin_from(
        &mut self,
        snapshot: Snapshot,
        earlier: Option<&mut Self>,
        out: &mut Output,
    ) -> Result<(), Error> {
        self.finished_round =
            (self.round.checked_sub(1)).ok_or(Error::BadPeer("a state too early"))?;
        let timeline = (self.rules.resume)(&self.setup, &snapshot, self.terms.tick_limit);
        let timeline = timeline.map_err(|_| Error::BadPeer("a malformed state"))?;
        out.recorder.close(&mut out.notices);
        self.timeline = earlier.and_then(|earlier| earlier.timeline.take());
        self.replace_timeline(timeline, out);
        self.origin = Some(snapshot);
        self.announce_unless_seat_is_coming(out);
        Ok(())
    }

    /// Whether the confirmed state is the round's last.
    pub(super) fn is_over(&self) -> bool {
        self.timeline
            .as_ref()
            .is_none_or(|timeline| timeline.is_over())
    }

    fn replace_timeline(&mut self, mut timeline: Box<dyn AnyTimeline>, out: &mut Output) {
        if let Some(earlier) = &mut self.timeline {
            earlier.cancel_events(&mut out.notices);
            timeline.succeed(&**earlier);
        }
        self.archive.forget_from(timeline.tick());
        self.timeline = Some(timeline);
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

    pub fn match_id(&self) -> MatchId {
        MatchId {
            room: self.terms.room,
            branch: self.log.last().epoch.branch,
        }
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
        let peers =
            last.member_ids.len() + last.carried_ids.len() - usize::from(self.terms.is_kept());
        let room = &last.epoch.arrangement;
        let missing = usize::from(needed).saturating_sub(peers + usize::from(room.added_bots));
        // A kept room begins no round before its first player has come.
        missing * usize::from(!room.is_locked) + usize::from(peers + missing == 0)
    }

    /// The segment that the timeline is in.
    pub fn current(&self) -> &Segment {
        (self.log.segment(self.simulated.epoch)).unwrap_or(self.log.last())
    }

    /// Whether a guest with `key` would get a seat without waiting for the next round.
    pub(super) fn has_seat_for(&self, key: SeatKey) -> bool {
        let is_kept = self.log.last().epoch.keeps_seat_for(key);
        self.log.config.joins_mid_round || !self.in_round() || is_kept
    }

    /// Whether another player could be carried now.
    pub(super) fn can_carry(&self) -> bool {
        self.terms.carries
            && self.in_round()
            && (self.log.last().member_ids.len() > 1 || self.terms.is_kept())
    }

    pub(super) fn expects_seat(&self) -> bool {
        self.owner.wants_seat && self.has_seat_for(self.owner.key)
    }

    /// The ticks of the log that are still to be simulated.
    pub(super) fn backlog(&self) -> u32 {
        let ahead = (self.log.segments().rev()).take_while(|it| it.end() > self.simulated);
        let ticks = ahead.map(|it| (it.end().tick).since(it.start().max(self.simulated).tick));
        ticks.fold(0, u32::saturating_add)
    }

    /// Simulates up to `max_ticks` of the log. States from `shown` on are prepared for the view.
    /// Stops at a tick whose digest is not the one in the log, and returns it.
    pub(super) fn follow(
        &mut self,
        mut max_ticks: u32,
        shown: Tick,
        out: &mut Output,
    ) -> Result<Option<Tick>, Error> {
        while let Some(segment) = self.log.segment(self.simulated.epoch) {
            if self.simulated == segment.end() && self.simulated < self.log.end() {
                self.enter_next_epoch(out)?;
                continue;
            }
            let entry = segment.ticks.entry(self.simulated.tick);
            let Some((row, logged)) = entry.filter(|_| max_ticks > 0) else {
                break;
            };
            max_ticks -= 1;
            self.simulated.tick += 1;
            let (tick, Some(timeline)) = (self.simulated.tick, &mut self.timeline) else {
                continue;
            };
            if !timeline.is_over() {
                timeline
                    .plant_fault((self.planted_desyncs.extract_if(.., |at| *at == tick)).last());
                let notices = (tick > self.muted_until).then_some(&mut out.notices);
                timeline.confirm(&row, &segment.roster, tick >= shown, notices);
                out.steps.spend(1);
                if segment.member_ids.len() + segment.carried_ids.len() > 1
                    && segment.member_ids.contains(&self.owner.id)
                {
                    self.archive.keep(&mut **timeline);
                }
                if out.has_keyframes
                    && tick
                        .0
                        .is_multiple_of(KEYFRAME_SECONDS * self.rules.tick_rate())
                {
                    let state = timeline.keep_confirmed(None);
                    out.recorder
                        .offer_keyframe((tick, timeline.digest()), state);
                }
            }
            if timeline.digest() != logged {
                if self.simulated > self.undigested {
                    return Ok(Some(tick));
                }
                self.log.set_digest(self.simulated, timeline.digest());
            }
        }
        Ok(None)
    }

    /// Simulates the whole log, as a member does. Its digests are its own, whatever it was sent.
    pub(super) fn simulate(&mut self, shown: Tick, out: &mut Output) -> Result<(), Error> {
        while let (Some(_), Some(timeline)) = (self.follow(u32::MAX, shown, out)?, &self.timeline) {
            self.log.set_digest(self.simulated, timeline.digest());
        }
        Ok(())
    }

    fn catch_up(&mut self, out: &mut Output) -> Result<(), Error> {
        self.simulate(self.log.end().tick, out)
    }

    /// Whether the events of the next tick would not be announced.
    pub(super) fn is_muted(&self) -> bool {
        self.simulated.tick < self.muted_until
    }

    /// Gets ready to be carried in the log's last epoch, however far behind the timeline is.
    pub(super) fn take_carried_seat(&mut self, out: &mut Output) {
        self.muted_until = self.log.end().tick;
        self.announce(out);
    }

    /// Gets ready to be a member of the log's last epoch.
    pub(super) fn take_seat(&mut self, out: &mut Output) -> Result<(), Error> {
        self.catch_up(out)?;
        self.muted_until = Tick(0);
        match &mut self.timeline {
            Some(timeline) if self.log.last().member_ids.len() > 1 => {
                (self.archive).keep(&mut **timeline);
            }
            _ => self.archive.forget_from(Tick(0)),
        }
        Ok(())
    }

    fn enter_next_epoch(&mut self, out: &mut Output) -> Result<(), Error> {
        let next = (self.log.segment(self.simulated.epoch.next())).unwrap_or(self.log.last());
        let (start, round) = (next.start(), next.epoch.round);
        let (begins_round, is_forfeit) = (round != self.round, next.epoch.is_forfeit);
        if begins_round {
            // A round is only ever begun when the end of the one before is stable.
            self.settle(self.simulated, out);
            self.simulated = start;
            let origin = self.begin_round(round, out)?;
            (self.round, self.finished_round, self.stable) = (round, round - 1, start);
            (self.origin, self.is_recording, self.muted_until) = (origin, false, Tick(0));
        }
        self.simulated = start;
        if let Some(timeline) = &mut self.timeline {
            self.log.set_digest(start, timeline.digest());
            if is_forfeit {
                timeline.forfeit(&mut out.notices);
            }
        }
        if begins_round {
            self.announce_unless_seat_is_coming(out);
            self.settle(start, out);
        }
        Ok(())
    }

    /// Returns the state that it begins with, if that was saved.
    fn begin_round(&mut self, round: u32, out: &mut Output) -> Result<Option<Snapshot>, Error> {
        self.note_arrangement();
        if let Some((bytes, decoded)) = &self.new_setup {
            self.setup = decoded.clone().ok_or(Error::BadPeer("a malformed setup"))?;
            self.setup_bytes = bytes.iter().copied().collect();
        }
        let limit = self.terms.tick_limit;
        let saved = self.saved.take().zip(self.terms.saved);
        let origin = saved.map(|(state, point)| Snapshot {
            tick: point.tick,
            digest: point.digest,
            state,
        });
        let timeline = match &origin {
            Some(origin) => (self.rules.resume)(&self.setup, origin, limit)
                .map_err(|_| Error::BadPeer("a malformed saved match"))?,
            None => (self.rules.start)(&self.setup, self.terms.seed(round), limit)?,
        };
        self.replace_timeline(timeline, out);
        Ok(origin)
    }

    fn announce_unless_seat_is_coming(&self, out: &mut Output) {
        if !self.expects_seat() || self.current().is_seated(self.owner.id) {
            self.announce(out);
        }
    }

    /// Tells the program that the round has started, unless it knows.
    pub(super) fn announce(&self, out: &mut Output) {
        if self.in_round() && out.announced_round < self.round {
            out.announced_round = self.round;
            out.meter.start_round();
            let wide_seat = [self.current(), self.log.last()]
                .iter()
                .filter(|segment| segment.epoch.round == self.round)
                .find_map(|segment| segment.epoch.players_of(self.owner.id).next());
            out.notices.push(Notice::Started {
                round: self.round,
                tick: self.simulated.tick,
                seat: wide_seat.map(WideSeat::folded),
                wide_seat,
            });
        }
    }
}
