//! What the server makes of a ranked room's rounds.

use macroquad::color::Color;
use samestep::Player;
use samestep::online::{MatchRecord, Placing, Verdict, Witness};
use serde_json::json;

use crate::output::Output;
use crate::palette;

pub struct Ranking {
    pub witness: Witness,
    /// On the last round, once the server has said.
    pub verdict: Option<Verdict>,
}

impl Ranking {
    /// Whether a player of the last round was there at its end. The others have lost it.
    pub fn has_stayed(&self, player: &Player) -> bool {
        match &self.verdict {
            Some(Verdict::Stored(record)) => {
                (record.players.iter()).any(|it| it.name == player.name && it.score.is_some())
            }
            _ => !player.is_away,
        }
    }

    /// A line for the lobby.
    pub fn news(&self) -> (String, Color) {
        match &self.verdict {
            Some(Verdict::Stored(record)) => {
                let change = |each: &Placing| format!("{} {:+}", each.name, each.rating_change);
                let changes: Vec<String> = record.players.iter().map(change).collect();
                (
                    format!("Verified by the server. Ratings: {}", changes.join(", ")),
                    palette::good(),
                )
            }
            Some(Verdict::Refused(cause)) => (
                format!("This round doesn't count: {cause}."),
                palette::bad(),
            ),
            Some(Verdict::Unknown(cause)) => (
                format!("The server gave no verdict: {cause}."),
                palette::warning(),
            ),
            _ if self.witness.is_waiting() => (
                "The server is verifying the round…".to_owned(),
                palette::muted(),
            ),
            _ => (
                "Ranked: each round counts for the leaderboard.".to_owned(),
                palette::focus(),
            ),
        }
    }

    pub fn poll(&mut self, output: Output) {
        if let Some(verdict) = self.witness.poll() {
            report(&verdict, output);
            self.verdict = Some(verdict);
        }
    }
}

fn report(verdict: &Verdict, output: Output) {
    let (result, cause, sentence) = match verdict {
        Verdict::Stored(record) => {
            let keys = json!({"result": "stored", "match": record});
            let sentence = format!("the server verified the match: {}", placings(record));
            return output.emit("verdict", keys, sentence);
        }
        Verdict::Refused(cause) => ("refused", cause, "the match doesn't count"),
        Verdict::Unknown(cause) => ("unknown", cause, "the server gave no verdict"),
        _ => return,
    };
    let keys = json!({"result": result, "cause": cause});
    output.emit("verdict", keys, format!("{sentence}: {cause}"));
}

/// Each player's score, and what it did to their rating.
pub fn placings(record: &MatchRecord) -> String {
    let describe = |player: &Placing| {
        let score = (player.score).map_or("left".to_owned(), |score| score.to_string());
        format!("{} {score} ({:+})", player.name, player.rating_change)
    };
    let parts: Vec<_> = record.players.iter().map(describe).collect();
    parts.join(", ")
}
