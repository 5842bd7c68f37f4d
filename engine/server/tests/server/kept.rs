//! Kept rooms, with real sessions. A kept room opens no WebRTC, so its UDP can be used here.

use std::net::UdpSocket;
use std::time::Duration;

use samestep::online::NewRoom;
use samestep::relay::{Downward, Ticket, Upward};
use samestep::replay::Replay;
use samestep::transport::WebRtcOptions;
use samestep::{Error, Phase, Room};
use serde_json::json;
use tungstenite::Message;

use crate::fixture::*;
use crate::rounds::*;

#[test]
fn a_ranked_round_is_stored_from_the_servers_own_log() {
    let site = Site::new();
    let mut game = Match::ranked(&site, 180);
    game.run_until(|player| player.verdict.is_some());
    let outcome = &game.0[0].result.as_ref().unwrap().outcome;
    assert_eq!(
        placings(&game.0[0]),
        [
            ("霊夢", outcome.scores[1], 16),
            ("Ann", outcome.scores[0], -16)
        ]
    );
    assert_eq!(game.0[0].verdict, game.0[1].verdict);
    let id = site.guest().history("ann").wait().unwrap().remove(0).id;
    let replay = Replay::from_bytes(site.get(&format!("/v1/matches/{id}/replay")).1).unwrap();
    assert!(replay.verify::<Sums>().unwrap().is_complete);
    assert_eq!(replay.info().outcome.as_ref(), Some(outcome));
}

#[test]
fn a_quitter_loses_however_far_ahead_and_both_are_told() {
    let site = Site::new();
    let mut game = Match::ranked(&site, 100_000);
    game.run_until(is_playing);
    game.0[1].session.leave();
    game.run_until(|player| player.verdict.is_some());
    assert!(matches!(
        placings(&game.0[0])[..],
        [("Ann", Some(_), 16), ("霊夢", None, -16)]
    ));
    assert!(game.0[0].result.as_ref().unwrap().is_forfeit);
}

#[test]
fn a_round_counts_although_all_have_gone_and_its_room_is_closed() {
    let site = Site::new();
    let mut game = Match::ranked(&site, 100_000);
    game.run_until(is_playing);
    game.0.remove(1);
    game.run_until(|player| player.session.players()[1].is_away);
    game.0[0].session.leave();
    game.run_until(|player| player.session.phase() == Phase::Closed);
    drop(game);
    eventually(|| {
        site.guest()
            .create(NewRoom::of::<Sums>().name("ladder"))
            .wait()
            .ok()
    });
    let best = eventually(|| {
        site.guest()
            .leaderboard("sums")
            .wait()
            .unwrap()
            .into_iter()
            .next()
    });
    assert_eq!((&*best.name, best.rating), ("Ann", 1016));
}

#[test]
fn when_the_server_stops_the_players_are_told_and_no_rating_moves() {
    let folder = tempfile::tempdir().unwrap();
    let config = || samestep_server::Config::new(folder.path().join("db").display().to_string());
    let site = Site::with(config());
    let mut game = Match::ranked(&site, 100_000);
    game.run_until(is_playing);
    drop(site);
    game.run_until(|player| player.error == Some(Error::ServerLost));
    assert_eq!(
        Site::with(config())
            .guest()
            .leaderboard("sums")
            .wait()
            .unwrap(),
        []
    );
}

#[test]
fn a_player_goes_by_udp_unless_it_stays_on_the_relay() {
    let site = Site::new();
    let clients = [site.guest().webrtc(WebRtcOptions::default()), site.guest()];
    let mut game = Match::new(
        clients,
        NewRoom::of::<Sums>().kept().name("a"),
        Room::new(()),
    );
    game.run_until(|player| {
        is_playing(player) && player.session.links()[0].is_relayed == (player.input == 2)
    });
    assert!(site.guest().rooms().wait().unwrap()[0].is_kept);
}

#[test]
fn a_server_without_the_games_bot_says_so() {
    let site = Site::new();
    let mut game = Match::new(
        [site.guest(), site.guest()],
        NewRoom::of::<Sums>().kept(),
        Room::new(()).bots(1),
    );
    game.0.truncate(1);
    game.run_until(|player| player.error.is_some());
    assert!(
        game.0[0]
            .error
            .as_ref()
            .unwrap()
            .to_string()
            .contains("no bot")
    );
}

#[test]
fn an_address_gets_only_a_cookie_until_it_returns_that() {
    let site = Site::new();
    let plan = json!({"game": "sums", "rules_version": 1, "capacity": 2, "is_ranked": false, "is_kept": true});
    let entry = json!({"wish": {"create": plan}, "secret": vec![7; 16], "names": [], "was_moved": false, "is_returning": false, "protocol": 2});
    let mut room = socket(&site, None).unwrap();
    room.send(Message::text(json!({"enter": entry}).to_string()))
        .unwrap();
    next(&mut room, "entered");
    let [own, other] = [(); 2].map(|()| UdpSocket::bind("127.0.0.1:0").unwrap());
    let ask = |socket: &UdpSocket, echo: Downward| {
        socket
            .set_read_timeout(Some(Duration::from_secs(30)))
            .unwrap();
        let (packet, mut answer) = (
            samestep::to_bytes(&Upward {
                ticket: Ticket::of(&[7; 16]),
                echo,
            }),
            [0; 99],
        );
        socket.send_to(&packet, site.server.local_addr()).unwrap();
        let length = socket.recv(&mut answer).unwrap();
        assert!(length < packet.len());
        samestep::from_bytes::<Downward>(&answer[..length]).unwrap()
    };
    let cookie = ask(&own, Downward::default());
    assert!(!cookie.hears && !ask(&other, cookie).hears && ask(&own, cookie).hears);
}
