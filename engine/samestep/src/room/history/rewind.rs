//! Going on from another state: an earlier one after a lie, a drop or a desync, or a later one.

use samestep_core::Tick;

use super::History;
use crate::Error;
use crate::agreement::Addition;
use crate::digest::{Digest, StateBytes};
use crate::room::output::Output;
use crate::timeline::{AnyTimeline, SharedState, Snapshot};

impl History {
    /// Adds what passed the gate. Returns false if that takes back ticks that we have simulated, and
    /// we have no state from before them.
    pub(in crate::room) fn extend(
        &mut self,
        addition: Addition,
        out: &mut Output,
    ) -> Result<bool, Error> {
        let (was_last, tick) = (
            self.simulated.epoch == self.log.end().epoch,
            self.simulated.tick,
        );
        match self.log.extend(addition) {
            Some(taken_back) if was_last && taken_back < tick => {
                tracing::warn!(tick = taken_back.0, "confirmed ticks are taken back");
                self.go_back_to(taken_back, out)
            }
            _ => {
                // Ticks that were confirmed during a checkpoint have moved to the new epoch.
                let moved = self
                    .log
                    .position(self.round, tick)
                    .filter(|at| *at > self.simulated);
                self.simulated = moved.unwrap_or(self.simulated);
                Ok(true)
            }
        }
    }

    /// Takes back what the others may not have. Returns false if we have no state to go with the
    /// rest. No events are announced until this peer has its seat again.
    pub(in crate::room) fn rewind(&mut self, out: &mut Output) -> Result<bool, Error> {
        self.log.truncate(self.stable);
        let has_state = !self.in_round() || self.go_back_to(self.stable.tick, out)?;
        (self.simulated, self.undigested) = (self.stable, self.undigested.min(self.stable));
        self.mute(out);
        Ok(has_state)
    }

    /// Announces no more events until this peer has its seat again.
    pub(in crate::room) fn mute(&mut self, out: &mut Output) {
        self.muted_until = Tick(u32::MAX);
        if let Some(timeline) = &mut self.timeline {
            timeline.stop_predicting();
            timeline.cancel_events(&mut out.notices);
        }
    }

    /// Adds the epoch in which we are carried. It can end the last one before ticks that we have
    /// confirmed, and their events aren't announced again. Returns false if we have no state for it.
    pub(in crate::room) fn extend_as_carried(
        &mut self,
        addition: Addition,
        out: &mut Output,
    ) -> Result<bool, Error> {
        let announced = self.simulated.tick;
        if !self.extend(addition, out)? {
            return Ok(false);
        }
        (self.muted_until, self.undigested) = (announced, self.log.end());
        Ok(true)
    }

    /// The tick of the log, from the simulated one on, whose state has this `checksum`.
    pub(in crate::room) fn tick_with(&self, checksum: u64) -> Option<Tick> {
        ((self.simulated.tick.0.max(self.stable.tick.0 + 1)..).map(Tick))
            .take_while(|_| self.simulated > self.undigested)
            .map_while(|tick| Some((tick, self.digest_at(tick - 1)?, self.digest_at(tick)?)))
            .find(|(_, before, digest)| before.then(checksum) == *digest)
            .map(|(tick, ..)| tick)
    }

    /// Steps a state that has diverged on to `tick`, unheard, and returns it.
    pub(in crate::room) fn stray_to(&mut self, tick: Tick, out: &mut Output) -> Option<Snapshot> {
        let timeline = self.timeline.as_mut()?;
        timeline.cancel_events(&mut out.notices);
        while timeline.tick() < tick && !timeline.is_over() {
            let (row, segment) = self.log.row(self.round, timeline.tick())?;
            timeline.confirm(&row, &segment.roster, false, None);
        }
        timeline.snapshot()
    }

    /// Goes on from `state`, which is [that of `tick`](Self::tick_with).
    pub(in crate::room) fn skip_to(
        &mut self,
        tick: Tick,
        state: StateBytes,
        out: &mut Output,
    ) -> Option<()> {
        let digest = self.digest_at(tick)?;
        let snapshot = Snapshot {
            tick,
            digest,
            state,
        };
        let timeline = (self.rules.resume)(&self.setup, &snapshot, self.terms.tick_limit).ok()?;
        self.simulated = self.simulated.max(self.log.position(self.round, tick)?);
        self.replace_timeline(timeline, out);
        Some(())
    }

