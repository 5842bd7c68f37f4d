//! Clients of the first protocol, whose ranked rounds are verified from their own recordings. Those
//! are made in virtual time, and handed in afterwards.

use std::io::{self, Write};
use std::net::TcpStream;
use std::sync::{Arc, Mutex};
use std::time::Duration;

use samestep::online::{NewRoom, Verdict};
use samestep::replay::Replay;
use samestep::transport::{Conditions, MemoryNetwork};
use samestep::{Options, Phase, Room, Session};
use samestep_server::Config;
use serde_json::{Value, json};
use tungstenite::{Message, WebSocket};

use crate::fixture::*;

#[expect(dead_code, reason = "shared with tests that need all of it")]
#[path = "../../../samestep/tests/session/replays/chunks.rs"]
mod chunks;

const NAMES: [&str; 3] = ["Ann", "霊夢", "Cy"];

#[derive(Clone, Default)]
struct Tape(Arc<Mutex<Vec<u8>>>);

impl Write for Tape {
    fn write(&mut self, bytes: &[u8]) -> io::Result<usize> {
        self.0.lock().unwrap().write(bytes)
    }

    fn flush(&mut self) -> io::Result<()> {
        Ok(())
    }
}

/// Ten seconds in which each player holds one input. After `cut` seconds, the last player and the
/// others no longer hear each other. Returns everyone's recording.
fn play(inputs: &[u8], cut: Option<u32>) -> Vec<Vec<u8>> {
    let network = MemoryNetwork::new(Conditions::default(), 1);
    let tapes: Vec<Tape> = inputs.iter().map(|_| Tape::default()).collect();
    let options = |index: usize| {
        let tape = tapes[index].clone();
        Options::new()
            .players([NAMES[index]])
            .record_with(move || Ok(tape.clone()))
    };
    let (host, room) = (network.listen(), Room::new(()).seed(5).tick_limit(600));
    let mut addresses = vec![host.address()];
    let mut sessions =
        vec![Session::<Sums>::host(host, room.peers(inputs.len() as u8), options(0)).unwrap()];
    for index in 1..inputs.len() {
        let transport = network.connect(addresses[0]);
        addresses.push(transport.address());
        sessions.push(Session::join(transport, options(index)).unwrap());
    }
    for step in 0..6000 {
        let now = Duration::from_millis(10) * step;
        network.set_time(now);
        if let Some((&last, others)) = addresses.split_last().filter(|_| Some(step / 100) == cut) {
            for &other in others {
                network.set_blocked(last, other, true);
                network.set_blocked(other, last, true);
            }
        }
        for (session, &input) in sessions.iter_mut().zip(inputs) {
            session.update(now, |_| input).unwrap();
        }
    }
    assert!(
        sessions
            .iter()
            .all(|session| session.phase() == Phase::Closed)
    );
    tapes
        .iter()
        .map(|tape| tape.0.lock().unwrap().clone())
        .collect()
}

/// Makes a request as the release's clients write it.
fn ask(site: &Site, request: Value) -> WebSocket<TcpStream> {
    let mut socket = socket(site, None).unwrap();
    socket.send(Message::text(request.to_string())).unwrap();
    socket
}

fn enter(site: &Site, wish: Value, number: u8, token: Option<&str>) -> WebSocket<TcpStream> {
    let entry = json!({
        "wish": wish, "secret": vec![number; 16], "names": [], "token": token,
        "was_moved": false, "is_returning": false,
    });
    ask(site, json!({"enter": entry}))
}

fn plan(is_ranked: bool) -> Value {
    json!({"game": "sums", "rules_version": 1, "capacity": 8, "name": "ladder", "password": null, "is_ranked": is_ranked})
}

fn join() -> Value {
    json!({"join": {"room": "ladder", "password": null, "is_spectator": false}})
}

