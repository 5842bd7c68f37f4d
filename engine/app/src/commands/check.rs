//! `check`.

use samestep::Game;
use samestep::testing::{SyncReport, SyncTest};
use serde_json::json;

use crate::cli::Rules;
use crate::failure::Failure;
use crate::output::{Output, complain, hex};
use crate::title::Title;

pub fn run<G: Game>(title: &Title<G>, rules: &Rules, output: Output) -> Result<(), Failure> {
    let test = (title.bot.sync_test)(SyncTest::new(title.setup(&rules.settings)?));
    let report = test
        .ticks(rules.ticks.unwrap_or(60 * G::TICK_RATE))
        .run(rules.seed.unwrap_or(0))?;
    conclude(&report, output)
}

fn conclude(report: &SyncReport, output: Output) -> Result<(), Failure> {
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
