//! The failure detector: which members are silent, and which keep us from playing.

use std::time::Duration;

use super::Member;
use crate::Error;
use crate::agreement::{Alibi, CutStep, Observation, Ranks};
use crate::desync::Strikes;
use crate::identity::SeatKey;
use crate::room::history::History;
use crate::room::mesh::Mesh;

/// A server that is asked four times a second is out of reach after this much silence.
const SERVER_TIMEOUT: Duration = Duration::from_millis(700);

/// Who has held up the match lately. It goes by the seat's key, so that coming back clears nothing.
#[derive(Default)]
pub(super) struct HoldUps(Vec<(SeatKey, Strikes)>);

impl HoldUps {
    fn add(&mut self, key: SeatKey, now: Duration) {
        let known = self.0.extract_if(.., |(known, _)| *known == key).next();
        let mut strikes = known.map(|(_, strikes)| strikes).unwrap_or_default();
        strikes.add(now);
        self.0.push((key, strikes));
    }

    /// Counts a lie as too many hold-ups. Let back at once, a liar would spoil the next cut too.
    pub fn strike_out(&mut self, key: SeatKey, now: Duration) {
        (0..=Strikes::MAX_REPAIRS).for_each(|_| self.add(key, now));
    }

    pub fn are_too_many(&self, key: SeatKey) -> bool {
        (self.0.iter()).any(|(known, strikes)| *known == key && strikes.are_too_many())
    }
}

impl Member {
    /// Decides which members to give up on.
    pub(super) fn observe(
        &mut self,
        elapsed: Duration,
        history: &History,
    ) -> Result<Observation, Error> {
        let (segment, now, timeout) = (history.log.last(), history.now, self.agreement.timeout());
        let played = Duration::from_secs(segment.ticks.end().since(self.confirmed.0).into())
            / history.tick_rate();
        if !played.is_zero() {
            self.confirmed = (segment.ticks.end(), now);
        }
        (self.hold_ups.0).retain_mut(|(_, strikes)| strikes.forget_old(now));
        let mut seen = Observation::default();
        for index in 0..self.remotes.len() {
            let remote = &self.remotes[index];
            let is_lacking = self.play.waits_for(remote.seats, history);
            let is_quiet = remote.silence >= timeout / 2;
            if (is_lacking || remote.pauses(&history.log))
                && !is_quiet
                && !self.agreement.is_frozen()
            {
                self.charge(index, elapsed, history);
            }
            let remote = &mut self.remotes[index];
            remote.credit(played);
            let only = Ranks::only(remote.rank);
            seen.failed |= only.filter(|_| remote.has_failed(now, timeout));
            seen.quiet |= only.filter(|_| is_quiet);
            seen.longest_rtt = seen.longest_rtt.max(remote.estimate.rtt());
        }
        // Until the first round the host is the meeting point, and nobody could stand in for it.
        // But if we have voted, that round may have begun already.
        let may_have_begun =
            self.agreement.is_locked() && self.agreement.step() != CutStep::Stranded;
        let is_host_lost = (seen.failed | self.agreement.gone()).contains(0);
        if segment.epoch.round == 0 && is_host_lost && !may_have_begun {
            return Err(Error::HostLeft);
        }
        Ok(seen)
    }

    /// What the room's server shows of who is still there, if there are two members.
    pub(super) fn alibi(&mut self, history: &History, mesh: &Mesh) -> Option<Alibi> {
        let (now, timeout) = (history.now, self.agreement.timeout());
        let has_slept = self.suspended.is_some_and(|(at, _)| at == now);
        if mesh.net.server_silence()? >= SERVER_TIMEOUT.min(timeout * 3 / 4) || has_slept {
            self.lost_server_at = Some(now);
        }
        let ([other], 1..) = (&self.remotes[..], history.round()) else {
            return None;
        };
        // The other needs as long to get through to us again.
        let was_in_reach = (self.lost_server_at).is_none_or(|at| now >= at + timeout);
        if other.silence >= timeout && was_in_reach {
            return Some(Alibi::Holds);
        }
        // Statuses that were under way can still have come after that.
        let is_unexplained = |at| other.in_step_at < at + timeout;
        self.lost_server_at
            .filter(|&at| is_unexplained(at))
            .map(|_| Alibi::Fails)
    }

    /// Holds it against a remote that we couldn't play for `time`.
    pub(super) fn charge(&mut self, index: usize, time: Duration, history: &History) {
        let (remote, now) = (&mut self.remotes[index], history.now);
        if remote.charge(time, self.agreement.timeout()) {
            tracing::debug!(rank = remote.rank, "a member holds up the match");
            let key = history.log.last().epoch.members[remote.rank].identity.key;
            self.hold_ups.add(key, now);
            self.agreement.blame(remote.rank, now);
            if self.hold_ups.are_too_many(key) {
                self.agreement
                    .shun(remote.id, "holding up the match again and again");
            }
        }
    }
}
