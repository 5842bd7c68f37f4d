//! Opening, finding and entering rooms.

use std::net::TcpListener;
use std::time::{Duration, Instant};

use samestep::online::{Client, Entry, NewRoom};
use samestep::transport::{Transport, WebRtcOptions, WebRtcTransport};
use samestep::{Notice, Options, Room, Session};
use samestep_server::Config;
use serde_json::{Value, json};

use crate::fixture::*;

fn room() -> NewRoom {
    NewRoom::of::<Sums>()
}

fn code(entry: &Entry) -> &str {
    &entry.listing.as_ref().unwrap().code
}

fn assert_match_finishes(host: WebRtcTransport, guest: WebRtcTransport) {
    let room = Room::new(())
        .tick_limit(30)
        .drop_after(Duration::from_secs(60));
    let mut sessions = [
        Session::<Sums>::host(host, room, Options::new()).unwrap(),
        Session::join(guest, Options::new()).unwrap(),
    ];
    let (start, mut outcomes) = (Instant::now(), Vec::new());
    eventually(|| {
        for session in &mut sessions {
            session.update(start.elapsed(), |_| 1).unwrap();
            outcomes.extend(session.notices().filter_map(|notice| match notice {
                Notice::Finished(result) => Some(result.outcome),
                _ => None,
            }));
        }
        (outcomes.len() == 2).then_some(())
    });
    assert_eq!(outcomes[0], outcomes[1]);
    assert!(outcomes[0].scores[1] > Some(0));
}

#[test]
fn a_match_finishes_through_a_servers_relay() {
    let site = Site::new();
    let host = site.guest().create(room().name("金曜 夜")).wait().unwrap();
    let options = WebRtcOptions::default().relay_only();
    let guest = WebRtcTransport::connect(&host.url.to_string(), &options).unwrap();
    assert_match_finishes(host.transport, guest);
    assert!(site.metric("relayed_messages_total") > 0);
}

#[test]
fn a_game_without_rules_has_rooms_that_are_neither_kept_nor_ranked() {
    let config = Config::new("sqlite::memory:").game_without_rules("sums", 1);
    let server = config
        .start(TcpListener::bind("127.0.0.1:0").unwrap())
        .unwrap();
    let url = server.local_addr().to_string().parse().unwrap();
    let site = Site { server, url };
    assert_refused(site.guest().create(room().kept()), "neither keep nor rank");
    assert_refused(
        site.member("Ada").create(room().ranked()),
        "neither keep nor rank",
    );
    assert_refused(site.guest().create(room().capacity(9)), "1 to 8 players");
    let host = site.guest().create(room()).wait().unwrap();
    let guest = site.guest().join(code(&host), None).wait().unwrap();
    assert_match_finishes(host.transport, guest.transport);
}

#[test]
fn a_match_finishes_through_a_hosts_own_relay() {
    let options = WebRtcOptions::default().relay_only();
    let host = WebRtcTransport::listen("127.0.0.1:0", &options).unwrap();
    let url = host.local_addr().unwrap().to_string();
    assert_refused(Client::new(&url.parse().unwrap()).rooms(), "not a server");
    assert_match_finishes(host, WebRtcTransport::connect(&url, &options).unwrap());
}

#[test]
fn a_room_is_found_by_its_name_or_code_as_people_type_them() {
    let site = Site::new();
    let host = site
        .guest()
        .create(room().name("Friday Night"))
        .wait()
        .unwrap();
    let (front, back) = code(&host).split_at(3);
    for typed in [
        " friday  NIGHT ",
        &format!("{front}-{back} ").to_lowercase(),
    ] {
        let guest = site.guest().join(typed, None).wait().unwrap();
        assert_eq!((code(&guest), guest.is_host), (code(&host), false));
    }
    assert_refused(site.guest().join("saturday", None), "no room \"saturday\"");
    assert_refused(site.guest().join("", None), "add a room's name or code");
    assert_refused(site.guest().create(room().name("FRIDAYNIGHT")), "already");
    assert_refused(
        site.guest().create(room().name("a\x1b[2J")),
        "control characters",
    );
    assert_refused(site.guest().create(room().capacity(9)), "1 to 8");
}