/// Each account hands in its recording, unless that is empty. Returns the verdicts.
fn hand_in(site: &Site, recordings: &[Vec<u8>]) -> Vec<Verdict> {
    let players = (0..).zip(&NAMES[..recordings.len()]).map(|(number, name)| {
        let token = site.guest().register(name, PASSWORD).wait().unwrap().token;
        let wish = if number == 0 {
            json!({"create": plan(true)})
        } else {
            join()
        };
        let mut room = enter(site, wish, number, Some(&token));
        let code = next(&mut room, "entered")["listing"]["code"].clone();
        (
            room,
            json!({"testify": {"room": code, "token": token, "statement": 1}}),
        )
    });
    let (mut rooms, requests): (Vec<_>, Vec<_>) = players.unzip();
    let mut uploads = Vec::new();
    for (request, bytes) in requests
        .into_iter()
        .zip(recordings)
        .filter(|(_, bytes)| !bytes.is_empty())
    {
        let mut upload = ask(site, request);
        let pieces = bytes
            .chunks(4096)
            .map(|piece| Message::binary(piece.to_vec()));
        for (number, message) in pieces.chain([Message::text("\"end\"")]).enumerate() {
            // Within the limit on a connection's traffic.
            if number > 1000 {
                std::thread::sleep(Duration::from_millis(5));
            }
            _ = upload.send(message);
        }
        uploads.push(upload);
    }
    let verdict = |upload: &mut WebSocket<TcpStream>| {
        eventually(|| {
            for socket in rooms.iter_mut().chain([&mut *upload]) {
                _ = socket.send(Message::binary(Vec::new()));
            }
            let Message::Text(text) = upload.read().unwrap() else {
                return None;
            };
            let mut reply: Value = serde_json::from_str(&text).unwrap();
            let verdict = reply.get_mut("verdict").map(Value::take);
            Some(serde_json::from_value(verdict.unwrap_or(reply)).unwrap())
        })
    };
    uploads.iter_mut().map(verdict).collect()
}

#[test]
fn old_clients_meet_each_other_and_are_kept_apart_from_new_ones_by_name() {
    let site = Site::new();
    let mut host = enter(&site, json!({"create": plan(false)}), 1, None);
    next(&mut host, "entered");
    let mut guest = enter(&site, join(), 2, None);
    let stations: Vec<Vec<u8>> = serde_json::from_value(next(&mut guest, "stations")).unwrap();
    guest
        .send(Message::binary([&stations[0][..], b"hello"].concat()))
        .unwrap();
    eventually(|| {
        host.read()
            .unwrap()
            .into_data()
            .ends_with(b"hello")
            .then_some(())
    });
    assert_refused(
        site.guest().join("ladder", None),
        "protocol version 1 and this build speaks 2",
    );

    let _waiting = site
        .guest()
        .quick_match(NewRoom::of::<Sums>())
        .wait()
        .unwrap();
    let mut quick = enter(&site, json!({"quick": plan(false)}), 3, None);
    assert_eq!(next(&mut quick, "entered")["is_host"], true);
}

#[test]
fn an_operator_can_refuse_old_clients_ranked_rooms() {
    let site = Site::with(Config::new("sqlite::memory:").no_old_ranked());
    let login = site.guest().register("Ann", PASSWORD).wait().unwrap();
    let mut old = enter(&site, json!({"create": plan(true)}), 1, Some(&login.token));
    assert!(
        next(&mut old, "refused")
            .as_str()
            .unwrap()
            .contains("update the game")
    );
    site.guest()
        .account(login)
        .create(NewRoom::of::<Sums>().ranked())
        .wait()
        .unwrap();
}

#[track_caller]
fn assert_verdict_refuses(verdict: &Verdict, cause: &str) {
    assert!(
        matches!(verdict, Verdict::Refused(told) if told.contains(cause)),
        "{verdict:?}"
    );
}

#[track_caller]
fn assert_nothing_counts(recordings: &[Vec<u8>], cause: &str) {
    let site = Site::new();
    assert_verdict_refuses(&hand_in(&site, recordings)[0], cause);
    assert_eq!(site.guest().leaderboard("sums").wait().unwrap(), []);
}

/// The names, best first, and whether each has a score.
#[track_caller]
fn ranking(verdict: &Verdict) -> Vec<(&str, bool)> {
    let Verdict::Stored(record) = verdict else {
        panic!("{verdict:?}")
    };
    record
        .players
        .iter()
        .map(|player| (&*player.name, player.score.is_some()))
        .collect()
}

/// A well-formed file that gives the first seat 2^16 points more.
fn with_forged_score(recording: &[u8]) -> Vec<u8> {
    let mut parts = chunks::split(recording);
    let outcome = chunks::position(&parts, chunks::OUTCOME, 0);
    parts[outcome].1[4 + 8 + 1 + 2] += 1;
    chunks::seal(&parts)
}

