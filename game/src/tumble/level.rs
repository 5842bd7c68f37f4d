//! What a level is made of. A unit is a tile, and y points down.

use samestep_core::{Circle, Fx, List, Rect, SetupError, State, Vec2};

pub(super) const MAX_PIECES: usize = 1024;
pub(super) const MAX_POINTS: usize = 64;
const MAX_SIDE: Fx = Fx::from_int(200);
const MAX_COORDINATE: Fx = Fx::from_int(2000);

/// The ground and the toys on it, and where players and the crown enter.
#[derive(State, Clone, Debug, PartialEq, Eq)]
pub struct Level {
    pub(super) crown: Vec2,
    pub(super) spawns: List<Vec2, 64>,
    pub(super) pieces: List<Piece, MAX_PIECES>,
}

/// One thing in a level, where it starts.
#[derive(State, Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct Piece {
    /// How it behaves.
    pub role: Role,
    /// Its shape.
    pub outline: Outline,
}

/// How a piece behaves.
#[derive(State, Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum Role {
    /// Stands still.
    Ground,
    /// Stands still, and is solid only from above.
    Platform,
    /// Stands still, and flings whoever touches it.
    Bumper,
    /// Is loose, and comes back when it has fallen off.
    Crate,
    /// Tips about its middle.
    Seesaw,
    /// Turns about its middle.
    Mill,
    /// Hangs from its first point, and can be held. A crate at its last point is tied to it.
    Rope,
    /// Planks that hang between its ends.
    Bridge,
}

/// The shape of a piece.
#[derive(State, Clone, Debug, PartialEq, Eq)]
pub enum Outline {
    /// A disc.
    Circle(Circle),
    /// The corners of an area.
    Polygon(List<Vec2, MAX_POINTS>),
    /// The points of an open line.
    Line(List<Vec2, MAX_POINTS>),
}

impl Outline {
    /// Returns the smallest rectangle around it.
    pub fn bounds(&self) -> Rect {
        match self {
            Self::Circle(circle) => circle.bounds(),
            Self::Polygon(points) | Self::Line(points) => around(points.iter().copied()),
        }
    }
}

fn around(points: impl Iterator<Item = Vec2>) -> Rect {
    let dots = points.map(|point| Rect::new(point, point));
    dots.reduce(Rect::union)
        .unwrap_or(Rect::new(Vec2::ZERO, Vec2::ZERO))
}

impl Level {
    /// Returns its pieces.
    pub fn pieces(&self) -> &[Piece] {
        &self.pieces
    }

    /// Returns the smallest rectangle around all that it holds.
    pub fn bounds(&self) -> Rect {
        let corners = (self.pieces.iter().map(|piece| piece.outline.bounds()))
            .flat_map(|it| [it.min, it.max]);
        around(
            corners
                .chain(self.spawns.iter().copied())
                .chain([self.crown]),
        )
    }

    pub(super) fn check(&self) -> Result<(), SetupError> {
        let bounds = self.bounds();
        let farthest = bounds.min.abs().max(bounds.max.abs()).max_element();
        Err(SetupError::new(if self.spawns.is_empty() {
            "a level needs a point of the class spawn"
        } else if farthest > MAX_COORDINATE {
            "a level must lie within 2,000 tiles of the origin"
        } else if bounds.size().max_element() > MAX_SIDE {
            "a level may be at most 200 tiles wide and high"
        } else {
            return Ok(());
        }))
    }
}
