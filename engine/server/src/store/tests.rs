//! The same tests on both databases. `.ci/postgres` starts a server for the ignored half.

use samestep::relay::{Listing, MatchRecord};
use sqlx::Connection;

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
    Store::open(database, "ws://here:1").await.unwrap()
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
        let (found, hash) = store.account(&name.key).await.unwrap().unwrap();
        assert_eq!((found.text.as_str(), hash.as_str()), (typed, "hash"));
        assert!(!store.add_account(&name, "other").await.unwrap());
    }
    assert_eq!(store.account("%").await.unwrap(), None);
}

async fn logins_expire_end_and_are_bounded(database: &str) {
    let (store, end) = (open(database).await, now() + 100);
    let ann = account(&store, "Ann").await;
    for number in 0..40 {
        store
            .add_login(&number.to_string(), &ann.key, end + number)
            .await
            .unwrap();
    }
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
}

async fn a_match_is_stored_once_and_moves_the_ratings(database: &str) {
    let store = open(database).await;
    let (ann, bob) = (account(&store, "Ann").await, account(&store, "Bob").await);
    let add = async |id: &str, scores: [Option<i32>; 2]| {
        let mut record = MatchRecord::default();
        (record.id, record.game) = (id.into(), "pong".into());
        let scores = [ann.clone(), bob.clone()].into_iter().zip(scores).collect();
        store
            .add_match(record, scores, vec![0, 255, b'1'])
            .await
            .unwrap()
    };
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
        Store::open(database, "ws://there:1").await.unwrap(),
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
        .update_rooms(std::slice::from_ref(&friday))
        .await
        .unwrap();
    let owner = Some("ws://there:1".to_owned());
    assert_eq!(here.rooms_elsewhere().await.unwrap(), [friday.listing]);
    assert_eq!(here.server_of(None, Some("friday")).await.unwrap(), owner);
    assert_eq!(here.server_of(Some("C"), None).await.unwrap(), owner);
    assert_eq!(here.server_waiting_for("pong").await.unwrap(), owner);
    assert_eq!(here.server_of(Some("D"), None).await.unwrap(), None);

    let age =
        sqlx::query("UPDATE rooms SET seen_at = $1").bind(now() - directory::STALE_SECONDS - 1);
    age.execute(&here.pool).await.unwrap();
    assert_eq!(here.server_of(Some("A"), None).await.unwrap(), None);
    assert!(here.claim_room(&rival).await.unwrap());
    assert_eq!(
        (
            here.renew_rooms().await.unwrap(),
            there.renew_rooms().await.unwrap()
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
    let refusal = Store::open(database, "").await.err().unwrap();
    assert!(refusal.to_string().contains("newer version"), "{refusal}");
}
