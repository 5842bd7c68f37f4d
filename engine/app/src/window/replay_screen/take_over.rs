//! The way from watching to playing: choose a seat, then a countdown to get ready.

use std::time::Duration;

use macroquad::prelude::*;
use samestep::{MAX_SEATS, Player, WideSeat};

use crate::canvas::{Align, Canvas};
use crate::hud;
use crate::palette;

const COUNTDOWN: Duration = Duration::from_secs(3);
const NUMBER_KEYS: [KeyCode; MAX_SEATS] = [
    KeyCode::Key1,
    KeyCode::Key2,
    KeyCode::Key3,
    KeyCode::Key4,
    KeyCode::Key5,
    KeyCode::Key6,
    KeyCode::Key7,
    KeyCode::Key8,
];
const WIDTH: f32 = 380.0;
const HEADING: f32 = 64.0;
const ROW: f32 = 44.0;
const PADDING: f32 = 16.0;

pub enum TakeOver {
    /// A page has a player for each number key.
    Choosing {
        page: usize,
    },
    CountingDown {
        seat: WideSeat,
        until: Duration,
    },
}

impl TakeOver {
    pub fn seat(&self) -> Option<WideSeat> {
        match *self {
            Self::Choosing { .. } => None,
            Self::CountingDown { seat, .. } => Some(seat),
        }
    }

    /// Returns the seat once it is time to play.
    pub fn update(
        &mut self,
        players: &[Player],
        now: Duration,
        canvas: &Canvas,
    ) -> Option<WideSeat> {
        let page = match self {
            Self::CountingDown { seat, until } => return (now >= *until).then_some(*seat),
            Self::Choosing { page } => page,
        };
        let [back, on] = [KeyCode::Left, KeyCode::Right]
            .map(is_key_pressed)
            .map(usize::from);
        *page = (*page + pages(players) + on - back) % pages(players);
        let is_clicked = |row: &Rect| {
            is_mouse_button_pressed(MouseButton::Left) && row.contains(mouse_position().into())
        };
        let ((player, _), _) = menu(players, *page, canvas)
            .1
            .into_iter()
            .zip(NUMBER_KEYS)
            .find(|((_, row), key)| is_key_pressed(*key) || is_clicked(row))?;
        *self = Self::CountingDown {
            seat: player.wide_seat,
            until: now + COUNTDOWN,
        };
        None
    }

    pub fn draw(&self, players: &[Player], now: Duration, canvas: &Canvas) {
        let page = match *self {
            Self::CountingDown { until, .. } => {
                return hud::draw_countdown(until.saturating_sub(now), canvas);
            }
            Self::Choosing { page } => page,
        };
        let (unit, (area, rows)) = (canvas.scale(), menu(players, page, canvas));
        canvas.panel(
            Rect::new(area.x - 1.0, area.y - 1.0, area.w + 2.0, area.h + 2.0),
            palette::shade(palette::panel(), 1.2),
        );
        canvas.panel(area, palette::backdrop());
        let heading = match pages(players) {
            _ if rows.is_empty() => "Nobody is playing here".to_owned(),
            1 => "Play on as".to_owned(),
            pages => format!("Play on as  ← {} of {pages} →", page + 1),
        };
        let at = vec2(area.center().x, area.y + HEADING / 2.0 * unit);
        canvas.text(&heading, at, 24.0, Align::Center, palette::text());
        for (index, (player, row)) in rows.into_iter().enumerate() {
            let is_hovered = row.contains(mouse_position().into());
            canvas.panel(
                row,
                palette::shade(palette::panel(), if is_hovered { 1.12 } else { 1.0 }),
            );
            let at = |x: f32| vec2(row.x + x * unit, row.center().y);
            canvas.text(
                &(index + 1).to_string(),
                at(22.0),
                18.0,
                Align::Center,
                palette::muted(),
            );
            let name = canvas.shorten(&player.name, 18.0, row.w - 60.0 * unit);
            canvas.text(
                &name,
                at(48.0),
                18.0,
                Align::Left,
                palette::seat(player.seat),
            );
        }
    }
}

fn present(players: &[Player]) -> impl Iterator<Item = &Player> + Clone {
    players.iter().filter(|player| !player.is_away)
}

fn pages(players: &[Player]) -> usize {
    present(players).count().div_ceil(MAX_SEATS).max(1)
}

/// The menu's area, and a row for each player of the page.
fn menu<'a>(
    players: &'a [Player],
    page: usize,
    canvas: &Canvas,
) -> (Rect, Vec<(&'a Player, Rect)>) {
    let (unit, present) = (
        canvas.scale(),
        present(players).skip(page * MAX_SEATS).take(MAX_SEATS),
    );
    let size = vec2(
        WIDTH,
        HEADING + ROW * present.clone().count() as f32 + PADDING - 6.0,
    ) * unit;
    let corner = (vec2(screen_width(), screen_height()) - size) / 2.0;
    let row = |(index, player)| {
        let at = corner + vec2(PADDING, HEADING + ROW * index as f32) * unit;
        (
            player,
            Rect::new(
                at.x,
                at.y,
                (WIDTH - 2.0 * PADDING) * unit,
                (ROW - 6.0) * unit,
            ),
        )
    };
    (
        Rect::new(corner.x, corner.y, size.x, size.y),
        present.enumerate().map(row).collect(),
    )
}
