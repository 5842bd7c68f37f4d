//! Inputs, commands, phases, messages and replays.

use std::io::Write;
use std::sync::{Arc, Mutex};

use bevy_app::App;
use bevy_state::state::StateTransitionEvent;
use bevy_time::{Time, Virtual};
use samestep::replay::{Playback, Replay};
use samestep::transport::{Conditions, MemoryNetwork};
use samestep::{Error, EventStatus, Notice, Options, Outcome, Room, Session, Tick};
use samestep_bevy::SessionPhase::*;
use samestep_bevy::*;

use crate::fixture::*;

fn phases(app: &App) -> Vec<SessionPhase> {
    let changes = heard::<StateTransitionEvent<SessionPhase>>(app);
    changes.iter().filter_map(|change| change.entered).collect()
}

fn outcome(app: &App) -> &Outcome {
    let finished = heard::<SessionNotice<Field>>(app)
        .iter()
        .find_map(|it| match &it.0 {
            Notice::Finished(result) => Some(&result.outcome),
            _ => None,
        });
    finished.unwrap()
}

fn send(app: &mut App, player: usize, command: i32) {
    app.world_mut()
        .write_message(SendCommand::<Field> { player, command });
}

#[test]
fn two_apps_agree_at_20_percent_loss_and_each_tap_and_command_counts_once() {
    let mut pair = Pair::new(240, 20);
    pair.run_until(Playing);
    send(&mut pair.apps[1], 0, 5000);
    for frame in 0..400 {
        input(&mut pair.apps[1]).tap |= frame % 81 == 0;
        pair.frame();
    }
    pair.run_until(Closed);
    assert_eq!(outcome(&pair.apps[0]), outcome(&pair.apps[1]));
    assert_eq!(
        phases(&pair.apps[0]),
        [Idle, Lobby, Playing, Leaving, Closed]
    );
    assert_eq!(phases(&pair.apps[1])[..2], [Idle, Connecting]);
    for app in &pair.apps {
        let field = netplay(app).view().unwrap().confirmed();
        assert_eq!((field.taps, field.runners), ([0, 5], [0, 5000]));
        let events = heard::<RulesEvent<Field>>(app).iter();
        assert_eq!(
            events
                .filter(|it| it.0.status == EventStatus::Confirmed)
                .count(),
            5
        );
        assert!(heard::<CommandFailed<Field>>(app).is_empty());
    }
}

#[test]
fn each_local_player_has_an_input_and_paused_virtual_time_stops_nothing() {
    let mut app = alone(30, Options::new().players(["Ada", "Bo"]));
    app.world_mut().resource_mut::<Time<Virtual>>().pause();
    app.world_mut().resource_mut::<LocalInputs<Field>>()[1].run = 1;
    run_until(&mut app, |app| phase(app) == Closed);
    let [first, second] = netplay(&app).view().unwrap().confirmed().runners;
    assert!(first == 0 && second > 25, "{first} {second}");
}

#[test]
fn a_command_that_is_not_applied_comes_back() {
    let mut app = alone(10, Options::new().input_delay(8));
    run_until(&mut app, |app| {
        netplay(app).view().unwrap().tick() == Tick(8)
    });
    send(&mut app, 1, 1);
    send(&mut app, 0, 2);
    run_until(&mut app, |app| phase(app) == Closed);
    app.world_mut().remove_resource::<Netplay<Field>>();
    send(&mut app, 0, 3);
    app.update();
    let failed = heard::<CommandFailed<Field>>(&app).iter();
    let failed: Vec<_> = failed
        .map(|it| (it.player, it.command, it.refusal.is_some()))
        .collect();
    assert_eq!(failed, [(1, 1, true), (0, 2, false), (0, 3, false)]);
}

