//! The network's figures, below and on top of a running game.

use std::time::Duration;

use macroquad::prelude::*;
use samestep::erased::AnySession;
use samestep::{LinkStats, PeerRole, Player, Stats};

use crate::canvas::{Align, Canvas};
use crate::driver::leads_to_keeper;
use crate::hud::BOTTOM_BAR;
use crate::palette;

/// Each column's heading, and where its text is anchored.
const COLUMNS: [(&str, f32, Align); 6] = [
    ("Link to", 14.0, Align::Left),
    ("Role", 150.0, Align::Left),
    ("Path", 230.0, Align::Left),
    ("Round trip", 370.0, Align::Right),
    ("Jitter", 436.0, Align::Right),
    ("Loss", 490.0, Align::Right),
];
const TABLE_WIDTH: f32 = 504.0;
const ROW_HEIGHT: f32 = 22.0;
/// Every player's link, and as many guests' again.
const MAX_ROWS: usize = 14;
/// The figures of a link that has been silent for this long are out of date.
const SILENT_AFTER: Duration = Duration::from_millis(500);

#[derive(Clone, Copy, Default, PartialEq, Eq, PartialOrd, Ord)]
enum Detail {
    Hidden,
    #[default]
    Totals,
    Links,
}

/// Shows the session's figures, with totals turned into rates over the last second.
#[derive(Default)]
pub struct NetworkOverlay {
    detail: Detail,
    sampled: (Duration, Stats),
    rates: [f32; 3],
}

impl NetworkOverlay {
    /// Goes on to more detail, or from the most to none.
    pub fn turn(&mut self) {
        self.detail = match self.detail {
            Detail::Hidden => Detail::Totals,
            Detail::Totals => Detail::Links,
            Detail::Links => Detail::Hidden,
        };
    }

    pub fn draw(
        &mut self,
        session: &AnySession,
        players: &[Player],
        now: Duration,
        canvas: &Canvas,
    ) {
        if self.detail >= Detail::Totals && !crate::hud::is_narrow(canvas) {
            self.draw_totals(&session.stats(), now, canvas);
        }
        if self.detail >= Detail::Links {
            draw_links(&session.links(), players, canvas);
        }
    }

    fn draw_totals(&mut self, stats: &Stats, now: Duration, canvas: &Canvas) {
        let totals = |stats: &Stats| [stats.bytes_sent, stats.bytes_received, stats.rollbacks];
        let seconds = (now - self.sampled.0).as_secs_f32();
        if seconds >= 1.0 {
            let (new, old) = (totals(stats), totals(&self.sampled.1));
            self.rates =
                std::array::from_fn(|index| new[index].saturating_sub(old[index]) as f32 / seconds);
            self.sampled = (now, stats.clone());
        }
        let [sent, received, rollbacks] = self.rates;
        let depth = if rollbacks > 0.0 {
            stats.rollback_depth
        } else {
            0
        };
        let figures = [
            format!("ping {} ms", stats.ping.as_millis()),
            format!("input delay {} ticks", stats.input_delay),
            format!("rollbacks {rollbacks:.0}/s"),
            format!("depth {depth} of {}", stats.prediction_window),
            format!("sent {:.1} kB/s", sent / 1000.0),
            format!("received {:.1} kB/s", received / 1000.0),
        ];
        // In fixed columns, so that a changing figure doesn't move its neighbours.
        let columns = (canvas.area().w / (140.0 * canvas.scale())) as usize;
        for (column, figure) in figures.iter().enumerate().take(columns) {
            let at = vec2(
                (16.0 + 140.0 * column as f32) * canvas.scale(),
                canvas.area().h - 12.0 * canvas.scale(),
            );
            canvas.text(figure, at, 12.0, Align::Left, palette::muted());
        }
    }
}

fn draw_links(links: &[LinkStats], players: &[Player], canvas: &Canvas) {
    let (unit, rows) = (canvas.scale(), links.len().min(MAX_ROWS));
    let size = vec2(TABLE_WIDTH, ROW_HEIGHT * (rows + 1) as f32 + 12.0) * unit;
    let top = canvas.area().h - (BOTTOM_BAR + 8.0) * unit - size.y;
    let area = Rect::new(16.0 * unit, top, size.x, size.y);
    canvas.panel(area, palette::backdrop().with_alpha(0.85));
    let draw_row = |row: usize, cells: [&str; 6], color| {
        for (cell, (_, x, align)) in cells.into_iter().zip(COLUMNS) {
            let at = vec2(x, 6.0 + ROW_HEIGHT * (row as f32 + 0.5)) * unit;
            let cell = canvas.shorten(cell, 13.0, 126.0 * unit);
            canvas.text(&cell, area.point() + at, 13.0, align, color);
        }
    };
    draw_row(0, COLUMNS.map(|(heading, ..)| heading), palette::muted());
    for (row, link) in (1..=rows).zip(links) {
        let player = players
            .iter()
            .find(|player| Some(player.wide_seat) == link.seat);
        let stranger = if leads_to_keeper(link) {
            "The server"
        } else {
            "A guest"
        };
        let role = match link.role {
            _ if leads_to_keeper(link) => "keeping",
            PeerRole::Carried => "carried",
            PeerRole::Joiner => "joining",
            PeerRole::Spectator => "watching",
            _ => "playing",
        };
        let (path, color) = match link.is_relayed {
            _ if link.silence >= SILENT_AFTER => ("silent", palette::warning()),
            true => ("relayed", palette::text()),
            false => ("direct", palette::text()),
        };
        let cells = [
            player.map_or(stranger, |player| &player.name),
            role,
            path,
            &format!("{} ms", link.round_trip.as_millis()),
            &format!("{} ms", link.jitter.as_millis()),
            &format!("{}%", link.loss_percent),
        ];
        draw_row(row, cells, color);
    }
}
