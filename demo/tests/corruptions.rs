//! Over a thousand altered fields across all games. The simulation's referee works out
//! offline which field each one was, and fails a match in which any peer reports another.

use std::time::Duration;

use samestep::testing::{Fault, FaultKind, Simulation};
use samestep::transport::Conditions;
use samestep::{Bot, Game, Netcode, Room, Seat, Tick};
use samestep_games::{arpg, danmaku, shooter, skirmish, snake, snakepit, tank, tumble};

fn are_named_and_repaired<G: Game<Setup: Default>, B: Bot<G>>(stride: usize) {
    for seed in (0..250u32).step_by(stride) {
        let (players, tick) = (3 + seed % 2, Tick(1 + seed));
        let seat = Seat::new((seed / 4 % players) as u8).unwrap();
        let netcode = if seed % 4 < 2 {
            Netcode::Rollback
        } else {
            Netcode::Lockstep
        };
        let room = Room::<G>::new(Default::default())
            .peers(players as u8)
            .netcode(netcode)
            .tick_limit(tick.0 + 50);
        let conditions = Conditions::default().rtt(Duration::from_millis(80)).loss(5);
        let simulation = Simulation::new(room).bot::<B>().conditions(conditions);
        let report = simulation
            .fault(Fault::new(FaultKind::Desync, seat, tick))
            .run(seed.into())
            .unwrap();
        let [desync] = &report.desyncs[..] else {
            panic!("seed {seed}: {report:?}")
        };
        assert_eq!(
            (desync.tick, &desync.seats[..], desync.fields.len()),
            (tick, &[seat][..], 1),
            "seed {seed}"
        );
        assert!(
            report.failure.is_none() && report.outcome.is_some(),
            "seed {seed}: {report:?}"
        );
    }
}

#[test]
fn in_tank_war() {
    are_named_and_repaired::<tank::TankWar, tank::TankBot>(1);
}

#[test]
fn in_snake() {
    are_named_and_repaired::<snake::Snake, snake::SnakeBot>(1);
}

#[test]
fn in_snakepit() {
    are_named_and_repaired::<snakepit::Snakepit, snakepit::SnakepitBot>(3);
}

#[test]
fn in_tumble() {
    are_named_and_repaired::<tumble::Tumble, tumble::TumbleBot>(14);
}

#[test]
fn in_skirmish() {
    are_named_and_repaired::<skirmish::Skirmish, skirmish::SkirmishBot>(13);
}

#[test]
fn in_danmaku() {
    are_named_and_repaired::<danmaku::Danmaku, danmaku::DanmakuBot>(1);
}

#[test]
fn in_the_shooter() {
    are_named_and_repaired::<shooter::Shooter, shooter::ShooterBot>(1);
}

#[test]
fn in_the_arpg() {
    // Each peer of each match builds the map's mesh, which takes most of the time.
    are_named_and_repaired::<arpg::Arpg, arpg::ArpgBot>(7);
}
