//! A map of cells, on which obstacles come and go.

mod motion;
mod path;
mod raster;
pub(super) mod wave;

use alloc::{string::ToString, vec::Vec};

use super::NavMesh;
use super::point::Point;
use crate::{Fx, PagedGrid, Rect, SetupError, State, Vec2};

/// The most cells along a side.
pub(super) const MAX_SIDE: usize = 512;
/// In steps of [`Fx`]. Under this, an agent's stride would be lost in rounding.
const MIN_CELL: i32 = 1 << 12;
/// Keeps the difference of any two points of a grid in an `i32`.
const MAX_EXTENT: i64 = 1 << 30;
const MAX_COORDINATE: Fx = Fx::from_int(8000);
const MAX_CORNERS: usize = 256;

/// The bits of a cell that count the obstacles on it.
const COVER: u8 = 0x7f;
/// Set if one of a cell's eight neighbours is blocked or off the grid.
const BESIDE_WALL: u8 = 0x80;

/// Ground in square cells, to keep in the state. Obstacles can be added and removed on any tick.
///
/// A change costs the cells that it covers. The grid holds how many obstacles cover each cell and
/// nothing of their history, so the same obstacles give the same bytes and paths in any order.
///
/// ```
/// use samestep_core::nav::NavGrid;
/// use samestep_core::{Fx, Rect, Vec2};
///
/// let at = Vec2::from_ints;
/// let mut map = NavGrid::new(Rect::new(at(0, 0), at(64, 64)), Fx::ONE)?;
/// let barracks = Rect::new(at(10, 10), at(14, 13)).corners();
///
/// map.add_obstacle(&barracks)?;
/// assert!(!map.is_clear(at(8, 11), at(16, 11)));
/// map.remove_obstacle(&barracks)?;
/// assert!(map.is_clear(at(8, 11), at(16, 11)));
/// # Ok::<(), samestep_core::nav::GridError>(())
/// ```
#[derive(State, Clone, Debug, PartialEq, Eq)]
pub struct NavGrid {
    origin: Vec2,
    cell_size: Fx,
    cells: PagedGrid<u8, MAX_SIDE, MAX_SIDE>,
    /// The sum of a hash of each blocked cell. A flow field is current while this is unchanged.
    fingerprint: u64,
}

/// Why a [`NavGrid`] was not made or not changed.
#[derive(Clone, Copy, Debug, PartialEq, Eq, thiserror::Error)]
#[non_exhaustive]
pub enum GridError {
    /// A corner is too far from the origin.
    #[error("a corner is out of range; keep coordinates from -8000 to 8000")]
    OutOfRange,
    /// The cells are too small, too large or too many.
    #[error("a grid has 1 to 512 cells a side, each from 1/16 to 256 wide")]
    Size,
    /// A shape has too few corners or too many.
    #[error("an obstacle has 3 to 256 corners")]
    Corners,
    /// A cell has too many obstacles on it.
    #[error("at most 127 obstacles may overlap")]
    TooDeep,
    /// The shape to remove covers a cell that is open.
    #[error("no such obstacle is there; remove one with the corners that added it")]
    NotThere,
}

impl From<GridError> for SetupError {
    fn from(error: GridError) -> Self {
        Self::new(error.to_string())
    }
}

impl NavGrid {
    /// Returns open ground that starts at `bounds.min` and has enough cells to cover `bounds`.
    ///
    /// Make a cell as wide as the widest [`Agent`](super::Agent), or wider.
    pub fn new(bounds: Rect, cell_size: Fx) -> Result<Self, GridError> {
        check_range(&[bounds.min, bounds.max])?;
        if !(Fx::from_bits(MIN_CELL)..=Fx::from_int(256)).contains(&cell_size) {
            return Err(GridError::Size);
        }
        let size = Point::from(bounds.max) - Point::from(bounds.min);
        let [width, height] = [size.x, size.y].map(|extent| {
            let covered = (extent - raster::ROUNDING).max(0) as u32;
            covered.div_ceil(cell_size.to_bits() as u32) as i32
        });
        let mut grid = Self {
            origin: bounds.min,
            cell_size,
            cells: PagedGrid::filled(width, height, 0).map_err(|_| GridError::Size)?,
            fingerprint: 0,
        };
        let rim = (0..width).flat_map(|x| [(x, 0), (x, height - 1)]);
        for cell in rim.chain((0..height).flat_map(|y| [(0, y), (width - 1, y)])) {
            grid.cells[cell] = BESIDE_WALL;
        }
        Ok(grid)
    }

