//! Rules that are not deterministic are caught.

use std::sync::atomic::{AtomicI32, Ordering};

use samestep::testing::{Simulation, SyncTest};
use samestep::{Error, Fx, Game, Netcode, Notice, Room, Seat, SetupError, State, Step, Tick};

use crate::table::{Table, room, rtt};
use crate::tally::Tally;

#[test]
fn a_planted_divergence_is_traced_to_its_tick_and_seat_in_both_modes() {
    for netcode in [Netcode::Rollback, Netcode::Lockstep] {
        for (players, seat, tick) in [(2, 1, 1), (3, 0, 150), (4, 2, 299), (8, 7, 300)] {
            let simulation = Simulation::new(room(players, 300).netcode(netcode)).conditions(rtt(100).loss(20));
            let report = simulation.fault(format!("desync:{seat}@{tick}").parse().unwrap()).run(tick.into()).unwrap();
            let desync = report.desync.unwrap_or_else(|| panic!("{netcode:?} missed tick {tick}"));
            assert_eq!((desync.tick, desync.seats), (Tick(tick), vec![Seat::new(seat).unwrap()]));
            assert!(report.failure.unwrap().contains("desync") && report.outcome.is_none());
        }
    }
}

/// Goes wrong on tick 100, in the way that its setup says.
#[derive(State)]
struct Leaky {
    counter: i32,
    size: Fx,
}

#[derive(State)]
enum Mistake {
    StaticCounter,
    /// The states differ for that one tick only.
    Fleeting,
    Overflow,
}

impl Game for Leaky {
    const ID: &'static str = "leaky";
    const RULES_VERSION: u32 = 1;
    type Setup = Mistake;
    type Input = u8;
    type Event = ();

    fn start(_: &Mistake, _: u64) -> Result<Self, SetupError> {
        Ok(Self { counter: 0, size: Fx::MAX })
    }

    fn step(&mut self, step: &mut Step<'_, Self>) {
        static CALLS: AtomicI32 = AtomicI32::new(1);
        match (step.setup(), step.tick().0 + 1) {
            (Mistake::StaticCounter | Mistake::Fleeting, 100) => self.counter = CALLS.fetch_add(1, Ordering::Relaxed),
            (Mistake::Fleeting, _) => self.counter = 0,
            (Mistake::Overflow, 100) => self.size += Fx::ONE,
            _ => {}
        }
    }
}

#[test]
fn a_difference_that_lasts_one_tick_stops_every_peer_with_that_tick() {
    let mut table = Table::<Leaky>::playing(Room::new(Mistake::Fleeting), 2, rtt(100).loss(20));
    table.run_to_end();
    for peer in &table.peers {
        assert!(matches!(&peer.error, Some(Error::Desync(desync)) if desync.tick == Tick(100)), "{:?}", peer.error);
        assert!(peer.notices.iter().any(|notice| matches!(notice, Notice::Desync(_))));
        assert!(peer.replays()[0].verify::<Leaky>().unwrap().ticks < Tick(100));
    }
}

#[test]
fn the_sync_test_names_the_tick_and_field_of_state_kept_outside() {
    let desync = SyncTest::<Leaky>::new(Mistake::StaticCounter).run(1).unwrap().desync.unwrap();
    assert_eq!((desync.tick, desync.fields[0].path.as_str(), desync.fields.len()), (Tick(100), "counter", 1));
}

#[test]
fn the_sync_test_points_at_an_overflow() {
    let report = SyncTest::<Leaky>::new(Mistake::Overflow).ticks(200).run(1).unwrap();
    let overflows = report.overflows.unwrap();
    assert_eq!((report.desync, overflows.count, overflows.first.file()), (None, 1, file!()));
}

#[test]
fn the_sync_test_passes_sound_rules() {
    let report = SyncTest::<Tally>::new(10).ticks(500).run(1).unwrap();
    assert_eq!((report.ticks, report.desync, report.overflows), (Tick(500), None, None));
}

#[test]
fn a_seed_gives_the_same_report_every_time() {
    let simulation = Simulation::new(room(5, 900)).conditions(rtt(100).loss(5)).chaos();
    for seed in 0..10 {
        assert_eq!(simulation.run(seed), simulation.run(seed));
    }
}
