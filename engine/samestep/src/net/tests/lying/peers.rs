use samestep_core::State;

use super::*;
use crate::net::Bulk;
use crate::net::network::STRANGER_FORWARDING_RATE;
use crate::net::packet::begin_frame;
use crate::net::wire::{BULK_ACK, BULK_DATA, FORWARD, FORWARDED, ForwardHeader};
use crate::transport::Transport;

impl Mesh {
    /// Sends a well sealed frame of any contents.
    fn send_frame(&mut self, (from, to): (usize, usize), kind: u8, contents: &[u8]) {
        let (mut frame, address) = (Vec::new(), self.peers[to].address);
        begin_frame(kind, self.peers[from].net.id(), &mut frame);
        frame.extend_from_slice(contents);
        self.link(from, to).seal_frame(&mut frame).unwrap();
        self.peers[from].net.socket.send(address, &frame);
    }
}

#[test]
fn false_values_in_any_field_harm_no_other_link() {
    let mut rejected = 0;
    for seed in 0..40 {
        let mut mesh = Mesh::star(4, rtt(40), seed);
        // The liar relays through peer 0, and bulk and messages go both ways.
        mesh.set_cut(1, 3, true);
        mesh.join(1, 3);
        for (from, to) in [(0, 1), (1, 0), (1, 3), (0, 2)] {
            mesh.link(from, to).send_bulk(Bulk::new(&noise(60_000)));
            mesh.link(from, to).send(&noise(20_000));
        }
        mesh.take_worst_age(2, 0);
        let mut rng = Rng::new(seed);
        mesh.run_lying(1, ms(2000), move |_, bytes| {
            // The fields are at the front.
            let at = rng.below(bytes.len().min(32) as u32) as usize;
            let field = at..bytes.len().min(at + 1 + rng.below(4) as usize);
            match rng.below(16) {
                0 => bytes.truncate(at),
                1 => bytes[field].fill(0),
                2 => bytes[field].fill(0xff),
                3 => bytes[field].fill_with(|| rng.next_u32() as u8),
                4 => bytes.resize(rng.below(1300) as usize, 1),
                _ => {}
            }
        });
        assert!(
            mesh.messages(2, 0) == [noise(20_000), noise(60_000)],
            "seed {seed}"
        );
        assert!(mesh.take_worst_age(2, 0) < ms(60) && mesh.are_talking(0, 3));
        rejected += mesh.peers[0].net.traffic().packets_rejected;
    }
    assert!(rejected > 100, "the lies reach nothing");
}

#[test]
fn bulk_that_unpacks_to_more_than_the_limit_or_not_at_all_breaks_only_its_link() {
    let zeros: Message = std::iter::repeat_n(0, 1 << 20).collect();
    let block = |length: u32, stored: u32, bytes: &[u8]| {
        [
            &samestep_core::to_bytes(&([0u8; 20], length, stored))[..],
            bytes,
        ]
        .concat()
    };
    let frames = [
        block(u32::MAX, 1, &[0]),
        block(1000, u32::MAX, &[0]),
        block(1000, 0, &[]),
        block(1000, 3, &[0xff; 3]),
        block(1000, 2, &[0x10, 7]),
    ];
    for frame in frames.iter().map(Some).chain([None]) {
        let mut mesh = Mesh::star(3, rtt(40), 1);
        match frame {
            Some(frame) => mesh.send_frame((1, 0), BULK_DATA, frame),
            None => mesh.link(1, 0).send_bulk(Bulk::new(&zeros)),
        }
        mesh.run(ms(1000));
        assert!(mesh.link(0, 1).is_broken && mesh.messages(0, 1).is_empty());
        assert!(!mesh.are_talking(0, 1) && mesh.are_talking(0, 2));
    }
}

#[test]
fn segments_behind_a_gap_are_held_only_up_to_the_message_limit() {
    let mut mesh = Mesh::star(2, rtt(0), 1);
    for index in (1..5000).chain([u32::MAX - 1, u32::MAX]) {
        let segment = [&[0; 16], &index.to_le_bytes()[..], &[0; 1112]].concat();
        mesh.send_frame((1, 0), BULK_DATA, &segment);
    }
    mesh.run(ms(100));
    assert!((1_000_000..1_051_000).contains(&mesh.link(0, 1).bulk_received()));
}

#[test]
fn a_peer_that_acknowledges_what_has_not_come_cannot_keep_the_uplink_full() {
    let mut mesh = Mesh::star(3, rtt(60), 1);
    let uplink = Conditions::default().bandwidth(2_000_000).buffer(1_000_000);
    mesh.wires.set_uplink(mesh.peers[0].address, uplink);
    mesh.link(1, 0).message_limit = 66 << 20;
    mesh.link(0, 1).send_bulk(Bulk::new(&noise(20_000_000)));
    mesh.take_worst_age(2, 0);
    for _ in 0..300 {
        // One has the newest timestamp that it was sent, and the other a guess at the present one.
        let mut ack = Vec::new();
        (mesh.link(1, 0).connection.bulk_receiver).write_ack(ms(255), &mut ack);
        ack[17..21].fill(0xff);
        mesh.send_frame((1, 0), BULK_ACK, &ack);
        ack[..8].copy_from_slice(&(mesh.now.as_nanos() as u64).to_le_bytes());
        mesh.send_frame((1, 0), BULK_ACK, &ack);
        mesh.run(ms(50));
    }
    let age = mesh.take_worst_age(2, 0);
    println!("{age:?}");
    assert!(age < ms(400));
}

