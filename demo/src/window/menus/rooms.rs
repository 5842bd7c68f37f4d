//! A server's list of rooms.

use std::time::Duration;

use samestep::online::{Client, Listing, RoomUrl};

use super::host::HostPage;
use super::join::JoinPage;
use super::query::Query;
use super::{Context, Page, Step};
use crate::window::palette;
use crate::window::ui::{Cursor, Entry, Sheet, Ui};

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

pub fn describe<A>(room: &Listing, cx: &Context) -> Entry<A> {
    let lock = if room.has_password {
        " · password"
    } else {
        ""
    };
    let (game, players, capacity) = (cx.game_name(&room.game), room.players, room.capacity);
    let tag = match room {
        _ if players >= capacity => Some(("full", palette::WARNING)),
        Listing {
            is_ranked: true, ..
        } => Some(("ranked", palette::FOCUS)),
        Listing { is_kept: true, .. } => Some(("kept", palette::MUTED)),
        _ => None,
    };
    let name = room.name.as_ref().unwrap_or(&room.code);
    Entry::new(name, format!("{game} · {players} of {capacity}{lock}")).tag(tag)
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
        for room in self.rooms.poll(
            "No room is open. This list keeps itself up to date.",
            &mut sheet,
        ) {
            sheet.entry(describe(room, cx).action(Action::Choose(room.clone())));
        }
        sheet.button("Open a room", Action::Host);
        Some(match self.cursor.show(sheet, ui)? {
            Action::Choose(room) => Step::open(JoinPage::listed(&self.url, room)),
            Action::Host => Step::open(HostPage::on_server(self.url.clone(), cx.game())),
            Action::Back => Step::Back,
        })
    }
}
