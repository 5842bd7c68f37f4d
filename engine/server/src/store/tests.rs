//! The same tests on both databases. `.ci/postgres` starts a server for the ignored half.

use samestep::relay::{Listing, MatchRecord, Placing};
use sqlx::{Connection, Row};

use super::*;
use crate::advert::Advert;
use crate::names::Name;

macro_rules! on_both_databases {
    ($($test:ident,)+) => {
        mod sqlite {
            $(#[tokio::test] async fn $test() {
                let folder = tempfile::tempdir().unwrap();
                super::$test(folder.path().join("a b%?é.db").to_str().unwrap()).await;
            })+
        }
        mod postgres {
            $(#[tokio::test] #[ignore = "needs PostgreSQL"] async fn $test() {
                super::$test(&super::new_postgres_database(stringify!($test)).await).await;
            })+
        }
    };
}

on_both_databases! {
    names_stay_whole_and_stay_text,
    logins_expire_end_and_are_bounded,
    a_match_is_stored_once_and_moves_the_ratings,
    a_room_is_found_until_its_server_goes_quiet,
    migrations_apply_whole_once_and_never_backwards,
    the_released_database_migrates_whole,
    a_deleted_account_leaves_its_rounds_without_its_name,
    the_newest_replays_that_fit_are_kept,
}

async fn new_postgres_database(name: &str) -> String {
    sqlx::any::install_default_drivers();
    let server = std::env::var("TEST_POSTGRES").expect("run this under .ci/postgres");
    let mut admin = sqlx::AnyConnection::connect(&format!("{server}/postgres"))
        .await
        .unwrap();
    admin
        .execute(AssertSqlSafe(format!("CREATE DATABASE {name}")))
        .await
        .unwrap();
    format!("{server}/{name}")
}

async fn open(database: &str) -> Store {
    open_as(database, "ws://here:1").await.unwrap()
}

async fn open_as(database: &str, server: &str) -> Result<Store> {
    Store::open(&Location::new(database)?, server).await
}

/// Between Ann and Bob, with a replay of three bytes.
async fn add_match(store: &Store, id: &str, scores: [Option<i32>; 2]) -> MatchRecord {
    let mut record = MatchRecord::default();
    (record.id, record.game) = (id.into(), "pong".into());
    for (name, score) in ["Ann", "Bob"].into_iter().zip(scores) {
        let mut placing = Placing::default();
        (placing.name, placing.score) = (name.into(), score);
        record.players.push(placing);
    }
    store.add_match(&record, &[0, 255, b'1']).await.unwrap()
}

async fn account(store: &Store, name: &str) -> Name {
    let name = Name::new(name).unwrap();
    assert!(store.add_account(&name, "hash").await.unwrap());
    name
}

async fn names_stay_whole_and_stay_text(database: &str) {
    let store = open(database).await;
    for typed in [
        "霊夢",
        "نام",
        "👩‍🚀",
        "x'); DROP TABLE accounts; --",
        "$1 %_\\\"",
    ] {
        let name = account(&store, typed).await;
        let found = store.account(&name.key).await.unwrap().unwrap();
        assert_eq!((&*found.name.text, &*found.password_hash), (typed, "hash"));
        assert!(!store.add_account(&name, "other").await.unwrap());
    }
    assert_eq!(store.account("%").await.unwrap(), None);
}

async fn logins_expire_end_and_are_bounded(database: &str) {
    let (store, end) = (open(database).await, now() + 100);
    let ann = account(&store, "Ann").await;
    for number in 0..40 {
        store
            .add_login(&number.to_string(), (&ann.key, "hash"), end + number)
            .await
            .unwrap();
    }
    let key = ann.key.clone();
    let works = async |token, time| store.logged_in(token, time).await.unwrap();
    assert_eq!(
        (works("7", 0).await, works("8", 0).await),
        (None, Some(ann.clone()))
    );
    assert_eq!(
        (works("9", end + 8).await, works("9", end + 9).await),
        (Some(ann), None)
    );
    store.remove_login("8").await.unwrap();
    assert_eq!(works("8", 0).await, None);
    assert!(
        !store
            .add_login("late", (&key, "an older hash"), end)
            .await
            .unwrap()
    );
}

