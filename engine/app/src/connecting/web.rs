//! The ways into a ws:// room.

use samestep::Error;
use samestep::online::{Client, Entry, NewRoom, Pending, RoomUrl};
use samestep::transport::WebRtcOptions;

use super::{Approach, Arrival, Connecting, Plan};
use crate::cli::Peer;
use crate::driver::Driver;
use crate::endpoint::{Endpoint, Invitation, listen_webrtc};
use crate::failure::Failure;
use crate::launch::{self, Playable};
use crate::output::Output;
use crate::storage::DataDir;
use crate::way_back::{Attempt, WayBack};

pub(super) fn listen(url: RoomUrl, plan: &Plan) -> Result<Approach, Failure> {
    let options = options(&plan.peer)?;
    Ok(Box::new(move || {
        let (transport, url) = listen_webrtc(&url, &options)?;
        Ok(Some(Arrival::new(transport, url, true)))
    }))
}

/// Asks a server for what the plan's opening says.
pub(super) fn open(
    title: &dyn Playable,
    url: &RoomUrl,
    plan: &mut Plan,
) -> Result<Approach, Failure> {
    let (client, visit) = (client(url, &mut plan.peer)?, &plan.visit);
    let opening = (visit.opening.as_ref()).expect("a host's plan has an opening");
    let seats = launch::capacity(title.card(), &opening.room_settings);
    let mut room = title
        .new_room()
        .capacity(seats.saturating_sub(opening.room_settings.bots));
    if opening.is_ranked {
        room = room.ranked();
    } else if opening.is_kept {
        room = room.kept();
    }
    if let Some((_, sought)) = plan.search {
        return Ok(entering(client.quick_match(room.sought_for(sought))));
    }
    room = url.room().into_iter().fold(room, NewRoom::name);
    room = visit.password.iter().fold(room, NewRoom::password);
    room = visit.code.iter().fold(room, NewRoom::reopen);
    Ok(entering(client.create(room)))
}

pub(super) fn join(url: &RoomUrl, plan: &mut Plan) -> Result<Approach, Failure> {
    let enter = if plan.visit.spectates {
        Client::watch
    } else {
        Client::join
    };
    let (client, room) = (client(url, &mut plan.peer)?, url.room().unwrap_or_default());
    Ok(entering(enter(
        &client,
        room,
        plan.visit.password.as_deref(),
    )))
}

/// `None` unless the room is on a server.
pub(super) fn way_back(
    title: &'static dyn Playable,
    plan: &Plan,
    invitation: &Invitation,
    output: Output,
) -> Option<WayBack<Driver>> {
    let (Endpoint::Web(url), Some(code)) = (&invitation.url, &invitation.code) else {
        return None;
    };
    let (room, plan) = (url.with_room(code), plan.clone());
    let is_quick = plan.search.is_some();
    let ask = move |token, sought| -> Result<Attempt<Driver>, Failure> {
        let mut plan = Plan {
            token,
            ..plan.clone()
        };
        let mut connecting = match plan.search.take() {
            Some((server, _)) => {
                plan.search = Some((server.clone(), sought));
                Connecting::new(plan, |plan| open(title, &server, plan))?
            }
            None => Connecting::new(plan, |plan| join(&room, plan))?,
        };
        Ok(Box::new(move |now| {
            (connecting.poll(now)?.map(|room| room.launch(title, output))).transpose()
        }))
    };
    Some(WayBack::new(is_quick, Box::new(ask)))
}

fn entering(mut pending: Pending<Entry>) -> Approach {
    let arrive = |entry: Entry| {
        let url = Endpoint::Web(entry.url);
        let mut arrival = Arrival::new(Box::new(entry.transport), url, entry.is_host);
        arrival.has_password = entry.listing.as_ref().is_some_and(|it| it.has_password);
        (arrival.invitation.code, arrival.game) =
            entry.listing.map(|room| (room.code, room.game)).unzip();
        arrival.witness = entry.witness;
        arrival
    };
    Box::new(move || Ok(pending.poll().transpose()?.map(arrive)))
}

/// Uses the stored login, and its name for a player who gave none.
fn client(url: &RoomUrl, peer: &mut Peer) -> Result<Client, Failure> {
    let mut client = Client::new(url).webrtc(options(peer)?);
    let data = DataDir::new(peer.data_dir.as_deref());
    // What looks like a proxy's folder may be a room with a stray slash.
    let without_slash = || url.to_string().trim_end_matches('/').parse().ok();
    if let Some(login) = data.login(url).or_else(|| data.login(&without_slash()?)) {
        if peer.names.iter().all(|name| name.trim().is_empty()) {
            peer.names = vec![login.name.clone()];
        }
        client = client.account(login);
    }
    Ok(client.players(&peer.names))
}

pub(super) fn options(peer: &Peer) -> Result<WebRtcOptions, Error> {
    let options =
        (peer.ice.iter()).try_fold(WebRtcOptions::default(), |all, url| all.ice_server(url))?;
    Ok(if peer.relay_only {
        options.relay_only()
    } else {
        options
    })
}
