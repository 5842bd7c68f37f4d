//! Containers in a save that a later build reads.

use samestep_core::__private::{Stored, describe};
use samestep_core::{
    BitSet, Fx, Id, List, Map, Pool, Queue, Scratch, Set, SpatialIndex, State, Text, to_bytes,
};

use crate::at;

#[derive(State)]
struct OldUnit {
    health: u8,
    target: Option<Id<OldUnit>>,
}

#[derive(State, Debug, PartialEq)]
struct Unit {
    #[state(default = 100)]
    morale: u8,
    health: u16,
    target: Option<Id<Unit>>,
    path: Scratch<Vec<u8>>,
}

fn migrate<New: State, Old: State>(old: &Old) -> Result<New, String> {
    let bytes = to_bytes(old);
    let stored = Stored::new("state", &describe(&Old::layout(), &bytes), &bytes).unwrap();
    stored.read("").map_err(|error| error.to_string())
}

fn old_unit(target: Option<Id<OldUnit>>) -> OldUnit {
    OldUnit { health: 7, target }
}

#[test]
fn a_pool_keeps_its_ids_when_its_bound_grows_and_its_elements_gain_a_field() {
    let mut old = Pool::<OldUnit, 4>::new();
    let [gone, prey] = [(); 2].map(|()| old.insert(old_unit(None)).unwrap());
    let hunter = old.insert(old_unit(Some(prey))).unwrap();
    old.remove(gone);
    let (mut units, [gone, prey, hunter]): (Pool<Unit, 300>, [Id<Unit>; 3]) =
        migrate(&(old, [gone, prey, hunter])).unwrap();
    let hunter = units.remove(hunter).unwrap();
    assert_eq!(
        (hunter.morale, hunter.health, hunter.target),
        (100, 7, Some(prey))
    );
    assert_eq!(units.insert(hunter).map(Id::index), Ok(gone.index()));
    assert_eq!((units.contains(gone), units.contains(prey)), (false, true));
}

#[test]
fn a_map_and_an_index_outlive_the_same_changes() {
    let old = Map::<u8, OldUnit, 4>::from([(9, old_unit(None))]);
    let map: Map<u16, Unit, 300> = migrate(&old).unwrap();
    assert_eq!((map[&9].morale, map[&9].health), (100, 7));

    let mut old = SpatialIndex::<OldUnit, 4>::new(Fx::ONE);
    old.insert(at(3, 4), old_unit(None)).unwrap();
    let index: SpatialIndex<Unit, 300> = migrate(&old).unwrap();
    assert_eq!(
        index.nearest(at(3, 3), Fx::ONE, |_| true),
        Some((at(3, 4), &map[&9]))
    );
}

#[test]
fn the_other_containers_outlive_a_larger_bound() {
    let text: Text<4> = "né".parse().unwrap();
    assert_eq!(migrate::<Text<300>, _>(&text).unwrap(), "né");
    assert_eq!(
        migrate(&Set::<u8, 4>::from([2, 1])),
        Ok(Set::<u16, 300>::from([1, 2]))
    );
    assert_eq!(
        migrate(&Queue::<u8, 4>::from([2, 1])),
        Ok(Queue::<u16, 300>::from([2, 1]))
    );
    assert_eq!(
        migrate(&BitSet::<99>::from_iter([70])),
        Ok(BitSet::<300>::from_iter([70]))
    );
}

#[test]
fn what_the_new_container_cannot_hold_is_refused() {
    let refused = Some("the state holds a value that its type refuses".to_owned());
    assert_eq!(
        migrate::<Text<4>, _>(&List::<u8, 4>::from([0xff])).err(),
        refused
    );
    assert_eq!(
        migrate::<Set<u8, 4>, _>(&List::<u8, 4>::from([2, 1])).err(),
        refused
    );
    assert_eq!(
        migrate::<BitSet<70>, _>(&BitSet::<99>::from_iter([70])).err(),
        refused
    );
}
