use BulletKind as Kind;

use super::*;

const HERE: (i32, i32) = (400, 360);

/// A player at `HERE` with a weapon, and others at `bystanders`.
fn armed(weapon: &str, bystanders: &[(i32, i32)]) -> Match {
    Match::staged(
        &format!("start_weapon={weapon}"),
        &[&[HERE], bystanders].concat(),
    )
}

/// A lone player, just after one volley along +x.
fn fired(weapon: &str) -> Match {
    let mut m = armed(weapon, &[]);
    m.shoot(&[A], 900, 360);
    m
}

/// A lone player, after holding the trigger along +x.
fn sprayed(weapon: &str, ticks: u32) -> Match {
    let mut m = armed(weapon, &[]);
    m.hold(&[A], m.aim_at(900, 360).firing(true), ticks);
    m
}

fn distance_from_player(bullet: &Bullet) -> i32 {
    (bullet.position - at(HERE.0, HERE.1)).length().to_int()
}

fn is_slower_than_the_basic_shot(bullet: &Bullet) -> bool {
    bullet.velocity.length() * 60 < Setup::default().shot.speed / 2
}

/// Whether there are directions on both sides of every line through the origin.
fn go_all_around(headings: &[i32]) -> bool {
    (-2..2).all(|quarter| {
        headings
            .iter()
            .any(|way| (quarter * 90..quarter * 90 + 90).contains(way))
    })
}

#[test]
fn each_weapon_has_its_ammunition_and_then_gives_way_to_the_basic_shot() {
    let table = [
        ("charm_rifle", 30),
        ("star_machine_gun", 50),
        ("bat_swarm", 8),
        ("ice_rail", 12),
        ("doll_pair", 2),
        ("orb_launcher", 20),
        ("flamethrower", 150),
        ("star_shotgun", 7),
        ("heartbeat_sniper", 5),
        ("anchor_launcher", 1),
        ("backward_arrows", 45),
        ("dream_catcher", 5),
        ("seven_stars", 2),
        ("shell_splitter", 25),
        ("ghost_ring", 80),
    ];
    assert!(
        Weapon::ALL
            .iter()
            .map(|weapon| weapon.name())
            .eq(table.map(|(name, _)| name))
    );
    for (name, ammo) in table {
        let m = sprayed(name, 700);
        let volleys = m.count(|event| {
            matches!(
                event,
                Event::Fired {
                    weapon: Some(_),
                    ..
                }
            )
        });
        assert_eq!((name, volleys), (name, ammo));
        assert_eq!(m.count(|event| matches!(event, Event::RanOut { .. })), 1);
        assert!(!m.bullets(Kind::Shot).is_empty());
        assert_eq!(m.fighter(A).health, 100, "{name} hurt its owner");
    }
}

#[test]
fn ammunition_comes_from_the_setup() {
    let m = sprayed("ice_rail ice_rail=3,0.1,1,0", 100);
    assert_eq!(
        m.count(|event| matches!(
            event,
            Event::Fired {
                weapon: Some(_),
                ..
            }
        )),
        3
    );
}

#[test]
fn no_two_weapons_share_a_kind_of_bullet() {
    let mut users = vec![None; Kind::ALL.len()];
    for &weapon in Weapon::ALL {
        let mut m = fired(weapon.name());
        for _ in 0..100 {
            for bullet in m.game.bullets() {
                assert_eq!(*users[bullet.kind as usize].get_or_insert(weapon), weapon);
            }
            m.run(1);
        }
        assert!(users.contains(&Some(weapon)));
    }
}

#[test]
fn charms_are_slow_and_home_on_players_and_monsters() {
    let mut m = armed("charm_rifle", &[(650, 520)]);
    m.shoot(&[A], 900, 360);
    assert!(is_slower_than_the_basic_shot(&m.bullets(Kind::Charm)[0]));
    m.run(20);
    assert!(
        (24..=36).contains(&m.headings(Kind::Charm)[0]),
        "it turns 90° a second"
    );
    m.run(120);
    assert_eq!(m.fighter(B).health, 100 - m.setup.charm.damage);

    let mut m = fired("charm_rifle");
    m.add_monster(MonsterKind::Fairy, at(650, 200), u16::MAX);
    m.run(120);
    assert_eq!(m.game.monsters()[0].health, 30 - m.setup.charm.damage);
}

#[test]
fn homing_needs_a_prey_in_range_and_gives_up_in_time() {
    for (homing, heading) in [("90,100,2", 0), ("90,1000,0.2", 18)] {
        let mut m = armed(&format!("charm_rifle charm_homing={homing}"), &[(400, 700)]);
        m.shoot(&[A], 900, 360);
        m.run(100);
        assert_eq!(m.headings(Kind::Charm), [heading]);
        assert_eq!(m.bullets(Kind::Charm)[0].ticks_left, 240 - 101);
    }
}

