//! Datagrams of any content, to a host and a joiner as they meet and begin to play.
//!
//! Each piece comes before a frame. It arrives as it is, or takes the place of the next greeting,
//! handshake, packet, frame or message and is sealed like that.

use std::cell::RefCell;
use std::rc::Rc;
use std::time::Duration;

use samestep::fuzz::{Outgoing, with_tampering};
use samestep::transport::{Conditions, MemoryNetwork, Transport};
use samestep::{Options, Phase, Rng, Room, Session};

use crate::room::fix_secret;
use crate::tally::Tally;
use crate::{piece, pieces};

const FRAMES: u8 = 24;
/// By a piece's way. With the others it comes from a stranger, to the host or to the joiner.
const SEALED: [Outgoing; 5] = [
    Outgoing::Greeting,
    Outgoing::Handshake,
    Outgoing::Packet,
    Outgoing::Frame,
    Outgoing::Message,
];
const WAYS: u8 = SEALED.len() as u8 + 2;

/// Plays the frames, and returns whether both got to play.
fn meet(mut before_frame: impl FnMut(u8, &mut dyn FnMut(usize, &[u8]))) -> bool {
    let network = MemoryNetwork::new(Conditions::default(), 1);
    let (door, mut stranger) = (network.listen(), network.listen());
    let line = network.connect(door.address());
    let addresses = [door.address(), line.address()];
    let mut peers = [
        Session::<Tally>::host(door, Room::new(0).seed(1), Options::new()).unwrap(),
        Session::join(line, Options::new()).unwrap(),
    ];
    for frame in 0..FRAMES {
        before_frame(frame, &mut |to, bytes| stranger.send(addresses[to], bytes));
        let now = Duration::from_millis(30) * frame.into();
        network.set_time(now);
        for peer in &mut peers {
            _ = peer.update(now, |_| frame);
            _ = (peer.players(), peer.view().map(|view| view.fraction()));
        }
    }
    peers.iter().all(|peer| peer.phase() == Phase::Playing)
}

pub fn feed(data: &[u8]) -> bool {
    let waiting = Rc::new(RefCell::new(Vec::<(Outgoing, Vec<u8>)>::new()));
    let (forgeries, mut rng) = (Rc::clone(&waiting), Rng::new(1));
    let tamperer = move |kind, bytes: &mut Vec<u8>| {
        let mut forgeries = forgeries.borrow_mut();
        if kind == Outgoing::Secret {
            fix_secret(&mut rng, bytes);
        } else if let Some(index) = forgeries.iter().position(|(wanted, _)| *wanted == kind) {
            *bytes = forgeries.remove(index).1;
        }
    };
    with_tampering(tamperer, || {
        meet(|frame, send| {
            for ((_, way), bytes) in
                pieces::<(u8, u8)>(data).filter(|((at, _), _)| at % FRAMES == frame)
            {
                let way = usize::from(way % WAYS);
                match SEALED.get(way) {
                    Some(&kind) => waiting.borrow_mut().push((kind, bytes.to_vec())),
                    None => send(way - SEALED.len(), bytes),
                }
            }
        })
    })
}

/// What the two really send, frame by frame.
pub fn seeds() -> Vec<Vec<u8>> {
    let frames = Rc::new(RefCell::new(Vec::<Vec<u8>>::new()));
    let (sent, mut rng) = (Rc::clone(&frames), Rng::new(1));
    let recorder = move |kind, bytes: &mut Vec<u8>| match SEALED.iter().position(|&way| way == kind)
    {
        None => fix_secret(&mut rng, bytes),
        Some(way) => {
            let mut sent = sent.borrow_mut();
            let frame = sent.len().saturating_sub(1) as u8;
            if let Some(seed) = sent.last_mut() {
                seed.extend(piece((frame, way as u8), bytes));
            }
        }
    };
    with_tampering(recorder, || {
        meet(|_, _| frames.borrow_mut().push(Vec::new()))
    });
    let mut seeds = frames.take();
    seeds.push(piece((9u8, SEALED.len() as u8), &[1; 60]));
    seeds
}
