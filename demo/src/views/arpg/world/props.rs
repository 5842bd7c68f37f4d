//! The models of everything that never moves.

use std::f32::consts::{FRAC_PI_2, TAU};

use macroquad::prelude::*;
use samestep_games::arpg::Team;

use crate::views::arpg::bounds::Bounds;
use crate::views::arpg::clay::{Clay, scatter, to};
use crate::views::arpg::colors::{self, IRON, WOOD};
use crate::views::arpg::lightmap::Blocker;
use crate::views::palette::shade;

const MASONRY: Color = Color::from_hex(0xb0a592);
const ROCK: Color = Color::from_hex(0x85858c);
const NEEDLES: Color = Color::from_hex(0x2f6b45);
const BRAZIER_HEIGHT: f32 = 1.0;
/// A fire with a larger radius is a camp fire.
const MAX_BRAZIER_RADIUS: f32 = 0.5;

/// Round ones have their place and radius.
#[derive(Clone, Copy)]
pub enum Prop {
    Wall(Bounds),
    Boulder(Vec2, f32),
    Tree(Vec2, f32),
    Fire(Vec2, f32),
    Mine(Vec2, f32),
    Tent(Vec2, Team),
    Tuft(Vec2),
}

/// The height at which the flames of a fire of this radius start.
pub fn hearth_height(radius: f32) -> f32 {
    if radius > MAX_BRAZIER_RADIUS {
        0.2
    } else {
        BRAZIER_HEIGHT
    }
}

/// A number from 0 to 1 for the `index`th trait of what stands at `place`.
fn quirk(place: Vec2, index: i32) -> f32 {
    scatter(
        (place.x * 31.0) as i32 + 977 * index,
        (place.y * 31.0) as i32,
    )
}

fn standing(place: Vec2, size: f32) -> Mat4 {
    to(place.x, place.y, 0.0)
        * Mat4::from_rotation_z(quirk(place, 0) * TAU)
        * Mat4::from_scale(Vec3::splat(size))
}

impl Prop {
    pub fn model(self, clay: &mut Clay) {
        match self {
            Self::Wall(bounds) => wall(clay, bounds),
            Self::Boulder(place, radius) => boulder(clay, standing(place, radius), ROCK),
            Self::Tree(place, radius) => tree(clay, place, radius),
            Self::Fire(place, radius) if radius > MAX_BRAZIER_RADIUS => camp_fire(clay, place),
            Self::Fire(place, _) => brazier(clay, standing(place, 1.0)),
            Self::Mine(place, radius) => {
                let flat = Mat4::from_scale(vec3(1.1, 1.1, 0.45));
                boulder(clay, standing(place, radius) * flat, shade(ROCK, 0.6));
                // Stumps, which tell a mine that is dug empty from a boulder.
                for index in 0..5 {
                    let spoke =
                        standing(place, radius) * Mat4::from_rotation_z(index as f32 / 5.0 * TAU);
                    let stump = spoke * to(0.6, 0.0, 0.3) * Mat4::from_rotation_y(0.6);
                    clay.glowing(|clay| clay.spike(stump, 0.2, 0.5, shade(colors::CRYSTAL, 0.55)));
                }
            }
            Self::Tent(place, team) => tent(clay, to(place.x, place.y, 0.0), colors::team(team)),
            Self::Tuft(place) => tuft(clay, place),
        }
    }

    pub fn blockers(self) -> Vec<Blocker> {
        let (place, size, balls): (_, _, &[_]) = match self {
            Self::Boulder(place, radius) => (place, radius, &[(0.5, 1.0)]),
            Self::Tree(place, radius) => (place, radius, &[(2.6, 2.1), (4.6, 1.5), (6.4, 0.8)]),
            Self::Tent(place, _) => (place, 1.0, &[(0.4, 1.5), (1.8, 0.7)]),
            Self::Fire(place, radius) | Self::Mine(place, radius) => (place, radius, &[(0.6, 0.9)]),
            Self::Wall(_) | Self::Tuft(_) => return Vec::new(),
        };
        let blocker = |&(height, radius): &(f32, f32)| Blocker {
            centre: place.extend(height * size),
            radius: radius * size,
        };
        balls.iter().map(blocker).collect()
    }
}

/// Courses of stones. From afar, each course is a few long ones.
fn wall(clay: &mut Clay, Bounds { min, max }: Bounds) {
    const COURSES: i32 = 4;
    let size = max - min;
    let along = if size.x > size.y { Vec3::X } else { Vec3::Y };
    let (length, height) = (size.dot(along), size.z / COURSES as f32);
    let stone = length / (length / 1.1).round();
    for course in 0..COURSES {
        let is_top = course == COURSES - 1;
        let stone = if clay.is_fine() || is_top {
            stone
        } else {
            2.0 * stone
        };
        let shift = (course + 1) as f32 % 2.0 * stone / 2.0;
        for index in 0..=(length / stone).ceil() as i32 {
            let [from, end] =
                [index, index + 1].map(|at| (at as f32 * stone - shift).clamp(0.0, length));
            if end - from < 0.05 {
                continue;
            }
            let across = size.with_z(0.0) - along * length;
            let centre = min + across / 2.0 + along * (from + end) / 2.0;
            let rough = quirk(centre.truncate(), course);
            let extra = if is_top { 0.22 * rough } else { 0.0 };
            clay.block(
                Mat4::from_translation(centre.with_z((course as f32 + 0.5) * height + extra / 2.0)),
                along * (end - from) + across * (1.0 + 0.1 * rough) + Vec3::Z * (height + extra),
                shade(MASONRY, 0.76 + 0.24 * quirk(centre.truncate(), course + 9)),
            );
        }
    }
}

