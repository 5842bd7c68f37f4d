use super::*;
use crate::net::Bulk;
use crate::transport::Transport;

/// Sends from peer 0 to each of `receivers`, and returns how long it took until all had it.
#[track_caller]
fn transfer(mesh: &mut Mesh, receivers: &[usize], message: &Message, limit: Duration) -> Duration {
    let bulk = Bulk::new(message);
    for &receiver in receivers {
        mesh.link(receiver, 0).message_limit = 66 << 20;
        mesh.link(receiver, 0).peer.messages.clear();
        mesh.link(0, receiver).send_bulk(bulk.clone());
    }
    let has_it = |mesh: &Mesh, &at: &usize| !mesh.messages(at, 0).is_empty();
    let time = mesh.run_until(limit, |mesh| receivers.iter().all(|at| has_it(mesh, at)));
    for &receiver in receivers {
        assert!(mesh.messages(receiver, 0) == std::slice::from_ref(message));
    }
    time
}

/// Runs a case on several seeds, and prints its figures for docs/links.md.
fn worst_of<const N: usize>(seeds: u64, case: impl Fn(u64) -> [Duration; N]) -> [Duration; N] {
    let runs: Vec<_> = (0..seeds).map(case).collect();
    println!("{runs:.2?}");
    std::array::from_fn(|at| runs.iter().map(|run| run[at]).max().unwrap())
}

/// The time of a transfer to peer 1, and how much older it made the statuses on that link.
fn time_and_delay(conditions: Conditions, bytes: usize, seed: u64) -> [Duration; 2] {
    let mut mesh = Mesh::star(2, conditions, seed);
    mesh.take_worst_age(1, 0);
    mesh.run(ms(1000));
    let before = mesh.take_worst_age(1, 0);
    let time = transfer(&mut mesh, &[1], &noise(bytes), ms(60_000));
    [time, mesh.take_worst_age(1, 0).saturating_sub(before)]
}

#[test]
fn four_megabytes_cross_40_mbit_at_120_ms_in_2300_ms() {
    let line = rtt(120).bandwidth(40_000_000);
    let [time, delay] = worst_of(8, |seed| time_and_delay(line, 4_000_000, seed));
    assert!(time <= ms(2300) && delay <= ms(110));
}

#[test]
fn a_buffer_too_small_to_show_as_delay_is_not_flooded() {
    let line = rtt(60).bandwidth(10_000_000).buffer(20_000);
    let [time] = worst_of(4, |seed| {
        let mut mesh = Mesh::star(2, line, seed);
        let time = transfer(&mut mesh, &[1], &noise(8_000_000), ms(60_000));
        // Without any loss it would be 8.4 MB.
        assert!(mesh.bytes_sent(0) < 9_600_000);
        [time]
    });
    assert!(time <= ms(11_000));
}

#[test]
fn a_message_of_64_mib_arrives_whole() {
    let mut mesh = Mesh::star(2, rtt(40).bandwidth(100_000_000), 1);
    let time = transfer(&mut mesh, &[1], &noise(64 << 20), ms(8000));
    println!("{time:.2?}");
    mesh.run(ms(200));
    assert_eq!(mesh.link(0, 1).backlog(), 0);
}

#[test]
fn three_transfers_on_a_narrow_uplink_leave_the_statuses_timely() {
    let [time, delay] = worst_of(8, |seed| {
        let mut mesh = Mesh::new(6, rtt(60), seed);
        let uplink = Conditions::default().bandwidth(360_000).buffer(64_000);
        mesh.wires.set_uplink(mesh.peers[0].address, uplink);
        (1..6).for_each(|other| mesh.join(0, other));
        mesh.run(ms(2000));
        mesh.take_worst_age(4, 0);
        mesh.run(ms(1000));
        let before = mesh.take_worst_age(4, 0);
        let time = transfer(&mut mesh, &[1, 2, 3], &noise(200_000), ms(90_000));
        [time, mesh.take_worst_age(4, 0) - before]
    });
    // The statuses of five links take half of the line, so 27 s is the least possible.
    assert!(time <= ms(40_000) && delay <= ms(130));
}

#[test]
fn a_long_transfer_builds_no_queue_over_time() {
    let line = rtt(60).bandwidth(1_000_000);
    let [time, at_start, later] = worst_of(4, |seed| {
        let mut mesh = Mesh::star(2, line, seed);
        mesh.link(1, 0).message_limit = 66 << 20;
        mesh.take_worst_age(1, 0);
        mesh.run(ms(1000));
        let before = mesh.take_worst_age(1, 0);
        mesh.link(0, 1).send_bulk(Bulk::new(&noise(5_000_000)));
        mesh.run(ms(2000));
        let at_start = mesh.take_worst_age(1, 0) - before;
        let time = mesh.run_until(ms(60_000), |mesh| !mesh.messages(1, 0).is_empty());
        [
            ms(2000) + time,
            at_start,
            mesh.take_worst_age(1, 0) - before,
        ]
    });
    assert!(time <= ms(52_000) && at_start <= ms(150) && later <= ms(70));
}

#[test]
fn transfers_finish_at_20_percent_loss() {
    let line = rtt(100).jitter(ms(20)).loss(20).bandwidth(10_000_000);
    let [time, _] = worst_of(12, |seed| time_and_delay(line, 1_000_000, seed));
    assert!(time <= ms(8000));
}

