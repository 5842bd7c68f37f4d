//! A server's list of rooms.

use std::time::Duration;

use samestep::online::{Client, Listing, RoomUrl};

use super::query::Query;
use crate::window::menus::host::HostPage;
use crate::window::menus::join::{JoinPage, describe};
use crate::window::menus::{Context, Page, Step};

use crate::palette;
use crate::window::ui::{Cursor, Sheet, Ui};

const MAX_SHOWN: usize = 500;
const REFRESH_INTERVAL: Duration = Duration::from_secs(5);

pub struct RoomsPage {
    url: RoomUrl,
    rooms: Query<Listing>,
    refresh_at: Duration,
    cursor: Cursor,
}

#[derive(Clone)]
enum Action {
    Choose(Listing),
    Host,
    Back,
}

impl RoomsPage {
    pub fn new(url: RoomUrl, now: Duration) -> Self {
        Self {
            rooms: Query::new(Client::new(&url).rooms()),
            url,
            refresh_at: now + REFRESH_INTERVAL,
            cursor: Cursor::default(),
        }
    }
}

impl Page<Context> for RoomsPage {
    fn frame(&mut self, cx: &mut Context, ui: Ui<'_>) -> Option<Step> {
        if ui.now >= self.refresh_at && !self.rooms.is_waiting() {
            self.rooms.ask_again(Client::new(&self.url).rooms());
            self.refresh_at = ui.now + REFRESH_INTERVAL;
        }
        let mut sheet = Sheet::new("Rooms").back(Action::Back);
        let rooms = self.rooms.poll(
            "No room is open. This list keeps itself up to date.",
            &mut sheet,
        );
        for room in rooms.iter().take(MAX_SHOWN) {
            sheet.entry(describe(room, cx).action(Action::Choose(room.clone())));
        }
        if let more @ 1.. = rooms.len().saturating_sub(MAX_SHOWN) {
            sheet.note(
                format!("And {more} more, which can be joined by name."),
                palette::muted(),
            );
        }
        sheet.button("Open a room", Action::Host);
        Some(match self.cursor.show(sheet, ui)? {
            Action::Choose(room) => Step::open(JoinPage::listed(&self.url, &room, cx)),
            Action::Host => Step::open(HostPage::on_server(self.url.clone(), cx.game())),
            Action::Back => Step::Back,
        })
    }
}
