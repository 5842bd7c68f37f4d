use super::*;

fn laid_out(settings: &str, players: usize, seed: u64) -> Match {
    let mut m = Match::new(setup_with(settings), players, seed);
    m.run(1);
    m
}

/// A has eaten once, and is six moves from the edge. B is ten moves from it.
fn after_a_meal() -> Match {
    let mut m = Match::staged("", &[&[(4, 5), (3, 5)], &[(1, 2), (1, 1)]], &[(5, 5)]);
    m.next_move();
    m
}

#[test]
fn the_classic_board_is_11_by_13_and_the_default_is_faster_and_grows() {
    for (players, size, food) in [(1, (15, 13), 2), (2, (17, 15), 3), (8, (29, 27), 9)] {
        let [classic, default] = ["preset=classic", ""].map(|s| laid_out(s, players, 1));
        assert_eq!(
            (classic.game.size(), classic.game.food().len()),
            ((11, 13), 1)
        );
        assert_eq!(
            (default.game.size(), default.game.food().len()),
            (size, food)
        );
        assert_eq!([classic, default].map(|m| m.setup.move_ticks()), [30, 9]);
    }
}

#[test]
fn snakes_start_with_length_two_and_a_clear_run_even_on_the_smallest_board() {
    for players in 1..=MAX_SEATS {
        let mut m = laid_out("width=8 height=8 growth=0", players, 1);
        for seat in Seat::all().take(players) {
            assert_eq!((m.cells(seat).len(), m.game.score(seat)), (2, 0));
        }
        (0..5).for_each(|_| m.next_move());
        assert_eq!(m.survivors().len(), players);
    }
}

#[test]
fn every_seat_is_as_likely_to_start_in_each_place() {
    let mut counts = [[0; 8]; MAX_SEATS];
    for seed in 0..4000 {
        for (seat, body) in laid_out("height=8 growth=0", 8, seed).game.bodies() {
            counts[seat][body.head().y as usize] += 1;
        }
    }
    let is_even = |count| (420..580).contains(count);
    assert!(counts.as_flattened().iter().all(is_even), "{counts:?}");
}

#[test]
fn food_of_every_look_appears_on_every_free_cell_and_no_other() {
    let mut m = Match::staged("width=8 height=8", &[&[(4, 5), (3, 5)]], &[(0, 0)]);
    m.game.food_wanted = 100;
    m.run(1);
    let mut covered = m.cells(A);
    covered.extend(m.game.food().iter().map(|food| (food.cell.x, food.cell.y)));
    covered.sort();
    assert!((0..64).map(|n| (n / 8, n % 8)).eq(covered));
    assert_eq!(m.count(|e| matches!(e, Event::FoodAppeared { .. })), 61);
    for fruit in [Fruit::Apple, Fruit::Lemon, Fruit::Grapes, Fruit::Melon] {
        assert!(m.game.food()[1..].iter().any(|food| food.fruit == fruit));
    }
}

#[test]
fn eaten_food_is_replaced_at_once() {
    let mut m = Match::staged("", &[&[(4, 5), (3, 5)]], &[(5, 5)]);
    m.game.food_wanted = 1;
    m.next_move();
    assert_eq!((m.game.score(A), m.game.food().len()), (1, 1));
}

#[test]
fn the_round_ends_when_nobody_is_alive_and_keeps_its_scores() {
    let mut m = after_a_meal();
    m.run(10 * 30 - 1);
    assert_eq!((m.survivors(), m.game.is_over()), ([B].into(), false));
    m.run(1);
    assert_eq!((m.game.score(A), m.game.is_over()), (1, true));
    let end = m.game.clone();
    m.run(60);
    assert_eq!(m.game, end);
}

#[test]
fn a_full_board_ends_the_round() {
    let winding = |n: i8| (if n / 8 % 2 == 0 { n % 8 } else { 7 - n % 8 }, n / 8);
    let snake: Vec<_> = (2..64).map(winding).collect();
    let mut m = Match::staged("width=8 height=8", &[&snake], &[]);
    m.game.food_wanted = 2;
    m.next_move();
    assert!(!m.game.is_over());
    m.run(90);
    assert_eq!((m.game.is_over(), m.game.score(A)), (true, 62));
    assert!(matches!(
        m.events[..],
        [.., Event::Ate { .. }, Event::BoardFilled]
    ));
}

#[test]
fn someone_who_arrives_in_mid_round_gets_no_snake() {
    let mut m = after_a_meal();
    m.roster.set(C, Presence::Playing, 0);
    m.run(60);
    assert_eq!((m.survivors(), m.game.size()), ([A, B].into(), (11, 13)));
    const { assert!(!Snake::JOIN_MID_ROUND) };
}

#[test]
fn the_snake_of_a_player_who_is_away_runs_straight_on_and_keeps_its_score() {
    let mut m = after_a_meal();
    m.roster.set(A, Presence::Away, 0);
    m.hold(&[A], steer(Up), 30);
    assert_eq!(
        (m.cells(A)[0], m.game.presence(A)),
        ((6, 5), Presence::Away)
    );
    m.run(10 * 30);
    assert_eq!((m.game.score(A), m.game.is_over()), (1, true));
}

#[test]
fn a_player_who_leaves_takes_snake_and_score_along() {
    let mut m = after_a_meal();
    m.roster.set(A, Presence::Empty, 0);
    m.run(1);
    assert_eq!((m.survivors(), m.game.score(A)), ([B].into(), 0));
}
