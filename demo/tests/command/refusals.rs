//! What can't work says why, soon, in at most two lines.

use std::net::{TcpListener, UdpSocket};
use std::time::{Duration, Instant};

use crate::process::{Party, Process, command, run};

#[track_caller]
fn assert_refused(arguments: &str, status: i32, cause: &str) {
    let (folder, start) = (tempfile::tempdir().unwrap(), Instant::now());
    run(folder.path(), arguments).assert_refused(status, cause);
    assert!(start.elapsed() < Duration::from_secs(10));
}

#[test]
fn bad_usage_is_named() {
    for (arguments, cause) in [
        ("play chess", "chess"),
        (
            "check shooter --set rock_min_radius=90",
            "rock_min_radius must not be above rock_max_radius",
        ),
        ("new 3d", "must begin with a letter"),
        ("new samestep", "choose another"),
        ("new pong --engine nowhere", "no checkout"),
        ("play tank --headless --bots 8", "don't fit in 8 seats"),
        ("play tank --headless --set armour=3", "no key \"armour\""),
        ("play tank --headless --set seconds=0", "seconds"),
        ("play tank --headless --set seconds", "KEY=VALUE"),
        ("play tank --headless --pick huge", "medium, light, heavy"),
        ("play tank --headless --input-delay 99", "input delay"),
        ("play tank --local-players 3", "controls for 2"),
        ("host tank --headless", "--listen"),
        (
            "host tank --headless --listen udp://127.0.0.1:0 --players 4 --capacity 3",
            "number of peers",
        ),
        (
            "host tank --headless --listen udp://127.0.0.1:0 --ice nonsense",
            "ICE server",
        ),
        ("join udp://127.0.0.1", "port"),
        ("simulate tank --fault melt:0@5", "the kinds are"),
        (
            "simulate tank --ticks 100 --fault crash:5@50",
            "nobody is in seat 5",
        ),
        (
            "simulate tank --ticks 100 --fault desync:5@50",
            "nobody is in seat 5",
        ),
        ("simulate tank --ticks 100 --fault crash:0@500", "tick"),
    ] {
        assert_refused(arguments, 2, cause);
    }
}

#[test]
fn a_busy_port_is_named() {
    let (udp, tcp) = (
        UdpSocket::bind("127.0.0.1:0").unwrap(),
        TcpListener::bind("127.0.0.1:0").unwrap(),
    );
    assert_refused(
        &format!(
            "host tank --headless --listen udp://{}",
            udp.local_addr().unwrap()
        ),
        1,
        "already in use",
    );
    // No WebRTC is opened until there is a peer.
    assert_refused(
        &format!(
            "host tank --headless --listen ws://{}",
            tcp.local_addr().unwrap()
        ),
        1,
        "already in use",
    );
}

#[test]
fn nobody_listening_over_udp_is_named() {
    let silent = UdpSocket::bind("127.0.0.1:0").unwrap();
    assert_refused(
        &format!("join udp://{} --headless", silent.local_addr().unwrap()),
        1,
        "nobody is listening",
    );
}

#[test]
fn nobody_listening_for_websockets_is_named() {
    let silent = TcpListener::bind("127.0.0.1:0").unwrap();
    let arguments = format!("join ws://{} --headless", silent.local_addr().unwrap());
    assert_refused(&arguments, 1, "nobody is listening");
    drop(silent);
    assert_refused(&arguments, 1, "nobody is listening");
}

#[test]
fn a_full_room_is_named_and_plays_on() {
    let (party, host) = Party::host("udp", "tank --players 1 --bots 7 --ticks 300");
    party
        .join("ninth", "")
        .end()
        .assert_refused(1, "full (8 of 8 seats taken); add --spectate");
    party.finish([host]);
}

#[test]
#[cfg(target_os = "linux")]
fn no_display_is_named() {
    assert_refused("play tank", 1, "--headless");
    let folder = tempfile::tempdir().unwrap();
    let mut without_server = command(folder.path(), "play tank");
    Process::spawn(without_server.env("DISPLAY", "no display"))
        .end()
        .assert_refused(1, "can't open a window");
}

#[test]
fn junk_from_a_stranger_is_counted_and_harms_nothing() {
    let (party, mut host) = Party::host("udp", "tank --players 1 --ticks 180");
    host.wait_for("event", "started");
    let stranger = UdpSocket::bind("127.0.0.1:0").unwrap();
    for (first_byte, length) in [
        (0, 0),
        (1, 60),
        (2, 30),
        (3, 50),
        (b'S', 128),
        (0x85, 40),
        (0xff, 1201),
        (0xff, 9000),
    ] {
        stranger
            .send_to(
                &vec![first_byte; length],
                party.url.trim_start_matches("udp://"),
            )
            .unwrap();
    }
    assert_eq!(
        party.finish([host])[0].only("finished")["packets_rejected"],
        8
    );
}
