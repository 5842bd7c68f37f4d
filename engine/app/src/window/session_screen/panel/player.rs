//! One player: your own seat, name and profile, or what you can do about another.

use samestep::{Player, WideSeat};

use super::{News, Place, RoomState, Step, tell};
use crate::palette;
use crate::request::Request;
use crate::window::ui::{Cursor, Sheet, TextField, Ui};

/// What a session takes.
const MAX_NAME_BYTES: usize = 64;

pub(super) struct PlayerSheet {
    /// As they were when it opened.
    player: Player,
    name: TextField,
    seat: WideSeat,
    /// The one that they have, and the one that is chosen.
    profiles: [usize; 2],
    cursor: Cursor,
}

impl PlayerSheet {
    pub fn new(seat: WideSeat, profile: usize, room: &RoomState) -> Option<Self> {
        let player = room.players.iter().find(|it| it.wide_seat == seat)?.clone();
        Some(Self {
            name: TextField::new(&player.name, MAX_NAME_BYTES),
            player,
            seat,
            profiles: [profile; 2],
            cursor: Cursor::default(),
        })
    }

    pub fn show(&mut self, room: &RoomState, news: &News, ui: Ui<'_>) -> Option<Step> {
        let is_same =
            |it: &&Player| (it.wide_seat, &it.name) == (self.player.wide_seat, &self.player.name);
        // What is pressed here must not hit whoever has taken the seat since.
        let Some(player) = room.players.iter().find(is_same) else {
            return Some(Step::Finish(Vec::new()));
        };
        match room
            .locals()
            .position(|it| it.wide_seat == player.wide_seat)
        {
            Some(index) => self.show_own(index, room, news, ui),
            None => self.show_other(player, room, news, ui),
        }
    }

    fn show_own(
        &mut self,
        index: usize,
        room: &RoomState,
        news: &News,
        ui: Ui<'_>,
    ) -> Option<Step> {
        let own = self.player.wide_seat;
        let offer = |seat: WideSeat| {
            let number = seat.number() + 1;
            match room
                .players
                .iter()
                .find(|it| it.wide_seat == seat && seat != own)
            {
                None if seat == own || !room.is_resuming => Some((seat, number.to_string())),
                Some(it) if it.is_bot && !room.is_resuming => {
                    Some((seat, format!("{number}, for {}", it.name)))
                }
                Some(it) if it.is_away && room.is_resuming => {
                    Some((seat, format!("{number}, for {}", it.name)))
                }
                _ => None,
            }
        };
        let seats: Vec<_> =
            (WideSeat::all().take(room.capacity.into()).filter_map(offer)).collect();
        let place = |seat| seats.iter().position(|it| it.0 == seat);
        let mut chosen = place(self.seat).or(place(own))?;
        let mut sheet = Sheet::new("Your seat").back(false);
        sheet.field("Name", "", &mut self.name);
        sheet.choice("Seat", seats.iter().map(|it| &it.1), &mut chosen);
        if room.card.profiles.len() > 1 && !room.is_resuming {
            sheet.choice("You bring", &room.card.profiles, &mut self.profiles[1]);
        }
        tell(news, &mut sheet);
        sheet.button("Done", true);
        sheet.button("Cancel", false);
        let is_done = self.cursor.show(sheet, ui);
        self.seat = seats[chosen].0;
        let name = self.name.text().trim();
        let changes = [
            (name != self.player.name).then(|| Request::Name(index, name.to_owned())),
            (self.profiles[0] != self.profiles[1])
                .then(|| Request::Profile(index, room.card.profiles[self.profiles[1]].clone())),
            (self.seat != own).then_some(Request::Seat(index, self.seat)),
        ];
        let is_done = is_done?;
        Some(Step::Finish(
            changes.into_iter().flatten().filter(|_| is_done).collect(),
        ))
    }

    fn show_other(
        &mut self,
        player: &Player,
        room: &RoomState,
        news: &News,
        ui: Ui<'_>,
    ) -> Option<Step> {
        let (seat, done) = (player.wide_seat, Step::Finish(Vec::new()));
        let mut sheet = Sheet::new(&player.name).back(done.clone());
        if !player.is_bot && !player.is_away && room.locals().count() > 0 {
            sheet.link(
                "Whisper",
                "The others don't see it",
                Step::Open(Place::Chat(Some(seat))),
            );
        }
        match (player.is_bot, player.is_muted) {
            (true, _) => sheet.note("A bot.", palette::muted()),
            (_, true) => sheet.link(
                "Unmute",
                "See their lines again",
                Step::Finish(vec![Request::Mute(seat, false)]),
            ),
            (_, false) => sheet.link(
                "Mute",
                "They aren't told",
                Step::Finish(vec![Request::Mute(seat, true)]),
            ),
        }
        if room.is_host() && !room.is_in_round {
            let detail = if player.is_bot {
                "Frees its seat"
            } else {
                "They can't come back"
            };
            sheet.link(
                "Remove from the room",
                detail,
                Step::Finish(vec![Request::Remove(seat)]),
            );
        }
        tell(news, &mut sheet);
        sheet.button("Done", done);
        self.cursor.show(sheet, ui)
    }
}
