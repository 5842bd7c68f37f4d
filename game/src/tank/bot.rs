//! A computer player.

use samestep_core::{Angle, Bot, Circle, Fx, Rng, Seat, Vec2};

use super::route::{is_open, next_waypoint};
use super::{Input, Setup, Tank, TankWar, hull};
use crate::time::{per_tick, ticks};

/// Ticks from the end of a turn to the next decision. The bot sees its own inputs only after the
/// input delay, and would overshoot again and again if it corrected sooner.
const REACTION_TICKS: (i32, i32) = (7, 12);

/// Ticks that the bot stays in one place before it tries somewhere else.
const PATIENCE_TICKS: u32 = 300;

/// Driving without getting anywhere uses up patience this many times as fast.
const STUCK_FACTOR: u32 = 5;

/// Hunts the nearest tank, finds its way round walls and leads its shots.
///
/// It plays like a person at a keyboard: it decides a few times a second and holds its keys in
/// between, which also lets other peers predict it.
#[derive(Clone, Debug)]
pub struct TankBot {
    rng: Rng,
    plan: Plan,
    /// Where the tank was when it last made headway, and the patience used up since.
    anchor: Vec2,
    impatience: u32,
}

/// Keys to hold until the next decision: first for a turn, and then after it.
#[derive(Clone, Copy, Debug, Default)]
struct Plan {
    turning: Input,
    then: Input,
    turn_ticks: u32,
    then_ticks: u32,
}

impl Bot<TankWar> for TankBot {
    fn new(seed: u64) -> Self {
        Self {
            rng: Rng::new(seed),
            plan: Plan::default(),
            anchor: Vec2::ZERO,
            impatience: 0,
        }
    }

    fn play(&mut self, game: &TankWar, setup: &Setup, seat: Seat) -> Input {
        let Some(me) = game.tank(seat).filter(|tank| !tank.is_wreck()) else {
            (self.plan, self.impatience) = (Plan::default(), 0);
            return Input::default();
        };
        if self.plan.turn_ticks == 0 && self.plan.then_ticks == 0 {
            let enemies = game.fighters().filter(|&(other, _)| other != seat);
            let nearest = enemies
                .map(|(_, tank)| tank)
                .min_by_key(|tank| (tank.position - me.position).length_squared());
            self.plan = self.decide(setup, &me, nearest);
        }
        let input = self.plan.next_input();
        self.track_headway(setup, &me, input);
        input
    }
}

impl TankBot {
    fn decide(&mut self, setup: &Setup, me: &Tank, enemy: Option<Tank>) -> Plan {
        let Some(enemy) = enemy else {
            return self.steer(setup, me, me.heading, Input::default());
        };
        if self.impatience > PATIENCE_TICKS {
            return self.break_free(setup, me);
        }
        if let Some(plan) = self.attack(setup, me, &enemy) {
            return plan;
        }
        let waypoint = next_waypoint(setup, me.position, enemy.position).unwrap_or(enemy.position);
        let forward = Input {
            drive: 1,
            ..Input::default()
        };
        self.steer(setup, me, (waypoint - me.position).angle(), forward)
    }

    /// Aims and fires, if a shell would get there.
    fn attack(&mut self, setup: &Setup, me: &Tank, enemy: &Tank) -> Option<Plan> {
        let life = i32::from(ticks(setup.shell_life));
        let standing_speed = per_tick(setup.shell_speed);
        let distance = (enemy.position - me.position).length();
        // Each decision draws its own distance to keep, so that duels don't stand still.
        let wanted = standing_speed * life * self.rng.fx_between(Fx::ratio(2, 5), Fx::ratio(4, 5));
        let gap = distance - setup.tank_radius * 2;
        let drive = match gap {
            _ if gap > wanted => 1,
            _ if gap < wanted / 3 && gap < setup.tank_radius => -1,
            _ => 0,
        };
        let input = Input {
            drive,
            turn: 0,
            fire: true,
        };
        let speed = (standing_speed + me.throttle(setup, input)).max(standing_speed / 2);
        let aim = intercept(setup, me.position, enemy, speed, life);
        let plan = self.steer(setup, me, (aim - me.position).angle(), input);
        // A turn comes in whole ticks. Judging by the ideal line, the bot could miss for ever.
        let turn = i64::from(plan.turning.turn) * i64::from(plan.turn_ticks * turn_rate(setup));
        let direction = (me.heading + Angle::from_bits(turn as u16)).direction();
        let muzzle = me.position + direction * setup.tank_radius;
        let flight = direction * (speed * life);
        let impact = Circle::new(muzzle, setup.shell_radius).sweep(flight, hull(setup, aim))?;
        let end = muzzle + flight * impact;
        let in_field = setup.field().expanded(-setup.shell_radius).contains(end);
        (in_field && is_open(setup, muzzle, end, setup.shell_radius)).then_some(plan)
    }

    /// Drives off in any direction for a while.
    fn break_free(&mut self, setup: &Setup, me: &Tank) -> Plan {
        self.impatience = 0;
        let (heading, forward) = (
            self.rng.angle(),
            Input {
                drive: 1,
                ..Input::default()
            },
        );
        Plan {
            then_ticks: self.rng.between(20, 50) as u32,
            ..self.steer(setup, me, heading, forward)
        }
    }

    /// Turns to `heading` and then holds `then`. In a small turn it is held from the start.
    fn steer(&mut self, setup: &Setup, me: &Tank, heading: Angle, then: Input) -> Plan {
        let error = me.heading.steps_to(heading);
        let size = u32::from(error.unsigned_abs());
        let rate = turn_rate(setup);
        let is_under = |degrees| size < u32::from(Angle::from_degrees(degrees).to_bits());
        Plan {
            turning: Input {
                drive: if is_under(50) { then.drive } else { 0 },
                turn: error.signum() as i8,
                fire: then.fire && is_under(20),
            },
            then,
            turn_ticks: if is_under(5) {
                0
            } else {
                (size + rate / 2) / rate
            },
            then_ticks: self.rng.between(REACTION_TICKS.0, REACTION_TICKS.1) as u32,
        }
    }

    fn track_headway(&mut self, setup: &Setup, me: &Tank, input: Input) {
        // What a quarter of a second of free driving covers.
        let headway = setup.stride(me.model) * 15;
        if (me.position - self.anchor).length() > headway {
            (self.anchor, self.impatience) = (me.position, 0);
        } else {
            let cost = if input.drive == 0 { 1 } else { STUCK_FACTOR };
            self.impatience = self.impatience.saturating_add(cost);
        }
    }
}

impl Plan {
    fn next_input(&mut self) -> Input {
        if self.turn_ticks > 0 {
            self.turn_ticks -= 1;
            self.turning
        } else {
            self.then_ticks = self.then_ticks.saturating_sub(1);
            self.then
        }
    }
}

/// The steps of [`Angle`] that a tank turns in a tick.
fn turn_rate(setup: &Setup) -> u32 {
    u32::from(setup.turn().to_bits()).max(1)
}

/// Where `enemy` will be when a shell from the tank at `from` gets there, if it holds its course.
fn intercept(setup: &Setup, from: Vec2, enemy: &Tank, speed: Fx, life: i32) -> Vec2 {
    // The flight time and the aim depend on each other; three rounds settle them well enough.
    (0..3).fold(enemy.position, |aim, _| {
        let flight = ((aim - from).length() - setup.tank_radius * 2).max(Fx::ZERO);
        let ticks = flight.min(speed * life) / speed;
        setup.field().clamp(enemy.position + enemy.velocity * ticks)
    })
}
