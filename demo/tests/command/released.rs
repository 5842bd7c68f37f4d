//! Files that a release's command wrote, which every later build must open whole.
//!
//! If a test here fails, users' files fail too. Don't write the file again: mend the reader.

use std::fs;
use std::io::{Read, Write};
use std::net::TcpStream;

use samestep::replay::Replay;
use samestep_games::shooter::Shooter;
use serde_json::{Value, json};

use crate::process::{Party, Process, run};

const DATABASE_1: &[u8] = include_bytes!("../released/server.sqlite");
const DATABASE_2: &[u8] = include_bytes!("../released/server-2.sqlite");
const MATCH_ID: &str = "8780743797faeed5";

#[test]
fn an_online_replay_keeps_its_join_its_absence_and_its_keyframes() {
    let folder = tempfile::tempdir().unwrap();
    let (folder, bytes) = (folder.path(), include_bytes!("../released/online.replay"));
    fs::write(folder.join("online.replay"), bytes).unwrap();

    let player =
        |seat, name, score| json!({"seat": seat, "name": name, "bot": false, "score": score});
    let described = run(folder, "replay info online.replay");
    let keys = ["game", "seed", "first_tick", "keyframes", "players"];
    let players = [player(0, "Ada", 2), player(1, "Bo", 3), player(2, "Cy", 3)];
    assert_eq!(
        json!(keys.map(|key| &described.only("info")[key])),
        json!(["tank", 7, 0, 2, players])
    );
    // This also compares each keyframe with the simulation.
    let verified = run(folder, "replay verify online.replay");
    let keys = ["ticks", "checksum", "complete"];
    assert_eq!(
        json!(keys.map(|key| &verified.only("verified")[key])),
        json!([1300, "17b84a1c178bce93", true])
    );

    run(folder, "replay export online.replay --out online.json").only("exported");
    let exported: Value =
        serde_json::from_slice(&fs::read(folder.join("online.json")).unwrap()).unwrap();
    let who_is_away = |line: &Value| {
        let seats = [0, 1, 2].map(|seat| &line["players"][seat]["away"]);
        json!([line["tick"], seats])
    };
    let roster = exported["roster"].as_array().unwrap();
    assert_eq!(
        roster.iter().map(who_is_away).collect::<Value>(),
        json!([
            [0, [false, false, null]],
            [132, [false, false, false]],
            [319, [false, true, false]],
            [585, [false, false, false]]
        ])
    );
    assert_eq!(
        exported["inputs"][600]["seats"][2],
        json!({"drive": 1, "turn": 0, "fire": false})
    );
}

/// A server on a copy of the database. The clock of the one that wrote it was set to the year
/// 2100, so that its logins don't run out.
fn serve_released(database: &[u8]) -> (Party, Process) {
    let folder = tempfile::tempdir().unwrap();
    fs::create_dir(folder.path().join("server")).unwrap();
    fs::write(folder.path().join("server/server.sqlite"), database).unwrap();
    let url = String::new();
    let mut party = Party { folder, url };
    let server = party.serve();
    (party, server)
}

#[test]
fn a_database_keeps_its_ranked_match_its_ratings_and_the_replay() {
    let (party, _server) = serve_released(DATABASE_1);
    let stored = json!([{
        "id": MATCH_ID, "game": "shooter", "played_at": 4_102_444_805_i64, "ticks": 300,
        "players": [
            {"name": "霊夢", "score": 11, "rating_change": 16},
            {"name": "Zoë", "score": 10, "rating_change": -16},
        ],
    }]);
    for name in ["ZOË", "霊夢"] {
        let history = party.ask(&format!("history URL {name}"));
        assert_eq!(history.only("history")["matches"], stored);
    }
    assert_eq!(
        party.ask("leaderboard shooter URL").only("leaderboard")["standings"],
        json!([
            {"name": "霊夢", "rating": 1016, "matches": 1, "wins": 1},
            {"name": "Zoë", "rating": 984, "matches": 1, "wins": 0},
        ])
    );

    let mut tcp = TcpStream::connect(address(&party)).unwrap();
    write!(tcp, "GET /v1/matches/{MATCH_ID}/replay HTTP/1.0\r\n\r\n").unwrap();
    let mut answer = Vec::new();
    tcp.read_to_end(&mut answer).unwrap();
    let head = answer.windows(4).position(|end| end == b"\r\n\r\n");
    let replay = Replay::from_bytes(answer.split_off(head.unwrap() + 4)).unwrap();
    let verified = replay.verify::<Shooter>().unwrap();
    assert_eq!(
        (verified.ticks.0, verified.checksum, verified.is_complete),
        (300, 0x5b00_26a5_d6c0_2b0b, true)
    );
}

#[test]
fn a_database_keeps_its_passwords_and_logins() {
    let (party, _server) = serve_released(DATABASE_1);
    let logins =
        include_str!("../released/logins.json").replace("127.0.0.1:35171", address(&party));
    fs::create_dir(party.folder.path().join("Zoë")).unwrap();
    fs::write(party.folder.path().join("Zoë/logins.json"), logins).unwrap();
    // A ranked room opens only for a login that the server knows.
    let host = party.open_room("Zoë", "shooter --ranked --ticks 60 --relay-only");

    (party.account("register", "霊夢", "another horse")).assert_refused(1, "is taken");
    (party.account("login", "霊夢", "another horse")).assert_refused(1, "password is wrong");
    (party.account("login", "霊夢", "correct horse")).only("logged_in");
    let ended = party.finish([host, party.join("霊夢", "--relay-only")]);
    assert_eq!(ended[0].only("verdict")["result"], "stored");
    let board = party.ask("leaderboard shooter URL");
    assert_eq!(board.only("leaderboard")["standings"][0]["matches"], 2);
}

#[test]
fn a_database_of_version_2_keeps_its_ban() {
    let (party, _server) = serve_released(DATABASE_2);
    (party.account("login", "Zoë", "correct horse")).assert_refused(1, "banned");
    assert_eq!(
        party.ask("leaderboard shooter URL").only("leaderboard")["standings"],
        json!([{"name": "霊夢", "rating": 1016, "matches": 1, "wins": 1}])
    );
}

fn address(party: &Party) -> &str {
    party.url.split('/').nth(2).unwrap()
}
