use std::time::Duration;

use samestep::replay::Replay;
use samestep::testing::{Simulation, SyncTest};
use samestep::transport::Conditions;
use samestep::{Options, Phase, Room, Session};

use crate::rules::{Input, Shooter};

#[test]
fn the_rules_are_deterministic() {
    let report = SyncTest::<Shooter>::new(()).run(1).unwrap();
    assert_eq!((report.desync, report.overflows), (None, None));
}

#[test]
fn a_match_survives_a_bad_network_and_a_crash() {
    let network = Conditions::default()
        .rtt(Duration::from_millis(120))
        .loss(10);
    let simulation = Simulation::new(Room::<Shooter>::new(()).peers(4))
        .conditions(network)
        .fault("rejoin:2@100".parse().unwrap());
    assert_eq!(simulation.run(1).unwrap().failure, None);
}

#[test]
fn a_recording_verifies() -> Result<(), Box<dyn std::error::Error>> {
    let folder = tempfile::tempdir()?;
    let path = folder.path().join("shooter.replay");
    let room = Room::new(()).seed(1).tick_limit(600);
    let mut session = Session::<Shooter>::local(room, Options::new().record(&path))?;
    let mut now = Duration::ZERO;
    while session.phase() != Phase::Closed {
        now += Duration::from_millis(16);
        session.update(now, |_| Input {
            steer: 1,
            fire: true,
        })?;
    }

    let verified = Replay::open(&path)?.verify::<Shooter>()?;
    assert!(verified.is_complete);
    Ok(())
}
