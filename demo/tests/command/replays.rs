//! Comparing and exporting replays.

use std::fs;
use std::path::Path;

use serde_json::{Value, json};
use tempfile::TempDir;

use crate::process::run;

/// A folder with `a.replay`, 700 ticks of tank war.
fn recorded() -> TempDir {
    let folder = tempfile::tempdir().unwrap();
    record(folder.path(), "a", "tank --seed 3 --ticks 700");
    folder
}

fn record(folder: &Path, name: &str, options: &str) {
    let arguments = format!("play {options} --bots 1 --headless --record {name}.replay");
    run(folder, &arguments).only("finished");
}

fn names(folder: &TempDir) -> Vec<String> {
    let name =
        |entry: std::io::Result<fs::DirEntry>| entry.unwrap().file_name().into_string().unwrap();
    let mut names: Vec<String> = fs::read_dir(folder).unwrap().map(name).collect();
    names.sort();
    names
}

#[test]
fn diff_succeeds_on_the_same_match_and_otherwise_names_what_differs() {
    let folder = recorded();
    let against = |name, options| {
        record(folder.path(), name, options);
        run(
            folder.path(),
            &format!("replay diff a.replay {name}.replay"),
        )
    };
    let same = against("same", "tank --seed 3 --ticks 700 --keyframes");
    assert_eq!(same.only("diff")["equal"], true);
    assert_eq!(
        run(folder.path(), "replay info same.replay").only("info")["keyframes"],
        1
    );
    for (kind, options) in [
        ("game", "snake --seed 3 --ticks 60"),
        ("seed", "tank --seed 4 --ticks 700"),
        ("roster", "tank --seed 3 --ticks 700 --pick heavy"),
        ("end", "tank --seed 3 --ticks 100"),
    ] {
        let ended = against(kind, options);
        ended.assert_refused(1, "differ");
        assert_eq!(ended.all("diff")[0]["kind"], kind);
    }
    run(folder.path(), "replay diff a.replay missing.replay").assert_refused(1, "missing.replay");
}

#[test]
#[cfg(target_os = "linux")]
fn without_a_display_the_viewer_points_to_the_export() {
    run(recorded().path(), "replay play a.replay").assert_refused(1, "replay export");
}

#[test]
fn a_json_export_holds_the_chosen_ticks() {
    let folder = recorded();
    let export = |name: &str, options: &str| -> Value {
        run(
            folder.path(),
            &format!("replay export a.replay --out {name} {options}"),
        )
        .only("exported");
        serde_json::from_slice(&fs::read(folder.path().join(name)).unwrap()).unwrap()
    };
    let (whole, part) = (
        export("whole.JSON", ""),
        export("new/part.json", "--from 95 --to 130"),
    );
    let verified = run(folder.path(), "replay verify a.replay");
    assert_eq!(
        whole["info"]["checksum"],
        verified.only("verified")["checksum"]
    );
    let inputs = whole["inputs"].as_array().unwrap();
    assert_eq!((inputs.len(), &inputs[699]["tick"]), (700, &json!(699)));
    assert!(
        inputs
            .iter()
            .any(|line| line["seats"][1] != inputs[0]["seats"][1])
    );
    assert_eq!(part["inputs"].as_array().unwrap()[..], inputs[95..130]);
    assert_eq!(
        (
            &part["roster"][0]["tick"],
            &part["roster"][0]["players"][1]["bot"]
        ),
        (&json!(95), &json!(true))
    );
    assert_eq!(part["setup"], whole["setup"]);
    assert_ne!(part["final_state"], whole["final_state"]);
}

#[test]
fn the_extension_chooses_between_an_animation_and_a_still() {
    let folder = recorded();
    for (name, magic) in [("a.GIF", &b"GIF89a"[..]), ("a.png", b"\x89PNG")] {
        run(
            folder.path(),
            &format!("replay export a.replay --out {name} --from 300 --to 310"),
        )
        .only("exported");
        assert!(
            fs::read(folder.path().join(name))
                .unwrap()
                .starts_with(magic)
        );
    }
}

#[test]
fn a_refused_export_names_the_cause_and_leaves_the_folder_as_it_was() {
    let folder = recorded();
    let export = |options| run(folder.path(), &format!("replay export a.replay {options}"));
    let kept = folder.path().join("kept.json");
    fs::write(&kept, "mine").unwrap();
    let before = names(&folder);
    export("--out a.txt").assert_refused(2, ".json");
    export("--out a.json --to 701").assert_refused(2, "ticks 0 to 700");
    export("--out a.json --from 9 --to 8").assert_refused(2, "--from 9 comes after --to 8");
    export("--out kept.json").assert_refused(1, "--force");
    export("--out kept.json/a.json").assert_refused(1, "can't write");
    assert_eq!(
        (names(&folder), fs::read(&kept).unwrap()),
        (before.clone(), b"mine".to_vec())
    );
    export("--out kept.json --force").only("exported");
    assert_eq!(
        (names(&folder), fs::read(&kept).unwrap()[0]),
        (before, b'{')
    );
}

#[test]
fn ten_minutes_of_two_player_tank_war_take_under_100_kb() {
    let folder = tempfile::tempdir().unwrap();
    record(
        folder.path(),
        "long",
        "tank --seed 1 --ticks 36000 --set seconds=600",
    );
    assert_eq!(
        run(folder.path(), "replay verify long.replay").only("verified")["ticks"],
        36_000
    );
    let bytes = fs::metadata(folder.path().join("long.replay"))
        .unwrap()
        .len();
    assert!(bytes < 100_000, "{bytes} bytes");
}
