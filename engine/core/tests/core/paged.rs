//! `PagedList` and `PagedGrid` beside a `Vec`, and what they spare.

use proptest::collection::vec;
use proptest::prelude::*;
use samestep_core::{
    Checksummer, DecodeError, Full, List, PagedGrid, PagedList, State, checksum, differences,
    from_bytes, to_bytes,
};
use twox_hash::XxHash3_64;

/// Four make a page.
type Item = (u32, [u8; 1000]);
type Items = PagedList<Item, 30>;

fn item(number: u32) -> Item {
    (number, [number as u8; 1000])
}

#[derive(Clone, Debug)]
enum Change {
    Push(u8),
    Pop,
    Set(usize),
    SetRange(usize, usize),
    SwapRemove(usize),
    Truncate(usize),
    Clear,
    CopyOther,
}

fn change() -> impl Strategy<Value = Change> {
    let index = || 0..32usize;
    prop_oneof![
        6 => (0..9u8).prop_map(Change::Push),
        2 => Just(Change::Pop),
        4 => index().prop_map(Change::Set),
        4 => (index(), index()).prop_map(|(a, b)| Change::SetRange(a.min(b), a.max(b))),
        2 => index().prop_map(Change::SwapRemove),
        1 => index().prop_map(Change::Truncate),
        1 => Just(Change::Clear),
        4 => Just(Change::CopyOther),
    ]
}

fn apply(change: Change, new: Item, [(list, model), other]: [&mut (Items, Vec<Item>); 2]) {
    match change {
        Change::Push(count) => (0..count).for_each(|_| match model.len() {
            30 => assert_eq!(list.push(new), Err(Full)),
            _ => model.extend(list.push(new).map(|()| new)),
        }),
        Change::Pop => assert_eq!(list.pop(), model.pop()),
        Change::Set(index) => {
            let places = [list.get_mut(index), model.get_mut(index)];
            places.into_iter().flatten().for_each(|item| *item = new);
        }
        Change::SetRange(start, end) => {
            let range = start.min(model.len())..end.min(model.len());
            assert!(list.range(range.clone()).eq(&model[range.clone()]));
            list.range_mut(range.clone()).for_each(|item| *item = new);
            model[range].fill(new);
        }
        Change::SwapRemove(index) => assert_eq!(
            list.swap_remove(index),
            (index < model.len()).then(|| model.swap_remove(index))
        ),
        Change::Truncate(len) => (_, _) = (list.truncate(len), model.truncate(len)),
        Change::Clear => (_, _) = (list.clear(), model.clear()),
        Change::CopyOther => (_, _) = (list.copy_from(&other.0), model.clone_from(&other.1)),
    }
}

proptest! {
    #[test]
    fn two_lists_that_share_pages_each_behave_as_a_vec(
        changes in vec((change(), any::<bool>(), any::<bool>()), 0..60),
    ) {
        let mut both = [(); 2].map(|()| (Items::new(), Vec::new()));
        for (number, (change, swaps, is_hashed)) in (0..).zip(changes) {
            both.rotate_left(swaps.into());
            apply(change, item(number), both.each_mut());
            for (list, model) in &both {
                prop_assert!(list.len() == model.len() && list.iter().eq(model));
                prop_assert!((0..32).all(|index| list.get(index) == model.get(index)));
                if is_hashed {
                    let bytes = to_bytes(&List::<Item, 30>::try_from(model.clone()).unwrap());
                    let decoded: Items = from_bytes(&bytes).unwrap();
                    prop_assert!(to_bytes(list) == bytes && decoded == *list);
                    prop_assert_eq!(checksum(list), checksum(&decoded));
                }
            }
        }
    }

    #[test]
    fn a_grid_of_any_size_keeps_each_cell_apart(
        (width, height) in (1..=70, 1..=70),
        writes in vec((-1..71, -1..71), 0..40),
    ) {
        let mut grid = PagedGrid::<u32, 70, 70>::filled(width, height, 0).unwrap();
        let (blank, mut model) = (grid.duplicate(), [[0; 70]; 70]);
        for (number, (x, y)) in (1..).zip(writes) {
            checksum(&grid);
            let is_inside = (0..width).contains(&x) && (0..height).contains(&y);
            prop_assert_eq!(grid.get_mut(x, y).map(|cell| *cell = number).is_some(), is_inside);
            if is_inside {
                model[x as usize][y as usize] = number;
            }
        }
        let mut written = Vec::new();
        for (x, y) in (0..width).flat_map(|x| (0..height).map(move |y| (x, y))) {
            prop_assert_eq!((grid[(x, y)], blank[(x, y)]), (model[x as usize][y as usize], 0));
            written.extend((grid[(x, y)] > 0).then(|| format!("[{x}][{y}]")));
        }
        let named = differences(&grid, &blank);
        prop_assert!(named.len() == written.len() && named.iter().all(|it| written.contains(&it.path)));
        let decoded: PagedGrid<u32, 70, 70> = from_bytes(&to_bytes(&grid)).unwrap();
        prop_assert!(decoded == grid && checksum(&decoded) == checksum(&grid));
    }
}

