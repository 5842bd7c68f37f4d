use super::*;
use crate::identity::{Credentials, Identity, SeatKey};
use crate::net::Answer;
use crate::net::admission::{MAX_PER_SOURCE, MAX_STRANGERS};
use crate::net::greeting::{CARD, Card, KNOCK, greeting};
use crate::net::handshake::Handshake;
use crate::net::noise::has_low_order;
use crate::transport::{MemoryTransport, Transport};
use crate::version::PROTOCOL_VERSION;

fn initiation(secret: u8, to: Identity) -> Vec<u8> {
    let own = Credentials::new([secret; 32]).unwrap();
    Handshake::new(1).initiation(&own, &to).unwrap().to_vec()
}

fn bytes_waiting(transport: &mut MemoryTransport) -> usize {
    std::iter::from_fn(|| Some(transport.receive(&mut [0; 1200]).unwrap()?.1)).sum()
}

#[test]
fn nothing_from_an_unproven_address_is_answered_with_more() {
    let mut mesh = Mesh::star(2, rtt(20), 1);
    mesh.peers[0].net.answer_knocks(game());
    let host = mesh.contact(0);
    let card = Card {
        identity: mesh.contact(1).identity,
        game: game(),
    };
    for datagram in [
        greeting(PROTOCOL_VERSION, KNOCK, &0u64),
        greeting(PROTOCOL_VERSION, CARD, &(0u64, card)),
        initiation(9, host.identity),
    ] {
        let mut stranger = mesh.wires.listen();
        for _ in 0..3 {
            stranger.send(host.address, &datagram);
            mesh.run(ms(40));
            // Whatever the layer above then wants to tell it.
            for link in &mut mesh.peers[0].net.links[1..] {
                link.send(&noise(50_000));
            }
            mesh.run(ms(2000));
            assert!((1..=datagram.len()).contains(&bytes_waiting(&mut stranger)));
        }
    }
    assert!(mesh.peers[0].net.take_answer().is_none());
}

#[test]
fn strangers_who_keep_their_links_alive_leave_a_place_for_a_reserved_key() {
    let mut mesh = Mesh::new(60, rtt(20), 1);
    let key = Credentials::new([200; 32]).unwrap().identity.key;
    mesh.peers[0].net.reserve(&[key]);
    (1..60).for_each(|stranger| _ = mesh.connect(stranger, 0));
    mesh.run(ms(500));
    assert_eq!(mesh.peers[0].net.links.len(), MAX_STRANGERS);
    for link in &mut mesh.peers[0].net.links {
        link.send(&noise(1));
    }
    // The player restarts again and again, and its old links are all still there.
    for _ in 0..2 * MAX_PER_SOURCE {
        let player = mesh.add(200);
        mesh.connect(player, 0);
        mesh.run_until(ms(200), |mesh| mesh.are_talking(player, 0));
    }
    assert_eq!(
        mesh.peers[0].net.links.len(),
        MAX_STRANGERS + MAX_PER_SOURCE
    );
}

#[test]
fn idle_strangers_give_way_to_a_newcomer() {
    let mut mesh = Mesh::new(1 + MAX_STRANGERS as u8, rtt(20), 1);
    (1..=MAX_STRANGERS).for_each(|stranger| _ = mesh.connect(stranger, 0));
    mesh.run(ms(1000));
    let guest = mesh.add(200);
    mesh.connect(guest, 0);
    let time = mesh.run_until(ms(4500), |mesh| mesh.are_talking(guest, 0));
    assert!(time > ms(3500), "they gave way before they had their time");
}

#[test]
fn one_address_gets_only_a_few_places() {
    let mut mesh = Mesh::new(2, rtt(20), 1);
    for secret in 10..30 {
        mesh.peers[1].net.own = Credentials::new([secret; 32]).unwrap();
        mesh.peers[1].net.links.clear();
        mesh.connect(1, 0);
        mesh.run(ms(150));
    }
    assert_eq!(mesh.peers[0].net.links.len(), MAX_PER_SOURCE);
}

