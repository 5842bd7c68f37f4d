//! Matches between processes, each over UDP and over WebRTC.

use serde_json::Value;

use crate::process::{Ended, Party, Process};

macro_rules! on_both_transports {
    ($($(#[$attribute:meta])* $scenario:ident,)+) => {
        mod udp {
            $(#[test] $(#[$attribute])* fn $scenario() { super::$scenario("udp") })+
        }
        mod webrtc {
            $(#[test] #[ignore = "opens WebRTC"] $(#[$attribute])* fn $scenario() { super::$scenario("ws") })+
        }
    };
}

on_both_transports! {
    two_peers_finish_with_one_checksum,
    four_peers_finish_with_one_checksum,
    four_peers_finish_in_lockstep,
    a_killed_player_restarts_into_its_seat,
    the_others_play_on_when_the_host_is_killed,
    a_player_and_a_spectator_join_late,
    #[cfg(unix)]
    sigterm_leaves_politely_and_closes_the_recording,
    #[cfg(unix)]
    a_host_that_stops_for_a_moment_is_carried_and_then_a_member_again,
    rounds_follow_each_other_with_the_same_peers,
}

/// A room whose round has begun for all its peers. The host comes first.
fn playing(scheme: &str, peers: usize, options: &str) -> (Party, Vec<Process>, Vec<Value>) {
    let (party, host) = Party::host(
        scheme,
        &format!("tank --players {peers} --seed 7 {options}"),
    );
    let mut processes: Vec<_> = [host]
        .into_iter()
        .chain((1..peers).map(|index| party.join(&format!("peer{index}"), "")))
        .collect();
    let seats = processes
        .iter_mut()
        .map(|process| process.wait_for("event", "started")["seat"].clone())
        .collect();
    (party, processes, seats)
}

/// The changes of one seat, after checking that all peers were told the same ticks.
pub fn changes(ended: &[Ended], seat: &Value) -> Vec<String> {
    assert!(
        ended
            .iter()
            .all(|peer| peer.all("roster") == ended[0].all("roster"))
    );
    let of_seat = ended[0]
        .all("roster")
        .into_iter()
        .filter(|event| event["seat"] == *seat);
    of_seat
        .map(|event| event["change"].as_str().unwrap().to_owned())
        .collect()
}

/// Long enough for a newcomer to get in and go direct. Under loss a WebRTC handshake takes many seconds.
pub fn ticks_to_join(scheme: &str) -> u32 {
    match (scheme, std::env::var_os("LOSS")) {
        ("udp", _) => 480,
        (_, None) => 720,
        (_, Some(_)) => 2400,
    }
}

fn two_peers_finish_with_one_checksum(scheme: &str) {
    let (party, processes, seats) = playing(scheme, 2, "--ticks 240 --bots 1");
    assert_eq!(seats, [0, 1]);
    assert_eq!(party.finish(processes)[0].only("finished")["ticks"], 240);
}

fn four_peers_finish_with_one_checksum(scheme: &str) {
    let (party, processes, _) = playing(scheme, 4, "--ticks 600");
    assert_eq!(party.finish(processes)[0].all("roster"), [&Value::Null; 0]);
}

#[cfg(unix)]
fn a_host_that_stops_for_a_moment_is_carried_and_then_a_member_again(scheme: &str) {
    let (party, mut processes, _) = playing(scheme, 4, "--ticks 1080 --drop-after 5000");
    std::thread::sleep(std::time::Duration::from_secs(2));
    processes[0].signal("STOP");
    std::thread::sleep(std::time::Duration::from_millis(1200));
    processes[0].signal("CONT");
    assert_eq!(
        processes[0].wait_for("event", "carried")["cause"],
        "machine"
    );
    processes[0].wait_for("event", "member");
    assert_eq!(party.finish(processes)[0].all("roster"), [&Value::Null; 0]);
}

fn four_peers_finish_in_lockstep(scheme: &str) {
    let (party, processes, _) = playing(scheme, 4, "--ticks 240 --netcode lockstep");
    assert!(
        party
            .finish(processes)
            .iter()
            .all(|peer| peer.only("finished")["rollbacks"] == 0)
    );
}

fn a_killed_player_restarts_into_its_seat(scheme: &str) {
    let (party, mut processes, seats) =
        playing(scheme, 4, &format!("--ticks {}", ticks_to_join(scheme)));
    processes.pop().unwrap().kill();
    processes.push(party.join("peer3", ""));
    let ended = party.finish(processes);
    assert_eq!(ended[3].only("started")["seat"], seats[3]);
    assert_eq!(changes(&ended[..3], &seats[3]), ["away", "back"]);
}

fn the_others_play_on_when_the_host_is_killed(scheme: &str) {
    let (party, mut processes, seats) = playing(
        scheme,
        4,
        &format!("--ticks {} --bots 1", ticks_to_join(scheme)),
    );
    // The host's relay dies with it.
    processes
        .iter_mut()
        .for_each(|process| process.wait_until_direct(3));
    processes.remove(0).kill();
    assert_eq!(changes(&party.finish(processes), &seats[0]), ["away"]);
}

fn a_player_and_a_spectator_join_late(scheme: &str) {
    let (party, mut processes, _) =
        playing(scheme, 2, &format!("--ticks {}", ticks_to_join(scheme)));
    processes.extend([party.join("late", ""), party.join("fan", "--spectate")]);
    let ended = party.finish(processes);
    assert_eq!(
        (
            &ended[2].only("started")["seat"],
            &ended[3].only("started")["seat"]
        ),
        (&2.into(), &Value::Null)
    );
    assert_eq!(changes(&ended[..2], &2.into()), ["joined"]);
}

#[cfg(unix)]
fn sigterm_leaves_politely_and_closes_the_recording(scheme: &str) {
    let (party, mut processes, seats) = playing(scheme, 2, "--ticks 300");
    processes[0].wait_for("event", "recording");
    processes[0].signal("TERM");
    let leaver = processes.remove(0).end();
    assert_eq!(
        (leaver.status, &party.verify(&leaver)["complete"]),
        (Some(0), &false.into())
    );
    let ended = party.finish(processes);
    assert_eq!(changes(&ended, &seats[0]), ["left"]);
    assert!(ended[0].all("split").is_empty());
}

fn rounds_follow_each_other_with_the_same_peers(scheme: &str) {
    let (party, processes, _) = playing(scheme, 2, "--ticks 60 --rounds 3");
    let ended: Vec<Ended> = processes.into_iter().map(Process::end).collect();
    let checksums = |peer: &Ended| {
        peer.all("finished")
            .iter()
            .map(|event| event["checksum"].clone())
            .collect::<Vec<_>>()
    };
    assert_eq!(checksums(&ended[0]), checksums(&ended[1]));
    assert_ne!(checksums(&ended[0])[0], checksums(&ended[0])[1]);
    for peer in &ended {
        assert_eq!(
            (
                peer.status,
                peer.all("started").len(),
                peer.all("recording").len()
            ),
            (Some(0), 3, 3)
        );
        assert_eq!(party.verify(peer)["checksum"], checksums(peer)[2]);
    }
}

#[test]
fn a_player_restarts_into_its_seat_after_the_host_is_gone() {
    let (party, mut processes, seats) = playing("udp", 4, "--ticks 720");
    processes.remove(0).kill();
    processes[0].wait_for("change", "away");
    processes.pop().unwrap().kill();
    processes.push(party.join("peer3", ""));
    assert_eq!(party.finish(processes)[2].only("started")["seat"], seats[3]);
}

#[test]
#[ignore = "opens WebRTC, and needs LOSS=100"]
fn with_no_path_between_them_two_peers_use_the_hosts_relay() {
    let (party, processes, _) = playing("ws", 2, "--ticks 240");
    for peer in party.finish(processes) {
        assert_eq!(peer.only("route")["way"], "relayed");
    }
}
