//! A database that falters, and a server that restarts.

use std::io::{Read, Write};
use std::net::{TcpListener, TcpStream};
use std::path::Path;
use std::sync::{Arc, RwLock};

use samestep::online::{NewRoom, Verdict};
use samestep_server::Config;
use sqlx::{Connection, Executor, SqliteConnection};

use crate::fixture::*;
use crate::rounds::*;

/// Holds the database's write lock until it is dropped.
struct WriteLock(Option<SqliteConnection>, tokio::runtime::Runtime);

impl WriteLock {
    fn on(file: &Path) -> Self {
        let runtime = tokio::runtime::Runtime::new().unwrap();
        let connection = runtime.block_on(async {
            let url = format!("sqlite:{}", file.display());
            let mut connection = SqliteConnection::connect(&url).await.unwrap();
            connection.execute("BEGIN IMMEDIATE").await.unwrap();
            connection
        });
        Self(Some(connection), runtime)
    }
}

impl Drop for WriteLock {
    fn drop(&mut self) {
        self.1.block_on(self.0.take().unwrap().close()).unwrap();
    }
}

fn assert_guests_meet(site: &Site) {
    let guest = site.guest().players(["Cy"]);
    let mut host = guest
        .create(NewRoom::of::<Sums>().name("calm"))
        .wait()
        .unwrap();
    assert_connected(&mut guest.join("calm", None).wait().unwrap(), &mut host);
    assert!(
        (guest.rooms().wait().unwrap().iter()).any(|room| room.name.as_deref() == Some("calm"))
    );
    let seekers = [(); 2].map(|()| guest.quick_match(NewRoom::of::<Sums>()).wait().unwrap());
    assert_eq!(seekers[0].url, seekers[1].url);
}

/// Ends a ranked round while `fault` lasts.
fn end_round_during<T>(site: &Site, fault: impl FnOnce() -> T) -> (Match, T) {
    let mut game = Match::ranked(site, 100_000);
    game.run_until(is_playing);
    let fault = fault();
    game.0[1].session.leave();
    game.run_until(|_| site.metric("results_waiting") == 1);
    eventually(|| (site.get("/health").0 == 503).then_some(()));
    assert_guests_meet(site);
    (game, fault)
}

fn assert_counts_once(site: &Site, game: &mut Match) {
    game.run_until(|player| player.verdict.is_some());
    assert!(matches!(
        placings(&game.0[0])[..],
        [("Ann", Some(_), 16), ("霊夢", None, -16)]
    ));
    eventually(|| (site.get("/health").0 == 200).then_some(()));
    let best = site.guest().leaderboard("sums").wait().unwrap().remove(0);
    assert_eq!(
        (best.rating, best.matches, site.metric("results_waiting")),
        (1016, 1, 0)
    );
}

#[test]
fn a_result_outlasts_a_locked_database_and_a_restart_while_guests_play_on() {
    let folder = tempfile::tempdir().unwrap();
    let file = folder.path().join("db");
    let config = || Config::new(file.display().to_string());
    let site = Site::with(config());
    let (mut game, lock) = end_round_during(&site, || WriteLock::on(&file));
    let address = site.server.local_addr();
    drop((site, lock));
    assert_counts_once(&Site::at(address, config()), &mut game);
    assert_eq!(
        folder.path().join("db.results").read_dir().unwrap().count(),
        0
    );
}

#[test]
fn a_result_that_no_file_can_be_written_for_waits_in_memory() {
    let folder = tempfile::tempdir().unwrap();
    let file = folder.path().join("db");
    std::fs::write(folder.path().join("db.results"), "in the way").unwrap();
    let site = Site::with(Config::new(file.display().to_string()));
    let (mut game, lock) = end_round_during(&site, || WriteLock::on(&file));
    drop(lock);
    assert_counts_once(&site, &mut game);
}

#[test]
fn a_server_that_restarts_just_after_storing_a_round_says_that_it_counts() {
    let folder = tempfile::tempdir().unwrap();
    let config = || Config::new(folder.path().join("db").display().to_string());
    let site = Site::with(config());
    let mut game = Match::ranked(&site, 60);
    let mut witness = game.0[0].witness.take().unwrap();
    game.run_until(|player| player.result.is_some() && site.metric("results_stored_total") == 1);
    let address = site.server.local_addr();
    drop(site);
    let _site = Site::at(address, config());
    assert!(matches!(eventually(|| witness.poll()), Verdict::Stored(_)));
}

/// Passes bytes to and from `upstream`, except while the lock is held for writing.
fn stallable_proxy(upstream: String) -> (String, Arc<RwLock<()>>) {
    let (listener, gate) = (
        TcpListener::bind("127.0.0.1:0").unwrap(),
        Arc::<RwLock<()>>::default(),
    );
    let parts = (listener.local_addr().unwrap().to_string(), gate.clone());
    std::thread::spawn(move || {
        for near in listener.incoming().flatten() {
            let far = TcpStream::connect(&upstream).unwrap();
            for (from, to) in [(&near, &far), (&far, &near)] {
                let (mut from, mut to, gate) = (
                    from.try_clone().unwrap(),
                    to.try_clone().unwrap(),
                    gate.clone(),
                );
                std::thread::spawn(move || {
                    let mut buffer = [0; 4096];
                    while let Ok(length @ 1..) = from.read(&mut buffer) {
                        let _open = gate.read();
                        _ = to.write_all(&buffer[..length]);
                    }
                    _ = to.shutdown(std::net::Shutdown::Both);
                });
            }
        }
    });
    parts
}

#[test]
#[ignore = "needs PostgreSQL"]
fn a_stalled_postgres_holds_up_no_room_and_loses_no_result() {
    let database = new_postgres_database("stalled");
    let (proxy, gate) = stallable_proxy("127.0.0.1:5432".into());
    let site = Site::with(Config::new(database.replace("127.0.0.1", &proxy)));
    let (mut game, stall) = end_round_during(&site, || gate.write().unwrap());
    drop(stall);
    assert_counts_once(&site, &mut game);
}