/// What a crash after `seconds` leaves.
fn cut_short(recording: &[u8], seconds: usize) -> Vec<u8> {
    let parts = chunks::split(recording);
    chunks::seal(&parts[..chunks::position(&parts, chunks::TICKS, 2 * seconds)])
}

#[test]
fn an_honest_round_is_stored_with_its_replay() {
    let (site, recordings) = (Site::new(), play(&[1, 2], None));
    let verdicts = hand_in(&site, &recordings);
    assert_eq!(ranking(&verdicts[0]), [("霊夢", true), ("Ann", true)]);
    let [record] = &site.guest().history("ann").wait().unwrap()[..] else {
        panic!()
    };
    assert_eq!(verdicts, [(); 2].map(|()| Verdict::Stored(record.clone())));

    let replay =
        Replay::from_bytes(site.get(&format!("/v1/matches/{}/replay", record.id)).1).unwrap();
    assert!(replay.verify::<Sums>().unwrap().is_complete);
    assert_eq!(
        record.players[0].score,
        replay.info().outcome.as_ref().unwrap().scores[1]
    );
    let best = site.guest().leaderboard("sums").wait().unwrap().remove(0);
    assert_eq!((&*best.name, best.rating, best.matches), ("霊夢", 1016, 1));
}

#[test]
fn a_forger_is_told_the_true_score_that_was_stored() {
    let honest = play(&[1, 2], None);
    let verdicts = hand_in(
        &Site::new(),
        &[with_forged_score(&honest[0]), honest[1].clone()],
    );
    assert_eq!(verdicts[0], verdicts[1]);
    let Verdict::Stored(record) = &verdicts[0] else {
        panic!()
    };
    assert!(record.players[1].score < Some(1 << 16));
    assert_eq!(ranking(&verdicts[1]), [("霊夢", true), ("Ann", true)]);
}

#[test]
fn a_score_that_all_players_forged_is_refused() {
    let forged = with_forged_score(&play(&[1, 2], None)[0]);
    assert_nothing_counts(&[forged.clone(), forged], "doesn't verify");
}

#[test]
fn a_changed_input_log_is_refused_although_it_verifies() {
    let honest = play(&[1, 2], None).remove(1);
    for improved in [[1, 0], [9, 2]] {
        assert_nothing_counts(
            &[play(&improved, None).remove(0), honest.clone()],
            "disagree",
        );
    }
}

#[test]
fn inputs_that_their_seat_did_not_vouch_for_are_refused() {
    let honest = play(&[3, 2], None);
    assert_nothing_counts(
        &[honest[0].clone(), cut_short(&honest[1], 5)],
        "not vouched",
    );
    assert_nothing_counts(&[honest[0].clone(), Vec::new()], "not vouched");
}

#[test]
fn a_player_who_crashes_loses_and_the_round_counts() {
    let recordings = play(&[1, 200], Some(5));
    let verdicts = hand_in(
        &Site::new(),
        &[recordings[0].clone(), cut_short(&recordings[1], 4)],
    );
    assert_eq!(ranking(&verdicts[0]), [("Ann", true), ("霊夢", false)]);
}

#[test]
fn after_a_split_only_a_majority_counts() {
    assert_nothing_counts(&play(&[1, 2], Some(5)), "who left");
    let verdicts = hand_in(&Site::new(), &play(&[1, 2, 3], Some(5)));
    assert_eq!(
        ranking(&verdicts[0]),
        [("霊夢", true), ("Ann", true), ("Cy", false)]
    );
    assert_eq!(verdicts[2], verdicts[0]);
}

#[test]
fn what_is_no_recording_gets_no_verdict_on_the_round() {
    let verdicts = hand_in(&Site::new(), &[b"no replay".to_vec()]);
    assert!(
        matches!(&verdicts[0], Verdict::Unknown(cause) if cause.contains("not a samestep replay"))
    );
}

#[test]
fn keyframes_beyond_the_size_of_a_recording_change_no_result() {
    let mut recordings = play(&[1, 2], None);
    let mut parts = chunks::split(&recordings[0]);
    for number in 1..10 {
        let place = chunks::position(&parts, chunks::TICKS, number);
        parts.insert(place, (chunks::KEYFRAME, vec![7; 1 << 20]));
    }
    recordings[0] = chunks::seal(&parts);
    assert_eq!(
        ranking(&hand_in(&Site::new(), &recordings)[0]),
        [("霊夢", true), ("Ann", true)]
    );
}
