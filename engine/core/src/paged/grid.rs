//! A large map that costs what is written to it.

use alloc::{format, sync::Arc, vec::Vec};
use core::fmt;
use core::ops::{Index, IndexMut};

use super::{Pages, page_len};
use crate::state::{Comparison, Layout, Shape, length};
use crate::{Checksummer, DecodeError, Schema, SetupError, State, Value};

/// A map of up to `W` by `H` cells, of which a tick writes few.
///
/// It is held in pages like a [`PagedList`](crate::PagedList). Each is a square or nearly so, so a
/// crater writes few of them. Cells are at `(x, y)`, from `(0, 0)` on. Coordinates are signed, so
/// that [`get`](Self::get) can be asked for any neighbour. A desync report names a cell as `[x][y]`.
///
/// ```
/// use samestep_core::PagedGrid;
///
/// let mut rock = PagedGrid::<bool, 4096, 4096>::filled(3000, 2000, true)?;
/// rock[(10, 20)] = false;
/// assert_eq!(rock.get(10, 20), Some(&false));
/// assert_eq!(rock.get(-1, 20), None);
/// # Ok::<(), samestep_core::SetupError>(())
/// ```
pub struct PagedGrid<T, const W: usize, const H: usize> {
    width: usize,
    height: usize,
    /// Row by row, as are the cells in each. Those at the far edges are cut to fit.
    pages: Pages<T>,
}

/// The cells of one page.
#[derive(Clone, Copy)]
struct Tile {
    left: usize,
    top: usize,
    width: usize,
    len: usize,
}

impl Tile {
    fn place_of(self, index: usize) -> [usize; 2] {
        [
            self.left + index % self.width,
            self.top + index / self.width,
        ]
    }
}

impl<T: State, const W: usize, const H: usize> PagedGrid<T, W, H> {
    const TILE_HEIGHT: usize = 1 << (page_len::<T>().ilog2() / 2);
    const TILE_WIDTH: usize = page_len::<T>() / Self::TILE_HEIGHT;

    /// Returns a grid with a copy of `cell` everywhere. Its pages take memory once they are written.
    ///
    /// # Errors
    ///
    /// If a side is under 1 or over its bound.
    pub fn filled(width: i32, height: i32, cell: T) -> Result<Self, SetupError> {
        let [columns, rows] = [width, height].map(|side| side.try_into().unwrap_or(0));
        let mut grid = Self::without_cells(columns, rows).ok_or_else(|| {
            SetupError::new(format!(
                "a grid of {width} by {height} is not between 1 by 1 and {W} by {H}"
            ))
        })?;
        let page_of = |len| (0..len).map(|_| cell.duplicate()).collect::<Arc<[T]>>();
        let whole = page_of(page_len::<T>());
        for tile in grid.tiles() {
            grid.pages.push(match tile.len == whole.len() {
                true => Arc::clone(&whole),
                false => page_of(tile.len),
            });
        }
        Ok(grid)
    }

    /// Returns the number of columns.
    pub fn width(&self) -> i32 {
        self.width as i32
    }

    /// Returns the number of rows.
    pub fn height(&self) -> i32 {
        self.height as i32
    }

    /// Returns a cell, if it is on the grid.
    #[inline]
    pub fn get(&self, x: i32, y: i32) -> Option<&T> {
        let (page, index) = self.locate(x, y)?;
        Some(&self.pages.all()[page][index])
    }

    /// Returns a cell to write to, if it is on the grid. That counts as a write to its page.
    #[inline]
    pub fn get_mut(&mut self, x: i32, y: i32) -> Option<&mut T> {
        let (page, index) = self.locate(x, y)?;
        Some(&mut self.pages.write(page)[index])
    }

    fn without_cells(width: usize, height: usize) -> Option<Self> {
        const {
            assert!(
                (W as u64).saturating_mul(H as u64) <= i32::MAX as u64,
                "a grid's bounds must allow fewer than 2^31 cells"
            )
        };
        ((1..=W).contains(&width) && (1..=H).contains(&height)).then(|| Self {
            width,
            height,
            pages: Pages::new(),
        })
    }

    /// A cell's page, and its index in that.
    #[inline]
    fn locate(&self, x: i32, y: i32) -> Option<(usize, usize)> {
        let x = usize::try_from(x).ok().filter(|&x| x < self.width)?;
        let y = usize::try_from(y).ok().filter(|&y| y < self.height)?;
        let (column, row) = (x / Self::TILE_WIDTH, y / Self::TILE_HEIGHT);
        let tile_width = Self::TILE_WIDTH.min(self.width - column * Self::TILE_WIDTH);
        Some((
            row * self.width.div_ceil(Self::TILE_WIDTH) + column,
            y % Self::TILE_HEIGHT * tile_width + x % Self::TILE_WIDTH,
        ))
    }

