//! Bodies move as closed forms say.

use core::f64::consts::PI;

use super::*;
use crate::BodyKind;

#[test]
fn a_thrown_body_follows_its_parabola() {
    let mut world = sky();
    let stone = add(
        &mut world,
        Body::dynamic(Vec2::ZERO)
            .velocity(v(3.0, 12.0))
            .spin(n(0.5)),
        ball(0.5),
    );
    run(&mut world, 120);
    // A substep uses the speed at its end, which costs half a substep of each second's gain.
    assert_at(
        get(&world, stone).position(),
        [6.0, 24.0 - 20.0 - GRAVITY / 240.0],
        0.001,
    );
    assert_at(get(&world, stone).velocity(), [3.0, -8.0], 0.001);
    assert!((degrees(get(&world, stone).angle()) - 180.0 / PI).abs() < 0.01);
}

#[test]
fn damping_takes_speed_away_exponentially() {
    let mut world = space();
    let body = Body::dynamic(Vec2::ZERO)
        .velocity(v(10.0, 0.0))
        .spin(n(10.0))
        .damping(n(1.0), n(0.5));
    let body = add(&mut world, body, ball(0.5));
    run(&mut world, 60);
    assert_near(
        get(&world, body).velocity().x,
        10.0 * (-1.0_f64).exp(),
        0.01,
    );
    assert_near(get(&world, body).spin(), 10.0 * (-0.5_f64).exp(), 0.01);
}

#[test]
fn masses_and_inertias_are_those_of_the_shapes() {
    let triangle = Shape::polygon(&[v(0.0, 0.0), v(0.0, 3.0), v(3.0, 0.0)]);
    let capsule = (
        PI / 4.0 + 2.0,
        PI / 4.0 * (0.125 + 1.0 + 4.0 / (3.0 * PI)) + 2.0 * 5.0 / 12.0,
    );
    let cases: [(&[Shape], _, _); 5] = [
        (&[ball(2.0)], (4.0 * PI, 8.0 * PI), [0.0, 0.0]),
        (
            &[rectangle(2.0, 4.0).density(n(3.0))],
            (24.0, 40.0),
            [0.0, 0.0],
        ),
        (&[triangle], (4.5, 4.5), [1.0, 1.0]),
        (
            &[Shape::capsule(v(-1.0, 0.0), v(1.0, 0.0), n(0.5))],
            capsule,
            [0.0, 0.0],
        ),
        (
            &[
                rectangle(1.0, 1.0),
                rectangle(1.0, 1.0).at(v(4.0, 0.0)),
                ball(9.0).sensor(),
            ],
            (2.0, 8.0 + 1.0 / 3.0),
            [2.0, 0.0],
        ),
    ];
    for (shapes, (mass, inertia), centre) in cases {
        let mut world = space();
        let body = world.add_body(Body::dynamic(Vec2::ZERO), shapes).unwrap();
        assert_at(get(&world, body).center_of_mass(), centre, 0.0001);
        world
            .body_mut(body)
            .unwrap()
            .apply_impulse_at(v(0.0, 10.0), v(centre[0] + 2.0, centre[1]));
        assert_near(get(&world, body).velocity().y, 10.0 / mass, 0.0001);
        assert_near(get(&world, body).spin(), 20.0 / inertia, 0.0005);
    }
}

#[test]
fn a_force_lasts_one_step_and_can_cancel_gravity() {
    let mut world = sky();
    let body = add_crate(&mut world, 0.0, 0.0);
    for _ in 0..60 {
        let mut body = world.body_mut(body).unwrap();
        body.apply_force(v(2.0, GRAVITY));
        body.apply_torque(n(0.5));
        world.step();
    }
    assert_at(get(&world, body).position(), [1.0, 0.0], 0.005);
    assert_near(get(&world, body).spin(), 3.0, 0.002);
    world.step();
    assert_at(get(&world, body).velocity(), [2.0, -GRAVITY / 60.0], 0.001);
}

#[test]
fn a_sliding_crate_stops_where_friction_says() {
    let mut world = floored(earth());
    let body = add(
        &mut world,
        Body::dynamic(v(0.0, 0.5)).velocity(v(6.0, 0.0)),
        rectangle(1.0, 1.0).friction(n(0.15)),
    );
    run(&mut world, 180);
    assert_at(
        get(&world, body).position(),
        [36.0 / (2.0 * 0.3 * GRAVITY), 0.5],
        0.03,
    );
}

