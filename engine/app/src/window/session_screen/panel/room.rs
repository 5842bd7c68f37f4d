//! The room's players, and what its host can change.

use std::time::Duration;

use super::{News, Place, RoomState, Step, tell};
use crate::palette;
use crate::request::Request;
use crate::window::ui::{Cursor, Entry, Sheet, Ui};

const SPEEDS: [u32; 7] = [25, 50, 75, 100, 150, 200, 400];
/// After this long, a choice that the room hasn't followed goes back to how the room stands.
const WISH_TIME: Duration = Duration::from_secs(3);

#[derive(Default)]
pub(super) struct Wishes(Option<(Duration, u32, bool)>);

pub(super) fn show(
    cursor: &mut Cursor,
    (room, wishes): (&RoomState, &mut Wishes),
    news: &News,
    ui: Ui<'_>,
) -> Option<Step> {
    // An offline match stands still under its menu, and so follows nothing.
    wishes
        .0
        .take_if(|(at, ..)| room.is_online && ui.now >= *at + WISH_TIME);
    let (speed, is_locked) = wishes
        .0
        .map_or((room.speed, room.is_locked), |it| (it.1, it.2));
    let is_possible = |percent: &u32| (10..=240).contains(&(room.tick_rate * percent / 100));
    let mut speeds: Vec<u32> = SPEEDS
        .into_iter()
        .filter(is_possible)
        .chain([speed])
        .collect();
    speeds.sort_unstable();
    speeds.dedup();
    let (mut chosen_speed, mut door) = (
        speeds.partition_point(|&it| it < speed),
        usize::from(is_locked),
    );

    let done = Step::Finish(Vec::new());
    let mut sheet = Sheet::new(if room.is_in_round && !room.is_online {
        "Speed"
    } else {
        "The room"
    })
    .back(done.clone());
    if room.is_host() {
        sheet.choice(
            "Speed",
            speeds.iter().map(|percent| format!("{percent}%")),
            &mut chosen_speed,
        );
    }
    if room.is_host() && room.is_online {
        sheet.choice("Newcomers", ["Welcome", "Locked out"], &mut door);
    }
    if room.is_host() && !room.is_in_round {
        if !room.card.keys.is_empty() && !room.is_resuming {
            sheet.link(
                "Settings",
                "For the next round",
                Step::Open(Place::Settings),
            );
        }
        if room.card.bots.is_some() {
            let detail = if room.is_resuming {
                "For a player who is missing"
            } else {
                "In place of a player"
            };
            sheet.link("Add a bot", detail, Step::Ask(Request::AddBot));
        }
    }
    for player in room
        .players
        .iter()
        .filter(|_| room.is_online || !room.is_in_round)
    {
        let marks = [
            (player.is_host, "host"),
            (player.is_bot, "bot"),
            (player.is_away, "away"),
            (player.is_muted, "muted"),
        ];
        let marks = marks
            .into_iter()
            .filter(|it| it.0)
            .map(|it| format!(" · {}", it.1));
        let detail = format!(
            "Seat {}{}",
            player.wide_seat.number() + 1,
            marks.collect::<String>()
        );
        let color = palette::seat(player.seat);
        let entry = Entry::new(&player.name, detail)
            .dot(color)
            .tint(player.is_local.then_some(color));
        let has_choices = match player.is_local {
            true => !room.is_in_round,
            false => !player.is_bot || (room.is_host() && !room.is_in_round),
        };
        sheet.entry(if has_choices {
            entry.action(Step::Open(Place::Player(player.wide_seat)))
        } else {
            entry
        });
    }
    tell(news, &mut sheet);
    sheet.button("Done", done);
    let step = cursor.show(sheet, ui);
    let request = match (speeds[chosen_speed], door == 1) {
        (chosen, _) if chosen != speed => Request::Speed(chosen),
        (_, locks) if locks != is_locked => Request::Lock(locks),
        _ => return step,
    };
    wishes.0 = Some((ui.now, speeds[chosen_speed], door == 1));
    Some(Step::Ask(request))
}
