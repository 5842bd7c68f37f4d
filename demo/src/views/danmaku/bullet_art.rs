//! What each kind of bullet looks like. Its bright body covers about the circle that hits.

use samestep_games::danmaku::BulletKind;

use super::art::Facing::{Ahead, Spinning, Up};
use super::art::{Art, INK, PAPER};
use super::shape::{Shape, ball, disc, droplet, star, stroke, symmetric};

pub fn bullet(kind: BulletKind) -> Art {
    use BulletKind::*;
    match kind {
        Charm => charm(),
        Star => Spinning.solid(0xffdf3d, star(5, 1.45, 0.72)),
        Bat => bat(),
        Frost => Ahead.solid(0xd6f6ff, diamond(1.8, 0.7)).glowing(ball(1.2)),
        Crystal => crystal(),
        Needle => Ahead.solid(0x9fb4ff, diamond(1.8, 0.7)),
        Orb => orb(),
        Bead => Up.solid(0xff5ce1, ball(0.8).outline(0.55)),
        Flame => flame(0xff5a1f, 0xffd95e),
        Pellet => Spinning.solid(0x5cf2a0, star(4, 1.55, 0.68)),
        Heart => heart(),
        Anchor => anchor(),
        Splash => Ahead
            .solid(0x2f9bff, droplet(0.0, 1.0, -1.8))
            .flat(PAPER, disc(0.35, -0.3, 0.24)),
        Arrow => arrow(),
        Dream => Ahead.solid(0xd9a8ff, ball(1.15).without(disc(-0.75, 0.0, 0.9))),
        GreatStar => Spinning
            .solid(0xffa62b, star(7, 1.4, 0.85))
            .flat(PAPER, star(7, 0.7, 0.42))
            .glowing(ball(1.25)),
        Trail => Spinning.solid(0xffc98a, stroke([0.0, 0.0], [0.85, 0.0], 0.3).around(4)),
        Shell => shell(),
        Shard => Ahead.solid(0x3fe0d0, diamond(1.05, 0.85).outline(0.5)),
        Ghost => ghost(),
        Dart => Ahead
            .solid(0xb6f23c, symmetric([[1.75, 0.0], [-1.5, 1.1], [-0.6, 0.0]]))
            .glowing(ball(1.0)),
        Petal => Ahead.solid(0xff8fc4, disc(0.0, -0.85, 1.7).mirrored()),
        Wisp => flame(0x39d7ff, PAPER),
        Bomb => Spinning
            .solid(0xff4538, star(8, 1.3, 0.95))
            .flat(INK, ball(0.72))
            .flat(0xffd95e, ball(0.32)),
        Shrapnel => Spinning.solid(0xff7a45, star(3, 1.6, 0.8)),
        Pearl => Up
            .solid(0x9d6bff, ball(1.05))
            .flat(PAPER, ball(0.55))
            .glowing(ball(1.2)),
        Rain => Ahead.solid(0x7478e0, droplet(0.0, 1.0, -1.7)),
        Gale => Ahead.solid(0x3ecf8e, stroke([0.7, 0.0], [-0.6, 0.9], 0.42).mirrored()),
        Hail => Spinning.solid(0xb9c6ea, star(6, 1.12, 0.97)),
        Sleet => Ahead.solid(0xa5b0d6, diamond(1.5, 1.1)),
        _ => Ahead
            .solid(PAPER, stroke([-0.7, 0.0], [0.3, 0.0], 0.9))
            .glowing(ball(1.2)),
    }
}

fn diamond(length: f32, width: f32) -> Shape {
    symmetric([[length, 0.0], [0.0, width], [-length, 0.0]])
}

fn flame(color: u32, core: u32) -> Art {
    Ahead
        .blank(color)
        .flat(color, droplet(0.1, 0.95, -1.8))
        .flat(core, droplet(0.2, 0.52, -0.9))
        .glowing(ball(1.0))
}

fn charm() -> Art {
    let (red, paper) = (
        0xff4757,
        [[1.4, 0.0], [1.4, 0.85], [-1.4, 0.85], [-1.4, 0.0]],
    );
    Ahead
        .solid(red, symmetric(paper))
        .flat(PAPER, stroke([-0.75, 0.0], [0.75, 0.0], 0.5))
        .flat(red, ball(0.32))
}

fn bat() -> Art {
    let wing = symmetric([
        [0.3, 0.0],
        [0.9, 1.0],
        [-0.6, 1.8],
        [-0.3, 1.0],
        [-1.0, 0.0],
    ]);
    let ears = stroke([0.3, 0.15], [1.0, 0.3], 0.14).mirrored();
    Ahead
        .solid(0xb45cff, wing.and(ball(0.65)).and(ears))
        .flat(0xffe14d, disc(0.3, 0.24, 0.16).mirrored())
}

fn crystal() -> Art {
    Up.solid(0x6fdcff, star(6, 1.25, 0.75))
        .flat(PAPER, stroke([0.0, 0.0], [0.8, 0.0], 0.07).around(6))
}

fn orb() -> Art {
    Spinning
        .solid(0xe83fc8, ball(1.0))
        .flat(PAPER, ball(0.88).outline(0.07))
        .flat(0x7a1468, disc(0.42, 0.0, 0.26).around(2))
        .glowing(ball(1.0))
}

fn heart() -> Art {
    let point = symmetric([[0.3, 0.0], [0.0, 1.05], [-1.25, 0.0]]);
    Up.solid(0xff3d7f, disc(0.4, 0.52, 0.64).mirrored().and(point))
}

fn anchor() -> Art {
    let flukes = ball(1.1).outline(0.3).without(disc(-1.1, 0.0, 1.7));
    let shank = stroke([-0.8, 0.0], [1.2, 0.0], 0.15);
    let stock = stroke([-0.5, -0.5], [-0.5, 0.5], 0.12);
    let eye = disc(-1.1, 0.0, 0.27).outline(0.16);
    Ahead.solid(0x8cc4ff, flukes.and(shank).and(stock).and(eye))
}

fn arrow() -> Art {
    let head = symmetric([[1.8, 0.0], [0.2, 0.95], [0.4, 0.0]]);
    let feathers = stroke([-0.9, 0.0], [-1.5, 0.5], 0.22).mirrored();
    let shaft = stroke([-1.2, 0.0], [0.6, 0.0], 0.26);
    Ahead.solid(0xf2d9a0, head.and(shaft).and(feathers))
}

fn shell() -> Art {
    let fan = disc(0.1, 0.0, 1.0).and(symmetric([[0.0, 0.0], [-1.15, 0.6], [-1.15, 0.0]]));
    let rib = |y: f32| stroke([-0.8, 0.0], [0.95 - y * y * 0.6, y], 0.06);
    Ahead
        .solid(0x2cc9b9, fan)
        .flat(0x0d5d58, rib(0.0).and(rib(0.4)).and(rib(0.75)).mirrored())
}

fn ghost() -> Art {
    let hem = symmetric([
        [0.3, 0.0],
        [0.3, 1.0],
        [-1.3, 1.0],
        [-0.8, 0.5],
        [-1.3, 0.0],
    ]);
    Up.solid(0xc4f5dc, disc(0.3, 0.0, 1.0).and(hem))
        .flat(INK, disc(0.35, 0.42, 0.24).mirrored())
}
