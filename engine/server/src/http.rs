//! Takes connections, and answers HTTP.

use std::net::{IpAddr, SocketAddr};
use std::sync::Arc;
use std::sync::atomic::Ordering;
use std::time::Duration;

use axum::extract::{Path, Request, State};
use axum::http::{HeaderMap, HeaderValue, StatusCode, Uri, header};
use axum::response::{IntoResponse, Response};
use axum::routing::get;
use axum::{Extension, Json, Router};
use hyper::service::{Service, service_fn};
use hyper_util::rt::{TokioIo, TokioTimer};
use hyper_util::service::TowerToHyperService;
use samestep::relay::{ClientSocket, SOCKET_PATH, socket_config};
use tokio::net::{TcpListener, TcpStream};
use tokio::sync::{OwnedSemaphorePermit, Semaphore};
use tokio_tungstenite::WebSocketStream;
use tower_http::services::ServeDir;
use tungstenite::protocol::Role;

use crate::limits::{Action, Caller, ConnectionSlot};
use crate::refusal::Refusal;
use crate::requests;
use crate::state::ServerState;

const MAX_CONNECTIONS: usize = 16_000;
const HEADER_TIME: Duration = Duration::from_secs(5);
const MAX_HEADER_BYTES: usize = 16 << 10;
/// For a connection that doesn't become a WebSocket.
const HTTP_TIME: Duration = Duration::from_secs(300);

/// Counts against the limits for as long as the connection or its WebSocket lasts.
struct Connection {
    address: IpAddr,
    is_proxy: bool,
    slots: Arc<Semaphore>,
    _slot: (OwnedSemaphorePermit, Option<ConnectionSlot>),
}

impl Connection {
    /// A proxy adds the address that it saw last, after whatever the client claimed.
    fn caller(&self, headers: &HeaderMap) -> Caller {
        let header = headers.get_all("x-forwarded-for").iter().next_back();
        let last = header.and_then(|value| value.to_str().ok()?.rsplit(',').next());
        let forwarded = last.and_then(read_address);
        Caller::new(forwarded.filter(|_| self.is_proxy).unwrap_or(self.address))
    }
}

/// Some proxies add the port.
fn read_address(text: &str) -> Option<IpAddr> {
    let with_port = text.trim().parse().map(|address: SocketAddr| address.ip());
    with_port
        .or_else(|_| text.trim().trim_matches(['[', ']']).parse())
        .ok()
}

pub async fn serve(listener: TcpListener, state: Arc<ServerState>) {
    let (routes, slots) = (routes(&state), Arc::new(Semaphore::new(MAX_CONNECTIONS)));
    loop {
        match listener.accept().await {
            Ok((tcp, from)) => match admit(from.ip().to_canonical(), &slots, &state) {
                Some(connection) => drop(tokio::spawn(serve_connection(
                    tcp,
                    connection,
                    routes.clone(),
                ))),
                None => state.metrics.refusals.count(),
            },
            Err(cause) => {
                tracing::warn!(%cause, "can't accept a connection");
                tokio::time::sleep(Duration::from_millis(100)).await;
            }
        }
    }
}

fn admit(address: IpAddr, slots: &Arc<Semaphore>, state: &ServerState) -> Option<Connection> {
    let is_proxy = address.is_loopback() || state.config.proxies.contains(&address);
    let own = if is_proxy {
        None
    } else {
        Some(state.limits.connect(Caller::new(address))?)
    };
    Some(Connection {
        address,
        is_proxy,
        slots: slots.clone(),
        _slot: (slots.clone().try_acquire_owned().ok()?, own),
    })
}

async fn serve_connection(tcp: TcpStream, connection: Connection, routes: Router) {
    let _ = tcp.set_nodelay(true);
    let (connection, routes) = (Arc::new(connection), TowerToHyperService::new(routes));
    let service = service_fn(move |mut request: hyper::Request<hyper::body::Incoming>| {
        let caller = connection.caller(request.headers());
        request.extensions_mut().insert(caller);
        request.extensions_mut().insert(connection.clone());
        routes.call(request)
    });
    let serving = hyper::server::conn::http1::Builder::new()
        .timer(TokioTimer::new())
        .header_read_timeout(HEADER_TIME)
        .max_buf_size(MAX_HEADER_BYTES)
        .serve_connection(TokioIo::new(tcp), service)
        .with_upgrades();
    let _ = tokio::time::timeout(HTTP_TIME, serving).await;
}

type Shared = State<Arc<ServerState>>;

