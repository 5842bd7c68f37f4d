//! The memory of a search, sized by the mesh so that it never grows.

use alloc::{collections::BinaryHeap, vec, vec::Vec};
use core::cmp::Reverse;

use super::cone::Cone;
use super::mesh::Mesh;
use super::point::Point;

/// An entry of the queue is an estimate, a flag for a beam, and this many bits of an index.
const INDEX_BITS: u32 = 23;
const IS_BEAM: u64 = 1 << INDEX_BITS;
/// Sixteen million units. Longer paths are still found, but may not be the shortest.
const MAX_ESTIMATE: u64 = u64::MAX >> (INDEX_BITS + 1);

/// A view from a root, about to pass through a side into the neighbouring polygon.
#[derive(Clone, Copy)]
pub struct Beam {
    pub root: u32,
    pub side: u32,
    pub cone: Cone,
}

/// What is known of a point at which a path starts or bends. The start follows the vertices.
#[derive(Clone, Copy, Default)]
pub struct Root {
    /// The rest is stale unless this is the current search.
    pub search: u64,
    pub point: Point,
    pub cost: u64,
    pub parent: u32,
    pub is_settled: bool,
}

pub enum Task {
    Follow(Beam),
    TurnAt(u32),
}

pub struct Scratch {
    /// Counts searches, so that none has to clear what is kept for each vertex and polygon.
    pub search: u64,
    pub roots: Vec<Root>,
    /// For each polygon, the last search whose goal it held.
    pub holds_goal: Vec<u64>,
    /// For each polygon of a dead end, the last search whose goal was in it or further in.
    pub leads_to_goal: Vec<u64>,
    pub queue: Queue,
    /// Beams to follow at once. They wait beside one ray, which meets no polygon twice, so there
    /// are never more than the mesh has sides.
    pub beams: Vec<Beam>,
    pub start_polygons: Vec<u32>,
    /// The path, from its end back to its start.
    pub trail: Vec<Point>,
}

impl Scratch {
    pub fn new(mesh: &Mesh) -> Self {
        Self {
            search: 0,
            roots: vec![Root::default(); mesh.vertices.len() + 1],
            holds_goal: vec![0; mesh.polygons.len()],
            leads_to_goal: vec![0; mesh.polygons.len()],
            queue: Queue::new((mesh.sides.len() + 64).min(1 << (INDEX_BITS - 2))),
            beams: Vec::with_capacity(mesh.sides.len()),
            start_polygons: Vec::with_capacity(mesh.polygons.len()),
            trail: Vec::with_capacity(mesh.vertices.len() + 2),
        }
    }

    pub fn begin(&mut self) {
        self.search += 1;
        self.queue.clear();
        self.beams.clear();
        self.start_polygons.clear();
        self.trail.clear();
    }
}

/// Tasks by their estimate. Entries that tie are the same task, so the order in which they come out
/// doesn't depend on how the heap works.
pub struct Queue {
    entries: BinaryHeap<Reverse<u64>>,
    beams: Vec<Beam>,
    vacant_beams: Vec<u32>,
    max_beams: usize,
    max_entries: usize,
}

impl Queue {
    fn new(max_beams: usize) -> Self {
        let max_entries = 4 * max_beams;
        Self {
            entries: BinaryHeap::with_capacity(max_entries),
            beams: Vec::with_capacity(max_beams),
            vacant_beams: Vec::with_capacity(max_beams),
            max_beams,
            max_entries,
        }
    }

    fn clear(&mut self) {
        self.entries.clear();
        self.beams.clear();
        self.vacant_beams.clear();
    }

    /// Returns whether there was room.
    #[inline]
    pub fn push_corner(&mut self, estimate: u64, vertex: u32) -> bool {
        let has_room = self.entries.len() < self.max_entries;
        if has_room {
            self.push(estimate, vertex.into());
        }
        has_room
    }

    /// Returns whether there was room.
    #[inline]
    pub fn push_beam(&mut self, estimate: u64, beam: Beam) -> bool {
        if self.entries.len() >= self.max_beams {
            return false;
        }
        let index = self.vacant_beams.pop().unwrap_or(self.beams.len() as u32);
        match self.beams.get_mut(index as usize) {
            Some(vacant) => *vacant = beam,
            None => self.beams.push(beam),
        }
        self.push(estimate, IS_BEAM | u64::from(index));
        true
    }

    #[inline]
    fn push(&mut self, estimate: u64, task: u64) {
        let entry = estimate.min(MAX_ESTIMATE) << (INDEX_BITS + 1) | task;
        self.entries.push(Reverse(entry));
    }

    /// Takes the task with the lowest estimate.
    #[inline]
    pub fn pop(&mut self) -> Option<(u64, Task)> {
        let Reverse(entry) = self.entries.pop()?;
        let index = (entry % IS_BEAM) as u32;
        let task = if entry & IS_BEAM == 0 {
            Task::TurnAt(index)
        } else {
            self.vacant_beams.push(index);
            Task::Follow(self.beams[index as usize])
        };
        Some((entry >> (INDEX_BITS + 1), task))
    }
}
