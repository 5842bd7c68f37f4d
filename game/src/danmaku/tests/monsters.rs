use super::*;

/// A monster in the middle, in the tick of its first volley at a player straight below it.
fn attacking(kind: MonsterKind) -> Match {
    let mut m = Match::staged("", &[(640, 700)]);
    m.add_monster(kind, at(640, 300), 1);
    m.run(1);
    m
}

/// A lone player, in the tick that their fourth shot kills a fairy at (300, 360).
fn after_a_kill(settings: &str) -> Match {
    let mut m = Match::staged(settings, &[(100, 360)]);
    m.add_monster(MonsterKind::Fairy, at(300, 360), u16::MAX);
    m.hold(&[A], m.aim_at(300, 360).firing(true), 46);
    while !m.game.monsters().is_empty() {
        m.run(1);
    }
    m
}

#[test]
fn monsters_enter_on_a_timer_up_to_a_limit_that_grows_with_the_players() {
    for (players, limit) in [(1, 4), (3, 6)] {
        let mut m = Match::new(Setup::default(), players, 1);
        for expected in 1..=8 {
            m.run(1);
            assert_eq!(m.game.monsters().len(), expected.min(limit));
            m.run(89);
            assert_eq!(m.game.monsters().len(), expected.min(limit));
        }
        assert!(m.game.monsters().is_sorted_by(|a, b| a.id < b.id));
    }
}

#[test]
fn every_kind_with_a_weight_appears_and_roams_the_arena() {
    let mut m = Match::new(
        setup_with("monsters=48 monster_interval=0.05 queen=5,9,9,99,9 bomber=0,9,9,9,9"),
        0,
        1,
    );
    m.run(200);
    let before = m.game.monsters().to_vec();
    m.run(1500);
    for &kind in MonsterKind::ALL {
        assert_eq!(
            before.iter().any(|monster| monster.kind == kind),
            kind != MonsterKind::Bomber
        );
    }
    for (before, now) in before.iter().zip(m.game.monsters()) {
        assert!(now.position != before.position && m.setup.arena().contains(now.position));
    }
}

#[test]
fn a_fairy_fires_three_aimed_fans_and_then_rests() {
    let mut m = attacking(MonsterKind::Fairy);
    assert_eq!(m.headings(BulletKind::Dart), [75, 90, 105]);
    m.run(100);
    assert_eq!(m.bullets(BulletKind::Dart).len(), 9);
    m.run(13);
    assert_eq!(
        m.count(|event| matches!(event, Event::MonsterAttacked { .. })),
        1
    );
    m.run(1);
    assert_eq!(
        m.count(|event| matches!(event, Event::MonsterAttacked { .. })),
        2
    );
    assert_eq!((m.fighter(A).health, m.game.score(A)), (88, 0));
}

#[test]
fn a_spinner_fires_a_spiral() {
    let mut m = attacking(MonsterKind::Spinner);
    m.run(7);
    assert_eq!(
        m.headings(BulletKind::Petal),
        [-122, -109, -32, -19, 58, 71, 148, 161]
    );
}

#[test]
fn the_wisps_of_a_lantern_home() {
    let mut m = attacking(MonsterKind::Lantern);
    m.run(4);
    let before = m.headings(BulletKind::Wisp);
    m.run(20);
    let after = m.headings(BulletKind::Wisp);
    assert!(after.len() == 3 && after[0] > before[0] + 15 && after[2] < before[2] - 15);
}

#[test]
fn a_bomb_bursts_into_a_ring() {
    let mut m = attacking(MonsterKind::Bomber);
    assert_eq!(m.headings(BulletKind::Bomb), [90]);
    m.run(90);
    assert_eq!(m.bullets(BulletKind::Shrapnel).len(), 16);
    assert_eq!(
        m.count(|event| matches!(
            event,
            Event::Burst {
                kind: BulletKind::Bomb,
                ..
            }
        )),
        1
    );
}

#[test]
fn a_queen_fires_dense_rings() {
    let ring: Vec<_> = (-172..=178).step_by(10).collect();
    assert_eq!(
        attacking(MonsterKind::Queen).headings(BulletKind::Pearl),
        ring
    );
}

#[test]
fn monsters_do_not_hurt_each_other() {
    let mut m = attacking(MonsterKind::Fairy);
    m.add_monster(MonsterKind::Queen, at(640, 400), u16::MAX);
    m.run(100);
    assert_eq!(m.game.monsters()[1].health, m.setup.queen.health);
}

#[test]
fn a_lone_player_scores_the_damage_to_a_monster_and_its_kill() {
    let m = after_a_kill("");
    assert_eq!(m.game.score(A), 30 + 20);
    assert_eq!(
        m.count(|event| matches!(event, Event::MonsterHit { .. })),
        4
    );
    assert!(m.events.contains(&Event::MonsterKilled {
        kind: MonsterKind::Fairy,
        position: at(300, 360)
    }));
}

#[test]
fn a_killed_monster_drops_an_item_that_drifts_in_a_straight_line_and_expires() {
    let mut m = after_a_kill("item_seconds=2");
    let item = m.game.items()[0];
    assert_eq!(item.position, at(300, 360));
    assert_near(
        item.velocity * 60,
        item.velocity.with_length(Fx::from_int(45)),
    );
    for tick in 1..120 {
        m.run(1);
        assert_eq!(
            m.game.items()[0].position,
            item.position + item.velocity * tick
        );
    }
    m.run(1);
    assert!(m.game.items().is_empty());
}

#[test]
fn every_weapon_drops() {
    let mut m = Match::staged("", &[]);
    (0..200).for_each(|_| m.game.drop_item(&m.setup, at(9, 9)));
    assert!(
        Weapon::ALL
            .iter()
            .all(|&weapon| m.game.items().iter().any(|item| item.weapon == weapon))
    );
}

#[test]
fn touching_an_item_replaces_the_weapon_with_a_full_one() {
    let mut m = Match::staged("start_weapon=flamethrower", &[(100, 360)]);
    m.add_item(Weapon::IceRail, at(130, 360));
    m.run(1);
    assert_eq!(m.fighter(A).weapon, Some(Weapon::Flamethrower));
    m.hold(&[A], Input::default().moving(1, 0), 1);
    assert_eq!(
        (m.fighter(A).weapon, m.fighter(A).ammo),
        (Some(Weapon::IceRail), 12)
    );
    assert!(m.game.items().is_empty());
}
