use super::*;

fn size(m: &Match, team: Team) -> usize {
    m.game
        .heroes()
        .filter(|(_, hero)| hero.team == team)
        .count()
}

#[test]
fn teams_are_as_even_as_can_be_and_start_in_their_camps() {
    for players in 1..=8 {
        let mut m = Match::new(Setup::default(), players, 3);
        m.run(1);
        assert_eq!(size(&m, Sun).abs_diff(size(&m, Moon)), players % 2);
        for (_, hero) in m.game.heroes() {
            assert!(hero.body.is_alive() && hero.body.is_within(CAMP_RADIUS, hero.team.camp()));
        }
    }
}

#[test]
fn a_picked_team_is_granted_and_the_others_even_out_the_sides() {
    for seed in 0..10 {
        let mut m = Match::new(Setup::default(), 4, seed);
        [C, D]
            .into_iter()
            .for_each(|seat| m.roster.set(seat, Presence::Playing, 2));
        m.run(1);
        assert_eq!(
            [A, B, C, D].map(|seat| m.hero(seat).team),
            [Sun, Sun, Moon, Moon]
        );
    }
}

#[test]
fn a_team_that_everyone_picks_takes_only_half_of_them() {
    let mut m = Match::new(Setup::default(), 0, 1);
    Seat::all()
        .take(5)
        .for_each(|seat| m.roster.set(seat, Presence::Playing, 1));
    m.run(1);
    assert_eq!(
        [0, 1, 2, 3, 4].map(|n| m.hero(seat(n)).team),
        [Sun, Sun, Sun, Moon, Moon]
    );
}

#[test]
fn a_newcomer_in_mid_match_joins_the_team_that_is_behind() {
    for (stores, team) in [([9, 5], Moon), ([5, 9], Sun)] {
        let mut m = Match::staged("", &[(Sun, 0, 0), (Moon, 90, 0)]);
        m.game.stores = stores;
        m.roster.set(C, Presence::Playing, 0);
        m.run(1);
        assert_eq!((m.hero(C).team, m.game.score(C)), (team, 5));
    }
}

#[test]
fn a_player_who_is_away_is_off_the_field_and_comes_back_as_they_were() {
    let mut m = Match::staged("", &[(Sun, 0, 0), (Moon, 12, 0)]);
    m.hero_mut(A).crystals = 7;
    let before = m.hero(A).clone();
    m.roster.set(A, Presence::Away, 1);
    m.hold(&[B], casting(Skill::Whirl), 60);
    assert_eq!(m.game.hero(A), None);
    m.roster.set(A, Presence::Playing, 1);
    m.put(B, at(90, 0));
    m.run(1);
    assert_eq!(m.hero(A), &before);
}

#[test]
fn a_player_who_leaves_drops_their_crystals_and_the_seat_starts_afresh() {
    let mut m = Match::staged("", &[(Sun, 0, 0), (Sun, 90, 0)]);
    (
        m.hero_mut(A).crystals,
        m.hero_mut(A).experience,
        m.game.stores,
    ) = (7, 99, [4, 0]);
    m.roster.set(A, Presence::Empty, 0);
    m.run(1);
    assert_eq!(
        (m.finds()[0], m.game.score(A), m.game.score(B)),
        (Find::Crystals(7), 0, 4)
    );
    m.roster.set(A, Presence::Playing, 0);
    m.run(1);
    assert_eq!((m.hero(A).experience, m.hero(A).team), (0, Moon));
}
