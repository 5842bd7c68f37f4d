use super::*;

#[test]
fn the_storm_keeps_10_000_bullets_alive_for_any_number_of_players() {
    for count in [0, 1, 8] {
        let mut m = Match::new(setup_with("preset=storm"), count, 1);
        let mut players = bots::<Danmaku, DanmakuBot>(count, 1);
        for _ in 0..600 {
            assert!((10_000..12_000).contains(&m.game.bullet_count()));
            m.play(&mut players, 1);
        }
        for kind in [BulletKind::Gale, BulletKind::Hail, BulletKind::Sleet] {
            assert!(m.bullets(kind).len() > 50, "{kind:?}");
        }
        assert!(
            m.game.monster_bullets.plain.len() > 8500,
            "most bullets take the fast path"
        );
    }
}

#[test]
fn the_storm_covers_the_arena_from_the_first_tick() {
    let m = Match::new(setup_with("preset=storm"), 0, 1);
    let mut cells = [[0; 4]; 4];
    for Bullet { position, .. } in m.game.bullets() {
        cells[position.x.to_int() as usize / 641][position.y.to_int() as usize / 361] += 1;
    }
    assert!(
        cells.as_flattened().iter().all(|&count| count > 200),
        "{cells:?}"
    );
}

#[test]
fn a_gale_homes_and_hail_splits() {
    let mut m = Match::staged("", &[(300, 600)]);
    for kind in [BulletKind::Gale, BulletKind::Hail] {
        m.game
            .monster_bullets
            .fire(&m.setup, Tag::new(kind, None), at(300, 360), [Angle::ZERO]);
    }
    m.run(481);
    assert_eq!(m.headings(BulletKind::Sleet), [-120, 0, 120]);
    assert_eq!(m.headings(BulletKind::Gale), [30]);
}

#[test]
fn dodging_pays_in_the_storm() {
    let [dodging, still] = [bots::<Danmaku, DanmakuBot>(1, 1), vec![idle()]].map(|mut player| {
        let mut m = Match::new(setup_with("preset=storm health=10000"), 1, 1);
        m.play(&mut player, 1800);
        10_000 - m.fighter(A).health
    });
    assert!(
        dodging < 400 && dodging * 4 < still,
        "{dodging} and {still}"
    );
}

#[test]
fn a_tick_blows_at_most_256_gusts() {
    let mut m = Match::new(setup_with("storm=50000 storm_count=8"), 0, 1);
    m.game.monster_bullets = Default::default();
    m.run(1);
    assert!((1000..=256 * 8).contains(&m.game.bullet_count()));
}
