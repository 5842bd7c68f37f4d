//! Who has quit a ranked round, and when that decides it.

use std::time::Duration;

use samestep_core::{Tick, WideSeat};

use crate::{Outcome, Player, RosterChange, clock};

/// If all players go silent within this time, the fault is likely the server's own.
const OUTAGE_SPREAD: Duration = Duration::from_secs(2);

#[derive(Clone, Copy)]
struct Absence {
    since: Tick,
    /// Otherwise the player went silent, and may come back.
    has_left: bool,
}

pub(super) struct Ranking {
    entrants: Vec<(Player, Option<Absence>)>,
    grace_ticks: u32,
    spread_ticks: u32,
}

impl Ranking {
    pub fn new(players: Vec<Player>, grace: Duration, tick_rate: u32) -> Self {
        Self {
            entrants: players.into_iter().map(|player| (player, None)).collect(),
            grace_ticks: clock::ticks(grace, tick_rate),
            spread_ticks: clock::ticks(OUTAGE_SPREAD, tick_rate),
        }
    }

    pub fn note(&mut self, since: Tick, seat: WideSeat, change: RosterChange) {
        if let Some((_, absence)) = self
            .entrants
            .iter_mut()
            .find(|(it, _)| it.wide_seat == seat)
        {
            let has_left = change == RosterChange::Left;
            *absence =
                (has_left || change == RosterChange::Away).then_some(Absence { since, has_left });
        }
    }

    fn absences(&self) -> impl Iterator<Item = Absence> + Clone {
        self.entrants.iter().filter_map(|(_, absence)| *absence)
    }

    /// Whether at most one is there, and nobody else is expected back. To quit while the other is
    /// away thus wins only if they stay away.
    pub fn is_decided(&self, now: Tick) -> bool {
        let is_final = |it: Absence| it.has_left || now.since(it.since) >= self.grace_ticks;
        self.entrants.len() > 1
            && self.absences().count() + 1 >= self.entrants.len()
            && self.absences().all(is_final)
    }

    /// Those who are gone have no score, unless all are and they were the last to go.
    pub fn scores(&self, outcome: &Outcome) -> Result<Vec<(String, Option<i32>)>, &'static str> {
        if self.entrants.len() < 2 {
            return Err("a ranked round takes two or more accounts");
        }
        let is_deserted = self.absences().count() == self.entrants.len();
        let last = self
            .absences()
            .map(|it| it.since)
            .max()
            .filter(|_| is_deserted);
        let was_cut_off = |it: Absence| {
            !it.has_left && last.is_some_and(|last| last.since(it.since) <= self.spread_ticks)
        };
        if is_deserted && self.absences().all(was_cut_off) {
            return Err("the server lost all players at once");
        }
        let placing = |(player, absence): &(Player, Option<Absence>)| {
            let score = outcome
                .wide_scores()
                .find(|&(seat, _)| seat == player.wide_seat);
            let has_stayed = absence.is_none_or(|it| Some(it.since) == last);
            (
                player.name.clone(),
                has_stayed.then(|| score.map_or(0, |(_, score)| score)),
            )
        };
        Ok(self.entrants.iter().map(placing).collect())
    }
}