    fn tiles(&self) -> impl Iterator<Item = Tile> + use<T, W, H> {
        let (right, bottom) = (self.width, self.height);
        (0..bottom).step_by(Self::TILE_HEIGHT).flat_map(move |top| {
            (0..right).step_by(Self::TILE_WIDTH).map(move |left| {
                let width = Self::TILE_WIDTH.min(right - left);
                Tile {
                    left,
                    top,
                    width,
                    len: width * Self::TILE_HEIGHT.min(bottom - top),
                }
            })
        })
    }

    fn columns(&self) -> impl Iterator<Item = impl Iterator<Item = &T>> {
        (0..self.width()).map(move |x| (0..self.height()).map(move |y| &self[(x, y)]))
    }
}

#[cold]
#[track_caller]
fn off_the_grid((x, y): (i32, i32), width: usize, height: usize) -> ! {
    panic!("the cell is ({x}, {y}), but the grid is {width} by {height}")
}

impl<T: State, const W: usize, const H: usize> Index<(i32, i32)> for PagedGrid<T, W, H> {
    type Output = T;

    #[inline]
    fn index(&self, (x, y): (i32, i32)) -> &T {
        let Some(cell) = self.get(x, y) else {
            off_the_grid((x, y), self.width, self.height)
        };
        cell
    }
}

impl<T: State, const W: usize, const H: usize> IndexMut<(i32, i32)> for PagedGrid<T, W, H> {
    #[inline]
    fn index_mut(&mut self, (x, y): (i32, i32)) -> &mut T {
        let (width, height) = (self.width, self.height);
        let Some(cell) = self.get_mut(x, y) else {
            off_the_grid((x, y), width, height)
        };
        cell
    }
}

impl<T: State, const W: usize, const H: usize> Clone for PagedGrid<T, W, H> {
    fn clone(&self) -> Self {
        self.duplicate()
    }
}

impl<T: State + PartialEq, const W: usize, const H: usize> PartialEq for PagedGrid<T, W, H> {
    fn eq(&self, other: &Self) -> bool {
        (self.width, self.height) == (other.width, other.height)
            && self.pages.all() == other.pages.all()
    }
}

impl<T: State + Eq, const W: usize, const H: usize> Eq for PagedGrid<T, W, H> {}

/// A list of columns.
impl<T: State + fmt::Debug, const W: usize, const H: usize> fmt::Debug for PagedGrid<T, W, H> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        (f.debug_list().entries(self.columns().map(Vec::from_iter))).finish()
    }
}

#[diagnostic::do_not_recommend]
impl<T: State, const W: usize, const H: usize> State for PagedGrid<T, W, H> {
    const MAX_BYTES: usize = (length::width(W) + length::width(H))
        .saturating_add(T::MAX_BYTES.saturating_mul(W).saturating_mul(H));

    fn duplicate(&self) -> Self {
        let mut pages = Pages::new();
        pages.copy_from(&self.pages);
        Self { pages, ..*self }
    }

    fn copy_from(&mut self, source: &Self) {
        (self.width, self.height) = (source.width, source.height);
        self.pages.copy_from(&source.pages);
    }

    fn encode(&self, out: &mut Vec<u8>) {
        length::encode::<W>(self.width, out);
        length::encode::<H>(self.height, out);
        self.pages.encode(out);
    }

    fn stream(&self, out: &mut Checksummer) {
        length::encode::<W>(self.width, out.batch());
        length::encode::<H>(self.height, out.batch());
        self.pages.stream(out);
    }

    fn decode(input: &mut &[u8]) -> Result<Self, DecodeError> {
        let (width, height) = (length::decode::<W>(input)?, length::decode::<H>(input)?);
        let mut grid = Self::without_cells(width, height).ok_or(DecodeError::Invalid)?;
        for tile in grid.tiles() {
            grid.pages.push(T::decode_slice(input, tile.len)?.into());
        }
        Ok(grid)
    }

    fn layout() -> Layout {
        Layout::new(Shape::Grid {
            bounds: [W as u32, H as u32],
            tile: [Self::TILE_WIDTH as u32, Self::TILE_HEIGHT as u32],
            element: T::layout().into(),
        })
    }

    fn describe(schema: &mut Schema) {
        T::describe(schema.name("paged grid").bound(W).bound(H));
    }

    fn inspect(&self) -> Value {
        let columns = self.columns();
        Value::List((columns.map(|cells| Value::List(cells.map(T::inspect).collect()))).collect())
    }

    fn compare(&self, other: &Self, out: &mut Comparison) {
        out.field("width()", &self.width(), &other.width());
        out.field("height()", &self.height(), &other.height());
        if (self.width, self.height) == (other.width, other.height) {
            let pages = self.pages.all().iter().zip(other.pages.all());
            for (tile, (ours, theirs)) in self.tiles().zip(pages) {
                out.elements(ours, theirs, |index| tile.place_of(index));
            }
        }
    }
}
