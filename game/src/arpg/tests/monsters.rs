use super::*;
use crate::arpg::map::GOBLIN_POSTS;

impl Match {
    /// The first goblin at (−9, 9), and a hero who doesn't strike back.
    fn with_goblin(settings: &str, x: i32, y: i32) -> Self {
        let mut m = Self::staged(&format!("goblins=1 {settings}"), &[(Sun, x, y)]);
        m.sheathe();
        m
    }

    /// The boss at the origin, and such a hero.
    fn with_boss(settings: &str, x: i32) -> Self {
        let mut m = Self::staged(&format!("boss=true health=9999 {settings}"), &[(Sun, x, 0)]);
        m.game.monsters[usize::from(BOSS)].body.position = Vec2::ZERO;
        m.sheathe();
        m
    }

    fn goblin(&self) -> &Monster {
        &self.game.monsters()[0]
    }

    fn boss(&self) -> &Monster {
        &self.game.monsters()[usize::from(BOSS)]
    }
}

#[test]
fn the_setup_says_which_monsters_there_are() {
    for (settings, count) in [("", 11), ("goblins=2 boss=false", 4), ("goblins=0", 1)] {
        let mut m = Match::new(setup_with(settings), 0, 1);
        m.run(10);
        assert_eq!(m.game.bodies().count(), count);
    }
}

#[test]
fn every_goblin_patrols_its_posts_in_order_round_the_obstacles() {
    for (pair, posts) in GOBLIN_POSTS.iter().enumerate() {
        let mut m = Match::new(Setup::default(), 0, 1);
        for &post in posts.iter().cycle().take(5) {
            m.run_until(600, |m| {
                m.game.monsters()[2 * pair]
                    .body
                    .is_within(Fx::ratio(1, 2), post)
            });
            assert_eq!(m.game.monsters()[2 * pair].mood, Mood::Patrol);
        }
    }
}

#[test]
fn a_goblin_chases_a_hero_who_comes_near_and_in_sight() {
    for (settings, x, y, mood) in [
        ("", -90, 47, Mood::Chase(A)),
        ("", -90, 43, Mood::Patrol),
        ("", -115, 55, Mood::Chase(A)),
        ("map=ruins", -115, 55, Mood::Patrol),
    ] {
        let mut m = Match::with_goblin(settings, x, y);
        m.run(1);
        assert_eq!(m.goblin().mood, mood, "{settings} {x} {y}");
    }
}

#[test]
fn a_goblin_in_range_stands_and_stabs_once_a_second() {
    let mut m = Match::with_goblin("", -60, 90);
    m.run_until(90, |m| m.wounds(A) == 5);
    let stand = m.goblin().body.position;
    m.run(180);
    assert_eq!((m.wounds(A), m.goblin().body.position), (20, stand));
}

#[test]
fn a_chase_follows_a_path_round_a_wall() {
    let mut m = Match::with_goblin("map=ruins", -130, 50);
    m.game.monsters[0].body.position = at(-130, 80);
    m.game.monsters[0].mood = Mood::Chase(A);
    m.run_until(240, |m| m.wounds(A) > 0);
}

#[test]
fn a_goblin_returns_to_its_patrol_and_heals_when_the_hero_gets_away() {
    let mut m = Match::with_goblin("", -60, 90);
    m.game.monsters[0].body.health = 5;
    m.inputs[A] = EAST;
    m.run_until(90, |m| m.goblin().mood == Mood::Return);
    assert_near(m.position(A), at(-17, 90));
    m.run_until(180, |m| m.goblin().mood == Mood::Patrol);
    assert_near(m.goblin().body.position, GOBLIN_POSTS[0][1]);
    m.run(120);
    assert_eq!(m.goblin().body.health, 45);
}

