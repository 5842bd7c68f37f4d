use super::*;

#[test]
fn an_input_takes_four_bytes_and_keeps_the_cursor_to_half_a_unit() {
    assert_eq!(Input::MAX_BYTES, 4);
    let setup: Setup = setup_with("width=4000 height=3000");
    let cursor = |x, y| {
        Input::default()
            .aiming(&setup, at(x, y))
            .cursor(&setup)
            .unwrap()
    };
    for n in 0..=3000 {
        let error = cursor(4000 - n, n) - at(4000 - n, n);
        assert!(error.x.abs().max(error.y.abs()) < Fx::ratio(1, 2));
    }
    assert_eq!(cursor(-50, 9000), at(0, 3000));
}

#[test]
fn the_default_input_moves_nothing_and_leaves_the_aim() {
    let mut m = Match::staged("", &[(300, 300)]);
    m.hold(&[A], m.aim_at(300, 600), 1);
    let before = m.fighter(A).clone();
    m.run(30);
    assert_eq!(m.fighter(A), &before);
    assert_eq!(
        (degrees(before.aim.direction()), m.game.bullet_count()),
        (90, 0)
    );
}

#[test]
fn a_player_moves_equally_fast_in_all_eight_directions() {
    for (x, y) in [
        (1, 0),
        (1, 1),
        (0, 1),
        (-1, 1),
        (-1, 0),
        (-1, -1),
        (0, -1),
        (1, -1),
    ] {
        let mut m = Match::staged("", &[(600, 360)]);
        m.hold(&[A], Input::default().moving(x, y), 60);
        assert_near(
            m.fighter(A).position,
            at(600, 360) + at(x, y).with_length(Fx::from_int(220)),
        );
    }
}

#[test]
fn the_edge_stops_players_and_bullets() {
    let mut m = Match::staged("", &[(1200, 50)]);
    m.shoot(&[A], 1280, 50);
    m.hold(&[A], Input::default().moving(1, -1), 40);
    assert_eq!(
        (m.fighter(A).position, m.game.bullet_count()),
        (at(1276, 4), 0)
    );
}

#[test]
fn the_basic_shot_flies_at_the_cursor_and_never_runs_out() {
    let mut m = Match::staged("", &[(100, 100)]);
    m.hold(&[A], m.aim_at(400, 400).firing(true), 6000);
    assert_eq!(
        m.count(|event| matches!(event, Event::Fired { weapon: None, .. })),
        400
    );
    assert_eq!(m.headings(BulletKind::Shot), [45; 6]);
    assert_eq!(m.fighter(A).health, 100);
}

#[test]
fn only_the_small_hitbox_is_hit_at_any_speed() {
    for speed in [480, 2000] {
        for (aside, health) in [(7, 92), (9, 100)] {
            let mut m = Match::staged(
                &format!("shot={speed},4,8,2"),
                &[(100, 360), (415, 360 + aside)],
            );
            m.shoot(&[A], 1280, 360);
            m.run(60);
            assert_eq!(m.fighter(B).health, health);
        }
    }
}

#[test]
fn a_hit_stops_the_bullet_and_scores_its_damage() {
    let mut m = Match::staged("damage_points=3", &[(100, 360), (200, 360), (300, 360)]);
    m.shoot(&[A], 1280, 360);
    m.run(60);
    assert_eq!([B, C].map(|seat| m.fighter(seat).health), [92, 100]);
    assert_eq!([A, B].map(|seat| m.game.score(seat)), [24, 0]);
    assert!(m.events.contains(&Event::Hit {
        seat: B,
        damage: 8,
        position: at(200, 360)
    }));
}

