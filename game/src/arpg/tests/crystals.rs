use super::*;

#[test]
fn a_hero_at_a_mine_digs_it_empty_and_it_grows_back() {
    let mut m = Match::staged("", &[(Sun, 0, 105)]);
    assert_eq!(
        m.run_until(600, |m| m.game.mines()[3].crystals == 0),
        8 * 24
    );
    assert_eq!((m.hero(A).crystals, m.game.score(A)), (8, 0));
    m.put(A, at(0, 95));
    m.run(9 * 60);
    assert_eq!((m.game.mines()[3].crystals, m.hero(A).crystals), (3, 8));
    m.run(60 * 60);
    assert_eq!(m.game.mines()[3].crystals, 8);
}

#[test]
fn nobody_digs_a_mine_that_both_teams_are_at() {
    let mut m = Match::staged("", &[(Sun, -15, 125), (Moon, 22, 125)]);
    m.run(100);
    assert!(m.game.mines()[3].is_contested);
    assert_eq!((m.game.mines()[3].crystals, m.hero(A).crystals), (8, 0));
}

#[test]
fn crystals_count_for_the_whole_team_once_they_reach_its_own_camp() {
    let mut m = Match::staged(
        "",
        &[(Sun, 215, 0), (Sun, 0, 0), (Moon, 50, 0), (Moon, 90, 0)],
    );
    m.hero_mut(A).crystals = 65;
    m.run(5);
    assert_eq!(m.game.leader(), None);
    m.put(A, at(-190, 0));
    m.run(5);
    assert_eq!([A, B, C].map(|seat| m.game.score(seat)), [65, 65, 0]);
    assert_eq!((m.game.leader(), m.hero(A).crystals), (Some(Sun), 0));
    assert_eq!((m.hero(A).experience, m.deeds(Deed::Levelled(A))), (65, 1));
}

#[test]
fn an_outnumbered_teams_crystals_count_for_more() {
    let mut m = Match::staged(
        "handicap=true",
        &[(Sun, -200, 0), (Moon, 200, 0), (Moon, 0, 0)],
    );
    (m.hero_mut(A).crystals, m.hero_mut(B).crystals) = (10, 10);
    m.run(1);
    assert_eq!((m.game.store(Sun), m.game.store(Moon)), (20, 10));
}

#[test]
fn a_hero_heals_in_their_own_camp_alone() {
    let mut m = Match::staged("", &[(Sun, -215, 20), (Moon, -215, -20)]);
    (m.hero_mut(A).body.health, m.hero_mut(B).body.health) = (10, 10);
    m.run(60);
    assert_eq!((m.hero(A).body.health, m.hero(B).body.health), (40, 10));
}

#[test]
fn a_fallen_heros_crystals_are_anybodys() {
    let mut m = Match::staged("whirl_damage=500", &[(Sun, 0, 0), (Moon, 28, 0)]);
    m.hero_mut(B).crystals = 12;
    m.hold(&[A], casting(Skill::Whirl), 1);
    assert_eq!(
        (m.finds(), m.hero(B).crystals),
        (alloc::vec![Find::Crystals(12)], 0)
    );
    m.hold(&[A], EAST, 40);
    assert_eq!(m.hero(A).crystals, 12);
}

#[test]
fn the_match_ends_on_time_and_nothing_changes_after() {
    let mut m = Match::staged("seconds=2", &[(Sun, 0, 0)]);
    assert_eq!(m.run_until(200, |m| m.game.is_over()), 119);
    let ended = m.game.clone();
    m.hold(&[A], EAST, 10);
    assert_eq!(m.game, ended);
}
