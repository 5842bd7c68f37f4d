//! The one way to draw: a frame is recorded as triangles, which a [`Display`] shows in a window or
//! a [`Raster`] turns into pixels without one.
//!
//! Only the display calls macroquad. Everything else uses just its plain data types.

mod display;
mod fonts;
mod glyphs;
#[cfg(not(target_arch = "wasm32"))]
mod raster;
mod shapes;
mod text;

use std::cell::{Cell, RefCell};

use macroquad::prelude::*;

pub use display::Display;
use glyphs::Glyphs;
#[cfg(not(target_arch = "wasm32"))]
pub use raster::Raster;
pub use shapes::vertex;
pub use text::Align;

use crate::palette;

/// macroquad cuts a draw call off at 5,000 indices.
const MAX_INDICES: usize = 4998;
/// The window in which a unit of layout is a pixel.
const STANDARD_SIZE: Vec2 = vec2(1280.0, 800.0);
/// At the scale that fits a phone, nothing could be read.
const MIN_WINDOW_SCALE: f32 = 0.8;

/// What the vertices' colours are multiplied with.
#[derive(Clone, Copy)]
#[non_exhaustive]
pub enum Fill {
    /// Nothing.
    Plain,
    /// A picture, at the vertices' `uv`. It is sent to the graphics card once, so keep it in a `LazyLock`.
    Picture(&'static Image),
    #[doc(hidden)]
    Glyphs,
}

impl PartialEq for Fill {
    fn eq(&self, other: &Self) -> bool {
        match (self, other) {
            (Self::Picture(ours), Self::Picture(theirs)) => std::ptr::eq(*ours, *theirs),
            _ => std::mem::discriminant(self) == std::mem::discriminant(other),
        }
    }
}

/// Whether things hide each other by their z, or the later covers the earlier.
#[derive(Clone, Copy, PartialEq)]
pub enum DrawOrder {
    /// The nearer hides the further.
    ByDepth,
    /// The later covers the earlier.
    AsDrawn,
}

/// Triangles for one draw call.
struct Batch {
    fill: Fill,
    order: DrawOrder,
    mesh: Mesh,
}

#[derive(Default)]
struct Batches {
    used: Vec<Batch>,
    /// Those of earlier frames, kept for their memory.
    spare: Vec<Mesh>,
}

/// One frame's drawing, which needs no window. Lengths are in pixels, from the top left.
pub struct Canvas {
    size: Vec2,
    density: f32,
    scale: f32,
    has_window: bool,
    backdrop: Color,
    lens: Cell<Option<(Mat4, DrawOrder)>>,
    batches: RefCell<Batches>,
    glyphs: RefCell<Glyphs>,
}

impl Canvas {
    pub(crate) fn new() -> Self {
        Self {
            size: Vec2::ONE,
            density: 1.0,
            scale: 1.0,
            has_window: false,
            backdrop: BLACK,
            lens: Cell::new(None),
            batches: RefCell::default(),
            glyphs: RefCell::new(Glyphs::new()),
        }
    }

    /// Starts a frame of a window.
    pub(crate) fn begin(&mut self, size: Vec2, density: f32) {
        self.begin_like_a_window(size, density);
        self.has_window = true;
    }

    /// Starts a frame that is laid out as a window's is.
    pub(crate) fn begin_like_a_window(&mut self, size: Vec2, density: f32) {
        self.begin_offscreen(size, density, 1.0);
        self.scale = self.scale.max(MIN_WINDOW_SCALE);
    }

    /// Forgets the last frame, and starts one whose layout is `enlargement` times the size that fits.
    pub(crate) fn begin_offscreen(&mut self, size: Vec2, density: f32, enlargement: f32) {
        (self.size, self.density, self.backdrop) = (size, density, palette::backdrop());
        // In steps, because each size of each glyph stays in the font's texture.
        self.scale =
            (((size / STANDARD_SIZE).min_element() * 10.0).floor() / 10.0).max(0.3) * enlargement;
        let Batches { used, spare } = self.batches.get_mut();
        spare.extend(used.drain(..).rev().map(|batch| batch.mesh));
        self.glyphs.get_mut().make_room();
    }

    pub(crate) fn has_window(&self) -> bool {
        self.has_window
    }

    /// Pixels for each unit of layout, which follows the window's size. One of 1280 by 800 has 1.
    pub fn scale(&self) -> f32 {
        self.scale
    }

    pub(crate) fn area(&self) -> Rect {
        Rect::new(0.0, 0.0, self.size.x, self.size.y)
    }

    /// The screen's own pixels along one of the canvas's.
    pub fn density(&self) -> f32 {
        self.density
    }

    /// Projects all that `draw` draws. `lens` gives pixels, and a depth from -1 (near) to 1.
    pub fn through(&self, lens: Mat4, order: DrawOrder, draw: impl FnOnce()) {
        let outer = self.lens.replace(Some((lens, order)));
        draw();
        self.lens.set(outer);
    }

    /// There are at most [`MAX_INDICES`] indices, and no more vertices than indices.
    fn triangles(
        &self,
        fill: Fill,
        vertices: &[Vertex],
        indices: impl ExactSizeIterator<Item = u16>,
    ) {
        let order = self
            .lens
            .get()
            .map_or(DrawOrder::AsDrawn, |(_, order)| order);
        let batches = &mut *self.batches.borrow_mut();
        let mesh = batches.with_room(fill, order, indices.len());
        let first = mesh.vertices.len();
        mesh.vertices.extend_from_slice(vertices);
        mesh.indices
            .extend(indices.map(|index| first as u16 + index));
        if let Some((lens, _)) = self.lens.get() {
            for vertex in &mut mesh.vertices[first..] {
                vertex.position = lens.project_point3(vertex.position);
            }
        }
    }
}

impl Batches {
    fn with_room(&mut self, fill: Fill, order: DrawOrder, indices: usize) -> &mut Mesh {
        let fits = |last: &Batch| {
            (last.fill, last.order) == (fill, order)
                && last.mesh.indices.len() + indices <= MAX_INDICES
        };
        if !self.used.last().is_some_and(fits) {
            let mut mesh = self.spare.pop().unwrap_or(Mesh {
                vertices: Vec::new(),
                indices: Vec::new(),
                texture: None,
            });
            mesh.vertices.clear();
            mesh.indices.clear();
            self.used.push(Batch { fill, order, mesh });
        }
        let last = self.used.len() - 1;
        &mut self.used[last].mesh
    }
}
