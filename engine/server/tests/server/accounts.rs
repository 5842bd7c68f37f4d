//! Registering, logging in, and changing or deleting an account.

use samestep::online::NewRoom;

use crate::fixture::*;
use crate::rounds::*;

#[test]
fn an_account_needs_its_password_and_guessing_is_limited() {
    let site = Site::new();
    assert_refused(site.guest().register("Zoë", "short"), "8 characters");
    site.member("Zoë");
    assert_eq!(
        site.guest().log_in(" ZOË ", PASSWORD).wait().unwrap().name,
        "Zoë"
    );
    assert_refused(site.guest().log_in("nobody", PASSWORD), "wrong");
    for _ in 0..5 {
        assert_refused(
            site.guest().log_in("Zoë", "a wrong guess"),
            "password is wrong",
        );
    }
    assert_refused(
        site.guest().log_in("Zoë", PASSWORD),
        "too many wrong attempts",
    );
}

#[test]
fn a_stolen_name_gets_nowhere() {
    let (site, room) = (Site::new(), NewRoom::of::<Sums>);
    let _room = site
        .member("Alice")
        .create(room().name("a"))
        .wait()
        .unwrap();
    let bob = site.member("Bob");
    for name in ["Alice", "alice ", "Аlice"] {
        assert_refused(site.guest().register(name, PASSWORD), "is taken");
        assert_refused(
            site.guest().players([name]).join("a", None),
            "belongs to an account",
        );
        assert_refused(
            bob.clone().players(["Bob", name]).create(room()),
            "belongs to an account",
        );
    }
    site.guest()
        .players(["Alicia"])
        .join("a", None)
        .wait()
        .unwrap();
}

#[test]
fn a_ranked_room_takes_a_login_that_has_not_ended() {
    let (site, room) = (Site::new(), || NewRoom::of::<Sums>().name("a").ranked());
    assert_refused(site.guest().create(room()), "log in");
    let login = site.guest().register("Ann", PASSWORD).wait().unwrap();
    let ann = site.guest().account(login.clone());
    let _room = ann.create(room()).wait().unwrap();
    assert_refused(site.guest().join("a", None), "log in");
    ann.log_out(&login).wait().unwrap();
    assert_refused(ann.join("a", None), "log in again");
}

#[test]
fn a_new_password_ends_the_other_logins() {
    let (site, ranked) = (Site::new(), || NewRoom::of::<Sums>().ranked());
    let elsewhere = site.member("Ann");
    assert_refused(
        site.guest()
            .change_password("Ann", "a guess", "another horse"),
        "wrong",
    );
    assert_refused(
        site.guest().change_password("Ann", PASSWORD, "short"),
        "8 characters",
    );
    elsewhere.create(ranked()).wait().unwrap();
    let login = site
        .guest()
        .change_password("ann", PASSWORD, "another horse")
        .wait()
        .unwrap();
    site.guest().account(login).create(ranked()).wait().unwrap();
    assert_refused(elsewhere.create(ranked()), "log in again");
    assert_refused(site.guest().log_in("Ann", PASSWORD), "wrong");
    site.guest().log_in("Ann", "another horse").wait().unwrap();
}

#[test]
fn deleting_an_account_frees_its_name_and_saves_no_round_that_it_is_losing() {
    let site = Site::new();
    let mut game = Match::ranked(&site, 100_000);
    game.run_until(is_playing);
    assert_refused(site.guest().delete_account("霊夢", "a guess"), "wrong");
    let deletion = std::cell::RefCell::new(site.guest().delete_account("霊夢", PASSWORD));
    game.run_until(|player| {
        player.input == 2 || deletion.borrow_mut().poll().transpose().unwrap().is_some()
    });
    game.0[1].session.leave();
    game.run_until(|player| player.verdict.is_some());
    assert!(matches!(
        placings(&game.0[0])[..],
        [("Ann", _, 16), ("(deleted)", None, _)]
    ));
    assert_eq!(site.member("霊夢").history("霊夢").wait().unwrap(), []);
}