#[test]
fn a_knock_out_scores_and_its_victim_returns_unarmed_after_three_seconds() {
    let mut m = Match::staged("", &[(100, 360), (110, 360)]);
    m.game.players[B].score = 7;
    m.fighter_mut(B).health = 5;
    m.add_item(Weapon::IceRail, at(137, 360));
    m.shoot(&[A], 1280, 360);
    assert!(m.events.contains(&Event::KnockedOut {
        seat: B,
        position: at(110, 360)
    }));
    assert_eq!([A, B].map(|seat| m.game.score(seat)), [105, 7]);

    // In between, the victim neither acts nor is hit.
    m.hold(&[A, B], m.aim_at(1280, 360).moving(1, 0).firing(true), 179);
    assert!(m.fighter(B).is_knocked_out());
    assert_eq!(
        (m.fighter(B).position, m.game.score(A)),
        (at(110, 360), 105)
    );
    assert!(m.game.bullets().all(|bullet| bullet.owner == Some(A)));
    m.run(1);
    assert_eq!((m.fighter(B).health, m.fighter(B).weapon), (100, None));
}

#[test]
fn a_knock_out_takes_the_weapon_away_at_once() {
    let mut m = Match::staged("health=5 start_weapon=ice_rail", &[(100, 360), (110, 360)]);
    m.fighter_mut(A).weapon = None;
    m.shoot(&[A], 1280, 360);
    let victim = m.fighter(B);
    assert_eq!((victim.health, victim.weapon, victim.ammo), (0, None, 0));
}

#[test]
fn bullets_pass_through_a_player_who_has_just_entered() {
    let mut m = Match::staged("shield=2", &[(100, 360), (110, 360)]);
    m.hold(&[A], m.aim_at(1280, 360).firing(true), 119);
    assert_eq!(m.fighter(B).health, 100);
    m.hold(&[A], m.aim_at(1280, 360).firing(true), 15);
    assert_eq!(m.fighter(B).health, 92);
}

#[test]
fn the_round_ends_on_time_and_then_stands_still() {
    let mut m = Match::new(setup_with("seconds=2"), 2, 1);
    m.run(119);
    assert!(!m.game.is_over());
    m.run(1);
    let end = m.game.clone();
    m.hold(&[A], Input::default().moving(1, 1).firing(true), 10);
    assert!(m.game.is_over() && m.game == end);
}

#[test]
fn a_player_may_enter_in_mid_round_with_the_start_weapon() {
    let mut m = Match::staged("start_weapon=bat_swarm", &[(100, 100)]);
    m.run(100);
    m.roster.set(C, Presence::Playing, 0);
    m.run(1);
    assert_eq!(
        (m.fighter(C).weapon, m.fighter(C).ammo),
        (Some(Weapon::BatSwarm), 8)
    );
}

#[test]
fn a_player_who_is_away_keeps_their_score_and_is_out_of_play() {
    let mut m = Match::staged("start_weapon=doll_pair", &[(100, 360), (200, 360)]);
    m.shoot(&[B], 0, 360);
    m.game.players[B].score = 40;
    m.roster.set(B, Presence::Away, 0);
    m.add_item(Weapon::IceRail, at(200, 360));
    m.fighter_mut(A).weapon = None;
    m.shoot(&[A], 1280, 360);
    m.run(30);
    assert!(m.game.fighter(B).is_none() && m.game.turrets().is_empty());
    assert_eq!((m.game.bullet_count(), m.game.items().len()), (1, 1));

    m.roster.set(B, Presence::Playing, 0);
    m.run(1);
    assert_eq!(
        (m.game.score(B), m.fighter(B).health, m.fighter(B).position),
        (40, 100, at(200, 360))
    );
}

#[test]
fn a_player_who_leaves_is_gone_with_their_score_and_bullets() {
    let mut m = Match::staged("start_weapon=charm_rifle", &[(100, 100), (900, 600)]);
    m.shoot(&[A, B], 640, 360);
    m.game.players[B].score = 40;
    m.roster.set(B, Presence::Empty, 0);
    m.run(1);
    assert_eq!(m.game.players[B], Player::default());
    assert!(m.game.bullets().map(|bullet| bullet.owner).eq([Some(A)]));
}