#[test]
fn the_star_machine_gun_is_rapid_and_scatters() {
    let headings = sprayed("star_machine_gun", 60).headings(Kind::Star);
    assert_eq!(headings.len(), 15);
    assert!((-12..-4).contains(&headings[0]) && (5..=12).contains(&headings[14]));
}

#[test]
fn bats_come_in_a_cluster_and_home() {
    let mut m = armed("bat_swarm", &[(550, 560)]);
    m.shoot(&[A], 900, 360);
    assert_eq!(m.bullets(Kind::Bat).len(), 7);
    m.run(120);
    assert!(m.fighter(B).health <= 100 - 5 * m.setup.bat.damage);
}

#[test]
fn the_ice_rail_unfolds_as_a_standing_chain() {
    let mut m = fired("ice_rail");
    m.run(15);
    assert_eq!(m.bullets(Kind::Crystal).len(), 5);
    m.run(60);
    let mut chain = m.bullets(Kind::Crystal);
    chain.sort_by_key(|crystal| crystal.position.x);
    assert_eq!(chain.len(), 23);
    for (crystal, n) in chain.iter().zip(1..) {
        assert_near(crystal.position, at(400 + 26 * n, 360));
        assert_eq!(crystal.velocity, Vec2::ZERO);
    }
}

#[test]
fn a_pair_of_dolls_stays_and_fires_all_around_for_a_while() {
    let mut m = fired("doll_pair");
    m.hold(&[A], Input::default().moving(1, 0), 60);
    assert_eq!(m.game.turrets().len(), 2);
    assert_near(m.game.turrets()[0].position, at(400, 300));
    assert_near(m.game.turrets()[1].position, at(400, 420));
    let headings = m.headings(Kind::Needle);
    assert!(headings.len() == 60 && go_all_around(&headings));
    m.run(300);
    assert!(m.game.turrets().is_empty());
}

#[test]
fn an_orb_bursts_after_a_delay_into_two_small_shots_at_the_cursor_of_that_moment() {
    let mut m = armed("orb_launcher", &[(553, 100)]);
    m.shoot(&[A], 900, 360);
    m.hold(&[A], m.aim_at(553, 100), 53);
    assert_eq!((m.bullets(Kind::Orb).len(), m.game.bullet_count()), (1, 1));
    m.run(1);
    assert_eq!(
        (m.headings(Kind::Bead), m.game.bullet_count()),
        (vec![-95, -85], 2)
    );
    assert!(m.setup.orb.radius > m.setup.bead.radius * 3);
    m.run(60);
    assert_eq!(m.fighter(B).health, 100 - 2 * m.setup.bead.damage);
}

#[test]
fn flames_burn_only_at_short_range() {
    for (x, burns) in [(550, true), (650, false)] {
        let mut m = armed("flamethrower", &[(x, 360)]);
        m.hold(&[A], m.aim_at(900, 360).firing(true), 120);
        assert_eq!(m.game.score(A) > 0, burns);
    }
}

#[test]
fn the_shotgun_fires_many_stars_at_once_in_a_wide_fan() {
    let fan: Vec<_> = (-40..=40).step_by(4).collect();
    assert_eq!(fired("star_shotgun").headings(Kind::Pellet), fan);
}

#[test]
fn a_heartbeat_is_a_fast_stream_along_a_pulse_wave() {
    let mut m = fired("heartbeat_sniper");
    m.run(40);
    let mut stream = m.bullets(Kind::Heart);
    stream.sort_by_key(|heart| heart.position.x);
    assert_eq!(stream.len(), 24);
    assert!(
        stream
            .iter()
            .all(|heart| heart.velocity.x * 60 > m.setup.shot.speed)
    );
    let swing = |heart: &Bullet| (heart.position.y + Fx::ratio(1, 2)).to_int() - 360;
    let trace: Vec<_> = stream.iter().map(swing).collect();
    assert_eq!(trace[..11], [0, 5, 0, -10, 15, 40, 5, -30, -10, 0, 10]);
    assert_eq!(trace[..8], trace[16..]);
}

