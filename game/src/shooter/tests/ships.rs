use super::*;

fn steer(steer: i8) -> Input {
    Input { steer, fire: false }
}

#[test]
fn a_ship_moves_five_a_tick_along_the_bottom_and_stays_on_the_field() {
    let mut m = Match::staged("", &[250]);
    for (input, ticks, x) in [(1, 2, 260), (i8::MIN, 4, 240), (-1, 99, 20), (1, 99, 480)] {
        m.hold(&[A], steer(input), ticks);
        assert_eq!(m.ship(A).body.position, at(x, SHIP_Y));
    }
}

#[test]
fn ships_start_evenly_spread_and_every_seat_is_as_likely_to_get_each_place() {
    let mut counts = [[0; 4]; 4];
    for seed in 0..2000 {
        let mut m = Match::new(Setup::default(), 4, seed);
        m.run(1);
        let mut places = [0, 1, 2, 3].map(|n| m.ship(testing::seat(n)).body.position.x.to_int());
        (counts.iter_mut().zip(places)).for_each(|(row, x)| row[x as usize / 100 - 1] += 1);
        places.sort();
        assert_eq!(places, [100, 200, 300, 400]);
    }
    let is_even = |count| (430..570).contains(count);
    assert!(counts.as_flattened().iter().all(is_even), "{counts:?}");
}

#[test]
fn a_shot_flies_up_ten_a_tick_until_it_leaves_the_field() {
    let mut m = Match::staged("", &[250]);
    m.hold(&[A], FIRE, 1);
    let position = at(250, 560);
    assert_eq!(m.events, [Event::Fired { seat: A, position }]);
    m.run(55);
    assert_eq!(m.game.shots()[0].body.position, at(250, 0));
    m.run(1);
    assert_eq!(m.game.shots(), []);
}

#[test]
fn a_held_trigger_fires_every_24_ticks() {
    let mut m = Match::staged("", &[250]);
    m.hold(&[A], FIRE, 480);
    assert_eq!(m.events.len(), 20);
}

#[test]
fn a_rock_costs_50_of_100_health_and_breaks_in_a_small_explosion() {
    let mut m = Match::staged("", &[250]);
    m.ram(280);
    assert_eq!(m.ship(A).health, 100);
    m.ram(221);
    assert_eq!(
        (m.ship(A).health, m.game.score(A), m.game.rocks().len()),
        (50, 0, 1)
    );
    assert!(matches!(
        m.events[..],
        [Event::SmallExplosion { seat: A, .. }]
    ));
}

#[test]
fn a_ship_that_loses_a_life_vanishes_for_a_second_and_returns_whole() {
    let mut m = Match::staged("", &[250]);
    (0..2).for_each(|_| m.ram(250));
    let position = at(250, SHIP_Y);
    assert_eq!(m.events.pop(), Some(Event::LifeLost { seat: A, position }));
    m.events.clear();
    m.ram(250);
    m.offer(Power::Gun, 250);
    m.hold(&[A], Input { steer: 1, ..FIRE }, 57);
    assert!(m.events.is_empty() && !m.ship(A).is_flying());
    m.game.rocks.clear();
    m.run(1);
    let ship = m.ship(A);
    assert!(ship.is_flying());
    assert_eq!(
        (ship.lives, ship.health, ship.body.position),
        (2, 100, position)
    );
}

#[test]
fn the_game_ends_when_all_have_lost_three_lives_and_then_stands_still() {
    let mut m = Match::staged("", &[100, 400]);
    for x in [100, 100, 100, 400, 400, 400] {
        m.run(60);
        assert!(!m.game.is_over());
        // Rocks beyond the fatal one cost no further life.
        (0..3).for_each(|_| m.add_rock(at(x, SHIP_Y), Vec2::ZERO));
        m.ram(x);
    }
    assert!(m.game.is_over());
    let end = m.game.clone();
    m.hold(&[A, B], FIRE, 100);
    assert_eq!(m.game, end);
}

#[test]
fn a_shield_heals_20_up_to_100() {
    let mut m = Match::staged("", &[250]);
    m.ram(250);
    for health in [70, 90, 100] {
        m.offer(Power::Shield, 250);
        assert_eq!(m.ship(A).health, health);
    }
    assert_eq!(m.count(|e| matches!(e, Event::PickedUp { seat: A, .. })), 3);
}

#[test]
fn a_gun_adds_a_level_and_one_wears_off_every_five_seconds() {
    let mut m = Match::staged("", &[250]);
    (0..2).for_each(|_| m.offer(Power::Gun, 250));
    for (ticks, level) in [(299, 3), (1, 2), (299, 2), (1, 1), (600, 1)] {
        m.run(ticks);
        assert_eq!(m.ship(A).gun_level, level);
    }
}

#[test]
fn from_level_two_on_a_ship_fires_two_shots() {
    for (guns, columns) in [(0, &[250][..]), (1, &[230, 270]), (2, &[230, 270])] {
        let mut m = Match::staged("", &[250]);
        (0..guns).for_each(|_| m.offer(Power::Gun, 250));
        m.hold(&[A], FIRE, 1);
        let shots = m.game.shots().iter().map(|s| s.body.position.x.to_int());
        assert_eq!(shots.collect::<Vec<_>>(), columns);
    }
}

#[test]
fn what_touches_two_ships_at_once_counts_for_both() {
    let mut m = Match::staged("", &[230, 270]);
    m.ram(250);
    m.offer(Power::Shield, 250);
    assert_eq!([A, B].map(|seat| m.ship(seat).health), [70, 70]);
}

#[test]
fn a_player_who_is_away_cannot_be_touched_and_does_not_keep_the_game_going() {
    let mut m = Match::staged("lives=1 health=50", &[100, 400]);
    m.ship_mut(A).score = 7;
    m.roster.set(A, Presence::Away, 0);
    m.ram(100);
    m.game.rocks.clear();
    m.roster.set(A, Presence::Playing, 0);
    m.run(1);
    assert!(m.ship(A).is_flying());
    m.roster.set(A, Presence::Away, 0);
    m.ram(400);
    assert_eq!((m.game.is_over(), m.game.score(A)), (true, 7));
}

#[test]
fn a_player_who_leaves_is_gone_and_cannot_return_with_new_lives() {
    let mut m = Match::staged("", &[100, 400]);
    for presence in [Presence::Empty, Presence::Playing] {
        m.roster.set(A, presence, 0);
        m.run(1);
        assert_eq!(m.game.ship(A), None);
    }
}
