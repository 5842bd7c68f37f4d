//! Takes connections, and answers HTTP.

use std::net::IpAddr;
use std::sync::Arc;
use std::time::Duration;

use axum::extract::{Path, Request, State};
use axum::http::{HeaderMap, StatusCode, header};
use axum::response::{IntoResponse, Response};
use axum::routing::get;
use axum::{Extension, Json, Router};
use hyper::service::{Service, service_fn};
use hyper_util::rt::{TokioIo, TokioTimer};
use hyper_util::service::TowerToHyperService;
use samestep::relay::{Line, SOCKET_PATH, socket_config};
use tokio::net::{TcpListener, TcpStream};
use tokio::sync::{OwnedSemaphorePermit, Semaphore};
use tokio_tungstenite::WebSocketStream;
use tower_http::services::ServeDir;
use tungstenite::protocol::Role;

use crate::callers::{Act, Caller, Place};
use crate::desk;
use crate::hub::Hub;
use crate::refusal::Refusal;

const MAX_CONNECTIONS: usize = 16_000;
const HEADER_TIME: Duration = Duration::from_secs(5);
const MAX_HEADER_BYTES: usize = 16 << 10;
/// For a connection that doesn't become a WebSocket.
const HTTP_TIME: Duration = Duration::from_secs(300);

/// Counts against the limits for as long as the connection or its WebSocket lasts.
struct Connection {
    address: IpAddr,
    is_proxy: bool,
    places: Arc<Semaphore>,
    _place: (OwnedSemaphorePermit, Option<Place>),
}

impl Connection {
    /// A proxy adds the address that it saw last, after whatever the client claimed.
    fn caller(&self, headers: &HeaderMap) -> Caller {
        let header = headers.get_all("x-forwarded-for").iter().next_back();
        let last = header.and_then(|value| value.to_str().ok()?.rsplit(',').next());
        let forwarded = last.and_then(|address| address.trim().parse().ok());
        Caller::new(forwarded.filter(|_| self.is_proxy).unwrap_or(self.address))
    }
}

pub async fn serve(listener: TcpListener, hub: Arc<Hub>) {
    let (routes, places) = (routes(&hub), Arc::new(Semaphore::new(MAX_CONNECTIONS)));
    loop {
        match listener.accept().await {
            Ok((tcp, from)) => match admit(from.ip().to_canonical(), &places, &hub) {
                Some(connection) => drop(tokio::spawn(talk(tcp, connection, routes.clone()))),
                None => hub.metrics.refusals.count(),
            },
            Err(cause) => {
                tracing::warn!(%cause, "can't accept a connection");
                tokio::time::sleep(Duration::from_millis(100)).await;
            }
        }
    }
}

fn admit(address: IpAddr, places: &Arc<Semaphore>, hub: &Hub) -> Option<Connection> {
    let is_proxy = address.is_loopback() || hub.config.proxies.contains(&address);
    let own = if is_proxy {
        None
    } else {
        Some(hub.limits.connect(Caller::new(address))?)
    };
    Some(Connection {
        address,
        is_proxy,
        places: places.clone(),
        _place: (places.clone().try_acquire_owned().ok()?, own),
    })
}

async fn talk(tcp: TcpStream, connection: Connection, routes: Router) {
    let _ = tcp.set_nodelay(true);
    let (connection, routes) = (Arc::new(connection), TowerToHyperService::new(routes));
    let service = service_fn(move |mut request: hyper::Request<hyper::body::Incoming>| {
        let caller = connection.caller(request.headers());
        request.extensions_mut().insert(caller);
        request.extensions_mut().insert(connection.clone());
        routes.call(request)
    });
    let talk = hyper::server::conn::http1::Builder::new()
        .timer(TokioTimer::new())
        .header_read_timeout(HEADER_TIME)
        .max_buf_size(MAX_HEADER_BYTES)
        .serve_connection(TokioIo::new(tcp), service)
        .with_upgrades();
    let _ = tokio::time::timeout(HTTP_TIME, talk).await;
}

type Shared = State<Arc<Hub>>;

