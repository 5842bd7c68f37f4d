//! Well-formed visits by a few clients who are logged in, so that the search starts past the door.

use std::net::{SocketAddr, TcpStream, UdpSocket};
use std::sync::LazyLock;
use std::time::Duration;

use samestep::relay::{
    ClientId, Downward, EntryRequest, Reply, Request, RoomChoice, RoomSpec, Ticket, UPLOAD_END,
    Upward, to_json,
};
use samestep::transport::{Conditions, MemoryNetwork};
use samestep::{Options, Room, Session, State};
use tungstenite::{Message, WebSocket};

use super::{PASSWORD, SERVER, open_socket};
use crate::replay::chunks;
use crate::tally::Tally;
use crate::{piece, pieces};

const NAMES: [&str; 3] = ["Ann", "Bob", "Cy"];
/// The last is a guest.
const CLIENTS: usize = NAMES.len() + 1;
const MAX_ACTS: usize = 24;
/// A verdict that takes longer is waiting for a player who will never send.
const VERDICT_TIME: Duration = Duration::from_millis(200);

static TOKENS: LazyLock<[String; 3]> = LazyLock::new(|| {
    NAMES.map(|name| {
        let (name, password) = (name.into(), PASSWORD.into());
        match next_reply(&mut ask(&Request::Register { name, password })) {
            Some(Reply::Login(login)) => login.token,
            other => panic!("{other:?}"),
        }
    })
});

/// Ann's and Bob's, of one round.
static RECORDINGS: LazyLock<[Vec<chunks::Chunk>; 2]> = LazyLock::new(|| {
    let folder = tempfile::tempdir().unwrap();
    let options = |name| {
        Options::new()
            .players([name])
            .record(folder.path().join(name))
    };
    let network = MemoryNetwork::new(Conditions::default(), 1);
    let door = network.listen();
    let guest = Session::join(network.connect(door.address()), options("Bob")).unwrap();
    let room = Room::<Tally>::new(0).seed(1).tick_limit(90);
    let mut peers = [Session::host(door, room, options("Ann")).unwrap(), guest];
    for frame in 0..300 {
        let now = Duration::from_millis(17) * frame;
        network.set_time(now);
        (peers.iter_mut()).for_each(|peer| peer.update(now, |_| frame as u8 / 9).unwrap());
    }
    ["Ann", "Bob"].map(|name| chunks::split(&std::fs::read(folder.path().join(name)).unwrap()))
});

/// The head of a piece. Every value means something.
#[derive(State, Clone, Copy)]
struct Act {
    kind: u8,
    client: u8,
    flags: u8,
    number: u8,
}

const OPEN: u8 = 0;
const SEEK: u8 = 1;
const JOIN: u8 = 2;
const SEND: u8 = 3;
const SEND_BY_UDP: u8 = 4;
const GATHER: u8 = 5;
const LEAVE: u8 = 6;
const TESTIFY: u8 = 7;
const LOOK_UP: u8 = 8;

const RANKED: u8 = 1;
const KEPT: u8 = 2;
const OLD: u8 = 4;
const GUARDED: u8 = 8;
const AGAIN: u8 = 16;
const WATCHING: u8 = 32;
const NAMED: u8 = 64;

#[derive(Default)]
struct Visit {
    sockets: [Option<WebSocket<TcpStream>>; CLIENTS],
    /// Of the room that was last entered.
    code: String,
    has_succeeded: bool,
}

fn ask(request: &Request) -> WebSocket<TcpStream> {
    let mut socket = open_socket(SERVER.local_addr());
    _ = socket.send(Message::text(to_json(request)));
    socket
}

fn next_reply(socket: &mut WebSocket<TcpStream>) -> Option<Reply> {
    loop {
        if let Message::Text(text) = socket.read().ok()? {
            return Some(serde_json::from_str(&text).unwrap());
        }
    }
}

impl Act {
    fn has(self, flag: u8) -> bool {
        self.flags & flag != 0
    }

