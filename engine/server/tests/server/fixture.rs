//! A server, a small game, and ways to talk to both.

use std::io::{Read, Write};
use std::net::{SocketAddr, TcpListener, TcpStream};
use std::time::{Duration, Instant};

use samestep::online::{Client, Entry, Pending, RoomUrl};
use samestep::transport::{Transport, WebRtcOptions};
use samestep::{Game, Seat, SetupError, State, Step};
use samestep_server::{Config, Server};
use serde_json::Value;
use sqlx::{AssertSqlSafe, Connection, Executor, PgConnection};
use tungstenite::client::IntoClientRequest;
use tungstenite::{Message, WebSocket};

/// Only keeps a broken build from hanging the tests.
const PATIENCE: Duration = Duration::from_secs(90);
pub const PASSWORD: &str = "correct horse";

/// A seat's score is the sum of its inputs.
#[derive(State)]
pub struct Sums([i32; 8]);

impl Game for Sums {
    const ID: &'static str = "sums";
    const RULES_VERSION: u32 = 1;
    type Setup = ();
    type Input = u8;
    type Event = ();

    fn start(_: &(), _: u64) -> Result<Self, SetupError> {
        Ok(Self([0; 8]))
    }

    fn step(&mut self, step: &mut Step<'_, Self>) {
        for (seat, input) in step.players() {
            self.0[seat] += i32::from(input);
        }
    }

    fn score(&self, seat: Seat) -> i32 {
        self.0[seat]
    }
}

pub struct Site {
    pub server: Server,
    pub url: RoomUrl,
}

impl Site {
    pub fn new() -> Self {
        Self::with(Config::new("sqlite::memory:"))
    }

    pub fn with(config: Config) -> Self {
        Self::at(([127, 0, 0, 1], 0).into(), config)
    }

    pub fn at(address: SocketAddr, config: Config) -> Self {
        let listener = eventually(|| TcpListener::bind(address).ok());
        let server = config.game::<Sums>().start(listener).unwrap();
        let url = server.local_addr().to_string().parse().unwrap();
        Self { server, url }
    }

    pub fn guest(&self) -> Client {
        Client::new(&self.url).webrtc(WebRtcOptions::default().relay_only())
    }

    pub fn member(&self, name: &str) -> Client {
        let login = self.guest().register(name, PASSWORD).wait().unwrap();
        self.guest().account(login).players([name])
    }

    /// The status and the body.
    pub fn get(&self, path: &str) -> (u16, Vec<u8>) {
        let (head, body) = self.get_with_head(path);
        (head[9..12].parse().unwrap(), body)
    }

    pub fn get_with_head(&self, path: &str) -> (String, Vec<u8>) {
        let mut tcp = TcpStream::connect(self.server.local_addr()).unwrap();
        write!(tcp, "GET {path} HTTP/1.0\r\n\r\n").unwrap();
        let mut answer = Vec::new();
        tcp.read_to_end(&mut answer).unwrap();
        let head = answer
            .windows(4)
            .position(|end| end == b"\r\n\r\n")
            .unwrap();
        let body = answer.split_off(head + 4);
        (String::from_utf8(answer).unwrap(), body)
    }

    pub fn metric(&self, name: &str) -> u64 {
        let text = String::from_utf8(self.get("/metrics").1).unwrap();
        let value = text
            .lines()
            .find_map(|line| line.strip_prefix(&format!("samestep_{name} ")));
        value.unwrap().parse().unwrap()
    }
}

pub fn new_postgres_database(name: &str) -> String {
    let server = std::env::var("TEST_POSTGRES").expect("run this under .ci/postgres");
    tokio::runtime::Runtime::new().unwrap().block_on(async {
        let mut admin = PgConnection::connect(&format!("{server}/postgres"))
            .await
            .unwrap();
        (admin
            .execute(AssertSqlSafe(format!("CREATE DATABASE {name}")))
            .await)
            .unwrap();
    });
    format!("{server}/{name}")
}

#[track_caller]
pub fn eventually<T>(mut attempt: impl FnMut() -> Option<T>) -> T {
    let start = Instant::now();
    loop {
        if let Some(result) = attempt() {
            return result;
        }
        assert!(start.elapsed() < PATIENCE, "it never happened");
        std::thread::sleep(Duration::from_millis(2));
    }
}

#[track_caller]
pub fn assert_refused<T>(pending: Pending<T>, cause: &str) {
    let error = pending.wait().err().expect("it was granted").to_string();
    assert!(error.contains(cause), "{error}");
}

pub fn receive(entry: &mut Entry) -> Option<Vec<u8>> {
    let mut buffer = [0; 1200];
    let (_, length) = entry.transport.receive(&mut buffer).unwrap()?;
    Some(buffer[..length].to_vec())
}

/// Sends to everyone in the sender's room until the receiver has it.
#[track_caller]
pub fn assert_connected(sender: &mut Entry, receiver: &mut Entry) {
    eventually(|| {
        while receive(sender).is_some() {}
        for address in sender.transport.entry_points().to_vec() {
            sender.transport.send(address, b"hello");
        }
        sender.transport.flush();
        receive(receiver).filter(|datagram| datagram == b"hello")
    });
}

/// A WebSocket, as from behind a proxy if there is an `address`.
pub fn socket(site: &Site, address: Option<&str>) -> Option<WebSocket<TcpStream>> {
    let mut request = format!("{}/v1/socket", site.url)
        .into_client_request()
        .unwrap();
    if let Some(address) = address {
        request
            .headers_mut()
            .insert("x-forwarded-for", address.parse().unwrap());
    }
    let tcp = TcpStream::connect(site.server.local_addr()).unwrap();
    Some(tungstenite::client(request, tcp).ok()?.0)
}

pub fn next(socket: &mut WebSocket<TcpStream>, kind: &str) -> Value {
    loop {
        if let Message::Text(text) = socket.read().unwrap()
            && let Some(body) = serde_json::from_str::<Value>(&text).unwrap().get(kind)
        {
            return body.clone();
        }
    }
}
