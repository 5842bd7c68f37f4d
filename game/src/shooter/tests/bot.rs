use std::println;

use super::*;
use crate::testing::{Player, bot, bots, delayed, idle, random};

/// No game among bots with the default setup lasts longer.
const LONGEST_TICKS: u32 = 5 * 60 * 60;

fn play(m: &mut Match, seed: u64, ticks: u32) {
    m.play(
        &mut [delayed(seed as usize % 5, bot::<_, ShooterBot>(seed))],
        ticks,
    );
}

#[test]
fn the_bot_dodges_a_rock_that_it_cannot_shoot() {
    for (seed, x) in (0..40).zip([20, 100, 250, 480].into_iter().cycle()) {
        let mut m = Match::staged("", &[x]);
        m.ship_mut(A).reload_ticks = 1000;
        m.add_rock(at(x, 200), at(0, 6));
        play(&mut m, seed, 90);
        assert_eq!(
            (m.ship(A).health, m.game.rocks().len()),
            (100, 0),
            "seed {seed}"
        );
    }
}

#[test]
fn the_bot_lines_up_a_shot_and_catches_what_drops() {
    for (seed, x) in (0..).zip([100, 400]) {
        let mut m = Match::staged("drop_percent=100", &[250]);
        m.add_rock(at(x, 0), at(0, 2));
        m.game.rocks[0].body.radius = Fx::from_int(20);
        play(&mut m, seed, 300);
        assert_eq!(m.count(|event| matches!(event, Event::PickedUp { .. })), 1);
    }
}

#[test]
fn the_bot_clearly_beats_an_idle_and_a_random_player_even_with_input_delay() {
    for is_random in [false, true] {
        let (mut wins, mut totals) = (0, [0; 2]);
        for seed in 0..100 {
            let other: Player<_> = if is_random {
                random(seed, 20, random_input)
            } else {
                idle()
            };
            let mut m = Match::new(Setup::default(), 2, seed);
            let bot = delayed(seed as usize % 7, bot::<_, ShooterBot>(seed));
            // The first minute decides, and whole games would make this test slow.
            m.play(&mut [bot, other], 60 * 60);
            wins += u32::from(m.game.score(A) > m.game.score(B));
            totals = [totals[0] + m.game.score(A), totals[1] + m.game.score(B)];
        }
        println!("random {is_random}: {wins} wins, scores {totals:?}");
        assert!(wins >= 90 && totals[0] > 2 * totals[1]);
    }
}

#[test]
fn games_among_bots_end_within_minutes() {
    for players in [1, 2, 8] {
        let mut seconds = Vec::new();
        for seed in 0..5 {
            let mut m = Match::new(Setup::default(), players, seed);
            m.play(&mut bots::<_, ShooterBot>(players, seed), LONGEST_TICKS);
            seconds.push(m.game.ticks() / 60);
            assert!(m.game.is_over());
        }
        seconds.sort();
        println!("{players}: seconds {seconds:?}");
    }
}