    fn client(self) -> usize {
        usize::from(self.client) % CLIENTS
    }

    fn secret(self) -> [u8; 16] {
        [self.client() as u8; 16]
    }
}

impl Visit {
    fn perform(&mut self, act: Act, body: &[u8]) {
        let (text, socket) = (
            String::from_utf8_lossy(body),
            &mut self.sockets[act.client()],
        );
        match act.kind % (LOOK_UP + 1) {
            OPEN | SEEK | JOIN => self.enter(act, &text),
            SEND => {
                let peer = ClientId::of(&[act.number % CLIENTS as u8; 16]);
                let to = if act.has(KEPT) {
                    ClientId::KEEPER
                } else {
                    peer
                };
                let message = if body.is_empty() {
                    Vec::new()
                } else {
                    [&to.0, body].concat()
                };
                _ = socket.as_mut().map(|it| it.send(Message::binary(message)));
            }
            SEND_BY_UDP => send_to_keeper(SERVER.local_addr(), Ticket::of(&act.secret()), body),
            GATHER => {
                let message = Message::text(to_json(&Request::Gathering(act.has(AGAIN))));
                _ = socket.as_mut().map(|it| it.send(message));
            }
            LEAVE => *socket = None,
            TESTIFY => self.testify(act, body),
            _ => {
                let request = match act.number % 3 {
                    0 => Request::Rooms {
                        skip: act.flags.into(),
                    },
                    1 => Request::Leaderboard { game: text.into() },
                    _ => Request::History { name: text.into() },
                };
                assert!(next_reply(&mut ask(&request)).is_some());
            }
        }
    }

    fn enter(&mut self, act: Act, text: &str) {
        let password = act.has(GUARDED).then(|| text.to_owned());
        let plan = RoomSpec {
            game: "tally".into(),
            rules_version: 1,
            capacity: act.number,
            name: act.has(NAMED).then(|| text.into()),
            password: password.clone(),
            is_ranked: act.has(RANKED),
            is_kept: act.has(KEPT),
            old_code: act.has(AGAIN).then(|| self.code.clone()),
            sought_ms: act.has(AGAIN).then_some(u32::from(act.client) << 8),
        };
        let choice = match act.kind % (LOOK_UP + 1) {
            OPEN => RoomChoice::Create(plan),
            SEEK => RoomChoice::Quick(plan),
            _ => RoomChoice::Join {
                room: plan.name.unwrap_or(self.code.clone()),
                password,
                is_spectator: act.has(WATCHING),
            },
        };
        // A seeker would wait for a sign of life from those who have given one before.
        for socket in self.sockets.iter_mut().flatten() {
            _ = socket.send(Message::binary(Vec::new()));
        }
        let mut socket = ask(&Request::Enter(EntryRequest {
            choice,
            secret: act.secret(),
            names: vec![NAMES.get(act.client()).map_or(text, |name| name).into()],
            token: TOKENS.get(act.client()).cloned(),
            was_moved: false,
            is_returning: act.has(AGAIN),
            protocol: if act.has(OLD) {
                1
            } else {
                samestep::relay::PROTOCOL_VERSION
            },
        }));
        socket
            .get_ref()
            .set_read_timeout(Some(VERDICT_TIME / 10))
            .unwrap();
        let reply = (0..1000).find_map(|_| {
            for other in self.sockets.iter_mut().flatten() {
                _ = other.send(Message::binary(Vec::new()));
            }
            next_reply(&mut socket)
        });
        if let Reply::Entered(admission) = reply.expect("no answer came") {
            (self.code, self.has_succeeded) = (admission.listing.unwrap().code, true);
            self.sockets[act.client()] = Some(socket);
        }
    }

