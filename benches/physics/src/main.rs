//! Steps the same scenes in `samestep-physics`, rapier2d and Box2D. See docs/physics.md.

#[cfg(test)]
mod agreement;
mod box2d;
mod ours;
mod rapier;
#[path = "../../src/report.rs"]
mod report;
mod scene;
#[path = "../../src/stopwatch.rs"]
mod stopwatch;

use box2d::Box2d;
use ours::Ours;
use rapier::Rapier;
use report::Report;
use samestep_core::to_bytes;
use scene::{Engine, Scene};
use serde_json::json;
use stopwatch::{median_us, medians, time};

/// Untimed, so that the tumbler's boxes have fallen into a heap.
const SETTLING_TICKS: usize = 120;
/// The engines take turns, so a slow spell hits all alike. A turn is long enough to fill the cache.
const TURNS: usize = 20;
const TICKS_PER_TURN: usize = 25;
const ROLLBACK_TICKS: usize = 8;

/// How far an engine is from rigid bodies, in metres.
type Flaw = fn(&Scene, &dyn Engine) -> f32;

fn main() {
    let report = Report::from_arguments();
    compare(&report, "pyramid", &Scene::pyramid(100), Scene::sag, 4);
    compare(
        &report,
        "tumbler",
        &Scene::tumbler([0.0; 2], 20.0, [50, 40]),
        Scene::overlap,
        4,
    );
    compare(
        &report,
        "joint_grid",
        &Scene::joint_grid(100),
        Scene::stretch,
        6,
    );
    roll_back(&report, &Scene::mostly_asleep());
}

/// With these `substeps`, rapier's error is nearest to that of the others. Its default is timed too.
fn compare(report: &Report, name: &str, scene: &Scene, flaw: Flaw, substeps: usize) {
    let mut engines: [Box<dyn Engine>; 4] = [
        Box::new(Ours::new(scene)),
        Box::new(Rapier::new(scene).with_substeps(substeps)),
        Box::new(Box2d::new(scene)),
        Box::new(Rapier::new(scene)),
    ];
    let (mut samples, mut flaws) = ([const { Vec::new() }; 4], [0.0; 4]);
    engines
        .iter_mut()
        .for_each(|engine| (0..SETTLING_TICKS).for_each(|_| engine.step()));
    for _ in 0..TURNS {
        for (index, engine) in engines.iter_mut().enumerate() {
            samples[index].extend((0..TICKS_PER_TURN).map(|_| time(|| engine.step()).1));
            flaws[index] += f64::from(flaw(scene, &**engine)) / TURNS as f64;
        }
    }
    let ([samestep_us, rapier_us, box2d_us, default_us], [ours, rapier, box2d, default]) =
        (samples.map(median_us), flaws);
    report.line(
        &json!({
            "scene": name,
            "bodies": scene.size(),
            "samestep_us": samestep_us,
            "rapier_us": rapier_us,
            "box2d_us": box2d_us,
            "samestep_error": ours,
            "rapier_error": rapier,
            "box2d_error": box2d,
            "rapier_default_us": default_us,
            "rapier_default_error": default,
        }),
        &format!(
            "{name}: {samestep_us:.0} µs a step, against {rapier_us:.0} in rapier and {box2d_us:.0} in Box2D. \
             The error is {ours:.4} m, against {rapier:.4} and {box2d:.4}. \
             With its default substeps rapier takes {default_us:.0} µs, and its error is {default:.4} m."
        ),
    );
}

/// Each loads the oldest of its snapshots, and steps and saves eight times.
fn roll_back(report: &Report, scene: &Scene) {
    let (mut ours, mut theirs) = (Ours::new(scene), Rapier::new(scene));
    for _ in 0..3 * SETTLING_TICKS {
        ours.step();
        theirs.step();
    }
    let awake = ours
        .world
        .bodies()
        .filter(|body| body.is_awake() && body.mass() > Default::default())
        .count();
    assert_eq!(
        [awake, theirs.awake()],
        [100; 2],
        "all but the drum's boxes are asleep"
    );
    let bytes = to_bytes(&ours.world).len() / scene.size();
    let mut our_saves = vec![ours.world.clone(); ROLLBACK_TICKS + 1];
    let mut their_saves = vec![theirs.save(); ROLLBACK_TICKS + 1];
    let [samestep_us, rapier_us] = medians([
        Box::new(|| {
            let (_, took) = time(|| {
                ours.world.clone_from(&our_saves[0]);
                for save in &mut our_saves[1..] {
                    ours.step();
                    save.clone_from(&ours.world);
                }
            });
            our_saves.rotate_left(1);
            Some(took)
        }),
        Box::new(|| {
            let (_, took) = time(|| {
                theirs.load(&their_saves[0]);
                for save in &mut their_saves[1..] {
                    theirs.step();
                    *save = theirs.save();
                }
            });
            their_saves.rotate_left(1);
            Some(took)
        }),
    ]);
    report.line(
        &json!({
            "scene": "rollback",
            "bodies": scene.size(),
            "samestep_us": samestep_us,
            "rapier_us": rapier_us,
            "box2d_us": null,
            "awake": awake,
            "bytes_per_body": bytes,
        }),
        &format!(
            "rollback: {samestep_us:.0} µs for {ROLLBACK_TICKS} ticks, against {rapier_us:.0} in rapier ({:.0}×). \
             A body takes {bytes} bytes.",
            rapier_us / samestep_us
        ),
    );
}