#[test]
fn a_code_is_given_again_only_once_its_room_is_empty() {
    let site = Site::new();
    let first = site.guest().create(room()).wait().unwrap();
    let old = code(&first).to_owned();
    let reopen = || site.guest().create(room().reopen(&old)).wait().unwrap();
    assert_ne!(code(&reopen()), old);
    drop(first);
    let again = eventually(|| {
        std::thread::sleep(Duration::from_millis(100));
        Some(reopen()).filter(|entry| code(entry) == old)
    });
    assert!(again.is_host && !site.guest().join(&old, None).wait().unwrap().is_host);
}

#[test]
fn the_list_has_the_named_rooms_and_counts_their_players() {
    let site = Site::new();
    let _unlisted = site.guest().create(room()).wait().unwrap();
    let named = room().name("a").capacity(4).password("x");
    let entries = [
        site.guest().create(named).wait(),
        site.guest().join("a", Some("x")).wait(),
    ];
    let watcher = site.guest().watch("a", Some("x")).wait();
    let [listed] = &site.guest().rooms().wait().unwrap()[..] else {
        panic!()
    };
    assert_eq!(
        (listed.players, listed.capacity, listed.has_password),
        (2, 4, true)
    );
    assert_eq!(
        site.get("/v1/rooms").1,
        serde_json::to_vec(&[listed]).unwrap()
    );

    drop((entries, watcher));
    eventually(|| site.guest().create(room().name("a")).wait().ok());
}

#[test]
fn a_wrong_password_gets_nowhere_and_guessing_is_limited() {
    let site = Site::new();
    let _host = site
        .guest()
        .create(room().name("a").password("sésame"))
        .wait()
        .unwrap();
    assert_refused(site.guest().join("a", None), "has a password");
    for _ in 0..10 {
        site.guest()
            .join("a", Some("se\u{301}same"))
            .wait()
            .unwrap();
    }
    for _ in 0..5 {
        assert_refused(site.guest().watch("a", Some("guess")), "password is wrong");
    }
    assert_refused(
        site.guest().join("a", Some("sésame")),
        "too many wrong attempts",
    );
}

#[test]
fn another_rooms_packets_get_nowhere() {
    let site = Site::new();
    let mut stranger = site.guest().create(room()).wait().unwrap();
    let mut host = site.guest().create(room().name("a")).wait().unwrap();
    let mut guest = site.guest().join("a", None).wait().unwrap();
    assert_connected(&mut guest, &mut host);
    stranger
        .transport
        .send(guest.transport.entry_points()[0], b"intrusion");
    stranger.transport.flush();
    eventually(|| (site.metric("dropped_messages_total") == 1).then_some(()));

    guest
        .transport
        .send(guest.transport.entry_points()[0], b"last");
    guest.transport.flush();
    let next = eventually(|| receive(&mut host).filter(|datagram| datagram != b"hello"));
    assert_eq!(next, b"last");
}

#[test]
fn quick_matches_fill_one_room_at_a_time() {
    let site = Site::new();
    let _other_size = site.guest().quick_match(room().capacity(3)).wait().unwrap();
    let mut asked: Vec<_> = (0..6)
        .map(|_| site.guest().quick_match(room().capacity(2)))
        .collect();
    let mut entries = Vec::new();
    eventually(|| {
        entries.extend(
            asked
                .iter_mut()
                .filter_map(|pending| pending.poll())
                .map(Result::unwrap),
        );
        (entries.len() == 6).then_some(())
    });
    entries.sort_by_key(|entry| (code(entry).to_owned(), entry.is_host));
    for pair in entries.chunks(2) {
        assert_eq!(
            (code(&pair[0]), pair[0].is_host, pair[1].is_host),
            (code(&pair[1]), false, true)
        );
    }
}