    /// Returns a grid in which a cell is open if its centre is on `mesh`. Build the mesh with a
    /// radius of half a cell, or a wall thinner than a cell may be missed.
    pub fn from_mesh(mesh: &NavMesh, cell_size: Fx) -> Result<Self, GridError> {
        let mut bounds = Rect::new(Vec2::new(Fx::MAX, Fx::MAX), Vec2::new(Fx::MIN, Fx::MIN));
        for corner in mesh.polygons().flatten() {
            bounds.min = Rect::spanning(bounds.min, corner).min;
            bounds.max = Rect::spanning(bounds.max, corner).max;
        }
        let mut grid = Self::new(bounds, cell_size)?;
        let [width, height] = grid.size();
        let blocked: Vec<Point> = (0..height)
            .flat_map(|y| (0..width).map(move |x| Point::new(x, y)))
            .filter(|&cell| !mesh.contains(grid.to_world(grid.centre_of(cell))))
            .collect();
        grid.change(&blocked, 1);
        Ok(grid)
    }

    /// Blocks every cell that the shape reaches into by more than rounding. Its corners may run in
    /// either direction, and it may overlap other obstacles and the grid's edge.
    pub fn add_obstacle(&mut self, corners: &[Vec2]) -> Result<(), GridError> {
        let cells = self.cells_under(corners)?;
        if cells.iter().any(|&cell| self.cover(cell) == COVER) {
            return Err(GridError::TooDeep);
        }
        self.change(&cells, 1);
        Ok(())
    }

    /// Undoes [`add_obstacle`](Self::add_obstacle) with the same corners. A cell stays blocked
    /// while another obstacle covers it.
    pub fn remove_obstacle(&mut self, corners: &[Vec2]) -> Result<(), GridError> {
        let cells = self.cells_under(corners)?;
        if cells.iter().any(|&cell| self.is_open(cell)) {
            return Err(GridError::NotThere);
        }
        self.change(&cells, -1);
        Ok(())
    }

    /// Returns whether the shape lies on the grid and covers open cells only, as a new building must.
    pub fn has_room_for(&self, corners: &[Vec2]) -> bool {
        let ground = self.bounds().expanded(Fx::from_bits(raster::ROUNDING));
        corners.iter().all(|&corner| ground.contains(corner))
            && (self.cells_under(corners))
                .is_ok_and(|cells| cells.iter().all(|&cell| self.is_open(cell)))
    }

    /// Returns what the cells cover.
    pub fn bounds(&self) -> Rect {
        let ([width, height], side) = (self.size(), self.side());
        let far_corner = self.to_world(Point::new(width * side, height * side));
        Rect::new(self.origin, far_corner)
    }

    /// Returns whether `point` is in an open cell.
    pub fn contains(&self, point: Vec2) -> bool {
        let local = self.to_local(point);
        self.to_world(local) == point && self.is_open(self.cell_of(local))
    }

    /// Returns whether the straight line from `from` to `to` crosses open cells only.
    pub fn is_clear(&self, from: Vec2, to: Vec2) -> bool {
        self.contains(from)
            && self.contains(to)
            && self.sees(self.to_local(from), self.to_local(to))
    }

    /// Returns `point` if it is in an open cell, or else the nearest point that is. If all are
    /// blocked, it returns the nearest point of the grid.
    pub fn nearest(&self, point: Vec2) -> Vec2 {
        let local = self.to_local(point);
        self.to_world(self.nearest_open(local, MAX_SIDE as i32).unwrap_or(local))
    }

