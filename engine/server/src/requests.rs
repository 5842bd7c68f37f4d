//! Reads a WebSocket's request, and dispatches it.

use std::sync::Arc;

use samestep::relay::{Admission, ClientId, EntryRequest, Reply, Request};

use crate::limits::{Action, Caller};
use crate::refusal::Refusal;
use crate::rooms::Found;
use crate::socket::ClientSocket;
use crate::state::ServerState;

pub async fn serve(state: &Arc<ServerState>, mut client: ClientSocket, caller: Caller) {
    let reply = answer(state, &mut client, caller).await;
    let reply = reply.unwrap_or_else(|Refusal(cause)| {
        state.metrics.refusals.count();
        tracing::info!(%caller, cause, "refused");
        Reply::Refused(cause)
    });
    client.end_with(&reply).await;
}

/// Returns the connection's last message.
async fn answer(
    state: &Arc<ServerState>,
    client: &mut ClientSocket,
    caller: Caller,
) -> Result<Reply, Refusal> {
    let request = client.request().await?;
    state.limits.spend(&[Action::Request(caller)])?;
    Ok(match request {
        Request::Enter(entry) => enter(state, client, &entry, caller).await?,
        Request::Rooms {} => Reply::Rooms(state.list_rooms().await?),
        Request::Register { name, password } => {
            Reply::Login(state.register(&name, &password, caller).await?)
        }
        Request::LogIn { name, password } => {
            Reply::Login(state.log_in(&name, &password, caller).await?)
        }
        Request::LogOut { token } => state.log_out(&token).await.map(|()| Reply::LoggedOut {})?,
        Request::Leaderboard { game } => Reply::Leaderboard(state.leaderboard(&game).await?),
        Request::History { name } => Reply::History(state.history(&name).await?),
        Request::Testify {
            room,
            token,
            statement: upload_id,
        } => Reply::Verdict(state.serve_upload(client, &room, &token, upload_id).await?),
    })
}

async fn enter(
    state: &Arc<ServerState>,
    client: &mut ClientSocket,
    entry: &EntryRequest,
    caller: Caller,
) -> Result<Reply, Refusal> {
    let occupant = match state.find_room(entry, caller).await? {
        Found::Here(occupant) => occupant,
        Found::At(server) => return Ok(Reply::Moved(server)),
    };
    let (room, client_id) = (&occupant.room, ClientId::of(&entry.secret));
    let admission = Admission {
        listing: Some(room.listing()),
        is_host: occupant.is_host,
        stun_port: state.stun_port,
        ice_servers: state.config.ice_servers.clone(),
        ..Admission::default()
    };
    let _visitor = (room.kept.as_ref())
        .map(|kept| kept.receive(&entry.secret, occupant.account.as_ref(), &state.lines));
    tracing::info!(%caller, room = room.code(), "entered");
    let cause = room
        .relay
        .serve(client, (client_id, occupant.is_spectator), admission)
        .await;
    tracing::info!(%caller, room = room.code(), cause, "left");
    Ok(Reply::Refused(cause.into()))
}