#[test]
fn jitter_is_not_mistaken_for_a_queue() {
    let line = rtt(100)
        .jitter(ms(60))
        .duplication(5)
        .stragglers(2)
        .damage(2);
    let [time, _] = worst_of(8, |seed| time_and_delay(line, 1_000_000, seed));
    assert!(time <= ms(8000));
}

#[test]
fn slow_machines_transfer_too() {
    let [time] = worst_of(6, |seed| {
        let mut mesh = Mesh::star(2, rtt(60).bandwidth(20_000_000), seed);
        mesh.peers[seed as usize % 2].frame = ms(100);
        mesh.run(ms(2000));
        [transfer(&mut mesh, &[1], &noise(2_000_000), ms(60_000))]
    });
    assert!(time <= ms(5000));
}

#[test]
fn a_transfer_outlasts_an_outage_and_a_change_of_address() {
    let mut mesh = Mesh::star(2, rtt(60).bandwidth(4_000_000), 1);
    let message = noise(1_000_000);
    mesh.link(0, 1).send_bulk(Bulk::new(&message));
    mesh.run_until(ms(3000), |mesh| mesh.link(1, 0).bulk_received() > 300_000);
    mesh.set_cut(0, 1, true);
    mesh.run(ms(20_000));
    mesh.move_peer(1);
    mesh.run_until(ms(5000), |mesh| !mesh.messages(1, 0).is_empty());
    assert!(mesh.messages(1, 0) == [message]);
}

#[test]
fn an_ordinary_message_overtakes_bulk() {
    let mut mesh = Mesh::star(2, rtt(60).bandwidth(1_000_000), 1);
    mesh.link(0, 1).send_bulk(Bulk::new(&noise(500_000)));
    mesh.run(ms(2000));
    mesh.link(0, 1).send(&noise(300));
    mesh.run_until(ms(130), |mesh| mesh.messages(1, 0) == [noise(300)]);
    assert!(mesh.link(0, 1).backlog() > 200_000);
}

#[test]
fn bulk_is_compressed_and_keeps_its_order() {
    let mut mesh = Mesh::star(2, rtt(60).jitter(ms(30)).loss(10), 1);
    let zeros: Message = std::iter::repeat_n(0, 1_000_000).collect();
    let messages: Vec<_> = [zeros].into_iter().chain((0..20).map(noise)).collect();
    (messages.iter()).for_each(|message| mesh.link(0, 1).send_bulk(Bulk::new(message)));
    let backlog = mesh.link(0, 1).backlog();
    mesh.run_until(ms(5000), |mesh| mesh.messages(1, 0).len() == messages.len());
    assert!(mesh.messages(1, 0) == messages && backlog < 10_000);
    assert_eq!(mesh.link(1, 0).bulk_received(), backlog as u64);
}

#[test]
fn a_message_too_long_for_the_ordinary_lane_goes_as_bulk() {
    let mut mesh = Mesh::star(2, rtt(20), 1);
    mesh.link(1, 0).message_limit = 2 << 20;
    mesh.link(0, 1).send(&noise(1 << 20));
    mesh.run_until(ms(3000), |mesh| !mesh.messages(1, 0).is_empty());
    assert!(mesh.messages(1, 0) == [noise(1 << 20)]);
}

struct ThroughServer(crate::transport::MemoryTransport);

impl Transport for ThroughServer {
    fn send(&mut self, to: Address, datagram: &[u8]) {
        self.0.send(to, datagram);
    }

    fn receive(&mut self, buffer: &mut [u8]) -> Result<Option<(Address, usize)>, crate::Error> {
        self.0.receive(buffer)
    }

    fn entry_points(&self) -> &[Address] {
        &[]
    }

    fn is_relayed(&self, _: Address) -> bool {
        true
    }
}

#[test]
fn relayed_links_together_stay_under_the_rate_that_a_server_takes() {
    let mut mesh = Mesh::new(8, rtt(40), 1);
    let transport = mesh.wires.listen();
    mesh.peers[0].address = transport.address();
    mesh.peers[0].net = Network::new(Box::new(ThroughServer(transport)), [0; 32]).unwrap();
    (1..8).for_each(|other| mesh.join(0, other));
    mesh.run(ms(1000));
    let bulk = Bulk::new(&noise(800_000));
    (1..4).for_each(|other| mesh.link(0, other).send_bulk(bulk.clone()));
    let cost = |mesh: &Mesh| mesh.bytes_sent(0) + 256 * mesh.peers[0].net.traffic().packets_sent;
    for _ in 0..9 {
        let before = cost(&mesh);
        mesh.run(ms(1000));
        assert!(cost(&mesh) - before < 600_000);
    }
    assert!((1..4).all(|other| mesh.messages(other, 0).len() == 1));
}

#[test]
fn bulk_goes_through_a_third_peer_without_crowding_out_statuses() {
    let mut mesh = Mesh::new(3, rtt(40), 1);
    mesh.set_cut(0, 1, true);
    [(0, 1), (0, 2), (1, 2)]
        .into_iter()
        .for_each(|(one, other)| mesh.join(one, other));
    mesh.run(ms(2000));
    mesh.take_worst_age(1, 0);
    let time = transfer(&mut mesh, &[1], &noise(1_000_000), ms(8000));
    println!("{time:.2?}");
    assert!(mesh.take_worst_age(1, 0) < ms(100));
}