#[test]
fn an_anchor_flies_over_everything_to_the_cursor_and_explodes_into_a_ring() {
    for (x, y) in [(800, 560), (450, 100), HERE] {
        let mut m = armed("anchor_launcher", &[(600, 460)]);
        m.shoot(&[A], x, y);
        while !m.bullets(Kind::Anchor).is_empty() {
            m.run(1);
        }
        let reach = |splash: &Bullet| (splash.position - splash.velocity - at(x, y)).length();
        let (core, ring): (Vec<_>, Vec<_>) =
            (m.bullets(Kind::Splash).into_iter()).partition(|splash| reach(splash) < Fx::ONE);
        let mut headings: Vec<_> = ring.iter().map(|splash| degrees(splash.velocity)).collect();
        headings.sort();
        assert!(core.len() == 2 && ring.len() == 48 && go_all_around(&headings));
        for splash in ring {
            let out = splash.velocity.angle().direction() * Fx::from_int(64);
            assert_near(splash.position - splash.velocity, at(x, y) + out);
        }
        assert_eq!(m.fighter(B).health, 100);
    }
}

#[test]
fn an_anchor_that_bursts_on_a_target_lands_two_bullets_and_not_its_ring() {
    let mut m = armed("anchor_launcher", &[(600, 460)]);
    m.shoot(&[A], 600, 460);
    m.run(60);
    assert_eq!(m.fighter(B).health, 100 - 2 * 35);

    let mut m = armed("anchor_launcher", &[]);
    m.add_monster(MonsterKind::Queen, at(600, 460), 600);
    m.shoot(&[A], 600, 460);
    m.run(60);
    assert_eq!(m.game.monsters()[0].health, 360 - 2 * 35);
}

#[test]
fn arrows_fly_rapidly_opposite_to_the_aim() {
    let headings = sprayed("backward_arrows", 50).headings(Kind::Arrow);
    assert!(headings.len() == 10 && headings.iter().all(|way| way.abs() >= 176));
}

#[test]
fn a_dream_catcher_stays_behind_and_fires_in_all_directions() {
    let mut m = fired("dream_catcher");
    let ring: Vec<_> = (-160..=180).step_by(20).collect();
    assert_eq!(m.headings(Kind::Dream), ring);
    m.hold(&[A], Input::default().moving(1, 0), 80);
    assert_eq!(m.game.turrets()[0].position, at(400, 360));
    assert_eq!(m.bullets(Kind::Dream).len(), 3 * 18);
}

#[test]
fn seven_stars_form_around_the_player_and_then_fly_along_the_aim_with_wide_trails() {
    let mut m = fired("seven_stars");
    m.hold(&[A], m.aim_at(0, 0).moving(1, 0), 40);
    m.hold(&[A], m.aim_at(1280, 360), 1);
    let (stars, player) = (m.bullets(Kind::GreatStar), m.fighter(A).position);
    let places: Vec<_> = stars.iter().map(|star| star.position - player).collect();
    assert_eq!((places.len(), m.game.bullet_count()), (7, 7));
    assert_near(
        places.iter().fold(Vec2::ZERO, |sum, &place| sum + place),
        Vec2::ZERO,
    );
    assert!(
        places
            .iter()
            .all(|place| (49..=50).contains(&place.length().to_int()))
    );

    m.run(60);
    assert_eq!(m.headings(Kind::GreatStar), [-15, -12, -6, 0, 6, 12, 15]);
    let trail = m.headings(Kind::Trail);
    assert!(trail.len() == 7 * 2 * 6 && trail.iter().all(|way| (75..=105).contains(&way.abs())));
}

#[test]
fn three_shells_fly_120_degrees_apart_and_each_splits_the_same_way() {
    let mut m = fired("shell_splitter");
    assert_eq!(m.headings(Kind::Shell), [-120, 0, 120]);
    m.run(36);
    assert_eq!(
        m.headings(Kind::Shard),
        [-120, -120, -120, 0, 0, 0, 120, 120, 120]
    );
    assert!(
        m.game
            .bullets()
            .all(|shard| distance_from_player(&shard) > 130)
    );
    m.run(60);
    assert_eq!(m.game.bullet_count(), 9, "shards don't split");
}

#[test]
fn ghosts_stream_from_around_the_player_and_home_whatever_the_aim() {
    assert!((50..=54).contains(&distance_from_player(
        &fired("ghost_ring").bullets(Kind::Ghost)[0]
    )));
    let headings = sprayed("ghost_ring", 80).headings(Kind::Ghost);
    assert!(headings.len() == 14 && go_all_around(&headings));

    let [toward, away] = [900, 0].map(|x| {
        let mut m = armed("ghost_ring", &[(650, 360)]);
        m.hold(&[A], m.aim_at(x, 360).firing(true), 180);
        (m.bullets(Kind::Ghost), m.fighter(B).health)
    });
    assert!(toward == away && away.1 < 70);
}
