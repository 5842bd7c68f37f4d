//! The ground, and the things on it.

use std::collections::BTreeMap;

use macroquad::prelude::*;
use samestep::nav::NavMesh;
use samestep_games::tumble::{Level, Outline, Part, Role};
use samestep_physics::BodyId;

use super::figures::Pose;
use crate::views::palette::shade;
use crate::views::plane::Surface;

const EARTH: Color = Color::from_hex(0x2c2338);
const GRASS: Color = Color::from_hex(0x69b56a);
const WOOD: Color = Color::from_hex(0xc28a4e);
const HEMP: Color = Color::from_hex(0xdcc391);

/// Each piece around its own middle.
pub struct Props(Vec<Look>);

struct Look {
    /// Convex, and none for a line.
    areas: Vec<Vec<Vec2>>,
    /// Going clockwise on the screen, so that those which run to the right face up.
    edges: Vec<[Vec2; 2]>,
    radius: Option<f32>,
}

impl Props {
    pub fn new(level: &Level) -> Self {
        Self(
            level
                .pieces()
                .iter()
                .map(|piece| Look::of(&piece.outline))
                .collect(),
        )
    }

    pub fn draw(&self, plane: Surface<'_>, parts: &[Part], poses: &BTreeMap<BodyId, Pose>) {
        let mut parts = parts.to_vec();
        parts.sort_by_key(|part| {
            (
                part.role != Role::Rope,
                part.role == Role::Crate,
                part.role != Role::Ground,
            )
        });
        for part in parts {
            let (Some(look), Some(&pose)) =
                (self.0.get(usize::from(part.piece)), poses.get(&part.body))
            else {
                continue;
            };
            let brush = Brush { plane, pose };
            let half = Vec2::X * part.half_length.to_f32();
            match part.role {
                Role::Rope => {
                    brush.line([-half, half], 0.11, HEMP);
                    plane.disc(pose.place(half), 0.1, shade(HEMP, 0.75));
                }
                Role::Bridge => {
                    brush.line([-half, half], 0.08, HEMP);
                    brush.line([-half * 0.86, half * 0.86], 0.3, shade(WOOD, 0.85));
                }
                Role::Ground => brush.ground(look),
                Role::Platform => brush.framed(look, Color::from_hex(0x8590b8)),
                Role::Bumper => {
                    brush.framed(look, Color::from_hex(0xff5d9e));
                    plane.ring(pose.at, look.radius.unwrap_or(0.3) * 0.5, 0.12, WHITE);
                }
                Role::Seesaw | Role::Mill => {
                    brush.framed(
                        look,
                        if part.role == Role::Mill {
                            Color::from_hex(0xd9dce8)
                        } else {
                            Color::from_hex(0xe0604c)
                        },
                    );
                    plane.disc(pose.at, 0.11, EARTH);
                }
                _ => brush.boxed(look),
            }
        }
    }
}

impl Look {
    fn of(outline: &Outline) -> Self {
        let local = |point: samestep::Vec2| Vec2::from(point - outline.bounds().center());
        let (mut points, areas, radius): (Vec<Vec2>, _, _) = match outline {
            Outline::Circle(circle) => {
                let rim = (0..=32).map(|step| {
                    Vec2::from_angle(step as f32 / 32.0 * std::f32::consts::TAU)
                        * circle.radius.to_f32()
                });
                (
                    rim.clone().collect(),
                    vec![rim.collect()],
                    Some(circle.radius.to_f32()),
                )
            }
            Outline::Polygon(corners) => {
                // A navmesh is a cut into convex polygons.
                let mesh =
                    NavMesh::new(corners, &[[samestep::Vec2::ZERO; 3]; 0], samestep::Fx::ZERO);
                let areas = mesh
                    .iter()
                    .flat_map(NavMesh::polygons)
                    .map(|corners| corners.map(local).collect());
                (
                    corners
                        .iter()
                        .chain(corners.first())
                        .copied()
                        .map(local)
                        .collect(),
                    areas.collect(),
                    None,
                )
            }
            Outline::Line(points) => (
                points.iter().copied().map(local).collect(),
                Vec::new(),
                None,
            ),
        };
        if points
            .windows(2)
            .map(|ends| ends[0].perp_dot(ends[1]))
            .sum::<f32>()
            < 0.0
        {
            points.reverse();
        }
        Self {
            areas,
            edges: points.windows(2).map(|ends| [ends[0], ends[1]]).collect(),
            radius,
        }
    }
}

/// Draws in a body's own coordinates.
struct Brush<'a> {
    plane: Surface<'a>,
    pose: Pose,
}

impl Brush<'_> {
    fn pixel(&self, point: Vec2) -> Vec2 {
        self.plane.point(self.pose.place(point))
    }

    fn line(&self, [from, to]: [Vec2; 2], width: f32, color: Color) {
        (self.plane.canvas).line(
            self.pixel(from),
            self.pixel(to),
            (width * self.plane.scale).max(1.0),
            color,
        );
    }

    fn fill(&self, look: &Look, color: Color) {
        for area in &look.areas {
            let outline: Vec<Vec2> = area.iter().map(|&corner| self.pixel(corner)).collect();
            self.plane.canvas.fan(outline[0], &outline, color);
        }
    }

    /// A band of `width` just inside an edge.
    fn band(&self, [from, to]: [Vec2; 2], width: f32, color: Color) {
        let inwards = (to - from).normalize_or_zero().perp() * width / 2.0;
        self.line([from + inwards, to + inwards], width, color);
    }

    fn ground(&self, look: &Look) {
        self.fill(look, EARTH);
        look.edges
            .iter()
            .for_each(|&edge| self.band(edge, 0.1, shade(EARTH, 1.12)));
        let faces_up = |[from, to]: &&[Vec2; 2]| {
            look.areas.is_empty() || (*to - *from).normalize_or_zero().x > 0.7
        };
        for &edge in look.edges.iter().filter(faces_up) {
            self.band(edge, 0.26, shade(GRASS, 0.7));
            self.band(edge, 0.14, GRASS);
        }
    }

    fn framed(&self, look: &Look, color: Color) {
        self.fill(look, color);
        look.edges
            .iter()
            .for_each(|&edge| self.band(edge, 0.07, shade(color, 0.6)));
    }

    fn boxed(&self, look: &Look) {
        self.fill(look, WOOD);
        let count = look.edges.len();
        for corner in [0, count / 4].into_iter().filter(|_| count >= 4) {
            let brace = [corner, corner + count / 2].map(|corner| look.edges[corner][0] * 0.88);
            self.line(brace, 0.1, shade(WOOD, 0.78));
        }
        look.edges
            .iter()
            .for_each(|&edge| self.band(edge, 0.13, shade(WOOD, 0.78)));
        look.edges
            .iter()
            .for_each(|&edge| self.band(edge, 0.04, shade(WOOD, 0.4)));
    }
}
