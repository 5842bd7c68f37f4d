//! What a room server hears: WebSocket messages, HTTP and STUN. It runs in this process, on a free
//! loopback port, and keeps its database from one input to the next.

mod visit;

use std::io::{Read, Write};
use std::net::{Shutdown, SocketAddr, TcpListener, TcpStream, UdpSocket};
use std::sync::LazyLock;
use std::sync::atomic::{AtomicU32, Ordering};
use std::time::Duration;

use samestep::relay::{EntryRequest, Request, RoomChoice, RoomSpec, SOCKET_PATH, to_json};
use samestep_server::{Config, Server};
use tungstenite::client::IntoClientRequest;
use tungstenite::{Message, WebSocket};

use crate::tally::Tally;
use crate::{piece, pieces};

/// The first byte. With any other, the pieces are WebSocket messages.
const HTTP: u8 = b'H';
const STUN: u8 = b'S';
/// So do all above it.
const VISIT: u8 = 128;
const PASSWORD: &str = "a long secret";
/// A server that takes longer over one connection has hung.
const PATIENCE: Duration = Duration::from_secs(20);

static SERVER: LazyLock<Server> = LazyLock::new(|| {
    let listener = TcpListener::bind("127.0.0.1:0").unwrap();
    Config::new("sqlite::memory:")
        .game::<Tally>()
        .max_rooms(16)
        .max_replay_bytes(1 << 20)
        .start(listener)
        .unwrap()
});

fn connect(address: SocketAddr) -> TcpStream {
    let tcp = TcpStream::connect(address).unwrap();
    tcp.set_read_timeout(Some(PATIENCE)).unwrap();
    tcp.set_nodelay(true).unwrap();
    tcp
}

/// Says that no more will come, and reads until the server is done.
fn answer(mut tcp: &TcpStream) -> Vec<u8> {
    let mut answer = Vec::new();
    _ = tcp.shutdown(Shutdown::Write);
    if let Err(cause) = tcp.read_to_end(&mut answer) {
        assert_eq!(cause.kind(), std::io::ErrorKind::ConnectionReset);
    }
    answer
}

fn open_socket(address: SocketAddr) -> WebSocket<TcpStream> {
    // Each time as another caller behind a proxy, or the limits on guesses would end the search.
    static CALLS: AtomicU32 = AtomicU32::new(0);
    let caller = format!(
        "2001:db8:0:{:x}::1",
        CALLS.fetch_add(1, Ordering::Relaxed) as u16
    );
    let mut request = format!("ws://{address}{SOCKET_PATH}")
        .into_client_request()
        .unwrap();
    request
        .headers_mut()
        .insert("x-forwarded-for", caller.parse().unwrap());
    tungstenite::client(request, connect(address)).unwrap().0
}

fn talk(address: SocketAddr, messages: &[u8]) -> bool {
    let mut socket = open_socket(address);
    for (kind, bytes) in pieces::<u8>(messages) {
        _ = socket.send(match kind % 2 {
            0 => Message::text(&*String::from_utf8_lossy(bytes)),
            _ => Message::binary(bytes.to_vec()),
        });
    }
    let answer = answer(socket.get_ref());
    !answer.is_empty() && !String::from_utf8_lossy(&answer).contains("not understood")
}

pub fn feed(data: &[u8]) -> bool {
    let address = SERVER.local_addr();
    match data {
        [] => false,
        [HTTP, request @ ..] => {
            let mut tcp = connect(address);
            let is_sent = tcp.write_all(request).is_ok();
            // hyper drops a request whose sender has gone, so a whole one is waited for.
            let mut status = [0; 12];
            let is_whole = request.ends_with(b"\r\n\r\n") && request.starts_with(b"GET /");
            let has_status = is_sent && is_whole && tcp.read_exact(&mut status).is_ok();
            answer(&tcp);
            has_status && !status.ends_with(b"400")
        }
        [STUN, request @ ..] => {
            // The answer to a second, sound request shows that the first has been dealt with.
            let socket = UdpSocket::bind("127.0.0.1:0").unwrap();
            socket
                .set_read_timeout(Some(Duration::from_millis(100)))
                .unwrap();
            _ = [request, BINDING].map(|datagram| socket.send_to(datagram, address));
            _ = socket.recv(&mut [0; 64]);
            true
        }
        [VISIT..=u8::MAX, acts @ ..] => visit::feed(acts),
        [_, messages @ ..] => talk(address, messages),
    }
}

const BINDING: &[u8] = b"\0\x01\0\0\x21\x12\xa4\x42transaction!";

pub fn seeds() -> Vec<Vec<u8>> {
    let text = String::from;
    let plan = RoomSpec {
        game: text("tally"),
        rules_version: 1,
        capacity: 2,
        name: Some(text("friday")),
        ..RoomSpec::default()
    };
    let join = RoomChoice::Join {
        room: text("K7O-1QP"),
        password: Some(text("secret")),
        is_spectator: false,
    };
    let enter = |choice| {
        Request::Enter(EntryRequest {
            choice,
            secret: [1; 16],
            names: vec![text("Zoë")],
            token: None,
            was_moved: false,
            is_returning: false,
            protocol: samestep::relay::PROTOCOL_VERSION,
        })
    };
    let requests = [
        enter(RoomChoice::Create(plan.clone())),
        enter(RoomChoice::Create(RoomSpec {
            is_kept: true,
            ..plan.clone()
        })),
        enter(RoomChoice::Quick(plan)),
        enter(join),
        Request::Rooms { skip: 0 },
        Request::Register {
            name: text("Ada"),
            password: text(PASSWORD),
        },
        Request::LogIn {
            name: text("Ada"),
            password: text(PASSWORD),
        },
        Request::ChangePassword {
            name: text("Ada"),
            password: text(PASSWORD),
            new_password: text(PASSWORD),
        },
        Request::DeleteAccount {
            name: text("Ada"),
            password: text(PASSWORD),
        },
        Request::Verdict {
            room: text("friday"),
            round: [0; 32],
        },
        Request::LogOut {
            token: text("0123"),
        },
        Request::Leaderboard {
            game: text("tally"),
        },
        Request::History { name: text("Ada") },
        Request::Testify {
            room: text("friday"),
            token: text("0123"),
            statement: 1,
        },
    ];
    let relayed = piece(1u8, b"client!!\0datagram");
    let talks = requests.map(|request| {
        [
            &[0][..],
            &piece(0u8, to_json(&request).as_bytes()),
            &relayed,
        ]
        .concat()
    });
    let paths = [
        "rooms?skip=1",
        "leaderboards/tally",
        "accounts/Zo%C3%AB/matches",
        "matches/0a/replay",
        "socket",
    ];
    let gets = paths.map(|path| {
        format!("HGET /v1/{path} HTTP/1.1\r\nX-Forwarded-For: ::1, 192.0.2.1\r\n\r\n").into()
    });
    talks
        .into_iter()
        .chain(gets)
        .chain(
            visit::seeds()
                .into_iter()
                .map(|acts| [vec![VISIT], acts].concat()),
        )
        .chain([[&[STUN], BINDING].concat()])
        .collect()
}
