//! Entities, and how they move.

use std::collections::HashMap;

use bevy_app::App;
use bevy_transform::components::Transform;
use samestep::{Options, Tick};
use samestep_bevy::*;

use crate::fixture::*;

fn pose(app: &mut App, seat: usize) -> Transform {
    let mut runners = mirrored::<Runner>(app).into_iter();
    runners.find(|(runner, ..)| runner.0 == seat).unwrap().2
}

fn rollbacks(app: &App) -> u64 {
    netplay(app).session().unwrap().stats().rollbacks
}

#[test]
fn each_id_has_one_entity_which_outlives_rollbacks() {
    let (mut pair, mut known) = (Pair::new(400, 0), HashMap::new());
    pair.run_until(SessionPhase::Playing);
    let runners = mirrored::<Runner>(&mut pair.apps[0]);
    let mut flags_seen = 0;
    for frame in 0..1200 {
        input(&mut pair.apps[0]).tap |= frame % 70 == 0;
        input(&mut pair.apps[1]).tap |= frame % 110 == 0;
        pair.frame();
        let flags = mirrored::<Flag>(&mut pair.apps[0]);
        let state = &netplay(&pair.apps[0]).view().unwrap().newest().flags;
        assert_eq!(flags.len(), state.len());
        for (id, _) in state.iter() {
            let (_, entity, _) = flags.iter().find(|(flag, ..)| flag.0 == id).unwrap();
            assert_eq!(known.get(&id).unwrap_or(entity), entity);
            flags_seen += usize::from(!known.contains_key(&id));
        }
        known = flags
            .iter()
            .map(|(flag, entity, _)| (flag.0, *entity))
            .collect();
    }
    assert!(rollbacks(&pair.apps[0]) >= 10 && flags_seen >= 25);
    assert!(runners.len() == 2 && runners == mirrored::<Runner>(&mut pair.apps[0]));
}

#[test]
fn a_rollbacks_jump_is_spread_over_frames() {
    let mut pair = Pair::new(600, 0);
    pair.run_until(SessionPhase::Playing);
    (0..240).for_each(|_| pair.frame());
    input(&mut pair.apps[1]).run = 2;
    let (mut shown, mut simulated) = (vec![0.0], vec![0]);
    for _ in 0..160 {
        pair.frame();
        shown.push(pose(&mut pair.apps[0], 1).translation.x);
        simulated.push(netplay(&pair.apps[0]).view().unwrap().newest().runners[1]);
    }
    assert!(
        simulated.array_windows().any(|[a, b]| b - a >= 10),
        "{simulated:?}"
    );
    assert!(
        shown
            .array_windows()
            .all(|[a, b]| (0.0..3.0).contains(&(b - a))),
        "{shown:?}"
    );
    assert!((simulated[160] as f32 - shown[160]).abs() <= 2.1);
}

#[test]
fn motion_is_even_between_ticks_and_through_a_whole_turn() {
    let mut app = alone(600, Options::new());
    input(&mut app).run = 4;
    run_until(&mut app, |app| {
        netplay(app).view().unwrap().tick() == Tick(10)
    });
    for _ in 0..400 {
        let before = pose(&mut app, 0);
        app.update();
        let after = pose(&mut app, 0);
        let turn = before.rotation.angle_between(after.rotation).to_degrees();
        let way = after.translation.x - before.translation.x;
        assert!(
            (way - 1.0).abs() < 0.1 && (turn - 2.0).abs() < 0.3,
            "{way} {turn}"
        );
    }
}

#[test]
fn a_long_move_is_shown_at_once() {
    let mut app = alone(600, Options::new());
    let (player, command) = (0, 1000);
    app.world_mut()
        .write_message(SendCommand::<Field> { player, command });
    let mut places: Vec<_> = (0..40)
        .map(|_| {
            app.update();
            pose(&mut app, 0).translation.x
        })
        .collect();
    places.dedup();
    assert_eq!(places[places.len().saturating_sub(2)..], [0.0, 1000.0]);
}

#[test]
fn entities_come_back_if_despawned_and_go_with_the_match() {
    let mut app = alone(600, Options::new());
    let (_, entity, _) = mirrored::<Runner>(&mut app)[0];
    app.world_mut().despawn(entity);
    app.update();
    assert_eq!(mirrored::<Runner>(&mut app).len(), 2);
    app.world_mut().remove_resource::<Netplay<Field>>();
    run_until(&mut app, |app| phase(app) == SessionPhase::Idle);
    assert!(mirrored::<Runner>(&mut app).is_empty());
}
