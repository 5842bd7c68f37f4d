//! Shuffles, choices and noise.

use std::collections::BTreeMap;

use samestep_core::{Fx, Noise, Rng, Vec2, fx};

use crate::at;
use crate::bounds::repeat;

/// Asserts that each outcome, in order, comes up about as many thousand times as expected.
#[track_caller]
fn assert_shares<T: Ord>(thousands: &[usize], mut draw: impl FnMut(&mut Rng) -> T) {
    let mut counts = BTreeMap::<T, usize>::new();
    let total = 1000 * thousands.iter().sum::<usize>();
    repeat(total, |rng| *counts.entry(draw(rng)).or_default() += 1);
    let rounded: Vec<_> = counts.values().map(|count| (count + 250) / 500).collect();
    assert_eq!(rounded, thousands.iter().map(|n| 2 * n).collect::<Vec<_>>());
}

#[test]
fn every_order_item_and_fraction_is_equally_likely() {
    assert_shares(&[4; 6], |rng| {
        let mut items = [1, 2, 3];
        rng.shuffle(&mut items);
        items
    });
    assert_shares(&[4; 3], |rng| rng.choose(&[1, 2, 3]).copied());
    assert_shares(&[4; 4], |rng| (rng.next_fx() * 4).floor());
}

#[test]
fn weights_set_the_chances_even_if_their_sum_needs_64_bits() {
    for unit in [1, u32::MAX / 3] {
        assert_shares(&[2, 4, 6], |rng| {
            rng.choose_weighted(&[0, 1, 0, 2, 3, 0], |share| share * unit)
                .copied()
        });
    }
}

#[test]
fn nothing_to_choose_from_makes_no_draw() {
    let mut rng = Rng::new(1);
    rng.shuffle::<u8>(&mut []);
    assert_eq!(rng.choose::<u8>(&[]), None);
    assert_eq!(rng.choose_weighted(&[1, 2], |_| 0), None);
    assert_eq!(rng, Rng::new(1));
}

#[test]
fn noise_is_smooth_and_fills_its_range() {
    let (noise, mut lowest, mut highest) = (Noise::new(3), Fx::ZERO, Fx::ZERO);
    repeat(20_000, |rng| {
        let point = Vec2::from_array([(); 2].map(|()| rng.fx_between(Fx::MIN, Fx::MAX)));
        let height = noise.at(point);
        (lowest, highest) = (lowest.min(height), highest.max(height));
        for stride in [Vec2::X / 100, Vec2::Y / 100] {
            assert!((noise.at(point + stride) - height).abs() < fx!(0.03));
        }
    });
    assert!((fx!(-1)..fx!(-0.85)).contains(&lowest) && (fx!(0.85)..=fx!(1)).contains(&highest));
}

#[test]
fn noise_varies_between_whole_numbers_seeds_and_octaves() {
    let row = |noise: Noise| (0..200).map(|x| noise.at(at(x, 0))).collect::<Vec<_>>();
    let heights = row(Noise::new(0));
    let crossings = heights
        .windows(2)
        .filter(|pair| pair[0] * pair[1] < Fx::ZERO);
    assert!((60..160).contains(&crossings.count()));
    assert_ne!(heights, row(Noise::new(1)));
    assert_ne!(heights, row(Noise::new(0).with_octaves(2)));
    assert_eq!(heights, row(Noise::new(0).with_octaves(0)));
}
