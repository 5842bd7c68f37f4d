//! The derive, and what it gives a type.

use proptest::collection::vec;
use proptest::prelude::*;
use samestep_core::{
    DecodeError, Fx, List, Projectiles, Seat, State, Vec2, differences, from_bytes, schema_hash,
    to_bytes,
};

use crate::at;

#[derive(State, Clone, Debug, PartialEq)]
enum Order<T> {
    Wait,
    Go(Vec2),
    Swap(T, bool),
    Follow { r#type: T, gap: Option<i16> },
}

#[derive(State, Clone, Debug, PartialEq)]
struct Marker;

#[derive(State, Clone, Debug, PartialEq)]
struct Id(u16);

#[derive(State, Clone, Debug, PartialEq)]
struct Army<const N: usize> {
    id: Id,
    marker: Marker,
    orders: List<Order<i8>, N>,
}

fn army() -> Army<4> {
    let follow = Order::Follow {
        r#type: -1,
        gap: Some(-2),
    };
    let orders = [
        Order::Wait,
        Order::Go(at(1, -1)),
        Order::Swap(5, true),
        follow,
    ];
    Army {
        id: Id(0x0102),
        marker: Marker,
        orders: orders.into_iter().collect(),
    }
}

type Mixed = (
    Army<3>,
    Projectiles<Seat, 2>,
    [Option<(i64, List<u32, 2>)>; 2],
);

/// Small bytes are valid tags and lengths, so these often decode.
fn plausible_bytes() -> impl Strategy<Value = Vec<u8>> {
    vec(
        prop_oneof![20 => 0..2u8, 4 => 2..4u8, 1 => any::<u8>()],
        0..160,
    )
}

fn any_mixed() -> impl Strategy<Value = Mixed> {
    plausible_bytes().prop_filter_map("decodes", |bytes| Mixed::decode(&mut &bytes[..]).ok())
}

proptest! {
    #![proptest_config(ProptestConfig::with_cases(3000))]

    #[test]
    fn whatever_decodes_encodes_to_the_same_bytes(bytes in plausible_bytes()) {
        let mut rest = &bytes[..];
        if let Ok(value) = Mixed::decode(&mut rest) {
            let used = &bytes[..bytes.len() - rest.len()];
            prop_assert_eq!(to_bytes(&value), used);
            prop_assert!(used.len() <= Mixed::MAX_BYTES);
        }
    }

    #[test]
    fn a_copy_equals_its_source_whatever_it_held_before(mut target in any_mixed(), source in any_mixed()) {
        prop_assert_eq!(differences(&target, &source).is_empty(), target == source);
        target.copy_from(&source);
        prop_assert_eq!(&target, &source);
        prop_assert_eq!(source.duplicate(), source);
    }
}

#[test]
fn the_encoding_is_little_endian_in_declared_order() {
    let expected = [
        2, 1, 4, 0, 1, 0, 0, 1, 0, 0, 0, 255, 255, 2, 5, 1, 3, 255, 1, 254, 255,
    ];
    assert_eq!(to_bytes(&army()), expected);
    assert_eq!(Army::<4>::MAX_BYTES, 2 + 1 + 4 * (1 + 8));
}

#[test]
fn short_long_and_invalid_bytes_are_refused() {
    let bytes = to_bytes(&army());
    for len in 0..bytes.len() {
        assert_eq!(
            from_bytes::<Army<4>>(&bytes[..len]),
            Err(DecodeError::Truncated)
        );
    }
    assert_eq!(from_bytes::<u8>(&[1, 2]), Err(DecodeError::TrailingBytes));
    assert_eq!(from_bytes::<Order<u8>>(&[4]), Err(DecodeError::Invalid));
    assert_eq!(from_bytes::<bool>(&[2]), Err(DecodeError::Invalid));
}

#[test]
fn the_size_bound_saturates() {
    type Vast<T> = List<T, { u32::MAX as usize }>;
    assert_eq!(Order::<Vast<Vast<u64>>>::MAX_BYTES, usize::MAX);
}

#[test]
fn the_schema_follows_fields_and_bounds_but_not_type_names() {
    macro_rules! hash_of {
        ($kind:ident $name:ident $body:tt) => {{
            #[derive(State)]
            $kind $name $body
            schema_hash::<$name>()
        }};
    }
    let original = hash_of!(
        struct A {
            x: u8,
            y: List<Fx, 4>,
        }
    );
    assert_eq!(
        original,
        hash_of!(
            struct Renamed {
                x: u8,
                y: List<Fx, 4>,
            }
        )
    );
    let mut hashes = vec![
        original,
        hash_of!(
            struct A {
                z: u8,
                y: List<Fx, 4>,
            }
        ),
        hash_of!(
            struct A {
                x: i8,
                y: List<Fx, 4>,
            }
        ),
        hash_of!(
            struct A {
                x: u8,
                y: List<Fx, 5>,
            }
        ),
        hash_of!(
            struct A {
                x: u8,
                y: List<i32, 4>,
            }
        ),
        hash_of!(
            struct A {
                x: u8,
                y: [Fx; 4],
            }
        ),
        hash_of!(
            struct A {
                y: List<Fx, 4>,
                x: u8,
            }
        ),
        hash_of!(
            enum A {
                On,
                Off,
            }
        ),
        hash_of!(
            enum A {
                Off,
                On,
            }
        ),
    ];
    hashes.sort();
    hashes.dedup();
    assert_eq!(hashes.len(), 9);
}

#[test]
fn differences_name_the_field_and_both_values() {
    let mut other = army();
    other.orders[0] = Order::Follow {
        r#type: 1,
        gap: None,
    };
    other.orders[1] = Order::Go(at(1, -1) + Vec2::new(Fx::from_bits(1), Fx::ZERO));
    other.orders.pop();
    let lines: Vec<_> = differences(&army(), &other)
        .iter()
        .map(ToString::to_string)
        .collect();
    let expected = [
        "orders.len(): 4, theirs 3",
        "orders[0]: Wait, theirs Follow { type: 1, gap: None }",
        "orders[1].x: 1, theirs 1.00002",
    ];
    assert_eq!(lines, expected);
}

#[test]
fn differences_stop_at_64() {
    assert_eq!(differences(&[0u8; 100], &[1; 100]).len(), 64);
}

#[test]
fn a_state_prints_through_serde() {
    let expected = concat!(
        r#"{"id":258,"marker":null,"orders":["Wait",{"Go":{"x":1.0,"y":-1.0}},"#,
        r#"{"Swap":[5,true]},{"Follow":{"type":-1,"gap":-2}}]}"#,
    );
    assert_eq!(serde_json::to_string(&army().inspect()).unwrap(), expected);
}
