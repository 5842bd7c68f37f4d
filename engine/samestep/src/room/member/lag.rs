//! Which members to carry rather than wait for.
//!
//! Being carried is cheap and is soon undone, so this decides before the prediction window is used
//! up. It takes all the other members, which tell each other in their statuses.

use std::time::Duration;

use super::Member;
use super::remote::{Lag, Remote};
use crate::Netcode;
use crate::agreement::MAX_MEMBERS;
use crate::agreement::{Observation, Ranks};
use crate::clock;
use crate::room::history::History;
use crate::seats::SeatSet;

/// A member lags when its inputs are this much later than they should be. In rollback that is
/// 50 ms before we would have to stop.
const LATE: Duration = Duration::from_millis(150);
/// It shows a crash while our own clock stands still.
const SILENT: Duration = Duration::from_millis(300);
/// Or when its round trip is this much longer than that to a majority.
const FAR: Duration = Duration::from_millis(200);
/// It counts as lagging for this much longer, so that all come to the same view.
const HOLD: Duration = Duration::from_millis(200);
/// A member that has waited for a third needs this long to make up for the time.
const CATCHING_UP: Duration = Duration::from_millis(1500);

/// The round trip within which we reach a majority of this many `members`, if `remotes` are enough.
pub(super) fn majority_rtt(remotes: &[Remote], members: usize) -> Option<Duration> {
    let mut all = [Duration::ZERO; MAX_MEMBERS];
    let rtts = &mut all[..remotes.len()];
    (rtts.iter_mut().zip(remotes)).for_each(|(rtt, remote)| *rtt = remote.estimate.rtt());
    rtts.sort_unstable();
    rtts.get((members / 2).checked_sub(1)?).copied()
}

impl Member {
    pub(super) fn find_laggards(&mut self, seen: &mut Observation, history: &History) {
        let (segment, now) = (history.log.last(), history.now);
        let is_held_up = self.play.is_frozen
            || (self.remotes.iter()).any(|remote| self.play.is_far_behind(remote.seats));
        if self.play.is_stalled && is_held_up {
            self.held_up_at = Some(now);
        }
        let members = segment.member_ids.len();
        let applies = history.terms.carries && history.in_round() && members > 2;
        let Some(usual) = applies
            .then(|| majority_rtt(&self.remotes, members))
            .flatten()
        else {
            return (self.remotes.iter_mut()).for_each(|remote| remote.lag = None);
        };
        let trip = usual / 2 * u32::from(history.terms.netcode == Netcode::Rollback);
        let late_ticks = clock::ticks(trip + LATE, history.tick_rate()).max(2);
        for remote in &mut self.remotes {
            if remote.status.is_held_up {
                remote.waited_at = Some(now);
            }
        }
        let lags = |remote: &&Remote| {
            let players = segment.epoch.players_of(remote.id).collect();
            // A liar can make another late, by holding it up or by passing its inputs on slowly.
            let is_own_fault = remote.waited_at.is_none_or(|at| now >= at + CATCHING_UP)
                && segment.epoch.source(self.agreement.rank(), remote.rank) == remote.rank;
            !remote.is_closing
                && ((is_own_fault && self.play.lateness(players) >= late_ticks)
                    || remote.silence >= SILENT
                    || remote.estimate.rtt() >= usual + FAR)
        };
        let lagging: Ranks = (self.remotes.iter().filter(lags).map(|it| it.rank)).collect();
        if 2 * lagging.len() >= members {
            self.all_lagged_at = Some(now);
        }
        // After an outage of our own, links come back one by one.
        let is_calm = self.all_lagged_at.is_none_or(|at| now >= at + HOLD);
        for remote in &mut self.remotes {
            remote.lag = remote.lag.filter(|lag| is_calm && now < lag.seen_at + HOLD);
            if is_calm && lagging.contains(remote.rank) {
                remote.lag.get_or_insert(Lag::since(now)).seen_at = now;
            }
            seen.lagging |= Ranks::only(remote.rank).filter(|_| remote.lag.is_some());
        }
        let left_out = seen.lagging | seen.failed | self.agreement.gone();
        let witnesses = || (self.remotes.iter()).filter(|remote| !left_out.contains(remote.rank));
        seen.lagging_for_all = seen.lagging.filter(|rank| {
            let seat = segment.epoch.players_of(segment.member_ids[rank]).next();
            let agrees = |it: &Remote| seat.is_some_and(|seat| it.status.lagging.contains(seat));
            2 * (witnesses().count() + 1) > members && witnesses().all(agrees)
        });
    }

    /// For long enough that some status gets through with it.
    pub(super) fn is_held_up(&self, now: Duration) -> bool {
        self.held_up_at.is_some_and(|at| now < at + HOLD)
    }

    /// The seats of the players that lag, for our status.
    pub(super) fn lagging_seats(&self, history: &History) -> SeatSet {
        (self.remotes.iter().filter(|remote| remote.lag.is_some()))
            .flat_map(|remote| history.log.last().epoch.players_of(remote.id))
            .collect()
    }
}
