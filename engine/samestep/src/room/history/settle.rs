//! Records and announces what has become stable.

use samestep_core::{Tick, WideSeat};

use super::History;
use crate::agreement::{Position, Segment};
use crate::identity::SeatKey;
use crate::replay::{Format, Header};
use crate::room::outbox::Receipts;
use crate::room::output::Output;
use crate::rows::Row;
use crate::seating::{SeatHolder, Seating};
use crate::timeline::{AnyTimeline, Snapshot};
use crate::{Notice, RosterChange, RoundResult};

impl History {
    /// Notes that the log is stable up to `to`. An epoch is final as soon as it is certified.
    pub(in crate::room) fn settle(&mut self, to: Position, out: &mut Output) {
        let to = to.min(self.simulated);
        while let Some(segment) = self.log.segment(self.stable.epoch) {
            if self.in_round() && !std::mem::replace(&mut self.is_recording, true) {
                let header = self.header(self.origin.clone());
                let seating = recorded_seating(segment, out);
                (out.recorder).open(&header, &seating, &mut out.notices);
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
                self.note_commands(out);
                self.finish(timeline, segment, out);
                self.last_seating = Some(segment.epoch.seating());
                (self.finished_round, self.finished_at) = (self.round, self.now);
            }
            if let Some((row, digest)) = segment.ticks.entry(self.stable.tick) {
                if self.stable >= to {
                    break;
                }
                if self.in_round() {
                    out.recorder.push_tick(&row, digest, &mut out.notices);
                    out.readings.judge(self.round, self.stable.tick, &row);
                    note_receipts(&mut self.receipts, &row, segment);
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
            if self.in_round() && next.epoch.seating() != segment.epoch.seating() {
                let seating = recorded_seating(next, out);
                out.recorder.push_seating(&seating, &mut out.notices);
                announce_roster(segment, next, out);
            }
        }
        // A carried peer finds its desync a round trip after we took that tick for stable.
        let past = self.tick_rate() * u32::from(!self.log.last().carried_ids.is_empty());
        match self.log.last().member_ids.contains(&self.owner.id) {
            true => self.archive.forget_before(self.stable.tick, past),
            false => self.archive.forget_from(Tick(0)),
        }
        let oldest = (self.archive.oldest()).and_then(|tick| self.log.position(self.round, tick));
        self.log
            .prune(oldest.map_or(self.stable, |at| at.min(self.stable)).epoch);
    }

    /// Tells the outbox what has become of its commands.
    pub fn note_commands(&self, out: &mut Output) {
        let took = out
            .outbox
            .confirm((&self.current().epoch, self.simulated.tick), self.now);
        out.meter.stats.longest_command = out.meter.stats.longest_command.max(took);
        if let Some(stable) = self.log.segment(self.stable.epoch) {
            (out.outbox).settle(&self.receipts, &stable.epoch, self.finished_round);
        }
    }

    /// Notes the commands up to `tick`, which is to count as stable without being recorded.
    pub(super) fn pass_over(&mut self, tick: Tick) {
        for tick in (self.stable.tick.0..tick.0).map(Tick) {
            if let Some((row, segment)) = self.log.row(self.round, tick) {
                note_receipts(&mut self.receipts, &row, segment);
            }
        }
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

/// A stand-in's commands must not hide those of the player that it stands in for.
fn note_receipts(receipts: &mut Receipts, row: &Row, segment: &Segment) {
    for (seat, parcel) in &row.commands {
        if segment.epoch.seats[*seat]
            .as_ref()
            .is_some_and(|it| !it.holder.is_bot)
        {
            receipts[*seat] = Some(parcel.serial);
        }
    }
}

fn recorded_seating(segment: &Segment, out: &Output) -> Seating {
    let mut seating = segment.epoch.seating();
    let forget_key = |holder: &mut SeatHolder| holder.key = SeatKey::default();
    seating
        .values_mut()
        .filter(|_| !out.records_keys)
        .for_each(forget_key);
    seating
}

fn announce_roster(before: &Segment, after: &Segment, out: &mut Output) {
    for seat in WideSeat::all().filter(|_| out.announced_round == after.epoch.round) {
        let is_absent = |it: &Segment| {
            it.epoch.seats[seat]
                .as_ref()
                .map(|it| it.holder.is_absent())
        };
        let change = match (is_absent(before), is_absent(after)) {
            (was, is) if was == is => continue,
            (_, None) => RosterChange::Left,
            (_, Some(true)) => RosterChange::Away,
            (Some(true), _) => RosterChange::Back,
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
