//! `List` and `Projectiles` as containers.

use samestep_core::{
    DecodeError, Full, List, Projectile, Projectiles, State, from_bytes, to_bytes,
};

use crate::at;

fn shot(data: u8) -> Projectile<u8> {
    Projectile {
        position: at(1, 2),
        velocity: at(3, 4),
        ticks_left: 5,
        data,
    }
}

fn shots(count: u8) -> Projectiles<u8, 4> {
    let mut shots = Projectiles::new();
    (0..count).for_each(|data| shots.spawn(shot(data)).unwrap());
    shots
}

#[test]
fn a_full_container_refuses_more_and_is_unchanged() {
    let mut list: List<u8, 3> = (1..).collect();
    assert_eq!((list.push(9), &list[..]), (Err(Full), &[1, 2, 3][..]));
    assert_eq!(List::<u8, 3>::try_from(vec![0; 4]), Err(Full));
    let mut full = shots(4);
    assert_eq!((full.spawn(shot(9)), full), (Err(Full), shots(4)));
}

#[test]
fn removing_beyond_the_end_gives_nothing() {
    let mut list: List<u8, 4> = (1..).collect();
    assert_eq!((list.remove(4), list.swap_remove(4)), (None, None));
    assert_eq!((list.swap_remove(0), list.remove(0)), (Some(1), Some(4)));
    assert_eq!(list[..], [2, 3]);
}

#[test]
fn the_length_is_as_wide_as_the_bound_needs() {
    fn one<const N: usize>() -> Vec<u8> {
        to_bytes(&List::<u8, N>::from_iter([7]))
    }
    assert_eq!(one::<255>(), [1, 7]);
    assert_eq!(one::<256>(), [1, 0, 7]);
    assert_eq!(one::<65_535>(), [1, 0, 7]);
    assert_eq!(one::<65_536>(), [1, 0, 0, 0, 7]);
}

#[test]
fn a_length_beyond_the_bound_is_refused() {
    assert_eq!(
        from_bytes::<List<u8, 2>>(&[3, 0, 0, 0]),
        Err(DecodeError::TooLong)
    );
    assert_eq!(
        from_bytes::<Projectiles<u8, 3>>(&to_bytes(&shots(4))),
        Err(DecodeError::TooLong)
    );
}

#[test]
fn a_claimed_length_is_not_allocated() {
    // Reserving room for this claim would take 256 TiB, and abort.
    type Huge = List<[u64; 8192], { u32::MAX as usize }>;
    assert_eq!(from_bytes::<Huge>(&[255; 40]), Err(DecodeError::Truncated));
}

#[test]
fn copying_reuses_the_allocations_of_nested_lists() {
    let nested = |len| List::<List<u8, 9>, 2>::from_iter([(0..len).collect()]);
    let mut target = nested(9);
    let before = (target.as_ptr(), target[0].as_ptr());
    target.copy_from(&nested(4));
    assert_eq!((target.as_ptr(), target[0].as_ptr()), before);
    assert_eq!(target, nested(4));
}

#[test]
fn projectiles_are_encoded_column_by_column() {
    let columns = [1, 1, 2, 2, 3, 3, 4, 4].map(|whole| [0, 0, whole, 0]);
    let expected = [&[2], columns.as_flattened(), &[5, 0, 5, 0], &[0, 1]].concat();
    assert_eq!(to_bytes(&shots(2)), expected);
    assert_eq!(to_bytes(&shots(4)).len(), Projectiles::<u8, 4>::MAX_BYTES);
}

#[test]
fn retaining_projectiles_keeps_their_order_and_changes() {
    let mut store = shots(4);
    store.retain(|shot| shot.data != 1);
    store.retain_mut(|shot| {
        shot.data += 10;
        true
    });
    assert!(store.iter().eq([10, 12, 13].map(shot)));
    store.clear();
    assert_eq!(store, shots(0));
}

#[test]
fn a_small_list_and_its_duplicate_allocate_once() {
    let mut list = List::<u64, 500>::new();
    let copy = list.duplicate();
    list.push(0).unwrap();
    for mut list in [list, copy] {
        let address = list.as_ptr();
        while list.push(1).is_ok() {
            assert_eq!(list.as_ptr(), address);
        }
    }
}
