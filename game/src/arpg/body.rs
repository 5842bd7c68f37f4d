//! What heroes and monsters have in common: a place, health, and a way to walk.

use samestep_core::{Fx, MAX_SEATS, Rng, Seat, State, Vec2, Wide};

use super::routes::Route;
use super::{Arpg, BOSS, MONSTERS, Setup, Team};
use crate::time::per_tick;

pub(super) const BODIES: usize = MAX_SEATS + MONSTERS;
/// Less than a patrol's step, so that a body that stands in a gateway can't block it.
const JOSTLE: Fx = Fx::ratio(1, 50);

/// A hero or a monster.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Who {
    /// The hero of this seat.
    Hero(Seat),
    /// The monster at this place in [`Arpg::monsters`].
    Monster(u8),
}

impl Who {
    /// Returns how far from its middle it can be hit.
    pub fn radius(self) -> Fx {
        match self {
            Self::Monster(BOSS) => Fx::ONE,
            _ => Fx::ratio(9, 20),
        }
    }

    pub(super) fn all() -> impl Iterator<Item = Self> {
        (Seat::all().map(Self::Hero)).chain((0..MONSTERS as u8).map(Self::Monster))
    }

    pub(super) fn index(self) -> usize {
        match self {
            Self::Hero(seat) => seat.index(),
            Self::Monster(index) => MAX_SEATS + usize::from(index),
        }
    }
}

/// The part of a hero or a monster that is on the field.
#[derive(State, Clone, Debug, Default, PartialEq, Eq)]
#[non_exhaustive]
pub struct Body {
    /// Its middle.
    pub position: Vec2,
    /// The unit vector that it looks along.
    pub facing: Vec2,
    /// At 0 it has fallen.
    pub health: u16,
    /// Ticks until it returns, once it has fallen.
    pub respawn_ticks: u16,
    /// Whether it stood in a foe's smoke in the last tick.
    pub is_slowed: bool,
    pub(super) route: Route,
}

impl Body {
    /// Returns whether it is on its feet.
    pub fn is_alive(&self) -> bool {
        self.health > 0
    }

    /// Returns the corners of the path that it has yet to walk, ending with the destination.
    pub fn path(&self) -> &[Vec2] {
        self.route.corners()
    }

    pub(super) fn is_within(&self, range: Fx, of: Vec2) -> bool {
        is_within(self.position, range, of)
    }

    pub(super) fn face(&mut self, way: Vec2) {
        if way != Vec2::ZERO {
            self.facing = way.with_length(Fx::ONE);
        }
    }

    pub(super) fn heal(&mut self, amount: u16, most: u16) {
        self.health = self.health.saturating_add(amount).min(most);
    }

    /// Heals this tick's share of `per_second`. The shares of a second add up to it exactly.
    pub(super) fn recover(&mut self, per_second: u16, most: u16, ticks_left: u32) {
        let until = |tick: u32| u32::from(per_second) * tick / 60;
        let tick = ticks_left % 60;
        self.heal((until(tick + 1) - until(tick)) as u16, most);
    }

    /// Counts down a fallen body's wait, and returns whether it is over.
    pub(super) fn is_due_back(&mut self) -> bool {
        self.respawn_ticks = self.respawn_ticks.saturating_sub(1);
        self.respawn_ticks == 0
    }

    pub(super) fn enter(&mut self, position: Vec2, health: u16) {
        (self.position, self.health, self.is_slowed) = (position, health, false);
        self.face(-position);
        self.route.clear();
    }

    /// How far it walks in this tick, if its `speed` is so many units a second.
    pub(super) fn stride(&self, speed: Fx, setup: &Setup) -> Fx {
        let lost = if self.is_slowed {
            setup.smoke_slowing
        } else {
            0
        };
        per_tick(speed * (100 - i32::from(lost)) / 100)
    }

    pub(super) fn walk(&mut self, way: Vec2, stride: Fx, setup: &Setup) {
        self.face(way);
        self.shift(self.facing * stride, setup);
    }

    pub(super) fn shift(&mut self, motion: Vec2, setup: &Setup) {
        self.position = setup.map.layout().slide(self.position, motion);
    }

