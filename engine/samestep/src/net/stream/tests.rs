use proptest::prelude::*;
use samestep_core::Rng;

use super::*;

const RESEND: Resend = Resend {
    copies: MAX_EAGER_COPIES,
    is_fed: false,
    timeout: Duration::from_millis(80),
    is_eager: true,
};

#[test]
fn messages_arrive_whole_and_in_order_through_loss_and_reordering() {
    let mut rng = Rng::new(3);
    let messages: Vec<Vec<u8>> = [0, 1, 996, 997, 200_000, 5]
        .map(|length| (0..length).map(|_| rng.next_u32() as u8).collect())
        .into();
    let mut ends = [Stream::default(), Stream::default()];
    messages.iter().for_each(|message| ends[0].push(message));
    let (mut under_way, mut arrived) = (Vec::new(), Vec::new());
    for ms in 0..5_000 {
        for (side, end) in ends.iter_mut().enumerate() {
            let mut packet = Vec::new();
            let wrote = end.write(&mut packet, 1100, Duration::from_millis(ms), RESEND);
            if wrote && rng.chance(2, 3) {
                under_way.push((ms + u64::from(rng.below(60)), 1 - side, packet));
            }
        }
        for (_, side, packet) in under_way.extract_if(.., |(due, ..)| *due <= ms) {
            ends[side].read(&mut &packet[..]).unwrap();
        }
        arrived.extend(ends[1].pop(200_000).unwrap());
    }
    assert_eq!(arrived, messages);
    assert_eq!(ends[0].backlog(), 0);
}

#[test]
fn a_stated_length_above_the_limit_is_refused_before_the_bytes_come() {
    let mut stream = Stream {
        received: u32::MAX.to_le_bytes().into(),
        ..Stream::default()
    };
    assert_eq!(stream.pop(1 << 20), Err(Violation::TooLong));
}

/// Numbers close to the edges of the windows, where a wrong comparison shows, and any others.
fn index() -> impl Strategy<Value = u32> {
    let edge = MAX_UNREAD as u32;
    prop_oneof![
        0..8u32,
        60..68u32,
        edge - 3..edge + 3,
        0..100_000u32,
        Just(u32::MAX)
    ]
}

proptest! {
    #![proptest_config(ProptestConfig {
        rng_seed: proptest::test_runner::RngSeed::Fixed(1),
        failure_persistence: None,
        ..ProptestConfig::default()
    })]

    #[test]
    fn a_receiver_holds_the_first_copy_of_each_segment_in_its_window_and_no_other(
        segments in prop::collection::vec((index(), 1..=SEGMENT_BYTES + 1), 0..40),
    ) {
        let (mut stream, mut held) = (Stream::default(), std::collections::BTreeMap::new());
        for (index, length) in segments {
            let mut packet = samestep_core::to_bytes(&((0u32, 0u64, 1u8), (index, length as u16)));
            packet.resize(packet.len() + length, 0);
            let is_well_formed = length <= SEGMENT_BYTES;
            prop_assert_eq!(stream.read(&mut &packet[..]).is_some(), is_well_formed);
            if is_well_formed && (index as usize) < MAX_UNREAD {
                held.entry(index).or_insert(length);
            }
            prop_assert_eq!(stream.segments.held_bytes(), held.values().sum::<usize>());
            let first_missing = (0..).find(|index| !held.contains_key(index));
            prop_assert_eq!(Some(stream.segments.first_missing()), first_missing);
        }
    }

    #[test]
    fn an_acknowledgement_settles_just_the_sent_segments_that_it_names(
        sent in 0..80u32,
        first_missing in index(),
        arrived in any::<u64>(),
    ) {
        let mut stream = Stream::default();
        stream.push(&[7; 100 * SEGMENT_BYTES]);
        let write = |stream: &mut Stream, ms| {
            let mut packet = Vec::new();
            let wrote = stream.write(&mut packet, 1100, Duration::from_millis(ms), RESEND);
            wrote.then(|| u32::decode(&mut &packet[ACK_BYTES..]).unwrap())
        };
        let sent = (0..sent).filter_map(|_| write(&mut stream, 0)).count() as u32;
        prop_assert!(sent as usize <= WINDOW);
        let ack = samestep_core::to_bytes(&(first_missing, arrived, 0u8));
        prop_assert!(stream.read(&mut &ack[..]).is_some());
        let is_named = |index: u32| index < first_missing || arrived >> (index - first_missing) & 1 == 1;
        let again: Vec<_> = std::iter::from_fn(|| write(&mut stream, 1000)).collect();
        for index in 0..WINDOW as u32 {
            prop_assert_eq!(again.contains(&index), index >= sent || !is_named(index));
        }
    }
}