fn boulder(clay: &mut Clay, frame: Mat4, color: Color) {
    let lean = Mat4::from_cols(Vec4::X, Vec4::Y, vec4(0.14, 0.05, 1.0, 0.0), Vec4::W);
    let profile = [(0.92, 0.0), (1.05, 0.45), (0.62, 1.1), (0.0, 1.25)];
    clay.prism(frame * lean, 6, &profile, color);
    for (x, y) in [(0.85, 0.4), (-0.5, 0.8)] {
        if clay.is_fine() {
            let profile = [(0.34, 0.0), (0.28, 0.28), (0.0, 0.38)];
            clay.prism(frame * to(x, y, 0.0), 5, &profile, shade(color, 0.88));
        }
    }
}

fn tree(clay: &mut Clay, place: Vec2, radius: f32) {
    let frame = standing(place, 2.0 * radius);
    let tint = Color::from_vec(NEEDLES.to_vec() + vec4(0.13, 0.06, -0.04, 0.0) * quirk(place, 1));
    clay.turned(frame, &[(0.4, 0.0), (0.24, 0.3), (0.2, 1.0)], WOOD);
    for (tier, (radius, foot, top)) in [(1.2, 0.85, 2.4), (0.95, 1.7, 3.1), (0.62, 2.5, 3.9)]
        .into_iter()
        .enumerate()
    {
        let twist = Mat4::from_rotation_z(tier as f32);
        clay.turned(
            frame * twist,
            &[(radius, foot), (0.0, top)],
            shade(tint, 0.84 + 0.1 * tier as f32),
        );
    }
}

fn brazier(clay: &mut Clay, frame: Mat4) {
    let top = BRAZIER_HEIGHT;
    clay.turned(
        frame,
        &[(0.4, 0.0), (0.36, 0.15), (0.18, 0.25), (0.16, 0.65)],
        MASONRY,
    );
    clay.turned(
        frame,
        &[(0.16, 0.65), (0.45, top), (0.36, top)],
        shade(IRON, 0.35),
    );
    clay.glowing(|clay| clay.turned(frame, &[(0.36, top), (0.0, top + 0.08)], colors::EMBER));
}

fn camp_fire(clay: &mut Clay, place: Vec2) {
    let frame = standing(place, 1.0);
    for index in 0..8 {
        let spoke = frame * Mat4::from_rotation_z(index as f32 / 8.0 * TAU);
        let profile = [(0.22, 0.0), (0.17, 0.18), (0.0, 0.24)];
        clay.prism(spoke * to(0.56, 0.0, 0.0), 5, &profile, shade(ROCK, 0.7));
        if clay.is_fine() && index % 2 == 0 {
            let log = spoke * to(0.2, 0.0, 0.22) * Mat4::from_rotation_y(0.8);
            clay.block(log, vec3(0.6, 0.12, 0.12), shade(WOOD, 0.6));
        }
    }
    clay.glowing(|clay| clay.turned(frame, &[(0.42, 0.02), (0.0, 0.15)], colors::EMBER));
}

fn tent(clay: &mut Clay, frame: Mat4, color: Color) {
    let cloth = Color::from_hex(0xd9cdb2);
    clay.turned(frame, &[(1.5, 0.0), (1.35, 0.9)], cloth);
    clay.turned(frame, &[(1.6, 0.85), (0.75, 1.5)], color);
    clay.turned(frame, &[(0.75, 1.5), (0.0, 2.5)], cloth);
    clay.block(frame * to(0.0, 0.0, 2.9), vec3(0.06, 0.06, 1.1), WOOD);
    clay.block(frame * to(0.38, 0.0, 3.2), vec3(0.7, 0.04, 0.45), color);
    clay.block(
        frame * to(0.0, 1.32, 0.38),
        vec3(0.6, 0.16, 0.76),
        shade(WOOD, 0.3),
    );
}

fn tuft(clay: &mut Clay, place: Vec2) {
    let frame = standing(place, 0.7 + 0.6 * quirk(place, 1));
    let green = shade(Color::from_hex(0x74a04a), 0.75 + 0.25 * quirk(place, 2));
    for blade in 0..if clay.is_fine() { 4 } else { 2 } {
        let lean =
            Mat4::from_rotation_z(blade as f32 * (FRAC_PI_2 + 0.9)) * Mat4::from_rotation_y(0.45);
        clay.prism(frame * lean, 3, &[(0.06, 0.0), (0.0, 0.4)], green);
    }
    if quirk(place, 3) < 0.2 {
        let petals = [0xf3e9c8, 0xe9c84a, 0xd98ac2][(quirk(place, 4) * 3.0) as usize];
        clay.spike(
            frame * to(0.0, 0.0, 0.34),
            0.09,
            0.06,
            Color::from_hex(petals),
        );
    }
}