async fn a_match_is_stored_once_and_moves_the_ratings(database: &str) {
    let store = open(database).await;
    let (ann, _) = (account(&store, "Ann").await, account(&store, "Bob").await);
    let add = async |id, scores| add_match(&store, id, scores).await;
    let first = add("1", [None, Some(-3)]).await;
    assert_eq!(add("1", [Some(9), Some(0)]).await, first);
    // A draw against the stronger player is worth a point.
    let second = add("2", [Some(4), Some(4)]).await;
    store.close().await;

    let store = open(database).await;
    let relay = store.leaderboard("pong").await.unwrap();
    let lines: Vec<_> = relay
        .iter()
        .map(|s| (&*s.name, s.rating, s.matches, s.wins))
        .collect();
    assert_eq!(lines, [("Bob", 1015, 2, 1), ("Ann", 985, 2, 0)]);
    assert_eq!(store.history(&ann.key).await.unwrap(), [second, first]);
    assert_eq!(store.replay("2").await.unwrap().unwrap(), [0, 255, b'1']);
    assert_eq!(store.leaderboard("other").await.unwrap(), []);
}

async fn a_room_is_found_until_its_server_goes_quiet(database: &str) {
    let (here, there) = (
        open(database).await,
        open_as(database, "ws://there:1").await.unwrap(),
    );
    let advert = |code: &str, name: Option<&str>| {
        let mut listing = Listing::default();
        listing.code = code.into();
        Advert {
            listing,
            name_key: name.map(Into::into),
            waits_for: None,
        }
    };
    let (mut friday, rival) = (advert("A", Some("friday")), advert("B", Some("friday")));
    for (store, room, is_free) in [
        (&there, &friday, true),
        (&here, &rival, false),
        (&there, &advert("C", None), true),
        (&here, &advert("D", None), true),
    ] {
        assert_eq!(store.claim_room(room).await.unwrap(), is_free);
    }
    (friday.listing.players, friday.waits_for) = (3, Some("pong".into()));
    there
        .update_rooms(std::slice::from_ref(&friday), &[])
        .await
        .unwrap();
    let owner = Some("ws://there:1".to_owned());
    assert_eq!(here.rooms_elsewhere().await.unwrap(), [friday.listing]);
    assert_eq!(here.server_of(None, Some("friday")).await.unwrap(), owner);
    assert_eq!(here.server_of(Some("C"), None).await.unwrap(), owner);
    assert_eq!(here.server_to_wait_at("pong").await.unwrap(), owner);
    assert_eq!(there.server_to_wait_at("pong").await.unwrap(), None);
    assert_eq!(here.server_of(Some("D"), None).await.unwrap(), None);

    let age =
        sqlx::query("UPDATE rooms SET seen_at = $1").bind(now() - directory::STALE_SECONDS - 1);
    age.execute(&here.pool).await.unwrap();
    assert_eq!(here.server_of(Some("A"), None).await.unwrap(), None);
    assert!(here.claim_room(&rival).await.unwrap());
    assert_eq!(
        (
            here.renew_rooms().await.unwrap().len(),
            there.renew_rooms().await.unwrap().len()
        ),
        (2, 0)
    );
}

