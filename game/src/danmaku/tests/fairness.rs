use super::*;

#[test]
fn two_players_can_knock_each_other_out() {
    let mut m = Match::staged("health=8", &[(500, 360), (700, 360)]);
    m.shoot(&[A, B], 600, 360);
    m.run(40);
    assert!(
        m.game
            .fighters()
            .all(|(_, fighter)| fighter.is_knocked_out())
    );
    assert_eq!([A, B].map(|seat| m.game.score(seat)), [108, 108]);
}

#[test]
fn all_who_hit_in_the_last_tick_score_the_knock_out() {
    let mut m = Match::staged("health=5", &[(500, 360), (700, 360), (600, 360)]);
    m.shoot(&[A, B], 600, 360);
    m.run(40);
    assert_eq!([A, B, C].map(|seat| m.game.score(seat)), [105, 105, 0]);
}

#[test]
fn all_who_hit_in_the_last_tick_score_the_monster_which_drops_one_item() {
    let mut m = Match::staged("fairy=1,5,17,0,20", &[(500, 360), (700, 360)]);
    m.add_monster(MonsterKind::Fairy, at(600, 360), u16::MAX);
    m.shoot(&[A, B], 600, 360);
    m.run(15);
    assert_eq!(
        ([A, B].map(|seat| m.game.score(seat)), m.game.items().len()),
        ([25, 25], 1)
    );
}

#[test]
fn a_bullet_that_reaches_two_players_at_once_hits_both() {
    let mut m = Match::staged("", &[(500, 360), (600, 357), (600, 363)]);
    m.shoot(&[A], 1280, 360);
    m.run(40);
    assert_eq!([B, C].map(|seat| m.fighter(seat).health), [92, 92]);
}

#[test]
fn all_who_touch_an_item_at_once_get_its_weapon() {
    let mut m = Match::staged("", &[(590, 360), (620, 360)]);
    m.add_item(Weapon::BatSwarm, at(600, 360));
    m.run(1);
    assert_eq!([A, B].map(|seat| m.fighter(seat).ammo), [8, 8]);
}

#[test]
fn the_choice_between_equally_near_prey_does_not_depend_on_their_seats() {
    let [first, second] = [[(500, 600), (780, 600)], [(780, 600), (500, 600)]].map(|spots| {
        let mut m = Match::staged("", &spots);
        m.add_monster(MonsterKind::Lantern, at(640, 100), 1);
        m.run(60);
        m.bullets(BulletKind::Wisp)
    });
    assert!(!first.is_empty() && first == second);
}

#[test]
fn the_order_of_entering_is_drawn_by_lot() {
    let is_first = |&seed: &u64| {
        let mut m = Match::new(setup_with("monsters=0"), 2, seed);
        m.run(1);
        matches!(m.events[0], Event::Entered { seat: A, .. })
    };
    assert!((35..=65).contains(&(0..100).filter(is_first).count()));
}

#[test]
fn nobody_fires_when_there_may_not_be_room_for_all() {
    let mut m = Match::staged(
        "start_weapon=dream_catcher dream_catcher=99,0.02,48,0",
        &[(100, 100), (900, 100), (500, 600)],
    );
    assert!(!m.game.is_too_full_to_fire());
    m.hold(&[A, B, C], Input::default().firing(true), 10);
    assert_eq!([A, B, C].map(|seat| m.fighter(seat).ammo), [98; 3]);
    assert!(m.game.is_too_full_to_fire());
}

/// Nobody returns from a knock-out here, since the lots for that go by seat.
#[test]
fn reversing_the_seats_reverses_the_result_of_a_whole_fight_with_any_weapon() {
    let mut knock_outs = 0;
    for (&weapon, seed) in Weapon::ALL.iter().zip(0..) {
        let settings = format!(
            "start_weapon={} width=600 height=400 shield=0 respawn=60",
            weapon.name()
        );
        let [mut m, mut mirror] = [(); 2].map(|()| Match::new(setup_with(&settings), 8, seed));
        m.run(1);
        mirror.game = m.game.clone();
        mirror.game.players.reverse();
        let mut players = bots::<Danmaku, DanmakuBot>(8, seed);
        for _ in 0..600 {
            m.play(&mut players, 1);
            mirror.inputs = m.inputs;
            mirror.inputs.reverse();
            mirror.run(1);
        }
        mirror.game.players.reverse();
        assert_eq!(m.game.players, mirror.game.players, "{weapon:?}");
        knock_outs += m.count(|event| matches!(event, Event::KnockedOut { .. }));
    }
    assert!(knock_outs > 30);
}
