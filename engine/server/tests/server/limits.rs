//! Each limit refuses with its reason, while another room plays on.

use std::io::Read;
use std::net::TcpStream;

use samestep::online::{Entry, NewRoom};
use samestep_server::Config;
use serde_json::json;
use tungstenite::{Message, WebSocket};

use crate::fixture::*;

/// A server with a room whose two peers must stay connected.
struct Scene(Site, Entry, Entry);

impl Scene {
    fn new(config: Config) -> Self {
        let site = Site::with(config);
        let host = site
            .guest()
            .create(NewRoom::of::<Sums>().name("calm"))
            .wait()
            .unwrap();
        let guest = site.guest().join("calm", None).wait().unwrap();
        Self(site, host, guest)
    }

    fn assert_plays_on(mut self) {
        assert_connected(&mut self.1, &mut self.2);
    }
}

fn config() -> Config {
    Config::new("sqlite::memory:")
}

fn ask_for_room(site: &Site, address: Option<&str>) -> WebSocket<TcpStream> {
    let plan = json!({"game": "sums", "rules_version": 1, "capacity": 2, "is_ranked": false});
    let request = json!({"enter": {
        "wish": {"create": plan}, "secret": vec![0; 16], "names": [],
        "was_moved": false, "is_returning": false,
    }});
    let mut socket = socket(site, address).unwrap();
    socket.send(Message::text(request.to_string())).unwrap();
    socket
}

#[track_caller]
fn assert_told(mut socket: WebSocket<TcpStream>, cause: &str) {
    let told = next(&mut socket, "refused");
    assert!(told.as_str().unwrap().contains(cause), "{told}");
}

#[test]
fn long_and_malformed_messages_are_refused() {
    let scene = Scene::new(config());
    for (message, cause) in [
        (Message::text("x".repeat(4097)), "too long"),
        (Message::text("[".repeat(4000)), "not understood"),
        (Message::binary(vec![1]), "not understood"),
    ] {
        let mut socket = socket(&scene.0, None).unwrap();
        socket.send(message).unwrap();
        assert_told(socket, cause);
    }
    for length in [7, 1281] {
        let mut socket = ask_for_room(&scene.0, None);
        socket.send(Message::binary(vec![1; length])).unwrap();
        assert_told(socket, "too short or too long");
    }
    scene.assert_plays_on();
}

#[test]
fn a_flood_ends_its_own_connection() {
    let scene = Scene::new(config());
    let mut socket = ask_for_room(&scene.0, None);
    let sent = (0..2_000_000).take_while(|_| socket.write(Message::binary(vec![1; 9])).is_ok());
    assert!(sent.count() < 2_000_000);
    scene.assert_plays_on();
}

#[test]
fn rooms_beyond_the_limit_are_refused() {
    let scene = Scene::new(config().max_rooms(2));
    let create = || scene.0.guest().create(NewRoom::of::<Sums>());
    let second = create().wait().unwrap();
    assert_refused(create(), "all the rooms that it can hold");
    drop(second);
    eventually(|| create().wait().ok());
    scene.assert_plays_on();
}

#[test]
fn one_address_has_only_so_many_rooms_and_connections() {
    let (scene, address) = (Scene::new(config()), Some("10.9.9.9, 203.0.113.7"));
    let mut held: Vec<_> = (0..32).map(|_| ask_for_room(&scene.0, address)).collect();
    held.iter_mut()
        .for_each(|socket| _ = next(socket, "entered"));
    for same in ["203.0.113.7", "203.0.113.7:4711", "[::ffff:203.0.113.7]:1"] {
        assert_told(ask_for_room(&scene.0, Some(same)), "too many rooms");
    }
    next(&mut ask_for_room(&scene.0, Some("203.0.113.8")), "entered");
    held.extend((0..200).map_while(|_| socket(&scene.0, address)));
    // The refused connections may still be counted.
    assert!(matches!(held.len(), 125..=128), "{}", held.len());
    scene.assert_plays_on();
}

#[test]
fn idle_connections_are_closed() {
    let mut scene = Scene::new(config());
    let mut mute = TcpStream::connect(scene.0.server.local_addr()).unwrap();
    let (shy, asleep) = (
        socket(&scene.0, None).unwrap(),
        ask_for_room(&scene.0, None),
    );
    let waiting = std::thread::spawn(move || {
        assert_told(shy, "no request came in time");
        assert_told(asleep, "idle for too long");
        mute.read_to_end(&mut Vec::new()).unwrap();
    });
    eventually(|| {
        assert_eq!((receive(&mut scene.1), receive(&mut scene.2)), (None, None));
        waiting.is_finished().then_some(())
    });
    waiting.join().unwrap();
    assert_eq!(scene.0.metric("refusals_total"), 1);
    scene.assert_plays_on();
}

#[test]
fn a_client_that_was_closed_for_idleness_comes_back_to_its_room() {
    let scene = Scene::new(config());
    eventually(|| {
        std::thread::sleep(std::time::Duration::from_millis(200));
        scene
            .0
            .guest()
            .rooms()
            .wait()
            .unwrap()
            .is_empty()
            .then_some(())
    });
    scene.assert_plays_on();
}
