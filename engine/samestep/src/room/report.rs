//! Writes a desync's report: the round's replay up to the bad tick, and both states.

use std::io::Write;
use std::path::PathBuf;

use crate::Notice;
use crate::desync::Findings;
use crate::replay::{Draft, create_unused, failure};
use crate::room::history::History;
use crate::room::output::Output;
use crate::timeline::{Digest, Snapshot};

/// Returns the file's path. `agreed` is the majority's digest of the bad tick, so verifying the
/// report tells whether an offline run sides with the majority.
pub(super) fn write(
    findings: Findings,
    agreed: Digest,
    history: &History,
    out: &mut Output,
) -> Option<PathBuf> {
    let path = out.report_folder.as_ref()?.join(format!(
        "{}-desync-{}.replay",
        (history.rules.mark)().info().id,
        findings.tick
    ));
    let mut draft = lead_up(&findings, agreed, history);
    draft.push_findings(findings);
    let written = create_unused(&path).and_then(|(path, mut file)| {
        file.write_all(draft.bytes())?;
        out.recorder.sync(path.clone(), file.into());
        Ok(path)
    });
    written
        .map_err(|cause| {
            out.notices
                .push(Notice::ReportFailed(failure(path.display(), &cause)))
        })
        .ok()
}

fn lead_up(findings: &Findings, agreed: Digest, history: &History) -> Draft {
    let (round, tick) = (history.round(), findings.tick);
    let segments = || {
        history
            .log
            .segments()
            .filter(|segment| segment.epoch.round == round && segment.start().tick < tick)
    };
    let origin = history
        .origin
        .as_ref()
        .map(|origin| origin.tick)
        .unwrap_or_default();
    let Some(first) = segments()
        .next()
        .filter(|first| first.start().tick == origin)
    else {
        // The round's beginning has been forgotten.
        let start = Snapshot {
            tick,
            digest: agreed,
            state: findings.ours.clone(),
        };
        return Draft::new(
            &history.header(Some(start)),
            &history.current().epoch.seating(),
        );
    };
    let mut draft = Draft::new(
        &history.header(history.origin.clone()),
        &first.epoch.seating(),
    );
    for segment in segments() {
        if segment.id != first.id {
            draft.push_seating(&segment.epoch.seating());
        }
        for (after, (row, digest)) in
            (segment.start().tick.0 + 1..).zip(segment.ticks.entries(segment.start().tick, tick))
        {
            draft.push_tick(&row, if after == tick.0 { agreed } else { digest });
        }
    }
    draft
}
