//! The failure detector: which members are silent, and which keep us from playing.

use std::time::Duration;

use samestep_core::Game;

use super::Member;
use crate::Error;
use crate::agreement::{Observation, Ranks};
use crate::room::history::History;

impl<G: Game> Member<G> {
    /// Decides which members to give up on.
    pub(super) fn observe(
        &mut self,
        elapsed: Duration,
        history: &History<G>,
    ) -> Result<Observation, Error> {
        let (segment, now, timeout) = (history.log.last(), history.now, self.agreement.timeout());
        let played =
            Duration::from_secs(segment.ticks.end().since(self.confirmed.0).into()) / G::TICK_RATE;
        if !played.is_zero() {
            self.confirmed = (segment.ticks.end(), now);
        }
        let mut seen = Observation::default();
        for index in 0..self.remotes.len() {
            let remote = &self.remotes[index];
            let is_lacking = self.play.waits_for(remote.seats, history);
            let is_quiet = remote.silence >= timeout / 2;
            if (is_lacking || remote.pauses(&history.log))
                && !is_quiet
                && !self.agreement.is_frozen()
            {
                self.charge(index, elapsed, now);
            }
            let remote = &mut self.remotes[index];
            remote.credit(played);
            let only = Ranks::only(remote.rank);
            seen.failed |= only.filter(|_| remote.has_failed(now, timeout));
            seen.quiet |= only.filter(|_| is_quiet);
            seen.longest_rtt = seen.longest_rtt.max(remote.estimate.rtt());
        }
        // Until the first round the host is the meeting point, and nobody could stand in for it.
        if segment.epoch.round == 0 && (seen.failed | self.agreement.gone()).contains(0) {
            return Err(Error::HostLeft);
        }
        Ok(seen)
    }

    /// Holds it against a remote that we couldn't play for `time`.
    pub(super) fn charge(&mut self, index: usize, time: Duration, now: Duration) {
        let remote = &mut self.remotes[index];
        if remote.charge(time, self.agreement.timeout()) {
            tracing::debug!(rank = remote.rank, "a member holds up the match");
            remote.hold_ups.add(now);
            self.agreement.blame(remote.rank, now);
            if remote.hold_ups.are_too_many() {
                self.agreement
                    .convict(remote.id, "holding up the match again and again");
            }
        }
    }
}
