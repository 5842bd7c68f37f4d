//! A match over a network that samestep doesn't know, such as Steam's.
//!
//!     cargo run -p samestep --example custom_transport
//!
//! A transport only moves datagrams. It may lose, repeat or reorder them: the session
//! authenticates, resends and routes on top.

mod chase;

use std::collections::{BTreeMap, VecDeque};
use std::sync::{Arc, Mutex};
use std::time::Duration;

use chase::Chase;
use samestep::transport::{Address, Transport};
use samestep::{Error, Notice, Options, Outcome, Phase, Room, Session};

type UserId = u64;
type Inbox = VecDeque<(UserId, Vec<u8>)>;

/// Stands in for a platform's SDK, which delivers messages between its users.
#[derive(Clone, Default)]
struct Platform(Arc<Mutex<BTreeMap<UserId, Inbox>>>);

impl Platform {
    fn send(&self, from: UserId, to: UserId, message: &[u8]) {
        let mut inboxes = self.0.lock().unwrap();
        (inboxes.entry(to).or_default()).push_back((from, message.to_vec()));
    }

    fn poll(&self, user: UserId) -> Option<(UserId, Vec<u8>)> {
        self.0.lock().unwrap().get_mut(&user)?.pop_front()
    }
}

struct PlatformTransport {
    platform: Platform,
    user: UserId,
    /// Whom to ask for the room. A host asks nobody.
    host: Option<Address>,
}

/// Peers pass addresses on, so a user must have the same one everywhere. All zeros is no address.
fn address_of(user: UserId) -> Address {
    let mut bytes = [1; Address::BYTES];
    bytes[..8].copy_from_slice(&user.to_le_bytes());
    Address::from_bytes(bytes)
}

fn user_at(address: Address) -> UserId {
    UserId::from_le_bytes(std::array::from_fn(|index| address.to_bytes()[index]))
}

impl Transport for PlatformTransport {
    fn send(&mut self, to: Address, datagram: &[u8]) {
        self.platform.send(self.user, user_at(to), datagram);
    }

    fn receive(&mut self, buffer: &mut [u8]) -> Result<Option<(Address, usize)>, Error> {
        Ok(self.platform.poll(self.user).map(|(from, message)| {
            let length = message.len().min(buffer.len());
            buffer[..length].copy_from_slice(&message[..length]);
            (address_of(from), length)
        }))
    }

    fn entry_points(&self) -> &[Address] {
        self.host.as_slice()
    }
}

fn play() -> Result<Vec<Outcome>, Error> {
    let platform = Platform::default();
    let transport = |user, host: Option<UserId>| PlatformTransport {
        platform: platform.clone(),
        user,
        host: host.map(address_of),
    };
    let room = Room::<Chase>::new(()).peers(3).seed(1).tick_limit(600);
    let mut peers = [
        Session::host(transport(100, None), room, Options::new())?,
        Session::join(transport(200, Some(100)), Options::new())?,
        Session::join(transport(300, Some(100)), Options::new())?,
    ];

    // A session reads no clock, so these ten seconds pass at once.
    let (mut now, mut outcomes) = (Duration::ZERO, Vec::new());
    while peers.iter().any(|peer| peer.phase() != Phase::Closed) {
        now += Duration::from_millis(16);
        for peer in &mut peers {
            let coin = peer.view().map(|view| view.newest().coin);
            peer.update(now, |_| coin)?;
            for notice in peer.notices() {
                if let Notice::Finished(result) = notice {
                    outcomes.push(result.outcome);
                }
            }
        }
    }
    Ok(outcomes)
}

fn main() -> Result<(), Error> {
    for outcome in play()? {
        let scores: Vec<_> = outcome.scores.iter().flatten().collect();
        println!("scores {scores:?}, checksum {:016x}", outcome.checksum);
    }
    Ok(())
}

#[test]
fn all_three_peers_reach_one_outcome() {
    let outcomes = play().unwrap();
    assert_eq!(outcomes, vec![outcomes[0].clone(); 3]);
    assert!(outcomes[0].scores.iter().flatten().sum::<i32>() > 0);
}
