//! Names, health, lives and gun levels.

use std::f32::consts::FRAC_PI_2;

use macroquad::prelude::*;
use samestep::Seat;
use samestep_app::{Align, Frame};
use samestep_games::shooter::{Power, Ship, Shooter};

use super::objects;
use super::ships::Pose;
use crate::views::palette;
use crate::views::plane::Surface;

pub const DANGER: Color = Color::from_hex(0xff5a4a);
const CARD: Vec2 = vec2(132.0, 42.0);
const GAP: f32 = 6.0;
/// The buttons take the rest of a phone's width.
const CARDS_IN_A_ROW: usize = 2;

/// A bar and a name over each ship. Where names would overlap, only the topmost ship has one.
pub fn draw_tags(poses: &[Pose], plane: Surface<'_>, frame: &Frame<'_, Shooter>) {
    let (canvas, field) = (frame.canvas, plane.rect(frame.view.setup().field()));
    let mut taken: Vec<Rect> = Vec::new();
    for pose in poses.iter().rev() {
        let above = plane.point(pose.position - Vec2::Y * pose.radius * 1.55);
        let name = frame.player(pose.seat).map_or("", |player| &player.name);
        let name = canvas.shorten(name, 12.0, (80.0 * canvas.scale()).max(48.0));
        let (bar, height) = (36.0 * canvas.scale(), 4.0 * canvas.scale());
        let width = canvas.text_width(&name, 12.0).max(bar);
        let left = (above.x - width / 2.0)
            .min(field.right() - width)
            .max(field.x);
        let tag = Rect::new(left, above.y, width, height);
        if taken.iter().any(|other| other.overlaps(&tag)) {
            continue;
        }
        taken.push(tag);
        let middle = tag.center().x;
        draw_health(
            Rect::new(middle - bar / 2.0, above.y - height, bar, height),
            pose.ship,
            frame,
        );
        canvas.label(
            &name,
            vec2(middle, above.y - 14.0 * canvas.scale()),
            12.0,
            palette::TEXT,
        );
    }
}

/// As a phone is held. There is no width to spare then, and the cards go above the field.
fn is_upright(frame: &Frame<'_, Shooter>) -> bool {
    let Rect { w, h, .. } = frame.area;
    h > w || w < 4.0 * CARD.x * frame.canvas.scale()
}

/// The part of the frame's area that leaves a row or a column for the cards. Beside a column the other
/// side loses as much, to keep the field in the middle.
pub fn room_between_cards(frame: &Frame<'_, Shooter>) -> Rect {
    let Rect { x, y, w, h } = frame.area;
    let (column, row) = ((CARD + 2.0 * GAP) * frame.canvas.scale()).into();
    match is_upright(frame) {
        true => Rect::new(x, y + row, w, h - row),
        false => Rect::new(x + column, y, w - 2.0 * column, h),
    }
}

/// One card for each ship, in a column to the left of `field`, which is in pixels. A row has
/// the local ships first.
pub fn draw_cards(field: Rect, frame: &Frame<'_, Shooter>) {
    let (size, gap) = (CARD * frame.canvas.scale(), GAP * frame.canvas.scale());
    let mut ships: Vec<_> = frame.view.newest().ships().collect();
    if is_upright(frame) {
        ships.sort_by_key(|&(seat, _)| !frame.is_local(seat));
        ships.truncate(CARDS_IN_A_ROW);
    }
    let top = field
        .y
        .min(frame.area.bottom() - ships.len() as f32 * (size.y + gap));
    for (index, (seat, ship)) in ships.into_iter().enumerate() {
        let corner = if is_upright(frame) {
            frame.area.point() + gap + Vec2::X * index as f32 * (size.x + gap)
        } else {
            vec2(
                field.x - size.x - 2.0 * gap,
                top + index as f32 * (size.y + gap),
            )
        };
        draw_card(
            Rect::new(corner.x, corner.y, size.x, size.y),
            seat,
            ship,
            frame,
        );
    }
}

fn draw_card(card: Rect, seat: Seat, ship: Ship, frame: &Frame<'_, Shooter>) {
    let (canvas, unit) = (frame.canvas, frame.canvas.scale());
    let at = |x: f32, y: f32| card.point() + vec2(x, y) * unit;
    let write = |text: &str, x, align, color| canvas.text(text, at(x, 15.0), 14.0, align, color);
    canvas.panel(card, palette::PANEL);
    let color = palette::seat(seat);
    if frame.is_local(seat) {
        canvas.panel(card, color.with_alpha(0.3));
    }
    canvas.polygon(at(16.0, 17.0), 3, 10.0 * unit, -FRAC_PI_2, color);
    if ship.lives == 0 || ship.is_away {
        let state = if ship.lives == 0 { "out" } else { "away" };
        write(state, 29.0, Align::Left, palette::MUTED);
    } else {
        write(
            &format!("×{}", ship.lives),
            27.0,
            Align::Left,
            palette::TEXT,
        );
        // Text has a smallest size, so on a small card the bar alone must tell the health.
        let has_room = canvas.text_width("×00 00 000", 14.0) < card.w - 40.0 * unit;
        if has_room {
            write(
                &ship.health.to_string(),
                CARD.x - 8.0,
                Align::Right,
                palette::TEXT,
            );
        }
        let bolt = if has_room { 65.0 } else { 92.0 };
        let gun = if ship.gun_level > 1 {
            objects::color(Power::Gun)
        } else {
            palette::MUTED
        };
        write(&ship.gun_level.to_string(), bolt + 8.0, Align::Left, gun);
        objects::draw_emblem(canvas, Power::Gun, at(bolt, 15.0), 7.0 * unit);
    }
    let bar = at(8.0, 29.0);
    draw_health(
        Rect::new(bar.x, bar.y, card.w - 16.0 * unit, 6.0 * unit),
        ship,
        frame,
    );
}

/// It turns red when the next rock would cost a life.
fn draw_health(bar: Rect, ship: Ship, frame: &Frame<'_, Shooter>) {
    let setup = frame.view.setup();
    let color = if ship.health <= setup.rock_damage {
        DANGER
    } else {
        palette::GOOD
    };
    let share = f32::from(ship.health) / f32::from(setup.health);
    frame.canvas.rect(bar, WHITE.with_alpha(0.18));
    frame
        .canvas
        .rect(Rect::new(bar.x, bar.y, bar.w * share, bar.h), color);
}
