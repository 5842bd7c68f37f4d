//! Replays of each format version, which every later build must still play.
//!
//! If one fails, users' replays fail too. Don't record it again: restore the old behaviour, or keep
//! it beside the new one under its `RULES_VERSION`, as docs/replays.md describes.

use std::fs;
use std::path::Path;
use std::time::Duration;

use samestep::replay::Replay;
use samestep::{Game, OldSave, Options, Room, Session, SetupError, State, Step};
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
        ("skirmish", 0, 480, 0, "45a5343caf15d801"),
        ("tumble", 0, 480, 0, "85dab271ee3186c8"),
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

/// Later rules of tank war, which have kept one field and renamed it.
#[derive(State)]
struct Stopwatch {
    #[state(was = "ticks_left")]
    left: u32,
    #[state(default)]
    seconds: u32,
}

impl Game for Stopwatch {
    const ID: &'static str = "tank";
    const RULES_VERSION: u32 = u32::MAX;
    type Setup = ();
    type Input = ();
    type Event = ();

    fn start(_: &(), _: u64) -> Result<Self, SetupError> {
        Ok(Self {
            left: 0,
            seconds: 0,
        })
    }

    fn step(&mut self, _: &mut Step<'_, Self>) {}

    fn migrate(&mut self, _: &mut (), old: &OldSave<'_>) -> Result<(), SetupError> {
        self.seconds = old.setup("seconds")?;
        Ok(())
    }
}

#[test]
fn the_golden_save_goes_on_under_its_own_rules_and_under_later_ones() {
    let folder = tempfile::tempdir().unwrap();
    let save = include_bytes!("../golden/tank.save");
    fs::write(folder.path().join("tank.save"), save).unwrap();
    run(
        folder.path(),
        "play tank --headless --resume tank.save --ticks 301 --record a.replay",
    )
    .only("finished");
    run(
        folder.path(),
        "replay export a.replay --from 300 --to 300 --out a.json",
    )
    .only("exported");
    let export: Value =
        serde_json::from_slice(&fs::read(folder.path().join("a.json")).unwrap()).unwrap();
    assert_eq!(export["info"]["checksum"], "ad730c41f9213179");

    let room = Room::<Stopwatch>::resume(&Replay::from_bytes(save.to_vec()).unwrap()).unwrap();
    let mut session =
        Session::local(room, Options::new().bot::<samestep::testing::Monkey>()).unwrap();
    for frame in 0..10 {
        session
            .update(Duration::from_millis(17) * frame, |_| ())
            .unwrap();
    }
    let view = session.view().unwrap();
    assert_eq!(
        (view.confirmed().left, view.confirmed().seconds),
        (180 * 60 - 300, 180)
    );
}
