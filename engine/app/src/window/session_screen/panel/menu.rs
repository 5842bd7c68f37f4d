//! The menu of a running round.

use super::{News, Place, RoomState, Step, tell};
use crate::palette;
use crate::request::Request;
use crate::window::ui::{Cursor, Sheet, Ui};

pub(super) fn show(cursor: &mut Cursor, room: &RoomState, news: &News, ui: Ui<'_>) -> Option<Step> {
    let close = Step::Finish(Vec::new());
    let mut sheet = Sheet::new(&room.card.name).back(close.clone());
    let note = match room.is_online && room.pause.is_none() {
        true => "The match goes on meanwhile.",
        false => "The match is paused.",
    };
    sheet.note(note, palette::muted());
    match room.pause_or_resume() {
        _ if room.locals().count() == 0 => {}
        Request::Resume => sheet.link(
            "Resume",
            "After a countdown",
            Step::Finish(vec![Request::Resume]),
        ),
        pause if room.is_online => sheet.link("Pause", "For everyone", Step::Finish(vec![pause])),
        _ => {}
    }
    if room.is_online {
        sheet.link(
            "Chat",
            "To all, or to one player",
            Step::Open(Place::Chat(None)),
        );
    }
    let (title, detail) = match (room.is_online, room.is_host()) {
        (true, true) => ("Players and speed", "Whisper, mute, lock the room"),
        (true, false) => ("Players", "Whisper or mute"),
        (false, _) => ("Speed", "Slower or faster"),
    };
    sheet.link(title, detail, Step::Open(Place::Room));
    sheet.link(
        "Save the match",
        "To go on with it another day",
        Step::Ask(Request::Save(None)),
    );
    tell(news, &mut sheet);
    sheet.button("Play on", close);
    sheet.button("Leave", Step::Finish(vec![Request::Leave]));
    if room.can_start_over {
        sheet.button("Start over", Step::StartOver);
    }
    cursor.show(sheet, ui)
}
