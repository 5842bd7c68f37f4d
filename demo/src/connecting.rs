//! Reaches a room and learns its game, without blocking.

use std::fmt;
use std::time::Duration;

use samestep::online::{Client, Entry, NewRoom, Pending, RoomUrl, Witness};
use samestep::transport::{Transport, WebRtcOptions};
use samestep::{Error, Probe, SeatToken};

use crate::catalog::Title;
use crate::cli::{Host, Join, Peer, Quick, RoomSettings, Rules};
use crate::endpoint::{Endpoint, dial_udp};
use crate::failure::Failure;
use crate::launch;
use crate::storage::DataDir;

/// What this peer does in the room.
pub enum Role {
    Host(Rules, RoomSettings),
    Player,
    Spectator,
}

/// How others get into a room.
#[derive(Clone)]
pub struct Invitation {
    pub url: Endpoint,
    /// On a server, it can stand in for the name.
    pub code: Option<String>,
}

impl fmt::Display for Invitation {
    fn fmt(&self, out: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(out, "samestep join {}", self.url)?;
        (self.code.iter()).try_for_each(|code| write!(out, " (code {code})"))
    }
}

/// A room that is ready for [`launch::online`].
pub struct Connected {
    /// Its game's id.
    pub game: String,
    pub role: Role,
    pub peer: Peer,
    pub transport: Box<dyn Transport>,
    pub token: SeatToken,
    pub invitation: Invitation,
    pub witness: Option<Witness>,
}

enum Stage {
    Listening(Endpoint),
    Dialling(String),
    Entering(Pending<Entry>),
    Probing(Box<Probe>, Invitation),
}

struct Attempt {
    stage: Stage,
    game: Option<String>,
    role: Role,
    peer: Peer,
    token: SeatToken,
}

/// A room on its way. Dropping it gives up.
pub struct Connecting(Option<Attempt>);

impl Connecting {
    pub fn host<G: Title>(host: &Host) -> Result<Self, Failure> {
        let (mut room_settings, mut peer) = (host.room_settings.clone(), host.peer.clone());
        if host.ranked {
            check_ranked(&room_settings, &peer)?;
            room_settings.capacity.get_or_insert(room_settings.players);
        }
        launch::check::<G>(&host.rules, &room_settings, &peer)?;
        let stage = match (&host.listen, &host.room) {
            (Some(endpoint), _) => Stage::Listening(endpoint.clone()),
            (None, Some(url)) => {
                let mut room = new_room::<G>(&room_settings, host.ranked);
                if host.kept {
                    room = room.kept();
                }
                room = url.room().into_iter().fold(room, NewRoom::name);
                room = host.password.iter().fold(room, NewRoom::password);
                Stage::Entering(client(url, &mut peer)?.create(room))
            }
            (None, None) => return Err(Failure::Usage("say where to open the room".into())),
        };
        Self::new(
            stage,
            Some(G::ID),
            Role::Host(host.rules.clone(), room_settings),
            peer,
        )
    }

    pub fn quick<G: Title>(quick: &Quick) -> Result<Self, Failure> {
        let (rules, mut peer) = (Rules::default(), quick.peer.clone());
        let room_settings = RoomSettings {
            players: quick.players,
            capacity: Some(quick.players),
            ..RoomSettings::default()
        };
        if launch::local_players(&peer) > 1 {
            return Err(Failure::Usage(
                "a quick match takes one player a machine".into(),
            ));
        }
        launch::check::<G>(&rules, &room_settings, &peer)?;
        let entry =
            client(&quick.url, &mut peer)?.quick_match(new_room::<G>(&room_settings, quick.ranked));
        Self::new(
            Stage::Entering(entry),
            Some(G::ID),
            Role::Host(rules, room_settings),
            peer,
        )
    }

    pub fn join(join: &Join) -> Result<Self, Failure> {
        let mut peer = join.peer.clone();
        let (enter, role): (fn(_, _, _) -> _, _) = match join.spectate {
            true => (Client::watch, Role::Spectator),
            false => (Client::join, Role::Player),
        };
        let stage = match &join.url {
            Endpoint::Udp(place) => Stage::Dialling(place.clone()),
            Endpoint::Web(url) => {
                let (client, room) = (client(url, &mut peer)?, url.room().unwrap_or_default());
                Stage::Entering(enter(&client, room, join.password.as_deref()))
            }
        };
        Self::new(stage, None, role, peer)
    }

