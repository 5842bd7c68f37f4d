//! The short cuts of encoding and hashing give the same as the long way.

use proptest::prelude::*;
use samestep_core::{
    Checksummer, Fx, List, Projectile, Projectiles, Rng, Seat, State, Vec2, checksum, to_bytes,
};
use twox_hash::XxHash3_64;

#[derive(State, Clone, Copy)]
enum Even {
    Whole(u16),
    Halves(u8, bool),
}

#[derive(State, Clone, Copy)]
enum Uneven {
    Nothing,
    Something(i64),
}

#[derive(State, Clone, Copy)]
struct Tag {
    owner: Seat,
    even: Even,
    rest: ((), [Fx; 2], i8),
}

#[derive(State)]
struct World {
    bytes: List<u8, 20_000>,
    uneven: List<Uneven, 20_000>,
    nested: [Option<(u8, List<u32, 20_000>)>; 2],
    shots: Projectiles<Tag, 20_000>,
}

fn tag(rng: &mut Rng) -> Tag {
    let bits = rng.next_u32();
    Tag {
        owner: Seat::new(bits as u8 % 8).unwrap(),
        even: match rng.below(2) {
            0 => Even::Whole(bits as u16),
            _ => Even::Halves(bits as u8, rng.chance(1, 2)),
        },
        rest: ((), [Fx::from_bits(bits as i32), Fx::ONE], bits as i8),
    }
}

fn uneven(rng: &mut Rng) -> Uneven {
    match rng.below(2) {
        0 => Uneven::Nothing,
        _ => Uneven::Something(rng.next_u64() as i64),
    }
}

fn world(rng: &mut Rng, [bytes, unevens, words, shots]: [u16; 4]) -> World {
    let mut world = World {
        bytes: (0..bytes).map(|_| rng.next_u32() as u8).collect(),
        uneven: (0..unevens).map(|_| uneven(rng)).collect(),
        nested: [
            None,
            Some((7, (0..words).map(|_| rng.next_u32()).collect())),
        ],
        shots: Projectiles::new(),
    };
    for ticks_left in 0..shots {
        let [position, velocity]: [Vec2; 2] = [rng.angle().direction(), rng.angle().direction()];
        let data = tag(rng);
        world
            .shots
            .spawn(Projectile {
                position,
                velocity,
                ticks_left,
                data,
            })
            .unwrap();
    }
    world
}

proptest! {
    #[test]
    fn a_checksum_is_the_hash_of_the_encoding_at_any_size(
        seed: u64,
        lengths in prop::array::uniform4(prop_oneof![0..4u16, 0..300u16, 0..5000u16]),
    ) {
        let world = world(&mut Rng::new(seed), lengths);
        let expected = XxHash3_64::oneshot(&to_bytes(&world));
        prop_assert_eq!(checksum(&world), expected);
        let mut reused = Checksummer::new();
        prop_assert_eq!([reused.checksum(&world), reused.checksum(&world)], [expected; 2]);
    }

    #[test]
    fn an_array_is_encoded_as_its_elements_are(seed: u64) {
        let mut rng = Rng::new(seed);
        let tags = [(); 40].map(|()| tag(&mut rng));
        prop_assert_eq!(to_bytes(&tags), tags.map(|tag| to_bytes(&tag)).concat());
        let unevens = [(); 40].map(|()| uneven(&mut rng));
        prop_assert_eq!(to_bytes(&unevens), unevens.map(|value| to_bytes(&value)).concat());
    }
}
