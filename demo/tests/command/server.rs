//! `serve`, and the commands that talk to it.

use std::fs::{self, File};
use std::io::Write;
use std::net::{TcpListener, TcpStream};

use crate::process::{Ended, Party, Process, assert_sealed, command, peer_options, run};

/// A folder with a server in it. The party's URL is that of the room "friday".
pub fn serve() -> (Party, Process) {
    let folder = tempfile::tempdir().unwrap();
    let mut party = Party {
        folder,
        url: String::new(),
    };
    let server = party.serve();
    (party, server)
}

impl Party {
    pub fn serve(&mut self) -> Process {
        let mut server = Process::start(
            self.folder.path(),
            "serve --listen 127.0.0.1:0 --data-dir server",
        );
        let url = server.wait_for("event", "listening")["url"].clone();
        self.url = format!("{}/friday", url.as_str().unwrap());
        server
    }

    pub fn open_room(&self, name: &str, game_and_options: &str) -> Process {
        let arguments = format!(
            "host {game_and_options} --room {} {}",
            self.url,
            peer_options(name)
        );
        let mut host = Process::start(self.folder.path(), &arguments);
        assert_eq!(host.wait_for("event", "listening")["url"], self.url);
        host
    }

    pub fn account(&self, verb: &str, name: &str, password: &str) -> Ended {
        self.type_into(
            &format!("account {verb} {} {name} --data-dir {name}", self.url),
            password,
        )
    }

    fn type_into(&self, arguments: &str, password: &str) -> Ended {
        let (folder, typed) = (self.folder.path(), self.folder.path().join("typed"));
        fs::write(&typed, format!("{password}\r\n")).unwrap();
        Process::spawn(command(folder, arguments).stdin(File::open(typed).unwrap())).end()
    }

    fn start(&self, arguments: &str) -> Process {
        Process::start(self.folder.path(), &arguments.replace("URL", &self.url))
    }

    pub fn ask(&self, question: &str) -> Ended {
        self.start(question).end()
    }
}

#[test]
fn a_room_is_listed_guarded_and_played_in() {
    let (party, _server) = serve();
    let host = party.open_room("host", "tank --ticks 120 --password sesame --relay-only");
    let listed = party.ask("rooms URL").only("rooms")["rooms"][0].clone();
    assert_eq!(
        (&listed["name"], &listed["players"]),
        (&"friday".into(), &1.into())
    );
    let guess = party.join("guest", "--password guess --relay-only").end();
    guess.assert_refused(1, "password is wrong");

    let typed = party
        .url
        .replace("ws://", "")
        .replace("friday", listed["code"].as_str().unwrap());
    let party = Party {
        url: typed.to_lowercase(),
        ..party
    };
    let ended = party.finish([host, party.join("guest", "--password sesame --relay-only")]);
    assert_eq!(ended[1].all("route")[0]["way"], "relayed");
}

#[test]
fn a_ranked_result_survives_kill_9() {
    let (mut party, mut server) = serve();
    for name in ["Zoë", "霊夢"] {
        party
            .account("register", name, "correct horse")
            .only("logged_in");
    }
    party
        .account("login", "Zoë", "wrong")
        .assert_refused(1, "password is wrong");
    let host = party.open_room("Zoë", "tank --ranked --ticks 120 --relay-only");
    party
        .join("guest", "--relay-only")
        .end()
        .assert_refused(1, "log in");
    let ended = party.finish([host, party.join("霊夢", "--relay-only")]);
    let stored = &ended[0].only("verdict")["match"];
    assert_eq!(
        (stored, &stored["ticks"]),
        (&ended[1].only("verdict")["match"], &120.into())
    );

    server.kill();
    let _server = party.serve();
    assert_eq!(
        party.ask("history URL zoë").only("history")["matches"][0],
        *stored
    );
    let board = party.ask("leaderboard tank URL");
    assert_eq!(board.only("leaderboard")["standings"][1]["matches"], 1);
    party
        .account("login", "霊夢", "correct horse")
        .only("logged_in");
    party
        .ask("account logout URL --data-dir 霊夢")
        .only("logged_out");
    party
        .ask("history URL --data-dir 霊夢")
        .assert_refused(2, "log in");
}

#[test]
fn two_who_ask_for_a_quick_match_play_each_other() {
    let (party, _server) = serve();
    let ask = |name| {
        let arguments = format!(
            "quick snake {} --relay-only {}",
            party.url,
            peer_options(name)
        );
        Process::start(party.folder.path(), &arguments)
    };
    let mut seats = [ask("a"), ask("b")]
        .each_mut()
        .map(|peer| peer.wait_for("event", "started")["seat"].as_u64());
    seats.sort();
    assert_eq!(seats, [Some(0), Some(1)]);
}

