use std::collections::BTreeSet;

use proptest::collection::{btree_set, vec};
use proptest::prelude::*;
use samestep_core::{BitSet, DecodeError, Full, List, from_bytes, to_bytes};

use super::check_state;

const N: u32 = 200;
type Bits = BitSet<{ N as usize }>;

proptest! {
    #![proptest_config(ProptestConfig::with_cases(100))]

    #[test]
    fn a_bit_set_is_a_btree_set_of_the_numbers_below_its_bound(
        operations in vec((0..8, 0..N + 20, 0..N + 20, btree_set(0..N, 0..4)), 0..30),
    ) {
        let (mut set, mut model, mut copy) = (Bits::new(), BTreeSet::new(), Bits::new());
        for (kind, a, b, others) in operations {
            let other = Bits::from_iter(others.clone());
            match kind {
                0 => assert_eq!(set.insert(a), (a < N).then(|| model.insert(a)).ok_or(Full)),
                1 => assert_eq!(set.remove(a), model.remove(&a)),
                2 => assert_eq!(
                    set.insert_range(a..=b),
                    (b < N || a > b).then(|| model.extend(a..=b)).ok_or(Full)
                ),
                3 => ((), model) = (set.union_with(&other), &model | &others),
                4 => ((), model) = (set.intersect_with(&other), &model & &others),
                5 => ((), model) = (set.difference_with(&other), &model - &others),
                6 => ((), model) = (set.symmetric_difference_with(&other), &model ^ &others),
                _ => _ = (set.clear(), model.clear()),
            }
            assert!(set.iter().eq(model.iter().copied()));
            assert_eq!(
                (set.len(), set.is_empty(), set.contains(b)),
                (model.len(), model.is_empty(), model.contains(&b))
            );
            assert_eq!(
                (set.is_subset(&other), set.is_superset(&other), set.is_disjoint(&other)),
                (model.is_subset(&others), model.is_superset(&others), model.is_disjoint(&others))
            );
            check_state(&set, &mut copy);
        }
    }
}

#[test]
fn an_open_range_stops_at_the_bound_and_the_highest_number_is_refused() {
    let mut set = Bits::new();
    assert_eq!(set.insert_range(0..=u32::MAX), Err(Full));
    assert_eq!((set.insert_range(190..), set.len()), (Ok(()), 10));
}

#[test]
fn a_zero_word_at_the_end_and_a_bit_past_the_bound_are_refused() {
    let decode = |last| from_bytes::<Bits>(&to_bytes(&List::<u64, 4>::from([0, 0, 0, last])));
    assert_eq!(decode(1 << 7), Ok(Bits::from_iter([N - 1])));
    assert_eq!(decode(1 << 8), Err(DecodeError::Invalid));
    assert_eq!(decode(0), Err(DecodeError::Invalid));
}
