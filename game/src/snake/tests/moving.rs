use super::*;

const EASTWARD: &[(i8, i8)] = &[(4, 5), (3, 5)];

/// Which snakes survive one move straight on. It must be the same with the seats reversed.
#[track_caller]
fn survive<const N: usize>(mut snakes: [&[(i8, i8)]; N], food: &[(i8, i8)]) -> [bool; N] {
    let play = |snakes: &[&[(i8, i8)]]| -> [_; N] {
        let mut m = Match::staged("", snakes, food);
        m.next_move();
        core::array::from_fn(|n| m.game.players[n].clone())
    };
    let forward = play(&snakes);
    snakes.reverse();
    assert!(play(&snakes).iter().rev().eq(&forward));
    forward.map(|player| player.body.is_some())
}

#[test]
fn a_classic_snake_moves_one_cell_every_half_second() {
    let mut m = Match::staged("", &[EASTWARD], &[]);
    m.run(29);
    assert_eq!(m.cells(A), EASTWARD);
    m.run(1);
    assert_eq!(m.cells(A), [(5, 5), (4, 5)]);
    m.run(30);
    assert_eq!(m.cells(A), [(6, 5), (5, 5)]);
}

#[test]
fn a_tap_of_one_tick_steers_the_next_move() {
    let mut m = Match::staged("", &[EASTWARD], &[]);
    for (direction, head) in [
        (Up, (4, 4)),
        (Left, (3, 4)),
        (Down, (3, 5)),
        (Right, (4, 5)),
    ] {
        m.tap(A, direction);
        assert_eq!(m.game.body(A).unwrap().next_heading(), direction);
        m.next_move();
        assert_eq!(m.cells(A)[0], head);
    }
}

#[test]
fn the_last_direction_before_a_move_counts_even_in_its_own_tick() {
    for (last, head) in [(Down, (4, 6)), (Right, (5, 5))] {
        let mut m = Match::staged("", &[EASTWARD], &[]);
        m.hold(&[A], steer(Up), 29);
        m.tap(A, last);
        assert_eq!(m.cells(A)[0], head);
    }
}

#[test]
fn reversing_is_ignored_even_by_way_of_a_turn() {
    for (taps, head) in [(&[Left][..], (5, 5)), (&[Up, Left], (4, 4))] {
        let mut m = Match::staged("", &[EASTWARD], &[]);
        taps.iter().for_each(|&direction| m.tap(A, direction));
        m.next_move();
        assert_eq!(m.cells(A)[0], head);
    }
}

#[test]
fn food_adds_one_segment_and_the_score_is_the_length_less_two() {
    let mut m = Match::staged("", &[EASTWARD], &[(5, 5), (6, 5)]);
    let food = m.game.food()[0];
    m.next_move();
    assert_eq!(m.cells(A), [(5, 5), (4, 5), (3, 5)]);
    assert_eq!(m.events, [Event::Ate { seat: A, food }]);
    m.run(60);
    assert_eq!((m.cells(A).len(), m.game.score(A)), (4, 2));
    assert_eq!(m.game.food(), []);
}

#[test]
fn each_edge_kills_and_the_cells_along_it_do_not() {
    for (snake, beyond) in [
        ([(1, 5), (2, 5)], (-1, 5)),
        ([(9, 5), (8, 5)], (11, 5)),
        ([(5, 1), (5, 2)], (5, -1)),
        ([(5, 11), (5, 10)], (5, 13)),
    ] {
        let mut m = Match::staged("", &[&snake], &[]);
        m.next_move();
        assert_eq!(m.survivors(), [A]);
        m.next_move();
        let cell = cell(beyond);
        assert_eq!(m.events, [Event::Crashed { seat: A, cell }]);
        assert_eq!(m.survivors(), []);
    }
}

#[test]
fn a_snakes_own_body_kills_but_not_the_cell_that_its_tail_just_left() {
    let ring = [(4, 5), (3, 5), (3, 6), (4, 6), (5, 6)];
    for (length, survivors) in [(4, 1), (5, 0)] {
        let mut m = Match::staged("", &[&ring[..length]], &[]);
        m.tap(A, Down);
        m.next_move();
        assert_eq!(m.survivors().len(), survivors);
    }
}

#[test]
fn another_snakes_body_kills_only_the_one_that_runs_into_it() {
    let crossing = &[(5, 4), (5, 5), (5, 6)];
    assert_eq!(survive([EASTWARD, crossing], &[]), [false, true]);
}

#[test]
fn another_snakes_tail_makes_way_unless_it_eats() {
    let leaving = &[(5, 4), (5, 5)];
    assert_eq!(survive([EASTWARD, leaving], &[]), [true, true]);
    assert_eq!(survive([EASTWARD, leaving], &[(5, 3)]), [false, true]);
}

#[test]
fn all_heads_in_one_cell_die() {
    let (westward, southward) = (&[(6, 5), (7, 5), (8, 5)], &[(5, 4), (5, 3)]);
    assert_eq!(survive([EASTWARD, westward], &[]), [false; 2]);
    assert_eq!(survive([EASTWARD, westward, southward], &[]), [false; 3]);
}

#[test]
fn heads_that_swap_cells_both_die() {
    assert_eq!(survive([EASTWARD, &[(5, 5), (6, 5)]], &[]), [false; 2]);
}

#[test]
fn heads_that_meet_on_food_leave_it_uneaten() {
    let mut m = Match::staged("", &[EASTWARD, &[(6, 5), (7, 5)]], &[(5, 5)]);
    m.next_move();
    assert_eq!([A, B].map(|seat| m.game.score(seat)), [0, 0]);
    assert_eq!((m.game.food().len(), m.survivors().len()), (1, 0));
}

#[test]
fn a_snake_kills_in_the_move_that_it_dies_in_and_then_leaves_the_board() {
    let doomed = &[(5, 0), (5, 1), (5, 2), (5, 3)];
    assert_eq!(survive([doomed, &[(4, 1), (3, 1)]], &[]), [false; 2]);
    let mut m = Match::staged("", &[doomed, &[(3, 1), (2, 1)]], &[]);
    m.run(60);
    assert_eq!((m.survivors(), m.cells(B)[0]), ([B].into(), (5, 1)));
}

#[test]
fn each_segment_glides_from_where_it_was_before_the_move() {
    let mut m = Match::staged("", &[EASTWARD], &[(6, 5)]);
    for expected in [
        &[(4, 4), (3, 3)][..],
        &[(4, 5), (3, 4)],
        &[(5, 6), (4, 5), (4, 4)],
    ] {
        let segments = m.game.body(A).unwrap().segments();
        let columns: Vec<_> = segments.map(|s| (s.from.x, s.to.x)).collect();
        assert_eq!(columns, expected);
        m.next_move();
    }
}
