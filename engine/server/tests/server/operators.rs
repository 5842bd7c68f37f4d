//! What an operator does beside a running server.

use samestep::online::NewRoom;
use samestep_server::{Admin, Config};

use crate::fixture::*;
use crate::rounds::*;

fn site_on_a_file(change: fn(Config) -> Config) -> (tempfile::TempDir, Site, Admin) {
    let folder = tempfile::tempdir().unwrap();
    let database = folder.path().join("db").display().to_string();
    let site = Site::with(change(Config::new(&database)));
    (folder, site, Admin::open(&database).unwrap())
}

#[test]
fn a_reset_password_replaces_the_old_one_and_its_logins() {
    let (_folder, site, admin) = site_on_a_file(|it| it);
    let ann = site.member("Ann");
    assert!(admin.reset_password("Bob", "another horse").is_err());
    assert!(admin.reset_password("Ann", "short").is_err());
    assert_eq!(admin.reset_password("ANN", "another horse").unwrap(), "Ann");
    assert_refused(ann.create(NewRoom::of::<Sums>().ranked()), "log in again");
    assert_refused(ann.log_in("Ann", PASSWORD), "wrong");
    ann.log_in("Ann", "another horse").wait().unwrap();
}

#[test]
fn a_banned_player_is_put_out_of_a_round_and_kept_out_until_the_ban_is_lifted() {
    let (_folder, site, admin) = site_on_a_file(|it| it);
    let mut game = Match::ranked(&site, 100_000);
    game.run_until(is_playing);
    admin.set_banned("霊夢", true).unwrap();
    game.run_until(|player| player.input == 2 || player.verdict.is_some());
    assert_eq!(placings(&game.0[0])[1], ("霊夢", None, -16));
    let ranked = || site.guest().leaderboard("sums").wait().unwrap().len();
    assert_refused(site.guest().log_in("霊夢", PASSWORD), "banned");
    assert_refused(site.guest().delete_account("霊夢", PASSWORD), "banned");
    assert_eq!(ranked(), 1);
    admin.set_banned("霊夢", false).unwrap();
    site.guest().log_in("霊夢", PASSWORD).wait().unwrap();
    assert_eq!(ranked(), 2);
}

#[test]
fn a_backup_of_a_running_server_starts_another_and_replaces_no_file() {
    let (folder, site, admin) = site_on_a_file(|it| it);
    Match::ranked(&site, 60).run_until(|player| player.verdict.is_some());
    let copy = folder.path().join("it's a copy");
    admin.back_up(&copy).unwrap();
    assert!(
        admin
            .back_up(&copy)
            .unwrap_err()
            .to_string()
            .contains("exists")
    );
    let restored = Site::with(Config::new(copy.display().to_string()));
    restored.guest().log_in("Ann", PASSWORD).wait().unwrap();
    let history = |site: &Site| site.guest().history("Ann").wait().unwrap();
    assert_eq!(
        (history(&restored), history(&site).len()),
        (history(&site), 1)
    );
    #[cfg(unix)]
    for file in folder.path().read_dir().unwrap().flatten() {
        let (file, path) = (file.metadata().unwrap(), file.path());
        let mode = std::os::unix::fs::MetadataExt::mode(&file);
        assert!(file.is_dir() || mode & 0o77 == 0, "{path:?}");
    }
}

#[test]
fn past_the_limit_a_replay_goes_and_its_result_stays() {
    let (_folder, site, _) = site_on_a_file(|config| config.max_replay_bytes(10));
    Match::ranked(&site, 60).run_until(|player| player.verdict.is_some());
    let id = site.guest().history("Ann").wait().unwrap().remove(0).id;
    let gone = (404, b"that match's replay is no longer kept".to_vec());
    eventually(|| (site.get(&format!("/v1/matches/{id}/replay")) == gone).then_some(()));
}
