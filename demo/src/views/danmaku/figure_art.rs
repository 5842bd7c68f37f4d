//! What monsters, turrets, fighters and markers look like. White pictures are tinted when drawn.

use samestep_games::danmaku::MonsterKind;

use super::art::Facing::{Ahead, Spinning, Up};
use super::art::{Art, INK, PAPER};
use super::shape::{Shape, ball, disc, droplet, star, stroke, symmetric};

const SKIN: u32 = 0xffe3c9;
const GOLD: u32 = 0xffcf4a;

/// Each has the colour of its bullets.
pub fn monster(kind: MonsterKind) -> Art {
    match kind {
        MonsterKind::Spinner => Spinning
            .solid(0xf06aa9, disc(0.72, 0.0, 0.5).around(4))
            .solid(0x7d2455, ball(0.55))
            .flat(PAPER, ball(0.34))
            .flat(INK, ball(0.18)),
        MonsterKind::Lantern => lantern(),
        MonsterKind::Bomber => bomber(),
        MonsterKind::Queen => queen(),
        _ => fairy(),
    }
}

fn eyes(height: f32, apart: f32, radius: f32) -> Shape {
    disc(height, apart, radius).mirrored()
}

/// A figure's skirt, from its neck down to its hem.
fn dress(neck: f32, hem: f32, width: f32) -> Shape {
    symmetric([[neck, 0.0], [hem, width], [hem - 0.12, 0.0]])
}

fn fairy() -> Art {
    let wings = stroke([0.2, 0.5], [0.65, 1.05], 0.38).and(disc(-0.4, 0.85, 0.32));
    Up.blank(0x9bdc28)
        .solid(0xd8f7c0, wings.mirrored())
        .solid(0x7fc21c, dress(0.5, -0.95, 0.65))
        .solid(0x5a9a14, disc(0.48, 0.0, 0.55))
        .flat(SKIN, disc(0.35, 0.0, 0.4))
        .flat(INK, eyes(0.36, 0.17, 0.08))
}

fn lantern() -> Art {
    let caps = stroke([0.9, -0.4], [0.9, 0.4], 0.14).around(2);
    let handle = disc(1.15, 0.0, 0.25).outline(0.09);
    Up.solid(0x1aa7d6, ball(0.95))
        .flat(0x0e6c8f, disc(0.0, -0.45, 1.02).outline(0.06).mirrored())
        .solid(GOLD, caps.and(handle))
        .flat(PAPER, droplet(-0.2, 0.33, 0.6))
        .flat(INK, eyes(-0.15, 0.13, 0.07))
        .glowing(ball(1.05))
}

fn bomber() -> Art {
    let horns = stroke([0.6, 0.55], [1.1, 0.85], 0.14).mirrored();
    Up.blank(0xff5a3c)
        .solid(0xf2d9a0, horns)
        .solid(0xc22f22, star(10, 1.1, 0.92))
        .flat(0x3a1216, ball(0.74))
        .flat(GOLD, stroke([0.1, 0.2], [0.28, 0.45], 0.11).mirrored())
        .flat(GOLD, stroke([-0.35, -0.25], [-0.35, 0.25], 0.06))
}

fn queen() -> Art {
    let crown = [
        [1.3, 0.0],
        [0.95, 0.17],
        [1.2, 0.42],
        [0.7, 0.34],
        [0.7, 0.0],
    ];
    Up.blank(0x9d6bff)
        .flat(0x2c1a5c, star(12, 1.15, 0.92))
        .flat(0x9d6bff, star(12, 1.15, 0.92).outline(0.05))
        .solid(0x7a45e6, dress(0.55, -0.8, 0.68))
        .flat(
            0xe6dcff,
            stroke([0.45, 0.2], [-0.05, 0.36], 0.17).mirrored(),
        )
        .flat(SKIN, disc(0.42, 0.0, 0.32))
        .flat(INK, eyes(0.42, 0.13, 0.055))
        .flat(GOLD, symmetric(crown).and(disc(-0.25, 0.0, 0.1)))
}

pub fn doll() -> Art {
    Up.solid(0x6f8bff, dress(0.6, -1.0, 0.85))
        .flat(PAPER, dress(0.0, -0.7, 0.32))
        .solid(GOLD, disc(0.5, 0.0, 0.58))
        .flat(SKIN, disc(0.38, 0.0, 0.4))
        .flat(INK, eyes(0.4, 0.17, 0.08))
        .flat(0xff4757, eyes(1.05, 0.24, 0.2))
}

pub fn dream_catcher() -> Art {
    let web = star(6, 0.95, 0.4).outline(0.08);
    Spinning
        .solid(0xd9a8ff, ball(1.0).outline(0.22))
        .flat(PAPER, web)
        .flat(0xd9a8ff, disc(1.25, 0.0, 0.15).around(6))
}

/// Dark in the middle, so that the hitbox stands out on it.
pub fn ship() -> Art {
    let hull = [
        [1.5, 0.0],
        [0.2, 0.62],
        [-1.1, 1.15],
        [-0.7, 0.35],
        [-0.9, 0.0],
    ];
    Ahead.solid(PAPER, symmetric(hull)).flat(INK, ball(0.42))
}

pub fn dot() -> Art {
    Up.solid(PAPER, ball(1.0))
}

pub fn halo() -> Art {
    Up.blank(PAPER).glowing(ball(1.3))
}

pub fn reticle() -> Art {
    let ticks = stroke([0.65, 0.0], [1.45, 0.0], 0.1).around(4);
    Up.solid(PAPER, ball(1.0).outline(0.16).and(ticks))
}

pub fn pointer() -> Art {
    Ahead.solid(PAPER, symmetric([[1.2, 0.0], [-0.8, 1.0], [-0.8, 0.0]]))
}
