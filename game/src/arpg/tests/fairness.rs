use super::*;

/// Plays a tie with 200 seeds. `went_to_a` must hold about half of the time.
#[track_caller]
fn assert_even(
    places: &[(Team, i32, i32)],
    settings: &str,
    went_to_a: impl Fn(&mut Match) -> bool,
) {
    let mut m = Match::staged(settings, places);
    let start = m.game.clone();
    let count = (0..200).filter(|&seed| {
        m.game = Arpg {
            rng: Rng::new(seed),
            ..start.clone()
        };
        went_to_a(&mut m)
    });
    let count = count.count();
    assert!((75..=125).contains(&count), "{count} of 200");
}

#[test]
fn heroes_who_slay_each_other_both_fall_and_both_earn() {
    let mut m = Match::staged("sword_damage=500", &[(Sun, 0, 0), (Moon, 12, 0)]);
    m.run(1);
    assert_eq!(
        [A, B].map(|seat| (m.wounds(seat), m.hero(seat).experience)),
        [(120, 20); 2]
    );
}

#[test]
fn loot_halfway_between_two_heroes_goes_to_either() {
    assert_even(&[(Sun, -10, 0), (Moon, 10, 0)], "", |m| {
        let loot = Loot {
            find: Find::Crystals(1),
            position: Vec2::ZERO,
            ticks_left: 9,
        };
        m.game.loot.push(loot).unwrap();
        m.run(1);
        assert_eq!(m.hero(A).crystals + m.hero(B).crystals, 1);
        m.hero(A).crystals == 1
    });
}

#[test]
fn a_crystal_goes_to_either_of_two_diggers_at_one_distance() {
    assert_even(&[(Sun, -15, 125), (Sun, 15, 125)], "", |m| {
        m.run(24);
        m.hero(A).crystals == 1
    });
}

#[test]
fn lightning_picks_either_of_two_foes_at_one_distance() {
    assert_even(&[(Sun, -50, 0), (Sun, 50, 0), (Moon, 0, 0)], "", |m| {
        m.hold(&[C], casting(Skill::Lightning), 1);
        m.wounds(A) > 0
    });
}

#[test]
fn a_monster_picks_either_of_two_heroes_at_one_distance() {
    assert_even(&[(Sun, -30, 0), (Moon, 30, 0)], "boss=true", |m| {
        m.game.monsters[usize::from(BOSS)].body.position = Vec2::ZERO;
        m.run(1);
        m.game.monsters()[usize::from(BOSS)].mood == Mood::Chase(A)
    });
}

#[test]
fn the_first_seat_of_three_is_alone_a_third_of_the_time_and_in_either_team() {
    let (mut alone, mut suns, setup) = (0, 0, Setup::default());
    for seed in 0..300 {
        let mut m = Match::new(setup.clone(), 3, seed);
        m.run(1);
        alone += u32::from(
            [B, C]
                .iter()
                .all(|&seat| m.hero(seat).team != m.hero(A).team),
        );
        suns += u32::from(m.hero(A).team == Sun);
    }
    assert!(
        (75..=125).contains(&alone) && (120..=180).contains(&suns),
        "{alone} {suns}"
    );
}

#[test]
fn mirrored_clicks_walk_exactly_mirrored_paths_among_mirrored_goblins() {
    let settings = "map=ruins goblins=5 sight=0 sword_range=0.5";
    let (mut m, mut rng) = (
        Match::staged(settings, &[(Sun, -200, 0), (Moon, 200, 0)]),
        Rng::new(2),
    );
    m.sheathe();
    for _ in 0..40 {
        let goal = at(rng.between(-260, 260), rng.between(-170, 170));
        (m.inputs[A], m.inputs[B]) = (IDLE.going_to(goal), IDLE.going_to(-goal));
        m.run(200);
        assert_eq!(m.position(A), -m.position(B));
        for [one, twin] in m.game.monsters().as_chunks().0 {
            assert_eq!(one.body.position, -twin.body.position);
        }
    }
}
