//! Small pictures. Each fills a circle of `size` pixels' radius around `at`.

use macroquad::prelude::*;
use samestep_app::Canvas;
use samestep_games::arpg::{Gear, Item, Skill};

use crate::views::arpg::colors::{self, CRYSTAL, WOOD};
use crate::views::palette::shade;

/// Draws in the square from (-1, -1) to (1, 1).
struct Sketch<'a>(&'a Canvas, Vec2, f32);

impl Sketch<'_> {
    fn point(&self, point: (f32, f32)) -> Vec2 {
        self.1 + Vec2::from(point) * self.2
    }

    /// All of the outline is in plain sight of its first point.
    fn shape<const N: usize>(&self, outline: [(f32, f32); N], color: Color) {
        let outline = outline.map(|point| self.point(point));
        self.0.fan(outline[0], &outline, color);
    }

    fn line(&self, from: (f32, f32), to: (f32, f32), width: f32, color: Color) {
        (self.0).line(self.point(from), self.point(to), width * self.2, color);
    }

    fn disc(&self, centre: (f32, f32), radius: f32, color: Color) {
        self.0.disc(self.point(centre), radius * self.2, color);
    }
}

pub fn bar(canvas: &Canvas, area: Rect, share: f32, color: Color) {
    canvas.border(area, (area.h / 6.0).clamp(1.0, 2.0), BLACK.with_alpha(0.8));
    canvas.rect(area, Color::new(0.08, 0.09, 0.12, 0.8));
    canvas.rect(
        Rect {
            w: area.w * share.clamp(0.0, 1.0),
            ..area
        },
        color,
    );
}

pub fn crystal(canvas: &Canvas, at: Vec2, size: f32) {
    let sketch = Sketch(canvas, at, size);
    sketch.shape([(0.0, -1.0), (0.6, -0.25), (0.0, 1.0)], shade(CRYSTAL, 0.7));
    sketch.shape([(0.0, -1.0), (-0.6, -0.25), (0.0, 1.0)], CRYSTAL);
    sketch.shape(
        [(0.0, -1.0), (-0.6, -0.25), (0.0, -0.1)],
        shade(CRYSTAL, 1.6),
    );
}

pub fn gear(canvas: &Canvas, gear: Gear, at: Vec2, size: f32, color: Color) {
    let (sketch, dark) = (Sketch(canvas, at, size), shade(color, 0.7));
    match gear {
        Gear::Blade => {
            sketch.shape(
                [(0.9, -0.9), (0.45, -0.8), (-0.5, 0.2), (-0.35, 0.35)],
                color,
            );
            sketch.shape(
                [(0.9, -0.9), (0.8, -0.45), (-0.2, 0.5), (-0.35, 0.35)],
                dark,
            );
            sketch.line((-0.35, 0.35), (-0.82, 0.82), 0.22, WOOD.with_alpha(color.a));
            sketch.line((-0.7, 0.0), (0.0, 0.7), 0.18, color);
        }
        Gear::Armour => {
            for (side, color) in [(-1.0, color), (1.0, dark)] {
                let half = [
                    (0.0, -0.1),
                    (0.0, -0.5),
                    (0.35, -0.8),
                    (0.95, -0.55),
                    (0.85, -0.05),
                    (0.55, -0.1),
                    (0.55, 0.75),
                    (0.0, 0.9),
                ];
                sketch.shape(half.map(|(x, y)| (side * x, y)), color);
            }
        }
        Gear::Boots => {
            sketch.shape(
                [
                    (-0.6, 0.65),
                    (-0.55, -0.7),
                    (0.15, -0.7),
                    (0.15, 0.1),
                    (0.8, 0.35),
                    (0.85, 0.65),
                ],
                color,
            );
            sketch.line((-0.68, -0.7), (0.28, -0.7), 0.28, dark);
            sketch.line((-0.62, 0.72), (0.88, 0.72), 0.18, dark);
        }
    }
}

pub fn item(canvas: &Canvas, item: Item, at: Vec2, size: f32) {
    let sketch = Sketch(canvas, at, size);
    match item {
        Item::Equipment(kind, grade) => gear(canvas, kind, at, size, colors::grade(grade)),
        Item::Bread => {
            let crust = Color::from_hex(0xd99a4e);
            for step in -2..=2 {
                sketch.disc((0.22 * step as f32, -0.1 * step as f32), 0.48, crust);
            }
            for x in [-0.4, 0.0, 0.4] {
                sketch.line(
                    (x - 0.14, -0.45 * x - 0.32),
                    (x + 0.08, -0.45 * x + 0.08),
                    0.12,
                    shade(crust, 1.6),
                );
            }
        }
        _ => {
            let glass = Color::from_hex(0xcfe3ee);
            sketch.line((0.0, -0.75), (0.0, 0.0), 0.42, glass);
            sketch.disc((0.0, 0.28), 0.68, glass);
            sketch.disc((0.0, 0.3), 0.56, Color::from_hex(0xe8365a));
            sketch.disc((-0.22, 0.1), 0.13, WHITE);
            sketch.line((0.0, -0.98), (0.0, -0.7), 0.32, WOOD);
        }
    }
}

pub fn skill(canvas: &Canvas, skill: Skill, at: Vec2, size: f32) {
    let sketch = Sketch(canvas, at, size);
    match skill {
        Skill::Whirl => {
            for step in 0..36 {
                let point = |along: i32| {
                    let angle = (step / 12) as f32 * 2.094 + along as f32 * 0.19;
                    (Vec2::from_angle(angle) * (0.2 + 0.062 * along as f32)).into()
                };
                let along = step % 12;
                let width = 0.3 * (0.25 * (along + 1) as f32).sin();
                sketch.line(
                    point(along),
                    point(along + 1),
                    width,
                    shade(colors::EMBER, 1.5),
                );
            }
        }
        Skill::Lightning => {
            let bolt = [
                (0.0, 0.0),
                (0.1, -0.2),
                (0.45, -1.0),
                (-0.6, 0.2),
                (-0.1, 0.2),
                (-0.45, 1.0),
                (0.6, -0.2),
                (0.1, -0.2),
            ];
            sketch.shape(bolt, colors::LIGHTNING);
        }
        Skill::Smoke => {
            for (centre, radius, light) in [
                ((0.48, 0.2), 0.45, 0.8),
                ((-0.48, 0.22), 0.44, 0.9),
                ((0.0, 0.3), 0.45, 0.9),
                ((-0.02, -0.2), 0.55, 1.2),
            ] {
                sketch.disc(centre, radius, shade(colors::SMOKE, light));
            }
        }
    }
}

pub fn bag(canvas: &Canvas, at: Vec2, size: f32) {
    let (sketch, leather) = (Sketch(canvas, at, size), shade(WOOD, 1.25));
    sketch.disc((0.0, 0.25), 0.7, leather);
    sketch.shape(
        [(0.0, -0.1), (-0.5, -0.85), (0.0, -0.72), (0.5, -0.85)],
        leather,
    );
    sketch.line((-0.32, -0.42), (0.32, -0.42), 0.16, shade(YELLOW, 0.9));
}

pub fn name(item: Item) -> String {
    match item {
        Item::Equipment(gear, grade) => format!("{grade:?} {}", format!("{gear:?}").to_lowercase()),
        supply => format!("{supply:?}"),
    }
}
