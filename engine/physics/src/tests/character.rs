//! A character on slopes, steps and platforms.

use super::*;
use crate::{Character, Joint};

/// Each is 1.6 m high.
fn figures() -> [Shape; 2] {
    [
        Shape::capsule(v(0.0, 0.4), v(0.0, 1.2), n(0.4)),
        rectangle(0.8, 1.6).at(v(0.0, 0.8)),
    ]
}

/// Its origin is its sole.
fn spawn(world: &mut World, x: f64, y: f64, shape: Shape) -> Character {
    let mut character = Character::new(world, Body::dynamic(v(x, y)), shape).unwrap();
    walk(world, &mut character, 0.0, 20);
    character
}

/// Returns for how many ticks it was in the air.
fn walk(world: &mut World, character: &mut Character, speed: f64, ticks: u32) -> usize {
    let is_airborne = |_: &u32| {
        character.walk(world, n(speed));
        world.step();
        character.ground().is_none()
    };
    (0..ticks).filter(is_airborne).count()
}

fn place(world: &World, character: &Character) -> Vec2 {
    get(world, character.body()).position()
}

#[test]
fn it_crosses_a_hill_either_way_without_leaving_the_ground() {
    for shape in figures() {
        for speed in [2.0, 8.0] {
            let mut world = sky();
            add(
                &mut world,
                Body::fixed(Vec2::ZERO),
                chain(&[
                    [-30.0, 0.0],
                    [2.0, 0.0],
                    [5.0, 3.0],
                    [7.0, 3.0],
                    [9.0, 4.0],
                    [13.0, 0.0],
                    [30.0, 0.0],
                ]),
            );
            let mut hero = spawn(&mut world, 0.0, 0.0, shape.clone());
            let ticks = (20.0 / speed * 60.0) as u32;
            assert_eq!(walk(&mut world, &mut hero, speed, ticks), 0);
            assert_at(place(&world, &hero), [16.5, 0.0], 1.2);
            assert_eq!(walk(&mut world, &mut hero, -speed, ticks + 10), 0);
            assert_at(place(&world, &hero), [0.0, 0.0], 1.2);
        }
    }
}

#[test]
fn it_stands_still_on_a_slope_and_sleeps() {
    for shape in figures() {
        let mut world = sky();
        add(
            &mut world,
            Body::fixed(Vec2::ZERO),
            chain(&[[-10.0, -8.0], [10.0, 8.0]]),
        );
        let mut hero = spawn(&mut world, 0.0, 0.35, shape);
        let start = place(&world, &hero);
        assert_eq!(walk(&mut world, &mut hero, 0.0, 600), 0);
        assert!(
            place(&world, &hero).distance(start) < n(0.005) && is_asleep(&world),
            "{world:?}"
        );
    }
}

#[test]
fn it_cannot_climb_what_is_too_steep_and_slides_off_it() {
    for shape in figures() {
        let mut world = floored(earth());
        add(
            &mut world,
            Body::fixed(Vec2::ZERO),
            Shape::polygon(&[v(2.0, 0.0), v(8.0, 0.0), v(8.0, 9.0)]),
        );
        let mut hero = spawn(&mut world, 0.0, 0.0, shape);
        for _ in 0..180 {
            walk(&mut world, &mut hero, 5.0, 1);
            assert!(place(&world, &hero).y < n(0.05), "{world:?}");
        }
        world
            .body_mut(hero.body())
            .unwrap()
            .teleport(v(5.0, 5.5), Angle::ZERO)
            .unwrap();
        walk(&mut world, &mut hero, 5.0, 180);
        assert!(place(&world, &hero).y < n(0.05), "{world:?}");
    }
}

#[test]
fn it_takes_stairs_up_and_down_but_not_a_step_that_is_too_high() {
    for shape in figures() {
        for (speed, is_chain) in [(0.5, false), (3.0, false), (6.0, false), (3.0, true)] {
            let mut world = floored(earth());
            let steps = [(2.0, 0.25), (3.0, 0.5), (3.5, 0.75), (4.0, 1.0), (6.0, 1.4)];
            let mut points = Vec::from([[2.0, 0.0]]);
            for (index, &(x, top)) in steps.iter().enumerate() {
                points.extend([
                    [x, top],
                    [steps.get(index + 1).map_or(9.0, |next| next.0), top],
                ]);
                if !is_chain {
                    add(
                        &mut world,
                        Body::fixed(v(x + 5.0, top / 2.0)),
                        rectangle(10.0, top),
                    );
                }
            }
            if is_chain {
                add(&mut world, Body::fixed(Vec2::ZERO), chain(&points));
            }
            let (mut hero, ticks) = (
                spawn(&mut world, 0.0, 0.0, shape.clone()),
                (7.0 / speed * 60.0) as u32,
            );
            assert_eq!(
                walk(&mut world, &mut hero, speed, ticks),
                0,
                "{speed} {is_chain} {shape:?}"
            );
            assert_at(place(&world, &hero), [5.6, 1.0], 0.02);
            assert_eq!(
                walk(&mut world, &mut hero, -speed, ticks),
                0,
                "{speed} {is_chain} {shape:?}"
            );
            assert!(place(&world, &hero).x < n(-0.5) && place(&world, &hero).y.abs() < n(0.01));
        }
    }
}

