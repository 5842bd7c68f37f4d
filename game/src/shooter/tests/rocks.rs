use super::*;

#[test]
fn eight_rocks_of_various_sizes_and_speeds_fall_and_each_one_lost_is_replaced() {
    let mut m = Match::new(setup_with("lives=99"), 1, 1);
    m.run(1);
    let is_in_view = |rock: &Rock| m.setup.field().contains(rock.body.position);
    assert!(m.game.rocks().iter().all(is_in_view));
    let mut seen = m.game.rocks().to_vec();
    for _ in 0..6000 {
        m.hold(&[A], FIRE, 1);
        assert_eq!(m.game.rocks().len(), 8);
        for &rock in m.game.rocks() {
            let Some(before) = seen.get_mut(rock.id as usize) else {
                assert_eq!(rock.body.position.y, -rock.body.radius);
                seen.push(rock);
                continue;
            };
            before.body.position += before.body.velocity;
            assert_eq!(*before, rock);
        }
    }
    let range = |of: fn(Body) -> Fx| {
        let rounded = |rock: &Rock| (of(rock.body) + Fx::ratio(201, 2)).to_int() - 100;
        let values = || seen.iter().map(rounded);
        (values().min().unwrap(), values().max().unwrap())
    };
    assert_eq!(range(|body| body.velocity.y), (2, 9));
    assert_eq!(range(|body| body.velocity.x), (-3, 3));
    assert_eq!(range(|body| body.radius), (10, 40));
}

#[test]
fn a_rock_is_lost_once_it_is_wholly_past_a_side_or_the_bottom() {
    for (position, velocity) in [
        (at(0, 100), at(-1, 0)),
        (at(500, 100), at(1, 0)),
        (at(100, 600), at(0, 1)),
    ] {
        let mut m = Match::staged("", &[250]);
        m.add_rock(position, velocity);
        m.run(10);
        assert_eq!(m.game.rocks().len(), 1);
        m.run(1);
        assert_eq!(m.game.rocks(), []);
    }
}

#[test]
fn a_shot_at_any_speed_destroys_one_rock_in_a_large_explosion_and_scores_one() {
    for speed in ["shot_speed=10", "shot_speed=100"] {
        let mut m = Match::staged(speed, &[250, 400]);
        m.add_rock(at(250, 310), Vec2::ZERO);
        m.add_rock(at(250, 110), Vec2::ZERO);
        let rock = m.game.rocks()[0];
        m.hold(&[A], FIRE, 1);
        m.run(60);
        assert_eq!([A, B].map(|seat| m.game.score(seat)), [1, 0]);
        assert_eq!(m.events[1..], [Event::LargeExplosion { rock }]);
        assert_eq!(m.game.rocks().len(), 1);
    }
}

#[test]
fn all_who_hit_a_rock_in_the_same_tick_score_one() {
    let mut m = Match::staged("drop_percent=100", &[245, 255]);
    m.add_rock(at(250, 500), Vec2::ZERO);
    m.hold(&[A, B], FIRE, 10);
    assert_eq!([A, B].map(|seat| m.game.score(seat)), [1, 1]);
    assert_eq!((m.game.power_ups().len(), m.game.shots().len()), (1, 0));
}

#[test]
fn half_of_the_shot_rocks_drop_a_shield_or_a_gun_that_falls_to_the_ships() {
    let mut m = Match::staged("gun_wear=0.1", &[250]);
    m.setup.drop_percent = Setup::default().drop_percent;
    for _ in 0..1000 {
        m.add_rock(at(250, 500), Vec2::ZERO);
        m.hold(&[A], FIRE, 1);
        m.run(40);
    }
    assert_eq!(m.game.score(A), 1000);
    for power in [Power::Shield, Power::Gun] {
        let count =
            m.count(|e| matches!(e, Event::PickedUp { power_up, .. } if power_up.power == power));
        assert!((210..290).contains(&count), "{count} of {power:?}");
    }
}

#[test]
fn a_power_up_that_nobody_catches_is_lost_past_the_bottom() {
    let mut m = Match::staged("drop_percent=100", &[250]);
    m.add_rock(at(250, 300), Vec2::ZERO);
    m.hold(&[A], FIRE, 1);
    m.hold(
        &[A],
        Input {
            steer: 1,
            fire: false,
        },
        110,
    );
    assert_eq!(m.game.power_ups().len(), 1);
    m.run(30);
    assert_eq!(m.game.power_ups(), []);
    assert_eq!(m.count(|e| matches!(e, Event::PickedUp { .. })), 0);
}

#[test]
fn a_game_ends_the_same_with_the_seats_reversed() {
    let play = |order: [usize; 4]| {
        let mut m = Match::staged("drop_percent=50", &order.map(|n| 200 + 10 * n as i32));
        m.setup.rocks = 20;
        m.play(
            &mut order.map(|n| testing::random(n as u64, 10, random_input)),
            36_000,
        );
        assert!(m.game.is_over() && m.game.score(A) > 0);
        order.map(|n| m.game.ships[n])
    };
    assert_eq!(play([0, 1, 2, 3]), play([3, 2, 1, 0]));
}

#[test]
fn the_busiest_setup_never_runs_out_of_shots() {
    let mut m = Match::staged("height=1200 shot_speed=4 reload=0.1 gun_wear=60", &[250; 8]);
    for seat in Seat::all() {
        (m.ship_mut(seat).gun_level, m.ship_mut(seat).gun_ticks) = (2, 1000);
    }
    m.hold(&Seat::all().collect::<Vec<_>>(), FIRE, 400);
    assert!((750..=800).contains(&m.game.shots().len()));
}
