use std::collections::{BTreeMap, BTreeSet};
use std::ops::Bound::{Excluded, Included};

use proptest::prelude::*;
use samestep_core::{DecodeError, Full, Map, Set, Text, from_bytes};

use super::{check_state, operations};

const N: usize = 6;

proptest! {
    #[test]
    fn a_map_is_a_btree_map_that_refuses_to_pass_its_bound(operations in operations(10)) {
        let (mut map, mut model, mut copy) = (Map::<u8, u8, N>::new(), BTreeMap::new(), Map::new());
        for (kind, a, b) in operations {
            let fits = (model.len() < N || model.contains_key(&a)).then_some(()).ok_or(Full);
            let flip = |value: &mut u8| *value ^= 1;
            match kind {
                0..=2 => assert_eq!(map.insert(a, b), fits.map(|()| model.insert(a, b))),
                3 | 4 => assert_eq!(
                    map.entry(a).and_modify(flip).or_insert(b),
                    fits.map(|()| model.entry(a).and_modify(flip).or_insert(b))
                ),
                5 => assert_eq!(map.remove(&a), model.remove(&a)),
                6 => assert_eq!(map.pop_first(), model.pop_first()),
                7 => assert_eq!(map.pop_last(), model.pop_last()),
                8 => _ = (map.retain(|_, it| *it != b), model.retain(|_, it| *it != b)),
                _ => (map.range_mut(a..).chain(model.range_mut(a..))).for_each(|(_, it)| flip(it)),
            }
            assert!(map.iter().eq(&model) && map.values().rev().eq(model.values().rev()));
            assert_eq!((map.get(&b), map.last_key_value()), (model.get(&b), model.last_key_value()));
            assert!(map.range(a..b).eq(model.iter().filter(|(key, _)| (a..b).contains(*key))));
            assert_eq!(map, model.clone().into_iter().rev().collect());
            check_state(&map, &mut copy);
        }
    }

    #[test]
    fn a_set_is_a_btree_set_that_refuses_to_pass_its_bound(operations in operations(8)) {
        let (mut set, mut model, mut copy) = (Set::<u8, N>::new(), BTreeSet::new(), Set::new());
        for (kind, a, b) in operations {
            let fits = (model.len() < N || model.contains(&a)).then_some(()).ok_or(Full);
            match kind {
                0..=3 => assert_eq!(set.insert(a), fits.map(|()| model.insert(a))),
                4 => assert_eq!(set.remove(&a), model.remove(&a)),
                5 => assert_eq!(set.pop_first(), model.pop_first()),
                6 => assert_eq!(set.pop_last(), model.pop_last()),
                _ => _ = (set.retain(|&it| it != b), model.retain(|&it| it != b)),
            }
            assert!(set.iter().eq(&model));
            let range = (Excluded(a), Included(a + b));
            assert!(set.range(range).eq(model.range(range)));
            let (other, others) = (Set::<u8, 12>::from_iter(a..b), BTreeSet::from_iter(a..b));
            assert!(set.union(&other).eq(model.union(&others)));
            assert!(set.intersection(&other).eq(model.intersection(&others)));
            assert!(set.difference(&other).eq(model.difference(&others)));
            assert_eq!(
                (set.is_subset(&other), set.is_superset(&other), set.is_disjoint(&other)),
                (model.is_subset(&others), model.is_superset(&others), model.is_disjoint(&others))
            );
            check_state(&set, &mut copy);
        }
    }
}

#[test]
fn unsorted_and_repeated_keys_are_refused() {
    for keys in [[2, 5, 4], [2, 5, 5]] {
        assert_eq!(from_bytes::<Set<u8, 4>>(&keys), Err(DecodeError::Invalid));
        assert_eq!(
            from_bytes::<Map<u8, (), 4>>(&keys),
            Err(DecodeError::Invalid)
        );
    }
}

#[test]
fn a_text_key_is_found_by_a_str() {
    let prices = Map::<Text<8>, u8, 2>::from([("wood".parse().unwrap(), 3)]);
    assert_eq!((prices["wood"], prices.get("gold")), (3, None));
}
