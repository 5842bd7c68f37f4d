use std::collections::BTreeMap;

use proptest::prelude::*;
use samestep_core::{DecodeError, Full, Id, List, Pool, State, from_bytes, to_bytes};

use super::{check_state, operations};

const N: usize = 6;

fn made_up(index: u32, generation: u32) -> Id<u8> {
    from_bytes(&to_bytes(&(index, generation))).unwrap()
}

fn with_slot(generation: u32, value: Option<u8>) -> Result<Pool<u8, 1>, DecodeError> {
    from_bytes(&to_bytes(&List::<_, 1>::from([(generation, value)])))
}

proptest! {
    #[test]
    fn a_pool_is_a_map_from_ids_that_never_come_again(operations in operations(10)) {
        let (mut pool, mut model, mut copy) = (Pool::<u8, N>::new(), BTreeMap::new(), Pool::new());
        let mut ids = vec![made_up(u32::MAX, 0), made_up(0, u32::MAX)];
        for (kind, a, b) in operations {
            let [first, second] = [a, b].map(|it| ids[ids.len() - 1 - usize::from(it) % ids.len()]);
            match kind {
                0..=3 => {
                    let mut decoded: Pool<u8, N> = from_bytes(&to_bytes(&pool)).unwrap();
                    let outcome = pool.insert(b);
                    assert_eq!([decoded.insert(b), copy.insert(b)], [outcome; 2]);
                    assert_eq!(outcome.is_ok(), model.len() < N);
                    if let Ok(id) = outcome {
                        assert!(!ids.contains(&id) && id.index() < N);
                        ids.push(id);
                        model.insert(id, b);
                    }
                }
                4..=6 => assert_eq!(pool.remove(first), model.remove(&first)),
                7 => {
                    let expected = model.get(&first).zip(model.get(&second));
                    let found = pool.get_disjoint_mut([first, second]).map(|[a, b]| (&*a, &*b));
                    assert_eq!(found, expected.filter(|_| first != second));
                }
                8 => _ = (pool.retain(|_, it| *it > a), model.retain(|_, it| *it > a)),
                _ => {
                    pool.iter_mut().for_each(|(id, it)| *it = id.index() as u8);
                    model.iter_mut().for_each(|(id, it)| *it = id.index() as u8);
                }
            }
            assert!(pool.clone().into_iter().eq(model.clone()));
            assert!(pool.ids().eq(model.keys().copied()) && pool.values().eq(model.values()));
            assert_eq!((pool.len(), pool.is_full()), (model.len(), model.len() == N));
            for id in &ids {
                assert_eq!(pool.get(*id), model.get(id));
                assert_eq!(pool.get_mut(*id), model.get_mut(id));
            }
            check_state(&pool, &mut copy);
        }
    }
}

#[test]
fn ids_stay_stale_after_a_clear() {
    let mut pool = Pool::<u8, 1>::new();
    let old = pool.insert(1).unwrap();
    pool.clear();
    let new = pool.insert(2).unwrap();
    assert_eq!((pool.get(old), pool[new], new.index()), (None, 2, 0));
}

#[test]
fn a_slot_whose_generations_run_out_is_not_used_again() {
    let mut pool = with_slot(u32::MAX - 1, Some(7)).unwrap();
    assert_eq!(pool.remove(made_up(0, u32::MAX - 1)), Some(7));
    for mut pool in [from_bytes(&to_bytes(&pool)).unwrap(), pool] {
        assert_eq!((pool.insert(8), pool.is_full()), (Err(Full), true));
    }
}

#[test]
fn slots_that_no_pool_can_have_are_refused() {
    assert_eq!(with_slot(u32::MAX, Some(7)), Err(DecodeError::Invalid));
    assert_eq!(with_slot(0, None), Err(DecodeError::Invalid));
}

#[test]
fn an_element_can_hold_its_own_id() {
    #[derive(State, Debug, PartialEq)]
    struct Unit(Option<Id<Unit>>);

    let mut units = Pool::<Unit, 2>::new();
    let id = units.insert_with(|id| Unit(Some(id))).unwrap();
    assert_eq!(units[id].0, Some(id));
    assert_ne!(
        samestep_core::schema_hash::<Pool<Unit, 2>>(),
        samestep_core::schema_hash::<Pool<Unit, 3>>()
    );
    check_state(&units, &mut Pool::new());
}
