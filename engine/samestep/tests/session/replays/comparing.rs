//! The first difference between two replays.

use samestep::replay::{DivergenceKind as Kind, Playback, Replay};
use samestep::{Options, Room, Seat, Tick};

use super::chunks::{KEYFRAME, TICKS, position, seal, split};
use super::{play_alone, play_out, wander};
use crate::table::{Table, room, rtt};
use crate::tally::Tally;

fn open(bytes: Vec<u8>) -> Replay {
    Replay::from_bytes(bytes).unwrap()
}

fn played(room: Room<Tally>, options: Options<Tally>) -> Replay {
    open(play_alone(room, options, wander))
}

fn plain() -> Replay {
    played(room(1, 700), Options::new())
}

/// Also checks that the order of the two only swaps the values.
#[track_caller]
fn diff(ours: &Replay, theirs: &Replay) -> (Kind, u32, String) {
    let found = ours.diff::<Tally>(theirs).unwrap().unwrap();
    let swapped = theirs.diff::<Tally>(ours).unwrap().unwrap();
    assert_eq!(
        (swapped.kind, swapped.tick, &swapped.ours),
        (found.kind, found.tick, &found.theirs)
    );
    (
        found.kind,
        found.tick.0,
        format!("{} {} {}", found.path, found.ours, found.theirs)
            .trim()
            .to_owned(),
    )
}

#[test]
fn keyframes_make_no_difference() {
    let with_keyframes = played(room(1, 700), Options::new().keyframes());
    assert_eq!(with_keyframes.info().keyframes, 1);
    assert_eq!(plain().diff::<Tally>(&with_keyframes).unwrap(), None);
}

#[test]
fn setup_seed_roster_and_length_are_each_named() {
    let against = |room, options| diff(&plain(), &played(room, options));
    assert_eq!(
        against(Room::new(7).tick_limit(700), Options::new()),
        (Kind::Setup, 0, "0 7".into())
    );
    assert_eq!(
        against(room(1, 700).seed(2), Options::new()),
        (Kind::Seed, 0, "1 2".into())
    );
    assert_eq!(
        against(room(1, 700), Options::new().pick(2)),
        (Kind::Roster, 0, "pick 0 2".into())
    );
    assert_eq!(
        against(room(1, 700), Options::new().players(["a", "b"])),
        (Kind::Roster, 0, "presence Empty Playing".into())
    );
    assert_eq!(
        against(room(1, 333), Options::new()),
        (Kind::End, 333, "last_tick 700 333".into())
    );
}

#[test]
fn the_first_differing_input_is_named_ahead_of_a_name() {
    let named = |name: &str, odd| {
        open(play_alone(
            room(1, 700),
            Options::new().players([name]),
            |tick| if tick >= odd { 9 } else { 0 },
        ))
    };
    let found = named("Ann", 700)
        .diff::<Tally>(&named("Bo", 412))
        .unwrap()
        .unwrap();
    assert_eq!(
        found.to_string(),
        "the input for seat 0 differs at tick 412 (0, theirs 9)"
    );
    assert_eq!(
        diff(&named("Ann", 700), &named("Bo", 700)),
        (Kind::Roster, 0, "name Ann Bo".into())
    );
}

#[test]
fn a_late_joiners_recording_is_compared_from_its_start() {
    let mut table = Table::playing(room(1, 400), 1, rtt(50));
    table.join(Options::new());
    table.finish([0, 1]);
    let [host, joiner] = [0, 1].map(|peer| table.peers[peer].replays().remove(0));
    let start = joiner.info().first_tick.0;
    assert_eq!(
        diff(&host, &joiner),
        (Kind::Start, start, format!("first_tick 0 {start}"))
    );
    assert_eq!(
        diff(&played(room(1, 30), Options::new()), &joiner).0,
        Kind::Ticks
    );
}

#[test]
fn a_starting_state_from_another_past_names_its_field() {
    let mut playback =
        Playback::<Tally>::new(&open(play_alone(room(1, 700), Options::new(), |_| 1))).unwrap();
    playback.seek(Tick(300)).unwrap();
    let resumed = play_out(
        Options::new(),
        |options| playback.take_over(Seat::new(0).unwrap(), options),
        wander,
    );
    let (kind, tick, field) = diff(&plain(), &open(resumed));
    assert_eq!(
        (kind, tick, field.split(' ').next()),
        (Kind::State, 300, Some("mix"))
    );
}

#[test]
fn a_peer_that_had_another_state_shows_the_field_in_its_next_keyframe() {
    let mut chunks = split(&play_alone(
        room(1, 700),
        Options::new().keyframes(),
        wander,
    ));
    let (ticks, keyframe) = (position(&chunks, TICKS, 15), position(&chunks, KEYFRAME, 0));
    chunks[ticks].1[0] ^= 1;
    let without_keyframe = open(seal(&chunks[..keyframe]));
    let (kind, tick, _) = diff(&plain(), &without_keyframe);
    assert_eq!((kind, tick), (Kind::State, 480));
    assert!(without_keyframe.diff::<Tally>(&without_keyframe).is_err());

    // The state ends with eight picks and the length of the ballast.
    let last_pick = chunks[keyframe].1.len() - 5;
    chunks[keyframe].1[last_pick] = 2;
    assert_eq!(
        diff(&plain(), &open(seal(&chunks))),
        (Kind::State, 600, "picks[7] 0 2".into())
    );
}
