//! What every game must get through.

use crate::process::{Party, run};

macro_rules! for_each_game {
    ($($game:ident),+) => {$(
        mod $game {
            #[test]
            fn passes_the_sync_test() {
                super::passes_the_sync_test(stringify!($game));
            }

            #[test]
            fn survives_chaos_with_eight_players() {
                super::survives_chaos_with_eight_players(stringify!($game));
            }

            #[test]
            fn finishes_a_match_between_two_processes() {
                super::finishes_a_match_between_two_processes(stringify!($game));
            }
        }
    )+};
}

for_each_game!(tank, snake, danmaku, shooter, arpg, snakepit);

fn passes_the_sync_test(game: &str) {
    let folder = tempfile::tempdir().unwrap();
    let checked = run(folder.path(), &format!("check {game} --ticks 600 --seed 1"));
    assert_eq!(checked.only("checked")["ticks"], 600);
}

fn survives_chaos_with_eight_players(game: &str) {
    let folder = tempfile::tempdir().unwrap();
    let arguments =
        format!("simulate {game} --chaos --players 8 --matches 2 --ticks 900 --rtt 80 --seed 1");
    let ended = run(folder.path(), &arguments);
    assert_eq!(ended.only("simulated")["matches"], 2);
    assert!(ended.all("desync").is_empty(), "{:#?}", ended.events);
}

fn finishes_a_match_between_two_processes(game: &str) {
    let (party, host) = Party::host("udp", &format!("{game} --players 2 --seed 7 --ticks 120"));
    let guest = party.join("guest", "");
    assert_eq!(
        party.finish([host, guest])[0].only("finished")["ticks"],
        120
    );
}
