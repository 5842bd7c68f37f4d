//! What commands print: a sentence for people, or a JSON line for programs.

use samestep::{Desync, Outcome, WideSeat};
use serde_json::{Map, Value, json};

use crate::platform::{note_lost_output, print, print_error};

#[derive(Clone, Copy)]
pub struct Output {
    pub is_json: bool,
}

impl Output {
    /// `keys` is a JSON object.
    pub fn emit(self, event: &str, keys: Value, sentence: impl std::fmt::Display) {
        let mut line = Map::from_iter([("event".to_owned(), event.into())]);
        if let Value::Object(keys) = keys {
            line.extend(keys);
        }
        let printed = match self.is_json {
            true => print(Value::Object(line)),
            false => print(printable(&sentence.to_string())),
        };
        if let Err(cause) = printed {
            note_lost_output(format!("can't write the output: {cause}"));
        }
    }

    pub fn desync(self, desync: &Desync) {
        let seats: Vec<u8> = desync.wide_seats.iter().map(|seat| seat.number()).collect();
        let fields = desync
            .fields
            .iter()
            .map(|field| json!({"path": field.path, "ours": field.ours, "theirs": field.theirs}));
        let more: String = desync
            .fields
            .iter()
            .skip(1)
            .map(|field| format!("\n  {field}"))
            .collect();
        let report = desync
            .report
            .as_ref()
            .map(|path| path.display().to_string());
        let verdict = if desync.is_final {
            "\n  it keeps diverging, and is dropped"
        } else {
            ""
        };
        let location = report
            .as_ref()
            .map(|path| format!("\n  report: {path}"))
            .unwrap_or_default();
        let keys = json!({"tick": desync.tick.0, "seats": seats, "fields": fields.collect::<Vec<_>>(), "final": desync.is_final, "report": report});
        self.emit("desync", keys, format!("{desync}{more}{verdict}{location}"));
    }
}

pub fn score_of(seat: WideSeat, outcome: &Outcome) -> Option<i32> {
    (outcome.wide_scores()).find_map(|(its, score)| (its == seat).then_some(score))
}

pub fn hex(checksum: u64) -> String {
    format!("{checksum:016x}")
}

/// Writes a warning or an error to stderr.
pub fn complain(level: &str, message: &str) {
    print_error(format_args!("{level}: {}", printable(message)));
}

/// Text from a server or a file must not be able to give a terminal commands.
fn printable(text: &str) -> String {
    text.replace(|each: char| each.is_control() && each != '\n', "\u{fffd}")
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn the_only_control_character_that_is_printed_is_the_line_break() {
        assert_eq!(printable("Zoë\x1b[2J\r\nb"), "Zoë\u{fffd}[2J\u{fffd}\nb");
    }
}
