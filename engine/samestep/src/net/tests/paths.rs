use super::*;
use crate::net::{Answer, Interest};

fn packets_in(mesh: &mut Mesh, peer: usize, time: Duration) -> u64 {
    let before = mesh.peers[peer].net.traffic().packets_sent;
    mesh.run(time);
    mesh.peers[peer].net.traffic().packets_sent - before
}

#[test]
fn a_link_follows_its_peer_to_a_new_address() {
    for seed in 0..10 {
        let mut mesh = Mesh::star(2, rtt(100).loss(10), seed);
        mesh.move_peer(1);
        let new = mesh.peers[1].address;
        mesh.run_until(ms(1500), |mesh| mesh.link(0, 1).contact.address == new);
        mesh.run_until(ms(500), |mesh| mesh.are_talking(0, 1));
    }
}

#[test]
fn a_dormant_link_probes_twice_a_second_for_ten_minutes() {
    let mut mesh = Mesh::star(2, rtt(100), 1);
    mesh.peers[1].is_running = false;
    mesh.link(0, 1).interest = Interest::Dormant;
    mesh.run(ms(5000));
    assert!((1130..=1160).contains(&packets_in(&mut mesh, 0, ms(580_000))));
    mesh.run(ms(16_000));
    assert_eq!(packets_in(&mut mesh, 0, ms(10_000)), 0);
}

#[test]
fn dormant_links_find_each_other_after_minutes_at_a_new_address() {
    let mut mesh = Mesh::star(2, rtt(100), 1);
    mesh.set_cut(0, 1, true);
    mesh.link(0, 1).interest = Interest::Dormant;
    mesh.link(1, 0).interest = Interest::Dormant;
    mesh.run(ms(300_000));
    mesh.move_peer(1);
    mesh.run_until(ms(2000), |mesh| mesh.are_talking(0, 1));
    assert_eq!(
        mesh.find(0, 1).unwrap().contact.address,
        mesh.peers[1].address
    );
}

#[test]
fn two_peers_that_both_moved_meet_through_an_invitation() {
    let mut mesh = Mesh::star(2, rtt(100), 1);
    (0..2).for_each(|peer| mesh.move_peer(peer));
    mesh.run(ms(3000));
    assert!(!mesh.are_talking(0, 1));
    let address = mesh.peers[1].address;
    mesh.peers[0].net.answer_knocks(game());
    mesh.peers[0].net.invite(address);
    mesh.run(ms(250));
    let Some(Answer::Card(address, card)) = mesh.peers[1].net.take_answer() else {
        panic!("no card came");
    };
    let (identity, now) = (card.identity, mesh.now);
    assert_eq!(Contact { identity, address }, mesh.contact(0));
    mesh.peers[1]
        .net
        .connect(&Contact { identity, address }, now);
    mesh.run_until(ms(1000), |mesh| mesh.are_talking(0, 1));
}

#[test]
fn eight_answers_wait_and_invitations_cannot_crowd_out_the_one_asked_for() {
    let mut mesh = Mesh::new(13, rtt(20), 1);
    let address = mesh.peers[0].address;
    for peer in &mut mesh.peers[1..] {
        peer.net.answer_knocks(game());
    }
    for peer in &mut mesh.peers[2..] {
        (0..3).for_each(|_| peer.net.invite(address));
    }
    mesh.run(ms(200));
    let wanted = mesh.peers[1].address;
    mesh.peers[0].net.knock(wanted);
    mesh.run(ms(200));
    let senders: std::collections::BTreeSet<_> =
        std::iter::from_fn(|| mesh.peers[0].net.take_answer())
            .map(|answer| match answer {
                Answer::Card(address, _) => address,
                Answer::OtherProtocol(_) => panic!("all speak this protocol"),
            })
            .collect();
    assert!(senders.len() == 8 && senders.contains(&wanted));
}

#[test]
fn a_pair_goes_through_a_third_peer_only_while_its_own_path_is_cut() {
    let mut mesh = Mesh::star(3, rtt(60), 1);
    mesh.join(1, 2);
    for is_cut in [false, true, false] {
        mesh.set_cut(1, 2, is_cut);
        mesh.run(ms(1000));
        assert!(mesh.are_talking(1, 2));
        assert_eq!(mesh.find(1, 2).unwrap().is_direct(mesh.now), !is_cut);
    }
}
