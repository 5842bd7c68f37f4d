//! Reaches a room and learns its game, without blocking.

#[cfg(feature = "webrtc")]
mod web;

use std::time::Duration;

use samestep::transport::Transport;
use samestep::{Error, Probe, SeatToken};

use crate::cli::{Host, Join, Peer, Quick, RoomSettings};
use crate::driver::Driver;
use crate::endpoint::{Endpoint, Invitation, RoomUrl, dial_udp, listen_udp};
use crate::failure::Failure;
use crate::launch::{self, Door, Playable};
use crate::output::{Output, complain};
use crate::storage::DataDir;
use crate::visit::{Opening, Visit};

/// A room that has been reached, if not yet identified.
struct Arrival {
    transport: Box<dyn Transport>,
    invitation: Invitation,
    /// Its game's id, if a server has said.
    game: Option<String>,
    is_host: bool,
    has_password: bool,
    #[cfg(feature = "webrtc")]
    witness: Option<samestep::online::Witness>,
}

impl Arrival {
    fn new(transport: Box<dyn Transport>, url: Endpoint, is_host: bool) -> Self {
        Self {
            transport,
            invitation: Invitation { url, code: None },
            game: None,
            is_host,
            has_password: false,
            #[cfg(feature = "webrtc")]
            witness: None,
        }
    }
}

/// Gives the arrival once it is there.
type Approach = Box<dyn FnMut() -> Result<Option<Arrival>, Failure> + Send>;

enum Stage {
    Approaching(Approach),
    Probing(Box<Probe>, Endpoint),
}

/// What this peer brings along.
#[derive(Clone)]
struct Plan {
    game: Option<&'static str>,
    visit: Visit,
    peer: Peer,
    token: SeatToken,
    /// Where a quick match is sought, and for how long it has been.
    search: Option<(RoomUrl, Duration)>,
}

/// A room on its way. Dropping it gives up.
pub struct Connecting(Option<(Stage, Plan)>);

/// A room that is ready to be [launched](Self::launch).
pub struct Connected {
    /// Its game's id.
    pub game: String,
    arrival: Arrival,
    plan: Plan,
}

impl Connecting {
    pub fn host(title: &dyn Playable, host: &Host) -> Result<Self, Failure> {
        let mut opening = Opening {
            rules: host.rules.clone(),
            resume: host.resume.clone(),
            room_settings: host.room_settings.clone(),
            is_kept: host.kept,
            is_ranked: host.ranked,
            is_quick: false,
            hosts_again: false,
        };
        if host.ranked {
            check_ranked(&host.room_settings, &host.peer)?;
            (opening.room_settings.capacity).get_or_insert(host.room_settings.peers());
        }
        title.check_opening(&opening, &host.peer)?;
        launch::warn_of_saved_options(&host.resume, &host.rules, host.room_settings.bots > 0);
        let visit = Visit {
            code: host.old_code.clone(),
            password: host.password.clone(),
            opening: Some(opening),
            ..Visit::default()
        };
        let place = (host.listen.clone().or(host.room.clone().map(Endpoint::Web)))
            .ok_or_else(|| Failure::Usage("say where to open the room".into()))?;
        let plan = Plan::new(Some(title.card().id), visit, &host.peer)?;
        match place {
            Endpoint::Udp(place) => Self::new(plan, move |plan| {
                launch::warn_of_webrtc_options(&plan.peer, "over UDP");
                Ok(Box::new(move || {
                    let (transport, url) = listen_udp(&place)?;
                    Ok(Some(Arrival::new(transport, url, true)))
                }))
            }),
            #[cfg(feature = "webrtc")]
            Endpoint::Web(url) if host.listen.is_some() => {
                Self::new(plan, |plan| web::listen(url, plan))
            }
            #[cfg(feature = "webrtc")]
            Endpoint::Web(url) => Self::new(plan, |plan| web::open(title, &url, plan)),
        }
    }

    #[cfg(feature = "webrtc")]
    pub fn quick(title: &dyn Playable, quick: &Quick) -> Result<Self, Failure> {
        let opening = Opening {
            rules: crate::cli::Rules {
                game: title.card().id.to_owned(),
                ..Default::default()
            },
            resume: Default::default(),
            room_settings: RoomSettings {
                players: Some(quick.players),
                capacity: Some(quick.players),
                ..RoomSettings::default()
            },
            is_kept: false,
            is_ranked: quick.ranked,
            is_quick: true,
            hosts_again: false,
        };
        if launch::local_players(&quick.peer) > 1 {
            return Err(Failure::Usage(
                "a quick match takes one player a machine".into(),
            ));
        }
        title.check_opening(&opening, &quick.peer)?;
        let visit = Visit {
            opening: Some(opening),
            ..Visit::default()
        };
        let mut plan = Plan::new(Some(title.card().id), visit, &quick.peer)?;
        plan.search = Some((quick.url.clone(), Duration::ZERO));
        Self::new(plan, |plan| web::open(title, &quick.url, plan))
    }

    #[cfg(not(feature = "webrtc"))]
    pub fn quick(_: &dyn Playable, quick: &Quick) -> Result<Self, Failure> {
        match quick.url {}
    }