#[test]
fn a_checksum_takes_each_whole_page_by_its_hash() {
    let list: PagedList<u8, 9000> = (0..9000).map(|index| (index / 7) as u8).collect();
    let bytes = to_bytes(&list);
    let hash = |page: usize| XxHash3_64::oneshot(&bytes[2..][4096 * page..][..4096]).to_le_bytes();
    let outline = [&bytes[..2], &hash(0), &hash(1), &bytes[2 + 8192..]].concat();
    assert_eq!(checksum(&list), XxHash3_64::oneshot(&outline));
}

#[test]
fn a_copy_and_a_checksum_take_only_the_pages_that_were_written() {
    let mut list: PagedList<u8, { 1 << 20 }> = (0..1 << 20).map(|index| index as u8).collect();
    let (mut checksummer, mut copy) = (Checksummer::new(), list.duplicate());
    checksummer.checksum(&list);
    let allocated = allocation_counter::measure(|| {
        list.range_mut(4096..3 * 4096).for_each(|byte| *byte = 0);
        list[5000] = 1;
        copy.copy_from(&list);
    });
    checksummer.checksum(&list);
    assert_eq!(allocated.count_total, 2);
    assert_eq!(checksummer.hashed_bytes(), 4 + 256 * 8 + 2 * 4096);
    assert!(copy == list);
}

#[test]
fn a_difference_in_a_large_state_is_named_without_a_tree_of_all_of_it() {
    #[derive(State)]
    enum Phase {
        Lobby,
        Playing { world: Option<(u8, Layers)> },
    }
    #[derive(State)]
    struct Layers(List<u8, { 1 << 20 }>, [PagedList<u8, { 1 << 20 }>; 1]);
    let phase = |odd: u8, len: u32| {
        let bytes = || (0..len).map(move |index| odd * u8::from(index == 70_000));
        let world = Some((0, Layers(bytes().collect(), [bytes().collect()])));
        Phase::Playing { world }
    };
    let (ours, theirs, mut found) = (phase(0, 1 << 19), phase(1, 1 << 20), Vec::new());
    let allocated = allocation_counter::measure(|| found = differences(&ours, &theirs));
    assert_eq!(
        Vec::from_iter(found.iter().map(ToString::to_string)),
        [
            "world[1][0].len(): 524288, theirs 1048576",
            "world[1][0][70000]: 0, theirs 1",
            "world[1][1][0].len(): 524288, theirs 1048576",
            "world[1][1][0][70000]: 0, theirs 1",
        ]
    );
    assert!(allocated.bytes_max < 4 << 20, "{allocated:?}");
    let [found] = &differences(&Phase::Lobby, &Phase::Playing { world: None })[..] else {
        panic!("two variants differ as a whole");
    };
    assert_eq!(found.to_string(), "Lobby, theirs Playing { world: None }");
}

#[test]
fn sizes_that_are_only_claimed_or_out_of_bounds_are_refused() {
    type Grid = PagedGrid<u8, 40_000, 40_000>;
    let allocated = allocation_counter::measure(|| {
        for (size, error) in [
            ((40_000u16, 40_000u16), DecodeError::Truncated),
            ((40_001, 1), DecodeError::TooLong),
            ((0, 5), DecodeError::Invalid),
        ] {
            assert_eq!(from_bytes::<Grid>(&to_bytes(&size)).err(), Some(error));
        }
        let list = from_bytes::<PagedList<u64, { 1 << 30 }>>(&to_bytes(&(1u32 << 30)));
        assert_eq!(list.err(), Some(DecodeError::Truncated));
    });
    assert!(allocated.bytes_total < 1000);
    assert_eq!(
        Grid::filled(-3, 9, 0).unwrap_err().to_string(),
        "a grid of -3 by 9 is not between 1 by 1 and 40000 by 40000"
    );
}

#[test]
#[should_panic = "the range is 2..5, but the list has 4 elements"]
fn a_range_past_the_end_panics_as_a_slice_does() {
    let _ = (0..4).collect::<PagedList<u8, 9>>().range(2..5);
}