    /// Ann and Bob send their recordings. Those that the flags name have `mask` on one chunk.
    fn testify(&mut self, act: Act, mask: &[u8]) {
        let mut uploads = [0, 1].map(|player| {
            let mut parts = RECORDINGS[player].clone();
            if act.has(1 << player) {
                let place = usize::from(act.number) % parts.len();
                (parts[place].1.iter_mut().zip(mask)).for_each(|(byte, mask)| *byte ^= mask);
                if act.has(AGAIN) {
                    parts.truncate(place + 1);
                }
            }
            let (room, token) = (self.code.clone(), TOKENS[player].clone());
            let mut socket = ask(&Request::Testify {
                room,
                token,
                statement: act.client.into(),
            });
            _ = socket.send(Message::binary(chunks::seal(&parts)));
            socket
        });
        (uploads.iter_mut()).for_each(|socket| _ = socket.send(Message::text(UPLOAD_END)));
        uploads[1]
            .get_ref()
            .set_read_timeout(Some(VERDICT_TIME))
            .unwrap();
        let reply = next_reply(&mut uploads[1]);
        assert!(matches!(reply, None | Some(Reply::Verdict(_))), "{reply:?}");
    }
}

/// Fetches the cookie first, as a client does.
fn send_to_keeper(server: SocketAddr, ticket: Ticket, datagram: &[u8]) {
    let (socket, mut answer) = (UdpSocket::bind("127.0.0.1:0").unwrap(), [0; 64]);
    socket
        .set_read_timeout(Some(Duration::from_millis(2)))
        .unwrap();
    let send = |echo| {
        socket.send_to(
            &[&samestep::to_bytes(&Upward { ticket, echo }), datagram].concat(),
            server,
        )
    };
    _ = send(Downward::default());
    if let Ok(length) = socket.recv(&mut answer) {
        _ = Downward::decode(&mut &answer[..length]).map(send);
    }
}

pub fn feed(data: &[u8]) -> bool {
    let mut visit = Visit::default();
    pieces(data)
        .take(MAX_ACTS)
        .for_each(|(act, body)| visit.perform(act, body));
    visit.has_succeeded
}

pub fn seeds() -> Vec<Vec<u8>> {
    let act = |kind, client, flags, number, body: &str| {
        piece(
            Act {
                kind,
                client,
                flags,
                number,
            },
            body.as_bytes(),
        )
    };
    let pair = |kind, flags| {
        [
            act(kind, 0, flags, 2, "friday"),
            act(
                if kind == SEEK { SEEK } else { JOIN },
                1,
                flags,
                2,
                "friday",
            ),
        ]
        .concat()
    };
    let mut visits = vec![
        [
            pair(OPEN, NAMED | GUARDED),
            act(SEND, 1, 0, 0, "\0hello"),
            act(LOOK_UP, 0, 0, 0, ""),
        ]
        .concat(),
        [
            pair(OPEN, KEPT | RANKED),
            act(SEND, 0, KEPT, 0, "\0hello"),
            act(SEND_BY_UDP, 1, 0, 0, "hello"),
        ]
        .concat(),
        [
            pair(SEEK, KEPT | RANKED | AGAIN),
            act(LEAVE, 1, 0, 0, ""),
            act(GATHER, 0, AGAIN, 0, ""),
            act(SEEK, 2, KEPT | RANKED, 2, ""),
        ]
        .concat(),
        [
            pair(OPEN, 0),
            act(JOIN, 3, WATCHING, 0, "Zoë"),
            act(LEAVE, 0, 0, 0, ""),
            act(OPEN, 0, AGAIN, 8, ""),
        ]
        .concat(),
    ];
    for (flags, chunk) in [(0, 0), (1, 2), (2 | AGAIN, 2), (3, 5)] {
        let round = [
            pair(OPEN, OLD | RANKED),
            act(TESTIFY, 0, flags, chunk, "\0\0\0\0\0\0\0\0\0\0\0\0\0\0\x01"),
        ];
        visits.push(
            [
                round.concat(),
                act(LOOK_UP, 0, 0, 1, "tally"),
                act(LOOK_UP, 0, 0, 2, "ann"),
            ]
            .concat(),
        );
    }
    visits
}
