//! Points that can be found by where they are.

mod cells;
mod sort;
mod state;

use alloc::vec::Vec;
use core::fmt;

use crate::{Full, Fx, List, Rect, Scratch, State, Vec2};
use cells::{Cell, Sweep};
use sort::Sorter;

const SMALLEST_CELL: Fx = Fx::from_bits(1);

/// At most `N` points with a value each, for finding what is near.
///
/// The points are kept, and found, in one order: by the row of their square cell, then by its
/// column, then by when they were added. The plane has no edges, and empty cells cost nothing. A cell
/// of about half the usual radius works well; the default is 4.
///
/// For things that move, keep it in a [`Scratch`] and [`rebuild`](Self::rebuild) it on each tick.
///
/// ```
/// use samestep_core::{Full, Fx, SpatialIndex, Vec2};
///
/// let mut index = SpatialIndex::<u8, 100>::new(Fx::from_int(4));
/// index.rebuild([(1, 1), (5, 2), (40, 3)].map(|(x, unit)| (Vec2::from_ints(x, 0), unit)))?;
/// let range = Fx::from_int(7);
/// assert_eq!(index.within(Vec2::ZERO, range).count(), 2);
/// let enemy = index.nearest(Vec2::ZERO, range, |&unit| unit != 1);
/// assert_eq!(enemy, Some((Vec2::from_ints(5, 0), &2)));
/// # Ok::<(), Full>(())
/// ```
#[derive(Clone, PartialEq, Eq)]
pub struct SpatialIndex<T, const N: usize> {
    stored: Stored<T, N>,
    /// That of each point. They lie together, so that a search reads no point.
    cells: List<Cell, N>,
    /// What a rebuild was given. The index changes only when all of it fits.
    unsorted: Scratch<Vec<Option<Point<T>>>>,
    sorter: Scratch<Sorter>,
}

/// What is encoded.
#[derive(State, Clone, PartialEq, Eq)]
struct Stored<T, const N: usize> {
    cell: Fx,
    points: List<Point<T>, N>,
}

#[derive(State, Clone, PartialEq, Eq)]
struct Point<T> {
    position: Vec2,
    value: T,
}

impl<T> Point<T> {
    fn pair(&self) -> (Vec2, &T) {
        (self.position, &self.value)
    }
}

impl<T, const N: usize> SpatialIndex<T, N> {
    /// Returns an empty index with cells of this side. One of 0 or less counts as the smallest.
    pub fn new(cell: Fx) -> Self {
        Self {
            stored: Stored {
                cell: cell.max(SMALLEST_CELL),
                points: List::new(),
            },
            cells: List::new(),
            unsorted: Scratch::default(),
            sorter: Scratch::default(),
        }
    }

    /// Returns the number of points.
    pub fn len(&self) -> usize {
        self.cells.len()
    }

    /// Returns whether there are none.
    pub fn is_empty(&self) -> bool {
        self.cells.is_empty()
    }

    /// Returns whether the index holds `N` points.
    pub fn is_full(&self) -> bool {
        self.cells.is_full()
    }

    /// Removes every point.
    pub fn clear(&mut self) {
        self.stored.points.clear();
        self.cells.clear();
    }

    /// Becomes [`new(cell)`](Self::new), but keeps its memory.
    ///
    /// In a [`Scratch`], call it on every tick: a joiner's index has the default cell.
    pub fn reset(&mut self, cell: Fx) {
        self.clear();
        self.stored.cell = cell.max(SMALLEST_CELL);
    }

    /// Adds a point, or drops it if the index is full.
    ///
    /// That moves the later points, so add many with [`rebuild`](Self::rebuild).
    pub fn insert(&mut self, position: Vec2, value: T) -> Result<(), Full> {
        let cell = Cell::of(position, self.stored.cell);
        let index = self.cells.partition_point(|&other| other <= cell);
        self.cells.insert(index, cell)?;
        self.stored.points.insert(index, Point { position, value })
    }

    /// Takes the first point that has this position and value.
    pub fn remove(&mut self, position: Vec2, value: &T) -> Option<T>
    where
        T: PartialEq,
    {
        let mut cell = self.sweep(Rect::new(position, position)).next()?;
        let index = cell.find(|&index| self.stored.points[index].pair() == (position, value))?;
        self.cells.remove(index);
        self.stored.points.remove(index).map(|point| point.value)
    }

    /// Keeps the points that `keep` accepts. It may change their values.
    pub fn retain(&mut self, mut keep: impl FnMut(Vec2, &mut T) -> bool) {
        (self.stored.points).retain_mut(|point| keep(point.position, &mut point.value));
        self.locate_points();
    }

