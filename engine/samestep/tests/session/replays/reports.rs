//! Desync reports, read as replays.

use std::cell::Cell;

use samestep::replay::{DivergenceKind, Replay};
use samestep::{Game, Notice, Room, SetupError, State, Step, Tick};

use crate::table::{Table, rtt};

thread_local! {
    static IS_FAULTY_PEER: Cell<bool> = const { Cell::new(false) };
}

/// A game that one peer gets wrong on one tick.
#[derive(State)]
struct Flaky {
    coins: u32,
}

impl Game for Flaky {
    const ID: &'static str = "flaky";
    const RULES_VERSION: u32 = 1;
    type Setup = ();
    type Input = u8;
    type Event = ();

    fn start(_: &(), _: u64) -> Result<Self, SetupError> {
        Ok(Self { coins: 0 })
    }

    fn step(&mut self, step: &mut Step<'_, Self>) {
        self.coins += 1 + u32::from(IS_FAULTY_PEER.get() && step.tick() == Tick(99));
    }
}

#[test]
fn both_peers_reports_hold_the_desync_verify_and_differ_in_its_field() {
    let room = Room::<Flaky>::new(()).peers(2).tick_limit(300);
    let mut table = Table::playing(room, 2, rtt(50));
    for turn in (0..2).cycle().take(1000) {
        IS_FAULTY_PEER.set(turn == 1);
        (table.peers[0].is_running, table.peers[1].is_running) = (turn == 0, turn == 1);
        table.step();
    }
    IS_FAULTY_PEER.set(false);
    let [ours, theirs] = [0, 1].map(|peer| {
        let announced = table.peers[peer]
            .notices
            .iter()
            .find_map(|notice| match notice {
                Notice::Desync(desync) => Some(desync),
                _ => None,
            });
        let announced = announced.unwrap();
        let report = Replay::open(announced.report.as_ref().unwrap()).unwrap();
        let stored = report.info().desync.as_ref().unwrap();
        assert_eq!(
            (stored.tick, &stored.seats, &stored.fields),
            (Tick(100), &announced.seats, &announced.fields)
        );
        let verified = report.verify::<Flaky>().unwrap();
        assert_eq!((verified.ticks, verified.is_complete), (Tick(100), false));
        report
    });
    let found = ours.diff::<Flaky>(&theirs).unwrap().unwrap();
    assert_eq!(found.kind, DivergenceKind::State);
    assert_eq!(
        found.to_string(),
        "the state differs at tick 100 (coins: 100, theirs 101)"
    );
}
