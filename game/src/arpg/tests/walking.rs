use super::*;
use crate::arpg::map::{BOSS_POSTS, GOBLIN_POSTS};

#[test]
fn keys_walk_at_one_speed_straight_and_diagonally() {
    for (walk, end) in [
        ([1, 0], at(45, 0)),
        ([0, -90], at(0, -45)),
        ([-1, 1], at(-32, 32)),
    ] {
        let mut m = Match::staged("", &[(Sun, 0, 0)]);
        m.hold(&[A], Input { walk, ..IDLE }, 60);
        m.run(10);
        assert_near(m.position(A), end);
    }
}

#[test]
fn walls_boulders_and_the_edge_stop_a_hero_at_any_speed() {
    for (start, end) in [
        ((-200, 10), (-169, 10)),
        ((-140, -12), (-126, -12)),
        ((200, 60), (256, 60)),
    ] {
        let mut m = Match::staged(
            "map=ruins speed=12 boots_bonus=30",
            &[(Sun, start.0, start.1)],
        );
        m.hero_mut(A).worn = [Some(Grade::Gold); 3];
        m.hold(&[A], EAST, 30);
        assert_near(m.position(A), at(end.0, end.1));
    }
}

#[test]
fn a_hero_slides_along_a_wall() {
    let mut m = Match::staged("map=ruins", &[(Sun, -169, -20)]);
    m.hold(
        &[A],
        Input {
            walk: [1, 1],
            ..IDLE
        },
        60,
    );
    assert_near(m.position(A), at(-169, 12));
}

#[test]
fn one_click_walks_round_a_wall_by_the_short_way() {
    let mut m = Match::staged("map=ruins", &[(Sun, -190, 10)]);
    m.hold(&[A], IDLE.going_to(at(-135, 10)), 1);
    assert!(m.hero(A).body.path()[0].y > Fx::from_int(3));
    // The straight line takes 73 ticks, and the way round the far end over 150.
    let ticks = m.run_until(125, |m| m.hero(A).body.path().is_empty());
    assert!(ticks > 95, "{ticks}");
    assert_near(m.position(A), at(-135, 10));
}

#[test]
fn a_click_on_a_wall_or_off_the_map_walks_as_near_as_it_can() {
    for (destination, end) in [([-262, 0], at(-170, 0)), ([i16::MIN, 80], at(-255, 50))] {
        let mut m = Match::staged("map=ruins", &[(Sun, -200, 0)]);
        m.hold(
            &[A],
            Input {
                destination: Some(destination),
                ..IDLE
            },
            200,
        );
        assert_near(m.position(A), end);
    }
}

#[test]
fn a_key_gives_up_the_destination() {
    let mut m = Match::staged("", &[(Sun, 0, 0)]);
    m.hold(&[A], IDLE.going_to(at(0, 100)), 1);
    m.hold(&[A], EAST, 1);
    let stop = m.position(A);
    m.run(30);
    assert_eq!(m.position(A), stop);
}

#[test]
fn every_click_arrives_from_wherever_the_keys_left_the_hero() {
    let (mut m, mut rng) = (
        Match::staged("map=ruins speed=9 seconds=3600", &[(Sun, 0, 0)]),
        Rng::new(1),
    );
    for _ in 0..150 {
        let walk = [(); 2].map(|()| rng.between(-1, 1) as i8);
        m.hold(&[A], Input { walk, ..IDLE }, 40);
        let goal = at(rng.between(-250, 250), rng.between(-160, 160));
        m.hold(&[A], IDLE.going_to(goal), 1);
        m.run_until(600, |m| m.hero(A).body.path().is_empty());
        let miss = if Layout::Ruins.has_room_at(goal) {
            6
        } else {
            20
        };
        assert!(
            m.hero(A).body.is_within(Fx::ratio(miss, 10), goal),
            "{goal:?}"
        );
    }
}

#[test]
fn every_post_has_room_for_its_monster() {
    for &post in GOBLIN_POSTS.as_flattened().iter().chain(&BOSS_POSTS) {
        assert!(Layout::Ruins.has_room_at(post), "{post:?}");
    }
}

#[test]
fn heroes_on_one_spot_ease_apart() {
    let mut m = Match::staged("", &[(Sun, 0, 0), (Sun, 0, 0)]);
    m.run(60);
    assert!((m.position(A) - m.position(B)).length() >= Fx::ratio(9, 10));
    assert_eq!(m.position(A), -m.position(B));
}