#[test]
#[cfg(unix)]
fn a_seeker_whose_host_is_suspended_in_the_lobby_finds_other_players() {
    let (party, _server) = serve();
    let ask = |name| {
        party.start(&format!(
            "quick snake URL --players 3 --relay-only {}",
            peer_options(name)
        ))
    };
    let mut host = ask("a");
    host.wait_for("event", "listening");
    let mut stranded = ask("b");
    std::thread::sleep(std::time::Duration::from_secs(1));
    host.signal("STOP");
    stranded.wait_for("event", "listening");
    let mut third = ask("c");
    host.signal("CONT");
    for peer in [&mut host, &mut stranded, &mut third] {
        peer.wait_for("event", "started");
    }
}

#[test]
fn a_player_and_an_operator_look_after_an_account() {
    let (party, mut server) = serve();
    party
        .account("register", "Ann", "first horse")
        .only("logged_in");
    party
        .account("password", "Ann", "first horse\r\nsecond horse")
        .only("logged_in");
    party
        .account("login", "Ann", "second horse")
        .only("logged_in");
    party
        .type_into("admin reset-password ann --data-dir server", "third horse")
        .only("password_reset");
    party.ask("admin --data-dir server ban Ann").only("banned");
    party
        .account("login", "Ann", "third horse")
        .assert_refused(1, "banned");
    party
        .ask("admin unban Ann --db server/server.sqlite")
        .only("unbanned");
    party
        .ask("admin ban Ann --db typo")
        .assert_refused(1, "no database typo");
    party
        .ask("admin backup copy --data-dir server")
        .only("backed_up");
    party
        .account("delete", "Ann", "third horse")
        .only("deleted");
    party
        .ask("history URL --data-dir Ann")
        .assert_refused(2, "log in");
    party.ask("admin ban Ann --db copy").only("banned");

    party
        .account("register", "Ann", "fourth horse")
        .only("logged_in");
    let log_out = |url: &str| party.ask(&format!("account logout {url} --data-dir Ann"));
    let elsewhere = log_out(&party.url.replace("127.0.0.1", "localhost"));
    assert_eq!(elsewhere.only("logged_out")["was_logged_in"], false);
    server.kill();
    log_out(&party.url).assert_refused(1, "forgotten here, but the server wasn't told");
    assert_eq!(
        log_out(&party.url).only("logged_out")["still_logged_in_at"],
        serde_json::json!([])
    );
}

#[test]
#[cfg(unix)]
fn sigterm_stops_the_server_cleanly_and_every_log_line_is_json() {
    let (party, server) = serve();
    let address = party
        .url
        .trim_start_matches("ws://")
        .trim_end_matches("/friday");
    TcpStream::connect(address)
        .unwrap()
        .write_all(b"\x1b[2J\r\n\r\n")
        .unwrap();
    party
        .account("register", "a\"b\\", "correct horse")
        .only("logged_in");
    server.signal("TERM");
    let ended = server.end();
    let parse = |line| serde_json::from_str::<serde_json::Value>(line).unwrap();
    let lines: Vec<_> = ended.stderr.lines().map(parse).collect();
    assert!(
        lines.iter().any(|line| line["account"] == "a\"b\\"),
        "{lines:?}"
    );
    assert_eq!(
        (ended.status, &lines.last().unwrap()["is_clean"]),
        (Some(0), &true.into())
    );
}

#[test]
fn a_server_that_cannot_start_says_why() {
    let (folder, taken) = (
        tempfile::tempdir().unwrap(),
        TcpListener::bind("127.0.0.1:0").unwrap(),
    );
    fs::write(folder.path().join("notes"), "These are somebody's notes.").unwrap();
    for (arguments, status, cause) in [
        (
            &*format!("{}", taken.local_addr().unwrap()),
            1,
            "can't listen",
        ),
        ("udp://127.0.0.1:0", 2, "ws://HOST:PORT"),
        ("127.0.0.1:0 --db notes", 1, "not a database"),
        ("127.0.0.1:0 --db mysql://a", 1, "postgres://"),
        ("127.0.0.1:0 --db host=db", 1, "postgres://"),
        ("127.0.0.1:0 --web nowhere", 2, "no such folder"),
    ] {
        run(folder.path(), &format!("serve --listen {arguments}")).assert_refused(status, cause);
    }
}

#[test]
#[ignore = "opens WebRTC"]
fn four_peers_finish_on_direct_paths_after_the_server_is_killed() {
    assert_sealed();
    let (party, mut server) = serve();
    let ticks = crate::online::ticks_to_join("ws");
    let host = party.open_room("host", &format!("tank --players 4 --ticks {ticks}"));
    let mut peers = [
        host,
        party.join("a", ""),
        party.join("b", ""),
        party.join("c", ""),
    ];
    peers.iter_mut().for_each(|peer| peer.wait_until_direct(3));
    server.kill();
    assert!(
        party
            .finish(peers)
            .iter()
            .all(|peer| peer.all("roster").is_empty())
    );
}
