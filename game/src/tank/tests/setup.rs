use alloc::string::{String, ToString};

use super::*;

fn refusal(key: &str, value: &str) -> String {
    let mut setup = Setup::default();
    let error = setup.set(key, value).unwrap_err();
    assert_eq!(setup, Setup::default());
    error.to_string()
}

#[test]
fn an_unknown_key_is_refused_with_the_known_ones() {
    assert!(
        refusal("gravity", "1")
            .starts_with(r#"there is no key "gravity"; the keys are seconds, width"#)
    );
}

#[test]
fn a_bad_value_is_refused_with_the_range() {
    assert_eq!(
        refusal("seconds", "0"),
        r#"seconds must be a whole number from 1 to 3600, not "0""#
    );
    for key in Setup::KEYS {
        for value in ["", "x", "-1", "5000"] {
            assert!(refusal(key.name, value).starts_with(key.name));
        }
    }
    for walls in ["1,1,2", "2,1,1,2", "1,1,2,101", &["1,1,2,2"; 17].join("/")] {
        assert!(refusal("walls", walls).starts_with("walls must be"));
    }
}

#[test]
fn start_checks_the_same_ranges() {
    let setup = Setup {
        tank_radius: Fx::ZERO,
        ..Setup::default()
    };
    let error = TankWar::start(&setup, 0).unwrap_err();
    assert_eq!(
        error.to_string(),
        "tank_radius must be a number from 0.1 to 1"
    );
}

#[test]
fn a_map_without_room_for_a_tank_is_refused() {
    let error = TankWar::start(&setup_with("walls=0,0.9,100,100"), 0).unwrap_err();
    assert!(error.to_string().starts_with("walls leave no room"));
}

#[test]
fn a_key_prints_as_one_line_of_help() {
    assert_eq!(
        Setup::KEYS[0].to_string(),
        "seconds=180          1 to 3600   Length of the match, in seconds."
    );
}