    /// Walks on along the route. What is left of the stride at a corner is used beyond it.
    pub(super) fn follow_route(&mut self, mut stride: Fx, setup: &Setup) {
        while let Some(&corner) = self.path().first() {
            let way = corner - self.position;
            if !self.is_within(stride, corner) {
                return self.walk(way, stride, setup);
            }
            stride = (stride - way.length()).max(Fx::ZERO);
            self.shift(way, setup);
            self.route.pass_corner();
        }
    }
}

pub(super) fn is_within(point: Vec2, range: Fx, of: Vec2) -> bool {
    (point - of).length_squared() <= Wide::product(range, range)
}

impl Arpg {
    /// Returns the body of a hero who is playing, or of a monster.
    pub fn body(&self, who: Who) -> Option<&Body> {
        match who {
            Who::Hero(seat) => Some(&self.hero(seat)?.body),
            Who::Monster(index) => Some(&self.monsters.get(usize::from(index))?.body),
        }
    }

    /// Returns everyone who is on their feet.
    pub fn bodies(&self) -> impl Iterator<Item = (Who, &Body)> {
        Who::all().filter_map(|who| Some((who, self.body(who).filter(|body| body.is_alive())?)))
    }

    pub(super) fn living_body_mut(&mut self, who: Who) -> Option<&mut Body> {
        match who {
            Who::Hero(seat) => Some(&mut self.living_hero_mut(seat)?.body),
            Who::Monster(index) => {
                Some(&mut self.monsters[usize::from(index)].body).filter(|body| body.is_alive())
            }
        }
    }

    /// Monsters have no team.
    pub(super) fn team_of(&self, who: Who) -> Option<Team> {
        match who {
            Who::Hero(seat) => Some(self.hero(seat)?.team),
            Who::Monster(_) => None,
        }
    }

    /// Whichever of `candidates` is nearest to `point`. The tick's lot settles a tie.
    pub(super) fn nearest(
        &self,
        point: Vec2,
        candidates: impl Iterator<Item = (Who, Vec2)>,
    ) -> Option<(Who, Vec2)> {
        candidates
            .min_by_key(|&(who, at)| ((at - point).length_squared(), self.luck(who).next_u32()))
    }

    /// The nearest living hero that `is_eligible` accepts.
    pub(super) fn nearest_hero(
        &self,
        point: Vec2,
        is_eligible: impl Fn(&super::Hero) -> bool,
    ) -> Option<Seat> {
        let eligible = self.living_heroes().filter(|(_, hero)| is_eligible(hero));
        let places = eligible.map(|(seat, hero)| (Who::Hero(seat), hero.body.position));
        match self.nearest(point, places)? {
            (Who::Hero(seat), _) => Some(seat),
            (Who::Monster(_), _) => None,
        }
    }

    /// Random numbers of this tick for `who` alone, so that the order of asking doesn't matter.
    pub(super) fn luck(&self, who: Who) -> Rng {
        let scrambled = (who.index() as u64).wrapping_mul(0x9e37_79b9_7f4a_7c15);
        Rng::new(self.lot ^ scrambled)
    }

    /// Eases overlapping bodies apart, all from where they stood before any was moved.
    pub(super) fn part_crowds(&mut self, setup: &Setup) {
        let (mut crowd, mut count) = ([(Who::Monster(0), Vec2::ZERO, Fx::ZERO); BODIES], 0);
        for (who, body) in self.bodies() {
            crowd[count] = (who, body.position, who.radius());
            count += 1;
        }
        let mut pushes = [Vec2::ZERO; BODIES];
        for (index, &(one, here, radius)) in crowd[..count].iter().enumerate() {
            for &(other, there, other_radius) in &crowd[..index] {
                let room = radius + other_radius;
                if (here.x - there.x).abs() < room && is_within(here, room, there) {
                    let push = match here == there {
                        true => self.luck(one).angle().direction() * JOSTLE,
                        false => (here - there).with_length(JOSTLE),
                    };
                    pushes[one.index()] += push;
                    pushes[other.index()] -= push;
                }
            }
        }
        for &(who, ..) in &crowd[..count] {
            let push = pushes[who.index()];
            // The boss gives way to nobody.
            if push != Vec2::ZERO
                && who != Who::Monster(BOSS)
                && let Some(body) = self.living_body_mut(who)
            {
                body.shift(push.with_length(JOSTLE), setup);
            }
        }
    }
}
