use std::println;

use super::*;
use crate::testing::{bot, bots, delayed, idle, random};

/// No round among bots on the default board lasts longer.
const LONGEST_TICKS: u32 = 5 * 60 * 60;

/// Where the head of a bot in seat A goes in its first move.
fn first_move(snakes: &[&[(i8, i8)]], food: (i8, i8), seed: u64) -> (i8, i8) {
    let mut m = Match::staged("", snakes, &[food]);
    m.play(&mut [bot::<_, SnakeBot>(seed)], 30);
    m.cells(A)[0]
}

#[test]
fn the_bot_takes_a_shortest_way_to_food() {
    for seed in 0..10 {
        let mut m = Match::staged("", &[&[(4, 5), (3, 5)]], &[(1, 9)]);
        m.play(&mut [bot::<_, SnakeBot>(seed)], 7 * 30);
        assert_eq!(m.game.score(A), 1);
    }
}

#[test]
fn the_bot_passes_up_food_in_a_dead_end() {
    let snake = [(2, 0), (2, 1), (1, 1), (0, 1), (0, 2), (0, 3), (0, 4)];
    (0..10).for_each(|seed| assert_eq!(first_move(&[&snake], (1, 0), seed), (3, 0)));
}

#[test]
fn the_bot_passes_up_food_that_another_head_may_go_for() {
    let snakes = [&[(4, 5), (3, 5)][..], &[(6, 5), (7, 5)]];
    (0..10).for_each(|seed| assert_ne!(first_move(&snakes, (5, 5), seed), (5, 5)));
}

#[test]
fn the_bot_clearly_beats_an_idle_and_a_random_player_even_with_input_delay() {
    for is_random in [false, true] {
        let (mut wins, mut totals) = (0, [0; 2]);
        for seed in 0..100 {
            let other = if is_random {
                random(seed, 9, random_input)
            } else {
                idle()
            };
            let mut m = Match::new(Setup::default(), 2, seed);
            let bot = delayed(seed as usize % 7, bot::<_, SnakeBot>(seed));
            m.play(&mut [bot, other], LONGEST_TICKS);
            wins += u32::from(m.game.score(A) > m.game.score(B));
            totals = [totals[0] + m.game.score(A), totals[1] + m.game.score(B)];
        }
        println!("random {is_random}: {wins} wins, scores {totals:?}");
        assert!(wins >= 97 && totals[0] > 10 * totals[1]);
    }
}

#[test]
fn the_last_bot_alive_stops_once_it_leads_by_ten() {
    let mut m = Match::new(Setup::default(), 2, 1);
    m.play(&mut [bot::<_, SnakeBot>(1), idle()], LONGEST_TICKS);
    assert!(m.game.is_over() && (10..13).contains(&(m.game.score(A) - m.game.score(B))));
}

#[test]
fn rounds_among_bots_end_within_minutes_with_long_snakes() {
    for (settings, players, least) in [
        ("", 1, 30),
        ("", 2, 20),
        ("", 8, 30),
        ("preset=classic", 4, 8),
    ] {
        let (mut seconds, mut best) = (Vec::new(), 0);
        for seed in 0..20 {
            let mut m = Match::new(setup_with(settings), players, seed);
            m.play(&mut bots::<_, SnakeBot>(players, seed), LONGEST_TICKS);
            assert!(m.game.is_over());
            seconds.push(m.game.ticks() / 60);
            best += Seat::all().map(|seat| m.game.score(seat)).max().unwrap();
        }
        seconds.sort();
        println!(
            "{players} {settings}: seconds {seconds:?}, best score {}",
            best / 20
        );
        assert!(best / 20 >= least);
    }
}

#[test]
fn among_bots_no_seat_dominates() {
    let mut totals = [0; 4];
    for seed in 0..200 {
        let mut m = Match::new(setup_with("pace=0.05"), 4, seed);
        m.play(&mut bots::<_, SnakeBot>(4, seed), 600);
        (totals.iter_mut().zip(Seat::all())).for_each(|(total, seat)| *total += m.game.score(seat));
    }
    println!("scores by seat: {totals:?}");
    let (least, most) = (totals.iter().min().unwrap(), totals.iter().max().unwrap());
    assert!(most * 10 < least * 11);
}
