//! Entering a room, to play or to watch.

use std::net::IpAddr;

use samestep::online::{Listing, RoomUrl};

use super::connecting::ConnectingPage;
use super::context::{MAX_ADDRESS_BYTES, MAX_PASSWORD_BYTES};
use super::{Context, Page, Step, rooms};
use crate::cli::Join;
use crate::connecting::Connecting;
use crate::endpoint::Endpoint;
use crate::window::ui::{Cursor, Sheet, TextField, Ui};

pub struct JoinPage {
    /// The room, if it was chosen from a list. Otherwise it is typed.
    listed: Option<(RoomUrl, Listing)>,
    pub(super) typed: TextField,
    password: TextField,
    pub(super) trouble: Option<String>,
    cursor: Cursor,
}

#[derive(Clone, PartialEq)]
enum Action {
    Join,
    Watch,
    Back,
}

/// Whether `text` says where a room is, rather than what it is called on the server.
fn is_address(text: &str) -> bool {
    let (authority, path) = text.split_at(text.find(['/', '#']).unwrap_or(text.len()));
    let is_word = |host: &str| !host.trim().contains(' ');
    let has_port = (authority.rsplit_once(':'))
        .is_some_and(|(host, port)| is_word(host) && port.trim().parse::<u32>().is_ok());
    let is_link = is_word(authority) && authority.contains('.') && !path.is_empty();
    text.contains("://") || has_port || is_link
}

fn resolve(text: &str, server: Result<RoomUrl, String>) -> Result<Endpoint, String> {
    // An invitation is printed as a command, and may be pasted whole.
    let text = match text.trim().strip_prefix("samestep join ") {
        Some(rest) => rest.split_whitespace().next().unwrap_or_default(),
        None => text.trim(),
    };
    if text.is_empty() {
        Err("type an address, or a room's name or code".to_owned())
    } else if text.parse::<IpAddr>().is_ok() {
        Err("add the port, as in 192.168.1.5:7000 or [::1]:7000".to_owned())
    } else if is_address(text) {
        text.parse()
    } else {
        server.map(|server| Endpoint::Web(server.with_room(text)))
    }
}

impl JoinPage {
    pub fn new() -> Self {
        Self {
            listed: None,
            typed: TextField::new("", MAX_ADDRESS_BYTES),
            password: TextField::secret(MAX_PASSWORD_BYTES),
            trouble: None,
            cursor: Cursor::default(),
        }
    }

    pub fn listed(server: &RoomUrl, room: Listing) -> Self {
        Self {
            listed: Some((server.with_room(&room.code), room)),
            ..Self::new()
        }
    }

    pub(super) fn enter(&self, spectate: bool, cx: &mut Context) -> Result<Step, String> {
        let url = match &self.listed {
            Some((url, _)) => Endpoint::Web(url.clone()),
            None => resolve(self.typed.text(), cx.server_url())?,
        };
        // A room's link also tells the other pages which server is meant.
        if let Endpoint::Web(url) = &url
            && url.room().is_some()
            && cx.server_url() != Ok(url.server())
        {
            cx.server = TextField::new(&url.server().to_string(), MAX_ADDRESS_BYTES);
        }
        let join = Join {
            url,
            password: Some(self.password.text().to_owned()).filter(|text| !text.is_empty()),
            spectate,
            peer: cx.peer(),
        };
        let connecting = Connecting::join(&join).map_err(|failure| failure.message().to_owned())?;
        Ok(ConnectingPage::open(connecting))
    }
}

impl Page<Context> for JoinPage {
    fn frame(&mut self, cx: &mut Context, ui: Ui<'_>) -> Option<Step> {
        let mut sheet = Sheet::new("Join or watch").back(Action::Back);
        if let Some((_, room)) = &self.listed {
            sheet.entry(rooms::describe(room, cx));
            if room.has_password {
                sheet.field("Password", "", &mut self.password);
            }
        } else {
            let needs_server = !is_address(self.typed.text());
            sheet.field(
                "Address, room name or code",
                "192.168.1.5:7000",
                &mut self.typed,
            );
            sheet.field("Password", "If the room has one", &mut self.password);
            if needs_server {
                sheet.field(
                    "Server, for a name or a code",
                    "games.example:7777",
                    &mut cx.server,
                );
            }
        }
        sheet.trouble(self.trouble.as_deref());
        sheet.button("Join", Action::Join);
        sheet.button("Watch", Action::Watch);
        let step = match self.cursor.show(sheet, ui)? {
            Action::Back => Ok(Step::Back),
            action => self.enter(action == Action::Watch, cx),
        };
        self.trouble = step.as_ref().err().cloned();
        step.ok()
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn an_address_is_taken_as_it_is_and_anything_else_names_a_room_on_the_server() {
        for (typed, meant) in [
            (" 192.168.1.5:7000 ", "ws://192.168.1.5:7000"),
            ("UDP://[::1]:7000", "udp://[::1]:7000"),
            ("games.example/friday", "wss://games.example/friday"),
            (
                "samestep join ws://b:2/friday (code K7F3QP)",
                "ws://b:2/friday",
            ),
            (" k7f3qp ", "ws://server:1/k7f3qp"),
            ("friday 20:30", "ws://server:1/friday%2020%3A30"),
            ("v1.2", "ws://server:1/v1.2"),
            ("金曜", "ws://server:1/金曜"),
        ] {
            let endpoint = resolve(typed, Ok("server:1".parse().unwrap()));
            assert_eq!(endpoint.unwrap().to_string(), meant);
        }
    }

    #[test]
    fn what_leads_nowhere_is_refused_with_what_is_missing() {
        for (typed, missing) in [
            (" ", "address"),
            ("10.0.0.5", "port"),
            ("a:70000", "65535"),
            ("friday", "no server"),
        ] {
            let refusal = resolve(typed, Err("no server".into())).unwrap_err();
            assert!(refusal.contains(missing), "{typed}: {refusal}");
        }
    }
}
