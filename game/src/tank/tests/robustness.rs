use proptest::collection::vec;
use proptest::prelude::*;
use proptest::sample::Index;
use samestep_core::{Bot, Rect, Rng, State, checksum, from_bytes, take_overflows, to_bytes};

use super::*;
use crate::tank::{TankBot, is_clear_of_walls};

/// Every key at its lowest, default or highest, and walls anywhere.
fn extreme_setup(rng: &mut Rng) -> Setup {
    let mut setup = Setup::default();
    for key in Setup::KEYS
        .iter()
        .filter(|key| !["walls", "seconds"].contains(&key.name))
    {
        let value = [key.min, key.default, key.max][rng.below(3) as usize];
        setup.set(key.name, value).unwrap();
    }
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

/// Half of the seats are bots and half mash any bytes, while players come and go.
fn play_wildly(m: &mut Match, seed: u64, ticks: u32, mut check: impl FnMut(&Match)) {
    let mut rng = Rng::new(seed);
    let mut bots = [0, 1, 2, 3].map(|n| TankBot::new(seed ^ n));
    for _ in 0..ticks {
        let someone = seat(rng.below(8) as u8);
        let [drive, turn, fire, pick] = rng.next_u32().to_le_bytes();
        m.inputs[someone] = Input {
            drive: drive as i8,
            turn: turn as i8 / 64,
            fire: fire > 64,
        };
        if rng.chance(1, 20) {
            let presence = match rng.below(6) {
                0 => Presence::Empty,
                1 => Presence::Away,
                _ => Presence::Playing,
            };
            m.roster.set(someone, presence, pick % 4);
        }
        for (seat, bot) in Seat::all().zip(&mut bots) {
            m.inputs[seat] = bot.play(&m.game, &m.setup, seat);
        }
        m.run(1);
        check(m);
    }
}

proptest! {
    #![proptest_config(ProptestConfig::with_cases(150))]

    #[test]
    fn no_valid_setup_overflows_or_lets_a_tank_into_a_wall(seed: u64) {
        let setup = extreme_setup(&mut Rng::new(seed));
        prop_assume!(TankWar::start(&setup, seed).is_ok());
        play_wildly(&mut Match::new(setup, 8, seed), seed, 300, |m| {
            let room = m.setup.field().expanded(-m.setup.tank_radius);
            for (_, Tank { position, .. }) in m.game.tanks() {
                assert!(room.contains(position) && is_clear_of_walls(&m.setup, position));
            }
        });
        prop_assert_eq!(take_overflows(), None);
    }

    #[test]
    fn no_state_that_decodes_panics(
        seed: u64,
        damage in vec((any::<Index>(), prop::sample::select(&[0, 1, 0x7f, 0x80, 0xff][..])), 600),
    ) {
        let mut m = Match::new(Setup::default(), 8, seed);
        play_wildly(&mut m, seed, 60, |_| {});
        for (place, byte) in damage {
            let mut bytes = to_bytes(&m.game);
            *place.get_mut(&mut bytes) = byte;
            if let Ok(damaged) = from_bytes(&bytes) {
                m.game = damaged;
            }
        }
        play_wildly(&mut m, seed, 60, |_| {});
    }

    #[test]
    fn any_bytes_as_a_setup_are_refused_or_play(place: Index, byte: u8) {
        let mut bytes = to_bytes(&Setup::default());
        *place.get_mut(&mut bytes) = byte;
        if let Ok(setup) = from_bytes(&bytes) && TankWar::start(&setup, 0).is_ok() {
            play_wildly(&mut Match::new(setup, 8, 0), 0, 60, |_| {});
        }
        prop_assert_eq!(take_overflows(), None);
    }
}

#[test]
fn a_match_goes_on_the_same_from_a_snapshot() {
    let [mut original, mut restored] = [1, 2].map(|seed| Match::new(Setup::default(), 8, seed));
    play_wildly(&mut original, 1, 500, |_| {});
    restored
        .game
        .copy_from(&from_bytes(&to_bytes(&original.game)).unwrap());
    (restored.roster, restored.inputs) = (original.roster, original.inputs);
    for m in [&mut original, &mut restored] {
        play_wildly(m, 2, 500, |_| {});
    }
    assert_eq!(original.game, restored.game);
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
