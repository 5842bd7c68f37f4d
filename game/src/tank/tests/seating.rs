use super::*;
use crate::tank::{Model, hull, is_clear_of_walls};

/// A has destroyed B once, and has a shell in the air.
fn after_a_kill() -> Match {
    let mut m = Match::staged("medium_armour=1", &[(200, 200, 0), (500, 200, 180)]);
    m.volley(&[A]);
    m.hold(&[A], FIRE, 1);
    m
}

#[test]
fn a_wreck_returns_after_three_seconds_as_the_model_now_picked() {
    let mut m = Match::staged(
        "medium_armour=1 shell_speed=1000",
        &[(200, 200, 0), (500, 200, 0)],
    );
    m.hold(&[A], FIRE, 1);
    m.roster.set(B, Presence::Playing, 2);
    m.run(179);
    assert!(m.tank(B).is_wreck());
    m.run(1);
    let Tank {
        model,
        health,
        position,
        ..
    } = m.tank(B);
    assert_eq!((model, health), (Model::Heavy, 5));
    assert_eq!(
        m.events.last(),
        Some(&Event::Respawned { seat: B, position })
    );
}

#[test]
fn tanks_enter_clear_of_walls_and_of_each_other() {
    for seed in 0..50 {
        let mut m = Match::new(Setup::default(), 8, seed);
        m.run(1);
        assert_eq!(m.game.tanks().count(), 8);
        for (seat, tank) in m.game.tanks() {
            let room = hull(&m.setup, tank.position);
            let mut others = m.game.tanks().filter(|&(other, _)| other != seat);
            assert!(is_clear_of_walls(&m.setup, tank.position) && tank.velocity == Vec2::ZERO);
            assert!(others.all(|(_, other)| !room.overlaps(hull(&m.setup, other.position))));
        }
    }
}

#[test]
fn a_tank_usually_enters_far_from_the_others() {
    let is_far = |&seed: &u64| {
        let mut m = Match::new(setup_with("walls=none"), 1, seed);
        m.run(1);
        m.tank_mut(A).position = at(50, 360);
        m.roster.set(B, Presence::Playing, 0);
        m.run(1);
        m.tank(B).position.x > m.setup.width / 2
    };
    // A spot drawn blindly would lie in the far half about 100 times.
    let far = (0..200).filter(is_far).count();
    assert!(far > 160, "{far}");
}

#[test]
fn every_seat_is_as_likely_to_get_the_only_free_spot() {
    let setup: Setup = setup_with("walls=1.1,0,12.8,7.2/0,1.1,2,7.2");
    let mut wins = [0; MAX_SEATS];
    for seed in 0..800 {
        let mut m = Match::new(setup.clone(), 8, seed);
        m.run(2);
        m.game.tanks().for_each(|(seat, _)| wins[seat] += 1);
    }
    assert_eq!(wins.iter().sum::<i32>(), 800);
    assert!(wins.iter().all(|wins| (70..130).contains(wins)), "{wins:?}");
}

#[test]
fn a_player_may_enter_in_mid_match() {
    let mut m = after_a_kill();
    m.roster.set(C, Presence::Playing, 1);
    m.run(1);
    assert_eq!(
        (m.tank(C).model, m.game.presence(C)),
        (Model::Light, Presence::Playing)
    );
}

#[test]
fn a_player_who_leaves_takes_tank_score_and_shells_along() {
    let mut m = after_a_kill();
    m.roster.set(A, Presence::Empty, 0);
    m.run(1);
    assert_eq!(
        (m.game.tank(A), m.game.score(A), m.game.shells().count()),
        (None, 0, 0)
    );
    assert_eq!(m.game.presence(A), Presence::Empty);
}

#[test]
fn a_player_who_is_away_keeps_the_score_and_cannot_be_touched() {
    let mut m = after_a_kill();
    m.run(200);
    let before = m.tank(A);
    m.roster.set(A, Presence::Away, 0);
    (m.tank_mut(B).position, m.tank_mut(B).heading) = (at(400, 200), Angle::HALF_TURN);
    m.hold(&[B], Input { drive: 1, ..FIRE }, 150);
    assert_eq!((m.game.tank(A), m.game.score(A)), (None, 1));
    m.roster.set(A, Presence::Playing, 0);
    m.run(1);
    assert_eq!((m.tank(A), m.game.score(A)), (before, 1));
}

#[test]
fn the_match_ends_after_three_minutes_and_then_stands_still() {
    let mut m = Match::new(Setup::default(), 1, 1);
    m.run(180 * 60 - 1);
    assert!(!m.game.is_over());
    m.run(1);
    assert!(m.game.is_over());
    let end = m.game.clone();
    m.hold(&[A], FIRE, 5);
    assert_eq!(m.game, end);
}