#[test]
fn a_peer_cannot_aim_our_traffic_at_an_address_where_it_does_not_receive() {
    let mut mesh = Mesh::star(2, rtt(40), 1);
    mesh.link(0, 1).send_bulk(Bulk::new(&noise(500_000)));
    mesh.link(0, 1).send(&noise(500_000));
    // From here on its datagrams bear an address that only swallows what it is sent.
    mesh.move_peer(1);
    let victim = mesh.peers[1].address;
    let sent_before = mesh.bytes_sent(1);
    let received_before = mesh.peers[1].net.traffic().bytes_received;
    mesh.link(1, 0).is_broken = true;
    for _ in 0..200 {
        let (liar, now, mut packet) = (&mut mesh.peers[1].net, mesh.now + ms(300), Vec::new());
        let contents = crate::net::packet::Contents {
            sender: liar.id(),
            status: None,
            wants_answers: true,
            is_closing: false,
        };
        liar.links[0]
            .write_packet(contents, now, &mut packet)
            .unwrap();
        liar.links[0]
            .paths
            .send_to_proven(&packet, &mut liar.socket);
        mesh.run(ms(20));
    }
    let received = mesh.peers[1].net.traffic().bytes_received - received_before;
    assert!((1..=mesh.bytes_sent(1) - sent_before).contains(&received));
    assert_ne!(mesh.link(0, 1).contact.address, victim);
}

#[test]
fn a_relay_that_names_a_false_address_gets_no_more_sent_there_than_it_brought() {
    let mut mesh = Mesh::star(3, rtt(40), 1);
    let mut victim = mesh.wires.listen();
    let address = victim.address().to_bytes();
    mesh.set_cut(1, 2, true);
    mesh.connect(1, 2);
    let before = mesh.bytes_sent(0);
    mesh.run_lying(0, ms(3000), move |kind, bytes| {
        if kind == Outgoing::Frame {
            bytes[..Address::BYTES].copy_from_slice(&address);
        }
    });
    assert!(mesh.are_talking(1, 2));
    let lengths = std::iter::from_fn(|| Some(victim.receive(&mut [0; 1200]).unwrap()?.1 as u64));
    assert!((1..(mesh.bytes_sent(0) - before) / 4).contains(&lengths.sum::<u64>()));
}

#[test]
fn a_relay_that_carries_only_one_direction_is_passed_over() {
    let mut mesh = Mesh::new(4, rtt(40), 1);
    mesh.set_cut(2, 3, true);
    (2..4).for_each(|end| mesh.join(0, end));
    mesh.join(2, 3);
    mesh.run(ms(1000));
    (2..4).for_each(|end| mesh.join(1, end));
    let muted = mesh.peers[2].address.to_bytes();
    mesh.run_lying(0, ms(3000), move |kind, bytes| {
        if kind == Outgoing::Frame && bytes.starts_with(&muted) {
            bytes.clear();
        }
    });
    assert!(mesh.are_talking(2, 3));
}

#[test]
fn a_peer_that_takes_no_messages_cannot_make_them_pile_up() {
    let mut mesh = Mesh::star(2, rtt(40), 1);
    let message = noise(1_000_000);
    (0..20).for_each(|_| mesh.link(0, 1).send(&message));
    assert!(mesh.link(0, 1).is_broken && mesh.link(0, 1).backlog() <= 16 << 20);
}

#[test]
fn forwarding_is_limited_and_never_nested() {
    let mut mesh = Mesh::star(2, rtt(40), 1);
    let stranger = mesh.add(9);
    mesh.connect(stranger, 0);
    mesh.run(ms(500));
    let mut contents = Vec::new();
    let header: ForwardHeader = (mesh.peers[1].net.id(), Default::default());
    (header, FORWARDED, [0u8; 1000]).encode(&mut contents);
    let before = mesh.peers[1].net.traffic();
    for _ in 0..100 {
        (0..50).for_each(|_| mesh.send_frame((stranger, 0), FORWARD, &contents));
        mesh.run(ms(10));
    }
    let (after, seconds) = (
        mesh.peers[1].net.traffic(),
        (mesh.now - ms(2500)).as_secs_f64(),
    );
    assert!(after.packets_rejected > before.packets_rejected + 50);
    let rate = (after.bytes_received - before.bytes_received) as f64 / seconds;
    assert!(
        rate < STRANGER_FORWARDING_RATE as f64 && mesh.are_talking(0, 1),
        "{rate}"
    );
}