/// Returns the speed of a shape of 1 m after a second on a slope.
fn speed_on_slope(slope: i32, shape: Shape) -> Fx {
    let (mut world, angle) = (sky(), Angle::from_degrees(slope));
    add(
        &mut world,
        Body::fixed(Vec2::ZERO).angle(angle),
        rectangle(100.0, 1.0),
    );
    let body = add(
        &mut world,
        Body::dynamic(Vec2::Y.rotated(angle)).angle(angle),
        shape,
    );
    run(&mut world, 60);
    get(&world, body).velocity().length()
}

#[test]
fn a_crate_holds_on_a_slope_up_to_the_angle_of_friction_and_then_slides() {
    assert_near(speed_on_slope(30, rectangle(1.0, 1.0)), 0.0, 0.001);
    for slope in [32, 40] {
        let (sine, cosine) = f64::from(slope).to_radians().sin_cos();
        assert_near(
            speed_on_slope(slope, rectangle(1.0, 1.0)),
            GRAVITY * (sine - 0.6 * cosine),
            0.02,
        );
    }
}

#[test]
fn a_disc_rolls_down_a_slope_with_two_thirds_of_the_acceleration() {
    assert_near(speed_on_slope(30, ball(0.5)), GRAVITY / 3.0, 0.01);
    assert_near(
        speed_on_slope(30, ball(0.5).friction(Fx::ZERO)),
        GRAVITY / 2.0,
        0.01,
    );
}

#[test]
fn an_impact_keeps_momentum_and_the_share_of_speed_that_restitution_says() {
    for (restitution, mass, speed) in [
        (1.0, 1.0, 5.0),
        (0.5, 3.0, 5.0),
        (0.0, 10.0, 5.0),
        (0.8, 100.0, 200.0),
    ] {
        let mut world = space();
        let first = add(
            &mut world,
            Body::dynamic(v(-4.0, 0.0)).velocity(v(speed, 0.0)),
            ball(0.5).restitution(n(restitution)),
        );
        let second = add(
            &mut world,
            Body::dynamic(Vec2::ZERO),
            ball(0.5).density(n(mass)),
        );
        run(&mut world, 60);
        let common = speed / (1.0 + mass);
        assert_at(
            get(&world, first).velocity(),
            [common * (1.0 - mass * restitution), 0.0],
            speed * 0.005,
        );
        assert_at(
            get(&world, second).velocity(),
            [common * (1.0 + restitution), 0.0],
            speed * 0.005,
        );
    }
}

#[test]
fn a_bounce_reaches_the_square_of_restitution_times_the_height() {
    for shape in [ball(0.5), rectangle(1.0, 1.0)] {
        let mut world = floored(earth());
        let body = add(
            &mut world,
            Body::dynamic(v(0.0, 5.5)),
            shape.restitution(n(0.8)),
        );
        run(&mut world, 70);
        let heights = (0..60).map(|_| {
            world.step();
            get(&world, body).position().y
        });
        assert_near(heights.max().unwrap(), 0.5 + 5.0 * 0.64, 0.15);
    }
}

#[test]
fn a_kinematic_body_keeps_its_course_and_carries_what_lies_on_it() {
    let mut world = sky();
    let lift = add(&mut world, Body::kinematic(Vec2::ZERO), rectangle(4.0, 1.0));
    let load = add_crate(&mut world, 0.0, 1.0);
    run(&mut world, 60);
    assert!(is_asleep(&world));
    for tick in 1..=600 {
        world
            .body_mut(lift)
            .unwrap()
            .move_to(v(0.01, 0.02) * tick / 60, Angle::ZERO);
        world.step();
    }
    assert_at(get(&world, lift).position(), [0.1, 0.2], 0.0002);
    assert_at(get(&world, load).position(), [0.1, 1.2], 0.002);
}

#[test]
fn a_body_can_be_frozen_and_let_go() {
    let mut world = sky();
    let body = add(
        &mut world,
        Body::dynamic(v(1.0, 0.0)),
        rectangle(1.0, 1.0).at(v(2.0, 0.0)),
    );
    world.body_mut(body).unwrap().set_kind(BodyKind::Fixed);
    run(&mut world, 30);
    assert_eq!(get(&world, body).position(), v(1.0, 0.0));
    world.body_mut(body).unwrap().set_kind(BodyKind::Dynamic);
    run(&mut world, 60);
    assert_at(get(&world, body).position(), [1.0, -5.0], 0.03);
}