async fn migrations_apply_whole_once_and_never_backwards(database: &str) {
    let store = open(database).await;
    let ann = account(&store, "Ann").await;
    let with = |next: &[&'static str]| [MIGRATIONS, next].concat();
    let next = "ALTER TABLE accounts ADD COLUMN motto TEXT";
    assert!(store.migrate(&with(&[next, "NONSENSE"])).await.is_err());
    store.migrate(&with(&[next])).await.unwrap();
    store.migrate(&with(&[next])).await.unwrap();
    assert!(store.account(&ann.key).await.unwrap().is_some());
    let refusal = open_as(database, "").await.err().unwrap();
    assert!(refusal.to_string().contains("newer version"), "{refusal}");
}

async fn a_deleted_account_leaves_its_rounds_without_its_name(database: &str) {
    let store = open(database).await;
    let (ann, bob) = (account(&store, "Ann").await, account(&store, "Bob").await);
    let mut record = add_match(&store, "1", [Some(1), Some(0)]).await;
    store
        .add_login("token", (&bob.key, "hash"), i64::MAX)
        .await
        .unwrap();
    store.delete_account(&bob).await.unwrap();
    record.players[1].name = "(deleted)".into();
    assert_eq!(store.history(&ann.key).await.unwrap(), [record]);
    assert_eq!(store.replay("1").await.unwrap(), Some(Vec::new()));
    assert_eq!(store.logged_in("token", 0).await.unwrap(), None);
    assert_eq!(store.leaderboard("pong").await.unwrap().len(), 1);
    assert_eq!(store.rating("pong", &ann.key).await.unwrap(), 1016);
}

async fn the_newest_replays_that_fit_are_kept(database: &str) {
    let store = open(database).await;
    let _players = (account(&store, "Ann").await, account(&store, "Bob").await);
    for id in ["b", "c", "a"] {
        add_match(&store, id, [None; 2]).await;
    }
    store.prune_replays(8).await.unwrap();
    let size = async |id| store.replay(id).await.unwrap().unwrap().len();
    assert_eq!(
        [size("b").await, size("c").await, size("a").await],
        [0, 3, 3]
    );
}

/// Copies the rows of the file that the release wrote into its schema.
async fn the_released_database_migrates_whole(database: &str) {
    sqlx::any::install_default_drivers();
    let location = Location::new(database).unwrap();
    let old = Store {
        pool: AnyPool::connect(&location.url).await.unwrap(),
        is_postgres: location.is_postgres(),
        server: String::new(),
    };
    old.migrate(&MIGRATIONS[..1]).await.unwrap();
    let file = concat!(
        env!("CARGO_MANIFEST_DIR"),
        "/../../demo/tests/released/server.sqlite"
    );
    let released = AnyPool::connect(&format!("sqlite:{file}?immutable=true"))
        .await
        .unwrap();
    for table in ["accounts", "logins", "matches", "participants", "standings"] {
        for row in released
            .fetch_all(AssertSqlSafe(format!("SELECT * FROM {table}")))
            .await
            .unwrap()
        {
            let places: Vec<_> = (1..=row.len()).map(|number| format!("${number}")).collect();
            let mut add = sqlx::query(AssertSqlSafe(format!(
                "INSERT INTO {table} VALUES ({})",
                places.join(", ")
            )));
            for column in 0..row.len() {
                add = match (
                    row.try_get::<i64, _>(column),
                    row.try_get::<String, _>(column),
                ) {
                    (Ok(number), _) => add.bind(number),
                    (_, Ok(text)) => add.bind(text),
                    _ => add.bind(row.get::<Vec<u8>, _>(column)),
                };
            }
            add.execute(&old.pool).await.unwrap();
        }
    }
    old.close().await;

    let (store, key) = (open(database).await, Name::new("Zoë").unwrap().key);
    let account = store.account(&key).await.unwrap().unwrap();
    assert!(
        crate::passwords::is_right("correct horse", &account.password_hash) && !account.is_banned
    );
    let (token, replay): (String, Vec<u8>) =
        sqlx::query_as("SELECT token_hash, replay FROM logins, matches")
            .fetch_one(&released)
            .await
            .unwrap();
    assert!(store.logged_in(&token, now()).await.unwrap().is_some());
    let id = &store.history(&key).await.unwrap()[0].id;
    assert_eq!(store.replay(id).await.unwrap(), Some(replay));
    assert_eq!(store.rating("shooter", &key).await.unwrap(), 984);
    store.try_writing().await.unwrap();
}
