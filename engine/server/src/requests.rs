//! Reads a WebSocket's request, and dispatches it.

use std::sync::Arc;

use samestep::relay::{Admission, ClientId, EntryRequest, Reply, Request, Verdict};

use crate::accounts::BANNED;
use crate::limits::{Action, Caller};
use crate::refusal::Refusal;
use crate::rooms::Found;
use crate::socket::{ClientSocket, keep_alive};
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
    match (state.limits.spend(&[Action::Request(caller)]), &request) {
        (Err(Refusal(cause)), Request::Testify { .. }) => {
            return Ok(Reply::Verdict(Verdict::Unknown(cause)));
        }
        (spent, _) => spent?,
    }
    Ok(match request {
        Request::Enter(entry) => enter(state, client, &entry, caller).await?,
        Request::Rooms { skip } => Reply::Rooms(state.list_rooms(skip as usize).await.0),
        Request::Register { name, password } => {
            Reply::Login(state.register(&name, &password, caller).await?)
        }
        Request::LogIn { name, password } => {
            Reply::Login(state.log_in(&name, &password, caller).await?)
        }
        Request::LogOut { token } => state.log_out(&token).await.map(|()| Reply::LoggedOut {})?,
        Request::ChangePassword {
            name,
            password,
            new_password,
        } => Reply::Login(
            state
                .change_password(&name, [&password, &new_password], caller)
                .await?,
        ),
        Request::DeleteAccount { name, password } => {
            state.delete_account(&name, &password, caller).await?;
            Reply::LoggedOut {}
        }
        Request::Verdict { room, round } => {
            Reply::Verdict(keep_alive(client, state.verdict(&room, round)).await?)
        }
        Request::Gathering(_) => return Err("that is said only in a room".into()),
        Request::Leaderboard { game } => Reply::Leaderboard(state.leaderboard(&game).await?),
        Request::History { name } => Reply::History(state.history(&name).await?),
        Request::Testify {
            room,
            token,
            statement: upload_id,
        } => Reply::Verdict(state.serve_upload(client, &room, &token, upload_id).await),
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
    let on_heartbeat = |is_gathering| occupant.note_heartbeat(is_gathering);
    let mut is_closed = room.is_closed.subscribe();
    let cause = tokio::select! {
        cause = room.relay.serve(client, (client_id, occupant.is_spectator), admission, on_heartbeat) => cause,
        _ = is_closed.wait_for(|&is_closed| is_closed) => "the room has closed",
        account = state.until_banned(occupant.account.as_ref()) => {
            room.forget(account);
            BANNED
        }
    };
    tracing::info!(%caller, room = room.code(), cause, "left");
    Ok(Reply::Refused(cause.into()))
}
