//! Every picture in one texture, so that thousands of sprites take a few draw calls.

use std::sync::LazyLock;

use macroquad::prelude::*;
use samestep_app::Fill;
use samestep_games::danmaku::{BulletKind, MonsterKind, Weapon};

use super::art::{Art, Facing, SPAN};
use super::{bullet_art, figure_art};
use crate::views::plane::{Plane, Surface};

/// A picture's sizes in pixels, each with its place in the picture's block. macroquad has no
/// mipmaps, and a large picture drawn small would shimmer.
const LEVELS: [(usize, [usize; 2]); 4] = [
    (128, [0, 0]),
    (64, [128, 0]),
    (32, [128, 64]),
    (16, [160, 96]),
];
const BLOCK: [usize; 2] = [192, 128];
const COLUMNS: usize = 8;

const FIGURES: [fn() -> Art; 7] = {
    use figure_art::*;
    [doll, dream_catcher, ship, dot, halo, reticle, pointer]
};

/// Painted once, since each round has a new scene.
static ATLAS: LazyLock<Atlas> = LazyLock::new(Atlas::paint);

/// A picture's place in the atlas: the figures, then the monsters, then the bullets.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Sprite(usize);

impl Sprite {
    pub const DOLL: Self = Self(0);
    pub const DREAM_CATCHER: Self = Self(1);
    pub const SHIP: Self = Self(2);
    pub const DOT: Self = Self(3);
    pub const HALO: Self = Self(4);
    pub const RETICLE: Self = Self(5);
    pub const POINTER: Self = Self(6);

    pub fn monster(kind: MonsterKind) -> Self {
        Self(FIGURES.len() + kind as usize)
    }

    pub fn bullet(kind: BulletKind) -> Self {
        Self(FIGURES.len() + MonsterKind::ALL.len() + kind as usize)
    }

    /// What stands for a weapon, or for the basic shot.
    pub fn weapon(weapon: Option<Weapon>) -> Self {
        Self::bullet(match weapon {
            Some(Weapon::DollPair) => return Self::DOLL,
            Some(Weapon::DreamCatcher) => return Self::DREAM_CATCHER,
            Some(Weapon::CharmRifle) => BulletKind::Charm,
            Some(Weapon::StarMachineGun) => BulletKind::Star,
            Some(Weapon::BatSwarm) => BulletKind::Bat,
            Some(Weapon::IceRail) => BulletKind::Crystal,
            Some(Weapon::OrbLauncher) => BulletKind::Orb,
            Some(Weapon::Flamethrower) => BulletKind::Flame,
            Some(Weapon::StarShotgun) => BulletKind::Pellet,
            Some(Weapon::HeartbeatSniper) => BulletKind::Heart,
            Some(Weapon::AnchorLauncher) => BulletKind::Anchor,
            Some(Weapon::BackwardArrows) => BulletKind::Arrow,
            Some(Weapon::SevenStars) => BulletKind::GreatStar,
            Some(Weapon::ShellSplitter) => BulletKind::Shell,
            Some(Weapon::GhostRing) => BulletKind::Ghost,
            _ => BulletKind::Shot,
        })
    }

    pub fn color(self) -> Color {
        ATLAS.looks[self.0].0
    }

    /// The direction to draw it in, if it moves at `velocity` and would have spun by `spin` radians.
    pub fn heading(self, velocity: Vec2, spin: f32) -> Vec2 {
        match ATLAS.looks[self.0].1 {
            Facing::Up => Vec2::NEG_Y,
            Facing::Ahead => velocity.normalize_or(Vec2::NEG_Y),
            Facing::Spinning => Vec2::from_angle(spin),
        }
    }

    fn corner(self, level: usize) -> [usize; 2] {
        let [x, y] = LEVELS[level].1;
        [
            self.0 % COLUMNS * BLOCK[0] + x,
            self.0 / COLUMNS * BLOCK[1] + y,
        ]
    }
}

struct Atlas {
    image: Image,
    looks: Vec<(Color, Facing)>,
}

fn pictures() -> impl Iterator<Item = Art> {
    let monsters = MonsterKind::ALL.iter().copied().map(figure_art::monster);
    let bullets = BulletKind::ALL.iter().copied().map(bullet_art::bullet);
    FIGURES
        .iter()
        .map(|art| art())
        .chain(monsters)
        .chain(bullets)
}

