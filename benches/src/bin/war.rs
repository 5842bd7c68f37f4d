//! The ticks of a war of 4,000 units among eight bots. See docs/strategy.md.

use std::time::Duration;

use samestep::{
    Bot, Checksummer, Extras, Game, Presence, Roster, Seat, State, Step, Tick, from_bytes,
};
use samestep_benches::report::Report;
use samestep_benches::stopwatch::time;
use samestep_games::Tunable;
use samestep_games::skirmish::{Setup, Skirmish, SkirmishBot};
use serde_json::json;

/// Only ticks with at least this many units count.
const NEARLY_FULL: usize = 3600;
/// A round is the same each time, so a tick's least time is what it takes undisturbed.
const RUNS: usize = 3;

fn main() {
    let report = Report::from_arguments();
    let runs = [(); RUNS].map(|()| play());
    let least = |tick: usize| runs.iter().map(|run| run[tick]).min();
    let mut ticks: Vec<Duration> = (0..runs[0].len()).filter_map(least).collect();
    ticks.sort();
    let [median, longest] =
        [ticks.len() / 2, ticks.len() - 1].map(|rank| ticks[rank].as_micros() as u64);
    report.line(
        &json!({"ticks": ticks.len(), "median_us": median, "longest_us": longest}),
        &format!(
            "{} ticks with {NEARLY_FULL} units or more: median {median} µs, longest {longest} µs",
            ticks.len()
        ),
    );
}

/// The time of each step, with the copy and the checksum that a session adds.
fn play() -> Vec<Duration> {
    let (mut setup, mut roster) = (Setup::default(), Roster::default());
    setup.set("preset", "war").expect("the preset exists");
    Seat::all().for_each(|seat| roster.set(seat, Presence::Playing, 0));
    let mut game = Skirmish::start(&setup, 1).expect("the preset is valid");
    let mut bots: Vec<SkirmishBot> = (0..8).map(Bot::new).collect();
    let (mut saved, mut checksummer) = (game.duplicate(), Checksummer::new());
    let (mut times, mut events) = (Vec::new(), Vec::new());
    while times.is_empty() || game.units().len() >= NEARLY_FULL {
        let mut extras = Extras::new();
        for (seat, bot) in Seat::all().zip(&mut bots) {
            for command in bot.commands(&game, &setup, seat.into()) {
                extras = extras.command(seat, &from_bytes(&command.bytes).expect("it was encoded"));
            }
        }
        events.clear();
        let step = Step::new(
            &setup,
            Tick(times.len() as u32),
            &roster,
            &[(); 8],
            &mut events,
        );
        let (_, took) = time(|| {
            saved.copy_from(&game);
            game.step(&mut step.with(&extras));
            checksummer.checksum(&game)
        });
        times.push(took);
    }
    times
}