    fn new(stage: Stage, game: Option<&str>, role: Role, peer: Peer) -> Result<Self, Failure> {
        webrtc_options(&peer)?;
        Ok(Self(Some(Attempt {
            stage,
            game: game.map(Into::into),
            role,
            token: DataDir::new(peer.data_dir.as_deref()).seat_token()?,
            peer,
        })))
    }

    /// Call this every frame, with the time since any fixed moment. It gives its result once.
    pub fn poll(&mut self, now: Duration) -> Result<Option<Connected>, Failure> {
        let Some(mut attempt) = self.0.take() else {
            return Ok(None);
        };
        let plain = |url| Invitation { url, code: None };
        let (transport, invitation, witness): (Box<dyn Transport>, _, _) = match attempt.stage {
            Stage::Listening(endpoint) => {
                let (transport, url) = endpoint.listen(&webrtc_options(&attempt.peer)?)?;
                (transport, plain(url), None)
            }
            Stage::Dialling(place) => (dial_udp(&place)?, plain(Endpoint::Udp(place)), None),
            Stage::Entering(ref mut pending) => {
                let Some(entry) = pending.poll().transpose()? else {
                    return self.go_on(attempt);
                };
                if matches!(attempt.role, Role::Host(..)) && !entry.is_host {
                    attempt.role = Role::Player;
                }
                if entry.witness.is_some() {
                    check_ranked(&RoomSettings::default(), &attempt.peer)?;
                }
                let (code, game) = entry.listing.map(|room| (room.code, room.game)).unzip();
                attempt.game = game;
                let url = Endpoint::Web(entry.url);
                (
                    Box::new(entry.transport),
                    Invitation { url, code },
                    entry.witness,
                )
            }
            Stage::Probing(mut probe, invitation) => match probe.update(now) {
                Ok(Some(game)) => {
                    attempt.game = Some(game.id);
                    (probe.into_transport(), invitation, None)
                }
                Ok(None) => {
                    attempt.stage = Stage::Probing(probe, invitation);
                    return self.go_on(attempt);
                }
                Err(Error::NoAnswer) => {
                    let url = invitation.url;
                    return Err(Failure::Failed(format!(
                        "nobody is listening at {url}; check the address, and that the host is running"
                    )));
                }
                Err(error) => return Err(error.into()),
            },
        };
        let Some(game) = attempt.game.take() else {
            let probe = Probe::new(transport, &attempt.token)?;
            attempt.stage = Stage::Probing(Box::new(probe), invitation);
            return self.go_on(attempt);
        };
        Ok(Some(Connected {
            game,
            role: attempt.role,
            peer: attempt.peer,
            transport,
            token: attempt.token,
            invitation,
            witness,
        }))
    }

    fn go_on(&mut self, attempt: Attempt) -> Result<Option<Connected>, Failure> {
        self.0 = Some(attempt);
        Ok(None)
    }
}

fn check_ranked(room_settings: &RoomSettings, peer: &Peer) -> Result<(), Failure> {
    if room_settings.bots > 0 || room_settings.players < 2 || launch::local_players(peer) > 1 {
        return Err(Failure::Usage(
            "a ranked match takes two or more players, one a machine, and no bots".into(),
        ));
    }
    Ok(())
}

fn new_room<G: Title>(room_settings: &RoomSettings, is_ranked: bool) -> NewRoom {
    let seats = launch::capacity::<G>(room_settings);
    let room = NewRoom::of::<G>().capacity(seats.saturating_sub(room_settings.bots));
    if is_ranked { room.ranked() } else { room }
}

/// Uses the stored login, and its name for a player who gave none.
fn client(url: &RoomUrl, peer: &mut Peer) -> Result<Client, Failure> {
    let mut client = Client::new(url).webrtc(webrtc_options(peer)?);
    if let Some(login) = DataDir::new(peer.data_dir.as_deref()).login(url) {
        if peer.names.iter().all(|name| name.trim().is_empty()) {
            peer.names = vec![login.name.clone()];
        }
        client = client.account(login);
    }
    Ok(client.players(&peer.names))
}

fn webrtc_options(peer: &Peer) -> Result<WebRtcOptions, Error> {
    let options =
        (peer.ice.iter()).try_fold(WebRtcOptions::default(), |all, url| all.ice_server(url))?;
    Ok(if peer.relay_only {
        options.relay_only()
    } else {
        options
    })
}
