//! Replays of each format version, which every later build must still play.
//!
//! If one fails, users' replays fail too. Don't record it again: restore the old behaviour, or keep
//! it beside the new one under its `RULES_VERSION`, as docs/replays.md describes.

use std::fs;
use std::path::Path;

use serde_json::{Value, json};

use crate::process::{Ended, run};

fn run_golden(arguments: &str) -> Ended {
    run(
        &Path::new(env!("CARGO_MANIFEST_DIR")).join("tests/golden"),
        arguments,
    )
}

#[test]
fn each_games_golden_replay_leads_to_its_pinned_checksum() {
    for (game, first_tick, ticks, keyframes, checksum) in [
        ("tank", 111, 720, 0, "ac33433d8d8181a7"),
        ("snake", 0, 1500, 0, "3d99bd341980ed1c"),
        ("snakepit", 0, 900, 1, "6a8336dfc9cfd8f0"),
        ("danmaku", 0, 1800, 0, "5d83110566f06d90"),
        ("shooter", 0, 1900, 3, "1c37647a9716656d"),
        ("arpg", 0, 3600, 0, "7326037b81bcad0b"),
    ] {
        let verified =
            json!({"event": "verified", "ticks": ticks, "checksum": checksum, "complete": true});
        assert_eq!(
            run_golden(&format!("replay verify {game}.replay")).only("verified"),
            &verified
        );
        let info = run_golden(&format!("replay info {game}.replay"))
            .only("info")
            .clone();
        assert_eq!(
            (&info["first_tick"], &info["keyframes"]),
            (&json!(first_tick), &json!(keyframes))
        );
    }
}

#[test]
fn a_late_joiners_golden_replay_exports_a_guest_who_joins_drops_returns_and_leaves() {
    let folder = tempfile::tempdir().unwrap();
    fs::write(
        folder.path().join("tank.replay"),
        include_bytes!("../golden/tank.replay"),
    )
    .unwrap();
    run(folder.path(), "replay export tank.replay --out tank.json").only("exported");
    let exported: Value =
        serde_json::from_slice(&fs::read(folder.path().join("tank.json")).unwrap()).unwrap();
    let guest = |line: &Value| json!([line["tick"], line["players"][3]["away"]]);
    let story: Value = exported["roster"]
        .as_array()
        .unwrap()
        .iter()
        .map(guest)
        .collect();
    assert_eq!(
        story,
        json!([
            [111, null],
            [205, false],
            [289, true],
            [370, false],
            [484, null]
        ])
    );
    let has_input = |tick: usize| !exported["inputs"][tick - 111]["seats"][3].is_null();
    assert_eq!(
        [204, 205, 288, 289].map(has_input),
        [false, true, true, false]
    );
}

#[test]
fn a_golden_report_of_an_unknown_game_is_described_but_not_played() {
    let described = run_golden("replay info report.replay");
    let desync = described.only("desync");
    assert_eq!(
        json!([desync["tick"], desync["seats"], desync["fields"]]),
        json!([100, [1], [{"path": "coins", "ours": "101", "theirs": "100"}]])
    );
    run_golden("replay verify report.replay").assert_refused(1, "no game \"flaky\"");
}
