//! The way into the menus by a web page's address.

use samestep::online::RoomUrl;

use super::connecting::ConnectingPage;
use super::context::{Context, MAX_ADDRESS_BYTES};
use super::join::JoinPage;
use super::{Menus, Step};
use crate::cli::{Host, Quick};
use crate::connecting::Connecting;
use crate::failure::Failure;
use crate::title::find;
use crate::visit::{Opening, Visit};
use crate::window::screen::Home;
use crate::window::ui::TextField;

impl Menus {
    /// Offers the link's server, and enters its room if it has one, in the way of the last `visit`
    /// if that was to the same.
    pub fn follow_link(&mut self, link: &RoomUrl, is_relay_only: bool, visit: Option<Visit>) {
        self.cx.is_relay_only = is_relay_only;
        if link.room().is_some() || self.cx.server_url().is_err() {
            self.cx.server = TextField::new(&link.server().to_string(), MAX_ADDRESS_BYTES);
        }
        if link.room().is_none() {
            return;
        }
        let visit = visit
            .filter(|it| it.url == link.to_string())
            .unwrap_or_default();
        // Whoever is refused lands on this page, and can give a password there, or watch.
        let mut page = JoinPage::linked(link, visit.password.as_deref());
        let arrival = match &visit.opening {
            Some(opening)
                if visit.is_alone == Some(true) || opening.is_quick && opening.hosts_again =>
            {
                reopen(link, &visit, opening, &self.cx)
                    .map(|connecting| ConnectingPage::open(connecting, Home::Menus))
                    .map_err(|failure| failure.message().to_owned())
            }
            opening => page.enter(visit.spectates, opening.clone(), &mut self.cx),
        };
        page.trouble = arrival.as_ref().err().cloned();
        self.pages.take(Step::open(page));
        if let Ok(arrival) = arrival {
            self.pages.take(arrival);
        }
    }
}

/// With nobody else in it, the room has gone with the page that opened it.
fn reopen(
    link: &RoomUrl,
    visit: &Visit,
    opening: &Opening,
    cx: &Context,
) -> Result<Connecting, Failure> {
    let title = find(&cx.titles, &opening.rules.game)?;
    if opening.is_quick {
        return Connecting::quick(
            title,
            &Quick {
                game: opening.rules.game.clone(),
                url: link.server(),
                players: opening.room_settings.peers(),
                ranked: opening.is_ranked,
                peer: cx.peer(),
            },
        );
    }
    let is_unnamed = link.room() == visit.code.as_deref();
    Connecting::host(
        title,
        &Host {
            rules: opening.rules.clone(),
            resume: opening.resume.clone(),
            listen: None,
            room: Some(if is_unnamed {
                link.server()
            } else {
                link.clone()
            }),
            password: visit.password.clone(),
            kept: opening.is_kept,
            ranked: opening.is_ranked,
            old_code: visit.code.clone(),
            room_settings: opening.room_settings.clone(),
            peer: cx.peer(),
        },
    )
}
