//! The rules. They use no floats, clocks or hash maps, so every machine gets the same result.

use samestep::settings::Tunable;
use samestep::{Fx, Game, Rng, Seat, SetupError, State, Step, Vec2};

/// The middle of the court is the origin.
pub const CORNER: Vec2 = Vec2::from_ints(380, 240);
pub const HALF_PADDLE: Fx = Fx::from_int(42);
const PADDLE_SPEED: Fx = Fx::from_int(6);

#[derive(State, Tunable)]
pub struct Setup {
    /// Points that win the round.
    #[tunable(default = 7, min = 1, max = 99)]
    points: u8,
    /// Speed of a serve, in units a tick.
    #[tunable(default = 6, min = 2, max = 20)]
    speed: Fx,
}

#[derive(State)]
pub struct Pong {
    pub ball: Vec2,
    pub velocity: Vec2,
    pub paddles: [Fx; 2],
    scores: [u8; 2],
    is_won: bool,
    rng: Rng,
}

#[derive(Clone, PartialEq)]
pub enum Event {
    Bounced,
    Scored,
}

impl Game for Pong {
    const ID: &'static str = "starter";
    const RULES_VERSION: u32 = 1;
    const SEATS: u8 = 2;
    type Setup = Setup;
    /// Below 0 is up, and above 0 is down.
    type Input = i8;
    type Event = Event;

    fn start(setup: &Setup, seed: u64) -> Result<Self, SetupError> {
        setup.check_ranges()?;
        let mut pong = Self {
            ball: Vec2::ZERO,
            velocity: Vec2::ZERO,
            paddles: [Fx::ZERO; 2],
            scores: [0; 2],
            is_won: false,
            rng: Rng::new(seed),
        };
        pong.serve(-setup.speed);
        Ok(pong)
    }

    fn step(&mut self, step: &mut Step<'_, Self>) {
        self.move_paddles(step);
        self.move_ball(step);
        self.return_or_score(step);
    }

    fn score(&self, seat: Seat) -> i32 {
        self.scores
            .get(seat.index())
            .map_or(0, |&score| score.into())
    }

    fn is_over(&self) -> bool {
        self.is_won
    }

    /// A key that was held is probably still held.
    fn stand_in(last: i8) -> Option<i8> {
        Some(last)
    }
}

impl Pong {
    fn random_slope(&mut self) -> Fx {
        Fx::from_int(self.rng.below(7) as i32 - 3)
    }

    fn serve(&mut self, speed: Fx) {
        (self.ball, self.velocity) = (Vec2::ZERO, Vec2::new(speed, self.random_slope()));
    }

    fn move_paddles(&mut self, step: &Step<'_, Self>) {
        let reach = CORNER.y - HALF_PADDLE;
        for (paddle, seat) in self.paddles.iter_mut().zip(Seat::all()) {
            // An input can hold anything, so only its sign counts.
            let moved = *paddle + PADDLE_SPEED * i32::from(step.input(seat).signum());
            *paddle = moved.clamp(-reach, reach);
        }
    }

    fn move_ball(&mut self, step: &mut Step<'_, Self>) {
        self.ball += self.velocity;
        if self.ball.y.abs() > CORNER.y {
            self.ball.y = self.ball.y.clamp(-CORNER.y, CORNER.y);
            self.velocity.y = -self.velocity.y;
            step.emit(Event::Bounced);
        }
    }

    fn return_or_score(&mut self, step: &mut Step<'_, Self>) {
        if self.ball.x.abs() <= CORNER.x {
            return;
        }
        let (side, setup) = (usize::from(self.ball.x > Fx::ZERO), step.setup());
        let miss = self.ball.y - self.paddles[side];
        if miss.abs() <= HALF_PADDLE {
            // Each return is a tenth faster and a little wild, so that every rally ends.
            let faster = (-self.velocity.x * 11 / 10).clamp(-HALF_PADDLE, HALF_PADDLE);
            self.ball.x = self.ball.x.clamp(-CORNER.x, CORNER.x);
            self.velocity = Vec2::new(faster, miss / 5 + self.random_slope());
            step.emit(Event::Bounced);
        } else {
            self.scores[1 - side] = self.scores[1 - side].saturating_add(1);
            self.is_won = self.scores[1 - side] >= setup.points;
            self.serve([-setup.speed, setup.speed][side]);
            step.emit(Event::Scored);
        }
    }
}
