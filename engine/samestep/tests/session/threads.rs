//! A session as another engine's resource.

use std::cell::Cell;
use std::thread;
use std::time::Duration;

use samestep::replay::Playback;
use samestep::transport::{Address, Transport};
use samestep::{Bot, Error, Game, Options, Room, Seat, Session, Tick};

use crate::tally::Tally;

/// Whatever the game.
const fn _are_shareable<G: Game>() {
    const fn is_shareable<T: Send + Sync>() {}
    is_shareable::<(Session<G>, Playback<G>, Options<G>, Room<G>)>();
}

/// A transport and a bot that are `Send`, and not `Sync`.
#[derive(Default)]
struct Unshareable(Cell<u8>);

impl Transport for Unshareable {
    fn send(&mut self, _: Address, _: &[u8]) {}

    fn receive(&mut self, _: &mut [u8]) -> Result<Option<(Address, usize)>, Error> {
        Ok(None)
    }

    fn entry_points(&self) -> &[Address] {
        &[]
    }

    fn is_closed_to_newcomers(&self) -> bool {
        self.0.replace(1) == 0
    }
}

impl Bot<Tally> for Unshareable {
    fn new(_: u64) -> Self {
        Self::default()
    }

    fn play(&mut self, _: &Tally, _: &u32, _: Seat) -> u8 {
        1
    }
}

#[test]
fn threads_share_a_session_whose_transport_and_bot_are_only_send() {
    let room = Room::new(0).seed(1).peers(1).bots(1).tick_limit(30);
    let options = Options::new().bot::<Unshareable>();
    let mut session = Session::<Tally>::host(Unshareable::default(), room, options).unwrap();
    for frame in 0..60 {
        let now = Duration::from_millis(16) * frame;
        session.update(now, |_| 0).unwrap();
    }
    let read = || {
        let tick = session.view().unwrap().confirmed_tick();
        (tick, session.is_closed_to_newcomers())
    };
    let mut seen = thread::scope(|scope| {
        [scope.spawn(read), scope.spawn(read)].map(|reader| reader.join().unwrap())
    });
    seen.sort();
    assert_eq!(seen, [(Tick(30), false), (Tick(30), true)]);
}
