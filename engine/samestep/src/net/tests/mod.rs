//! Networks on a memory network, each updated at its own frame rate in virtual time.

mod bulk;
mod handshake;
mod lying;
mod paths;

use std::time::Duration;

use samestep_core::{List, Rng};

use super::{Link, Network};
use crate::identity::Contact;
use crate::transport::{Address, Conditions, MemoryNetwork};
use crate::version::GameMark;

type Message = List<u8, { 66 << 20 }>;

fn ms(count: u64) -> Duration {
    Duration::from_millis(count)
}

fn rtt(millis: u64) -> Conditions {
    Conditions::default().rtt(ms(millis))
}

/// Bytes that don't compress.
fn noise(length: usize) -> Message {
    let mut rng = Rng::new(length as u64);
    (0..length).map(|_| rng.next_u32() as u8).collect()
}

fn game() -> GameMark {
    GameMark {
        id: b"test".iter().copied().collect(),
        rules_version: 1,
        schema: 2,
    }
}

/// What came over a link.
#[derive(Default)]
struct Heard {
    messages: Vec<Message>,
    /// The newest status's time of sending.
    status_at: Duration,
    /// The oldest that the newest status has been at an update.
    worst_age: Duration,
}

struct Peer {
    net: Network<Heard>,
    address: Address,
    frame: Duration,
    next_update: Duration,
    is_running: bool,
}

struct Mesh {
    wires: MemoryNetwork,
    peers: Vec<Peer>,
    now: Duration,
    rng: Rng,
}

impl Mesh {
    fn new(count: u8, conditions: Conditions, seed: u64) -> Self {
        let mut mesh = Self {
            wires: MemoryNetwork::new(conditions, seed),
            peers: Vec::new(),
            now: Duration::ZERO,
            rng: Rng::new(seed),
        };
        (0..count).for_each(|secret| _ = mesh.add(secret));
        mesh
    }

    /// Peer 0 and each of the others have been talking for two seconds.
    fn star(count: u8, conditions: Conditions, seed: u64) -> Self {
        let mut mesh = Self::new(count, conditions, seed);
        (1..count.into()).for_each(|other| mesh.join(0, other));
        mesh.run(ms(2000));
        mesh
    }

    fn add(&mut self, secret: u8) -> usize {
        let transport = self.wires.listen();
        self.peers.push(Peer {
            address: transport.address(),
            net: Network::new(Box::new(transport), [secret; 32]).unwrap(),
            frame: Duration::from_micros((16_600 + self.rng.below(130)).into()),
            next_update: self.now + Duration::from_micros(self.rng.below(16_000).into()),
            is_running: true,
        });
        self.peers.len() - 1
    }

    fn contact(&self, peer: usize) -> Contact {
        Contact {
            identity: self.peers[peer].net.identity(),
            address: self.peers[peer].address,
        }
    }

    fn connect(&mut self, from: usize, to: usize) -> &mut Link<Heard> {
        let contact = self.contact(to);
        self.peers[from].net.connect(&contact, self.now)
    }

    fn join(&mut self, one: usize, other: usize) {
        self.connect(one, other);
        self.connect(other, one);
    }

    fn find(&self, from: usize, to: usize) -> Option<&Link<Heard>> {
        self.peers[from].net.link(self.peers[to].net.id())
    }

    fn link(&mut self, from: usize, to: usize) -> &mut Link<Heard> {
        let id = self.peers[to].net.id();
        self.peers[from].net.link_mut(id).unwrap()
    }

    fn messages(&self, at: usize, from: usize) -> &[Message] {
        self.find(at, from).map_or(&[], |link| &link.peer.messages)
    }

    fn are_talking(&self, one: usize, other: usize) -> bool {
        let hears = |at, from| {
            self.find(at, from)
                .is_some_and(|link| link.is_alive(self.now, ms(400)))
        };
        hears(one, other) && hears(other, one)
    }

    fn set_cut(&self, one: usize, other: usize, is_cut: bool) {
        let (one, other) = (self.peers[one].address, self.peers[other].address);
        self.wires.set_blocked(one, other, is_cut);
        self.wires.set_blocked(other, one, is_cut);
    }

    fn move_peer(&mut self, peer: usize) {
        self.peers[peer].address = self.wires.move_endpoint(self.peers[peer].address);
    }

    fn bytes_sent(&self, peer: usize) -> u64 {
        self.peers[peer].net.traffic().bytes_sent
    }

    /// Updates the peer whose frame is next. It sends a status on each link, as a player does.
    fn step(&mut self) {
        let peer = self
            .peers
            .iter_mut()
            .min_by_key(|peer| peer.next_update)
            .unwrap();
        let now = peer.next_update;
        (self.now, peer.next_update) = (now, now + peer.frame);
        self.wires.set_time(now);
        if !peer.is_running {
            return;
        }
        peer.net.receive(now).unwrap();
        for link in &mut peer.net.links {
            if let Some((status, heard)) = link.take_status()
                && let Some(micros) = status.news.first_chunk()
            {
                heard.status_at = Duration::from_micros(u64::from_le_bytes(*micros));
            }
            link.peer.worst_age =
                (link.peer.worst_age).max(now.saturating_sub(link.peer.status_at));
            while let Some(message) = link.receive() {
                link.peer.messages.push(message);
            }
        }
        peer.net.transmit(
            now,
            |_| Duration::ZERO,
            |_, status| {
                status.news.extend((now.as_micros() as u64).to_le_bytes());
                status.news.resize(24, 0);
            },
        );
    }

    fn run(&mut self, time: Duration) {
        let end = self.now + time;
        self.run_until(time * 2 + ms(1000), |mesh| mesh.now >= end);
    }

    /// The time that it took.
    #[track_caller]
    fn run_until(
        &mut self,
        limit: Duration,
        mut is_done: impl FnMut(&mut Self) -> bool,
    ) -> Duration {
        let start = self.now;
        while !is_done(self) {
            assert!(self.now <= start + limit, "not done after {limit:?}");
            self.step();
        }
        self.now - start
    }

    /// The oldest that the statuses of `from` have been at `at` since the last call.
    fn take_worst_age(&mut self, at: usize, from: usize) -> Duration {
        std::mem::take(&mut self.link(at, from).peer.worst_age)
    }
}
