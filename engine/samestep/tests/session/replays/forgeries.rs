//! Files whose checks are right and whose contents are not.

use std::sync::LazyLock;
use std::time::Duration;

use proptest::prelude::*;
use proptest::sample::Index;
use samestep::replay::{Playback, Replay, ReplayError};
use samestep::{Options, Seat, Tick};

use super::chunks::{Chunk, HEADER, KEYFRAME, OUTCOME, TICKS, position, seal, split};
use super::{play_alone, wander};
use crate::table::room;
use crate::tally::Tally;

static GENUINE: LazyLock<Vec<Chunk>> = LazyLock::new(|| {
    split(&play_alone(
        room(1, 1300),
        Options::new().keyframes(),
        wander,
    ))
});

/// In the header: after the id "tally" and its length.
const RULES_VERSION: usize = 6;
const TICK_LIMIT: usize = RULES_VERSION + 4 + 8 + 4 + 1;

fn forge(edit: impl FnOnce(&mut Vec<Chunk>)) -> Result<Replay, ReplayError> {
    let mut chunks = GENUINE.clone();
    edit(&mut chunks);
    Replay::from_bytes(seal(&chunks))
}

#[track_caller]
fn assert_refused(opened: Result<Replay, ReplayError>, cause: &str) {
    let message = opened
        .and_then(|replay| replay.verify::<Tally>())
        .unwrap_err()
        .to_string();
    assert!(message.contains(cause), "{message}");
}

#[test]
fn chunks_of_unknown_kinds_are_skipped() {
    let genuine = forge(|_| {}).unwrap();
    let extended = forge(|chunks| {
        *chunks = chunks
            .drain(..)
            .flat_map(|chunk| [chunk, (200, vec![1, 2, 3])])
            .collect();
    });
    let extended = extended.unwrap();
    assert_eq!(extended.info(), genuine.info());
    assert_eq!(
        extended.verify::<Tally>().unwrap(),
        genuine.verify::<Tally>().unwrap()
    );
    Playback::<Tally>::new(&extended)
        .unwrap()
        .seek(Tick(1250))
        .unwrap();
}

#[test]
fn a_file_that_cannot_be_played_names_the_cause() {
    let from = |bytes: &[u8]| Replay::from_bytes(bytes.to_vec());
    assert_refused(from(b""), "is empty");
    assert_refused(from(b"GIF89a and so on"), "not a samestep replay");
    assert_refused(from(b"SSREPLAY\x03\x00"), "format version 3");
    assert_refused(
        forge(|chunks| chunks[0].1[RULES_VERSION] = 9),
        "tally (rules version 9",
    );
    assert_refused(forge(|chunks| chunks[0].1[1] = b'r'), "is of rally");
    assert_refused(
        forge(|chunks| chunks[0].1[TICK_LIMIT - 5] = 240),
        "tick rate",
    );
}

#[test]
fn limits_refuse_a_file_before_anything_is_simulated() {
    let limit = |ticks: u32| {
        forge(|chunks| chunks[0].1[TICK_LIMIT..][..4].copy_from_slice(&ticks.to_le_bytes()))
    };
    assert_refused(limit((1 << 23) + 1), "passes a limit");
    assert_refused(limit(1299), "pass the tick limit");
    // Each pair of bytes is a block of 32 idle ticks.
    let endless = forge(|chunks| {
        chunks[0].1[TICK_LIMIT..][..4].copy_from_slice(&(1u32 << 23).to_le_bytes());
        chunks[2].1.extend([32, 0].repeat(128));
    });
    assert_refused(endless, "malformed or pass");

    let huge = tempfile::NamedTempFile::new().unwrap();
    std::fs::write(&huge, seal(&GENUINE)).unwrap();
    huge.as_file().set_len((1 << 30) + 1).unwrap();
    assert_refused(Replay::open(&huge), "1024 MiB");
}

#[test]
fn verifying_catches_a_forged_keyframe_input_or_outcome() {
    let altered = |kind, number, byte: usize| {
        forge(|chunks| {
            let index = position(chunks, kind, number);
            chunks[index].1[byte] ^= 1;
        })
    };
    assert_refused(altered(KEYFRAME, 1, 0), "out of place");
    assert_refused(altered(KEYFRAME, 1, 4), "by tick 1200");
    assert_refused(altered(KEYFRAME, 1, 40), "by tick 1200");
    assert_refused(altered(TICKS, 2, 14), "by tick 90");
    assert_refused(altered(OUTCOME, 0, 13), "by tick 1300");
}

