//! Jumping around in a replay, and playing on from there.

use std::cell::Cell;

use samestep::replay::{Playback, Replay};
use samestep::{
    Bot, Game, Notice, Options, Rng, Room, Seat, SetupError, State, Step, Tick, checksum,
};

use super::{play_alone, play_out, recording, wander};
use crate::table::ms;
use crate::tally::Tally;

const TWO_HOURS: u32 = 2 * 3600 * 60;
const TEN_SECONDS: u32 = 600;

thread_local! {
    static STEPS: Cell<u32> = const { Cell::new(0) };
}

/// A game that counts how often it is stepped.
#[derive(State)]
struct Counted(u64);

impl Game for Counted {
    const ID: &'static str = "counted";
    const RULES_VERSION: u32 = 1;
    type Setup = ();
    type Input = u8;
    type Event = ();

    fn start(_: &(), seed: u64) -> Result<Self, SetupError> {
        Ok(Self(seed))
    }

    fn step(&mut self, step: &mut Step<'_, Self>) {
        STEPS.set(STEPS.get() + 1);
        for (_, input) in step.players() {
            self.0 = (self.0 ^ u64::from(input)).wrapping_mul(0x100_0000_01b3);
        }
        step.emit(());
    }
}

fn steps_of<T>(work: impl FnOnce() -> T) -> (u32, T) {
    STEPS.set(0);
    let result = work();
    (STEPS.get(), result)
}

fn counted(ticks: u32, options: Options<Counted>) -> Replay {
    Replay::from_bytes(play_alone(
        Room::new(()).seed(1).tick_limit(ticks),
        options,
        wander,
    ))
    .unwrap()
}

/// The checksum and the number of players at every tick, by plain playing.
pub fn straight_play<G: Game>(replay: &Replay) -> Vec<(u64, usize)> {
    let (mut playback, mut now, mut seen) =
        (Playback::<G>::unindexed(replay).unwrap(), ms(0), Vec::new());
    while seen.len() <= replay.info().last_tick.0 as usize {
        playback.update(now).unwrap();
        if playback.view().tick().0 as usize == seen.len() {
            seen.push((checksum(playback.view().newest()), playback.players().len()));
        }
        now += ms(16);
    }
    seen
}

/// Returns the steps that opening took.
fn seek_all_over_two_hours(options: Options<Counted>) -> u32 {
    let replay = counted(TWO_HOURS, options);
    let expected = straight_play::<Counted>(&replay);
    let (opening, mut playback) = steps_of(|| Playback::<Counted>::new(&replay).unwrap());
    let mut rng = Rng::new(5);
    let edges = [TWO_HOURS, TWO_HOURS - 1, 0, 599, 600, 601, 600, 599, 1, 0];
    for tick in edges
        .into_iter()
        .chain((0..500).map(|_| rng.next_u32() % TWO_HOURS))
    {
        let (steps, ()) = steps_of(|| playback.seek(Tick(tick)).unwrap());
        assert!(steps <= TEN_SECONDS, "{steps} steps to tick {tick}");
        let view = playback.view();
        assert_eq!(
            (view.tick().0, checksum(view.newest())),
            (tick, expected[tick as usize].0)
        );
    }
    assert_eq!(playback.notices().count(), 0);
    opening
}

#[test]
fn a_seek_in_two_hours_with_keyframes_takes_ten_seconds_of_steps_and_opening_none() {
    assert_eq!(seek_all_over_two_hours(Options::new().keyframes()), 0);
}

#[test]
fn a_seek_in_two_hours_without_keyframes_takes_ten_seconds_of_steps_after_one_pass() {
    assert!(seek_all_over_two_hours(Options::new()) <= TWO_HOURS);
}

#[test]
fn indexing_goes_in_portions_and_seeks_work_before_it_is_done() {
    let replay = counted(5000, Options::new());
    let (steps, mut playback) = steps_of(|| Playback::<Counted>::unindexed(&replay).unwrap());
    assert_eq!(steps, 0);
    assert_eq!(steps_of(|| playback.index(1000)), (1000, Tick(1200)));
    assert_eq!(steps_of(|| playback.seek(Tick(3000)).unwrap()).0, 2400);
    assert_eq!(playback.index(u32::MAX), Tick(5000));
}

#[test]
fn stepping_backwards_meets_the_same_states_and_players() {
    let replay = Replay::from_bytes(recording()).unwrap();
    let mut playback = Playback::<Tally>::new(&replay).unwrap();
    for (tick, expected) in straight_play::<Tally>(&replay)
        .into_iter()
        .enumerate()
        .rev()
    {
        playback.seek(Tick(tick as u32)).unwrap();
        assert_eq!(
            (checksum(playback.view().newest()), playback.players().len()),
            expected
        );
    }
}

#[test]
fn events_after_a_seek_start_from_its_tick_with_fresh_ids() {
    let mut playback = Playback::<Counted>::new(&counted(2000, Options::new())).unwrap();
    let (mut now, mut events) = (ms(0), Vec::new());
    playback.update(now).unwrap();
    for tick in [1500, 700, 1500] {
        playback.seek(Tick(tick)).unwrap();
        now += ms(20);
        playback.update(now).unwrap();
        events.extend(playback.notices().filter_map(|notice| match notice {
            Notice::Event(event) => Some((event.tick.0, event.id)),
            _ => None,
        }));
    }
    assert!(
        matches!(events[..], [(1500, first), (700, _), (1500, again)] if first != again),
        "{events:?}"
    );
}

struct Steady;

impl Bot<Tally> for Steady {
    fn new(_: u64) -> Self {
        Self
    }

    fn play(&mut self, _: &Tally, _: &u32, _: Seat) -> u8 {
        2
    }
}

#[test]
fn a_seat_that_is_taken_over_plays_on_from_that_state_and_is_recorded() {
    let replay = Replay::from_bytes(recording()).unwrap();
    let (mut playback, seat) = (
        Playback::<Tally>::new(&replay).unwrap(),
        Seat::new(1).unwrap(),
    );
    playback.seek(Tick(40)).unwrap();
    let before = playback.view().newest().duplicate();
    let bytes = play_out(
        Options::new().bot::<Steady>(),
        |options| playback.take_over(seat, options),
        |_| 100,
    );

    let mut taken = Playback::<Tally>::new(&Replay::from_bytes(bytes).unwrap()).unwrap();
    assert_eq!(
        (taken.view().tick(), checksum(taken.view().newest())),
        (Tick(40), checksum(&before))
    );
    taken.seek(Tick(200)).unwrap();
    let gain = |seat: usize| taken.view().newest().sums[seat] - before.sums[seat];
    // The first few inputs may be lost to the input delay.
    assert!(
        (300..=320).contains(&gain(0)) && (15_000..=16_000).contains(&gain(1)),
        "{} {}",
        gain(0),
        gain(1)
    );

    for (tick, cause) in [(190, "nobody is playing"), (200, "is over")] {
        playback.seek(Tick(tick)).unwrap();
        let error = playback.take_over(seat, Options::new()).err().unwrap();
        assert!(error.to_string().contains(cause), "{error}");
    }
}
