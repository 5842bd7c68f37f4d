//! A player who hops from perch to perch, after the crown or away with it. It knows no level.

use alloc::vec::Vec;

use samestep_core::{Bot, Fx, Rng, Seat, Vec2, WideSeat, fx};
use samestep_physics::Filter;

use super::scenery::layer;
use super::{Crown, Input, RADIUS, Setup, Tumble, Tumbler};

/// What a jump and a dash cover with some to spare.
const LEAP: Vec2 = Vec2::new(fx!(5.5), fx!(4.8));
const STRIKING_RANGE: Fx = fx!(2.8);
const TICKS_BETWEEN_CHOICES: u8 = 12;
const MAX_PERCHES_ABOVE_EACH_OTHER: usize = 12;

/// A place to stand. They are a tile apart.
struct Perch {
    at: Vec2,
    /// Grows while the bot lingers here or fails to get here, so that it gives up a dead end. In tiles.
    boredom: Fx,
}

/// The bot of [`Tumble`].
pub struct TumbleBot {
    rng: Rng,
    perches: Vec<Perch>,
    goal: Option<Vec2>,
    chose_at: Vec2,
    patience: u8,
    still_ticks: u8,
    /// For how much longer it holds the button, and how it steers meanwhile if that is a dash.
    press: (u8, Option<(i8, i8)>),
}

impl Bot<Tumble> for TumbleBot {
    fn new(seed: u64) -> Self {
        Self {
            rng: Rng::new(seed),
            perches: Vec::new(),
            goal: None,
            chose_at: Vec2::ZERO,
            patience: 0,
            still_ticks: 0,
            press: (0, None),
        }
    }

    fn play(&mut self, game: &Tumble, setup: &Setup, seat: Seat) -> Input {
        self.play_wide(game, setup, seat.into())
    }

    fn play_wide(&mut self, game: &Tumble, setup: &Setup, seat: WideSeat) -> Input {
        // The level may be another in the next round, which begins without tumblers.
        if game.tumblers().next().is_none() || self.perches.is_empty() {
            self.perches = perches(game, setup);
        }
        let input = game.tumbler(seat).and_then(|me| self.steer(game, seat, me));
        self.goal = self.goal.filter(|_| input.is_some());
        input.unwrap_or_default()
    }
}

impl TumbleBot {
    fn steer(&mut self, game: &Tumble, seat: WideSeat, me: Tumbler) -> Option<Input> {
        let body = game.world().body(me.body)?;
        let (at, velocity) = (body.position(), body.velocity());
        let is_still = velocity.length() < Fx::ONE;
        self.still_ticks = self.still_ticks.saturating_add(1) * u8::from(is_still);
        // Wedged under a seesaw, it has no footing, and must still think again.
        let stands = me.footing_ticks > 3 || self.still_ticks > TICKS_BETWEEN_CHOICES;
        self.patience = self.patience.saturating_sub(1);
        let is_lost = |goal: Vec2| {
            at.y - goal.y > if me.has_dash { LEAP.y } else { Fx::ONE } && velocity.y > Fx::ZERO
        };
        if stands && self.patience == 0 || self.goal.is_none_or(is_lost) {
            (self.goal, self.patience) =
                (self.choose(game, seat, at, stands), TICKS_BETWEEN_CHOICES);
        }
        let way = self.goal? - at;
        let x = sign(way.x - velocity.x / 7, fx!(0.3));
        let y = i8::from(stands && way.y > Fx::ONE && way.x.abs() < fx!(2));

        self.press.0 = self.press.0.saturating_sub(1);
        let prey = self.prey(game, seat, at).filter(|_| me.can_dash());
        if self.press.0 == 0 {
            let is_blocked = x != 0 && velocity.x.abs() < Fx::ONE && self.rng.chance(1, 6);
            let ahead = at + Vec2::X * i32::from(x);
            let is_gap = x != 0 && way.y < fx!(2) && ground_below(game, ahead, fx!(3)).is_none();
            let falls_short = !stands
                && me.can_dash()
                && velocity.y > fx!(-2)
                && way.y < fx!(0.3)
                && way.length() > fx!(0.8);
            self.press = match prey {
                Some(_) if stands => (3, None),
                Some(prey) => (
                    3,
                    Some((
                        sign(prey.x, prey.y.abs() / 2),
                        sign(prey.y, prey.x.abs() / 2),
                    )),
                ),
                None if stands && (way.y < fx!(-1.3) || is_gap) => (22, None),
                None if stands && is_blocked => (14, None),
                None if falls_short => (
                    3,
                    Some((sign(way.x, fx!(2)), sign(way.y.min(Fx::ZERO), fx!(0.1)))),
                ),
                None => (0, None),
            };
        }
        let (x, y) = self.press.1.unwrap_or((x, y));
        // The last tick of a press lets go, so that the next one counts.
        Some(Input {
            x,
            y,
            action: self.press.0 > 1,
        })
    }

