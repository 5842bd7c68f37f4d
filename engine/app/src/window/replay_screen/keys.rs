//! The keys that move through a replay.

use std::time::Duration;

use macroquad::prelude::*;

pub const HINTS: &str =
    "Space pause     ↑ ↓ speed     , or . one tick     ← → 5 seconds     PgUp PgDn a minute";

/// A held key repeats as it does in a text field.
const FIRST_REPEAT: Duration = Duration::from_millis(350);
const REPEAT: Duration = Duration::from_millis(60);

#[derive(Clone, Copy)]
pub enum Move {
    Ticks(i32),
    Seconds(i32),
    Start,
    End,
}

const BINDINGS: [(KeyCode, Move); 9] = [
    (KeyCode::Comma, Move::Ticks(-1)),
    (KeyCode::Period, Move::Ticks(1)),
    (KeyCode::Left, Move::Seconds(-5)),
    (KeyCode::Right, Move::Seconds(5)),
    (KeyCode::PageUp, Move::Seconds(-60)),
    (KeyCode::PageDown, Move::Seconds(60)),
    (KeyCode::Home, Move::Start),
    (KeyCode::R, Move::Start),
    (KeyCode::End, Move::End),
];

#[derive(Default)]
pub struct Keys {
    /// The last binding that was pressed, and when it repeats next.
    held: Option<((KeyCode, Move), Duration)>,
}

impl Keys {
    pub fn read(&mut self, now: Duration) -> Option<Move> {
        if let Some(binding) = BINDINGS.into_iter().find(|(key, _)| is_key_pressed(*key)) {
            self.held = Some((binding, now + FIRST_REPEAT));
            return Some(binding.1);
        }
        self.held.take_if(|((key, _), _)| !is_key_down(*key));
        let ((_, action), due) = self.held.as_mut().filter(|(_, due)| now >= *due)?;
        *due = now + REPEAT;
        Some(*action)
    }
}