#[test]
fn a_hurt_goblin_leaps_aside_unhittable_then_goes_for_a_hero_out_of_sight() {
    let mut m = Match::with_goblin("whirl_range=9", -90, 35);
    m.hold(&[A], casting(Skill::Lightning), 1);
    let Body {
        position, facing, ..
    } = m.goblin().body;
    m.hold(&[A], casting(Skill::Whirl), 1);
    assert_eq!(m.goblin().body.health, 45 - 18);
    m.run_until(13, |m| m.goblin().mood == Mood::Chase(A));
    let leap = m.goblin().body.position - position;
    assert!(leap.cross(facing).to_fx().abs() > Fx::ratio(17, 10));
}

#[test]
fn a_monster_dodges_once_in_four_seconds_and_never_while_winding_up() {
    let mut m = Match::with_goblin(
        "goblin_health=9999 sword_range=5 sword_cooldown=0.1 stab_cooldown=120",
        -80,
        90,
    );
    m.hero_mut(A).sword_ticks = 3;
    m.run(18);
    assert!(m.goblin().body.health < 9999 && m.deeds(Deed::Dodged) == 0);
    m.run(10 * 60);
    assert_eq!(m.deeds(Deed::Dodged), 3);
}

#[test]
fn a_slain_goblin_leaves_loot_and_experience_and_returns_after_twenty_seconds() {
    for (percent, finds) in [(100, 2), (0, 1)] {
        let mut m = Match::with_goblin(
            &format!("lightning_damage=45 goblin_items={percent}"),
            -90,
            35,
        );
        m.hold(&[A], casting(Skill::Lightning), 1);
        assert_eq!(
            (m.finds()[0], m.finds().len(), m.hero(A).experience),
            (Find::Crystals(2), finds, 10)
        );
        assert_eq!(m.run_until(1300, |m| m.goblin().body.health == 45), 1200);
    }
}

#[test]
fn the_boss_uses_all_three_attacks_each_with_its_damage_and_cooldown() {
    let mut m = Match::with_boss("", 20);
    m.run(30 * 60);
    let [club, quake, meteor] = [Attack::Club, Attack::Quake, Attack::Meteor]
        .map(|attack| m.deeds(Deed::Landed(attack)) as u16);
    assert!((12..=20).contains(&club) && (4..=5).contains(&quake) && (5..=6).contains(&meteor));
    assert_eq!(m.wounds(A), 14 * club + 34 * quake + 26 * meteor);
}

#[test]
fn the_bosss_marked_circles_miss_a_hero_who_walks_out() {
    for (x, attack) in [(20, Attack::Quake), (40, Attack::Meteor)] {
        let mut m = Match::with_boss("", x);
        m.run(10);
        assert!(matches!(m.boss().mood, Mood::Attack { attack: begun, .. } if begun == attack));
        m.inputs[A] = EAST;
        m.run_until(60, |m| m.deeds(Deed::Landed(attack)) == 1);
        assert_eq!((m.wounds(A), m.boss().body.position), (0, Vec2::ZERO));
    }
}

#[test]
fn the_boss_patrols_dodges_and_gives_up_like_a_goblin() {
    let mut m = Match::with_boss("", 60);
    m.hold(&[A], casting(Skill::Lightning), 1);
    assert!(matches!(m.boss().mood, Mood::Dodge { .. }));
    m.put(A, at(100, 0));
    m.run_until(20, |m| m.boss().mood == Mood::Return);
    m.run_until(120, |m| m.boss().mood == Mood::Patrol);
    for post in map::BOSS_POSTS {
        m.run_until(600, |m| m.boss().body.position == post);
    }
}

#[test]
fn the_slain_boss_leaves_a_hoard_and_gold_equipment() {
    let mut m = Match::with_boss("lightning_damage=520", 60);
    m.hold(&[A], casting(Skill::Lightning), 1);
    assert!(matches!(
        m.finds()[..],
        [
            Find::Crystals(30),
            Find::Item(Item::Equipment(_, Grade::Gold)),
            Find::Item(Item::Potion)
        ]
    ));
    assert_eq!(
        (m.hero(A).experience, m.boss().body.respawn_ticks),
        (60, 3000)
    );
}
