//! Opening a room, on this machine or on a server.

use super::connecting::ConnectingPage;
use super::context::{MAX_NAME_BYTES, MAX_PASSWORD_BYTES};
use super::settings::SettingsPage;
use super::{Context, Page, Step};
use crate::cli::{Host, NetcodeFlag, Resume, RoomSettings};
use crate::connecting::Connecting;
use crate::endpoint::RoomUrl;
use crate::failure::Failure;
use crate::title::Card;
use crate::window::screen::Home;
use crate::window::ui::{Cursor, Sheet, TextField, Ui};

const SCHEMES: &[(&str, &str)] = &[
    #[cfg(feature = "webrtc")]
    ("ws", "WebRTC (ws://)"),
    ("udp", "Plain UDP (udp://)"),
];
const DEFAULT_PORT: &str = "7000";

pub struct HostPage {
    place: Place,
    resume: Resume,
    /// The peers to wait for beside this one.
    guests: usize,
    bots: usize,
    /// The seats beyond those of the players and the bots.
    spare_seats: usize,
    trouble: Option<String>,
    cursor: Cursor,
}

enum Place {
    ThisMachine {
        /// Into [`SCHEMES`].
        scheme: usize,
        port: TextField,
    },
    Server {
        url: RoomUrl,
        name: TextField,
        password: TextField,
        ranking: usize,
    },
}

#[derive(Clone)]
enum Action {
    Open,
    Settings,
    Back,
}

/// A choice of 0 for a casual match, 1 for a ranked one, and 2 for a kept one if it `may_be_kept`.
pub fn offer_ranking<'a, A>(ranking: &'a mut usize, may_be_kept: bool, sheet: &mut Sheet<'a, A>) {
    let (kinds, chosen) = (["Casual", "Ranked", "Kept by the server"], *ranking);
    sheet.choice("Kind", &kinds[..2 + usize::from(may_be_kept)], ranking);
    match chosen {
        1 => sheet.hint("For accounts only. The server verifies each round."),
        2 => sheet.hint("No player can hold the match up or put another out."),
        _ => {}
    }
}

#[cfg(feature = "webrtc")]
pub fn require_login(cx: &Context) -> Result<(), Failure> {
    let refusal = || Failure::Usage("ranked play takes an account; go back and log in".into());
    cx.login().map(drop).ok_or_else(refusal)
}

impl HostPage {
    pub fn on_this_machine(game: &Card) -> Self {
        let port = TextField::new(DEFAULT_PORT, 8);
        Self::new(
            Place::ThisMachine { scheme: 0, port },
            game,
            Cursor::on_button(),
        )
    }

    pub fn on_server(url: RoomUrl, game: &Card) -> Self {
        let place = Place::Server {
            url,
            name: TextField::new("", MAX_NAME_BYTES),
            password: TextField::secret(MAX_PASSWORD_BYTES),
            ranking: 0,
        };
        Self::new(place, game, Cursor::default())
    }

    fn new(place: Place, game: &Card, cursor: Cursor) -> Self {
        Self {
            place,
            resume: Resume::default(),
            guests: 1,
            bots: 0,
            spare_seats: game.seats,
            trouble: None,
            cursor,
        }
    }

    /// For a saved match with this many `players`.
    pub fn resuming(self, resume: Resume, players: usize) -> Self {
        Self {
            resume,
            guests: players.max(2) - 1,
            ..self
        }
    }

    fn is_ranked(&self) -> bool {
        matches!(self.place, Place::Server { ranking: 1, .. })
    }

    fn host(&self, cx: &Context) -> Result<Host, Failure> {
        let (players, ranked) = (self.guests + 1, self.is_ranked());
        let mut host = Host {
            rules: cx.rules(),
            resume: self.resume.clone(),
            ranked,
            kept: matches!(self.place, Place::Server { ranking: 2, .. }),
            room_settings: RoomSettings {
                players: Some(players as u8),
                netcode: NetcodeFlag {
                    mode: Some(cx.tuning().netcode()),
                },
                ..RoomSettings::default()
            },
            peer: cx.peer(),
            ..Host::default()
        };
        if self.resume.file.is_some() {
            host.rules.settings.clear();
        } else if ranked {
            #[cfg(feature = "webrtc")]
            require_login(cx)?;
        } else {
            host.room_settings.bots = self.bots as u8;
            host.room_settings.capacity = Some((players + self.bots + self.spare_seats) as u8);
        }
        match &self.place {
            Place::ThisMachine { scheme, port } => {
                let refusal = |_| Failure::Usage("the port must be a number up to 65535".into());
                let port: u16 = port.text().trim().parse().map_err(refusal)?;
                let url = format!("{}://0.0.0.0:{port}", SCHEMES[*scheme].0);
                host.listen = Some(url.parse().map_err(Failure::Usage)?);
            }
            #[cfg(not(feature = "webrtc"))]
            Place::Server { url, .. } => match *url {},
            #[cfg(feature = "webrtc")]
            Place::Server {
                url,
                name,
                password,
                ..
            } => {
                host.room = Some(url.with_room(name.text()));
                host.password = Some(password.text().to_owned()).filter(|text| !text.is_empty());
            }
        }
        Ok(host)
    }
}