    fn cells_under(&self, corners: &[Vec2]) -> Result<Vec<Point>, GridError> {
        if !(3..=MAX_CORNERS).contains(&corners.len()) {
            return Err(GridError::Corners);
        }
        check_range(corners)?;
        check_range(&[self.origin])?;
        let origin = Point::from(self.origin);
        let corners: Vec<Point> = corners.iter().map(|&of| Point::from(of) - origin).collect();
        Ok(raster::cells_under(&corners, self.side(), self.size()))
    }

    fn change(&mut self, cells: &[Point], by: i8) {
        for &cell in cells {
            let was_open = self.is_open(cell);
            let bits = &mut self.cells[(cell.x, cell.y)];
            *bits = bits.wrapping_add_signed(by);
            if was_open == self.is_open(cell) {
                continue;
            }
            let hash = twox_hash::XxHash3_64::oneshot(&(cell.y << 16 | cell.x).to_le_bytes());
            self.fingerprint = self.fingerprint.wrapping_add(hash.wrapping_mul(by as u64));
            for beside in neighbours(cell) {
                let is_beside_wall = was_open || neighbours(beside).any(|of| !self.is_open(of));
                if let Some(bits) = self.cells.get_mut(beside.x, beside.y) {
                    *bits = *bits & COVER | if is_beside_wall { BESIDE_WALL } else { 0 };
                }
            }
        }
    }
}

/// Cells, and local points: those in steps of [`Fx`] from the origin.
impl NavGrid {
    #[inline]
    pub(super) fn size(&self) -> [i32; 2] {
        [self.cells.width(), self.cells.height()]
    }

    /// The width of a cell. The bounds change only what a damaged state holds.
    #[inline]
    pub(super) fn side(&self) -> i32 {
        let (side, [width, height]) = (self.cell_size.to_bits(), self.size());
        let extent = i64::from(side) * i64::from(width.max(height));
        match (MIN_CELL..=1 << 24).contains(&side) && extent <= MAX_EXTENT {
            true => side,
            false => MIN_CELL,
        }
    }

    pub(super) fn fingerprint(&self) -> u64 {
        self.fingerprint
    }

    /// The nearest point of the grid.
    #[inline]
    pub(super) fn to_local(&self, point: Vec2) -> Point {
        let ([width, height], side) = (self.size(), self.side());
        let along = |at: Fx, from: Fx, cells: i32| {
            (at.to_bits().saturating_sub(from.to_bits())).clamp(0, cells * side - 1)
        };
        Point::new(
            along(point.x, self.origin.x, width),
            along(point.y, self.origin.y, height),
        )
    }

    #[inline]
    pub(super) fn to_world(&self, local: Point) -> Vec2 {
        let origin = Point::from(self.origin);
        let (x, y) = (
            origin.x.saturating_add(local.x),
            origin.y.saturating_add(local.y),
        );
        Point::new(x, y).into()
    }

    #[inline]
    pub(super) fn cell_of(&self, local: Point) -> Point {
        let side = self.side();
        Point::new(local.x.div_euclid(side), local.y.div_euclid(side))
    }

    fn centre_of(&self, cell: Point) -> Point {
        let side = self.side();
        Point::new(cell.x * side + side / 2, cell.y * side + side / 2)
    }

    /// What is off the grid counts as blocked.
    #[inline]
    fn bits(&self, cell: Point) -> u8 {
        self.cells.get(cell.x, cell.y).copied().unwrap_or(u8::MAX)
    }

    #[inline]
    fn cover(&self, cell: Point) -> u8 {
        self.bits(cell) & COVER
    }

    #[inline]
    pub(super) fn is_open(&self, cell: Point) -> bool {
        self.cover(cell) == 0
    }
}

fn neighbours(cell: Point) -> impl Iterator<Item = Point> {
    [0, 1, 2, 3, 5, 6, 7, 8]
        .into_iter()
        .map(move |index| cell + Point::new(index % 3 - 1, index / 3 - 1))
}

fn check_range(corners: &[Vec2]) -> Result<(), GridError> {
    let range = -MAX_COORDINATE..=MAX_COORDINATE;
    let is_in_range = |corner: &Vec2| range.contains(&corner.x) && range.contains(&corner.y);
    (corners.iter().all(is_in_range).then_some(())).ok_or(GridError::OutOfRange)
}