#[test]
fn a_list_of_501_rooms_is_whole_and_comes_in_pages_over_http() {
    let site = Site::new();
    let _hosts: Vec<_> = (0..501).map(|number| {
        let plan = json!({"game": "sums", "rules_version": 1, "capacity": 2, "is_ranked": false, "name": number.to_string()});
        let entry = json!({"wish": {"create": plan}, "secret": vec![0; 16], "names": [], "was_moved": false, "is_returning": false});
        let mut host = socket(&site, None).unwrap();
        host.send(json!({"enter": entry}).to_string().into()).unwrap();
        next(&mut host, "entered");
        host
    }).collect();
    assert_eq!(site.guest().rooms().wait().unwrap().len(), 501);
    let page = |path| {
        let (head, body) = site.get_with_head(path);
        (
            serde_json::from_slice::<Vec<Value>>(&body).unwrap().len(),
            head.contains("link: <?skip=500>"),
        )
    };
    assert_eq!(
        [page("/v1/rooms"), page("/v1/rooms?skip=500")],
        [(500, true), (1, false)]
    );
}

#[test]
fn a_slash_after_a_rooms_name_does_no_harm() {
    let site = Site::new();
    let url = format!("{}/friday/", site.url);
    let host = Client::new(&url.parse().unwrap()).webrtc(WebRtcOptions::default().relay_only());
    let host = host.create(room()).wait().unwrap();
    assert_eq!(host.url, site.url.with_room("friday"));
    let guest = WebRtcTransport::connect(&url, &WebRtcOptions::default().relay_only()).unwrap();
    assert_match_finishes(host.transport, guest);
}

#[test]
fn a_browser_is_told_to_ask_whether_the_page_has_changed() {
    let folder = tempfile::tempdir().unwrap();
    std::fs::write(folder.path().join("index.html"), "hello").unwrap();
    let site = Site::with(Config::new("sqlite::memory:").web_folder(folder.path()));
    let (head, body) = site.get_with_head("/");
    assert!(
        head.contains("cache-control: no-cache") && body == b"hello",
        "{head}"
    );
}

#[test]
fn health_and_unknown_paths_answer_over_http() {
    let site = Site::new();
    for (path, status) in [
        ("/health", 200),
        ("/v1/leaderboards/sums", 200),
        ("/v1/leaderboards/chess", 404),
        ("/v1/accounts/%00/matches", 404),
        ("/v1/matches/ab/replay", 404),
        ("/v1/socket", 426),
    ] {
        assert_eq!(site.get(path).0, status, "{path}");
    }
}

#[test]
#[ignore = "needs PostgreSQL"]
fn servers_on_one_postgres_share_accounts_and_rooms() {
    let database = new_postgres_database("shared");
    let [first, second] = [(); 2].map(|()| Site::with(Config::new(&database)));
    first.member("Ann");
    let login = second.guest().log_in("ann", PASSWORD).wait().unwrap();

    let mut host = first.guest().create(room().name("shared")).wait().unwrap();
    assert_refused(second.guest().create(room().name("Shared")), "already");
    let mut guest = second
        .guest()
        .account(login)
        .players(["Ann"])
        .join("shared", None)
        .wait()
        .unwrap();
    assert_eq!(guest.url, host.url);
    assert_connected(&mut guest, &mut host);
    let listed = || second.guest().rooms().wait().unwrap();
    eventually(|| listed().pop().filter(|room| room.players == 2));

    let waiting = first.guest().quick_match(room()).wait().unwrap();
    assert_eq!(
        code(&second.guest().quick_match(room()).wait().unwrap()),
        code(&waiting)
    );
    drop(first);
    assert_eq!(listed(), []);
}
