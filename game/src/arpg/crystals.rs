//! The resource: out of the mines, and into the camps.

use samestep_core::{Seat, State, Step};

use super::{Arpg, CAMP_RADIUS, Deed, Hero, MINE_REACH, MINES, Setup, Team};
use crate::time::ticks;

/// What a mine holds.
#[derive(State, Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct Mine {
    /// The crystals that can be dug now.
    pub crystals: u8,
    /// Whether heroes of both teams are at it, so that nobody digs.
    pub is_contested: bool,
    grown_ticks: u16,
    dug_ticks: u16,
}

impl Mine {
    pub(super) fn full(setup: &Setup) -> Self {
        Self {
            crystals: setup.mine_crystals,
            is_contested: false,
            grown_ticks: 0,
            dug_ticks: 0,
        }
    }
}

/// Counts a tick of work, or starts over if none is done. Returns whether the work is finished.
fn toil(done: &mut u16, is_working: bool, needed: u16) -> bool {
    let is_finished = is_working && *done >= needed - 1;
    *done = if is_working && !is_finished {
        *done + 1
    } else {
        0
    };
    is_finished
}

impl Arpg {
    pub(super) fn work_mines(&mut self, step: &mut Step<'_, Self>) {
        let setup = step.setup();
        for (index, place) in MINES.into_iter().enumerate() {
            let is_near = |hero: &Hero| hero.body.is_within(MINE_REACH, place);
            let digger = self.nearest_hero(place, is_near);
            let is_there =
                |team| (self.living_heroes()).any(|(_, hero)| hero.team == team && is_near(hero));
            let is_contested = digger.is_some() && Team::ALL.into_iter().all(is_there);
            let mine = &mut self.mines[index];
            mine.is_contested = is_contested;
            let has_room = mine.crystals < setup.mine_crystals;
            if toil(&mut mine.grown_ticks, has_room, ticks(setup.mine_growth)) {
                mine.crystals += 1;
            }
            let is_dug = digger.is_some() && !is_contested && mine.crystals > 0;
            if toil(&mut mine.dug_ticks, is_dug, ticks(setup.dig))
                && let Some(seat) = digger
                && let Some(hero) = &mut self.heroes[seat]
            {
                mine.crystals -= 1;
                hero.crystals = hero.crystals.saturating_add(1);
                Deed::Dug(seat).announce(place, step);
            }
        }
    }

    pub(super) fn rest_in_camp(&mut self, step: &mut Step<'_, Self>) {
        let (setup, ticks_left) = (step.setup(), self.ticks_left);
        for seat in Seat::all() {
            let is_home = |hero: &&mut Hero| hero.body.is_within(CAMP_RADIUS, hero.team.camp());
            let Some(hero) = self.living_hero_mut(seat).filter(is_home) else {
                continue;
            };
            (hero.body).recover(setup.camp_healing, setup.health, ticks_left);
            let (team, position) = (hero.team, hero.body.position);
            let carried = core::mem::take(&mut hero.crystals);
            if carried > 0 {
                let (ours, theirs) = self.odds(team, setup);
                let worth = u16::try_from(u32::from(carried) * theirs / ours).unwrap_or(u16::MAX);
                self.stores[team as usize] = self.store(team).saturating_add(worth);
                Deed::Delivered(team, worth).announce(position, step);
                self.grant_experience(seat, carried, step);
            }
        }
    }
}