#[test]
fn what_comes_before_a_fault_can_still_be_watched() {
    let replay = forge(|chunks| {
        chunks.retain(|(kind, _)| *kind != KEYFRAME);
        let index = position(chunks, TICKS, 23);
        chunks[index].1[0] ^= 1;
    });
    let mut playback = Playback::<Tally>::new(&replay.unwrap()).unwrap();
    assert!(matches!(
        playback.seek(Tick(1000)),
        Err(ReplayError::Mismatch(Tick(720)))
    ));
    playback.seek(Tick(700)).unwrap();
    assert_eq!(playback.view().tick(), Tick(700));
}

#[derive(Clone, Debug)]
enum Edit {
    Write(Index, Vec<u8>),
    Truncate(Index),
    Replace(u8, Vec<u8>),
    Rename(u8),
    CopyTo(Index),
    Remove,
}

fn edit() -> impl Strategy<Value = Edit> {
    let bytes = |most| {
        prop::collection::vec(
            prop_oneof![Just(0), Just(1), Just(255), any::<u8>()],
            1..most,
        )
    };
    prop_oneof![
        4 => (any::<Index>(), bytes(5)).prop_map(|(at, bytes)| Edit::Write(at, bytes)),
        1 => any::<Index>().prop_map(Edit::Truncate),
        1 => (0..8u8, bytes(80)).prop_map(|(kind, body)| Edit::Replace(kind, body)),
        1 => (0..8u8).prop_map(Edit::Rename),
        1 => any::<Index>().prop_map(Edit::CopyTo),
        1 => Just(Edit::Remove),
    ]
}

/// Chooses by kind first, since most chunks are ticks.
fn apply(chunks: &mut Vec<Chunk>, (kind, which, edit): (u8, Index, Edit)) {
    let count = chunks.iter().filter(|chunk| chunk.0 == kind).count();
    if count == 0 {
        return;
    }
    let index = position(chunks, kind, which.index(count));
    let body = &mut chunks[index].1;
    match edit {
        Edit::Write(at, bytes) => {
            let at = at.index(body.len() + 1);
            body[at..]
                .iter_mut()
                .zip(bytes)
                .for_each(|(byte, new)| *byte = new);
        }
        Edit::Truncate(at) => body.truncate(at.index(body.len() + 1)),
        Edit::Replace(kind, body) => chunks[index] = (kind, body),
        Edit::Rename(kind) => chunks[index].0 = kind,
        Edit::CopyTo(at) => chunks.insert(at.index(chunks.len() + 1), chunks[index].clone()),
        Edit::Remove => drop(chunks.remove(index)),
    }
}

proptest! {
    #![proptest_config(ProptestConfig::with_cases(2000))]

    #[test]
    fn hostile_contents_never_panic(
        edits in prop::collection::vec((HEADER..=KEYFRAME, any::<Index>(), edit()), 1..4),
        seeks in prop::array::uniform3(0..1400u32),
    ) {
        let Ok(replay) = forge(|chunks| edits.into_iter().for_each(|edit| apply(chunks, edit))) else {
            return Ok(());
        };
        if let Ok(verified) = replay.verify::<Tally>() {
            prop_assert_eq!(verified.ticks, replay.info().last_tick);
        }
        let _ = replay.diff::<Tally>(&forge(|_| {}).unwrap());
        let _ = replay.export::<Tally>(Tick(seeks[0])..Tick(seeks[1]), drop);
        let Ok(mut playback) = Playback::<Tally>::new(&replay) else {
            return Ok(());
        };
        for (tick, seconds) in seeks.into_iter().zip(0..) {
            let _ = playback.seek(Tick(tick));
            let _ = playback.update(Duration::from_secs(seconds));
        }
        if let Ok(mut session) = playback.take_over(Seat::new(0).unwrap(), Options::new()) {
            for seconds in 0..3 {
                let _ = session.update(Duration::from_secs(seconds), |_| 1);
            }
        }
    }
}
