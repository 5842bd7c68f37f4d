//! Who is in the match, on which team, and how heroes enter the field.

use samestep_core::{Fx, Presence, Seat, Step};

use super::{Arpg, Deed, Find, Hero, Setup, Team, Who};
use crate::time::ticks;

/// Heroes enter this far from the middle of their camp, which keeps them clear of its fire.
const ENTRY_RADIUS: Fx = Fx::ratio(6, 5);

impl Arpg {
    pub(super) fn seat_and_unseat_players(&mut self, step: &Step<'_, Self>) {
        for seat in Seat::all() {
            self.presences[seat] = step.presence(seat);
            if self.presences[seat] == Presence::Empty
                && let Some(hero) = self.heroes[seat].take()
            {
                let crystals = Find::Crystals(hero.crystals);
                self.drop_loot(crystals, hero.body.position, step.setup());
            }
        }
        // Those who picked a team go first, in the order of the seats, so that a bot's pick doesn't
        // crowd out a person's. The others even out the sides, in an order drawn by lot.
        while let Some(seat) = (step.players().map(|(seat, _)| seat))
            .filter(|&seat| self.heroes[seat].is_none())
            .min_by_key(|&seat| {
                (step.pick(seat) == 0).then(|| self.luck(Who::Hero(seat)).next_u32())
            })
        {
            let seated = self
                .presences
                .iter()
                .filter(|&&presence| presence != Presence::Empty);
            let half = seated.count().div_ceil(2);
            let team = match step.pick(seat) {
                1 if self.size(Team::Sun) < half => Team::Sun,
                2 if self.size(Team::Moon) < half => Team::Moon,
                _ => self.needier_team(),
            };
            self.heroes[seat] = Some(Hero::new(team));
        }
    }

    /// The smaller team, or else the one that is behind, or else either.
    fn needier_team(&mut self) -> Team {
        let first = Team::ALL[self.rng.below(2) as usize];
        let strength = |&team: &Team| (self.size(team), self.store(team));
        core::cmp::min_by_key(first, first.rival(), strength)
    }

    /// Those who are away count, since they keep their place.
    fn size(&self, team: Team) -> usize {
        self.heroes
            .iter()
            .flatten()
            .filter(|hero| hero.team == team)
            .count()
    }

    /// How many play for `team` and against it, if that earns it a handicap, or else one to one.
    pub(super) fn odds(&self, team: Team, setup: &Setup) -> (u32, u32) {
        let playing = |team| self.heroes().filter(|(_, hero)| hero.team == team).count() as u32;
        let (ours, theirs) = (playing(team), playing(team.rival()));
        if setup.handicap && (1..theirs).contains(&ours) {
            (ours, theirs)
        } else {
            (1, 1)
        }
    }

    pub(super) fn revive_heroes(&mut self, step: &mut Step<'_, Self>) {
        let setup = step.setup();
        for (seat, _) in step.players() {
            let Some(hero) = &mut self.heroes[seat] else {
                continue;
            };
            let timers = [&mut hero.sword_ticks, &mut hero.shield_ticks];
            for timer in hero.cooldowns.iter_mut().chain(timers) {
                *timer = timer.saturating_sub(1);
            }
            if !hero.body.is_alive() && hero.body.is_due_back() {
                let position = hero.team.camp() + self.rng.angle().direction() * ENTRY_RADIUS;
                hero.body.enter(position, setup.health);
                hero.shield_ticks = ticks(setup.shield);
                Deed::Entered(Who::Hero(seat)).announce(position, step);
            }
        }
    }
}
