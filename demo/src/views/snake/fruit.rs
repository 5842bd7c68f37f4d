//! The food on the board.

use macroquad::prelude::*;
use samestep_app::{Canvas, Fill};
use samestep_games::snake::{Food, Fruit};

use super::mesh::{SHADOW, draw_ball, shadow_of};
use super::{centre, skin};
use crate::views::palette;
use crate::views::plane::Surface;

const RIPENING_SECONDS: f32 = 0.25;
const HOVER: f32 = 0.45;
const LEAF: Color = Color::from_hex(0x62c94a);
const STALK: Color = Color::from_hex(0x7a5230);

pub fn color(fruit: Fruit) -> Color {
    Color::from_hex(match fruit {
        Fruit::Lemon => 0xffe23a,
        Fruit::Grapes => 0x9a4fe0,
        Fruit::Melon => 0x8fdc5a,
        _ => 0xf0302f,
    })
}

/// Each piece of food with its size, which swells from 0 to 1 when it appears.
#[derive(Default)]
pub struct FoodSprites(Vec<(Food, f32)>);

impl FoodSprites {
    pub fn follow(&mut self, food: &[Food], seconds: f32) {
        self.0.retain(|(piece, _)| food.contains(piece));
        for &piece in food {
            match self.0.iter_mut().find(|(known, _)| *known == piece) {
                Some((_, size)) => *size = (*size + seconds / RIPENING_SECONDS).min(1.0),
                None => self.0.push((piece, 0.2)),
            }
        }
    }

    pub fn draw_shadows(&self, plane: Surface<'_>) {
        for &(food, size) in &self.0 {
            let below = shadow_of(centre(food.cell).extend(HOVER * 0.6));
            plane.blot(below, 0.52 * size, SHADOW);
        }
    }

    pub fn draw(&self, canvas: &Canvas, clock: f32) {
        for &(food, size) in &self.0 {
            let place = centre(food.cell);
            let phase = clock * 2.0 + place.dot(vec2(1.3, 2.1));
            let frame = Mat4::from_scale_rotation_translation(
                Vec3::splat(size * (2.0 - size)),
                // It sways rather than spins, to keep its best-known side to the camera.
                Quat::from_rotation_z((phase * 0.5).sin() * 0.6),
                place.extend(HOVER + 0.04 * phase.sin()),
            );
            draw_fruit(canvas, food.fruit, frame);
        }
    }
}

fn draw_fruit(canvas: &Canvas, fruit: Fruit, frame: Mat4) {
    let color = color(fruit);
    let ball = |centre, radii, color| draw_ball(canvas, frame, centre, radii, color, Fill::Plain);
    let sprig = |foot: Vec3| {
        ball(foot + Vec3::Z * 0.06, vec3(0.035, 0.035, 0.15), STALK);
        let tilted = frame * Mat4::from_translation(foot) * Mat4::from_rotation_y(-0.5);
        let (centre, radii) = (vec3(0.2, 0.0, 0.07), vec3(0.17, 0.09, 0.025));
        draw_ball(canvas, tilted, centre, radii, LEAF, Fill::Plain);
    };
    match fruit {
        Fruit::Lemon => {
            ball(Vec3::ZERO, vec3(0.38, 0.28, 0.28), color);
            ball(Vec3::ZERO, vec3(0.47, 0.17, 0.17), color);
        }
        Fruit::Grapes => {
            for (row, count) in [3u8, 3, 2, 1].into_iter().enumerate() {
                for grape in 0..count {
                    let x = (f32::from(grape) - f32::from(count - 1) / 2.0) * 0.22;
                    let place = vec3(x, row as f32 * 0.18 - 0.2, 0.1 - x.abs() * 0.4);
                    let shade = 0.85 + 0.15 * ((row + usize::from(grape)) % 3) as f32;
                    ball(place, Vec3::splat(0.14), palette::shade(color, shade));
                }
            }
            sprig(vec3(0.0, -0.3, 0.18));
        }
        Fruit::Melon => {
            let radii = vec3(0.46, 0.38, 0.38);
            ball(Vec3::ZERO, radii, color);
            draw_ball(canvas, frame, Vec3::ZERO, radii, WHITE, skin::melon());
        }
        _ => {
            ball(Vec3::ZERO, vec3(0.36, 0.35, 0.32), color);
            sprig(Vec3::Z * 0.3);
        }
    }
}
