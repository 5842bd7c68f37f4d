use proptest::prelude::*;
use samestep_core::{Rng, checksum, take_overflows};

use super::*;
use crate::Tunable;

proptest! {
    #![proptest_config(ProptestConfig::with_cases(100))]

    #[test]
    fn no_valid_setup_overflows_or_lets_a_body_into_an_obstacle(seed: u64) {
        let mut rng = Rng::new(seed);
        let mut m = Match::new(testing::extreme_setup(&mut rng, &["seconds"]), 8, seed);
        m.run(1);
        // In the thick of it and fully grown, since few would get there in the time.
        for seat in Seat::all() {
            m.put(seat, at(rng.between(-30, 30), rng.between(-30, 30)));
            let hero = m.hero_mut(seat);
            (hero.worn, hero.upgrades) = ([Some(Grade::Gold); 3], [MAX_UPGRADES; 3]);
        }
        m.play_wildly::<ArpgBot>(seed, 300, |m| {
            let layout = m.setup.map.layout();
            assert!(m.game.bodies().all(|(_, body)| layout.has_room_at(body.position)));
        });
        prop_assert_eq!(take_overflows(), None);
    }

    #[test]
    fn no_state_that_decodes_panics(seed: u64) {
        Match::new(Setup::default(), 8, seed).check_damaged_states::<ArpgBot>(seed);
    }

    #[test]
    fn any_bytes_as_a_setup_are_refused_or_play(seed: u64) {
        Match::check_damaged_setup::<ArpgBot>(seed);
    }
}

#[test]
fn a_bad_key_or_value_is_refused_by_name() {
    for (key, value) in [
        ("map", "moon"),
        ("goblins", "6"),
        ("level_experience", "0"),
        ("dragons", "1"),
    ] {
        let error = Setup::default().set(key, value).unwrap_err();
        assert!(format!("{error}").contains(key));
    }
}

#[test]
fn a_match_goes_on_the_same_from_a_snapshot() {
    Match::check_snapshot::<ArpgBot>(900);
}

#[test]
fn a_steady_tick_does_not_allocate() {
    assert_eq!(Match::steady_allocations::<ArpgBot>(1800), 0);
}

/// If this fails, old replays no longer play: raise `RULES_VERSION` and keep the old rules.
#[test]
fn the_rules_of_version_1_have_one_checksum() {
    let (mut m, mut rng) = (Match::new(Setup::default(), 8, 1), Rng::new(1));
    for _ in 0..120 {
        m.inputs = m.inputs.map(|_| random_input(&mut rng));
        m.run(90);
    }
    assert!(m.count(|event| matches!(event.deed, Deed::Fell(_))) > 20);
    assert_eq!(checksum(&m.game), 0x4335_900e_efcb_1738);
}
