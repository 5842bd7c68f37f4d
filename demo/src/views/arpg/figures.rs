//! The models of heroes, monsters and crystals. Each faces along x in its frame.

use std::f32::consts::{FRAC_PI_2, TAU};

use macroquad::prelude::*;
use samestep_games::arpg::{Gear, Hero};

use super::clay::{Clay, scatter, to};
use super::colors::{self, CRYSTAL, EMBER, IRON, WOOD};
use crate::views::palette::shade;

const SKIN: Color = Color::from_hex(0xf0bf98);
const GOBLIN: Color = Color::from_hex(0x9bd03e);
const OGRE: Color = Color::from_hex(0xb5483c);
const BONE: Color = Color::from_hex(0xefe4c6);
const SIDES: [f32; 2] = [-1.0, 1.0];

/// How a figure holds itself.
#[derive(Clone, Copy)]
pub struct Stance {
    pub frame: Mat4,
    /// How far the legs are apart, from -1 to 1.
    pub stride: f32,
    /// How far along its attack is, from 0 to 1.
    pub attack: Option<f32>,
}

fn pitch(angle: f32) -> Mat4 {
    Mat4::from_rotation_y(angle)
}

fn legs(clay: &mut Clay, stance: Stance, hip: Vec2, thickness: f32, color: Color) {
    for side in SIDES {
        let leg = stance.frame * to(0.0, side * hip.x, hip.y) * pitch(0.8 * side * stance.stride);
        clay.block(
            leg * to(0.0, 0.0, -hip.y / 2.0),
            vec3(thickness, thickness, hip.y),
            color,
        );
        if clay.is_fine() {
            let foot = leg * to(0.3 * thickness, 0.0, 0.3 * thickness - hip.y);
            clay.block(foot, vec3(1.6, 1.1, 0.6) * thickness, shade(color, 0.8));
        }
    }
}

fn eyes(clay: &mut Clay, head: Mat4, place: Vec3, size: f32, color: Color) {
    for side in SIDES {
        let eye = head * to(place.x, side * place.y, place.z);
        clay.glowing(|clay| clay.block(eye, Vec3::splat(size), color));
    }
}

/// The tunic shows the team, the plume the seat, and the metal the grade of what is worn.
pub fn hero(clay: &mut Clay, stance: Stance, hero: &Hero, plume: Color) {
    let (frame, cloth) = (stance.frame, colors::team(hero.team));
    let metal = |gear: Gear, plain| hero.worn[gear as usize].map_or(plain, colors::grade);
    let (plate, blade) = (
        metal(Gear::Armour, shade(IRON, 0.7)),
        metal(Gear::Blade, IRON),
    );
    legs(
        clay,
        stance,
        vec2(0.15, 0.6),
        0.18,
        metal(Gear::Boots, WOOD),
    );
    clay.turned(
        frame,
        &[(0.36, 0.5), (0.25, 0.8), (0.35, 1.2), (0.0, 1.32)],
        cloth,
    );
    let head = frame * to(0.02, 0.0, 1.5);
    clay.ball(head, Vec3::splat(0.25), SKIN);
    clay.turned(
        head * pitch(-0.35),
        &[(0.29, 0.04), (0.22, 0.22), (0.0, 0.33)],
        plate,
    );
    clay.block(
        head * to(-0.12, 0.0, 0.32) * pitch(-0.4),
        vec3(0.46, 0.1, 0.2),
        plume,
    );
    let cape = frame * to(-0.3, 0.0, 1.25) * pitch(0.3 + 0.3 * stance.stride.abs());
    clay.block(
        cape * to(0.0, 0.0, -0.42),
        vec3(0.04, 0.58, 0.85),
        shade(cloth, 0.7),
    );
    let shield = frame
        * to(0.14 + 0.1 * stance.stride, -0.44, 0.9)
        * Mat4::from_rotation_z(-1.0)
        * pitch(FRAC_PI_2);
    clay.turned(shield, &[(0.0, -0.02), (0.32, 0.0), (0.25, 0.06)], plate);
    clay.turned(shield, &[(0.25, 0.06), (0.0, 0.11)], cloth);

    let (sweep, lift) = match stance.attack {
        Some(done) => (1.3 - 2.8 * done, 0.1),
        None => (0.3, 0.55 + 0.25 * stance.stride),
    };
    let arm = frame * to(0.0, 0.38, 1.0) * Mat4::from_rotation_z(sweep);
    clay.block(arm * to(0.18, 0.0, 0.0), vec3(0.42, 0.15, 0.15), SKIN);
    let sword = arm * to(0.42, 0.0, 0.0) * pitch(FRAC_PI_2 - lift);
    clay.prism(sword, 4, &[(0.08, 0.05), (0.09, 0.78), (0.0, 1.0)], blade);
    if clay.is_fine() {
        clay.block(sword * to(0.0, 0.0, 0.05), vec3(0.08, 0.34, 0.06), WOOD);
        eyes(clay, head, vec3(0.21, 0.09, 0.0), 0.06, BLACK);
        for side in SIDES {
            clay.ball(
                frame * to(0.0, side * 0.36, 1.2),
                vec3(0.17, 0.17, 0.13),
                plate,
            );
        }
    }
}

