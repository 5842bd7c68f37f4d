//! The way into the menus by a web page's address.

use samestep::online::RoomUrl;

use super::context::MAX_ADDRESS_BYTES;
use super::join::JoinPage;
use super::{Menus, Step};
use crate::window::ui::TextField;

impl Menus {
    /// Offers the link's server, and enters its room if it has one.
    pub fn follow_link(&mut self, link: &RoomUrl, is_relay_only: bool) {
        self.cx.is_relay_only = is_relay_only;
        if link.room().is_some() || self.cx.server_url().is_err() {
            self.cx.server = TextField::new(&link.server().to_string(), MAX_ADDRESS_BYTES);
        }
        let Some(room) = link.room() else { return };
        // Whoever is refused lands on this page, and can give a password there, or watch.
        let mut page = JoinPage::new();
        page.typed.insert(room);
        let arrival = page.enter(false, &mut self.cx);
        page.trouble = arrival.as_ref().err().cloned();
        self.pages.take(Step::open(page));
        if let Ok(arrival) = arrival {
            self.pages.take(arrival);
        }
    }
}
