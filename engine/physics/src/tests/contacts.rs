//! What meets what, what a game hears of it, and what sleeps.

use samestep_core::Rng;

use super::*;

fn touches(events: &[Event]) -> Vec<(bool, [BodyId; 2])> {
    let touch = |event: &Event| match *event {
        Event::Began(touch) => Some((true, touch.bodies)),
        Event::Ended { bodies, .. } => Some((false, bodies)),
        Event::Broke { .. } => None,
    };
    events.iter().filter_map(touch).collect()
}

#[test]
fn every_kind_of_shape_rests_on_every_kind_of_ground() {
    let capsule = |half: f64| Shape::capsule(v(-half, 0.0), v(half, 0.0), n(0.5));
    let wedge = Shape::polygon(&[v(-1.0, -0.5), v(1.0, -0.5), v(0.3, 0.5)]);
    for ground in [
        rectangle(9.0, 1.0),
        capsule(4.0),
        chain(&[[-4.0, 0.5], [0.1, 0.5], [4.0, 0.5]]),
    ] {
        for shape in [ball(0.5), capsule(0.7), rectangle(2.0, 1.0), wedge.clone()] {
            let mut world = sky();
            add(&mut world, Body::fixed(Vec2::ZERO), ground.clone());
            let body = add(&mut world, Body::dynamic(v(0.0, 3.0)), shape);
            run(&mut world, 120);
            assert_at(get(&world, body).position(), [0.0, 1.0], 0.01);
            assert!(is_asleep(&world));
        }
    }
}

#[test]
fn nothing_catches_on_the_seams_of_a_chain_nor_a_crate_on_those_of_tiles() {
    let points: Vec<[f64; 2]> = (-2..80).map(|x| [f64::from(x) / 2.0, 0.0]).collect();
    let (line, tiles) = (
        [chain(&points)],
        points
            .iter()
            .map(|&[x, _]| rectangle(0.5, 1.0).at(v(x, -0.5)))
            .collect::<Vec<_>>(),
    );
    let capsule = Shape::capsule(v(-0.5, 0.0), v(0.5, 0.0), n(0.5));
    let cases = [
        (&line[..], rectangle(1.0, 1.0)),
        (&line, ball(0.5)),
        (&line, capsule),
        (&tiles, rectangle(1.0, 1.0)),
    ];
    for (case, (ground, shape)) in cases.into_iter().enumerate() {
        for speed in [1.0, 5.0, 30.0] {
            let mut world = sky();
            world.add_body(Body::fixed(Vec2::ZERO), ground).unwrap();
            let body = add(
                &mut world,
                Body::dynamic(v(0.0, 0.5)).velocity(v(speed, 0.0)),
                shape.clone().friction(Fx::ZERO),
            );
            for tick in 0..60 {
                world.step();
                let body = get(&world, body);
                let is_smooth = body.velocity().distance(v(speed, 0.0)) < n(0.03)
                    && body.spin().abs() < n(0.03);
                assert!(is_smooth, "case {case} at {speed}, tick {tick}: {body:?}");
            }
        }
    }
}

#[test]
fn bullets_stay_inside_a_thin_wall() {
    let (walls, mut rng) = (
        chain(&[
            [-5.0, -5.0],
            [5.0, -5.0],
            [6.0, 0.0],
            [5.0, 5.0],
            [0.0, 3.0],
            [-5.0, 5.0],
            [-5.0, -5.0],
        ]),
        Rng::new(1),
    );
    for round in 0..90 {
        let mut world = sky();
        add(&mut world, Body::fixed(Vec2::ZERO), walls.clone());
        let shapes = [
            ball(0.05),
            rectangle(0.1, 0.1),
            Shape::capsule(v(-0.2, 0.0), v(0.2, 0.0), n(0.03)),
        ];
        let velocity = Angle::from_degrees(rng.between(0, 359)).direction() * rng.between(20, 400);
        let body = Body::dynamic(Vec2::ZERO)
            .velocity(velocity)
            .spin(Fx::from_int(rng.between(-50, 50)));
        let bullet = add(
            &mut world,
            body,
            shapes[round % 3].clone().restitution(n(0.9)),
        );
        run(&mut world, 120);
        assert!(
            get(&world, bullet).position().length() < n(7.1),
            "round {round}: {world:?}"
        );
    }
}

