//! The bounded containers, each against its model in `std`.

mod bit_set;
mod data_files;
mod list;
mod map;
mod pool;
mod queue;
mod reports;
mod saves;
mod spatial;
mod steady;
mod text;

use std::fmt::Debug;

use proptest::collection::vec;
use proptest::prelude::*;
use samestep_core::{State, checksum, differences, from_bytes, to_bytes};
use twox_hash::XxHash3_64;

/// Which operation to do, and two numbers for it.
fn operations(kinds: u8) -> impl Strategy<Value = Vec<(u8, u8, u8)>> {
    vec((0..kinds, 0..12u8, 0..12u8), 0..60)
}

/// Checks what every state promises. `earlier` is any other value, and becomes a copy.
fn check_state<T: State + PartialEq + Debug>(value: &T, earlier: &mut T) {
    let bytes = to_bytes(value);
    assert!(bytes.len() <= T::MAX_BYTES);
    assert_eq!(checksum(value), XxHash3_64::oneshot(&bytes));
    assert_eq!(from_bytes::<T>(&bytes).as_ref(), Ok(value));
    assert_eq!(&value.duplicate(), value);
    assert_eq!(to_bytes(earlier) == bytes, earlier == value);
    assert_eq!(differences(earlier, value).is_empty(), earlier == value);
    earlier.copy_from(value);
    assert_eq!((&*earlier, to_bytes(earlier)), (value, bytes));
}

/// Small bytes make plausible lengths and tags, so that a good part of these decode.
fn plausible_bytes() -> impl Strategy<Value = Vec<u8>> {
    vec(
        prop_oneof![8 => 0..2u8, 3 => 0..5u8, 1 => any::<u8>()],
        0..64,
    )
}

fn check_decoding<T: State + PartialEq + Debug + Default>(bytes: &[u8]) {
    let mut rest = bytes;
    if let Ok(value) = T::decode(&mut rest) {
        assert_eq!(to_bytes(&value), bytes[..bytes.len() - rest.len()]);
        check_state(&value, &mut T::default());
    }
}

proptest! {
    #![proptest_config(ProptestConfig::with_cases(2000))]

    #[test]
    fn any_bytes_are_refused_or_are_the_one_encoding(bytes in plausible_bytes()) {
        use samestep_core::{BitSet, Id, List, Map, Pool, Queue, Set, SpatialIndex, Text};

        check_decoding::<List<u8, 4>>(&bytes);
        check_decoding::<Pool<u8, 4>>(&bytes);
        check_decoding::<Option<Id<u8>>>(&bytes);
        check_decoding::<Map<u8, bool, 4>>(&bytes);
        check_decoding::<Set<i8, 4>>(&bytes);
        check_decoding::<Queue<u16, 4>>(&bytes);
        check_decoding::<Text<4>>(&bytes);
        check_decoding::<BitSet<121>>(&bytes);
        check_decoding::<SpatialIndex<u8, 4>>(&bytes);
    }
}
