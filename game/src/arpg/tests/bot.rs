use std::println;

use super::*;
use crate::testing::{Player, bot, bots, delayed, idle, random};

/// Short matches keep the tests quick. Whole ones only widen the bot's lead.
fn assert_the_bot_beats(name: &str, opponent: fn(u64) -> Player<Arpg>) {
    let (setup, mut wins, mut sums) = (setup_with::<Setup>("seconds=45"), 0, [0; 2]);
    for seed in 0..100 {
        let mut m = Match::new(setup.clone(), 2, seed);
        let bot = delayed(seed as usize % 7, bot::<_, ArpgBot>(seed));
        m.play(&mut [bot, opponent(seed)], u32::MAX);
        wins += u32::from(m.game.score(A) > m.game.score(B));
        sums = [sums[0] + m.game.score(A), sums[1] + m.game.score(B)];
    }
    println!("against {name}: {wins} wins of 100, crystals {sums:?}");
    assert!(wins >= 97 && sums[0] > 2000 && sums[0] > 10 * sums[1]);
}

#[test]
fn the_bot_beats_an_idle_player() {
    assert_the_bot_beats("an idle player", |_| idle());
}

#[test]
fn the_bot_beats_a_random_player() {
    assert_the_bot_beats("a random player", |seed| random(seed, 120, random_input));
}

#[test]
fn bots_use_the_whole_game() {
    let mut m = Match::new(Setup::default(), 4, 1);
    m.play(&mut bots::<_, ArpgBot>(4, 1), u32::MAX);
    for seat in [A, B, C, D] {
        for deed in [
            Deed::Dug(seat),
            Deed::Whirled(seat),
            Deed::Smoked(seat),
            Deed::Equipped(seat),
        ] {
            assert!(m.deeds(deed) > 0, "{deed:?}");
        }
        assert!(m.hero(seat).upgrades.iter().sum::<u8>() >= 3);
    }
    assert!(m.count(|event| matches!(event.deed, Deed::Healed(..))) > 0);
    assert!(m.count(|event| matches!(event.deed, Deed::Fell(Who::Hero(_)))) > 0);
    assert!(m.deeds(Deed::Fell(Who::Monster(BOSS))) > 0);
}

#[test]
fn the_bot_steps_out_of_most_of_the_bosss_circles() {
    let settings = "boss=true health=9999 boss_health=9999 boss_crystals=999 club_damage=1";
    let mut m = Match::staged(settings, &[(Sun, 30, 0)]);
    m.hero_mut(A).experience = 200;
    m.play(&mut [delayed(3, bot::<_, ArpgBot>(1))], 60 * 60);
    let landed = m.deeds(Deed::Landed(Attack::Quake)) + m.deeds(Deed::Landed(Attack::Meteor));
    let hits = m.count(|event| matches!(event.deed, Deed::Hurt(Who::Hero(A), 2..)));
    assert!(landed >= 15 && hits * 4 < landed, "{hits} of {landed}");
}

#[test]
fn among_bots_neither_team_dominates() {
    let (setup, mut sums) = (setup_with::<Setup>("seconds=90"), [0u32; 2]);
    for seed in 0..20 {
        let mut m = Match::new(setup.clone(), 4, seed);
        m.play(&mut bots::<_, ArpgBot>(4, seed), u32::MAX);
        sums = Team::ALL.map(|team| sums[team as usize] + u32::from(m.game.store(team)));
    }
    println!("two against two: crystals {sums:?}");
    assert!(
        sums[0].abs_diff(sums[1]) * 10 < sums[0] + sums[1],
        "{sums:?}"
    );
}

#[test]
fn with_the_handicap_one_bot_keeps_up_with_two() {
    let (mut alone, mut together) = (0, 0);
    for seed in 0..8 {
        let mut m = Match::new(Setup::default(), 3, seed);
        m.roster.set(A, Presence::Playing, 1);
        [B, C]
            .into_iter()
            .for_each(|seat| m.roster.set(seat, Presence::Playing, 2));
        m.play(&mut bots::<_, ArpgBot>(3, seed), u32::MAX);
        (alone, together) = (alone + m.game.score(A), together + m.game.score(B));
    }
    println!("one against two: crystals [{alone}, {together}]");
    assert!(alone * 3 > together * 2 && together * 3 > alone * 2);
}