#[test]
fn it_rides_a_platform_that_jerks_to_and_fro() {
    for shape in figures() {
        for course in [v(3.0, 0.0), v(0.0, 3.0), v(2.0, -2.0)] {
            let mut world = sky();
            let lift = add(
                &mut world,
                Body::kinematic(v(0.0, -0.25)),
                rectangle(2.0, 0.5),
            );
            let mut hero = spawn(&mut world, 0.0, 0.0, shape.clone());
            for leg in 0..6 {
                world
                    .body_mut(lift)
                    .unwrap()
                    .set_velocity(course * (1 - leg % 2 * 2));
                assert_eq!(walk(&mut world, &mut hero, 0.0, 45), 0);
                assert_at(
                    get(&world, lift).to_local(place(&world, &hero)),
                    [0.0, 0.25],
                    0.02,
                );
            }
            assert_eq!(hero.ground().unwrap().body, lift);
        }
    }
}

#[test]
fn a_jump_has_the_height_of_its_speed_and_passes_a_one_way_platform() {
    for shape in figures() {
        let mut world = floored(earth());
        add(
            &mut world,
            Body::fixed(v(0.0, 1.9)),
            rectangle(4.0, 0.2).one_way(Angle::from_degrees(90)),
        );
        let mut hero = spawn(&mut world, 0.0, 0.0, shape);
        hero.jump(&mut world, n(8.0));
        assert_eq!(walk(&mut world, &mut hero, 0.0, 48), 48);
        assert_at(place(&world, &hero), [0.0, 3.2], 0.03);
        walk(&mut world, &mut hero, 0.0, 60);
        assert_at(hero.ground().unwrap().point, [0.0, 2.0], 0.005);
    }
}

#[test]
fn it_pushes_crates_tips_see_saws_and_can_be_thrown() {
    let mut world = floored(earth());
    let mut hero = spawn(&mut world, 0.0, 0.0, figures()[0].clone());
    let load = add_crate(&mut world, 1.5, 0.5);
    walk(&mut world, &mut hero, 2.0, 120);
    assert_near(get(&world, load).position().x, 4.8, 0.2);

    let pivot = world.bodies().next().unwrap().id();
    let plank = add(&mut world, Body::dynamic(v(-9.0, 1.0)), rectangle(8.0, 0.2));
    world
        .add_joint(Joint::revolute(pivot, plank, v(-9.0, 1.0)).colliding())
        .unwrap();
    world
        .body_mut(hero.body())
        .unwrap()
        .teleport(v(-12.0, 1.2), Angle::ZERO)
        .unwrap();
    walk(&mut world, &mut hero, 0.0, 240);
    assert_eq!(hero.ground().unwrap().body, plank);
    assert!(
        degrees(get(&world, plank).angle()) > 12.0 && is_asleep(&world),
        "{world:?}"
    );

    world
        .body_mut(hero.body())
        .unwrap()
        .set_velocity(v(0.0, 5.0));
    assert_eq!(walk(&mut world, &mut hero, 0.0, 50), 50);
}

#[test]
fn it_walks_toward_plus_x_in_a_world_of_pixels_whose_y_points_down() {
    let mut world = World::new(Settings::new(v(0.0, 900.0)).units_per_metre(32)).unwrap();
    add(
        &mut world,
        Body::fixed(Vec2::ZERO),
        chain(&[[0.0, 400.0], [200.0, 400.0], [200.0, 392.0], [900.0, 392.0]]),
    );
    let mut hero = spawn(&mut world, 100.0, 384.0, ball(16.0));
    assert_eq!(walk(&mut world, &mut hero, 120.0, 120), 0);
    assert_at(place(&world, &hero), [337.0, 376.0], 5.0);
}
