use super::*;

#[test]
fn a_sword_cuts_foes_on_the_side_of_the_nearest_twice_a_second() {
    let places = [
        (Sun, 0, 0),
        (Moon, 0, 12),
        (Moon, 12, 10),
        (Moon, 0, -15),
        (Sun, -10, 10),
        (Moon, 0, 25),
    ];
    let mut m = Match::staged("", &places);
    m.sheathe();
    m.hero_mut(A).sword_ticks = 0;
    m.hold(&[A], STRIKE, 60);
    assert_eq!(
        [1, 2, 3, 4, 5].map(|n| m.wounds(seat(n))),
        [22, 22, 0, 0, 0]
    );
}

#[test]
fn a_hero_strikes_unasked_only_while_standing_by_a_foe() {
    let mut m = Match::staged("", &[(Sun, 0, 0), (Moon, 0, 12), (Moon, 100, 0)]);
    m.hold(&[A], EAST, 5);
    assert_eq!((m.wounds(A), m.wounds(B)), (11, 0));
    assert_eq!(m.count(|event| matches!(event.deed, Deed::Swung(..))), 1);
    m.hold(
        &[A],
        Input {
            strike: true,
            ..EAST
        },
        1,
    );
    assert_eq!(m.wounds(B), 11);
}

#[test]
fn the_whirl_cuts_every_foe_around_and_no_friend() {
    let mut m = Match::staged(
        "",
        &[
            (Sun, 0, 0),
            (Moon, 28, 0),
            (Moon, -28, 0),
            (Sun, 0, 20),
            (Moon, 0, -32),
        ],
    );
    m.hold(&[A], casting(Skill::Whirl), 1);
    assert_eq!(
        [0, 1, 2, 3, 4].map(|n| m.wounds(seat(n))),
        [0, 22, 22, 0, 0]
    );
}

#[test]
fn lightning_jumps_to_three_foes_at_most_and_only_half_as_far() {
    for (gap, wounds) in [(30, [18, 18, 18, 0]), (45, [18, 0, 0, 0])] {
        let foes = [0, 1, 2, 3].map(|n| (Moon, 70 + n * gap, 0));
        let mut m = Match::staged("", &[&[(Sun, 0, 0)], &foes[..]].concat());
        m.hold(&[A], casting(Skill::Lightning), 1);
        assert_eq!([1, 2, 3, 4].map(|n| m.wounds(seat(n))), wounds);
        assert_eq!(m.deeds(Deed::Lightning(Vec2::ZERO)), 1);
    }
}

#[test]
fn lightning_without_a_foe_in_range_is_saved() {
    let mut m = Match::staged("", &[(Sun, 0, 0), (Moon, 76, 0)]);
    m.hold(&[A], casting(Skill::Lightning), 1);
    assert_eq!((m.hero(A).cooldowns, m.wounds(B)), ([0; 3], 0));
}

#[test]
fn smoke_lands_on_the_nearest_foe_and_hurts_for_four_seconds() {
    let mut m = Match::staged(
        "",
        &[(Sun, 0, 0), (Moon, 50, 0), (Sun, 50, 22), (Moon, 80, 0)],
    );
    m.hold(&[A], casting(Skill::Smoke), 1);
    assert_eq!(m.run_until(300, |m| m.hero(A).cloud.is_none()), 239);
    assert_eq!([B, C, D].map(|seat| m.wounds(seat)), [32, 0, 0]);
}

#[test]
fn smoke_slows_foes_while_they_are_in_it() {
    let mut m = Match::staged("", &[(Sun, 0, 0), (Moon, 50, 0)]);
    m.hold(&[A], casting(Skill::Smoke), 1);
    m.hold(&[B], EAST, 60);
    assert_near(m.position(B), at(75, 0));
    m.hold(&[B], EAST, 20);
    assert!(!m.hero(B).body.is_slowed);
}

#[test]
fn each_skill_waits_for_its_own_cooldown() {
    let mut m = Match::staged("health=9999", &[(Sun, 0, 0), (Moon, 25, 0)]);
    m.hold(
        &[A],
        Input {
            cast: [true; 3],
            ..IDLE
        },
        20 * 60,
    );
    let deeds = [
        Deed::Whirled(A),
        Deed::Lightning(Vec2::ZERO),
        Deed::Smoked(A),
    ];
    assert_eq!(deeds.map(|deed| m.deeds(deed)), [5, 4, 3]);
}

