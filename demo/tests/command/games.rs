//! What every game must get through.

use std::collections::BTreeSet;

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
            fn has_a_picture() {
                super::has_a_picture_that_is_the_same_twice(stringify!($game));
            }

            #[test]
            fn finishes_a_match_between_two_processes() {
                super::finishes_a_match_between_two_processes(stringify!($game));
            }
        }
    )+};
}

for_each_game!(
    tank, snake, danmaku, shooter, arpg, snakepit, skirmish, tumble
);

fn passes_the_sync_test(game: &str) {
    let folder = tempfile::tempdir().unwrap();
    let checked = run(folder.path(), &format!("check {game} --ticks 600 --seed 1"));
    assert_eq!(checked.only("checked")["ticks"], 600);
}

fn has_a_picture_that_is_the_same_twice(game: &str) {
    let folder = tempfile::tempdir().unwrap();
    let folder = folder.path();
    run(
        folder,
        &format!("play {game} --headless --seed 1 --bots 2 --ticks 150 --record a.replay"),
    )
    .only("finished");
    let [first, second] = ["a.png", "b.png"].map(|name| {
        run(folder, &format!("replay export a.replay --out {name}")).only("exported");
        std::fs::read(folder.join(name)).unwrap()
    });
    assert!(first == second);
    let mut reader = png::Decoder::new(&first[..]).read_info().unwrap();
    let mut bytes = vec![0; reader.output_buffer_size()];
    let width = reader.next_frame(&mut bytes).unwrap().width as usize;
    // Clear of the scoreboard, which alone would have enough colours.
    let game = &bytes.as_chunks::<3>().0[100 * width..];
    assert!(game.iter().collect::<BTreeSet<_>>().len() > 300);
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

#[test]
fn twelve_processes_finish_a_round_of_snakepit() {
    let (party, host) = Party::host(
        "udp",
        "snakepit --players 12 --bots 20 --seed 7 --ticks 120",
    );
    let guests = (1..12).map(|index| party.join(&format!("guest{index}"), ""));
    let ended = party.finish([host].into_iter().chain(guests).collect::<Vec<_>>());
    assert_eq!(
        ended[0].only("finished")["scores"]
            .as_array()
            .unwrap()
            .len(),
        32
    );
    let seats: BTreeSet<_> = (ended.iter().map(|it| it.only("started")["seat"].as_u64())).collect();
    assert_eq!(seats.len(), 12);
}

#[test]
fn a_setting_comes_from_a_file_and_its_error_names_the_cause() {
    let folder = tempfile::tempdir().unwrap();
    let map = include_str!("../../../game/src/tumble/levels/gorge.tmj");
    for (name, text) in [
        ("my-level.tmj", format!("\u{feff}{map}")),
        ("iso.tmj", map.replace("orthogonal", "isometric")),
    ] {
        std::fs::write(folder.path().join(name), text).unwrap();
    }
    let check = |level| {
        run(
            folder.path(),
            &format!("check tumble --ticks 60 --seed 1 --set level={level}"),
        )
    };
    assert_eq!(
        check("@my-level.tmj").only("checked"),
        check("gorge").only("checked")
    );
    check("@iso.tmj").assert_refused(2, "\"isometric\" maps are unsupported");
    check("@none.tmj").assert_refused(2, "cannot read the file");
}

#[test]
fn a_simulation_takes_as_many_players_as_the_game_has_seats() {
    let folder = tempfile::tempdir().unwrap();
    let ended = run(
        folder.path(),
        "simulate snakepit --players 20 --kept --ticks 120 --rtt 100",
    );
    let download = ended.only("simulated")["most_bytes_received_second"].as_u64();
    assert!((1000..16_000).contains(&download.unwrap()), "{download:?}");
    run(folder.path(), "simulate snake --players 9").assert_refused(2, "from 1 to 8, not 9");
}
