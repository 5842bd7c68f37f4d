//! The ranges of size, mass and speed, and what happens past them.

use samestep_core::to_bytes;

use super::*;
use crate::{Error, Joint, MAX_SHAPES};

#[test]
fn crates_stack_at_every_size_density_and_place() {
    for (side, density, x) in [
        (0.05, 0.05, 0.0),
        (1.0, 30_000.0, 15_990.0),
        (64.0, 1.0, 0.0),
        (500.0, 0.01, -9000.0),
    ] {
        let mut world = sky();
        add(
            &mut world,
            Body::fixed(v(x, -side / 2.0)),
            rectangle(side * 4.0, side),
        );
        let crates = [0.0, 1.0, 2.0, 3.0, 4.0].map(|level| {
            let place = v(x + side * level / 50.0, (level + 0.5) * side + level * 0.01);
            add(
                &mut world,
                Body::dynamic(place),
                rectangle(side, side).density(n(density)),
            )
        });
        run(&mut world, 600);
        assert_at(
            get(&world, crates[4]).position(),
            [x + side * 0.08, side * 4.5],
            0.01 + side / 1000.0,
        );
        assert!(is_asleep(&world), "{side}");
    }
}

#[test]
fn a_world_in_pixels_moves_as_the_same_world_in_metres() {
    let [metres, pixels] = [1.0, 64.0].map(|unit| {
        let mut world =
            World::new(Settings::new(v(0.0, -10.0 * unit)).units_per_metre(unit as u16)).unwrap();
        add(
            &mut world,
            Body::fixed(Vec2::ZERO),
            rectangle(40.0 * unit, unit),
        );
        let body = add(
            &mut world,
            Body::dynamic(v(0.0, 3.0 * unit))
                .velocity(v(4.0 * unit, 0.0))
                .spin(n(2.0)),
            rectangle(unit, unit),
        );
        run(&mut world, 200);
        (
            get(&world, body).position() / unit as i32,
            get(&world, body).angle(),
        )
    });
    assert!(metres.0.distance(pixels.0) < n(0.0001) && metres.1 == pixels.1);
}

#[test]
fn stacks_stand_at_other_tick_rates_and_substeps() {
    for (ticks, substeps) in [(20, 8), (30, 4), (120, 1), (240, 8)] {
        let mut world = floored(earth().ticks_per_second(ticks).substeps(substeps));
        let top = *add_pyramid(&mut world, 6).last().unwrap();
        run(&mut world, u32::from(ticks) * 5);
        assert_at(get(&world, top).position(), [0.0, 5.5], 0.03);
        assert!(is_asleep(&world), "{ticks} {substeps}");
    }
}

#[test]
fn speed_and_mass_are_held_in_range_and_a_body_stops_at_the_edge() {
    let mut world = sky();
    let body = add(
        &mut world,
        Body::dynamic(v(0.0, -15_000.0))
            .velocity(v(0.0, -30_000.0))
            .spin(Fx::MAX),
        ball(100.0).density(Fx::MAX),
    );
    let speck = add(
        &mut world,
        Body::dynamic(Vec2::ZERO).spin(Fx::MAX),
        ball(0.01).density(Fx::EPSILON * 100),
    );
    world.step();
    assert_eq!(get(&world, body).velocity(), v(0.0, -400.0));
    assert_near(get(&world, speck).spin(), 188.5, 0.1);
    assert_eq!(
        [body, speck].map(|id| get(&world, id).mass().to_bits()),
        [1_000_000 << 32, (1 << 32) / 10_000]
    );
    run(&mut world, 200);
    assert_eq!(
        (get(&world, body).position(), get(&world, body).velocity()),
        (v(0.0, -16_000.0), Vec2::ZERO)
    );
}

#[test]
fn what_is_out_of_range_is_refused_and_changes_nothing() {
    let mut world = floored(earth());
    let [a, b, gone] = [0.0, 2.0, 4.0].map(|x| add_crate(&mut world, x, 0.5));
    world.remove_body(gone);
    let before = to_bytes(&world);
    let dart = Shape::polygon(&[v(0.0, 0.0), v(2.0, 1.0), v(0.0, 2.0), v(1.0, 1.0)]);
    let shapes = [
        ball(0.001),
        ball(-1.0),
        ball(2001.0),
        rectangle(1.0, 0.0),
        dart,
        Shape::polygon(&[]),
        chain(&[[0.0; 2]; 2]),
        ball(1.0).friction(n(-1.0)),
    ];
    for shape in shapes {
        assert!(matches!(
            world.add_body(Body::dynamic(Vec2::ZERO), &[ball(1.0), shape]),
            Err(Error::Invalid(_))
        ));
    }
    assert!(world.add_body(Body::fixed(v(16_001.0, 0.0)), &[]).is_err());
    let hinge = Joint::revolute(a, b, Vec2::ZERO);
    for joint in [
        Joint::weld(a, a, Vec2::ZERO),
        hinge.limits(n(1.0), n(0.0)),
        hinge.limits(n(0.0), n(4.0)),
        Joint::wheel(a, b, Vec2::ZERO, Vec2::ZERO),
    ] {
        assert!(matches!(world.add_joint(joint), Err(Error::Invalid(_))));
    }
    assert_eq!(
        world.add_joint(Joint::weld(a, gone, Vec2::ZERO)),
        Err(Error::NoSuchBody)
    );
    let long: Vec<_> = (0..MAX_SHAPES)
        .map(|index| [index as f64 / 20.0, 0.0])
        .collect();
    assert_eq!(world.add_shape(a, chain(&long)), Err(Error::Full("shapes")));
    assert!(to_bytes(&world) == before && World::new(earth().substeps(0)).is_err());
}

#[test]
fn a_heap_with_more_pairs_than_a_world_holds_still_steps_and_decodes() {
    let mut world = World::new(earth().substeps(1)).unwrap();
    for _ in 0..700 {
        add(&mut world, Body::dynamic(Vec2::ZERO), ball(1.0));
    }
    run(&mut world, 2);
    assert_eq!(world.store.contacts.len(), crate::MAX_CONTACTS);
    assert!(samestep_core::from_bytes::<World>(&to_bytes(&world)).is_ok());
}
