//! `check`.

use samestep::testing::SyncTest;
use serde_json::json;

use super::Invocation;
use crate::catalog::{self, Job, Title};
use crate::cli::Check;
use crate::failure::Failure;
use crate::output::{complain, hex};

impl Job for Invocation<'_, Check> {
    type Output = Result<(), Failure>;

    fn run<G: Title>(self) -> Self::Output {
        let Self(Check { rules }, output) = self;
        let test = SyncTest::<G>::new(catalog::setup::<G>(&rules.settings)?).bot::<G::Bot>();
        let report = test
            .ticks(rules.ticks.unwrap_or(60 * G::TICK_RATE))
            .run(rules.seed.unwrap_or(0))?;
        if let Some(overflows) = report.overflows {
            complain(
                "warning",
                &format!(
                    "{} fixed-point overflows, the first at {}",
                    overflows.count, overflows.first
                ),
            );
        }
        if let Some(desync) = &report.desync {
            output.desync(desync);
            return Err(Failure::Failed(format!(
                "{desync}; the rules read something outside their state"
            )));
        }
        let (ticks, checksum) = (report.ticks.0, hex(report.checksum));
        let keys = json!({"ticks": ticks, "checksum": checksum, "overflows": report.overflows.map_or(0, |found| found.count)});
        output.emit(
            "checked",
            keys,
            format!("{ticks} ticks came out the same after every rollback; checksum {checksum}"),
        );
        Ok(())
    }
}