    fn go_back_to(&mut self, tick: Tick, out: &mut Output) -> Result<bool, Error> {
        let Some(timeline) = self.archived_timeline(tick) else {
            return Ok(false);
        };
        self.go_on_from(timeline, out)?;
        Ok(true)
    }

    /// Simulates the log again from `timeline`. Those ticks' events have been announced already,
    /// for better or worse.
    fn go_on_from(
        &mut self,
        timeline: Box<dyn AnyTimeline>,
        out: &mut Output,
    ) -> Result<(), Error> {
        let announced = self
            .timeline
            .as_ref()
            .map_or(Tick(0), |timeline| timeline.tick());
        let at = self.log.position(self.round, timeline.tick());
        self.simulated = at.expect("a state to go on from is of a tick in the log");
        self.replace_timeline(timeline, out);
        if let Some(timeline) = &mut self.timeline {
            (self.archive).keep(&mut **timeline);
        }
        let muted_until = self.muted_until;
        self.muted_until = muted_until.max(announced);
        let caught_up = self.catch_up(out);
        self.muted_until = muted_until;
        caught_up
    }

    /// Whether `state` leads from the `previous` digest to the certified `digest` of `tick`.
    pub(in crate::room) fn is_true_state(
        &self,
        (tick, digest): (Tick, Digest),
        (previous, state): &(Digest, StateBytes),
    ) -> bool {
        let is_true = |checksum| previous.then(checksum) == digest;
        self.log.position(self.round, tick).is_some()
            && self.rules.checksum(state).is_some_and(is_true)
    }

    /// Takes over a [true state](Self::is_true_state) of an earlier tick.
    pub(in crate::room) fn repair(
        &mut self,
        (tick, digest): (Tick, Digest),
        (previous, state): (Digest, StateBytes),
        out: &mut Output,
    ) -> Result<(), Error> {
        let snapshot = Snapshot {
            tick,
            digest,
            state,
        };
        let timeline = (self.rules.resume)(&self.setup, &snapshot, self.terms.tick_limit).ok();
        let (timeline, at) = (timeline.zip(self.log.position(self.round, tick)))
            .ok_or(Error::BadPeer("a malformed state"))?;
        if !self.is_recording || at <= self.stable || self.digest_at(tick - 1) != Some(previous) {
            self.pass_over(tick);
            // What came before can't be right either, so the recording begins anew.
            out.recorder.close(&mut out.notices);
            (self.origin, self.is_recording, self.stable) = (Some(snapshot), false, at);
            self.archive.forget_from(Tick(0));
        }
        self.log.set_digest(at, digest);
        self.go_on_from(timeline, out)
    }

    pub(in crate::room) fn digest_at(&self, tick: Tick) -> Option<Digest> {
        Some(
            self.log
                .mark_at(self.log.position(self.round, tick)?)?
                .digest,
        )
    }

    pub(in crate::room) fn kept_state(&self, tick: Tick) -> Option<&SharedState> {
        let (kept, state) = self.archive.at_or_before(tick)?;
        (kept == tick).then_some(state)
    }

    /// The state that we had on `tick`, if it is kept or can be simulated again.
    pub(in crate::room) fn state_at(&self, tick: Tick) -> Option<SharedState> {
        (self.kept_state(tick).cloned())
            .or_else(|| Some(self.simulate_again(tick, tick)?.keep_confirmed(None)))
    }

    /// Whether simulating from a stable state once more gives the digests that we have.
    pub(in crate::room) fn is_reproducible(&self) -> bool {
        let end = self
            .timeline
            .as_ref()
            .map_or(Tick(0), |timeline| timeline.tick());
        self.is_recording && self.simulate_again(self.stable.tick, end).is_some()
    }

    fn simulate_again(&self, from: Tick, to: Tick) -> Option<Box<dyn AnyTimeline>> {
        let mut timeline = self.archived_timeline(from)?;
        while timeline.tick() < to {
            let (row, segment) = self.log.row(self.round, timeline.tick())?;
            timeline.confirm(&row, &segment.roster, false, None);
        }
        (Some(timeline.digest()) == self.digest_at(to)).then_some(timeline)
    }

    /// The last kept state at or before `tick`.
    fn archived_timeline(&self, tick: Tick) -> Option<Box<dyn AnyTimeline>> {
        let (tick, state) = self.archive.at_or_before(tick)?;
        let (digest, limit) = (self.digest_at(tick)?, self.terms.tick_limit);
        Some((self.rules.go_on_from)(
            &self.setup,
            &**state,
            tick,
            digest,
            limit,
        ))
    }
}
