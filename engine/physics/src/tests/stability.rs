//! Stacks stand, chains hold, and nothing gains energy.

use samestep_core::Rng;

use super::*;
use crate::Joint;

const TEN_MINUTES: u32 = 36_000;

/// Each crate is a little off the one below.
fn add_column(world: &mut World) -> Vec<BodyId> {
    let mut rng = Rng::new(1);
    (0..10)
        .map(|level| {
            add_crate(
                world,
                f64::from(rng.between(-20, 20)) / 1000.0,
                f64::from(level) + 0.5,
            )
        })
        .collect()
}

/// Returns how far the crate that has moved most is from where it was put, after ten minutes.
fn stand(mut world: World, build: fn(&mut World) -> Vec<BodyId>, sleeps: bool) -> f64 {
    let crates = build(&mut world);
    let places: Vec<Vec2> = crates
        .iter()
        .map(|&id| get(&world, id).position())
        .collect();
    run(&mut world, 300);
    assert_eq!(is_asleep(&world), sleeps);
    assert_eq!(run(&mut world, TEN_MINUTES - 300), []);
    assert!(
        crates
            .iter()
            .all(|&id| get(&world, id).velocity().length() < n(0.001))
    );
    let moved = crates
        .iter()
        .zip(places)
        .map(|(&id, place)| get(&world, id).position().distance(place));
    float(moved.max().unwrap())
}

#[test]
fn a_pyramid_of_20_rows_stands_for_ten_minutes_asleep_or_kept_awake() {
    for sleeps in [true, false] {
        let moved = stand(
            floored(earth().sleeping(sleeps)),
            |world| add_pyramid(world, 20),
            sleeps,
        );
        assert!(moved < 0.05, "{moved}");
    }
}

#[test]
fn a_column_of_10_crates_stands_for_ten_minutes_asleep_or_kept_awake() {
    for sleeps in [true, false] {
        let moved = stand(floored(earth().sleeping(sleeps)), add_column, sleeps);
        assert!(moved < 0.05, "{moved}");
    }
}

#[test]
fn a_crate_carries_one_of_100_times_its_mass() {
    for (drop, offset) in [(0.0, 0.0), (0.0, 0.1), (0.5, 0.05)] {
        let mut world = floored(earth());
        let light = add_crate(&mut world, 0.0, 0.5);
        let heavy = add(
            &mut world,
            Body::dynamic(v(offset, 1.5 + drop)),
            rectangle(1.0, 1.0).density(n(100.0)),
        );
        run(&mut world, 1200);
        assert_at(get(&world, light).position(), [0.0, 0.5], 0.05);
        assert_at(get(&world, heavy).position(), [offset, 1.5], 0.1);
        assert!(is_asleep(&world), "{world:?}");
    }
}

/// 30 links of 1 m, level at first. The last is `load` times as heavy as the others.
fn add_chain(world: &mut World, load: f64) {
    let mut last = world.add_body(Body::fixed(Vec2::ZERO), &[]).unwrap();
    for link in 0..30 {
        let (x, density) = (f64::from(link), if link == 29 { load } else { 1.0 });
        let next = add(
            world,
            Body::dynamic(v(x + 0.5, 0.0)),
            Shape::capsule(v(-0.4, 0.0), v(0.4, 0.0), n(0.1)).density(n(density)),
        );
        world
            .add_joint(Joint::revolute(last, next, v(x, 0.0)))
            .unwrap();
        last = next;
    }
}

#[test]
fn a_chain_of_30_links_holds_as_it_swings_and_gains_no_energy() {
    // Its end whips. In Box2D, such a chain parts by 0.08 m and 0.10 m.
    for (load, allowed) in [(1.0, 0.08), (100.0, 0.15)] {
        let (mut world, mut widest, mut lowest) = (sky(), 0.0_f64, Fx::ZERO);
        add_chain(&mut world, load);
        for tick in 0..3600 {
            world.step();
            widest = world
                .joints()
                .map(|joint| float(joint.points()[0].distance(joint.points()[1])))
                .fold(widest, f64::max);
            lowest = lowest.min(world.bodies().last().unwrap().position().y);
            assert!(energy(&world) <= 0.0, "tick {tick}: {} J", energy(&world));
        }
        assert!(
            widest < allowed && lowest < n(-28.0),
            "{widest} m apart, {lowest} m down"
        );
    }
}

#[test]
fn perfectly_bouncy_bodies_in_a_box_never_have_more_energy_than_at_first() {
    for (seed, gravity, friction) in [
        (1, 0.0, 0.0),
        (2, 0.0, 0.6),
        (3, -10.0, 0.0),
        (4, -10.0, 0.6),
    ] {
        let (mut world, mut rng) = (
            World::new(Settings::new(v(0.0, gravity))).unwrap(),
            Rng::new(seed),
        );
        add(
            &mut world,
            Body::fixed(Vec2::ZERO),
            chain(&[
                [-6.0, 0.0],
                [6.0, 0.0],
                [6.0, 12.0],
                [-6.0, 12.0],
                [-6.0, 0.0],
            ]),
        );
        let shapes = [
            ball(0.4),
            rectangle(0.9, 0.5),
            Shape::capsule(v(-0.3, 0.0), v(0.3, 0.0), n(0.2)),
        ];
        for index in 0..36 {
            let [x, y, spin] = [(); 3].map(|()| f64::from(rng.between(-8, 8)));
            let body = Body::dynamic(v(
                f64::from(index % 6 * 2 - 5),
                f64::from(index / 6 * 2 + 1),
            ))
            .velocity(v(x, y))
            .spin(n(spin));
            let shape = shapes[rng.below(3) as usize]
                .clone()
                .density(Fx::from_int(rng.between(1, 10)));
            add(
                &mut world,
                body,
                shape.restitution(Fx::ONE).friction(n(friction)),
            );
        }
        let (first, mut least) = (energy(&world), f64::MAX);
        for tick in 0..1200 {
            world.step();
            let now = energy(&world);
            least = least.min(now);
            assert!(
                now <= first * 1.0001 && now <= least + first * 0.01,
                "seed {seed}, tick {tick}: {now} J after {first} and {least}"
            );
        }
        assert!(
            world
                .bodies()
                .all(|body| body.position().x.abs() < n(6.0) && body.position().y >= Fx::ZERO)
        );
    }
}

#[test]
fn bodies_that_are_made_inside_each_other_part_at_no_more_than_3_m_a_second() {
    let mut world = space();
    let crates = [0.0, 0.1, 0.2].map(|x| add_crate(&mut world, x, x / 2.0));
    for _ in 0..120 {
        world.step();
        assert!(
            crates
                .iter()
                .all(|&id| get(&world, id).velocity().length() < n(3.0)),
            "{world:?}"
        );
    }
    assert!(
        get(&world, crates[0])
            .position()
            .distance(get(&world, crates[1]).position())
            > n(0.98)
    );
}

#[test]
fn a_plank_carries_more_crates_than_the_solver_has_colours() {
    let mut world = floored(earth());
    let plank = add(
        &mut world,
        Body::dynamic(v(0.0, 0.25)),
        rectangle(70.0, 0.5),
    );
    let crates: Vec<_> = (-20..20)
        .map(|place| add_crate(&mut world, f64::from(place) * 1.5, 1.2))
        .collect();
    run(&mut world, 200);
    assert!(is_asleep(&world));
    assert_at(get(&world, plank).position(), [0.0, 0.25], 0.005);
    crates
        .iter()
        .for_each(|&id| assert_near(get(&world, id).position().y, 1.0, 0.005));
}