fn routes(hub: &Arc<Hub>) -> Router {
    let routes = Router::new()
        .route("/v1/rooms", get(rooms))
        .route("/v1/leaderboards/{game}", get(leaderboard))
        .route("/v1/accounts/{name}/matches", get(history))
        .route("/v1/matches/{id}/replay", get(replay))
        .route("/health", get(health))
        .route_layer(axum::middleware::map_request_with_state(hub.clone(), pace))
        .route("/metrics", get(metrics))
        .route(SOCKET_PATH, get(upgrade));
    match &hub.config.web_folder {
        Some(folder) => routes.fallback_service(ServeDir::new(folder).precompressed_gzip()),
        None => routes.route(
            "/",
            get("This is a samestep room server, without a web page.\n"),
        ),
    }
    .with_state(hub.clone())
}

/// Limits the requests that reach the database.
async fn pace(
    State(hub): Shared,
    Extension(caller): Extension<Caller>,
    request: Request,
) -> Result<Request, (StatusCode, String)> {
    match hub.limits.spend(&[Act::Request(caller)]) {
        Ok(()) => Ok(request),
        Err(Refusal(cause)) => Err((StatusCode::TOO_MANY_REQUESTS, cause)),
    }
}

impl IntoResponse for Refusal {
    fn into_response(self) -> Response {
        let status = match self.is_internal() {
            true => StatusCode::SERVICE_UNAVAILABLE,
            false => StatusCode::NOT_FOUND,
        };
        (status, self.0).into_response()
    }
}

async fn health(State(hub): Shared) -> Result<&'static str, Refusal> {
    hub.store.ping().await?;
    Ok("ok\n")
}

async fn metrics(State(hub): Shared, Extension(connection): Extension<Arc<Connection>>) -> String {
    let connections = MAX_CONNECTIONS - connection.places.available_permits();
    hub.metrics.render(hub.rooms.count(), connections)
}

async fn rooms(State(hub): Shared) -> impl IntoResponse {
    hub.list_rooms().await.map(Json)
}

async fn leaderboard(State(hub): Shared, Path(game): Path<String>) -> impl IntoResponse {
    hub.leaderboard(&game).await.map(Json)
}

async fn history(State(hub): Shared, Path(name): Path<String>) -> impl IntoResponse {
    hub.history(&name).await.map(Json)
}

async fn replay(State(hub): Shared, Path(id): Path<String>) -> Result<Vec<u8>, Refusal> {
    let is_id = id.bytes().all(|byte| byte.is_ascii_hexdigit());
    let found = if is_id {
        hub.store.replay(&id.to_lowercase()).await?
    } else {
        None
    };
    found.ok_or("there is no such match".into())
}

async fn upgrade(
    State(hub): Shared,
    Extension(connection): Extension<Arc<Connection>>,
    Extension(caller): Extension<Caller>,
    request: Request,
) -> Response {
    let Some(key) = request.headers().get(header::SEC_WEBSOCKET_KEY) else {
        let cause = "this takes a WebSocket; a proxy must pass on Upgrade and Connection";
        return (StatusCode::UPGRADE_REQUIRED, cause).into_response();
    };
    let accept = tungstenite::handshake::derive_accept_key(key.as_bytes());
    let place = connection.is_proxy.then(|| hub.limits.connect(caller));
    if let Some(None) = place {
        hub.metrics.refusals.count();
        return StatusCode::TOO_MANY_REQUESTS.into_response();
    }
    tokio::spawn(async move {
        let _held = (connection, place);
        if let Ok(stream) = hyper::upgrade::on(request).await {
            let (stream, config) = (TokioIo::new(stream), Some(socket_config()));
            let socket = WebSocketStream::from_raw_socket(stream, Role::Server, config).await;
            desk::serve(&hub, Line::new(socket), caller).await;
        }
    });
    let headers = [
        (header::CONNECTION, "upgrade"),
        (header::UPGRADE, "websocket"),
        (header::SEC_WEBSOCKET_ACCEPT, &accept),
    ];
    (StatusCode::SWITCHING_PROTOCOLS, headers).into_response()
}
