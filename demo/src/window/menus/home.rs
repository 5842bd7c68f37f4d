//! The first page: which game, and how to play it.

use macroquad::prelude::*;

use super::dialog::AskToQuit;
use super::host::HostPage;
use super::join::JoinPage;
use super::offline::OfflinePage;
use super::replays::ReplaysPage;
use super::server::ServerPage;
use super::showcase::{OpenShowcase, Showcase};
use super::{Context, Page, Step, draw_backdrop};
use crate::catalog::with_game;
use crate::platform::IS_PAGE;
use crate::window::palette;
use crate::window::ui::{Cursor, Sheet, Ui, inset};

/// What the menu needs beside the picture, and below it.
const MENU_WIDTH: f32 = 480.0;
const MENU_HEIGHT: f32 = 516.0;
/// A smaller picture shows nothing.
const MIN_PICTURE: f32 = 120.0;

#[derive(Default)]
pub struct HomePage {
    cursor: Cursor,
    /// With the id of its game.
    showcase: Option<(&'static str, Box<dyn Showcase>)>,
}

#[derive(Clone)]
enum Action {
    Offline,
    Server,
    Host,
    Join,
    Replays,
    Quit,
}

/// The menu's part of the window, and the picture's.
fn divide(window: Rect) -> (Rect, Rect) {
    if window.w > window.h {
        let width = MENU_WIDTH.min(window.w * 0.45);
        let height = window.h.min(MENU_HEIGHT + 48.0);
        let margin = if width < MENU_WIDTH { 8.0 } else { 32.0 };
        let (top, picture_width) = ((window.h - height) / 2.0, window.w - width - margin);
        (
            Rect { w: width, ..window },
            Rect::new(width, top + margin, picture_width, height - 2.0 * margin),
        )
    } else {
        let top = (window.h - MENU_HEIGHT).max(0.0);
        (
            Rect::new(0.0, top, window.w, window.h - top),
            Rect::new(8.0, 8.0, window.w - 16.0, top - 8.0),
        )
    }
}

impl HomePage {
    fn draw_picture(&mut self, game: &'static str, area: Rect, ui: Ui<'_>) {
        if self.showcase.as_ref().is_none_or(|(id, _)| *id != game) {
            let showcase = with_game(game, OpenShowcase).ok().flatten();
            self.showcase = showcase.map(|showcase| (game, showcase));
        }
        let Some((_, showcase)) = &mut self.showcase else {
            return;
        };
        let (canvas, area) = (&ui.pen.canvas, ui.brush().to_pixels(inset(area, 1.0)));
        canvas.rect(area, palette::BACKDROP);
        showcase.frame(area, ui);
        draw_backdrop(Some(area), ui);
        canvas.border(area, 1.0, palette::shade(palette::PANEL, 1.1));
    }
}

impl Page<Context> for HomePage {
    fn frame(&mut self, cx: &mut Context, ui: Ui<'_>) -> Option<Step> {
        let (menu, picture) = divide(ui.brush().window());
        if picture.size().min_element() >= MIN_PICTURE {
            self.draw_picture(cx.game().id, picture, ui);
        }
        let mut sheet = Sheet::new("samestep").within(menu);
        if !IS_PAGE {
            sheet = sheet.close(Action::Quit);
        }
        sheet.choice("Game", cx.games.iter().map(|game| game.name), &mut cx.game);
        sheet.link(
            "Play offline",
            "Against bots, or side by side",
            Action::Offline,
        );
        sheet.link(
            "Play on a server",
            "Quick match, rooms and the leaderboard",
            Action::Server,
        );
        if !IS_PAGE {
            sheet.link(
                "Host on this machine",
                "For friends on your network",
                Action::Host,
            );
        }
        sheet.link(
            "Join or watch",
            "By address, room name or code",
            Action::Join,
        );
        sheet.link("Replays", "Watch your matches again", Action::Replays);
        sheet.field("Your name", "Player", &mut cx.name);
        Some(match self.cursor.show(sheet, ui)? {
            Action::Offline => Step::open(OfflinePage::new(cx.game())),
            Action::Server => Step::open(ServerPage::default()),
            Action::Host => Step::open(HostPage::on_this_machine(cx.game())),
            Action::Join => Step::open(JoinPage::new()),
            Action::Replays => Step::open(ReplaysPage::new(&cx.data)),
            Action::Quit => Step::open(AskToQuit::default()),
        })
    }
}
