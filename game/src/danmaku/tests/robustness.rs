use alloc::string::ToString;

use samestep_core::{checksum, take_overflows};

use super::*;
use crate::Tunable;
use crate::testing::extreme_setup;

#[test]
fn no_valid_setup_overflows_or_lets_a_player_out_of_the_arena() {
    for seed in 0..150 {
        let mut setup: Setup = extreme_setup(&mut Rng::new(seed), &["preset", "seconds"]);
        // The largest storm is slow, and only its size differs from a small one.
        let ticks = if seed < 4 { 20 } else { 150 };
        if seed >= 4 {
            setup.storm = setup.storm.min(200);
        }
        Match::new(setup, 8, seed).play_wildly::<DanmakuBot>(seed, ticks, |m| {
            let arena = m.setup.arena();
            assert!(
                m.game
                    .fighters()
                    .all(|(_, fighter)| arena.contains(fighter.position))
            );
        });
        assert_eq!(take_overflows(), None, "seed {seed}");
    }
}

#[test]
fn no_state_that_decodes_panics() {
    for (weapon, seed) in Weapon::ALL.iter().cycle().zip(0..90) {
        let settings = format!(
            "start_weapon={} storm=20 monster_interval=0.1 monster_rest=0.1",
            weapon.name()
        );
        let mut m = Match::new(setup_with(&settings), 8, seed);
        m.add_item(*weapon, at(9, 9));
        m.check_damaged_states::<DanmakuBot>(seed);
    }
}

#[test]
fn an_anchor_without_speed_can_be_thrown_at_any_cursor_that_decodes() {
    let settings = "start_weapon=anchor_launcher anchor=0,16,0,10";
    let mut m = Match::staged(settings, &[(100, 100)]);
    m.fighter_mut(A).cursor = Vec2::new(Fx::MAX, Fx::MAX);
    m.hold(&[A], Input::default().firing(true), 1);
    assert_eq!(m.bullets(BulletKind::Anchor).len(), 1);
    take_overflows();
}

#[test]
fn any_bytes_as_a_setup_are_refused_or_play() {
    (0..150).for_each(Match::check_damaged_setup::<DanmakuBot>);
}

#[test]
fn a_match_goes_on_the_same_from_a_snapshot() {
    Match::check_snapshot::<DanmakuBot>(900);
}

#[test]
fn a_list_is_refused_unless_it_is_whole_and_each_number_is_in_range() {
    for value in ["1,1,1", "1,1,1,1,1", "0,1,1,1", "1,1,49,1", "1,1,1.5,1", ""] {
        assert_eq!(
            Setup::default()
                .set("ice_rail", value)
                .unwrap_err()
                .to_string(),
            format!(
                "ice_rail must be a list of ammo, reload, count, spread, each from 1,0.02,1,0 to 9999,10,48,360, not {value:?}"
            )
        );
    }
    let mut setup = Setup::default();
    setup.shot.radius = Fx::ZERO;
    assert!(
        Danmaku::start(&setup, 0)
            .unwrap_err()
            .to_string()
            .starts_with("shot must be")
    );
}

/// If this fails because a default has changed, pin the new checksum. If the rules have changed,
/// old replays no longer play: raise `RULES_VERSION` and keep the old rules.
#[test]
fn the_rules_of_version_1_have_one_checksum() {
    let (mut m, mut rng) = (Match::new(setup_with("storm=300"), 8, 1), Rng::new(1));
    let mut checksums = 0;
    for (&weapon, seat) in Weapon::ALL
        .iter()
        .cycle()
        .zip(Seat::all().cycle())
        .take(120)
    {
        m.inputs = m.inputs.map(|_| random_input(&mut rng));
        m.run(20);
        m.add_item(weapon, m.fighter(seat).position);
        checksums ^= checksum(&m.game);
    }
    assert!(m.count(|event| matches!(event, Event::KnockedOut { .. })) > 5);
    assert_eq!(checksums, 0x259f_ebef_85d8_a7f2);
}
