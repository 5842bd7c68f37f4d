//! The scores of a running round: a card for each player, or the top ten of a crowd.

use std::cmp::Reverse;

use macroquad::prelude::*;
use samestep::{Game, MAX_SEATS, Player};

use super::TIMER_WIDTH;
use crate::window::{Align, Frame, palette};

const TOP: usize = 10;
const LIST_WIDTH: f32 = 200.0;
const ROW: f32 = 22.0;

pub fn draw<G: Game>(frame: &Frame<'_, G>) {
    let mut players: Vec<&Player> = frame.players.iter().collect();
    if usize::from(G::SEATS) <= MAX_SEATS {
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
    let at = vec2(232.0, 30.0) * frame.pen.scale;
    (frame.pen).text(&standing, at, 15.0, Align::Left, palette::MUTED);
}

/// Scores come from the confirmed state, so they never go back.
fn score<G: Game>(player: &Player, frame: &Frame<'_, G>) -> i32 {
    frame.view.confirmed().wide_score(player.wide_seat)
}

fn draw_top<G: Game>(best: &[&Player], frame: &Frame<'_, G>) {
    let (pen, unit) = (frame.pen, frame.pen.scale);
    let size = vec2(LIST_WIDTH, ROW * best.len() as f32 + 12.0) * unit;
    let corner = vec2(frame.area.right() - size.x, frame.area.y) + vec2(-12.0, 12.0) * unit;
    let list = Rect::new(corner.x, corner.y, size.x, size.y);
    pen.panel(list, palette::BACKDROP.with_alpha(0.72));
    for (index, player) in best.iter().enumerate() {
        let at = |x: f32| corner + vec2(x, 6.0 + ROW * (index as f32 + 0.5)) * unit;
        let ink = match player {
            Player { is_local: true, .. } => palette::WARNING,
            Player { is_away: true, .. } => palette::MUTED,
            _ => palette::TEXT,
        };
        let (place, score) = ((index + 1).to_string(), score(player, frame).to_string());
        let name = pen.shorten(&player.name, 14.0, 142.0 * unit - pen.width(&score, 14.0));
        pen.text(&place, at(24.0), 13.0, Align::Right, palette::MUTED);
        (pen.canvas).disc(at(35.0), 4.0 * unit, palette::seat(player.seat));
        pen.text(&name, at(45.0), 14.0, Align::Left, ink);
        pen.text(&score, at(LIST_WIDTH - 10.0), 14.0, Align::Right, ink);
    }
}

fn draw_cards<G: Game>(players: &[&Player], frame: &Frame<'_, G>) {
    let (pen, unit) = (frame.pen, frame.pen.scale);
    let width = ((pen.canvas.area().w - (TIMER_WIDTH + 16.0) * unit) / players.len() as f32)
        .min(210.0 * unit);
    for (index, player) in players.iter().enumerate() {
        let card = Rect::new(
            16.0 * unit + width * index as f32,
            11.0 * unit,
            width - 8.0 * unit,
            38.0 * unit,
        );
        let (alpha, middle) = (if player.is_away { 0.4 } else { 1.0 }, card.center().y);
        if player.is_local {
            pen.panel(
                Rect::new(card.x - 2.0, card.y - 2.0, card.w + 4.0, card.h + 4.0),
                palette::seat(player.seat),
            );
        }
        pen.panel(card, palette::PANEL);
        pen.canvas.disc(
            vec2(card.x + 15.0 * unit, middle),
            6.0 * unit,
            palette::seat(player.seat).with_alpha(alpha),
        );
        let score = score(player, frame).to_string();
        pen.text(
            &score,
            vec2(card.right() - 10.0 * unit, middle),
            20.0,
            Align::Right,
            palette::TEXT.with_alpha(alpha),
        );
        let name = if player.is_away {
            format!("{} (away)", player.name)
        } else {
            player.name.clone()
        };
        let name = pen.shorten(&name, 15.0, card.w - pen.width(&score, 20.0) - 44.0 * unit);
        pen.text(
            &name,
            vec2(card.x + 28.0 * unit, middle),
            15.0,
            Align::Left,
            palette::TEXT.with_alpha(alpha),
        );
    }
}
