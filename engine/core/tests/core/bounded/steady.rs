//! Memory from tick to tick.

use std::fmt::Write;

use samestep_core::{
    BitSet, Checksummer, Full, Fx, Id, Map, Pool, Queue, Scratch, Set, SpatialIndex, State, Text,
    Vec2, to_bytes,
};

use crate::at;

#[derive(State, Default)]
struct World {
    units: Pool<Vec2, 400>,
    counts: Map<u32, u32, 50>,
    marks: Set<u32, 50>,
    recent: Queue<u32, 50>,
    title: Text<20>,
    seen: BitSet<4000>,
    near: SpatialIndex<Id<Vec2>, 400>,
}

impl World {
    fn tick(&mut self, tick: u32) -> Result<(), Full> {
        while self
            .units
            .insert(at(self.units.len() as i32 % 20, tick as i32))
            .is_ok()
        {}
        self.near
            .rebuild(self.units.iter().map(|(id, &position)| (position, id)))?;
        for (_, &id) in self.near.within(at(0, 0), Fx::from_int(tick as i32)) {
            self.units.remove(id);
        }
        *self.counts.entry(tick).or_default()? += 1;
        self.marks.insert(tick)?;
        self.recent.push_front(tick)?;
        self.seen.insert_range(..=tick * 90)?;
        self.title.clear();
        write!(self.title, "tick {}", tick * tick).map_err(|_| Full)
    }
}

#[test]
fn a_steady_tick_with_its_copy_and_checksum_does_not_allocate() {
    let (mut world, mut saved, mut sums) = (World::default(), World::default(), Checksummer::new());
    let mut play = |tick| {
        world.tick(tick).unwrap();
        saved.copy_from(&world);
        assert_eq!(sums.checksum(&saved), sums.checksum(&world));
    };
    play(0);
    let allocations = allocation_counter::measure(|| (1..40).for_each(&mut play));
    assert_eq!(allocations.count_total, 0);
}

#[test]
fn scratch_memory_stays_with_its_owner() {
    let mut scratch = Scratch::<Vec<u8>>::default();
    scratch.push(7);
    assert!(scratch.duplicate().is_empty() && scratch.clone().is_empty());
    assert_eq!(
        (to_bytes(&scratch), &scratch),
        (vec![], &Scratch::default())
    );
    scratch.copy_from(&Scratch::default());
    assert_eq!(*scratch, [7]);
}
