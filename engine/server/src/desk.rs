//! Hears a WebSocket's request, and hands it to whoever deals with it.

use std::sync::Arc;

use hyper::upgrade::Upgraded;
use hyper_util::rt::TokioIo;
use samestep::relay::{Admission, Application, Reply, Request, Station};

use crate::callers::{Act, Caller};
use crate::hub::Hub;
use crate::refusal::Refusal;
use crate::rooms::Found;

pub type Line = samestep::relay::Line<TokioIo<Upgraded>>;

pub async fn serve(hub: &Arc<Hub>, mut line: Line, caller: Caller) {
    let reply = answer(hub, &mut line, caller).await;
    let reply = reply.unwrap_or_else(|Refusal(cause)| {
        hub.metrics.refusals.count();
        tracing::info!(%caller, cause, "refused");
        Reply::Refused(cause)
    });
    line.end_with(&reply).await;
}

/// Returns the connection's last message.
async fn answer(hub: &Arc<Hub>, line: &mut Line, caller: Caller) -> Result<Reply, Refusal> {
    let request = line.request().await?;
    hub.limits.spend(&[Act::Request(caller)])?;
    Ok(match request {
        Request::Enter(application) => enter(hub, line, &application, caller).await?,
        Request::Rooms {} => Reply::Rooms(hub.list_rooms().await?),
        Request::Register { name, password } => {
            Reply::Login(hub.register(&name, &password, caller).await?)
        }
        Request::LogIn { name, password } => {
            Reply::Login(hub.log_in(&name, &password, caller).await?)
        }
        Request::LogOut { token } => hub.log_out(&token).await.map(|()| Reply::LoggedOut {})?,
        Request::Leaderboard { game } => Reply::Leaderboard(hub.leaderboard(&game).await?),
        Request::History { name } => Reply::History(hub.history(&name).await?),
        Request::Testify {
            room,
            token,
            statement,
        } => Reply::Verdict(hub.hear(line, &room, &token, statement).await?),
    })
}

async fn enter(
    hub: &Hub,
    line: &mut Line,
    application: &Application,
    caller: Caller,
) -> Result<Reply, Refusal> {
    let visit = match hub.find_room(application, caller).await? {
        Found::Here(visit) => visit,
        Found::At(server) => return Ok(Reply::Moved(server)),
    };
    let (room, station) = (&visit.room, Station::of(&application.secret));
    let admission = Admission {
        listing: Some(room.listing()),
        is_host: visit.is_host,
        stun_port: hub.stun_port,
        ice_servers: hub.config.ice_servers.clone(),
    };
    tracing::info!(%caller, room = room.code(), "entered");
    let cause = room.board.serve(line, station, admission).await;
    tracing::info!(%caller, room = room.code(), cause, "left");
    Ok(Reply::Refused(cause.into()))
}
