//! Containers through `serde`.

use samestep_core::{BitSet, Id, List, Map, PagedList, Pool, Queue, Set, Text};
use serde::de::DeserializeOwned;

fn read<T: DeserializeOwned>(json: &str) -> T {
    serde_json::from_str(json).unwrap()
}

#[track_caller]
fn assert_refused<T: DeserializeOwned>(json: &str, cause: &str) {
    let error = serde_json::from_str::<T>(json).err().unwrap().to_string();
    assert!(error.contains(cause), "{error}");
}

#[test]
fn containers_are_read_as_their_models_are() {
    assert_eq!(read::<List<u8, 2>>("[2, 1]"), [2, 1]);
    assert!(read::<PagedList<u8, 2>>("[2, 1]").iter().eq(&[2, 1]));
    assert_eq!(read::<Queue<u8, 2>>("[2, 1]"), [2, 1].into());
    assert_eq!(read::<Set<u8, 2>>("[2, 1]"), [1, 2].into());
    assert!(read::<BitSet<3>>("[2, 1]").iter().eq([1, 2]));
    assert_eq!(read::<Text<2>>(r#""\u00e9""#), "é");
    assert_eq!(
        read::<Map<u8, u8, 2>>(r#"{"2": 0, "1": 5}"#),
        [(1, 5), (2, 0)].into()
    );
    let second = read::<Id<u8>>(r#"{"index": 1, "generation": 0}"#);
    assert_eq!(read::<Pool<u8, 2>>("[8, 9]")[second], 9);
}

#[test]
fn too_many_elements_are_an_error_that_names_the_bound() {
    assert_refused::<List<u8, 2>>("[1, 2, 3]", "bound of 2");
    assert_refused::<PagedList<u8, 2>>("[1, 2, 3]", "bound of 2");
    assert_refused::<Queue<u8, 2>>("[1, 2, 3]", "bound of 2");
    assert_refused::<Pool<u8, 2>>("[1, 2, 3]", "bound of 2");
    assert_refused::<Set<u8, 2>>("[1, 2, 3]", "bound of 2");
    assert_refused::<BitSet<2>>("[2]", "bound of 2");
    assert_refused::<Text<2>>(r#""€""#, "bound of 2");
    assert_refused::<Map<u8, u8, 1>>(r#"{"1": 0, "2": 0}"#, "bound of 1");
}

#[test]
fn a_repeat_is_an_error_that_names_the_key() {
    assert_refused::<Set<u8, 9>>("[7, 1, 7]", "7 is repeated");
    assert_refused::<BitSet<9>>("[7, 1, 7]", "7 is repeated");
    assert_refused::<Map<Text<9>, u8, 9>>(r#"{"ore": 0, "ore": 1}"#, r#"key "ore" is repeated"#);
}
