//! Each thing that can be wrong with a slice.

use samestep_core::{Tick, WideSeat};

use super::node::{Node, Packet, Seal, contact, true_row};
use crate::agreement::gate::{Rejection, admit};
use crate::agreement::statement::{Certificate, Goodbye, Keys, Signed};
use crate::agreement::{Epoch, Hash, PackedRows, Ranks, Slice, Urgency};

/// A slice that ends the first epoch of `count` members, as they really made it.
fn certified(count: usize) -> Slice {
    let mut nodes: Vec<Node> = (0..count).map(|index| Node::new(index, count)).collect();
    let first = nodes[0].call(Urgency::Change);
    Node::exchange(&mut nodes, 0, first);
    match nodes[0].help(&Node::new(0, count)) {
        Some(Packet::Commit(slice)) => slice,
        _ => panic!("no epoch came of it"),
    }
}

/// What the last of `count` members makes of the slice, when `signers` have signed it anew after
/// `change`.
fn verdict(
    count: usize,
    signers: &[usize],
    change: impl FnOnce(&mut Slice),
) -> Result<(), Rejection> {
    let mut slice = certified(count);
    let (next, parent) = (
        &mut slice.later[0].0,
        Node::new(0, count).log.last().epoch.clone(),
    );
    (next.epoch, next.unchanged) = (next.whole(&parent).unwrap(), Default::default());
    change(&mut slice);
    if let (false, [(next, certificate, _)]) = (signers.is_empty(), &mut slice.later[..]) {
        (certificate.vote.voters, certificate.vote.next) =
            (signers.iter().copied().collect(), Hash::of(&next.epoch));
        let sign = |&signer| Signed::new(certificate.vote, &Seal(signer)).signature;
        certificate.signatures = signers.iter().map(sign).collect();
    }
    let node = Node::new(count - 1, count);
    admit::<Seal>(
        &node.log,
        node.log.last().start(),
        Some(&node.sent()),
        &slice,
    )
    .map(drop)
}

fn epoch(slice: &mut Slice) -> &mut Epoch {
    &mut slice.later[0].0.epoch
}

fn certificate(slice: &mut Slice) -> &mut Certificate {
    &mut slice.later[0].1
}

#[test]
fn a_quorums_epoch_passes_and_a_minoritys_does_not() {
    let no_quorum = Err(Rejection::Invalid("an epoch without a quorum"));
    for (signers, expected) in [
        (&[][..], Ok(())),
        (&[1, 2, 3], Ok(())),
        (&[0, 2], Ok(())),
        (&[1, 2], no_quorum),
        (&[0], no_quorum),
    ] {
        assert_eq!(verdict(4, signers, |_| {}), expected, "{signers:?}");
    }
}

#[test]
fn only_a_signed_goodbye_of_one_who_has_not_voted_shrinks_the_quorum() {
    for (has_voted, signer, passes) in [(false, 0, true), (true, 0, false), (false, 1, false)] {
        let passed = verdict(4, &[1, 2], |slice| {
            let epoch_number = Default::default();
            let mut goodbye = Signed::new(
                Goodbye {
                    epoch_number,
                    has_voted,
                },
                &Seal(signer),
            );
            goodbye.signer = Seal(0).id();
            certificate(slice).goodbyes.push(goodbye).unwrap();
        });
        assert_eq!(passed.is_ok(), passes, "{has_voted} {signer}");
    }
}

#[test]
fn no_byte_of_a_certified_slice_can_be_changed() {
    let bytes = samestep_core::to_bytes(&certified(4));
    for index in 0..bytes.len() {
        let mut changed = bytes.clone();
        changed[index] ^= 1;
        if let Ok(changed) = samestep_core::from_bytes(&changed) {
            assert!(
                verdict(4, &[], |slice| *slice = changed).is_err(),
                "byte {index}"
            );
        }
    }
}

#[test]
fn even_a_quorum_cannot_sign_an_impossible_epoch() {
    let changes: [fn(&mut Epoch); 9] = [
        |epoch| epoch.number.0 += 1,
        |epoch| epoch.parent.0 ^= 1,
        |epoch| epoch.terms.0[0] ^= 1,
        |epoch| epoch.round += 1,
        |epoch| epoch.base += 1,
        |epoch| epoch.members.clear(),
        |epoch| epoch.members[1] = contact(7),
        |epoch| epoch.unheard[0] = Ranks::only(7),
        |epoch| {
            epoch.seats[WideSeat::new(2).unwrap()]
                .as_mut()
                .unwrap()
                .first_input = Tick(900)
        },
    ];
    for (index, change) in changes.into_iter().enumerate() {
        let found = verdict(4, &[0, 1, 2], |slice| change(epoch(slice)));
        assert_eq!(
            found,
            Err(Rejection::Invalid("an impossible epoch")),
            "{index}"
        );
    }
}

#[test]
fn a_split_takes_along_only_those_who_signed_it() {
    let split = |signers| {
        verdict(4, signers, |slice| {
            epoch(slice).branch = 1;
            (0..2)
                .for_each(|gone| epoch(slice).remove(&contact(gone), true, Seal(2).id(), Tick(3)));
        })
    };
    assert_eq!(split(&[2, 3]), Ok(()));
    assert_eq!(
        split(&[2]),
        Err(Rejection::Invalid("a split that its members didn't sign"))
    );
}

#[test]
fn the_host_of_two_cannot_change_or_add_to_the_others_inputs() {
    for (ticks, changed, passes) in [
        (4, None, true),
        (5, None, false),
        (4, Some(1), false),
        (4, Some(0), true),
    ] {
        let found = verdict(2, &[0], |slice| {
            let mut span = Node::new(0, 2).log.last().ticks.fork(Tick(0)).unwrap();
            for mut row in (0..ticks).map(true_row) {
                changed
                    .into_iter()
                    .for_each(|seat| row[WideSeat::new(seat).unwrap()][0] ^= 1);
                span.push(&row, Default::default());
            }
            slice.first.rows = PackedRows::new(
                span.layout,
                span.entries(Tick(0), Tick(9)).map(|(row, _)| row),
            );
            let epoch = epoch(slice);
            (epoch.parent_end, epoch.base, epoch.inputs) =
                (span.end(), span.end(), span.last_mark().inputs);
        });
        let expected = if passes {
            Ok(())
        } else {
            Err(Rejection::Forged(Ranks::only(0)))
        };
        assert_eq!(found, expected, "{ticks} {changed:?}");
    }
}
