//! Reports what a room's players say and arrange.

use samestep::{ChatLine, Pause, Player, WideSeat};
use serde_json::{Value, json};

use crate::output::Output;

/// What was last reported.
#[derive(Default)]
pub struct RoomNews {
    pause: Option<Pause>,
    speed: Option<u32>,
    players: Value,
}

impl RoomNews {
    pub fn follow(&mut self, (pause, speed): (Option<Pause>, u32), output: Output) {
        match (std::mem::replace(&mut self.pause, pause), pause) {
            (
                before,
                Some(Pause {
                    by: Some(seat),
                    tick,
                    ..
                }),
            ) if before != pause && before.is_none_or(|it| it.by != Some(seat)) => {
                let keys = json!({"tick": tick.0, "seat": seat.number()});
                output.emit(
                    "paused",
                    keys,
                    format!("tick {tick}: paused by seat {seat}"),
                );
            }
            (Some(Pause { tick, .. }), None) => output.emit(
                "resumed",
                json!({"tick": tick.0}),
                format!("tick {tick}: playing on"),
            ),
            _ => {}
        }
        if self.speed.replace(speed).unwrap_or(100) != speed {
            output.emit(
                "speed",
                json!({"percent": speed}),
                format!("the speed is {speed}%"),
            );
        }
    }

    /// For a console, which has no lobby to look at.
    pub fn list(&mut self, players: &[Player], is_locked: bool, output: Output) {
        let marks = |it: &Player| {
            [
                ("you", it.is_local),
                ("host", it.is_host),
                ("bot", it.is_bot),
                ("away", it.is_away),
                ("ready", it.is_ready),
            ]
        };
        let (mut entries, mut lines) = (Vec::new(), String::new());
        for player in players {
            let mut entry = json!({"seat": player.wide_seat.number(), "name": player.name});
            lines += &format!("\n  seat {}  {}", player.wide_seat, player.name);
            for (mark, is_so) in marks(player) {
                entry[mark] = is_so.into();
                lines.extend(is_so.then(|| format!(", {mark}")));
            }
            entries.push(entry);
        }
        let keys = json!({"players": entries, "locked": is_locked});
        if std::mem::replace(&mut self.players, keys.clone()) != keys {
            let door = if is_locked { "locked" } else { "open" };
            output.emit("players", keys, format!("the room is {door}:{lines}"));
        }
    }
}

pub fn chat(line: &ChatLine, output: Output) {
    let to: Vec<u8> = line.to.iter().map(|seat| seat.number()).collect();
    let keys = json!({"tick": line.tick.0, "seat": line.seat.map(WideSeat::number), "name": line.name, "to": to, "text": line.text});
    // It begins with words of ours, so that no name can pass for other output.
    let who = line
        .seat
        .map_or("a spectator".to_owned(), |seat| format!("seat {seat}"));
    let verb = if to.is_empty() { "says" } else { "whispers" };
    output.emit(
        "chat",
        keys,
        format!("{who} ({}) {verb}: {}", line.name, line.text),
    );
}

pub fn refusal(cause: &str, output: Output) {
    output.emit(
        "refused",
        json!({"cause": cause}),
        format!("not done: {cause}"),
    );
}