impl Atlas {
    fn paint() -> Self {
        let looks: Vec<_> = pictures().map(|art| (art.color, art.facing)).collect();
        let (width, height) = (COLUMNS * BLOCK[0], looks.len().div_ceil(COLUMNS) * BLOCK[1]);
        let mut image = Image {
            bytes: vec![0; width * height * 4],
            width: width as u16,
            height: height as u16,
        };
        for (index, art) in pictures().enumerate() {
            let mut pixels = art.paint(LEVELS[0].0);
            for (level, &(size, _)) in LEVELS.iter().enumerate() {
                let [left, top] = Sprite(index).corner(level);
                for (at, pixel) in pixels.iter().enumerate().filter(|(_, pixel)| pixel.w > 0.0) {
                    let color = Color::from_vec((pixel.truncate() / pixel.w).extend(pixel.w));
                    image.set_pixel((left + at % size) as u32, (top + at / size) as u32, color);
                }
                pixels = halve(&pixels, size);
            }
        }
        Self { image, looks }
    }
}

fn halve(pixels: &[Vec4], size: usize) -> Vec<Vec4> {
    let mut halved = vec![Vec4::ZERO; pixels.len() / 4];
    for (at, pixel) in pixels.iter().enumerate() {
        halved[at / size / 2 * (size / 2) + at % size / 2] += *pixel / 4.0;
    }
    halved
}

/// Collects sprites, and draws them in the order given.
#[derive(Default)]
pub struct Batch {
    quads: Vec<[Vertex; 4]>,
}

impl Batch {
    /// Draws all that `fill` stamps on `plane`, on top of anything else that it draws.
    pub fn layer(&mut self, plane: Surface<'_>, fill: impl FnOnce(&mut Layer<'_>)) {
        fill(&mut Layer {
            quads: &mut self.quads,
            plane: *plane,
            density: plane.canvas.density(),
        });
        plane.canvas.quads(Fill::Picture(&ATLAS.image), &self.quads);
        self.quads.clear();
    }
}

pub struct Layer<'a> {
    quads: &'a mut Vec<[Vertex; 4]>,
    plane: Plane,
    density: f32,
}

impl Layer<'_> {
    /// `heading` is 1 long.
    pub fn stamp(&mut self, sprite: Sprite, at: Vec2, radius: f32, heading: Vec2, tint: Color) {
        let (centre, reach) = (self.plane.point(at), radius * SPAN * self.plane.scale);
        let pixels = (2.0 * reach * self.density) as usize;
        let level = LEVELS
            .iter()
            .rposition(|(size, _)| *size >= pixels)
            .unwrap_or(0);
        let ([left, top], size) = (sprite.corner(level), LEVELS[level].0 as f32);
        let atlas = vec2(ATLAS.image.width.into(), ATLAS.image.height.into());
        let (middle, half) = (
            (vec2(left as f32, top as f32) + size / 2.0) / atlas,
            size / 2.0 / atlas,
        );
        let (forward, color) = (heading * reach, tint.into());
        let vertex = |x: f32, y: f32| Vertex {
            position: (centre + forward.rotate(vec2(x, y))).extend(0.0),
            uv: middle + half * vec2(x, y),
            color,
            normal: Vec4::ZERO,
        };
        self.quads.push([
            vertex(-1.0, -1.0),
            vertex(1.0, -1.0),
            vertex(1.0, 1.0),
            vertex(-1.0, 1.0),
        ]);
    }

    pub fn upright(&mut self, sprite: Sprite, at: Vec2, radius: f32, tint: Color) {
        self.stamp(sprite, at, radius, Vec2::NEG_Y, tint);
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn every_picture_is_visible_unlike_the_others_and_clear_of_its_border() {
        const SIZE: usize = 64;
        let painted: Vec<_> = pictures().map(|art| art.paint(SIZE)).collect();
        for (index, pixels) in painted.iter().enumerate() {
            assert!(pixels.iter().any(|pixel| pixel.w > 0.5), "{index}");
            assert!(!painted[..index].contains(pixels), "{index}");
            let mut border = (0..SIZE).flat_map(|n| [n, n * SIZE]);
            let is_clear = |at: usize| pixels[at].w + pixels[SIZE * SIZE - 1 - at].w < 0.1;
            assert!(border.all(is_clear), "{index}");
        }
    }

    #[test]
    fn every_weapon_has_its_own_icon() {
        let mut seen = vec![Sprite::weapon(None)];
        for icon in Weapon::ALL
            .iter()
            .map(|&weapon| Sprite::weapon(Some(weapon)))
        {
            assert!(!seen.contains(&icon));
            seen.push(icon);
        }
    }
}
