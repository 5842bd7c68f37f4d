//! `replay diff`.

use serde_json::json;

use super::{Opened, Replayable};

use crate::failure::Failure;

pub fn run(title: &dyn Replayable, ours: &Opened<'_>, theirs: &Opened<'_>) -> Result<(), Failure> {
    let names = format!("{} and {}", ours.path.display(), theirs.path.display());
    let found = title
        .diff(&ours.replay, &theirs.replay)
        .map_err(|error| Failure::Failed(format!("{names}: {error}")))?;
    let Some(found) = found else {
        ours.output.emit(
            "diff",
            json!({"equal": true}),
            format!("{names} record the same match"),
        );
        return Ok(());
    };
    let keys = json!({
        "equal": false,
        "kind": found.kind.to_string(),
        "tick": found.tick.0,
        "seat": found.wide_seat.map(|seat| seat.number()),
        "path": found.path,
        "ours": found.ours,
        "theirs": found.theirs,
    });
    ours.output.emit("diff", keys, &found);
    Err(Failure::Failed(format!("{names} differ")))
}