impl Page<Context> for HostPage {
    fn frame(&mut self, cx: &mut Context, ui: Ui<'_>) -> Option<Step> {
        let (game, is_saved) = (cx.game(), self.resume.file.is_some());
        let has_fixed_seats = self.is_ranked() || is_saved;
        let mut sheet = Sheet::new(format!("Host {}", game.name)).back(Action::Back);
        match &mut self.place {
            Place::ThisMachine { scheme, port } => {
                sheet.choice("Connection", SCHEMES.iter().map(|(_, name)| name), scheme);
                sheet.field("Port", "0 for any free one", port);
            }
            Place::Server {
                name,
                password,
                ranking,
                ..
            } => {
                sheet.field("Room name", "None: joined by its code", name);
                sheet.field("Password", "None", password);
                if !is_saved {
                    offer_ranking(ranking, true, &mut sheet);
                }
            }
        }
        let players = self.guests + 1;
        let taken = (players + self.bots).min(game.seats);
        sheet.choice(
            "Players to wait for, with you",
            1..=game.seats,
            &mut self.guests,
        );
        if !has_fixed_seats && game.bots.is_some() {
            sheet.choice(
                "Bots",
                0..=game.seats.saturating_sub(players),
                &mut self.bots,
            );
        }
        if !has_fixed_seats {
            sheet.choice(
                "Seats, for latecomers too",
                taken..=game.seats,
                &mut self.spare_seats,
            );
        }
        let rules = cx.tuning().summary(true);
        if !is_saved {
            sheet.link("Settings", &rules, Action::Settings);
        }
        sheet.trouble(self.trouble.as_deref());
        sheet.button("Open the room", Action::Open);
        let action = self.cursor.show(sheet, ui)?;
        self.trouble = None;
        match action {
            Action::Back => Some(Step::Back),
            Action::Settings => Some(Step::open(SettingsPage::new(cx, true))),
            Action::Open => (self
                .host(cx)
                .and_then(|host| Connecting::host(cx.title(), &host)))
            .map(|connecting| ConnectingPage::open(connecting, Home::Menus))
            .map_err(|failure| self.trouble = Some(failure.message().to_owned()))
            .ok(),
        }
    }
}

#[cfg(all(test, feature = "webrtc"))]
mod tests {
    use super::*;
    use crate::window::menus::context::tests::context_in;
    use crate::window::ui::tests::{DESKTOP, in_frame};
    use crate::window::ui::{Input, Key};

    /// What the form asks for after these inputs, one a frame.
    fn filled(on_server: bool, inputs: &[Input]) -> Result<Host, Failure> {
        let folder = tempfile::tempdir().unwrap();
        let mut cx = context_in(folder.path());
        let mut page = match on_server {
            true => HostPage::on_server("a:1".parse().unwrap(), cx.game()),
            false => HostPage::on_this_machine(cx.game()),
        };
        for inputs in inputs.chunks(1).chain([&[][..]]) {
            in_frame(DESKTOP, inputs, |ui| page.frame(&mut cx, ui));
        }
        page.host(&cx)
    }

    #[test]
    fn bots_and_seats_give_way_to_more_players() {
        use Key::*;
        let keys = [Down, Down, Down, Down, Left, Up, Right, Right].map(Input::Key);
        let room_settings = filled(true, &keys).unwrap().room_settings;
        assert_eq!(
            (
                room_settings.peers(),
                room_settings.bots,
                room_settings.capacity
            ),
            (4, 4, Some(8))
        );
    }

    #[test]
    fn a_port_beyond_the_range_is_refused() {
        let mut inputs = [Key::Tab, Key::Tab, Key::Right, Key::Down]
            .map(Input::Key)
            .to_vec();
        let listen = filled(false, &inputs).unwrap().listen.unwrap();
        assert_eq!(listen.to_string(), "udp://0.0.0.0:7000");
        inputs.push(Input::Text("0".into()));
        assert!(filled(false, &inputs).is_err_and(|failure| failure.message().contains("port")));
    }

    #[test]
    fn a_guest_cannot_open_a_ranked_room() {
        let keys = [Key::Down, Key::Down, Key::Right].map(Input::Key);
        assert!(filled(true, &keys).is_err_and(|failure| failure.message().contains("log in")));
    }
}
