//! `replay diff`.

use serde_json::json;

use super::Opened;
use crate::catalog::{Job, Title};
use crate::failure::Failure;

pub struct Compare<'a>(pub(super) Opened<'a>, pub(super) Opened<'a>);

impl Job for Compare<'_> {
    type Output = Result<(), Failure>;

    fn run<G: Title>(self) -> Self::Output {
        let Self(ours, theirs) = self;
        let names = format!("{} and {}", ours.path.display(), theirs.path.display());
        let found = ours
            .replay
            .diff::<G>(&theirs.replay)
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
}
