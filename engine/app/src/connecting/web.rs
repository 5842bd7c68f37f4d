//! The ways into a ws:// room.

use samestep::online::{Client, Entry, NewRoom, Pending, RoomUrl};
use samestep::transport::WebRtcOptions;
use samestep::{Error, Game};

use super::{Approach, Arrival, Plan};
use crate::cli::Peer;
use crate::endpoint::{Endpoint, listen_webrtc};
use crate::failure::Failure;
use crate::launch;
use crate::storage::DataDir;

pub(super) fn listen(url: RoomUrl, plan: &Plan) -> Result<Approach, Failure> {
    let options = options(&plan.peer)?;
    Ok(Box::new(move || {
        let (transport, url) = listen_webrtc(&url, &options)?;
        Ok(Some(Arrival::new(transport, url, true)))
    }))
}

/// Asks a server for what the plan's opening says.
pub(super) fn open<G: Game>(url: &RoomUrl, plan: &mut Plan) -> Result<Approach, Failure> {
    let (client, visit) = (client(url, &mut plan.peer)?, &plan.visit);
    let opening = (visit.opening.as_ref()).expect("a host's plan has an opening");
    let seats = launch::capacity::<G>(&opening.room_settings);
    let mut room = NewRoom::of::<G>().capacity(seats.saturating_sub(opening.room_settings.bots));
    if opening.is_ranked {
        room = room.ranked();
    } else if opening.is_kept {
        room = room.kept();
    }
    if opening.is_quick {
        return Ok(entering(client.quick_match(room)));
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

fn entering(mut pending: Pending<Entry>) -> Approach {
    let arrive = |entry: Entry| {
        let url = Endpoint::Web(entry.url);
        let mut arrival = Arrival::new(Box::new(entry.transport), url, entry.is_host);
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
    if let Some(login) = DataDir::new(peer.data_dir.as_deref()).login(url) {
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
