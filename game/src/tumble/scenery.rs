//! A level as bodies and joints.

use alloc::{format, vec::Vec};

use samestep_core::{Angle, ConvexPolygon, Fx, List, SetupError, State, Vec2, fx};
use samestep_physics::{Body, BodyId, Error, Joint, Settings, Shape, World};

use super::level::{Level, Outline, Piece, Role};

/// Tiles a second squared: three times the real thing, so that jumps are brisk.
pub(super) const GRAVITY: Fx = fx!(28);
const MAX_PARTS: usize = 2048;
const LINK_LENGTH: Fx = fx!(0.8);
const MOST_TILT: Fx = fx!(0.33);
const MILL_SPIN: Fx = fx!(0.9);

/// The layers of shapes.
pub(super) mod layer {
    pub const GROUND: u32 = 1;
    pub const PLATFORM: u32 = 2;
    /// Seesaws, mills and bridges. They pass through the ground that holds them.
    pub const MACHINE: u32 = 4;
    pub const CRATE: u32 = 8;
    pub const TUMBLER: u32 = 16;
    pub const CROWN: u32 = 32;
    pub const FIXED: u32 = GROUND | PLATFORM | MACHINE;
    pub const LOOSE: u32 = CRATE | TUMBLER | CROWN;
}

/// One body of a level: a piece, or a link of a rope or a bridge.
#[derive(State, Clone, Copy, Debug)]
#[non_exhaustive]
pub struct Part {
    /// Its body, whose origin starts in the middle of the piece's bounds, or of the link.
    pub body: BodyId,
    /// The index of its piece.
    pub piece: u16,
    /// That piece's role.
    pub role: Role,
    /// How far a link reaches each way along its body's x axis.
    pub half_length: Fx,
}

#[derive(State, Debug)]
pub(super) struct Scenery {
    pub world: World,
    pub parts: List<Part, MAX_PARTS>,
}

impl Scenery {
    pub fn build(level: &Level) -> Result<Self, SetupError> {
        level.check()?;
        let refuse = |error: Error| SetupError::new(format!("{error}"));
        let mut world = World::new(Settings::new(Vec2::Y * GRAVITY)).map_err(refuse)?;
        let anchor = world
            .add_body(Body::fixed(Vec2::ZERO), &[])
            .map_err(refuse)?;
        let mut scenery = Self {
            world,
            parts: List::new(),
        };
        // Ropes come last, so that they find the crates to tie.
        let mut pieces: Vec<(u16, &Piece)> = (0..).zip(level.pieces()).collect();
        pieces.sort_by_key(|(_, piece)| piece.role == Role::Rope);
        for (index, piece) in pieces {
            let added = match (piece.role, &piece.outline) {
                (Role::Rope | Role::Bridge, Outline::Line(points)) => {
                    scenery.hang(index, piece.role, points, anchor, level)
                }
                (Role::Rope | Role::Bridge, _) => {
                    Err(Error::Invalid("it must be drawn as a polyline"))
                }
                _ => scenery.place(index, piece, anchor),
            };
            let (role, Vec2 { x, y }) = (
                format!("{:?}", piece.role).to_lowercase(),
                piece.outline.bounds().center().round(),
            );
            added.map_err(|error| {
                SetupError::new(format!("the {role} at tile {x}, {y}: {error}"))
            })?;
        }
        Ok(scenery)
    }

    fn place(&mut self, index: u16, piece: &Piece, anchor: BodyId) -> Result<(), Error> {
        use layer::*;
        let (center, shape) = (piece.outline.bounds().center(), shape_of(piece)?);
        let (body, shape) = match piece.role {
            Role::Platform => (
                Body::fixed(center),
                shape.layers(PLATFORM, LOOSE).one_way(Vec2::NEG_Y.angle()),
            ),
            Role::Crate => (
                Body::dynamic(center).damping(Fx::ZERO, fx!(0.5)),
                shape
                    .layers(CRATE, FIXED | LOOSE)
                    .density(fx!(0.45))
                    .restitution(fx!(0.1)),
            ),
            Role::Seesaw => (
                Body::dynamic(center).damping(Fx::ZERO, Fx::ONE),
                // Solid from below too, it would trap whoever is under it.
                (shape.layers(MACHINE, LOOSE).density(fx!(0.5))).one_way(Vec2::NEG_Y.angle()),
            ),
            Role::Mill => (
                Body::kinematic(center).spin(MILL_SPIN),
                shape.layers(MACHINE, LOOSE),
            ),
            _ => (Body::fixed(center), shape.layers(GROUND, LOOSE)),
        };
        let body = self.add(body, shape, index, piece.role, Fx::ZERO)?;
        if piece.role == Role::Seesaw {
            let hinge = Joint::revolute(anchor, body, center).limits(-MOST_TILT, MOST_TILT);
            self.world.add_joint(hinge.spring(fx!(0.3), fx!(0.3)))?;
        }
        Ok(())
    }

