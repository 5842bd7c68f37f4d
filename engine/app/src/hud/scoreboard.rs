//! The scores of a running round: a card for each player, or the top ten of a crowd.

use std::cmp::Reverse;

use macroquad::prelude::*;
use samestep::{MAX_SEATS, Player};

use super::TIMER_WIDTH;
use crate::any_scene::AnyFrame;
use crate::canvas::Align;
use crate::palette;

const TOP: usize = 10;
const LIST_WIDTH: f32 = 200.0;
const ROW: f32 = 22.0;
/// A narrower card has no room for a name.
const MIN_CARD_WIDTH: f32 = 128.0;

pub fn draw(seats: usize, frame: &AnyFrame<'_>) {
    let mut players: Vec<&Player> = frame.players.iter().collect();
    if seats <= MAX_SEATS {
        return draw_cards(&players, frame);
    }
    players.sort_by_key(|player| Reverse(score(player, frame)));
    draw_top(&players[..players.len().min(TOP)], frame);
    let own = players.iter().position(|player| player.is_local);
    let (shown, count) = (players.get(own.unwrap_or(0)), players.len());
    draw_cards(shown.copied().as_slice(), frame);
    let standing = match own {
        Some(index) => format!("place {} of {count}", index + 1),
        None => format!("leads {count} players"),
    };
    let at = vec2(232.0, 30.0) * frame.canvas.scale();
    (frame.canvas).text(&standing, at, 15.0, Align::Left, palette::muted());
}

/// Scores come from the confirmed state, so they never go back.
fn score(player: &Player, frame: &AnyFrame<'_>) -> i32 {
    frame.view.score(player.wide_seat)
}

fn draw_top(best: &[&Player], frame: &AnyFrame<'_>) {
    let (canvas, unit) = (frame.canvas, frame.canvas.scale());
    let size = vec2(LIST_WIDTH, ROW * best.len() as f32 + 12.0) * unit;
    // The buttons have the other corner.
    let corner = frame.area.point() + 12.0 * unit;
    let list = Rect::new(corner.x, corner.y, size.x, size.y);
    canvas.panel(list, palette::backdrop().with_alpha(0.72));
    for (index, player) in best.iter().enumerate() {
        let at = |x: f32| corner + vec2(x, 6.0 + ROW * (index as f32 + 0.5)) * unit;
        let ink = match player {
            Player { is_local: true, .. } => palette::warning(),
            Player { is_away: true, .. } => palette::muted(),
            _ => palette::text(),
        };
        let (place, score) = ((index + 1).to_string(), score(player, frame).to_string());
        let name = canvas.shorten(
            &player.name,
            14.0,
            142.0 * unit - canvas.text_width(&score, 14.0),
        );
        canvas.text(&place, at(24.0), 13.0, Align::Right, palette::muted());
        (canvas).disc(at(35.0), 4.0 * unit, palette::seat(player.seat));
        canvas.text(&name, at(45.0), 14.0, Align::Left, ink);
        canvas.text(&score, at(LIST_WIDTH - 10.0), 14.0, Align::Right, ink);
    }
}

/// Two rows of small cards, each with the name in its seat's colour.
fn draw_chips(players: &[&Player], frame: &AnyFrame<'_>) {
    let (canvas, unit, columns) = (
        frame.canvas,
        frame.canvas.scale(),
        players.len().div_ceil(2),
    );
    let width = (canvas.area().w - TIMER_WIDTH * unit) / columns as f32;
    for (index, player) in players.iter().enumerate() {
        let (column, row) = ((index % columns) as f32, (index / columns) as f32);
        let chip = Rect::new(
            4.0 * unit + width * column,
            (3.0 + 28.0 * row) * unit,
            width - 3.0 * unit,
            26.0 * unit,
        );
        let color = palette::seat(player.seat).with_alpha(if player.is_away { 0.4 } else { 1.0 });
        canvas.panel(
            chip,
            if player.is_local {
                palette::shade(color, 0.3)
            } else {
                palette::panel()
            },
        );
        let (score, middle) = (score(player, frame).to_string(), chip.center().y);
        let name = canvas.shorten(
            &player.name,
            14.0,
            chip.w - canvas.text_width(&score, 14.0) - 12.0 * unit,
        );
        canvas.text(
            &name,
            vec2(chip.x + 5.0 * unit, middle),
            14.0,
            Align::Left,
            color,
        );
        canvas.text(
            &score,
            vec2(chip.right() - 4.0 * unit, middle),
            14.0,
            Align::Right,
            palette::text(),
        );
    }
}

fn draw_cards(players: &[&Player], frame: &AnyFrame<'_>) {
    let (canvas, unit) = (frame.canvas, frame.canvas.scale());
    let width =
        ((canvas.area().w - (TIMER_WIDTH + 16.0) * unit) / players.len() as f32).min(210.0 * unit);
    if width < MIN_CARD_WIDTH * unit {
        return draw_chips(players, frame);
    }
    for (index, player) in players.iter().enumerate() {
        let card = Rect::new(
            16.0 * unit + width * index as f32,
            11.0 * unit,
            width - 8.0 * unit,
            38.0 * unit,
        );
        let (alpha, middle) = (if player.is_away { 0.4 } else { 1.0 }, card.center().y);
        if player.is_local {
            canvas.panel(
                Rect::new(card.x - 2.0, card.y - 2.0, card.w + 4.0, card.h + 4.0),
                palette::seat(player.seat),
            );
        }
        canvas.panel(card, palette::panel());
        canvas.disc(
            vec2(card.x + 15.0 * unit, middle),
            6.0 * unit,
            palette::seat(player.seat).with_alpha(alpha),
        );
        let score = score(player, frame).to_string();
        canvas.text(
            &score,
            vec2(card.right() - 10.0 * unit, middle),
            20.0,
            Align::Right,
            palette::text().with_alpha(alpha),
        );
        let name = if player.has_stand_in {
            format!("{} (bot)", player.name)
        } else if player.is_away {
            format!("{} (away)", player.name)
        } else {
            player.name.clone()
        };
        let name = canvas.shorten(
            &name,
            15.0,
            card.w - canvas.text_width(&score, 20.0) - 44.0 * unit,
        );
        canvas.text(
            &name,
            vec2(card.x + 28.0 * unit, middle),
            15.0,
            Align::Left,
            palette::text().with_alpha(alpha),
        );
    }
}
