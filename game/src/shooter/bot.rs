//! A computer player.

use samestep_core::{Bot, Circle, Fx, Game, Rng, Seat, Vec2};

use super::{Body, Input, Setup, Shooter};

/// How far ahead the bot looks for rocks that would hit it.
const FORESIGHT_TICKS: i32 = 30;

/// Ticks from one decision to the next.
const REACTION_TICKS: i32 = 6;

/// The input delay that the bot reckons with. Without that, it would dither under a falling rock.
const DELAY_TICKS: i32 = 3;

/// The bot makes no slips for this long.
const FRESH_TICKS: u32 = 60 * Shooter::TICK_RATE;

/// After that it lets go of its keys ever more often, and this much later it always does. The rocks
/// never get harder, so bots that didn't tire could keep a game going for ever.
const TIRING_TICKS: u32 = 120 * Shooter::TICK_RATE;

/// Dodges rocks first, then catches power-ups, and otherwise lines up a shot.
///
/// It holds its keys between decisions, so other peers can predict it.
#[derive(Clone, Debug)]
pub struct ShooterBot {
    rng: Rng,
    held: Input,
    hold_ticks: i32,
}

impl Bot<Shooter> for ShooterBot {
    fn new(seed: u64) -> Self {
        Self {
            rng: Rng::new(seed),
            held: Input::default(),
            hold_ticks: 0,
        }
    }

    fn play(&mut self, game: &Shooter, setup: &Setup, seat: Seat) -> Input {
        let Some(ship) = game.ship(seat).filter(|ship| ship.is_flying()) else {
            self.hold_ticks = 0;
            return Input::default();
        };
        if self.hold_ticks == 0 {
            // Bots that decide in unison would end up flying as one.
            self.hold_ticks = REACTION_TICKS + self.rng.between(-1, 1);
            let tiredness = game.ticks().saturating_sub(FRESH_TICKS);
            self.held = if self.rng.chance(tiredness, TIRING_TICKS) {
                Input::default()
            } else {
                let mut me = ship.body;
                me.position = setup.berth(me.position.x + me.velocity.x * DELAY_TICKS);
                let steer = choose_steer(game, setup, me);
                Input { steer, fire: true }
            };
        }
        self.hold_ticks -= 1;
        self.held
    }
}

/// The safest way to go, and among equally safe ones the way to the goal.
fn choose_steer(game: &Shooter, setup: &Setup, me: Body) -> i8 {
    let goal = goal(game, setup, me);
    let cost = |&steer: &i8| {
        let place_after =
            |ticks: i32| setup.berth(me.position.x + setup.ship_speed * (ticks * i32::from(steer)));
        let miss = (place_after(REACTION_TICKS).x - goal).abs();
        (danger(game, me, place_after), miss)
    };
    // The first of equals wins, so it stands still unless moving is better.
    [0, -1, 1].into_iter().min_by_key(cost).unwrap_or(0)
}

/// Adds up the coming moments in which a rock would be too close. Early ones weigh more.
fn danger(game: &Shooter, me: Body, place_after: impl Fn(i32) -> Vec2) -> i32 {
    let is_too_close = |&ticks: &i32| {
        // The margin covers another delay than expected, and the ticks that are skipped.
        let hull = Circle::new(place_after(ticks), me.radius * Fx::ratio(7, 4));
        let mut rocks = game.rocks().iter().map(|rock| rock.body);
        rocks.any(|rock| {
            hull.overlaps(Circle::new(
                rock.position + rock.velocity * ticks,
                rock.radius,
            ))
        })
    };
    let moments = (3..FORESIGHT_TICKS).step_by(3).filter(is_too_close);
    moments.map(|ticks| FORESIGHT_TICKS - ticks).sum()
}

/// The x of the lowest power-up within reach, or else of the nearest spot to shoot a rock from.
fn goal(game: &Shooter, setup: &Setup, me: Body) -> Fx {
    let distance = |x: Fx| (x - me.position.x).abs();
    let height = |body: &Body| me.position.y - body.position.y;
    let power_up = (game.power_ups().iter().map(|up| up.body))
        .filter(|up| distance(up.position.x) / setup.ship_speed < height(up) / setup.power_fall)
        .min_by_key(height);
    let firing_spots = (game.rocks().iter().map(|rock| rock.body))
        .filter(|rock| height(rock) > Fx::ZERO)
        .map(|rock| {
            let flight = height(&rock) / (setup.shot_speed + rock.velocity.y);
            rock.position.x + rock.velocity.x * flight
        });
    (power_up.map(|up| up.position.x))
        .or_else(|| firing_spots.min_by_key(|&x| distance(x)))
        .unwrap_or(setup.width / 2)
}
