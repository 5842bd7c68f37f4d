use super::*;
use crate::transport::Transport;

fn rough() -> Conditions {
    let line = rtt(80).jitter(ms(60)).loss(30);
    line.duplication(20).stragglers(20).damage(10)
}

/// Both ends send a message, and each must get exactly that.
#[track_caller]
fn exchange(mesh: &mut Mesh, one: usize, other: usize) {
    mesh.run_until(ms(5000), |mesh| mesh.are_talking(one, other));
    for (from, to) in [(one, other), (other, one)] {
        mesh.link(to, from).peer.messages.clear();
        mesh.link(from, to).send(&noise(3000 + from));
    }
    mesh.run(ms(6000));
    assert!(mesh.messages(other, one) == [noise(3000 + one)]);
    assert!(mesh.messages(one, other) == [noise(3000 + other)]);
}

#[test]
fn the_first_status_takes_one_round_trip_and_the_first_message_one_and_a_half() {
    let mut mesh = Mesh::new(2, rtt(200), 1);
    mesh.peers
        .iter_mut()
        .for_each(|peer| (peer.frame, peer.next_update) = (ms(1), ms(0)));
    mesh.connect(0, 1).send(&noise(10));
    mesh.run_until(ms(202), |mesh| mesh.link(0, 1).peer.status_at > ms(0));
    let now = mesh.now;
    assert!(mesh.link(0, 1).is_alive(now, ms(1)) && mesh.link(0, 1).is_direct(now));
    mesh.run_until(ms(102), |mesh| !mesh.messages(1, 0).is_empty());
    assert!(mesh.are_talking(0, 1) && mesh.find(1, 0).unwrap().is_direct(mesh.now));
}

#[test]
fn handshakes_survive_loss_copies_and_damage_whoever_starts_and_when() {
    for seed in 0..60 {
        let mut mesh = Mesh::new(2, rough(), seed);
        mesh.connect(0, 1);
        if seed % 3 != 0 {
            mesh.run(ms(seed % 10 * 20));
            mesh.connect(1, 0);
        }
        exchange(&mut mesh, 0, 1);
    }
}

#[test]
fn a_handshake_goes_through_a_third_peer() {
    for seed in 0..20 {
        let mut mesh = Mesh::star(3, rtt(60).loss(10).duplication(10), seed);
        mesh.set_cut(1, 2, true);
        mesh.connect(1, 2);
        if seed % 2 == 0 {
            mesh.connect(2, 1);
        }
        exchange(&mut mesh, 1, 2);
        assert!(!mesh.find(1, 2).unwrap().is_direct(mesh.now));
    }
}

#[test]
fn a_forgotten_link_can_be_opened_anew_while_old_datagrams_are_under_way() {
    for seed in 0..40 {
        let mut mesh = Mesh::new(2, rough(), seed);
        mesh.join(0, 1);
        mesh.run(ms(seed * 15));
        let id = mesh.peers[1].net.id();
        mesh.peers[0].net.links.retain(|link| link.id != id);
        assert!(mesh.find(0, 1).is_none());
        mesh.connect(0, 1);
        mesh.run(ms(2000));
        exchange(&mut mesh, 0, 1);
    }
}

#[test]
fn the_random_ids_and_keys_change_nothing() {
    let run = || {
        let mut mesh = Mesh::new(4, rough(), 7);
        (0..4).for_each(|one| (0..one).for_each(|other| mesh.join(one, other)));
        mesh.run(ms(3000));
        let figures = |peer: &Peer| {
            let traffic = peer.net.traffic();
            (
                traffic.bytes_sent,
                traffic.packets_sent,
                traffic.packets_rejected,
            )
        };
        mesh.peers.iter().map(figures).collect::<Vec<_>>()
    };
    let first = run();
    (0..10).for_each(|_| assert_eq!(run(), first));
}

#[test]
fn an_eavesdropper_reads_nothing_and_its_replays_change_nothing() {
    let mut mesh = Mesh::new(2, rtt(20), 1);
    let (mut tap, mut seen) = (mesh.wires.listen(), Vec::new());
    let ends = [mesh.peers[0].address, mesh.peers[1].address];
    let contact = Contact {
        address: tap.address(),
        ..mesh.contact(1)
    };
    let secret: Message = std::iter::repeat_n(b'x', 64).collect();
    mesh.peers[0].net.connect(&contact, ms(0)).send(&secret);
    mesh.run_until(ms(2000), |mesh| {
        let mut buffer = [0; 1200];
        while let Some((from, length)) = tap.receive(&mut buffer).unwrap() {
            let to = ends[usize::from(from == ends[0])];
            tap.send(to, &buffer[..length]);
            seen.push((to, buffer[..length].to_vec()));
        }
        mesh.now > ms(1000)
    });
    assert!(mesh.messages(1, 0) == [secret]);
    assert!(!(seen.iter()).any(|(_, bytes)| bytes.windows(8).any(|part| part == b"xxxxxxxx")));

    mesh.connect(0, 1);
    mesh.run(ms(1000));
    for (to, datagram) in &seen {
        tap.send(*to, datagram);
    }
    mesh.run(ms(100));
    assert_eq!(mesh.messages(1, 0).len(), 1);
    assert_eq!(mesh.link(1, 0).contact.address, ends[0]);
    exchange(&mut mesh, 0, 1);
}

#[test]
fn a_short_message_rides_in_every_packet_until_it_is_acknowledged() {
    let mut times: Vec<_> = (0..10)
        .flat_map(|seed| {
            let mut mesh = Mesh::star(2, rtt(200).loss(30), seed);
            (1..=20).map(move |count| {
                mesh.run_until(ms(3000), |mesh| mesh.link(0, 1).backlog() == 0);
                mesh.link(0, 1).send(&noise(900));
                mesh.run_until(ms(3000), |mesh| mesh.messages(1, 0).len() == count)
            })
        })
        .collect();
    times.sort();
    // A resend after a timeout couldn't arrive before 300 ms.
    assert!(times[199] < ms(260), "{times:?}");
}
