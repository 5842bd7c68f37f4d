//! A session inside another engine, which owns the loop, the clock, the input and the drawing.
//!
//!     cargo run -p samestep --example engine_loop -- [FILE TO RECORD TO]
//!
//! `Engine` stands in for Bevy, Godot or your own. `Netplay` is the part that you write: a system,
//! a node or a plugin that the engine calls once a frame.

mod chase;

use std::time::Duration;

use chase::Chase;
use samestep::testing::Monkey;
use samestep::{Error, MAX_SEATS, Notice, Options, Phase, Room, Session, Smoother, Vec2};

#[derive(Default)]
struct Engine {
    frame_time: Duration,
    /// Only in the frame in which the button went down.
    click: Option<[f32; 2]>,
    wants_to_quit: bool,
    sprites: Vec<[f32; 2]>,
    coin: [f32; 2],
    sounds: Vec<String>,
}

struct Netplay {
    session: Session<Chase>,
    now: Duration,
    /// Frames and ticks don't line up, so a click is kept rather than read in the tick.
    goal: Option<Vec2>,
    smoothers: [Smoother<2>; MAX_SEATS],
}

impl Netplay {
    /// Returns whether the engine should call it again.
    fn frame(&mut self, engine: &mut Engine) -> Result<bool, Error> {
        if engine.wants_to_quit {
            self.session.leave();
        }
        // Floats are fine on the way in: every peer gets the number that comes out.
        if let Some([x, y]) = engine.click {
            self.goal = Some(Vec2::from_ints(x as i32, y as i32));
        }
        self.now += engine.frame_time;
        self.session.update(self.now, |_| self.goal)?;

        for notice in self.session.notices() {
            // After a rollback an event is announced again, but it is new only once.
            if let Notice::Event(event) = notice
                && event.is_new
            {
                engine
                    .sounds
                    .push(format!("a coin for seat {}", event.value));
            }
        }
        if let Some(view) = self.session.view() {
            engine.coin = view.newest().coin.to_f32();
            engine.sprites.clear();
            for player in self.session.players() {
                let [previous, newest] =
                    [view.previous(), view.newest()].map(|game| game.runners[player.seat].to_f32());
                let smoother = &mut self.smoothers[player.seat];
                engine
                    .sprites
                    .push(smoother.follow(&view, previous, newest, 50.0));
            }
        }
        Ok(self.session.phase() != Phase::Closed)
    }
}

fn run(options: Options<Chase>) -> Result<Engine, Error> {
    // `Session::host` or `Session::join` here would put the same code online.
    let room = Room::new(()).seed(1).bots(1);
    let mut netplay = Netplay {
        session: Session::local(room, options.bot::<Monkey>())?,
        now: Duration::ZERO,
        goal: None,
        smoothers: Default::default(),
    };
    let mut engine = Engine::default();
    for frame in 0.. {
        // An uneven frame rate, and a player who clicks on the coin now and then.
        engine.frame_time = Duration::from_millis([7, 7, 30][frame % 3]);
        engine.click = (frame % 20 == 10).then_some(engine.coin);
        engine.wants_to_quit = frame >= 600;
        if !netplay.frame(&mut engine)? {
            break;
        }
    }
    Ok(engine)
}

fn main() -> Result<(), Error> {
    let options = match std::env::args_os().nth(1) {
        Some(path) => Options::new().record(path),
        None => Options::new(),
    };
    let engine = run(options)?;
    engine.sounds.iter().for_each(|sound| println!("{sound}"));
    println!("the runners stand at {:?}", engine.sprites);
    Ok(())
}

#[test]
fn the_engine_gets_sprites_and_sounds() {
    let engine = run(Options::new()).unwrap();
    assert_eq!(engine.sprites.len(), 2);
    assert!(engine.sounds.contains(&"a coin for seat 0".to_owned()));
}