    /// `opening` is how this peer once opened that room, if it did.
    pub fn join(join: &Join, opening: Option<Opening>) -> Result<Self, Failure> {
        let visit = Visit {
            password: join.password.clone(),
            spectates: join.spectate,
            opening,
            ..Visit::default()
        };
        let plan = Plan::new(None, visit, &join.peer)?;
        match join.url.clone() {
            Endpoint::Udp(place) => Self::new(plan, move |plan| {
                launch::warn_of_webrtc_options(&plan.peer, "over UDP");
                Ok(Box::new(move || {
                    let url = Endpoint::Udp(place.clone());
                    Ok(Some(Arrival::new(dial_udp(&place)?, url, false)))
                }))
            }),
            #[cfg(feature = "webrtc")]
            Endpoint::Web(url) => Self::new(plan, |plan| web::join(&url, plan)),
        }
    }

    fn new(
        mut plan: Plan,
        begin: impl FnOnce(&mut Plan) -> Result<Approach, Failure>,
    ) -> Result<Self, Failure> {
        Ok(Self(Some((Stage::Approaching(begin(&mut plan)?), plan))))
    }

    /// Call this every frame, with the time since any fixed moment. It gives its result once.
    pub fn poll(&mut self, now: Duration) -> Result<Option<Connected>, Failure> {
        let Some((stage, plan)) = self.0.take() else {
            return Ok(None);
        };
        let next = match stage {
            Stage::Approaching(mut approach) => match approach()? {
                None => Stage::Approaching(approach),
                Some(arrival) => match arrival.game.as_deref().or(plan.game).map(str::to_owned) {
                    Some(game) => return Connected::new(game, arrival, plan).map(Some),
                    None => {
                        let probe = Probe::new(arrival.transport, &plan.token)?;
                        Stage::Probing(Box::new(probe), arrival.invitation.url)
                    }
                },
            },
            Stage::Probing(mut probe, url) => match probe.update(now) {
                Ok(None) => Stage::Probing(probe, url),
                Ok(Some(game)) => {
                    let arrival = Arrival::new(probe.into_transport(), url, false);
                    return Connected::new(game.id, arrival, plan).map(Some);
                }
                Err(Error::NoAnswer) => {
                    return Err(Failure::Failed(format!(
                        "nobody is listening at {url}; check the address, and that the host is running"
                    )));
                }
                Err(error) => return Err(error.into()),
            },
        };
        self.0 = Some((next, plan));
        Ok(None)
    }
}

impl Plan {
    fn new(game: Option<&'static str>, visit: Visit, peer: &Peer) -> Result<Self, Failure> {
        #[cfg(feature = "webrtc")]
        web::options(peer)?;
        (peer
            .save
            .as_deref()
            .map_or(Ok(()), crate::saves::check_path))
        .map_err(Failure::Usage)?;
        let token = DataDir::new(peer.data_dir.as_deref()).seat_token()?;
        Ok(Self {
            game,
            visit,
            peer: peer.clone(),
            token,
            search: None,
        })
    }
}

impl Connected {
    fn new(game: String, arrival: Arrival, plan: Plan) -> Result<Self, Failure> {
        #[cfg(feature = "webrtc")]
        if arrival.witness.is_some() {
            check_ranked(&RoomSettings::default(), &plan.peer)?;
        }
        Ok(Self {
            game,
            arrival,
            plan,
        })
    }

    /// `title` is that of its [game](Self::game).
    pub fn launch(self, title: &'static dyn Playable, output: Output) -> Result<Driver, Failure> {
        let Self { arrival, plan, .. } = self;
        #[cfg(feature = "webrtc")]
        let way_back = web::way_back(title, &plan, &arrival.invitation, output);
        #[cfg(not(feature = "webrtc"))]
        let way_back = None;
        if plan.visit.password.is_some() && !arrival.has_password {
            complain(
                "warning",
                "THIS ROOM HAS NO PASSWORD, and anyone who reaches it can join; only a room on a server can have one",
            );
        }
        let Plan {
            visit, peer, token, ..
        } = plan;
        let invitation = arrival.invitation;
        let opening = (visit.opening.as_ref()).filter(|it| arrival.is_host || it.hosts_again);
        let is_host = opening.is_some();
        let door = Door {
            transport: arrival.transport,
            token,
            opening,
            spectates: visit.spectates,
            #[cfg(feature = "webrtc")]
            witness: arrival.witness.as_ref(),
        };
        let session = title.online_session(door, &peer)?;
        if is_host {
            let keys =
                serde_json::json!({"url": invitation.url.to_string(), "code": invitation.code});
            output.emit("listening", keys, format!("the room is open: {invitation}"));
        }
        let mut driver = Driver::new(title, session, &peer, output);
        driver.settings = (visit
            .opening
            .iter()
            .flat_map(|it| it.rules.settings.clone()))
        .collect();
        (driver.way_back, driver.is_host) = (way_back, is_host);

        let (url, code) = (invitation.url.to_string(), invitation.code.clone());
        driver.visit = Some(Visit { url, code, ..visit });
        driver.invitation = Some(invitation);
        #[cfg(feature = "webrtc")]
        if let Some(witness) = arrival.witness {
            driver.ranking = Some(crate::ranking::Ranking {
                witness,
                verdict: None,
            });
        }
        Ok(driver)
    }
}

fn check_ranked(room_settings: &RoomSettings, peer: &Peer) -> Result<(), Failure> {
    if room_settings.bots > 0 || room_settings.peers() < 2 || launch::local_players(peer) > 1 {
        return Err(Failure::Usage(
            "a ranked match takes two or more players, one a machine, and no bots".into(),
        ));
    }
    Ok(())
}
