//! The Rust half of the benchmark: `samestep-c-bench PEERS BALLAST`. ../main.c plays the same match.

use std::hint::black_box;
use std::sync::{Arc, Mutex};
use std::time::Duration;

use samestep::transport::{Address, MAX_DATAGRAM_BYTES, Transport};
use samestep::{Error, Fx, Game, Notice, Options, Phase, Room, Seat, Session, SetupError};
use samestep::{State, Step, Vec2};

const CORNER: Vec2 = Vec2::from_ints(380, 280);
const HALF_PADDLE: Fx = Fx::from_int(45);
const QUEUE: usize = 256;

#[derive(State)]
struct Pong<const BALLAST: usize> {
    ball: Vec2,
    speed: Vec2,
    paddles: [Fx; 2],
    scores: [i32; 2],
    ballast: [u8; BALLAST],
}

impl<const BALLAST: usize> Game for Pong<BALLAST> {
    const ID: &'static str = "pong";
    const RULES_VERSION: u32 = 1;
    const SEATS: u8 = 2;
    type Setup = ();
    type Input = i8;
    type Event = u8;

    fn start(_: &(), _seed: u64) -> Result<Self, SetupError> {
        Ok(Self {
            ball: Vec2::ZERO,
            speed: Vec2::from_ints(6, 2),
            paddles: [Fx::ZERO; 2],
            scores: [0; 2],
            ballast: [0; BALLAST],
        })
    }

    fn step(&mut self, step: &mut Step<'_, Self>) {
        for (paddle, seat) in self.paddles.iter_mut().zip(Seat::all()) {
            let moved = *paddle + Fx::from_int(7) * i32::from(step.input(seat).signum());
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
                self.scores[1 - side] += 1;
                self.ball = Vec2::ZERO;
                step.emit(1 - side as u8);
            }
        }
    }
}

/// The network of ../../tests/network.c, for two.
#[derive(Default)]
struct Network {
    now: Duration,
    ports: [Port; 2],
}

struct Port {
    taken: usize,
    put: usize,
    queue: Vec<(Duration, usize, [u8; MAX_DATAGRAM_BYTES])>,
}

impl Default for Port {
    fn default() -> Self {
        Self {
            taken: 0,
            put: 0,
            queue: vec![(Duration::ZERO, 0, [0; MAX_DATAGRAM_BYTES]); QUEUE],
        }
    }
}

struct End {
    network: Arc<Mutex<Network>>,
    port: usize,
    other: Address,
}

impl Transport for End {
    fn send(&mut self, _: Address, datagram: &[u8]) {
        let Network { now, ports } = &mut *self.network.lock().unwrap();
        let port = &mut ports[1 - self.port];
        let (due, size, bytes) = &mut port.queue[port.put % QUEUE];
        (*due, *size) = (*now + Duration::from_millis(50), datagram.len());
        bytes[..*size].copy_from_slice(datagram);
        port.put += 1;
    }

    fn receive(&mut self, buffer: &mut [u8]) -> Result<Option<(Address, usize)>, Error> {
        let Network { now, ports } = &mut *self.network.lock().unwrap();
        let port = &mut ports[self.port];
        let (due, size, bytes) = &port.queue[port.taken % QUEUE];
        if port.taken == port.put || due > now {
            return Ok(None);
        }
        port.taken += 1;
        buffer[..*size].copy_from_slice(&bytes[..*size]);
        Ok(Some((self.other, *size)))
    }

    fn entry_points(&self) -> &[Address] {
        &std::slice::from_ref(&self.other)[..self.port]
    }
}

fn play<const BALLAST: usize>(peers: &str) -> Result<(), Error> {
    let network = Arc::new(Mutex::new(Network::default()));
    let end = |port| End {
        network: network.clone(),
        port,
        other: Address::from_bytes([2 - port as u8; Address::BYTES]),
    };
    let room = Room::<Pong<BALLAST>>::new(()).seed(1).tick_limit(6000);
    let options = || Options::new().input_delay(0);
    let mut sessions = match peers {
        "1" => vec![(Session::local(room, options())?, 0)],
        _ => vec![
            (Session::host(end(0), room, options())?, 0),
            (Session::join(end(1), options())?, 0),
        ],
    };
    let mut now = Duration::ZERO;
    while (sessions.iter()).any(|(session, _)| session.phase() != Phase::Closed) {
        now += Duration::from_micros(16667);
        network.lock().unwrap().now = now;
        for (session, readings) in &mut sessions {
            session.update(now, |player| {
                *readings += 1;
                ((*readings / 8 + player.seat.index()) % 3) as i8 - 1
            })?;
            for notice in session.notices() {
                if let Notice::Finished(result) = notice {
                    println!("{:016x}", result.outcome.checksum);
                }
            }
            black_box(session.view());
        }
    }
    Ok(())
}

fn main() -> Result<(), Error> {
    match &std::env::args().skip(1).collect::<Vec<_>>()[..] {
        [peers, ballast] if ballast == "0" => play::<0>(peers),
        [peers, ballast] if ballast == "16384" => play::<16384>(peers),
        _ => Err(Error::Options("usage: samestep-c-bench 1|2 0|16384".into())),
    }
}
