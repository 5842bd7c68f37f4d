//! `--console`: chat, pauses and the host's rights, typed on stdin.

use serde_json::{Value, json};

use crate::process::{Party, run};

fn count(event: &Value) -> usize {
    event["players"].as_array().unwrap().len()
}

#[test]
fn players_chat_pause_and_change_the_speed() {
    let (party, mut host) = Party::host("udp", "tank --console --ticks 600");
    let mut guest = party.join("guest", "--console");
    for process in [&mut host, &mut guest] {
        process.wait_for_players(|event| count(event) == 2);
        process.type_line("/ready");
    }
    guest.wait_for("event", "started");
    guest.type_line("<b>good luck</b> \u{1b}[2J");
    let line = host.wait_for("event", "chat");
    assert_eq!((&line["seat"], &line["name"]), (&json!(1), &json!("guest")));
    let text = line["text"].as_str().unwrap();
    assert!(
        text.starts_with("<b>good luck</b>") && !text.contains('\u{1b}'),
        "{line}"
    );
    guest.type_line("/to 0 psst");
    assert_eq!(host.wait_for("text", "psst")["to"], json!([0]));

    guest.type_line("/pause");
    assert_eq!(
        host.wait_for("event", "paused"),
        guest.wait_for("event", "paused")
    );
    guest.type_line("/speed 200");
    assert!(
        guest.wait_for("event", "refused")["cause"]
            .as_str()
            .unwrap()
            .contains("host")
    );
    host.type_line("/speed 400%");
    assert_eq!(guest.wait_for("event", "speed")["percent"], 400);
    host.type_line("/resume");
    let ended = party.finish([host, guest]);
    assert_eq!(
        ended[1].only("resumed")["tick"],
        ended[1].only("paused")["tick"]
    );

    let export = "replay export host.replay --from 0 --to 0 --out host.json";
    run(party.folder.path(), export).only("exported");
    let export: Value =
        serde_json::from_slice(&std::fs::read(party.folder.path().join("host.json")).unwrap())
            .unwrap();
    let recorded: Vec<_> = (export["chat"].as_array().unwrap().iter())
        .map(|line| &line["text"])
        .collect();
    assert_eq!(recorded, [text]);
}

#[test]
fn the_host_runs_the_lobby() {
    let (party, mut host) = Party::host("udp", "snake --console --ticks 30");
    let mut pest = party.join("pest", "--console");
    pest.wait_for_players(|event| count(event) == 2);
    host.wait_for_players(|event| count(event) == 2);
    host.type_line("/remove 1");
    pest.end().assert_refused(1, "removed");
    party.join("pest", "").end().assert_refused(1, "removed");

    let mut guest = party.join("guest", "--console");
    guest.wait_for_players(|event| count(event) == 2);
    guest.type_line("/seat 3");
    guest.type_line("/name Zoë");
    host.wait_for_players(|event| event["players"][1]["name"] == "Zoë");
    for line in ["/set nothing=1", "/bot", "/lock"] {
        host.type_line(line);
    }
    assert!(
        host.wait_for("event", "refused")["cause"]
            .as_str()
            .unwrap()
            .contains("nothing")
    );
    guest.wait_for_players(|event| event["locked"] == true && count(event) == 3);
    party.join("late", "").end().assert_refused(1, "locked");

    host.type_line("/ready");
    guest.type_line("/ready");
    assert_eq!(guest.wait_for("event", "started")["seat"], 3);
    party.finish([host, guest]);
}