    /// Replaces all points, in linear time. If they don't fit, the index stays as it was.
    pub fn rebuild(&mut self, points: impl IntoIterator<Item = (Vec2, T)>) -> Result<(), Full> {
        let points = points.into_iter().take(N.saturating_add(1));
        self.unsorted.clear();
        (self.unsorted).extend(points.map(|(position, value)| Some(Point { position, value })));
        if self.unsorted.len() > N {
            self.unsorted.clear();
            return Err(Full);
        }
        self.clear();
        let side = self.stored.cell;
        let cells = (self.unsorted.iter().flatten()).map(|point| Cell::of(point.position, side));
        for &(cell, index) in self.sorter.sort(cells) {
            let point = self.unsorted[index as usize].take();
            self.cells.push(cell)?;
            (self.stored.points).push(point.expect("each has one place"))?;
        }
        Ok(())
    }

    /// Returns all points.
    pub fn iter(&self) -> impl DoubleEndedIterator<Item = (Vec2, &T)> + ExactSizeIterator + Clone {
        self.stored.points.iter().map(Point::pair)
    }

    /// Returns the points in `rect` or on its edge.
    pub fn in_rect(&self, rect: Rect) -> impl Iterator<Item = (Vec2, &T)> + Clone {
        (self.candidates(rect)).filter(move |&(position, _)| rect.contains(position))
    }

    /// Returns the points at most `radius` from `center`. A negative radius has none.
    pub fn within(&self, center: Vec2, radius: Fx) -> impl Iterator<Item = (Vec2, &T)> + Clone {
        let limit = squared(radius);
        (self.candidates(around(center, radius.to_bits())))
            .filter(move |&(position, _)| distance_squared(center, position) <= limit)
    }

    /// Returns the nearest point [`within`](Self::within) the radius whose value `accept` accepts.
    /// Of several as near, it is the first.
    ///
    /// `accept` is asked only about a point that would be the best so far.
    pub fn nearest(
        &self,
        center: Vec2,
        radius: Fx,
        mut accept: impl FnMut(&T) -> bool,
    ) -> Option<(Vec2, &T)> {
        let (points, side) = (&self.stored.points[..], self.stored.cell);
        // The square of the distance, and then the index.
        let mut best = (squared(radius), usize::MAX);
        // The center's row is the likeliest to narrow the search, so it comes first.
        for mut sweep in (self.sweep(around(center, radius.to_bits()))).split_at(center, side) {
            let mut narrowed_to = squared(radius);
            loop {
                if best.0 < narrowed_to {
                    narrowed_to = best.0;
                    sweep.narrow(around(center, best.0.isqrt() as i32), side);
                }
                let Some(run) = sweep.next() else { break };
                for (index, point) in run.clone().zip(&points[run]) {
                    let rank = (distance_squared(center, point.position), index);
                    if rank < best && accept(&point.value) {
                        best = rank;
                    }
                }
            }
        }
        points.get(best.1).map(Point::pair)
    }

    fn sweep(&self, rect: Rect) -> Sweep<'_> {
        Sweep::new(&self.cells, rect, self.stored.cell)
    }

    fn candidates(&self, rect: Rect) -> impl Iterator<Item = (Vec2, &T)> + Clone {
        (self.sweep(rect).flat_map(|run| &self.stored.points[run])).map(Point::pair)
    }

    fn locate_points(&mut self) {
        let Stored { cell, points } = &self.stored;
        let cells = points.iter().map(|point| Cell::of(point.position, *cell));
        self.cells.clear();
        self.cells.extend(cells).expect("the bounds are the same");
    }
}

/// The box around a circle, cut off where the plane ends. It is empty for a negative radius.
fn around(center: Vec2, radius_bits: i32) -> Rect {
    let corner = |shift: fn(i32, i32) -> i32| {
        let [x, y] = [center.x, center.y].map(|it| Fx::from_bits(shift(it.to_bits(), radius_bits)));
        Vec2::new(x, y)
    };
    Rect::new(corner(i32::saturating_sub), corner(i32::saturating_add))
}

fn squared(radius: Fx) -> u64 {
    u64::from(radius.to_bits().unsigned_abs()).pow(2)
}

/// In bits. Where it saturates it is beyond every radius, so no overflow is reported.
#[inline]
fn distance_squared(from: Vec2, to: Vec2) -> u64 {
    let side = |from: Fx, to: Fx| u64::from(from.to_bits().abs_diff(to.to_bits())).pow(2);
    side(from.x, to.x).saturating_add(side(from.y, to.y))
}

impl<T, const N: usize> Default for SpatialIndex<T, N> {
    fn default() -> Self {
        Self::new(Fx::from_int(4))
    }
}

impl<T: fmt::Debug, const N: usize> fmt::Debug for SpatialIndex<T, N> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_list().entries(self.iter()).finish()
    }
}
