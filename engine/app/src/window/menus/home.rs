//! The first page: which game, and how to play it.

use macroquad::prelude::*;

use super::dialog::AskToQuit;
use super::host::HostPage;
use super::join::JoinPage;
use super::offline::OfflinePage;
use super::replays::ReplaysPage;
#[cfg(feature = "webrtc")]
use super::server::ServerPage;
use super::{Context, Layer, Page, Step, backdrop};
use crate::brand::brand;
use crate::palette;
use crate::platform::IS_PAGE;
use crate::sound;
use crate::window::showcase::Showcase;
use crate::window::ui::{Cursor, Sheet, Ui, inset};

/// What the menu needs beside the picture, and below it.
const MENU_WIDTH: f32 = 480.0;
const MENU_HEIGHT: f32 = 576.0;
/// A smaller picture shows nothing.
const MIN_PICTURE: f32 = 120.0;

#[derive(Default)]
pub struct HomePage {
    cursor: Cursor,
    /// With the id of its game.
    showcase: Option<(&'static str, Option<Showcase>)>,
}

#[derive(Clone)]
enum Action {
    Offline,
    #[cfg(feature = "webrtc")]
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
    /// Returns the part of the window that is left for the menu.
    fn draw_background(&mut self, cx: &Context, ui: Ui<'_>) -> Rect {
        let (window, game) = (ui.brush().window(), cx.game().id);
        let (menu, picture) = divide(window);
        self.showcase.take_if(|(id, _)| *id != game);
        let showcase = (picture.size().min_element() >= MIN_PICTURE).then(|| {
            self.showcase
                .get_or_insert_with(|| (game, Showcase::open(cx.title())))
        });
        let Some((_, Some(showcase))) = showcase else {
            backdrop::draw(None, ui);
            return window;
        };
        let area = ui.brush().to_pixels(inset(picture, 1.0));
        showcase.frame(area, ui);
        backdrop::draw(Some(area), ui);
        (ui.canvas).border(area, 1.0, palette::shade(palette::panel(), 1.1));
        menu
    }
}

impl Page<Context> for HomePage {
    fn frame(&mut self, cx: &mut Context, ui: Ui<'_>) -> Option<Step> {
        let menu = self.draw_background(cx, ui);
        let mut sheet = Sheet::new(&brand().name).within(menu);
        if !IS_PAGE {
            sheet = sheet.close(Action::Quit);
        }
        let (game, names, mut muting) = (cx.game(), cx.game_names(), sound::is_muted().into());
        if names.len() > 1 {
            sheet.choice("Game", names, &mut cx.game);
        }
        let rivals = match (game.bots, game.hints.len()) {
            (Some(_), 1) => "Against bots",
            (Some(_), _) => "Against bots, or side by side",
            (None, 1) => "On your own",
            (None, _) => "Alone, or side by side",
        };
        sheet.link("Play offline", rivals, Action::Offline);
        #[cfg(feature = "webrtc")]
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
        sheet.link(
            "Replays",
            "Watch a match again, or go on with a saved one",
            Action::Replays,
        );
        sheet.field("Your name", "Player", &mut cx.name);
        sheet.choice("Sound", ["On", "Off"], &mut muting);
        let action = self.cursor.show(sheet, ui);
        sound::set_muted(muting == 1);
        Some(match action? {
            Action::Offline => Step::open(OfflinePage::new(cx.game())),
            #[cfg(feature = "webrtc")]
            Action::Server => Step::open(ServerPage::default()),
            Action::Host => Step::open(HostPage::on_this_machine(cx.game())),
            Action::Join => Step::open(JoinPage::new()),
            Action::Replays => Step::open(ReplaysPage::default()),
            Action::Quit => Step::open(AskToQuit::default()),
        })
    }

    fn layer(&self) -> Layer {
        Layer::Home
    }
}
