//! The strip below the arena: each local player's health and weapon, and the number of bullets.

use macroquad::prelude::*;
use samestep::Seat;
use samestep_app::{Align, Canvas, Frame};
use samestep_games::danmaku::{Danmaku, Fighter};

use super::cast::health_color;
use super::sprites::{Batch, Sprite};
use super::stage::{draw_gauge, seconds, weapon_name};
use crate::views::palette;
use crate::views::plane::Plane;

/// In units of layout, like all lengths here.
const HEIGHT: f32 = 40.0;
const CARD_WIDTH: f32 = 440.0;
/// Text stops shrinking here, so the cards around it must too.
const MIN_SCALE: f32 = 0.5;

/// In pixels.
pub fn height(canvas: &Canvas) -> f32 {
    HEIGHT * canvas.scale().max(MIN_SCALE)
}

pub fn draw(frame: &Frame<'_, Danmaku>, strip: Rect, batch: &mut Batch) {
    let (canvas, game) = (frame.canvas, frame.view.newest());
    canvas.rect(strip, palette::BACKDROP);
    let locals = frame.players.iter().filter(|player| player.is_local);
    let scale = strip.h / HEIGHT;
    let left = -(locals.clone().count() as f32) * CARD_WIDTH / 2.0;
    for (index, player) in locals.enumerate() {
        let card = Plane::centred(vec2(-left - index as f32 * CARD_WIDTH, -2.0), scale, strip);
        if let Some(fighter) = game.fighter(player.seat) {
            draw_card(frame, player.seat, fighter, card, batch);
        }
    }
    let count = format!("{} bullets", game.bullet_count());
    let corner = vec2(strip.right() - 16.0 * canvas.scale(), strip.center().y);
    if corner.x - canvas.text_width(&count, 13.0) > strip.center().x - left * scale {
        canvas.text(&count, corner, 13.0, Align::Right, palette::MUTED);
    }
}

/// The origin of `card` is the middle of its left edge.
fn draw_card(
    frame: &Frame<'_, Danmaku>,
    seat: Seat,
    fighter: &Fighter,
    card: Plane,
    batch: &mut Batch,
) {
    let (canvas, setup) = (frame.canvas, frame.view.setup());
    let band = |x: f32, width: f32, height: f32| {
        let corner = card.point(vec2(x, -height / 2.0));
        Rect::new(corner.x, corner.y, width * card.scale, height * card.scale)
    };
    let write = |text: &str, x: f32, align, color| {
        canvas.text(text, card.point(Vec2::X * x), 16.0, align, color)
    };
    canvas.panel(band(5.0, CARD_WIDTH - 10.0, 32.0), palette::PANEL);
    batch.layer(card.on(canvas), |layer| {
        layer.upright(Sprite::SHIP, vec2(26.0, 1.5), 8.0, palette::seat(seat));
        if fighter.is_knocked_out() {
            let news = format!(
                "Knocked out. Back in {:.1} s",
                seconds(fighter.respawn_ticks)
            );
            return write(&news, 46.0, Align::Left, palette::WARNING);
        }
        let health = f32::from(fighter.health) / f32::from(setup.health);
        draw_gauge(
            canvas,
            band(46.0, 104.0, 10.0),
            health,
            health_color(health),
        );
        write(
            &fighter.health.to_string(),
            157.0,
            Align::Left,
            palette::TEXT,
        );
        if frame.view.newest().is_too_full_to_fire() {
            return write(
                "Arena too full to fire",
                212.0,
                Align::Left,
                palette::WARNING,
            );
        }
        let icon = Sprite::weapon(fighter.weapon);
        layer.upright(icon, Vec2::X * 222.0, 8.0, WHITE);
        write(
            &weapon_name(fighter.weapon),
            242.0,
            Align::Left,
            palette::TEXT,
        );
        let ammo = fighter
            .weapon
            .map_or("∞".to_owned(), |_| fighter.ammo.to_string());
        write(
            &ammo,
            CARD_WIDTH - 16.0,
            Align::Right,
            palette::shade(icon.color(), 1.3),
        );
    });
}
