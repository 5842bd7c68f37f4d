use proptest::prelude::*;
use samestep_core::{Rect, Rng, checksum, take_overflows};

use super::*;
use crate::tank::is_clear_of_walls;

/// Every key at its lowest, default or highest, and walls anywhere.
fn extreme_setup(rng: &mut Rng) -> Setup {
    let mut setup: Setup = testing::extreme_setup(rng, &["walls", "seconds"]);
    let (count, size) = (rng.below(17), setup.field().max);
    let mut point = |size: Vec2| {
        let least = Fx::from_bits(1);
        Vec2::new(rng.fx_between(least, size.x), rng.fx_between(least, size.y))
    };
    let mut wall = || {
        let min = point(size * Fx::ratio(3, 4));
        Rect::new(min, min + point(size / 4))
    };
    setup.walls = (0..count).map(|_| wall()).collect();
    setup
}

proptest! {
    #![proptest_config(ProptestConfig::with_cases(150))]

    #[test]
    fn no_valid_setup_overflows_or_lets_a_tank_into_a_wall(seed: u64) {
        let setup = extreme_setup(&mut Rng::new(seed));
        prop_assume!(TankWar::start(&setup, seed).is_ok());
        Match::new(setup, 8, seed).play_wildly::<TankBot>(seed, 300, |m| {
            let room = m.setup.field().expanded(-m.setup.tank_radius);
            for (_, Tank { position, .. }) in m.game.tanks() {
                assert!(room.contains(position) && is_clear_of_walls(&m.setup, position));
            }
        });
        prop_assert_eq!(take_overflows(), None);
    }

    #[test]
    fn no_state_that_decodes_panics(seed: u64) {
        Match::new(Setup::default(), 8, seed).check_damaged_states::<TankBot>(seed);
    }

    #[test]
    fn any_bytes_as_a_setup_are_refused_or_play(seed: u64) {
        Match::check_damaged_setup::<TankBot>(seed);
    }
}

#[test]
fn a_match_goes_on_the_same_from_a_snapshot() {
    Match::check_snapshot::<TankBot>(500);
}

#[test]
fn a_steady_exchange_of_fire_does_not_allocate() {
    let mut m = Match::staged("medium_armour=100", &[(200, 200, 0), (500, 200, 180)]);
    m.hold(&[A, B], FIRE, 120);
    m.events.reserve(100);
    assert_eq!(testing::allocations_in(|| m.hold(&[A, B], FIRE, 120)), 0);
}

/// If this fails, old replays no longer play: raise `RULES_VERSION` and keep the old rules.
#[test]
fn the_rules_of_version_1_have_one_checksum() {
    let (mut m, mut rng) = (Match::new(Setup::default(), 0, 1), Rng::new(1));
    Seat::all().for_each(|seat| m.roster.set(seat, Presence::Playing, seat.number() % 3));
    for _ in 0..200 {
        m.inputs = m.inputs.map(|_| random_input(&mut rng));
        m.run(15);
    }
    assert!(m.count(|event| matches!(event, Event::Destroyed { .. })) > 5);
    assert_eq!(checksum(&m.game), 0x6123_0547_d918_b318);
}
