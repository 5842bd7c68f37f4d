use super::*;

/// Sends the numbers below 10,000, one a millisecond, and returns them with their trip times.
fn arrivals(conditions: Conditions) -> Vec<(u32, u32)> {
    let network = MemoryNetwork::new(conditions, 1);
    let (mut sender, mut receiver) = (network.listen(), network.listen());
    let (mut arrivals, mut buffer) = (Vec::new(), [0; 4]);
    for ms in 0..11_000u32 {
        network.set_time(Duration::from_millis(ms.into()));
        if ms < 10_000 {
            sender.send(receiver.address(), &ms.to_le_bytes());
        }
        while receiver.receive(&mut buffer).unwrap().is_some() {
            let sent = u32::from_le_bytes(buffer);
            arrivals.push((sent, ms - sent));
        }
    }
    arrivals
}

#[test]
fn a_datagram_takes_half_the_round_trip() {
    let arrivals = arrivals(Conditions::default().rtt(Duration::from_millis(100)));
    assert!(
        arrivals
            .into_iter()
            .eq((0..10_000).map(|number| (number, 50)))
    );
}

#[test]
fn jitter_reorders_within_its_bound() {
    let arrivals = arrivals(Conditions::default().jitter(Duration::from_millis(20)));
    assert_eq!(arrivals.len(), 10_000);
    assert!(!arrivals.is_sorted());
    assert_eq!(arrivals.iter().map(|&(_, trip)| trip).max(), Some(20));
}

#[test]
fn loss_and_duplication_happen_at_their_rates() {
    assert!((7_800..8_200).contains(&arrivals(Conditions::default().loss(20)).len()));
    assert!((10_800..11_200).contains(&arrivals(Conditions::default().duplication(10)).len()));
}

/// The milliseconds at which datagrams reach `receiver` during a second.
fn arrival_times(network: &MemoryNetwork, receivers: &mut [MemoryTransport]) -> Vec<u64> {
    let mut times = Vec::new();
    for ms in 0..1000 {
        network.set_time(Duration::from_millis(ms));
        for receiver in &mut *receivers {
            while receiver.receive(&mut [0; 4]).unwrap().is_some() {
                times.push(ms);
            }
        }
    }
    times
}

/// With its headers, this takes 10 ms on the narrow line, whose buffer holds three.
const DATAGRAM: [u8; 972] = [0; 972];

fn narrow() -> Conditions {
    Conditions::default().bandwidth(800_000).buffer(3000)
}

#[test]
fn each_pair_has_its_own_line_and_a_full_buffer_drops_the_newest() {
    let network = MemoryNetwork::new(narrow(), 1);
    let (mut sender, mut receivers) = (network.listen(), [network.listen(), network.listen()]);
    (0..10).for_each(|turn| sender.send(receivers[turn % 2].address(), &DATAGRAM));
    assert_eq!(
        arrival_times(&network, &mut receivers),
        [10, 10, 20, 20, 30, 30]
    );
}

#[test]
fn an_uplink_is_shared_by_all_that_a_peer_sends() {
    let network = MemoryNetwork::new(Conditions::default().rtt(Duration::from_millis(100)), 1);
    let (mut sender, mut receivers) = (network.listen(), [network.listen(), network.listen()]);
    network.set_uplink(sender.address(), narrow());
    (0..10).for_each(|turn| sender.send(receivers[turn % 2].address(), &DATAGRAM));
    assert_eq!(arrival_times(&network, &mut receivers), [60, 70, 80]);
}

#[test]
fn a_downlink_is_shared_by_all_senders_in_the_order_of_arrival() {
    let network = MemoryNetwork::new(Conditions::default(), 1);
    let (mut far, mut near, receiver) = (network.listen(), network.listen(), network.listen());
    network.set_downlink(receiver.address(), narrow());
    network.set_uplink(
        far.address(),
        Conditions::default().rtt(Duration::from_millis(30)),
    );
    far.send(receiver.address(), &DATAGRAM);
    (0..5).for_each(|_| near.send(receiver.address(), &DATAGRAM));
    assert_eq!(arrival_times(&network, &mut [receiver]), [10, 20, 30, 40]);
}

#[test]
fn a_moved_endpoint_sends_and_receives_only_at_its_new_address() {
    let network = MemoryNetwork::new(Conditions::default(), 1);
    let (mut mover, mut other) = (network.listen(), network.listen());
    let old = mover.address();
    let new = network.move_endpoint(old);
    assert!(new != old && mover.address() == new);
    other.send(old, &[1]);
    other.send(new, &[2, 2]);
    mover.send(other.address(), &[3]);
    assert_eq!(
        mover.receive(&mut [0; 4]).unwrap(),
        Some((other.address(), 2))
    );
    assert_eq!(mover.receive(&mut [0; 4]).unwrap(), None);
    assert_eq!(other.receive(&mut [0; 4]).unwrap(), Some((new, 1)));
}