pub fn goblin(clay: &mut Clay, stance: Stance) {
    let frame = stance.frame;
    legs(clay, stance, vec2(0.12, 0.35), 0.13, shade(GOBLIN, 0.8));
    clay.turned(
        frame * pitch(0.15),
        &[(0.3, 0.28), (0.22, 0.7), (0.0, 0.8)],
        shade(WOOD, 0.9),
    );
    let head = frame * to(0.14, 0.0, 0.88);
    clay.ball(head, vec3(0.28, 0.3, 0.25), GOBLIN);
    for side in SIDES {
        let ear = head * to(-0.04, side * 0.22, 0.04) * Mat4::from_rotation_x(-1.25 * side);
        clay.spike(ear, 0.12, 0.42, shade(GOBLIN, 0.9));
    }
    // It draws the spear back, and thrusts at the last moment.
    let thrust = stance
        .attack
        .map_or(0.0, |done| if done < 0.75 { -0.5 * done } else { 0.5 });
    let lift = if stance.attack.is_some() { 0.05 } else { 0.7 };
    let spear = frame * to(0.15 + thrust, 0.3, 0.5) * pitch(FRAC_PI_2 - lift);
    clay.block(spear * to(0.0, 0.0, 0.1), vec3(0.05, 0.05, 0.9), WOOD);
    clay.spike(spear * to(0.0, 0.0, 0.55), 0.09, 0.28, IRON);
    if clay.is_fine() {
        clay.spike(head * to(0.24, 0.0, -0.03) * pitch(1.7), 0.07, 0.2, GOBLIN);
        eyes(clay, head, vec3(0.22, 0.12, 0.08), 0.08, colors::DANGER);
    }
}

pub fn boss(clay: &mut Clay, stance: Stance) {
    let frame = stance.frame;
    legs(clay, stance, vec2(0.42, 0.9), 0.42, shade(OGRE, 0.7));
    clay.turned(frame, &[(0.85, 0.7), (0.72, 1.2)], shade(WOOD, 0.55));
    clay.ball(
        frame * to(0.05, 0.0, 1.75) * pitch(0.25),
        vec3(0.8, 0.95, 0.9),
        OGRE,
    );
    let head = frame * to(0.5, 0.0, 2.62);
    clay.ball(head, vec3(0.46, 0.44, 0.42), shade(OGRE, 1.1));
    eyes(clay, head, vec3(0.37, 0.17, 0.1), 0.13, YELLOW);
    // It raises the club for most of the wind-up, and brings it down at the end.
    let raised = (stance.attack).map_or(0.0, |done| (done / 0.6).min(1.0).min((1.0 - done) * 8.0));
    for side in SIDES {
        let horn = head * to(0.0, side * 0.3, 0.2) * Mat4::from_rotation_x(-0.7 * side);
        clay.spike(horn, 0.17, 0.8, BONE);
        let shoulder = frame * to(0.1, side * 0.98, 2.2);
        clay.ball(shoulder, vec3(0.45, 0.42, 0.36), shade(IRON, 0.4));
        let arm = shoulder * pitch(-0.4 - 0.35 * side * stance.stride - 2.0 * raised);
        clay.block(arm * to(0.0, side * 0.1, -0.6), vec3(0.38, 0.38, 1.1), OGRE);
        if side > 0.0 {
            let club = arm * to(0.0, 0.1, -1.1) * pitch(1.9);
            let profile = [
                (0.0, -0.3),
                (0.11, -0.3),
                (0.14, 0.5),
                (0.36, 1.35),
                (0.0, 1.6),
            ];
            clay.turned(club, &profile, WOOD);
            clay.glowing(|clay| clay.turned(club, &[(0.32, 1.05), (0.37, 1.2)], EMBER));
        }
        if clay.is_fine() {
            clay.spike(
                shoulder * to(0.0, 0.0, 0.25) * Mat4::from_rotation_x(-0.4 * side),
                0.14,
                0.5,
                BONE,
            );
            clay.spike(
                head * to(0.38, side * 0.2, -0.2) * pitch(0.4),
                0.07,
                0.3,
                BONE,
            );
        }
    }
}

/// A cluster that grows outward from its first and largest shard.
pub fn crystals(clay: &mut Clay, frame: Mat4, shards: u8) {
    for index in 0..i32::from(shards) {
        let (lean, size) = match index {
            0 => (0.08, 1.0),
            _ => (
                0.45 + 0.35 * scatter(index, 1),
                0.6 + 0.25 * scatter(index, 2),
            ),
        };
        let shard = frame
            * Mat4::from_rotation_z(index as f32 * 0.382 * TAU)
            * to(0.4 * lean, 0.0, 0.0)
            * pitch(lean)
            * Mat4::from_scale(Vec3::splat(size));
        let sides = if clay.is_fine() { 6 } else { 4 };
        let profile = [(0.14, 0.0), (0.26, 1.0), (0.0, 1.45)];
        clay.glowing(|clay| clay.prism(shard, sides, &profile, shade(CRYSTAL, 0.5 + 0.5 * size)));
    }
}
