use samestep_core::{checksum, take_overflows};

use super::*;

#[test]
fn no_valid_setup_overflows_or_lets_a_ship_off_the_field() {
    for seed in 0..150 {
        let setup = testing::extreme_setup(&mut Rng::new(seed), &[]);
        Match::new(setup, 8, seed).play_wildly::<ShooterBot>(seed, 300, |m| {
            let room = m.setup.field().expanded(-m.setup.ship_radius);
            assert!(m.game.ships().all(|(_, s)| room.contains(s.body.position)));
        });
        assert_eq!(take_overflows(), None);
    }
}

#[test]
fn no_state_that_decodes_panics() {
    for seed in 0..150 {
        Match::new(Setup::default(), 8, seed).check_damaged_states::<ShooterBot>(seed);
    }
}

#[test]
fn any_bytes_as_a_setup_are_refused_or_play() {
    (0..200).for_each(Match::check_damaged_setup::<ShooterBot>);
}

#[test]
fn a_game_goes_on_the_same_from_a_snapshot() {
    Match::check_snapshot::<ShooterBot>(300);
}

#[test]
fn a_tick_allocates_only_when_a_list_outgrows_its_room() {
    assert!(Match::steady_allocations::<ShooterBot>(1000) <= 2);
}

/// If this fails, old replays no longer play: raise `RULES_VERSION` and keep the old rules.
#[test]
fn the_rules_of_version_1_have_one_checksum() {
    let mut m = Match::new(Setup::default(), MAX_SEATS, 1);
    let mut players: Vec<_> = (0..8)
        .map(|n| testing::random(n, 20, random_input))
        .collect();
    m.play(&mut players, 3000);
    assert!(m.count(|event| matches!(event, Event::PickedUp { .. })) > 5);
    assert!(m.count(|event| matches!(event, Event::LifeLost { .. })) > 0);
    assert_eq!(checksum(&m.game), 0x97fd_92bb_09e0_e468);
}