    fn hang(
        &mut self,
        index: u16,
        role: Role,
        points: &[Vec2],
        anchor: BodyId,
        level: &Level,
    ) -> Result<(), Error> {
        let &[first, .., last] = points else {
            return Err(Error::Invalid("it needs two points"));
        };
        let (mut previous, mut length) = (anchor, Fx::ZERO);
        for stretch in points
            .windows(2)
            .filter(|ends| ends[0].distance(ends[1]) > fx!(0.1))
        {
            let (start, way) = (stretch[0], stretch[1] - stretch[0]);
            let count = (way.length() / LINK_LENGTH).ceil().to_int();
            let half = way.length() / (2 * count);
            for link in 0..count {
                let body = Body::dynamic(start + way / (2 * count) * (2 * link + 1))
                    .angle(way.angle())
                    .damping(fx!(0.4), fx!(2));
                let shape = Shape::capsule(Vec2::NEG_X * half, Vec2::X * half, fx!(0.15));
                let shape = match role {
                    Role::Bridge => shape.layers(layer::MACHINE, layer::LOOSE).density(fx!(1.5)),
                    _ => shape.layers(0, 0).density(fx!(0.5)),
                };
                let body = self.add(body, shape, index, role, half)?;
                self.world.add_joint(Joint::revolute(
                    previous,
                    body,
                    start + way / count * link,
                ))?;
                previous = body;
            }
            length += way.length();
        }
        if previous == anchor {
            return Err(Error::Invalid("it is too short"));
        }
        let is_tied = |part: &&Part| {
            part.role == Role::Crate
                && level.pieces()[usize::from(part.piece)]
                    .outline
                    .bounds()
                    .contains(last)
        };
        let end = match role {
            Role::Bridge => Some(anchor),
            _ => self.parts.iter().find(is_tied).map(|part| part.body),
        };
        if let Some(end) = end {
            self.world.add_joint(Joint::revolute(previous, end, last))?;
        }
        if role == Role::Rope {
            // Light links alone would stretch under a load.
            self.world.add_joint(Joint::rope(
                anchor,
                end.unwrap_or(previous),
                first,
                last,
                length,
            ))?;
        }
        Ok(())
    }

    fn add(
        &mut self,
        body: Body,
        shape: Shape,
        piece: u16,
        role: Role,
        half_length: Fx,
    ) -> Result<BodyId, Error> {
        let body = self.world.add_body(body, &[shape])?;
        let part = Part {
            body,
            piece,
            role,
            half_length,
        };
        (self.parts.push(part))
            .map_err(|_| Error::Invalid("a level may have 2,048 pieces and links"))?;
        Ok(body)
    }

    /// Puts each crate that `has_fallen` back where it started.
    pub fn bring_back_crates(&mut self, level: &Level, has_fallen: impl Fn(Vec2) -> bool) {
        for part in self.parts.iter().filter(|part| part.role == Role::Crate) {
            if self
                .world
                .body(part.body)
                .is_some_and(|body| has_fallen(body.position()))
                && let Some(piece) = level.pieces().get(usize::from(part.piece))
                && let Some(mut body) = self.world.body_mut(part.body)
            {
                body.teleport(piece.outline.bounds().center(), Angle::ZERO)
                    .ok();
                body.set_velocity(Vec2::ZERO);
                body.set_spin(Fx::ZERO);
            }
        }
    }
}

/// What stands still may have any outline. What moves needs a mass, and so a convex one.
fn shape_of(piece: &Piece) -> Result<Shape, Error> {
    let center = piece.outline.bounds().center();
    let local =
        |points: &[Vec2]| -> Vec<Vec2> { points.iter().map(|&point| point - center).collect() };
    let stands_still = matches!(piece.role, Role::Ground | Role::Platform | Role::Bumper);
    Ok(match &piece.outline {
        Outline::Circle(circle) => Shape::circle(circle.radius),
        Outline::Polygon(corners) if ConvexPolygon::<8>::new(corners).is_ok() => {
            Shape::polygon(&local(corners))
        }
        Outline::Polygon(corners) if stands_still && corners.len() >= 3 => {
            Shape::chain(&[local(corners), local(&corners[..1])].concat())
        }
        Outline::Line(points) if stands_still => Shape::chain(&local(points)),
        _ => {
            return Err(Error::Invalid(
                "it must be a circle, or a convex polygon of 3 to 8 corners",
            ));
        }
    })
}
