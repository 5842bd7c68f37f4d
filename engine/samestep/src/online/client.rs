//! The questions that a program can ask a room server.

use std::collections::BTreeSet;
use std::time::Duration;

use samestep_core::Game;
use web_time::Instant;

use super::{Listing, Login, MatchRecord, Pending, RoomUrl, Standing, Witness};
use crate::Error;
use crate::relay::{ROOMS_PER_PAGE, Reply, Request, RoomChoice, RoomSpec};
use crate::signalling::socket::Socket;
use crate::transport::{WebRtcOptions, WebRtcTransport};

/// With one more request, a list stays within the time of a [`Pending`].
const LISTING_TIME: Duration = Duration::from_secs(10);
/// Twenty times what a server holds by default.
const MAX_LISTED: usize = 20_000;

/// A room to open on a server.
#[derive(Clone)]
pub struct NewRoom(RoomSpec);

/// Leaves out the password.
impl std::fmt::Debug for NewRoom {
    fn fmt(&self, out: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        (out.debug_struct("NewRoom").field("game", &self.0.game))
            .field("name", &self.0.name)
            .finish_non_exhaustive()
    }
}

impl NewRoom {
    /// A room for all of the game's seats, which only its code leads to.
    pub fn of<G: Game>() -> Self {
        Self(RoomSpec {
            game: G::__id().into_owned(),
            rules_version: G::__constants().rules_version,
            capacity: G::__constants().seats,
            ..RoomSpec::default()
        })
    }

    /// Lists it under a name of up to 64 bytes. Case and spacing don't matter when joining.
    #[must_use]
    pub fn name(mut self, name: impl Into<String>) -> Self {
        self.0.name = Some(name.into());
        self
    }

    /// Lets in only those who give this password.
    #[must_use]
    pub fn password(mut self, password: impl Into<String>) -> Self {
        self.0.password = Some(password.into());
        self
    }

    /// Opens it under the code of an earlier room, so that invitations to that one stay good. The
    /// server grants this while that room stands empty and was opened from the same address.
    #[must_use]
    pub fn reopen(mut self, code: impl Into<String>) -> Self {
        self.0.old_code = Some(code.into());
        self
    }

    /// Says that a [quick match](Client::quick_match) has been sought for this long, by a program that
    /// asks again whenever its session fails or is [closed to newcomers](crate::Session::is_closed_to_newcomers)
    /// while it waits. The server then keeps unlike ratings apart at first, and closes a waiting
    /// room when there is another to go to.
    #[must_use]
    pub fn sought_for(mut self, time: Duration) -> Self {
        self.0.sought_ms = Some(time.as_millis().try_into().unwrap_or(u32::MAX));
        self
    }

    /// The number of players to list. It is [`Room::capacity`](crate::Room::capacity) that turns
    /// players away.
    #[must_use]
    pub fn capacity(mut self, players: u8) -> Self {
        self.0.capacity = players;
        self
    }

    /// Has the server close every tick itself. No player's crash or lie then reaches another, and
    /// all inputs take the way through the server. It plays the room's bots too, if it has one.
    #[must_use]
    pub fn kept(mut self) -> Self {
        self.0.is_kept = true;
        self
    }

    /// Lets in accounts only, and has the server [keep](Self::kept) the room and store each round.
    /// A [`Witness`] tells what became of it.
    #[must_use]
    pub fn ranked(mut self) -> Self {
        self.0.is_ranked = true;
        self.kept()
    }
}

/// A room that has let us in.
#[non_exhaustive]
pub struct Entry {
    /// For the session.
    pub transport: WebRtcTransport,
    /// What others can join.
    pub url: RoomUrl,
    /// `None` at a [host's own meeting point](WebRtcTransport::listen).
    pub listing: Option<Listing>,
    /// Whether the room is new, so that we must [host](crate::Session::host) it.
    pub is_host: bool,
    /// Present for a player in a ranked room.
    pub witness: Option<Witness>,
}

/// Asks one room server. It holds no connection, and none of its calls blocks.
#[derive(Clone, Debug)]
pub struct Client {
    server: RoomUrl,
    login: Option<Login>,
    names: Vec<String>,
    options: WebRtcOptions,
}

impl Client {
    /// A guest of the server in `url`.
    pub fn new(url: &RoomUrl) -> Self {
        Self {
            server: url.server(),
            login: None,
            names: Vec::new(),
            options: WebRtcOptions::default(),
        }
    }

    /// Enters rooms as this account.
    #[must_use]
    pub fn account(mut self, login: Login) -> Self {
        self.login = Some(login);
        self
    }

    /// The names that will be played under. The server refuses one that is another's account.
    #[must_use]
    pub fn players(mut self, names: impl IntoIterator<Item = impl Into<String>>) -> Self {
        self.names = names.into_iter().map(Into::into).collect();
        self
    }

    /// How to look for direct paths, beside what the server offers.
    #[must_use]
    pub fn webrtc(mut self, options: WebRtcOptions) -> Self {
        self.options = options;
        self
    }

    /// Opens a room.
    pub fn create(&self, room: NewRoom) -> Pending<Entry> {
        self.enter(RoomChoice::Create(room.0))
    }

    /// Enters a room by its name or its code, to play.
    pub fn join(&self, room: &str, password: Option<&str>) -> Pending<Entry> {
        self.visit(room, password, false)
    }

    /// Enters a room by its name or its code, to watch.
    pub fn watch(&self, room: &str, password: Option<&str>) -> Pending<Entry> {
        self.visit(room, password, true)
    }

    /// Enters a waiting room with the same game, capacity and ranking, or opens one to wait in. The
    /// name and the password are not used. Among ranked rooms it takes the nearest in rating; see also
    /// [`NewRoom::sought_for`].
    pub fn quick_match(&self, room: NewRoom) -> Pending<Entry> {
        self.enter(RoomChoice::Quick(room.0))
    }

