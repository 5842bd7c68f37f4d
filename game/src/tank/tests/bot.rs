use super::*;
use crate::testing::{Player, bot, delayed, holding, idle, random};

/// Lets a bot play seat A with an input delay, and returns its inputs.
fn play(m: &mut Match, ticks: u32, delay: usize, opponent: Player<TankWar>) -> Vec<Input> {
    let mut players = [delayed(delay, bot::<_, TankBot>(7)), opponent];
    let tick = |_| {
        m.play(&mut players, 1);
        m.inputs[A]
    };
    (0..ticks).map(tick).collect()
}

#[test]
fn the_bot_keeps_destroying_an_idle_player_even_with_input_delay() {
    for (seed, delay) in (0..12).zip([0, 3, 6].into_iter().cycle()) {
        let mut m = Match::new(Setup::default(), 2, seed);
        play(&mut m, 180 * 60, delay, idle());
        assert!(m.game.score(A) >= 15, "seed {seed}: {}", m.game.score(A));
    }
}

#[test]
fn the_bot_never_settles_on_a_shot_that_misses() {
    for (seed, settings) in (0..40).zip(["", "shell_speed=20"].into_iter().cycle()) {
        let mut m = Match::new(setup_with(settings), 2, seed);
        for _ in 0..4 {
            let before = m.game.score(A);
            play(&mut m, 30 * 60, 0, idle());
            assert!(m.game.score(A) > before, "seed {seed}");
        }
    }
}

#[test]
fn the_bot_clearly_beats_a_random_player() {
    for seed in 0..8 {
        let mut m = Match::new(Setup::default(), 2, seed);
        play(&mut m, 180 * 60, 2, random(seed, 20, random_input));
        let (bot, random) = (m.game.score(A), m.game.score(B));
        assert!(
            bot >= 12 && bot >= 4 * random,
            "seed {seed}: {bot} to {random}"
        );
    }
}

#[test]
fn the_bot_finds_its_way_out_of_a_pocket_and_round_a_wall() {
    let walls = "walls=2,1.5,5,2/2,5,5,5.5/4.5,1.5,5,5.5/8,0,8.5,5.5";
    let mut m = Match::staged(walls, &[(380, 350, 0), (1000, 100, 0)]);
    play(&mut m, 20 * 60, 0, idle());
    assert!(m.game.score(A) >= 1);
}

#[test]
fn the_bot_aims_ahead_of_a_moving_target() {
    let mut m = Match::staged(
        "medium_armour=100 light_speed=0.1",
        &[(200, 360, 0), (440, 260, 90)],
    );
    m.tank_mut(A).model = crate::tank::Model::Light;
    m.hold(&[B], FORWARD, 1);
    play(&mut m, 80, 0, holding(FORWARD));
    assert!(m.tank(B).health <= 98, "{}", m.tank(B).health);
}

#[test]
fn the_bot_holds_its_keys_like_a_person() {
    let mut m = Match::new(Setup::default(), 2, 1);
    let inputs = play(&mut m, 60 * 60, 4, holding(Input { turn: 1, ..FORWARD }));
    let changes = inputs.windows(2).filter(|pair| pair[0] != pair[1]).count();
    assert!(
        (30..6 * 60).contains(&changes),
        "{changes} changes in a minute"
    );
}

#[test]
fn among_bots_no_seat_or_model_dominates() {
    let (mut by_seat, mut by_model) = ([0; 6], [0; 3]);
    for seed in 0..18 {
        let mut m = Match::new(setup_with("seconds=120"), 0, seed);
        let pick = |seat: Seat| (seat.number() + seed as u8) % 3;
        let seats = || Seat::all().take(6);
        seats().for_each(|seat| m.roster.set(seat, Presence::Playing, pick(seat)));
        m.play(&mut testing::bots::<_, TankBot>(6, seed), u32::MAX);
        for seat in seats() {
            by_seat[seat.index()] += m.game.score(seat);
            by_model[usize::from(pick(seat))] += m.game.score(seat);
        }
    }
    for kills in [&by_seat[..], &by_model] {
        let (least, most) = (kills.iter().min().unwrap(), kills.iter().max().unwrap());
        assert!(most * 4 < least * 5, "{kills:?}");
    }
}
