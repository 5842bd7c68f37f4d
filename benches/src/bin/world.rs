//! A large world of which a tick writes 1%: a rollback of eight beside bare GGRS, and a right guess.

use samestep_benches::baseline::{self, Saving};
use samestep_benches::ours;
use samestep_benches::report::Report;
use samestep_benches::stopwatch::medians;
use samestep_benches::world::{self, Flat, Paged};
use serde_json::json;

fn main() {
    let report = Report::from_arguments();
    for mib in [1, 16, 64] {
        let [ours, steady, clone, sparse] = medians([
            ours::rollback_trial::<Paged>(mib),
            world::steady_trial(mib),
            baseline::rollback_trial::<Flat>(mib, Saving::Each),
            baseline::rollback_trial::<Flat>(mib, Saving::Sparse),
        ]);
        let ggrs = clone.min(sparse);
        report.line(
            &json!({"mib": mib, "samestep_us": ours, "ggrs_us": ggrs, "steady_us": steady}),
            &format!(
                "{mib:>2} MiB: a rollback takes {ours:.0} µs, {:.1}× as fast as GGRS's {ggrs:.0} µs in its faster mode. A right guess takes {steady:.0} µs",
                ggrs / ours,
            ),
        );
    }
}
