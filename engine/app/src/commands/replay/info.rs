//! `replay info`.

use serde_json::json;

use super::Opened;
use crate::hud::minutes;
use crate::output::{hex, score_of};

pub(super) fn print(opened: &Opened<'_>) {
    let info = opened.replay.info();
    let checksum = info.outcome.as_ref().map(|outcome| hex(outcome.checksum));
    let seconds = info.last_tick.since(info.first_tick) / info.tick_rate;
    let mut lines = vec![
        info.game.to_string(),
        format!("seed {}", info.seed),
        format!(
            "ticks {} to {} ({})",
            info.first_tick,
            info.last_tick,
            minutes(seconds)
        ),
        format!("keyframes {}", info.keyframes),
        match (&checksum, &info.desync) {
            (Some(checksum), _) => format!("complete, with checksum {checksum}"),
            (None, Some(_)) => "a desync report: it stops at the bad tick".to_owned(),
            (None, None) if info.is_saved_match => {
                "a saved match: go on from it with --resume".to_owned()
            }
            (None, None) => "incomplete: the recording stops before the match's end".to_owned(),
        },
    ];
    let mut players = Vec::new();
    for player in &info.players {
        let score = info
            .outcome
            .as_ref()
            .and_then(|outcome| score_of(player.wide_seat, outcome));
        let shown = score.map_or("-".to_owned(), |score| score.to_string());
        lines.push(format!(
            "  seat {}  {shown:>5}  {}",
            player.wide_seat, player.name
        ));
        players.push(json!({"seat": player.wide_seat.number(), "name": player.name, "bot": player.is_bot, "score": score}));
    }
    let keys = json!({
        "game": info.game.id,
        "rules_version": info.game.rules_version,
        "tick_rate": info.tick_rate,
        "seed": info.seed,
    "seed_text": info.seed.to_string(),
        "first_tick": info.first_tick.0,
        "ticks": info.last_tick.0,
        "keyframes": info.keyframes,
        "complete": info.outcome.is_some(),
    "damaged_end": info.has_damaged_end,
        "saved_match": info.is_saved_match,
        "checksum": checksum,
        "players": players,
    });
    opened.output.emit("info", keys, lines.join("\n"));
    if let Some(desync) = &info.desync {
        opened.output.desync(desync);
    }
}
