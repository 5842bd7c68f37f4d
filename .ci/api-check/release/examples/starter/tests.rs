//! The rules under rollbacks and a bad network.

use std::time::Duration;

use samestep::Room;
use samestep::testing::{Simulation, SyncTest};
use samestep::transport::Conditions;

use crate::bot::Follower;
use crate::rules::{Pong, Setup};

#[test]
fn the_rules_are_deterministic() {
    let report = SyncTest::<Pong>::new(Setup::default()).run(1).unwrap();
    assert_eq!((report.desync, report.overflows), (None, None));
}

#[test]
fn bots_play_to_the_end_over_a_bad_network() {
    let network = Conditions::default()
        .rtt(Duration::from_millis(120))
        .loss(10);
    let room = Room::<Pong>::new(Setup::default()).tick_limit(20_000);
    let simulation = Simulation::new(room).bot::<Follower>().conditions(network);
    let report = simulation.run(1).unwrap();
    assert_eq!(report.failure, None);
    assert!(report.outcome.unwrap().scores.contains(&Some(7)));
}
