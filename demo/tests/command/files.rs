//! Files that can't be written or were cut off, numbers that JSON readers round, and options that do nothing.

use std::fs;

use serde_json::{Value, json};

use crate::process::{Party, run};

const RECORD: &str =
    "play tank --headless --ticks 600 --seed 18446744073709551615 --record a.replay";

#[test]
fn a_recording_that_ends_in_zeros_plays_up_to_them_and_says_so() {
    let folder = tempfile::tempdir().unwrap();
    run(folder.path(), RECORD).only("finished");
    let whole = fs::read(folder.path().join("a.replay")).unwrap();
    for (lost, zeros) in [(16, 16), (300, 4096), (0, 16)] {
        let damaged = [&whole[..whole.len() - lost], &vec![0; zeros]].concat();
        fs::write(folder.path().join("b.replay"), damaged).unwrap();
        let ended = run(folder.path(), "replay verify b.replay");
        let verified = ended.only("verified");
        assert!(
            ended.stderr.contains("damaged at its end") && verified["ticks"].as_u64() > Some(300)
        );
        assert_eq!(verified["complete"], lost == 0);
    }
}

/// Counts the integers that a double would round. Each must have its text beside it.
fn count_exact_texts(value: &Value) -> usize {
    let beside = |(key, inner): (&String, &Value)| {
        let is_large = inner.as_u64().is_some_and(|number| number >= 1 << 53);
        assert!(
            !is_large || value[format!("{key}_text")].as_str() == Some(&inner.to_string()),
            "{key}"
        );
        usize::from(is_large) + count_exact_texts(inner)
    };
    value.as_object().into_iter().flatten().map(beside).sum()
}

#[test]
fn large_integers_come_as_text_too() {
    let folder = tempfile::tempdir().unwrap();
    run(folder.path(), RECORD).only("finished");
    assert_eq!(
        count_exact_texts(run(folder.path(), "replay info a.replay").only("info")),
        1
    );
    run(folder.path(), "replay export a.replay --out a.json").only("exported");
    let export = serde_json::from_slice(&fs::read(folder.path().join("a.json")).unwrap()).unwrap();
    assert!(count_exact_texts(&export) >= 2);
}

#[test]
#[cfg(target_os = "linux")]
fn output_that_cannot_be_written_is_an_error() {
    let folder = tempfile::tempdir().unwrap();
    let ended = run(folder.path(), &RECORD.replace("a.replay", "/dev/full"));
    ended.assert_refused(1, "can't write /dev/full: No space");
    assert_eq!(ended.all("finished").len(), 1);

    run(folder.path(), RECORD).only("finished");
    let full = fs::File::create("/dev/full").unwrap();
    let ended = crate::process::command(folder.path(), "replay info a.replay")
        .stdout(full)
        .output()
        .unwrap();
    assert_eq!(ended.status.code(), Some(1));
    assert!(
        String::from_utf8(ended.stderr)
            .unwrap()
            .contains("No space")
    );
}

#[test]
fn options_that_do_nothing_are_taken_with_a_warning() {
    let (party, host) = Party::host("udp", "tank --ticks 30");
    let guest = party.join("guest", "--password sesame --relay-only").end();
    assert_eq!(guest.only("finished")["scored_seats"], json!([0, 1]));
    let alone = run(
        party.folder.path(),
        "play tank --headless --ticks 9 --ice nonsense --keyframes",
    );
    alone.only("finished");
    let warnings = guest.stderr + &alone.stderr;
    for part in [
        "NO PASSWORD",
        "--relay-only does",
        "--ice does",
        "--keyframes does",
    ] {
        assert!(warnings.contains(part), "{warnings}");
    }
    assert_eq!(host.end().stderr, "");
}
