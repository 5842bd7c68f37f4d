use super::*;
use crate::testing::{Player, bot, random};

/// A bot that sees its inputs take effect late, as it does online.
fn online_bot(seed: u64) -> Player<Danmaku> {
    delayed(2, bot::<Danmaku, DanmakuBot>(seed))
}

/// How many of 100 half-minute duels the bot wins, from either seat, and both total scores.
fn duels(rival: impl Fn(u64) -> Player<Danmaku>) -> (u32, i32, i32) {
    let setup: Setup = setup_with("seconds=30");
    (0..100).fold((0, 0, 0), |(wins, ours, theirs), seed| {
        let mut m = Match::new(setup.clone(), 2, seed);
        let (mut players, mut seats) = ([online_bot(seed), rival(seed)], [A, B]);
        if seed % 2 == 1 {
            players.reverse();
            seats.reverse();
        }
        m.play(&mut players, u32::MAX);
        let [us, them] = seats.map(|seat| m.game.score(seat));
        (wins + u32::from(us > them), ours + us, theirs + them)
    })
}

#[test]
fn the_bot_beats_a_random_player() {
    let (wins, ours, theirs) = duels(|seed| random(seed, 15, random_input));
    std::println!("against random: {wins} wins, {ours} points to {theirs}");
    assert!(wins >= 95 && ours > 4 * theirs);
}

#[test]
fn the_bot_beats_an_idle_player() {
    let (wins, ours, _) = duels(|_| idle());
    std::println!("against idle: {wins} wins, {ours} points");
    assert!(wins == 100 && ours > 100 * 400);
}

#[test]
fn the_bot_dodges() {
    // Its shots do nothing, so it can't get away with killing the monsters.
    let setup: Setup = setup_with("health=10000 shot=480,4,0,1");
    let damage = |player: fn(u64) -> Player<Danmaku>| -> u16 {
        let one = |seed| {
            let mut m = Match::new(setup.clone(), 1, seed);
            m.play(&mut [player(seed)], 1800);
            10_000 - m.fighter(A).health
        };
        (0..8).map(one).sum()
    };
    let (dodging, wandering) = (
        damage(online_bot),
        damage(|seed| random(seed, 15, random_input)),
    );
    assert!(dodging * 4 < wandering, "{dodging} and {wandering}");
}

#[test]
fn the_bot_fetches_an_item() {
    for (x, y) in [(1200, 60), (30, 700), (600, 300)] {
        let mut m = Match::staged("", &[(200, 200)]);
        m.add_item(Weapon::IceRail, at(x, y));
        m.play(&mut [online_bot(1)], 400);
        assert_eq!(m.fighter(A).weapon, Some(Weapon::IceRail));
    }
}

#[test]
fn the_bot_scores_with_every_weapon() {
    for weapon in Weapon::ALL {
        let mut m = Match::staged(
            &format!("start_weapon={} shot=480,4,0,1", weapon.name()),
            &[(200, 200)],
        );
        m.add_monster(MonsterKind::Queen, at(700, 400), u16::MAX);
        m.play(&mut [online_bot(1)], 600);
        assert!(m.game.score(A) >= 50, "{weapon:?}");
    }
}

#[test]
fn the_bot_holds_its_input_between_decisions() {
    let mut m = Match::new(Setup::default(), 4, 1);
    let mut players = bots::<Danmaku, DanmakuBot>(4, 1);
    let (mut changes, mut turns) = (0, 0);
    for _ in 0..3600 {
        let before = m.inputs[A];
        m.play(&mut players, 1);
        changes += u32::from(m.inputs[A] != before);
        turns += u32::from(m.inputs[A].movement() != before.movement());
    }
    std::println!("{changes} changes and {turns} turns in a minute");
    assert!(changes < 60 * 7 && turns < 60 * 4);
}