#[test]
fn a_bullet_hits_a_thin_dynamic_plate_and_misses_a_corner_that_it_passes() {
    for (height, hits) in [(0.0, true), (0.62, false)] {
        let mut world = space();
        let plate = add(
            &mut world,
            Body::dynamic(v(10.0, 0.0)),
            rectangle(0.05, 1.0).density(n(100.0)),
        );
        run(&mut world, 40);
        let bullet = add(
            &mut world,
            Body::dynamic(v(0.0, height)).velocity(v(390.0, 0.0)),
            ball(0.05),
        );
        let events = run(&mut world, 10);
        assert_eq!(
            get(&world, bullet).position().x < get(&world, plate).position().x,
            hits
        );
        assert_eq!(
            (
                events.is_empty(),
                get(&world, bullet).velocity() == v(390.0, 0.0)
            ),
            (!hits, !hits)
        );
    }
}

#[test]
fn what_is_struck_or_crushed_stays_on_its_side_of_a_chain() {
    for (speed, density) in [(300.0, 50.0), (0.0, 30_000.0)] {
        let mut world = sky();
        add(
            &mut world,
            Body::fixed(Vec2::ZERO),
            chain(&[[-50.0, 0.0], [50.0, 0.0]]),
        );
        let victim = add(
            &mut world,
            Body::dynamic(v(0.0, 0.6)).gravity_scale(Fx::ZERO),
            rectangle(0.4, 0.2),
        );
        add(
            &mut world,
            Body::dynamic(v(0.0, 2.0)).velocity(v(0.0, -speed)),
            rectangle(1.0, 1.0).density(n(density)),
        );
        for _ in 0..120 {
            world.step();
            assert!(get(&world, victim).position().y > Fx::ZERO, "{world:?}");
        }
    }
}

#[test]
fn shapes_meet_only_if_each_is_in_the_others_mask() {
    for (layers, mask, rests) in [(2, 1, true), (2, 2, false), (0, 1, false)] {
        let mut world = floored(earth());
        let body = add(
            &mut world,
            Body::dynamic(v(0.0, 0.5)),
            ball(0.5).layers(layers, mask),
        );
        run(&mut world, 60);
        assert_eq!(get(&world, body).position().y > Fx::ZERO, rests);
        world.body_mut(body).unwrap().set_layers(1, 4);
        assert_eq!(run(&mut world, 60).len(), usize::from(rests));
        assert!(get(&world, body).position().y < n(-4.0));
    }
}

#[test]
fn a_one_way_platform_is_passed_from_below_and_landed_on_from_above() {
    for platform in [rectangle(4.0, 0.4), chain(&[[-2.0, 0.2], [2.0, 0.2]])] {
        for (speed, height) in [(10.0, 0.7), (7.0, -2.5)] {
            let mut world = sky();
            add(&mut world, Body::fixed(v(0.0, -3.5)), rectangle(9.0, 1.0));
            add(
                &mut world,
                Body::fixed(Vec2::ZERO),
                platform.clone().one_way(Angle::from_degrees(90)),
            );
            let body = add(
                &mut world,
                Body::dynamic(v(0.0, -2.5)).velocity(v(0.0, speed)),
                rectangle(1.0, 1.0),
            );
            run(&mut world, 180);
            assert_at(get(&world, body).position(), [0.0, height], 0.01);
        }
    }
}

