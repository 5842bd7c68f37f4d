//! Each joint holds what it should and leaves the rest free.

use core::f64::consts::TAU;

use super::*;
use crate::{Joint, JointId};

/// A crate at `place`, joined to a fixed body.
fn hang(
    world: &mut World,
    place: Vec2,
    joint: impl Fn(BodyId, BodyId) -> Joint,
) -> (BodyId, JointId) {
    let anchor = world.add_body(Body::fixed(Vec2::ZERO), &[]).unwrap();
    let body = add(world, Body::dynamic(place), rectangle(1.0, 1.0));
    (body, world.add_joint(joint(anchor, body)).unwrap())
}

fn position(world: &World, joint: JointId) -> Fx {
    world.joint(joint).unwrap().position()
}

/// The mean seconds between the times when `measure` rises through zero.
fn period(world: &mut World, measure: impl Fn(&World) -> Fx) -> f64 {
    let (mut times, mut last) = (Vec::new(), 0.0);
    for tick in 0..900 {
        world.step();
        let now = float(measure(world));
        if last < 0.0 && now >= 0.0 {
            times.push((f64::from(tick) - now / (now - last)) / 60.0);
        }
        last = now;
    }
    (times[times.len() - 1] - times[0]) / (times.len() - 1) as f64
}

#[test]
fn pendulums_have_the_period_of_their_length_and_inertia() {
    for (length, is_rod) in [(1.0, false), (8.0, false), (2.0, true)] {
        let (mut world, place) = (
            World::new(earth().sleeping(false)).unwrap(),
            v(length * 0.05_f64.sin(), -length * 0.05_f64.cos()),
        );
        let joint = |a, b| {
            if is_rod {
                Joint::distance(a, b, Vec2::ZERO, place)
            } else {
                Joint::revolute(a, b, Vec2::ZERO)
            }
        };
        let (bob, _) = hang(&mut world, place, joint);
        let inertia = length * length + if is_rod { 0.0 } else { 1.0 / 6.0 };
        let (measured, expected) = (
            period(&mut world, |world| get(world, bob).position().x),
            TAU * (inertia / (GRAVITY * length)).sqrt(),
        );
        assert!(
            (measured / expected - 1.0).abs() < 0.002,
            "{measured} s for {expected}"
        );
    }
}

#[test]
fn springs_swing_at_their_frequency() {
    let joints: [fn(BodyId, BodyId) -> Joint; 5] = [
        |a, b| Joint::distance(a, b, Vec2::ZERO, v(0.0, -2.0)),
        |a, b| Joint::prismatic(a, b, Vec2::ZERO, Vec2::Y),
        |a, b| Joint::wheel(a, b, v(0.0, -2.0), Vec2::Y),
        |a, b| Joint::revolute(a, b, v(3.0, -2.0)),
        |a, b| Joint::weld(a, b, v(3.0, -2.0)),
    ];
    for joint in joints {
        let mut world = space();
        let (body, _) = hang(&mut world, v(0.0, -2.0), |a, b| {
            joint(a, b).spring(n(0.8), Fx::ZERO)
        });
        world.body_mut(body).unwrap().set_velocity(v(0.0, 2.0));
        let measured = period(&mut world, |world| get(world, body).position().y + n(2.0));
        assert!((measured - 1.25).abs() < 0.005, "{measured}");
    }
}

#[test]
fn a_damped_spring_sags_by_gravity_over_its_frequency_squared() {
    let mut world = sky();
    let (_, spring) = hang(&mut world, v(0.0, -2.0), |a, b| {
        Joint::distance(a, b, Vec2::ZERO, v(0.0, -2.0)).spring(n(1.0), n(1.0))
    });
    run(&mut world, 180);
    assert_near(position(&world, spring), 2.0 + GRAVITY / (TAU * TAU), 0.002);
}

#[test]
fn a_rope_is_slack_until_it_is_taut_and_can_be_wound_in() {
    let mut world = sky();
    let (body, rope) = hang(&mut world, Vec2::Y, |a, b| {
        Joint::rope(a, b, Vec2::ZERO, Vec2::Y, n(5.0))
    });
    run(&mut world, 60);
    assert_near(get(&world, body).velocity().y, -GRAVITY, 0.001);
    run(&mut world, 90);
    assert_near(position(&world, rope), 5.0, 0.002);
    assert!(is_asleep(&world));
    for tick in 1..=120 {
        world
            .joint_mut(rope)
            .unwrap()
            .set_limits(Fx::ZERO, n(5.0 - f64::from(tick) / 60.0))
            .unwrap();
        world.step();
    }
    assert_near(position(&world, rope), 3.0, 0.01);
}