#[test]
fn a_failure_is_written_once() {
    let network = MemoryNetwork::new(Conditions::default(), 1);
    let (mut app, nobody) = (app(), network.listen().address());
    let session = Session::<Field>::join(network.connect(nobody), Options::new());
    app.insert_resource(Netplay::from(session.unwrap()));
    run_until(&mut app, |app| phase(app) == Closed);
    (0..10).for_each(|_| app.update());
    let failures = heard::<NetplayFailed>(&app);
    assert!(
        matches!(failures, [NetplayFailed::Session(Error::NoAnswer)]),
        "{failures:?}"
    );
}

#[test]
fn another_games_match_takes_over_the_phase() {
    let mut app = alone(600, Options::new());
    let mut two_games = crate::fixture::app();
    two_games.add_plugins(SamestepPlugin::<Field<2>>::default());
    two_games.insert_resource(app.world_mut().remove_resource::<Netplay<Field>>().unwrap());
    run_until(&mut two_games, |app| phase(app) == Playing);

    let door = MemoryNetwork::new(Conditions::default(), 1).listen();
    let other = Session::<Field<2>>::host(door, Room::new(()), Options::new()).unwrap();
    two_games.world_mut().remove_resource::<Netplay<Field>>();
    two_games.insert_resource(Netplay::from(other));
    (0..3).for_each(|_| two_games.update());
    two_games
        .world_mut()
        .resource_mut::<Netplay<Field<2>>>()
        .leave();
    run_until(&mut two_games, |app| phase(app) == Closed);
    assert_eq!(phases(&two_games)[..3], [Idle, Playing, Lobby]);
}

#[derive(Clone, Default)]
struct Tape(Arc<Mutex<Vec<u8>>>);

impl Write for Tape {
    fn write(&mut self, bytes: &[u8]) -> std::io::Result<usize> {
        self.0.lock().unwrap().write(bytes)
    }

    fn flush(&mut self) -> std::io::Result<()> {
        Ok(())
    }
}

/// A round of 60 ticks, in which a runner runs and drops a flag at the start.
fn recorded() -> (Replay, Outcome) {
    let tape = Tape::default();
    let writer = tape.clone();
    let mut app = alone(60, Options::new().record_with(move || Ok(writer.clone())));
    *input(&mut app) = Input { run: 1, tap: true };
    run_until(&mut app, |app| phase(app) == Closed);
    let bytes = tape.0.lock().unwrap().clone();
    (Replay::from_bytes(bytes).unwrap(), outcome(&app).clone())
}

#[test]
fn a_replay_gives_the_same_state_events_and_entities_and_seeks() {
    let ((replay, outcome), mut app) = (recorded(), app());
    app.insert_resource(Netplay::from(Playback::<Field>::new(&replay).unwrap()));
    run_until(&mut app, |app| {
        netplay(app).view().unwrap().tick() == Tick(60)
    });
    assert_eq!(
        samestep::checksum(netplay(&app).view().unwrap().newest()),
        outcome.checksum
    );
    assert_eq!(
        (phase(&app), heard::<RulesEvent<Field>>(&app).len()),
        (Replaying, 1)
    );
    assert!(mirrored::<Flag>(&mut app).is_empty());

    let mut netplay = app.world_mut().resource_mut::<Netplay<Field>>();
    netplay.playback_mut().unwrap().seek(Tick(20)).unwrap();
    let place = netplay.view().unwrap().newest().runners[0];
    app.update();
    assert_eq!(mirrored::<Flag>(&mut app).len(), 1);
    assert_eq!(
        mirrored::<Runner>(&mut app)[0].2.translation.x,
        place as f32
    );
}

#[test]
fn a_replay_of_other_rules_fails_once_and_closes() {
    let mut app = app();
    app.add_plugins(SamestepPlugin::<Field<101>>::default());
    app.insert_resource(Netplay::from(
        Playback::<Field<101>>::unindexed(&recorded().0).unwrap(),
    ));
    (0..400).for_each(|_| app.update());
    assert!(matches!(
        heard::<NetplayFailed>(&app),
        [NetplayFailed::Replay(_)]
    ));
    assert_eq!(phases(&app), [Idle, Replaying, Closed]);
}
