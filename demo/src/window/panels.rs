//! The table in the middle of the window: the lobby, and a round's results.

use macroquad::prelude::*;
use samestep::{Game, Outcome, Player};

use super::{Align, Pen, palette};

const WIDTH: f32 = 680.0;
const ROW: f32 = 42.0;
const LINE: f32 = 26.0;

pub struct Table<'a> {
    pub heading: &'a str,
    pub players: &'a [Player],
    /// The round that has just ended. Its scores rank the players.
    pub outcome: Option<&'a Outcome>,
    /// Whether another round can follow, so that it matters who is ready.
    pub shows_readiness: bool,
    pub notes: &'a [(String, Color)],
}

/// Who won, in words.
pub fn verdict(players: &[Player], outcome: &Outcome) -> String {
    let best = outcome.scores.iter().max().copied().flatten();
    let winners: Vec<&Player> = players
        .iter()
        .filter(|player| outcome.scores[player.seat] == best)
        .collect();
    match winners[..] {
        _ if outcome.scores.iter().flatten().count() < 2 => "Round over".to_owned(),
        [winner] => format!("{} wins", winner.name),
        [] => "Round over".to_owned(),
        _ => "A draw".to_owned(),
    }
}

impl Table<'_> {
    pub fn draw<G: Game>(&self, pen: &Pen) {
        let unit = pen.scale;
        let size = vec2(
            WIDTH,
            112.0 + ROW * self.players.len() as f32 + LINE * self.notes.len() as f32,
        ) * unit;
        let area = Rect::new(
            (pen.canvas.area().w - size.x) / 2.0,
            (pen.canvas.area().h - size.y) / 2.0,
            size.x,
            size.y,
        );
        let (centre, inner_width) = (area.center().x, area.w - 48.0 * unit);
        pen.canvas
            .rect(pen.canvas.area(), palette::BACKDROP.with_alpha(0.55));
        pen.panel(
            Rect::new(area.x - 1.0, area.y - 1.0, area.w + 2.0, area.h + 2.0),
            palette::shade(palette::PANEL, 1.2),
        );
        pen.panel(area, palette::PANEL);
        pen.text(
            &pen.shorten(self.heading, 32.0, inner_width),
            vec2(centre, area.y + 44.0 * unit),
            32.0,
            Align::Centre,
            palette::TEXT,
        );

        let mut players: Vec<&Player> = self.players.iter().collect();
        players.sort_by_key(|player| std::cmp::Reverse(self.score(player)));
        let mut y = area.y + 80.0 * unit;
        for player in players {
            self.draw_row::<G>(
                player,
                Rect::new(area.x + 24.0 * unit, y, inner_width, (ROW - 6.0) * unit),
                pen,
            );
            y += ROW * unit;
        }
        for (index, (note, color)) in self.notes.iter().enumerate() {
            let at = vec2(centre, y + (20.0 + LINE * index as f32) * unit);
            pen.text(
                &pen.shorten(note, 16.0, inner_width),
                at,
                16.0,
                Align::Centre,
                *color,
            );
        }
    }

    fn score(&self, player: &Player) -> Option<i32> {
        self.outcome?.scores[player.seat]
    }

    fn draw_row<G: Game>(&self, player: &Player, row: Rect, pen: &Pen) {
        let column = |x: f32| vec2(row.x + x * pen.scale, row.center().y);
        pen.panel(
            row,
            if player.is_local {
                palette::shade(palette::seat(player.seat), 0.3)
            } else {
                palette::BACKDROP
            },
        );
        pen.canvas
            .disc(column(20.0), 7.0 * pen.scale, palette::seat(player.seat));
        pen.text(
            &pen.shorten(&player.name, 18.0, 220.0 * pen.scale),
            column(38.0),
            18.0,
            Align::Left,
            palette::TEXT,
        );
        if let Some(pick) = G::PICKS.get(usize::from(player.pick)) {
            let (text, color) = if player.is_local && self.shows_readiness {
                (format!("‹ {pick} ›"), palette::TEXT)
            } else {
                (pick.to_string(), palette::MUTED)
            };
            pen.text(&text, column(320.0), 16.0, Align::Centre, color);
        }
        if let Some(ping) = player.ping {
            pen.text(
                &format!("{} ms", ping.as_millis()),
                column(430.0),
                14.0,
                Align::Right,
                palette::MUTED,
            );
        }
        let status = match player {
            Player { is_away: true, .. } => Some(("away", palette::WARNING)),
            Player { is_bot: true, .. } => Some(("bot", palette::MUTED)),
            _ if !self.shows_readiness => None,
            Player { is_ready: true, .. } => Some(("ready", palette::GOOD)),
            _ => Some(("not ready", palette::WARNING)),
        };
        if let Some((status, color)) = status {
            pen.text(
                status,
                column(if self.outcome.is_some() { 530.0 } else { 616.0 }),
                16.0,
                Align::Right,
                color,
            );
        }
        if let Some(score) = self.score(player) {
            pen.text(
                &score.to_string(),
                column(616.0),
                22.0,
                Align::Right,
                palette::TEXT,
            );
        }
    }
}
