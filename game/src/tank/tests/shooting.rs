use super::*;

const DUEL: [(i32, i32, i32); 2] = [(200, 200, 0), (500, 200, 180)];

#[test]
fn a_shell_flies_at_three_plus_the_tanks_speed_for_one_second() {
    for (drive, distance) in [(0, 300), (1, 450), (-1, 150)] {
        let mut m = Match::staged("", &[(200, 200, 0)]);
        m.hold(&[A], Input { drive, ..FIRE }, 1);
        assert_near(
            m.game.shells().next().unwrap().velocity * 60,
            at(distance, 0),
        );
        m.run(58);
        assert_eq!(m.game.shells().count(), 1);
        m.run(1);
        assert_eq!(m.game.shells().count(), 0);
    }
}

#[test]
fn each_model_has_its_own_speed_armour_and_reload() {
    for (pick, speed, armour, reload_ticks) in [(0, 150, 3, 18), (1, 200, 2, 12), (2, 110, 5, 27)] {
        let mut m = Match::new(setup_with("walls=none"), 0, 1);
        m.roster.set(A, Presence::Playing, pick);
        m.hold(&[A], Input { drive: 1, ..FIRE }, 108);
        assert_eq!(
            m.count(|event| matches!(event, Event::Fired { .. })),
            108 / reload_ticks
        );
        assert_eq!(m.tank(A).health, armour);
        assert_near(
            Vec2::new(m.tank(A).velocity.length() * 60, Fx::ZERO),
            at(speed, 0),
        );
    }
}

#[test]
fn a_shell_is_harmless_to_its_owner() {
    let mut m = Match::staged("", &[(200, 200, 0)]);
    m.hold(&[A], Input { drive: -1, ..FIRE }, 1);
    m.tank_mut(A).position = at(350, 200);
    m.run(50);
    assert_eq!((m.tank(A).health, m.game.shells().count()), (3, 1));
}

#[test]
fn three_hits_destroy_a_tank_and_score_one() {
    let mut m = Match::staged("", &DUEL);
    for (health, score) in [(2, 0), (1, 0), (0, 1)] {
        m.volley(&[A]);
        assert_eq!((m.tank(B).health, m.game.score(A)), (health, score));
    }
    let [
        ..,
        Event::Hit {
            seat: B,
            by: A,
            position,
        },
        destroyed,
    ] = m.events[..]
    else {
        panic!("{:?}", m.events);
    };
    assert_near(position, at(437, 200));
    assert_eq!(
        destroyed,
        Event::Destroyed {
            seat: B,
            position: at(500, 200)
        }
    );
}

#[test]
fn a_thin_wall_stops_a_shell_at_any_speed() {
    for speed in ["3", "1000"] {
        let mut m = Match::staged(
            &alloc::format!("walls=3.5,0,3.51,7.2 shell_speed={speed}"),
            &DUEL,
        );
        m.volley(&[A]);
        let [Event::Fired { .. }, Event::WallHit { position }] = m.events[..] else {
            panic!("{:?}", m.events);
        };
        assert_near(position, at(337, 200));
    }
}

#[test]
fn the_edge_of_the_field_stops_a_shell() {
    let mut m = Match::staged("", &[(200, 200, 180)]);
    m.volley(&[A]);
    assert_eq!(m.count(|event| matches!(event, Event::WallHit { .. })), 1);
}

#[test]
fn the_fastest_shell_hits_only_the_first_tank_in_its_way() {
    let mut m = Match::staged(
        "shell_speed=1000",
        &[(200, 200, 0), (900, 200, 0), (500, 200, 0)],
    );
    m.volley(&[A]);
    assert_eq!([B, C].map(|seat| m.tank(seat).health), [3, 2]);
}

#[test]
fn a_tank_that_crosses_a_shell_within_one_tick_is_hit() {
    let settings = "tank_radius=0.1 medium_speed=60 shell_speed=0.5";
    let mut m = Match::staged(settings, &[(200, 200, 0), (235, 150, 90)]);
    m.hold(&[A], FIRE, 1);
    m.run(25);
    m.hold(&[B], FORWARD, 1);
    assert_eq!(m.tank(B).health, 2);
}

#[test]
fn two_tanks_can_destroy_each_other() {
    let mut m = Match::staged("medium_armour=1", &DUEL);
    m.volley(&[A, B]);
    assert_eq!(
        [A, B].map(|seat| (m.tank(seat).health, m.game.score(seat))),
        [(0, 1); 2]
    );
}

#[test]
fn all_who_land_the_last_hit_together_score() {
    let mut m = Match::staged(
        "medium_armour=1",
        &[(200, 200, 0), (800, 200, 180), (500, 200, 0)],
    );
    m.volley(&[A, B]);
    assert_eq!([A, B, C].map(|seat| m.game.score(seat)), [1, 1, 0]);
    assert_eq!(m.count(|event| matches!(event, Event::Destroyed { .. })), 1);
}

#[test]
fn a_shell_between_two_tanks_hits_both() {
    let mut m = Match::staged("", &[(200, 300, 0), (500, 250, 0), (500, 350, 0)]);
    m.volley(&[A]);
    assert_eq!([B, C].map(|seat| m.tank(seat).health), [2, 2]);
}

#[test]
fn a_wreck_neither_acts_nor_blocks() {
    let mut m = Match::staged("medium_armour=1 respawn=60", &DUEL);
    m.volley(&[A]);
    m.hold(&[A, B], Input { drive: 1, ..FIRE }, 240);
    assert_near(m.tank(A).position, at(800, 200));
    assert_eq!(
        (m.tank(B).position, m.game.score(A), m.tank(A).health),
        (at(500, 200), 1, 1)
    );
}

#[test]
fn the_busiest_setup_never_runs_out_of_shells() {
    let settings = "width=100 height=100 medium_reload=0.05 shell_life=5";
    let tanks: Vec<_> = (1..=8).map(|row| (200, row * 200, 0)).collect();
    let mut m = Match::staged(settings, &tanks);
    m.hold(&Seat::all().collect::<Vec<_>>(), FIRE, 600);
    assert_eq!(
        m.count(|event| matches!(event, Event::Fired { .. })),
        8 * 200
    );
}
