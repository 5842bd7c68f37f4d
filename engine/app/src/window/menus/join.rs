//! Entering a room, to play or to watch.

use std::net::IpAddr;

#[cfg(feature = "webrtc")]
use samestep::online::{Listing, RoomUrl};

use super::connecting::ConnectingPage;
use super::context::{MAX_ADDRESS_BYTES, MAX_PASSWORD_BYTES};
use super::{Context, Page, Step};
use crate::cli::Join;
use crate::connecting::Connecting;
use crate::endpoint::Endpoint;
use crate::visit::Opening;
use crate::window::screen::Home;
use crate::window::ui::{Cursor, Entry, Sheet, TextField, Ui};

const NAME_LABEL: &str = "Your name";

/// A room from a list or a link.
struct Known {
    url: Endpoint,
    entry: Entry<Action>,
    may_have_password: bool,
}

pub struct JoinPage {
    /// Without it, the room is typed.
    known: Option<Known>,
    typed: TextField,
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
    let (authority, path) = text.split_at(text.find(['/', '?', '#']).unwrap_or(text.len()));
    let is_word = |host: &str| !host.trim().contains(' ');
    let has_port = (authority.rsplit_once(':'))
        .is_some_and(|(host, port)| is_word(host) && port.trim().parse::<u32>().is_ok());
    let is_link = is_word(authority) && authority.contains('.') && !path.is_empty();
    text.contains("://") || has_port || is_link
}

#[cfg(feature = "webrtc")]
pub fn describe<A>(room: &Listing, cx: &Context) -> Entry<A> {
    let lock = if room.has_password {
        " · password"
    } else {
        ""
    };
    let (game, players, capacity) = (cx.game_name(&room.game), room.players, room.capacity);
    let tag = match room {
        _ if players >= capacity => Some(("full", crate::palette::warning())),
        Listing {
            is_ranked: true, ..
        } => Some(("ranked", crate::palette::focus())),
        Listing { is_kept: true, .. } => Some(("kept", crate::palette::muted())),
        _ => None,
    };
    let name = room.name.as_ref().unwrap_or(&room.code);
    Entry::new(name, format!("{game} · {players} of {capacity}{lock}")).tag(tag)
}

/// `on_server` gives the room with a name or a code.
fn resolve(
    text: &str,
    on_server: impl FnOnce(&str) -> Result<Endpoint, String>,
) -> Result<Endpoint, String> {
    // An invitation is printed as a command, and may be pasted whole.
    let text = match text.split_once(" join ") {
        Some((_, rest)) if rest.contains("://") => {
            rest.split_whitespace().next().unwrap_or_default()
        }
        _ => text.trim(),
    };
    if text.is_empty() {
        Err("type an address, or a room's name or code".to_owned())
    } else if text.parse::<IpAddr>().is_ok() {
        Err("add the port, as in 192.168.1.5:7000 or [::1]:7000".to_owned())
    } else if is_address(text) {
        text.parse()
    } else {
        on_server(text)
    }
}

impl JoinPage {
    pub fn new() -> Self {
        Self {
            known: None,
            typed: TextField::new("", MAX_ADDRESS_BYTES),
            password: TextField::secret(MAX_PASSWORD_BYTES),
            trouble: None,
            cursor: Cursor::default(),
        }
    }

    #[cfg(feature = "webrtc")]
    pub fn listed(server: &RoomUrl, room: &Listing, cx: &Context) -> Self {
        let known = Known {
            url: Endpoint::Web(server.with_room(&room.code)),
            entry: describe(room, cx),
            may_have_password: room.has_password,
        };
        Self {
            known: Some(known),
            ..Self::new()
        }
    }

    #[cfg(target_arch = "wasm32")]
    pub fn linked(link: &RoomUrl, password: Option<&str>) -> Self {
        let entry = Entry::new(link.room().unwrap_or_default(), link.server().to_string());
        let mut page = Self {
            known: Some(Known {
                url: Endpoint::Web(link.clone()),
                entry,
                may_have_password: true,
            }),
            ..Self::new()
        };
        page.password.insert(password.unwrap_or_default());
        page.cursor.go_to(NAME_LABEL);
        page
    }

    pub(super) fn enter(
        &self,
        spectate: bool,
        opening: Option<Opening>,
        cx: &mut Context,
    ) -> Result<Step, String> {
        #[cfg(feature = "webrtc")]
        let on_server = |room: &str| Ok(Endpoint::Web(cx.server_url()?.with_room(room)));
        #[cfg(not(feature = "webrtc"))]
        let on_server = |_: &str| Err("type the host's address, as udp://HOST:PORT".to_owned());
        let url = match &self.known {
            Some(known) => known.url.clone(),
            None => resolve(self.typed.text(), on_server)?,
        };
        // A room's link also tells the other pages which server is meant.
        #[cfg(feature = "webrtc")]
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
        let connecting =
            Connecting::join(&join, opening).map_err(|failure| failure.message().to_owned())?;
        let is_nameless = join.peer.names.iter().all(String::is_empty);
        #[cfg(feature = "webrtc")]
        let is_nameless = is_nameless && cx.login().is_none();
        Ok(ConnectingPage::open(
            connecting,
            if is_nameless {
                Home::JoinPage
            } else {
                Home::Menus
            },
        ))
    }
}

impl Page<Context> for JoinPage {
    fn frame(&mut self, cx: &mut Context, ui: Ui<'_>) -> Option<Step> {
        let mut sheet = Sheet::new("Join or watch").back(Action::Back);
        if let Some(known) = &self.known {
            sheet.entry(known.entry.clone());
            if known.may_have_password {
                sheet.field("Password", "If the room has one", &mut self.password);
            }
        } else if cfg!(not(feature = "webrtc")) {
            sheet.field("Address", "udp://192.168.1.5:7000", &mut self.typed);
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
        sheet.field(NAME_LABEL, "Player", &mut cx.name);
        sheet.trouble(self.trouble.as_deref());
        sheet.button("Join", Action::Join);
        sheet.button("Watch", Action::Watch);
        let step = match self.cursor.show(sheet, ui)? {
            Action::Back => Ok(Step::Back),
            action => self.enter(action == Action::Watch, None, cx),
        };
        self.trouble = step.as_ref().err().cloned();
        step.ok()
    }
}

#[cfg(all(test, feature = "webrtc"))]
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
            ("http://b:2/?relay-only#friday", "ws://b:2/friday"),
            (" k7f3qp ", "ws://server:1/k7f3qp"),
            ("friday 20:30", "ws://server:1/friday%2020%3A30"),
            ("v1.2", "ws://server:1/v1.2"),
            ("金曜", "ws://server:1/金曜"),
        ] {
            let endpoint = resolve(typed, |room| {
                Ok(Endpoint::Web(
                    "server:1".parse::<RoomUrl>().unwrap().with_room(room),
                ))
            });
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
            let refusal = resolve(typed, |_| Err("no server".into())).unwrap_err();
            assert!(refusal.contains(missing), "{typed}: {refusal}");
        }
    }
}