fn routes(state: &Arc<ServerState>) -> Router {
    let routes = Router::new()
        .route("/v1/rooms", get(rooms))
        .route("/v1/leaderboards/{game}", get(leaderboard))
        .route("/v1/accounts/{name}/matches", get(history))
        .route("/v1/matches/{id}/replay", get(replay))
        .route("/health", get(health))
        .route_layer(axum::middleware::map_request_with_state(
            state.clone(),
            rate_limit,
        ))
        .route("/metrics", get(metrics))
        .route(SOCKET_PATH, get(upgrade));
    match &state.config.web_folder {
        Some(folder) => routes.fallback_service(ServeDir::new(folder).precompressed_gzip()),
        None => routes.route(
            "/",
            get("This is a samestep room server, without a web page.\n"),
        ),
    }
    .layer(axum::middleware::map_response(forbid_stale_copies))
    .with_state(state.clone())
}

/// Without it a browser may go on using an old page for days. It still keeps what hasn't changed.
async fn forbid_stale_copies(mut response: Response) -> Response {
    (response.headers_mut()).insert(header::CACHE_CONTROL, HeaderValue::from_static("no-cache"));
    response
}

/// Limits the requests that reach the database.
async fn rate_limit(
    State(state): Shared,
    Extension(caller): Extension<Caller>,
    request: Request,
) -> Result<Request, (StatusCode, String)> {
    match state.limits.spend(&[Action::Request(caller)]) {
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

async fn health(State(state): Shared) -> (StatusCode, &'static str) {
    let trouble = if !state.database.check().await {
        "the database takes no writes\n"
    } else if state.is_storing_stuck.load(Ordering::Relaxed) {
        "verified results wait for the database\n"
    } else {
        return (StatusCode::OK, "ok\n");
    };
    (StatusCode::SERVICE_UNAVAILABLE, trouble)
}

async fn metrics(
    State(state): Shared,
    Extension(connection): Extension<Arc<Connection>>,
) -> String {
    let connections = MAX_CONNECTIONS - connection.slots.available_permits();
    (state.metrics).render(state.rooms.count(), connections, state.outbox.ids().len())
}

async fn rooms(State(state): Shared, uri: Uri) -> Response {
    let skip = uri
        .query()
        .unwrap_or_default()
        .split('&')
        .find_map(|pair| pair.strip_prefix("skip="));
    let Ok(skip) = skip.map_or(Ok(0), str::parse) else {
        return (StatusCode::BAD_REQUEST, "skip takes a number").into_response();
    };
    let (page, total) = state.list_rooms(skip).await;
    let next = Some(skip + page.len()).filter(|&next| next < total);
    let link = next.map(|next| [(header::LINK, format!("<?skip={next}>; rel=\"next\""))]);
    (link, Json(page)).into_response()
}

async fn leaderboard(State(state): Shared, Path(game): Path<String>) -> impl IntoResponse {
    state.leaderboard(&game).await.map(Json)
}

async fn history(State(state): Shared, Path(name): Path<String>) -> impl IntoResponse {
    state.history(&name).await.map(Json)
}

async fn replay(State(state): Shared, Path(id): Path<String>) -> Result<Vec<u8>, Refusal> {
    let is_id = id.bytes().all(|byte| byte.is_ascii_hexdigit());
    let found = if is_id {
        let id = id.to_lowercase();
        state.database.ask(|it| it.replay(&id)).await?
    } else {
        None
    };
    let replay = Some(found.ok_or("there is no such match")?).filter(|bytes| !bytes.is_empty());
    replay.ok_or("that match's replay is no longer kept".into())
}

async fn upgrade(
    State(state): Shared,
    Extension(connection): Extension<Arc<Connection>>,
    Extension(caller): Extension<Caller>,
    request: Request,
) -> Response {
    let Some(key) = request.headers().get(header::SEC_WEBSOCKET_KEY) else {
        let cause = "this takes a WebSocket; a proxy must pass on Upgrade and Connection";
        return (StatusCode::UPGRADE_REQUIRED, cause).into_response();
    };
    let accept = tungstenite::handshake::derive_accept_key(key.as_bytes());
    let slot = connection.is_proxy.then(|| state.limits.connect(caller));
    if let Some(None) = slot {
        state.metrics.refusals.count();
        return StatusCode::TOO_MANY_REQUESTS.into_response();
    }
    tokio::spawn(async move {
        let _held = (connection, slot);
        if let Ok(stream) = hyper::upgrade::on(request).await {
            let (stream, config) = (TokioIo::new(stream), Some(socket_config()));
            let socket = WebSocketStream::from_raw_socket(stream, Role::Server, config).await;
            requests::serve(&state, ClientSocket::new(socket), caller).await;
        }
    });
    let headers = [
        (header::CONNECTION, "upgrade"),
        (header::UPGRADE, "websocket"),
        (header::SEC_WEBSOCKET_ACCEPT, &accept),
    ];
    (StatusCode::SWITCHING_PROTOCOLS, headers).into_response()
}
