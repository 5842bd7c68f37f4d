//! The generator's stream and its ranges.

use samestep_core::{Rng, from_bytes};

#[test]
fn the_stream_is_that_of_the_reference_pcg32() {
    let mut rng = Rng::with_stream(42, 54);
    let expected = [
        0xa15c02b7, 0x7b47f409, 0xba1d3330, 0x83d2f293, 0xbfa4784b, 0xcbed606e,
    ];
    assert_eq!(expected.map(|_| rng.next_u32()), expected);
    assert_eq!(Rng::with_stream(42, 54).next_u64(), 0x7b47f409_a15c02b7);
}

#[test]
fn below_has_no_bias_where_a_plain_remainder_has_most() {
    // A plain remainder would put half of the draws in the lowest third.
    let mut rng = Rng::new(1);
    let low = (0..30_000).filter(|_| rng.below(3 << 30) < 1 << 30).count();
    assert!((9_700..10_300).contains(&low), "{low}");
}

#[test]
fn between_includes_both_ends_in_either_order() {
    let mut rng = Rng::new(2);
    for (a, b) in [
        (-1, 1),
        (1, -1),
        (i32::MAX - 2, i32::MAX),
        (i32::MIN, i32::MIN),
    ] {
        let mut seen: Vec<_> = (0..100).map(|_| rng.between(a, b)).collect();
        seen.sort();
        seen.dedup();
        assert_eq!(seen, (a.min(b)..=a.max(b)).collect::<Vec<_>>());
    }
    let negative = (0..1000)
        .filter(|_| rng.between(i32::MIN, i32::MAX) < 0)
        .count();
    assert!((440..560).contains(&negative), "{negative}");
}

#[test]
fn chance_matches_its_odds() {
    let mut rng = Rng::new(3);
    let mut hits = |n, d| (0..4000).filter(|_| rng.chance(n, d)).count();
    assert_eq!(
        [hits(0, 5), hits(5, 5), hits(0, 0), hits(1, 0)],
        [0, 4000, 0, 4000]
    );
    assert!((900..1100).contains(&hits(1, 4)));
}

#[test]
fn a_state_of_all_zeros_is_not_stuck() {
    let mut rng: Rng = from_bytes(&[0; 16]).unwrap();
    assert!((0..10).any(|_| rng.next_u32() != 0));
    assert_eq!(rng.below(0), 0);
}