#[test]
fn a_flood_of_initiations_from_false_addresses_keeps_no_joiner_out() {
    let mut mesh = Mesh::star(2, rtt(100), 1);
    let host = mesh.contact(0);
    let mut flood: Vec<_> = (10..70)
        .map(|secret| initiation(secret, host.identity))
        .collect();
    // Forgeries take a key exchange each, and no place.
    flood[30..]
        .iter_mut()
        .for_each(|datagram| datagram[200] ^= 1);
    let guest = mesh.add(200);
    let start = mesh.now;
    mesh.run_until(ms(1100), |mesh| {
        for datagram in &flood {
            mesh.wires.listen().send(host.address, datagram);
        }
        if mesh.now > start + ms(500) {
            mesh.connect(guest, 0);
        }
        mesh.are_talking(guest, 0)
    });
    assert!(mesh.are_talking(0, 1) && mesh.peers[0].net.links.len() <= 18);
}

#[test]
fn an_initiation_with_any_byte_changed_opens_no_link() {
    let mut mesh = Mesh::new(1, rtt(0), 1);
    let (host, mut stranger) = (mesh.contact(0), mesh.wires.listen());
    let genuine = initiation(9, host.identity);
    for at in 0..genuine.len() {
        let mut changed = genuine.clone();
        changed[at] ^= 0x80;
        stranger.send(host.address, &changed);
        mesh.step();
    }
    assert!(mesh.peers[0].net.links.is_empty() && mesh.bytes_sent(0) == 0);
    stranger.send(host.address, &genuine);
    mesh.step();
    assert_eq!(mesh.peers[0].net.links.len(), 1);
}

#[test]
fn keys_of_low_order_are_refused() {
    use curve25519_dalek::constants::{EIGHT_TORSION, X25519_BASEPOINT};
    assert!(!has_low_order(X25519_BASEPOINT.to_bytes()));
    for point in EIGHT_TORSION {
        assert!(has_low_order(point.to_montgomery().to_bytes()));
        let mut mesh = Mesh::new(2, rtt(0), 1);
        let (host, mut weak) = (mesh.contact(0), mesh.contact(1));
        weak.identity.key = SeatKey(point.compress().to_bytes());
        mesh.peers[0].net.connect(&weak, ms(0));
        let mut claim = initiation(9, host.identity);
        claim[1..33].copy_from_slice(&weak.identity.key.0);
        let mut stranger = mesh.wires.listen();
        stranger.send(host.address, &claim);
        mesh.run(ms(500));
        assert_eq!((mesh.bytes_sent(0), mesh.peers[0].net.links.len()), (0, 1));
    }
}

#[test]
fn another_protocol_version_is_believed_only_where_we_knocked() {
    let mut mesh = Mesh::new(1, rtt(0), 1);
    let (mut other, address) = (mesh.wires.listen(), mesh.peers[0].address);
    let card = greeting(9, CARD, b"unknown layout");
    other.send(address, &card);
    mesh.step();
    assert!(mesh.peers[0].net.take_answer().is_none());
    mesh.peers[0].net.knock(other.address());
    other.send(address, &card);
    mesh.step();
    assert!(matches!(
        mesh.peers[0].net.take_answer(),
        Some(Answer::OtherProtocol(9))
    ));
}

#[test]
fn a_knock_of_another_version_gets_a_card_that_names_ours() {
    let mut mesh = Mesh::new(1, rtt(0), 1);
    mesh.peers[0].net.answer_knocks(game());
    let (mut other, mut card) = (mesh.wires.listen(), [0; 6]);
    other.send(mesh.peers[0].address, &greeting(1, KNOCK, &()));
    mesh.step();
    other.receive(&mut card).unwrap();
    assert_eq!(card, [b'S', b'M', b'S', b'T', PROTOCOL_VERSION, CARD]);
}