    /// The rooms that have names, those with free seats first. It fails if there are over 20,000.
    pub fn rooms(&self) -> Pending<Vec<Listing>> {
        let (client, began) = (self.clone(), Instant::now());
        let ask_from = move |skip: usize| {
            client.ask(Request::Rooms { skip: skip as u32 }, |reply| match reply {
                Reply::Rooms(rooms) => Some(rooms),
                _ => None,
            })
        };
        let (mut next, mut rooms, mut codes) = (ask_from(0), Vec::new(), BTreeSet::new());
        Pending::new(move || {
            let Some(page) = next.poll().transpose()? else {
                return Ok(None);
            };
            // Rooms come and go between two pages, and an old server has only the first.
            let (is_full, known) = (page.len() == ROOMS_PER_PAGE, rooms.len());
            rooms.extend(
                page.into_iter()
                    .filter(|room| codes.insert(room.code.clone())),
            );
            if !is_full || rooms.len() == known {
                return Ok(Some(std::mem::take(&mut rooms)));
            }
            if rooms.len() > MAX_LISTED || began.elapsed() > LISTING_TIME {
                let cause = "the server has too many rooms to list; join one by its name or code";
                return Err(Error::Refused(cause.into()));
            }
            next = ask_from(rooms.len());
            Ok(None)
        })
    }

    /// Makes an account and logs in. The password travels in the clear unless the URL is `wss`.
    pub fn register(&self, name: &str, password: &str) -> Pending<Login> {
        let (name, password) = (name.to_owned(), password.to_owned());
        self.ask(Request::Register { name, password }, as_login)
    }

    /// Logs in, for 30 days.
    pub fn log_in(&self, name: &str, password: &str) -> Pending<Login> {
        let (name, password) = (name.to_owned(), password.to_owned());
        self.ask(Request::LogIn { name, password }, as_login)
    }

    /// Makes a login stop working.
    pub fn log_out(&self, login: &Login) -> Pending<()> {
        let token = login.token.clone();
        self.ask(Request::LogOut { token }, as_logged_out)
    }

    /// Ends all of the account's logins, and gives a new one.
    pub fn change_password(&self, name: &str, password: &str, new: &str) -> Pending<Login> {
        let (name, password, new_password) = (name.into(), password.into(), new.into());
        self.ask(
            Request::ChangePassword {
                name,
                password,
                new_password,
            },
            as_login,
        )
    }

    /// Deletes an account for good, with its ratings and its rounds' replays. Its name is free again.
    pub fn delete_account(&self, name: &str, password: &str) -> Pending<()> {
        let (name, password) = (name.to_owned(), password.to_owned());
        self.ask(Request::DeleteAccount { name, password }, as_logged_out)
    }

    /// The best 100 accounts in the game with this [id](Game::ID).
    pub fn leaderboard(&self, game: &str) -> Pending<Vec<Standing>> {
        let game = game.to_owned();
        self.ask(Request::Leaderboard { game }, |reply| match reply {
            Reply::Leaderboard(standings) => Some(standings),
            _ => None,
        })
    }

    /// An account's last 100 ranked rounds, newest first.
    pub fn history(&self, name: &str) -> Pending<Vec<MatchRecord>> {
        let name = name.to_owned();
        self.ask(Request::History { name }, |reply| match reply {
            Reply::History(matches) => Some(matches),
            _ => None,
        })
    }

    fn visit(&self, room: &str, password: Option<&str>, is_spectator: bool) -> Pending<Entry> {
        self.enter(RoomChoice::Join {
            room: room.to_owned(),
            password: password.map(Into::into),
            is_spectator,
        })
    }

    fn enter(&self, choice: RoomChoice) -> Pending<Entry> {
        let is_spectator = matches!(choice, RoomChoice::Join { is_spectator, .. } if is_spectator);
        let login = self.login.clone();
        let token = login.as_ref().map(|login| login.token.clone());
        let opened = WebRtcTransport::enter(
            &self.server,
            choice,
            self.names.clone(),
            token,
            &self.options,
        );
        let mut transport = opened.map(Some);
        Pending::new(move || {
            let slot = transport.as_mut().map_err(|error| error.clone())?;
            let admitted = slot.as_mut().map(WebRtcTransport::poll_admission);
            let Some((url, admission)) = admitted.transpose()?.flatten() else {
                return Ok(None);
            };
            let listing = admission.listing;
            let ranked = (listing.as_ref()).filter(|listing| listing.is_ranked && !is_spectator);
            let witness = ranked
                .zip(login.clone())
                .map(|(listing, login)| Witness::new(url.with_room(&listing.code), login.name));
            let room = (listing.as_ref()).map(|room| room.name.as_ref().unwrap_or(&room.code));
            Ok(slot.take().map(|transport| Entry {
                transport,
                url: url.with_room(room.map_or("", |room| room)),
                listing: listing.clone(),
                is_host: admission.is_host,
                witness,
            }))
        })
    }

    fn ask<T: 'static>(&self, request: Request, read: fn(Reply) -> Option<T>) -> Pending<T> {
        let mut socket = Socket::open(&self.server, &request);
        Pending::new(move || {
            let unexpected = || Error::BadPeer("an answer to another question");
            let reply = socket.first_reply()?;
            reply
                .map(|reply| read(reply).ok_or_else(unexpected))
                .transpose()
        })
    }
}

fn as_logged_out(reply: Reply) -> Option<()> {
    matches!(reply, Reply::LoggedOut {}).then_some(())
}

fn as_login(reply: Reply) -> Option<Login> {
    match reply {
        Reply::Login(login) => Some(login),
        _ => None,
    }
}