#[test]
fn limits_stop_hinges_rails_and_wheels_at_either_end() {
    for (gravity, limit) in [(-10.0, -0.5), (10.0, 0.25)] {
        let joints: [fn(BodyId, BodyId) -> Joint; 3] = [
            |a, b| Joint::revolute(a, b, Vec2::ZERO),
            |a, b| Joint::prismatic(a, b, Vec2::ZERO, v(1.0, 1.0)),
            |a, b| Joint::wheel(a, b, v(5.0, 0.0), Vec2::Y),
        ];
        for joint in joints {
            let mut world = World::new(Settings::new(v(0.0, gravity))).unwrap();
            let (_, joint) = hang(&mut world, v(5.0, 0.0), |a, b| {
                joint(a, b).limits(n(-0.5), n(0.25))
            });
            for _ in 0..120 {
                world.step();
                assert_near(position(&world, joint), -0.125, 0.385);
            }
            assert_near(position(&world, joint), limit, 0.002);
            assert!(is_asleep(&world), "{world:?}");
        }
    }
}

#[test]
fn a_motor_accelerates_with_its_strength_up_to_its_speed() {
    let mut world = space();
    let (arm, _) = hang(&mut world, v(2.0, 0.0), |a, b| {
        Joint::revolute(a, b, Vec2::ZERO).motor(n(3.0), n(5.0))
    });
    let (car, rail) = hang(&mut world, v(9.0, 0.0), |a, b| {
        Joint::prismatic(a, b, Vec2::ZERO, Vec2::X).motor(n(3.0), n(2.0))
    });
    run(&mut world, 60);
    assert_near(get(&world, arm).spin(), 5.0 / (4.0 + 1.0 / 6.0), 0.01);
    assert_at(get(&world, car).velocity(), [2.0, 0.0], 0.002);
    world
        .joint_mut(rail)
        .unwrap()
        .set_motor(n(-0.01), n(2.0))
        .unwrap();
    run(&mut world, 180);
    assert_near(get(&world, arm).spin(), 3.0, 0.001);
    assert_at(get(&world, car).velocity(), [-0.01, 0.0], 0.0001);
}

#[test]
fn a_weld_holds_a_load_out_level() {
    let mut world = sky();
    let (body, _) = hang(&mut world, v(3.0, 0.0), |a, b| {
        Joint::weld(a, b, Vec2::ZERO)
    });
    run(&mut world, 120);
    assert_at(get(&world, body).position(), [3.0, 0.0], 0.002);
    assert!(is_asleep(&world));
}

#[test]
fn a_car_drives_at_the_speed_of_its_wheels() {
    let mut world = floored(earth());
    let chassis = add(&mut world, Body::dynamic(v(0.0, 1.0)), rectangle(3.0, 0.6));
    for x in [-1.0, 1.0] {
        let wheel = add(&mut world, Body::dynamic(v(x, 0.4)), ball(0.4));
        let joint = Joint::wheel(chassis, wheel, v(x, 0.4), Vec2::Y)
            .spring(n(5.0), n(0.7))
            .motor(n(-10.0), n(2.0));
        world.add_joint(joint).unwrap();
    }
    run(&mut world, 300);
    assert_at(get(&world, chassis).velocity(), [4.0, 0.0], 0.01);
    assert_near(get(&world, chassis).position().y, 0.97, 0.03);
}

#[test]
fn a_joint_breaks_only_past_its_load() {
    for (share, breaks) in [(0.9, true), (1.2, false)] {
        let limits: [fn(Joint, f64) -> Joint; 2] = [
            |joint, share| joint.breaking_force(n(GRAVITY * share)),
            |joint, share| joint.breaking_torque(n(2.0 * GRAVITY * share)),
        ];
        for limit in limits {
            let mut world = sky();
            let (body, joint) = hang(&mut world, v(2.0, 0.0), |a, b| {
                limit(Joint::weld(a, b, Vec2::ZERO), share)
            });
            let bodies = world.joint(joint).unwrap().bodies();
            assert_eq!(
                run(&mut world, 60),
                &[Event::Broke { joint, bodies }][..usize::from(breaks)]
            );
            assert_eq!(
                (
                    world.joint(joint).is_none(),
                    get(&world, body).position().y < n(-1.0)
                ),
                (breaks, breaks)
            );
        }
    }
}

#[test]
fn joined_bodies_collide_only_when_asked_or_once_the_joint_is_gone() {
    let mut world = space();
    let [a, b] = [0.0, 0.5].map(|x| add_crate(&mut world, x, 0.0));
    let rail = Joint::prismatic(a, b, Vec2::ZERO, Vec2::X);
    let mut asked = world.clone();
    asked.add_joint(rail.colliding()).unwrap();
    let joint = world.add_joint(rail).unwrap();
    assert_eq!(run(&mut world, 60), []);
    assert!(world.remove_joint(joint));
    for world in [&mut world, &mut asked] {
        run(world, 60);
        assert!(get(world, b).position().x - get(world, a).position().x > n(0.99));
    }
}

#[test]
fn removing_a_body_removes_its_joints_and_drops_what_hung_from_it() {
    let mut world = sky();
    let (body, joint) = hang(&mut world, -Vec2::Y, |a, b| {
        Joint::revolute(a, b, Vec2::ZERO)
    });
    run(&mut world, 60);
    assert!(is_asleep(&world));
    world.remove_body(world.joint(joint).unwrap().bodies()[0]);
    run(&mut world, 60);
    assert_eq!(world.joints().count(), 0);
    assert_near(get(&world, body).position().y, -6.0, 0.03);
}