    /// The way to a rival worth a dash. It hesitates, as a person would.
    fn prey(&mut self, game: &Tumble, seat: WideSeat, at: Vec2) -> Option<Vec2> {
        let is_open =
            |rival| rival != seat && game.tumbler(rival).is_some_and(|it| it.shield_ticks == 0);
        let near = game
            .places()
            .filter(|&(rival, place)| is_open(rival) && place.distance(at) < STRIKING_RANGE);
        let (rival, place) = near
            .min_by_key(|&(rival, place)| (game.crown != Crown::Worn(rival), place.distance(at)))?;
        let odds = if game.crown == Crown::Worn(rival) {
            9
        } else {
            70
        };
        (self.rng.chance(1, odds) && ground_below(game, place, fx!(12)).is_some())
            .then_some(place - at)
    }

    /// The best perch within one leap.
    fn choose(&mut self, game: &Tumble, seat: WideSeat, at: Vec2, stands: bool) -> Option<Vec2> {
        let crown = game.crown_position()?;
        let is_wanting = stands && crown.distance(at) > STRIKING_RANGE;
        let is_held_up = core::mem::replace(&mut self.chose_at, at).distance(at) < fx!(0.5);
        let tiresome = [Some(at), self.goal.filter(|_| is_held_up)];
        for perch in &mut self.perches {
            let is_near = |place: &Vec2| is_wanting && place.distance(perch.at) < fx!(2.5);
            let gain = tiresome.iter().flatten().any(is_near);
            perch.boredom = perch.boredom * fx!(0.97) + Fx::from_int(gain.into());
        }
        let cost = |perch: Vec2| match game.crown == Crown::Worn(seat) {
            _ if !stands => perch.distance(at + Vec2::Y * 3),
            true => {
                let rivals = game.places().filter(|&(rival, _)| rival != seat);
                -rivals
                    .map(|(_, place)| place.distance(perch))
                    .min()
                    .unwrap_or_default()
            }
            // Height is harder to gain than ground.
            false => (crown.x - perch.x).abs() + (crown.y - perch.y).abs() * fx!(1.5),
        };
        let is_in_reach = |perch: Vec2| {
            let (way, wall) = (perch - at, Filter::SOLID.layers(layer::GROUND));
            let over = Vec2::new(at.x, at.y.min(perch.y) - Fx::ONE);
            !stands
                || way.x.abs() <= LEAP.x
                    && -way.y <= LEAP.y - (way.x.abs() - fx!(3)).max(Fx::ZERO)
                    && [(at, over), (over, perch)]
                        .iter()
                        .all(|&(from, to)| game.world().cast_ray(from, to, wall).is_none())
        };
        let rng = &mut self.rng;
        let mut whim = |perch: &Perch| perch.boredom * i32::from(stands) + rng.next_fx() * fx!(1.5);
        let perches = self.perches.iter().filter(|it| is_in_reach(it.at));
        Some(perches.min_by_key(|it| cost(it.at) + whim(it))?.at)
    }
}

fn sign(value: Fx, dead_zone: Fx) -> i8 {
    i8::from(value > dead_zone) - i8::from(value < -dead_zone)
}

fn ground_below(game: &Tumble, from: Vec2, depth: Fx) -> Option<Vec2> {
    let hit = game.world().cast_ray(
        from,
        from + Vec2::Y * depth,
        Filter::SOLID.layers(layer::FIXED),
    )?;
    Some(hit.point)
}

/// Goes down through the level at each tile. A second hit on one body is its underside.
fn perches(game: &Tumble, setup: &Setup) -> Vec<Perch> {
    let (bounds, mut perches) = (setup.level.bounds().expanded(Fx::ONE), Vec::new());
    for column in 0..bounds.size().x.to_int() {
        let mut from = bounds.min + Vec2::X * (Fx::from_int(column) + fx!(0.5));
        let mut inside = None;
        for _ in 0..MAX_PERCHES_ABOVE_EACH_OTHER {
            let to = Vec2::new(from.x, bounds.max.y);
            let Some(hit) = game
                .world()
                .cast_ray(from, to, Filter::SOLID.layers(layer::FIXED))
            else {
                break;
            };
            if inside.take() != Some(hit.body) {
                inside = Some(hit.body);
                let (at, boredom) = (hit.point - Vec2::Y * RADIUS, Fx::ZERO);
                if hit.normal.y < fx!(-0.7) && !game.is_bumper(hit.body) {
                    perches.push(Perch { at, boredom });
                }
            }
            from = hit.point + Vec2::Y / 20;
        }
    }
    perches
}
