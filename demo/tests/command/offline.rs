//! The commands that need no other process.

use std::fs;

use serde_json::json;

use crate::process::run;

#[test]
fn a_headless_match_is_recorded_described_and_verified() {
    let folder = tempfile::tempdir().unwrap();
    let run = |arguments| run(folder.path(), arguments);
    let played = run("play tank --headless --seed 3 --ticks 900 --name Zoë --record a/b.replay");
    let checksum = &played.only("finished")["checksum"];
    let verified =
        json!({"event": "verified", "ticks": 900, "checksum": checksum, "complete": true});
    assert_eq!(run("replay verify a/b.replay").only("verified"), &verified);
    let info = run("replay info a/b.replay").only("info").clone();
    assert_eq!(
        (&info["game"], &info["seed"], &info["players"][0]["name"]),
        (&json!("tank"), &json!(3), &json!("Zoë"))
    );

    let first = fs::read(folder.path().join("a/b.replay")).unwrap();
    run("play tank --headless --seed 4 --ticks 60 --record a/b.replay").only("finished");
    assert_eq!(fs::read(folder.path().join("a/b.replay")).unwrap(), first);
    assert_eq!(
        run("replay verify a/b-2.replay").only("verified")["ticks"],
        60
    );

    fs::write(folder.path().join("cut.replay"), &first[..first.len() / 2]).unwrap();
    assert_eq!(
        run("replay verify cut.replay").only("verified")["complete"],
        false
    );
    run("replay verify missing.replay").assert_refused(1, "missing.replay");
}

#[test]
fn a_recording_that_cannot_be_written_does_not_stop_the_match() {
    let folder = tempfile::tempdir().unwrap();
    let played = run(folder.path(), "play tank --headless --ticks 60 --record .");
    played.assert_refused(1, "can't write .");
    assert_eq!(played.all("finished")[0]["ticks"], 60);
    assert!(
        played.stderr.contains("without a recording"),
        "{}",
        played.stderr
    );
}

#[test]
fn a_seed_gives_the_same_simulation_every_time() {
    let folder = tempfile::tempdir().unwrap();
    let simulate = |seed| {
        let arguments = format!(
            "simulate tank --chaos --matches 3 --ticks 600 --rtt 100 --jitter 20 --loss 5 --seed {seed}"
        );
        run(folder.path(), &arguments).only("simulated").clone()
    };
    assert_eq!(simulate(1), simulate(1));
    assert_eq!(simulate(1).get("longest_command_ms"), Some(&json!(null)));
    assert_ne!(simulate(1)["checksum"], simulate(2)["checksum"]);
}

#[test]
fn a_planted_desync_is_named_by_tick_seat_and_field_and_repaired() {
    let folder = tempfile::tempdir().unwrap();
    for mode in ["rollback", "lockstep"] {
        let arguments = format!(
            "simulate tank --players 3 --ticks 600 --rtt 100 --seed 9 --fault desync:2@200 --netcode {mode}"
        );
        let ended = run(folder.path(), &arguments);
        let desync = ended.only("desync");
        assert_eq!(
            (&desync["tick"], &desync["seats"]),
            (&json!(200), &json!([2]))
        );
        let field = &desync["fields"][0];
        assert!(
            field["path"].is_string() && field["ours"] != field["theirs"],
            "{desync}"
        );
        assert_eq!(ended.only("simulated")["failed_seeds"], json!([]));
    }
}
