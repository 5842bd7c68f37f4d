//! `--save`, `--resume` and `--at`.

use std::fs;
use std::path::Path;

use serde_json::{Value, json};

use crate::process::{Party, Process, peer_options, run};

/// The checksum of the state on `tick` of a replay.
fn checksum_at(folder: &Path, file: &str, tick: u32) -> Value {
    let arguments = format!("replay export {file} --from {tick} --to {tick} --out state.json");
    run(folder, &arguments).only("exported");
    let export: Value =
        serde_json::from_slice(&fs::read(folder.join("state.json")).unwrap()).unwrap();
    fs::remove_file(folder.join("state.json")).unwrap();
    let checksum = &export["info"]["checksum"];
    assert!(checksum.is_string(), "{export}");
    checksum.clone()
}

#[test]
fn a_match_that_was_saved_offline_goes_on_from_its_tick() {
    let folder = tempfile::tempdir().unwrap();
    let run = |arguments| run(folder.path(), arguments);
    let first = run("play tank --headless --seed 3 --ticks 300 --save a/tank.save");
    assert_eq!(first.only("saved")["tick"], 300);
    assert_eq!(
        run("replay info a/tank.save").only("info")["saved_match"],
        true
    );

    let second = run(
        "play tank --headless --resume a/tank.save --ticks 500 --save a/tank.save --record b.replay",
    );
    assert_eq!(second.only("finished")["ticks"], 500);
    assert_eq!(second.only("saved")["tick"], 500);
    assert_eq!(
        checksum_at(folder.path(), "b.replay", 300),
        first.only("finished")["checksum"]
    );
    assert_eq!(
        run("replay verify b.replay").only("verified")["checksum"],
        second.only("finished")["checksum"]
    );
    assert_eq!(fs::read_dir(folder.path().join("a")).unwrap().count(), 1);
}

#[test]
fn any_tick_of_a_released_replay_can_be_resumed() {
    let folder = tempfile::tempdir().unwrap();
    fs::write(
        folder.path().join("old.replay"),
        include_bytes!("../golden/tank.replay"),
    )
    .unwrap();
    let resumed = run(
        folder.path(),
        "play tank --headless --resume old.replay --at 123 --ticks 200 --record new.replay",
    );
    assert_eq!(resumed.only("finished")["ticks"], 200);
    assert_eq!(
        checksum_at(folder.path(), "new.replay", 123),
        checksum_at(folder.path(), "old.replay", 123)
    );
}

#[test]
fn what_cannot_be_saved_or_resumed_is_refused_before_anything_is_lost() {
    let folder = tempfile::tempdir().unwrap();
    let run = |arguments| run(folder.path(), arguments);
    run("play tank --headless --ticks 60 --save tank.save --record tank.replay").only("saved");
    fs::write(folder.path().join("notes.txt"), "milk").unwrap();
    let recording = fs::read(folder.path().join("tank.replay")).unwrap();
    for (arguments, status, cause) in [
        (
            "play tank --headless --ticks 9 --save notes.txt",
            2,
            "would be lost",
        ),
        (
            "play tank --headless --ticks 9 --save tank.replay",
            2,
            "would be lost",
        ),
        (
            "play tank --headless --resume missing.save",
            1,
            "missing.save",
        ),
        ("play tank --headless --resume notes.txt", 1, "notes.txt"),
        ("play snake --headless --resume tank.save", 1, "tank"),
        (
            "play tank --headless --resume tank.replay --at 61",
            2,
            "0 to 60",
        ),
        (
            "play tank --headless --resume tank.save --ticks 60",
            2,
            "61",
        ),
    ] {
        run(arguments).assert_refused(status, cause);
    }
    assert_eq!(fs::read(folder.path().join("notes.txt")).unwrap(), b"milk");
    assert_eq!(
        fs::read(folder.path().join("tank.replay")).unwrap(),
        recording
    );
}

/// A player who is ready, and has a seat before the next one comes.
fn seated(party: &Party, name: &str) -> Process {
    let mut player = party.join(name, "--console");
    player.wait_for_players(|event| {
        (event["players"].as_array().unwrap().iter()).any(|it| it["you"] == true)
    });
    player.type_line("/ready");
    player
}

#[test]
fn another_player_hosts_the_saved_match_and_each_gets_their_own_seat() {
    let (mut party, mut host) = Party::host("udp", "tank --players 3 --ticks 120");
    let mut second = seated(&party, "second");
    let mut third = party.join("third", "--save match.save");
    let seat = |process: &mut Process| process.wait_for("event", "started")["seat"].clone();
    let seats = [&mut host, &mut second, &mut third].map(seat);
    assert_eq!(seats, [0, 1, 2].map(|seat| json!(seat)));
    let saved = party.finish([host, second, third]);

    let arguments = format!(
        "host tank --resume match.save --ticks 240 --listen udp://127.0.0.1:0 {}",
        peer_options("third")
    );
    let mut third = Process::start(party.folder.path(), &arguments);
    party.url = third.wait_for("event", "listening")["url"]
        .as_str()
        .unwrap()
        .to_owned();
    let mut second = seated(&party, "second");
    let mut first = party.join("host", "");
    assert_eq!([&mut first, &mut second, &mut third].map(seat), seats);
    let resumed = party.finish([first, second, third]);
    assert_eq!(resumed[0].only("finished")["ticks"], 240);
    assert_eq!(
        checksum_at(party.folder.path(), "host-2.replay", 120),
        saved[0].only("finished")["checksum"]
    );
}