#[test]
fn an_outnumbered_team_takes_less_damage() {
    let mut m = Match::staged(
        "handicap=true",
        &[(Sun, 0, 0), (Moon, 25, 0), (Moon, 90, 0)],
    );
    m.hold(&[A, B], casting(Skill::Whirl), 1);
    assert_eq!((m.wounds(A), m.wounds(B)), (11, 22));
}

#[test]
fn no_attack_passes_through_a_wall() {
    let mut m = Match::staged("map=ruins", &[(Sun, -169, 0), (Moon, -151, 0)]);
    m.hold(
        &[A, B],
        Input {
            cast: [true; 3],
            ..STRIKE
        },
        60,
    );
    assert_eq!(
        (m.wounds(A), m.wounds(B), m.deeds(Deed::Smoked(A))),
        (0, 0, 1)
    );
}

#[test]
fn a_fallen_hero_returns_at_camp_after_five_seconds_with_a_shield() {
    let mut m = Match::staged("whirl_damage=500 shield=2", &[(Sun, 0, 0), (Moon, 20, 0)]);
    m.hero_mut(B).shield_ticks = 0;
    m.hold(&[A], casting(Skill::Whirl), 1);
    assert_eq!(m.deeds(Deed::Fell(Who::Hero(B))), 1);
    m.hold(
        &[B],
        Input {
            cast: [true; 3],
            ..EAST
        },
        299,
    );
    assert_eq!((m.position(B), m.hero(B).cooldowns), (at(20, 0), [0; 3]));
    m.run(1);
    assert!(m.hero(B).body.is_within(CAMP_RADIUS, Moon.camp()));
    assert_eq!((m.wounds(B), m.hero(B).bag[0]), (0, Some(Item::Bread)));
    m.put(B, at(12, 0));
    assert_eq!(m.run_until(200, |m| m.wounds(B) > 0), 121);
}

#[test]
fn everyone_near_a_fallen_foe_earns_experience() {
    let places = [
        (Sun, 0, 0),
        (Moon, 20, 0),
        (Sun, 100, 0),
        (Sun, 120, 0),
        (Moon, 60, 0),
    ];
    let mut m = Match::staged("whirl_damage=500", &places);
    m.hold(&[A], casting(Skill::Whirl), 1);
    assert_eq!(
        [0, 1, 2, 3, 4].map(|n| m.hero(seat(n)).experience),
        [20, 0, 20, 0, 0]
    );
}

#[test]
fn a_level_earns_one_upgrade_and_a_skill_takes_three() {
    let mut m = Match::staged("", &[(Sun, 0, 0)]);
    for (experience, upgrades) in [(59, 0), (60, 1), (179, 2), (u16::MAX, 3)] {
        m.hero_mut(A).experience = experience;
        (0..3).for_each(|_| m.order(A, Order::Upgrade(Skill::Smoke)));
        assert_eq!(m.hero(A).upgrades, [0, 0, upgrades]);
    }
    assert_eq!(m.hero(A).level(&m.setup), MAX_LEVEL);
}

#[test]
fn upgrades_add_damage_and_shorten_the_cooldown_of_their_skill() {
    for (skill, damage, cooldown) in [
        (Skill::Whirl, 33, 192),
        (Skill::Lightning, 27, 240),
        (Skill::Smoke, 6, 432),
    ] {
        let mut m = Match::staged("", &[(Sun, 0, 0), (Moon, 25, 0)]);
        m.hero_mut(A).upgrades[skill as usize] = 2;
        m.hold(&[A], casting(skill), 1);
        assert_eq!(
            (m.wounds(B), m.hero(A).cooldowns[skill as usize]),
            (damage, cooldown)
        );
    }
}

#[test]
fn a_held_order_is_carried_out_once() {
    let mut m = Match::staged("", &[(Sun, 0, 0)]);
    m.hero_mut(A).experience = 500;
    m.hold(
        &[A],
        Input {
            order: Some(Order::Upgrade(Skill::Whirl)),
            ..IDLE
        },
        10,
    );
    assert_eq!(m.hero(A).upgrades, [1, 0, 0]);
}
