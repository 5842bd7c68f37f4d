//! `new`. `.ci/starter` builds and plays what it writes.

use std::fs;

use crate::process::run;

#[test]
fn a_new_project_has_its_folders_name_and_is_never_written_over() {
    let folder = tempfile::tempdir().unwrap();
    let read = |file: &str| {
        fs::read_to_string(folder.path().join("games/space-cards").join(file)).unwrap()
    };
    let arguments = "new games/space-cards/ --engine git@example.org:a/samestep.git";
    assert_eq!(
        run(folder.path(), arguments).only("created")["game"],
        "space-cards"
    );
    assert!(read("src/rules.rs").contains(r#"ID: &'static str = "space-cards""#));
    assert!(read("src/main.rs").contains(r#"App::new("Space cards")"#));
    assert!(read("Cargo.toml").contains(r#"git = "ssh://git@example.org/a/samestep.git""#));
    assert!(!read("README.md").contains('{'));
    run(folder.path(), arguments).assert_refused(1, "is there already");
}
