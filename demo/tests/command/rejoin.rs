//! In every game and on every route, a player is killed in mid-round and returns with its token.

use std::path::Path;
use std::time::{Duration, Instant};

use samestep::replay::Replay;

use crate::online::{changes, ticks_to_join};
use crate::process::{PATIENCE, Party, Process, assert_sealed};
use crate::server::serve;

/// The victim plays at least this long.
const TICKS_BEFORE_THE_KILL: u32 = 60;

#[derive(Clone, Copy, PartialEq)]
enum Route {
    Udp,
    ServerRelay,
    ServerAndWebRtc,
}

macro_rules! for_each_game {
    ($($game:ident $settings:literal,)+) => {$(
        mod $game {
            use super::{Route, a_killed_player_returns};

            const GAME: &str = concat!(stringify!($game), " ", $settings);

            #[test]
            fn a_killed_player_returns_over_udp() {
                a_killed_player_returns(GAME, Route::Udp);
            }

            #[test]
            fn a_killed_player_returns_over_the_servers_relay() {
                a_killed_player_returns(GAME, Route::ServerRelay);
            }

            #[test]
            #[ignore = "opens WebRTC"]
            fn a_killed_player_returns_through_the_server_and_webrtc() {
                a_killed_player_returns(GAME, Route::ServerAndWebRtc);
            }
        }
    )+};
}

// The settings keep the rules from ending a round before its last tick.
for_each_game! {
    tank "",
    snake "--set width=40 --set height=40 --set pace=0.5",
    danmaku "",
    shooter "--set lives=99",
    arpg "",
    snakepit "",
    skirmish "",
    tumble "",
}

fn a_killed_player_returns(game: &str, route: Route) {
    let (ticks, peer_options) = match route {
        Route::Udp => (ticks_to_join("udp"), ""),
        Route::ServerRelay => (ticks_to_join("udp"), "--relay-only"),
        Route::ServerAndWebRtc => {
            assert_sealed();
            (ticks_to_join("ws"), "")
        }
    };
    let ticks = ticks + 2 * TICKS_BEFORE_THE_KILL;
    // A busy machine can hold a living process up for longer than the default second.
    let room = format!("{game} --players 3 --seed 7 --ticks {ticks} --drop-after 3000");
    let (party, host, _server) = if route == Route::Udp {
        let (party, host) = Party::host("udp", &room);
        (party, host, None)
    } else {
        let (party, server) = serve();
        let host = party.open_room("host", &format!("{room} {peer_options}"));
        (party, host, Some(server))
    };
    let join = |name| party.join(name, peer_options);
    let mut peers = [host, join("guest"), join("victim")];

    let [host, _, victim] = &mut peers;
    let seat = victim.wait_for("event", "started")["seat"].clone();
    wait_for_mid_round(victim, party.folder.path());
    if route == Route::ServerAndWebRtc {
        victim.wait_until_direct(2);
    }
    victim.kill();
    let left_at = host.wait_for("change", "away")["tick"].as_u64().unwrap();
    *victim = join("victim");

    let ended = party.finish(peers);
    let returned = ended[2].only("started");
    assert_eq!(returned["seat"], seat);
    assert_eq!(changes(&ended[..2], &seat), ["away", "back"]);
    let mid_round = u64::from(TICKS_BEFORE_THE_KILL)..u64::from(ticks);
    assert!(mid_round.contains(&left_at), "it left at tick {left_at}");
    assert!((left_at..mid_round.end).contains(&returned["tick"].as_u64().unwrap()));
    assert_eq!(ended[0].only("finished")["ticks"], ticks);
}

/// The command reports no ticks as they pass, but its recording grows.
fn wait_for_mid_round(peer: &mut Process, folder: &Path) {
    let recording = peer.wait_for("event", "recording");
    let (path, start) = (
        folder.join(recording["path"].as_str().unwrap()),
        Instant::now(),
    );
    while !Replay::open(&path)
        .is_ok_and(|so_far| so_far.info().last_tick.0 >= TICKS_BEFORE_THE_KILL)
    {
        assert!(start.elapsed() < PATIENCE, "the round doesn't get going");
        std::thread::sleep(Duration::from_millis(50));
    }
}
