//! What a desync report says of each container.

use samestep_core::{BitSet, Fx, Map, Pool, Queue, SpatialIndex, State, Text, differences};

use crate::at;

fn report<T: State>(ours: T, theirs: T) -> Vec<String> {
    Vec::from_iter(differences(&ours, &theirs).iter().map(|it| it.to_string()))
}

/// A small state is compared as a tree, and a large one part by part.
fn assert_small_and_large_say(expected: &[&str], reports: [Vec<String>; 2]) {
    assert_eq!(reports, [expected; 2]);
}

#[test]
fn an_entry_of_a_map_is_named_by_its_key() {
    fn of<const N: usize>() -> Vec<String> {
        let ours = Map::<u8, u8, N>::from([(3, 0), (7, 1), (9, 0)]);
        report(ours, [(5, 4), (7, 2), (9, 0)].into())
    }
    let expected = [
        "[3]: Some(0), theirs None",
        "[7]: 1, theirs 2",
        "[5]: None, theirs Some(4)",
    ];
    assert_small_and_large_say(&expected, [of::<4>(), of::<9000>()]);
}

#[test]
fn an_element_of_a_pool_is_named_by_its_slot() {
    fn of<const N: usize>() -> Vec<String> {
        report(Pool::<u8, N>::from_iter([1, 2]), Pool::from_iter([1, 3]))
    }
    assert_small_and_large_say(&["[1].value: 2, theirs 3"], [of::<4>(), of::<9000>()]);
}

#[test]
fn elements_of_queues_and_bit_sets_are_named_by_their_places() {
    fn of<const N: usize>() -> Vec<String> {
        let both = |items: &[u32]| {
            let items = items.iter().copied();
            (
                Queue::<u32, N>::from_iter(items.clone()),
                BitSet::<N>::from_iter(items),
            )
        };
        report(both(&[1, 2]), both(&[1, 3, 4]))
    }
    let expected = [
        "[0].len(): 2, theirs 3",
        "[0][1]: 2, theirs 3",
        "[1].len(): 2, theirs 3",
        "[1][1]: 2, theirs 3",
    ];
    assert_small_and_large_say(&expected, [of::<8>(), of::<90_000>()]);
}

#[test]
fn a_point_of_an_index_is_named_by_its_place() {
    let [ours, theirs] = [1, 2].map(|x| {
        let mut index = SpatialIndex::<u8, 900>::new(Fx::ONE);
        index.insert(at(x, 0), 0).map(|()| index).unwrap()
    });
    assert_eq!(report(ours, theirs), ["points[0].position.x: 1, theirs 2"]);
}

#[test]
fn a_text_is_shown_with_its_control_characters_escaped() {
    let [ours, theirs] = ["é\n", "\x1b[2J"].map(|it| it.parse::<Text<8>>().unwrap());
    assert_eq!(report(ours, theirs), [r#""é\n", theirs "\u{1b}[2J""#]);
}

#[test]
fn a_map_is_printed_with_its_keys_and_exported_as_pairs() {
    let value = Map::<Text<4>, u8, 2>::from([("ore".parse().unwrap(), 3)]).inspect();
    assert_eq!(value.to_string(), r#"{"ore": 3}"#);
    assert_eq!(serde_json::to_string(&value).unwrap(), r#"[["ore",3]]"#);
}