#[test]
fn a_sensor_reports_what_passes_at_any_speed_and_slows_nothing() {
    for (body, speed) in [
        (Body::dynamic(Vec2::ZERO), 5.0),
        (Body::dynamic(Vec2::ZERO), 390.0),
        (Body::kinematic(Vec2::ZERO), 5.0),
    ] {
        let mut world = space();
        let gate = add(
            &mut world,
            Body::fixed(v(3.0, 0.0)),
            rectangle(0.1, 2.0).sensor(),
        );
        let runner = add(&mut world, body.velocity(v(speed, 0.0)), ball(0.2));
        let events = run(&mut world, 60);
        assert_eq!(
            touches(&events),
            [(true, [gate, runner]), (false, [gate, runner])]
        );
        assert!(matches!(events[0], Event::Began(touch) if touch.is_sensor));
        assert_eq!(get(&world, runner).velocity(), v(speed, 0.0));
    }
}

#[test]
fn a_touch_says_where_and_how_hard() {
    let mut world = space();
    let shot = add(
        &mut world,
        Body::dynamic(v(0.0, 1.0)).velocity(v(50.0, 0.0)),
        ball(0.5),
    );
    let wall = add(&mut world, Body::fixed(v(6.0, 0.0)), rectangle(2.0, 9.0));
    let [Event::Began(touch), ..] = run(&mut world, 10)[..] else {
        panic!("nothing began")
    };
    assert_eq!(
        (touch.other(shot), touch.normal, touch.speed),
        (Some(wall), Vec2::X, n(50.0))
    );
    assert_at(touch.point, [5.0, 1.0], 0.01);
}

#[test]
fn events_come_in_the_order_of_changes_and_then_of_shapes() {
    let mut world = floored(earth());
    let floor = world.bodies().next().unwrap().id();
    let [a, b, c] = [7.0, -7.0, 0.0].map(|x| add_crate(&mut world, x, 0.5));
    assert_eq!(
        touches(&run(&mut world, 60)),
        [a, b, c].map(|body| (true, [floor, body]))
    );
    let d = add_crate(&mut world, -7.0, 1.5);
    world.remove_body(c);
    world.remove_body(a);
    assert_eq!(
        touches(&run(&mut world, 1)),
        [(false, [floor, c]), (false, [floor, a]), (true, [b, d])]
    );
    assert!(world.body(a).is_none() && !world.remove_body(a));
}

#[test]
fn a_sleeping_stack_keeps_its_touches_and_wakes_whole_without_a_jolt() {
    let mut world = floored(earth());
    let (crates, apart) = (add_pyramid(&mut world, 8), add_crate(&mut world, 20.0, 0.5));
    run(&mut world, 120);
    let (top, before) = (crates[35], world.clone());
    assert!(is_asleep(&world));
    assert_eq!(
        get(&world, top)
            .touches()
            .iter()
            .map(|touch| touch.bodies)
            .collect::<Vec<_>>(),
        [[top, crates[33]], [top, crates[34]]]
    );
    world.body_mut(top).unwrap().wake();
    assert_eq!(run(&mut world, 1), []);
    assert!(crates.iter().all(|&id| get(&world, id).is_awake()) && !get(&world, apart).is_awake());
    assert!(
        get(&world, top)
            .position()
            .distance(get(&before, top).position())
            < n(0.0001)
    );
}

#[test]
fn a_sleeper_falls_when_what_it_lies_on_goes() {
    let changes: [fn(&mut World, BodyId); 4] = [
        |world, shelf| assert!(world.remove_body(shelf)),
        |world, shelf| assert!(world.remove_shape(get(world, shelf).shapes().last().unwrap())),
        |world, shelf| {
            world
                .body_mut(shelf)
                .unwrap()
                .teleport(v(50.0, 0.0), Angle::ZERO)
                .unwrap()
        },
        |world, shelf| world.body_mut(shelf).unwrap().set_layers(0, 0),
    ];
    for change in changes {
        let mut world = sky();
        let shelf = add(&mut world, Body::fixed(v(0.0, -0.5)), rectangle(4.0, 1.0));
        let [lower, upper] = [0.5, 1.5].map(|y| add_crate(&mut world, 0.0, y));
        run(&mut world, 90);
        assert!(is_asleep(&world));
        change(&mut world, shelf);
        assert_eq!(touches(&run(&mut world, 60))[0], (false, [shelf, lower]));
        assert_near(get(&world, upper).position().y, -3.5, 0.05);
    }
}
