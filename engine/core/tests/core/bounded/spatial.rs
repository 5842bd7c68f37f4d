use proptest::collection::vec;
use proptest::prelude::*;
use samestep_core::{DecodeError, Full, Fx, List, Rect, SpatialIndex, Vec2, from_bytes, to_bytes};

use super::check_state;
use crate::{any_fx, any_vec2, at, bits};

type Index = SpatialIndex<u8, 64>;

fn distance_squared(a: Vec2, b: Vec2) -> i128 {
    (bits(a.x) - bits(b.x)).pow(2) + (bits(a.y) - bits(b.y)).pow(2)
}

fn owned<'a>(points: impl IntoIterator<Item = (Vec2, &'a u8)>) -> Vec<(Vec2, u8)> {
    points.into_iter().map(|(at, &value)| (at, value)).collect()
}

fn check_against_a_scan(cell: Fx, positions: Vec<Vec2>, [center, corner]: [Vec2; 2], radius: Fx) {
    let mut model = Vec::from_iter(positions.into_iter().zip(0u8..));
    let (mut index, mut inserted) = (Index::new(cell), Index::new(cell));
    index.rebuild(model.clone()).unwrap();
    for &(position, value) in &model {
        inserted.insert(position, value).unwrap();
    }
    assert_eq!(index, inserted);
    if let Some((position, value)) = model.pop() {
        assert_eq!(index.remove(position, &99), None);
        assert_eq!(index.remove(position, &value), Some(value));
    }
    index.retain(|_, value| *value != 3);
    model.retain(|(_, value)| *value != 3);
    model.sort_by_key(|(at, _)| [at.y, at.x].map(|it| bits(it).div_euclid(bits(cell).max(1))));
    assert_eq!(owned(index.iter()), model);
    check_state(&index, &mut inserted);

    let scan = |keep: &dyn Fn(Vec2) -> bool| {
        Vec::from_iter(model.iter().copied().filter(|&(at, _)| keep(at)))
    };
    for rect in [Rect::new(center, corner), Rect::spanning(center, corner)] {
        assert_eq!(owned(index.in_rect(rect)), scan(&|at| rect.contains(at)));
    }
    let near =
        scan(&|at| radius >= Fx::ZERO && distance_squared(center, at) <= bits(radius).pow(2));
    assert_eq!(owned(index.within(center, radius)), near);
    let accepted = near.into_iter().filter(|(_, value)| value % 3 != 0);
    assert_eq!(
        owned(index.nearest(center, radius, |value| value % 3 != 0)).pop(),
        accepted.min_by_key(|&(at, _)| distance_squared(center, at))
    );
}

/// Whole numbers close together, for ties and for points on the edges of cells.
fn crowded() -> impl Strategy<Value = Vec2> {
    (-8..8, -8..8).prop_map(|(x, y)| at(x, y))
}

proptest! {
    #![proptest_config(ProptestConfig::with_cases(1000))]

    #[test]
    fn an_index_finds_what_a_scan_does_in_a_crowd(
        cell in 1..6, positions in vec(crowded(), 0..64), places in [crowded(), crowded()], radius in -1..12,
    ) {
        check_against_a_scan(Fx::from_int(cell), positions, places, Fx::from_int(radius));
    }

    #[test]
    fn an_index_finds_what_a_scan_does_with_any_numbers(
        cell in any_fx(), positions in vec(any_vec2(), 0..32), places in [any_vec2(), any_vec2()], radius in any_fx(),
    ) {
        check_against_a_scan(cell, positions, places, radius);
    }
}

#[test]
fn too_many_points_leave_an_index_as_it_was() {
    let mut index = SpatialIndex::<u8, 1>::default();
    index.insert(at(1, 1), 7).unwrap();
    assert_eq!(index.insert(at(0, 0), 8), Err(Full));
    assert_eq!(index.rebuild(std::iter::repeat((at(0, 0), 8))), Err(Full));
    assert_eq!(owned(index.iter()), [(at(1, 1), 7)]);
    index.reset(Fx::ONE);
    assert_eq!(index, SpatialIndex::new(Fx::ONE));
}

#[test]
fn unsorted_points_and_a_cell_without_size_are_refused() {
    let decode = |cell, xs: [i32; 2]| {
        let points = List::<_, 64>::from(xs.map(|x| (at(x, 0), 0u8)));
        from_bytes::<Index>(&to_bytes(&(cell, points))).map(|index| index.len())
    };
    assert_eq!(decode(Fx::ONE, [1, 2]), Ok(2));
    assert_eq!(decode(Fx::ONE, [2, 1]), Err(DecodeError::Invalid));
    assert_eq!(decode(Fx::ZERO, [1, 2]), Err(DecodeError::Invalid));
}
