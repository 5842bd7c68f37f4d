//! The sheet on which a line is written.

use samestep::WideSeat;

use super::{News, RoomState, Step, tell};
use crate::palette;
use crate::request::Request;
use crate::window::chat_log::{ChatLog, wording};
use crate::window::ui::{Cursor, Sheet, TextField, Ui};

/// What a session takes.
const MAX_LINE_BYTES: usize = 500;
const LINES_SHOWN: usize = 8;
const FIELD: &str = "Say";

pub(super) struct ChatSheet {
    to: Option<WideSeat>,
    text: TextField,
    cursor: Cursor,
}

impl ChatSheet {
    pub fn new(to: Option<WideSeat>) -> Self {
        let mut cursor = Cursor::default();
        cursor.go_to(FIELD);
        Self {
            to,
            text: TextField::new("", MAX_LINE_BYTES),
            cursor,
        }
    }

    pub fn clear(&mut self) {
        self.text = TextField::new("", MAX_LINE_BYTES);
        self.cursor.go_to(FIELD);
    }

    pub fn show(
        &mut self,
        (room, log): (&RoomState, &ChatLog),
        news: &News,
        ui: Ui<'_>,
    ) -> Option<Step> {
        let is_playing = room.locals().count() > 0;
        // One who has gone stays on offer, so that a whisper to them never goes to all instead.
        let hearers = (room.players.iter())
            .filter(|it| is_playing && !it.is_local && !it.is_bot && !it.is_away);
        let mut hearers: Vec<_> = hearers.map(|it| (Some(it.wide_seat), &*it.name)).collect();
        hearers.insert(
            0,
            (
                None,
                if is_playing {
                    "Everyone"
                } else {
                    "The spectators"
                },
            ),
        );
        if hearers.iter().all(|&(seat, _)| seat != self.to) {
            hearers.push((self.to, "Someone who has gone"));
        }
        let mut chosen = hearers
            .iter()
            .position(|&(seat, _)| seat == self.to)
            .unwrap_or(0);

        let mut sheet = Sheet::new("Chat").back(false);
        log.last(LINES_SHOWN)
            .map(wording)
            .for_each(|(text, color)| sheet.note(text, color));
        if log.last(1).count() == 0 {
            sheet.note("Nobody has said anything yet.", palette::muted());
        }
        sheet.choice("To", hearers.iter().map(|(_, name)| name), &mut chosen);
        sheet.field(FIELD, "", &mut self.text);
        tell(news, &mut sheet);
        sheet.button("Send", true);
        sheet.button("Close", false);
        let sends = self.cursor.show(sheet, ui);
        self.to = hearers[chosen].0;
        let line = Request::Say(self.to.into_iter().collect(), self.text.text().to_owned());
        Some(match sends? && !self.text.text().trim().is_empty() {
            // The round is waiting for the player's hands.
            true if room.is_in_round && room.pause.is_none() => Step::Finish(vec![line]),
            true => Step::Ask(line),
            false => Step::Finish(Vec::new()),
        })
    }
}
