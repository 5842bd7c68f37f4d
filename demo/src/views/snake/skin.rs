//! The markings of snakes and melons, as pictures to lay over their plain colours.

use std::sync::LazyLock;

use macroquad::prelude::*;
use samestep::{MAX_SEATS, WideSeat};
use samestep_app::Fill;

/// The cells along and across a body that a snake's picture covers. It repeats along the body.
pub const PATCH: Vec2 = vec2(2.0, 1.8);
const SIDE: u16 = 128;
const PALE: Color = Color::new(1.0, 0.98, 0.9, 1.0);
const DARKEST: f32 = 0.72;

static SNAKES: LazyLock<[Image; MAX_SEATS]> = LazyLock::new(|| {
    std::array::from_fn(|seat| {
        paint(|uv| {
            let Vec2 {
                x: along,
                y: across,
            } = (uv - vec2(0.0, 0.5)) * PATCH;
            let scales = wave(along * 6.0 + wave(across * 6.0));
            marking(seat, along, across) - 0.2 * scales
        })
    })
});

static MELON: LazyLock<Image> = LazyLock::new(|| {
    paint(|uv| -0.86 * inside(wave(uv.y * 8.0 + wave(uv.x * 6.0) * 0.3) * 0.3 - 0.07))
});

/// Seats that share a colour differ in their markings, as far as those go.
pub fn snake(seat: WideSeat) -> Fill {
    Fill::Picture(&SNAKES[(seat.index() + seat.index() / MAX_SEATS) % MAX_SEATS])
}

pub fn melon() -> Fill {
    Fill::Picture(&MELON)
}

/// `mark` is up to 1 where the skin is pale, and down to -1 where it is dark.
fn paint(mark: impl Fn(Vec2) -> f32) -> Image {
    let mut image = Image::gen_image_color(SIDE, SIDE, BLANK);
    for (x, y) in (0..SIDE).flat_map(|y| (0..SIDE).map(move |x| (x, y))) {
        let mark = mark((vec2(x.into(), y.into()) + 0.5) / f32::from(SIDE)).clamp(-1.0, 1.0);
        let color = if mark > 0.0 {
            PALE.with_alpha(mark)
        } else {
            BLACK.with_alpha(-mark * DARKEST)
        };
        image.set_pixel(x.into(), y.into(), color);
    }
    image
}

/// `along` is in cells from the snout, and `across` in cells from the backbone.
fn marking(seat: usize, along: f32, across: f32) -> f32 {
    let side = across.abs();
    // A pale middle with a dark rim.
    let framed = |far: f32, pale: f32, dark: f32| 2.0 * inside(far - pale) - inside(far - dark);
    let beat = |shift: f32| wave(along * 1.5 + shift);
    match seat {
        // Diamonds
        0 => framed(wave(along) + side * 1.2, 0.26, 0.44),
        // Bands
        1 => framed(wave(along), 0.09, 0.22),
        // A zigzag
        2 => -inside((across - (beat(0.0) - 0.25) * 0.8).abs() - 0.11),
        // Spots
        3 => -inside((beat(f32::from(across > 0.0) * 0.5) / 1.5).hypot(side - 0.17) - 0.14),
        // Racing stripes
        4 => inside(side - 0.06) - inside((side - 0.24).abs() - 0.06),
        // Chevrons
        5 => -inside(wave(along * 2.0 - side * 2.5) / 2.0 - 0.09),
        // Rings
        6 => framed((beat(0.0) / 1.5).hypot(side), 0.12, 0.25),
        // Checks
        _ => 0.9 * inside((beat(0.0) - 0.25) * across * 4.0) - 0.2,
    }
}

/// From 0 at whole numbers up to 0.5 between them.
fn wave(x: f32) -> f32 {
    (x - x.round()).abs()
}

/// 1 where `edge` is negative, 0 where it is positive, and soft in between.
fn inside(edge: f32) -> f32 {
    (0.5 - edge / 0.035).clamp(0.0, 1.0)
}
