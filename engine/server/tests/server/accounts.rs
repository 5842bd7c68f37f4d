//! Registering and logging in.

use samestep::online::NewRoom;

use crate::fixture::*;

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
