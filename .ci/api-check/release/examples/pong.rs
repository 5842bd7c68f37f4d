//! A whole online game: rollback, rejoining after a crash, and replays.
//!
//!     cargo run --example pong                      # hosts
//!     cargo run --example pong -- 127.0.0.1:7777    # joins, or comes back after a crash

use std::time::Instant;

use macroquad::prelude::*;
use samestep::transport::UdpTransport;
use samestep::{Error, Fx, Game, Options, Phase, Room, Seat, SeatToken, Session, SetupError};
use samestep::{State, Step, Vec2};

const CORNER: Vec2 = Vec2::from_ints(380, 280);
const HALF_PADDLE: Fx = Fx::from_int(45);

/// The middle of the court is the origin.
#[derive(State, Default)]
struct Pong {
    ball: Vec2,
    speed: Vec2,
    paddles: [Fx; 2],
    scores: [i32; 2],
}

impl Game for Pong {
    const ID: &'static str = "pong";
    const RULES_VERSION: u32 = 1;
    const SEATS: u8 = 2;
    type Setup = ();
    type Input = i8;
    type Event = ();

    fn start(_: &(), _seed: u64) -> Result<Self, SetupError> {
        let speed = Vec2::from_ints(6, 2);
        Ok(Self {
            speed,
            ..Self::default()
        })
    }

    fn step(&mut self, step: &mut Step<'_, Self>) {
        for (paddle, seat) in self.paddles.iter_mut().zip(Seat::all()) {
            let moved = *paddle + Fx::from_int(7) * step.input(seat).signum() as i32;
            *paddle = moved.clamp(-CORNER.y, CORNER.y);
        }
        self.ball += self.speed;
        if self.ball.y.abs() > CORNER.y {
            self.ball.y = self.ball.y.clamp(-CORNER.y, CORNER.y);
            self.speed.y = -self.speed.y;
        }
        if self.ball.x.abs() > CORNER.x {
            let side = usize::from(self.ball.x > Fx::ZERO);
            let miss = self.ball.y - self.paddles[side];
            self.speed.x = -self.speed.x;
            if miss.abs() < HALF_PADDLE {
                self.speed.y = miss / 8;
            } else {
                self.scores[1 - side] = self.scores[1 - side].saturating_add(1);
                self.ball = Vec2::ZERO;
            }
        }
    }

    fn score(&self, seat: Seat) -> i32 {
        self.scores.get(seat.index()).copied().unwrap_or(0)
    }

    fn is_over(&self) -> bool {
        self.scores.contains(&11)
    }
}

fn read_paddle() -> i8 {
    i8::from(is_key_down(KeyCode::Down)) - i8::from(is_key_down(KeyCode::Up))
}

fn draw(pong: &Pong) {
    let block = |centre: Vec2, height: f32| {
        let [x, y] = centre.to_f32();
        draw_rectangle(394.0 + x, 300.0 + y - height / 2.0, 12.0, height, WHITE);
    };
    block(pong.ball, 12.0);
    for (x, y) in [-CORNER.x, CORNER.x].into_iter().zip(pong.paddles) {
        block(Vec2::new(x, y), 2.0 * HALF_PADDLE.to_f32());
    }
    let [left, right] = pong.scores;
    draw_text(format!("{left:>2} : {right}"), 334.0, 50.0, 48.0, GRAY);
}

#[macroquad::main("Pong")]
async fn main() -> Result<(), Error> {
    let token = SeatToken::open("saves")?;
    let options = Options::new().seat_token(token).record("saves/pong.replay");
    let room = Room::new(()).rounds(u32::MAX);
    let mut session = match std::env::args().nth(1) {
        None => Session::host(UdpTransport::listen("0.0.0.0:7777")?, room, options)?,
        Some(host) => Session::join(UdpTransport::connect(host)?, options)?,
    };
    let start = Instant::now();
    while session.phase() != Phase::Closed {
        session.update(start.elapsed(), |_| read_paddle())?;
        match session.view() {
            Some(view) => draw(view.newest()),
            None => _ = draw_text("waiting for the other player", 200.0, 300.0, 32.0, GRAY),
        }
        next_frame().await;
    }
    Ok(())
}
