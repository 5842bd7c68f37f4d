//! A rollback of the real danmaku game in a storm, beside the plain workload with as many bullets.

use std::sync::LazyLock;

use samestep::{Angle, Fx, Seat};
use samestep_benches::bullets::Bullets;
use samestep_benches::ours::{self, Duel};
use samestep_benches::report::Report;
use samestep_benches::stopwatch::medians;
use samestep_benches::workload::ROLLBACK_TICKS;
use samestep_games::Tunable;
use samestep_games::danmaku::{Danmaku, Input, Setup};
use serde_json::json;

/// Twenty seconds: by then the monsters are out, and the first gusts have made way for new ones.
const WARM_UP_TICKS: u32 = 1200;

/// The round lasts an hour, which is many times the ticks that are timed.
static SETUP: LazyLock<Setup> = LazyLock::new(|| {
    let mut setup = Setup::default();
    for (key, value) in [("preset", "storm"), ("seconds", "3600")] {
        setup.set(key, value).expect("danmaku has this setting");
    }
    setup
});

/// Runs in a loop and fires. The aim circles the arena, so every prediction is wrong.
fn input(seat: Seat, tick: u32) -> Input {
    let turning = |steps_per_tick: u32| {
        let steps = tick * steps_per_tick + (u32::from(seat.number()) << 13);
        Angle::from_bits(steps as u16).direction()
    };
    let way = turning(200) * 2;
    let cursor = SETUP.arena().max / 2 + turning(700) * Fx::from_int(600);
    let round = |part: Fx| part.to_bits() / Fx::ONE.to_bits();
    Input::default()
        .moving(round(way.x), round(way.y))
        .aiming(&SETUP, cursor)
        .firing(true)
}

fn bullet_count(duel: &Duel<Danmaku>) -> u32 {
    duel.near
        .view()
        .expect("the round is running")
        .newest()
        .bullet_count() as u32
}

fn main() {
    let report = Report::from_arguments();
    let mut duel = Duel::<Danmaku>::new(SETUP.clone(), input, WARM_UP_TICKS);
    let plain_bullets = bullet_count(&duel);
    assert!(plain_bullets >= 10_000, "the storm is at full strength");

    let mut counts = Vec::new();
    let storm_trial = Box::new(|| {
        duel.frame(ROLLBACK_TICKS)
            .inspect(|_| counts.push(bullet_count(&duel)))
    });
    let [storm, plain] = medians([storm_trial, ours::rollback_trial::<Bullets>(plain_bullets)]);

    counts.sort();
    let bullets = counts[counts.len() / 2];
    let ratio = (storm / f64::from(bullets)) / (plain / f64::from(plain_bullets));
    report.line(
        &json!({"bullets": bullets, "storm_us": storm, "plain_bullets": plain_bullets, "plain_us": plain, "ratio": ratio}),
        &format!("{bullets} bullets in a storm: {storm:.0} µs; {plain_bullets} plain ones: {plain:.0} µs; a bullet costs {ratio:.2}× as much"),
    );
}
