//! Records and announces what has become stable.

use samestep_core::{Presence, Tick, WideSeat};

use super::History;
use crate::agreement::{Position, Segment};
use crate::replay::{Format, Header};
use crate::room::output::Output;
use crate::timeline::{AnyTimeline, Snapshot};
use crate::{Notice, RosterChange, RoundResult};

impl History {
    /// Notes that the log is stable up to `to`. An epoch is final as soon as it is certified.
    pub(in crate::room) fn settle(&mut self, to: Position, out: &mut Output) {
        let to = to.min(self.simulated);
        while let Some(segment) = self.log.segment(self.stable.epoch) {
            if self.in_round() && !std::mem::replace(&mut self.is_recording, true) {
                let header = self.header(self.origin.clone());
                (out.recorder).open(&header, &segment.epoch.seating(), &mut out.notices);
            }
            // Several epochs can share a tick, and the scores depend on whose roster counts.
            let is_at_end = |timeline: &&dyn AnyTimeline| {
                timeline.tick() <= self.stable.tick
                    && timeline.is_over()
                    && (segment.epoch.is_forfeit || !timeline.is_forfeit())
            };
            if let Some(timeline) = self
                .timeline
                .as_deref()
                .filter(is_at_end)
                .filter(|_| self.in_round())
            {
                self.finish(timeline, segment, out);
                (self.finished_round, self.finished_at) = (self.round, self.now);
            }
            if let Some((row, digest)) = segment.ticks.entry(self.stable.tick) {
                if self.stable >= to {
                    break;
                }
                if self.in_round() {
                    out.recorder.push_tick(&row, digest, &mut out.notices);
                    out.readings.judge(self.round, self.stable.tick, &row);
                }
                self.stable.tick += 1;
                continue;
            }
            let is_reached =
                |next: &&Segment| next.start() <= self.simulated && next.epoch.round == self.round;
            let Some(next) = self
                .log
                .segment(self.stable.epoch.next())
                .filter(is_reached)
            else {
                break;
            };
            self.stable = next.start();
            if self.in_round() && next.roster != segment.roster {
                (out.recorder).push_seating(&next.epoch.seating(), &mut out.notices);
                announce_roster(segment, next, out);
            }
        }
        // A carried peer finds its desync a round trip after we took that tick for stable.
        let past = self.rules.tick_rate * u32::from(!self.log.last().carried_ids.is_empty());
        match self.log.last().member_ids.contains(&self.owner.id) {
            true => self.archive.forget_before(self.stable.tick, past),
            false => self.archive.forget_from(Tick(0)),
        }
        let oldest = (self.archive.oldest()).and_then(|tick| self.log.position(self.round, tick));
        self.log
            .prune(oldest.map_or(self.stable, |at| at.min(self.stable)).epoch);
    }

    pub(in crate::room) fn header(&self, origin: Option<Snapshot>) -> (Format, Header) {
        let (terms, round) = (&self.terms, self.round);
        let header = Header::new(
            self.rules,
            terms.tick_limit,
            terms.seed(round),
            &self.setup_bytes,
            origin,
        );
        (Format::of(self.rules), header)
    }

    fn finish(&self, timeline: &dyn AnyTimeline, segment: &Segment, out: &mut Output) {
        self.announce(out);
        let outcome = timeline.outcome(&segment.roster);
        tracing::info!(
            round = self.round,
            tick = outcome.ticks.0,
            checksum = outcome.checksum,
            "the round is over"
        );
        match timeline.is_forfeit() {
            true => out.recorder.close(&mut out.notices),
            false => out.recorder.finish(&outcome, &mut out.notices),
        }
        out.notices.push(Notice::Finished(RoundResult {
            round: self.round,
            is_last: self.round == self.terms.rounds,
            is_forfeit: timeline.is_forfeit(),
            outcome,
            duration: out.meter.round_time,
            stats: out.meter.read(),
        }));
    }
}

fn announce_roster(before: &Segment, after: &Segment, out: &mut Output) {
    for seat in WideSeat::all().filter(|_| out.announced_round == after.epoch.round) {
        let change = match (before.roster.presence(seat), after.roster.presence(seat)) {
            (was, is) if was == is => continue,
            (_, Presence::Empty) => RosterChange::Left,
            (_, Presence::Away) => RosterChange::Away,
            (Presence::Away, _) => RosterChange::Back,
            _ => RosterChange::Joined,
        };
        out.notices.push(Notice::Roster {
            tick: after.epoch.base,
            seat: seat.folded(),
            wide_seat: seat,
            change,
        });
    }
}
