//! Results that must be the same in every build, on every platform and in every later version.

use samestep_core::{
    Angle, Circle, Fate, Fx, List, Projectile, Projectiles, Rect, Rng, Roster, Vec2, checksum,
    schema_hash,
};

use crate::at;

fn number(rng: &mut Rng) -> Fx {
    Fx::from_bits(rng.next_u32() as i32 >> rng.below(24))
}

fn vector(rng: &mut Rng) -> Vec2 {
    Vec2::new(number(rng), number(rng))
}

#[test]
fn the_checksum_is_xxh3() {
    assert_eq!(checksum(&()), 0x2d06_8005_38d3_94c2);
}

#[test]
fn arithmetic_that_overflows_has_one_checksum() {
    let mut rng = Rng::new(1);
    let results: List<_, 5000> = std::iter::repeat_with(|| {
        let (a, b, v) = (number(&mut rng), number(&mut rng), vector(&mut rng));
        let scalars = [
            a + b,
            a - b,
            a * b,
            a / b,
            a / Fx::ZERO,
            a.sqrt(),
            v.length(),
            v.length_squared().to_fx(),
        ];
        let vectors = [v.with_length(a), v.rotated(rng.angle()), v * b];
        (scalars, vectors, [v.angle(), Angle::from_radians(a)])
    })
    .collect();
    let saturated = results.iter().filter(|(scalars, ..)| scalars[2] == Fx::MAX);
    assert!(saturated.count() > 100);
    assert_eq!(checksum(&results), 0xddf4_cc51_c479_dd91);
}

#[test]
fn collisions_have_one_checksum() {
    let mut rng = Rng::new(2);
    let results: List<_, 5000> = std::iter::repeat_with(|| {
        let [a, b] = [(); 2].map(|()| Circle::new(vector(&mut rng), number(&mut rng)));
        let (rect, motion) = (Rect::spanning(b.center, vector(&mut rng)), vector(&mut rng));
        (
            [a.sweep(motion, b), a.sweep_rect(motion, rect)],
            [a.push_out(b), a.push_out_of_rect(rect)],
        )
    })
    .collect();
    assert_eq!(checksum(&results), 0x90b4_0870_7602_940c);
}

#[test]
fn projectiles_have_one_checksum() {
    let mut rng = Rng::new(3);
    let mut shots = Projectiles::<u32, 3000>::new();
    let (field, zone) = (
        Rect::new(at(-900, -900), at(900, 900)),
        Rect::new(at(5, 5), at(99, 99)),
    );
    for _ in 0..30 {
        for data in 0..100 {
            let (position, velocity) = (vector(&mut rng), vector(&mut rng));
            let ticks_left = rng.below(40) as u16;
            shots
                .spawn(Projectile {
                    position,
                    velocity,
                    ticks_left,
                    data,
                })
                .unwrap();
        }
        shots.advance(field, &[zone], |_, _| {
            if rng.chance(1, 2) {
                Fate::Keep
            } else {
                Fate::Remove
            }
        });
    }
    assert!(shots.len() > 128);
    assert_eq!(checksum(&shots), 0x78d3_0be4_681c_4d9f);
}

#[test]
fn a_schema_has_one_hash() {
    type Everything = (
        (Roster, Rng),
        Projectiles<Option<u8>, 9>,
        List<(Circle, [Angle; 2]), 300>,
    );
    assert_eq!(schema_hash::<Everything>(), 0x161f_24e3_3779_d07e);
}

#[test]
fn the_maths_vectors_keep_their_checksums() {
    let changed: Vec<_> = (crate::maths_vectors::ALL.iter())
        .map(|&(name, compute, pinned)| (name, compute(), pinned))
        .filter(|(_, computed, pinned)| computed != pinned)
        .map(|(name, computed, _)| format!("{name} {computed:016x}"))
        .collect();
    assert!(changed.is_empty(), "{changed:?}");
}

/// The nearest is 149. `fixed` takes these digits for halfway, and setups depend on its choice.
#[test]
fn a_decimal_that_begins_like_halfway_keeps_its_bits() {
    assert_eq!("0.0022811".parse(), Ok(Fx::from_bits(150)));
    assert_eq!(samestep_core::fx!(0.0022811), Fx::from_bits(150));
}
