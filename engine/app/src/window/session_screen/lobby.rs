//! The card that a session shows whenever no round is running: the lobby, or the results.

use std::time::Duration;

use macroquad::miniquad::window::clipboard_set;
use samestep::erased::AnyState;
use samestep::{Netcode, Phase, Player};
use serde_json::json;

use super::panel::Place;
use crate::driver::Driver;
use crate::endpoint::Invitation;
use crate::failure::Failure;
use crate::palette;
use crate::platform::IS_PAGE;
use crate::title::Card;
use crate::window::chat_log::{ChatLog, wording};
use crate::window::devices::Devices;
use crate::window::roster::{self, Standing, verdict};
use crate::window::screen::Home;
use crate::window::ui::{Cursor, Entry, Input, Key, Sheet, Ui};

/// Players are still steering and firing as a round ends. The card hears nothing until they have
/// rested for this long.
const REST_TIME: Duration = Duration::from_millis(700);
const COPIED_TIME: Duration = Duration::from_secs(2);
const MAX_CHANGES_SHOWN: usize = 6;
/// How often the card looks whether the host has changed the setup, which can be large.
const SETUP_INTERVAL: Duration = Duration::from_millis(200);

/// A round as it was played.
pub struct Results {
    pub standings: Vec<Standing>,
    pub is_forfeit: bool,
}

/// What the card is about, beside the session.
pub struct Situation<'a> {
    pub card: &'a Card,
    pub home: Home,
    pub players: &'a [Player],
    pub results: Option<&'a Results>,
    pub failure: Option<&'a Failure>,
    pub chat: &'a ChatLog,
}

pub struct Lobby {
    cursor: Cursor,
    deaf_until: Duration,
    copied_until: Duration,
    was_seated: bool,
    /// What the room plays by, in words, with the checksum of that setup and when it is next looked at.
    rules: Option<(String, u64, Duration)>,
}

/// Where the player goes from the card.
pub enum Exit {
    Leave,
    Open(Place),
}

#[derive(Clone)]
enum Action {
    Open(Place),
    SetReady(bool),
    Copy(String),
    Leave,
}

impl Default for Lobby {
    fn default() -> Self {
        Self {
            cursor: Cursor::on_button(),
            deaf_until: Duration::ZERO,
            copied_until: Duration::ZERO,
            was_seated: false,
            rules: None,
        }
    }
}

impl Lobby {
    pub fn after_round(now: Duration) -> Self {
        Self {
            deaf_until: now + REST_TIME,
            ..Self::default()
        }
    }

    /// Whether the player's hands are still busy with the round that has ended.
    fn is_deaf(&mut self, is_busy: bool, now: Duration) -> bool {
        if now < self.deaf_until && is_busy {
            self.deaf_until = now + REST_TIME;
        }
        now < self.deaf_until
    }

    pub fn show(
        &mut self,
        situation: &Situation<'_>,
        driver: &mut Driver,
        devices: &Devices,
        ui: Ui<'_>,
    ) -> Option<Exit> {
        let Situation {
            card,
            players,
            results,
            ..
        } = *situation;
        let (phase, is_online) = (driver.phase(), driver.invitation.is_some());
        let locals: Vec<_> = players.iter().filter(|player| player.is_local).collect();
        let mut picks: Vec<usize> = locals.iter().map(|player| player.pick.into()).collect();
        let readiness = (locals.first().filter(|_| phase == Phase::Lobby)).map(|own| own.is_ready);
        let has_picks = card.picks.len() > 1 && !driver.session.is_resuming();
        let is_deaf = self.is_deaf(devices.is_busy(), ui.now);
        // A page has no autopilot, so whatever drives one has to know when it can press Ready.
        let is_seated = readiness.is_some() && !is_deaf;
        if !std::mem::replace(&mut self.was_seated, is_seated) && is_seated && IS_PAGE {
            driver.output.emit("lobby", json!({}), "in the lobby");
        }

        let mut sheet = Sheet::new(heading(situation, driver))
            .back(Action::Leave)
            .asleep(is_deaf);
        let lines = roster::with_present(results.map_or(&[], |it| &it.standings), players);
        roster::fill(
            lines,
            card.picks,
            phase == Phase::Lobby && is_online,
            &mut sheet,
        );
        if phase == Phase::Lobby && !players.is_empty() {
            offer_panels(situation, is_online, &mut sheet);
        }
        if let Some(is_ready) = readiness {
            for (player, pick) in locals.iter().zip(&mut picks).filter(|_| has_picks) {
                sheet.choice(format!("{} plays", player.name), card.picks, pick);
            }
            if situation.home == Home::JoinPage {
                sheet.link(
                    "Give your name",
                    format!("The others see you as {}", locals[0].name),
                    Action::Leave,
                );
            }
            let label = match (is_ready, results) {
                (true, _) => "Not ready",
                (false, Some(_)) if is_online => "Rematch",
                (false, Some(_)) => "Play again",
                (false, None) => "Ready",
            };
            sheet.button(label, Action::SetReady(!is_ready));
        }
        sheet.button("Leave", Action::Leave);
        self.describe_room(situation, driver, ui.now, &mut sheet);

        // Before the first round, left and right are each player's own, and turn their pick.
        let steers_picks = results.is_none() && has_picks;
        let awaits_seat = phase == Phase::Connecting
            || (phase == Phase::Lobby && locals.is_empty() && driver.wants_seat());
        let is_heard = |input: &&Input| match input {
            Input::Key(Key::Escape) => true,
            Input::Key(Key::Left | Key::Right) | Input::Pad(Key::Left | Key::Right)
                if steers_picks =>
            {
                false
            }
            // It is meant for the Ready button, which isn't there yet.
            Input::Key(Key::Enter) | Input::Pad(Key::Enter) if awaits_seat => false,
            _ => !is_deaf,
        };
        let inputs: Vec<Input> = ui.inputs.iter().filter(is_heard).cloned().collect();
        ui.dim();
        let action = self.cursor.show(
            sheet,
            Ui {
                inputs: &inputs,
                ..ui
            },
        );
        let by_gamepad = readiness.filter(|_| inputs.contains(&Input::Start));
        match action.or(by_gamepad.map(|is_ready| Action::SetReady(!is_ready))) {
            Some(Action::SetReady(is_ready)) => driver.session.set_ready(is_ready),
            Some(Action::Copy(text)) => {
                clipboard_set(&text);
                self.copied_until = ui.now + COPIED_TIME;
            }
            Some(Action::Leave) => return Some(Exit::Leave),
            Some(Action::Open(place)) => return Some(Exit::Open(place)),
            None => {}
        }
        for (index, (player, pick)) in locals.iter().zip(picks).enumerate() {
            let turn = devices.controls(index, locals.len()).tapped.x * i32::from(steers_picks);
            let pick = (pick as i32 + turn).rem_euclid(card.picks.len().max(1) as i32) as u8;
            if phase == Phase::Lobby && pick != player.pick {
                driver.session.set_pick(index, pick);
            }
        }
        None
    }

    fn describe_room(
        &mut self,
        situation: &Situation<'_>,
        driver: &Driver,
        now: Duration,
        sheet: &mut Sheet<'_, Action>,
    ) {
        let (session, has_results) = (&driver.session, situation.results.is_some());
        let (missing, is_in_lobby) = (session.missing_peers(), driver.phase() == Phase::Lobby);
        let is_closed = is_in_lobby && session.is_closed_to_newcomers();
        if let Some(failure) = situation.failure {
            sheet.trouble(Some(failure.message()));
        } else if let Some(news) = driver.way_back.as_ref().and_then(|it| it.news()) {
            sheet.status(news, palette::warning());
        } else if is_closed {
            sheet.status("The room has closed, since its server has gone or restarted. Nobody else can join.", palette::bad());
        } else if is_in_lobby && session.is_locked() {
            sheet.status("The host has locked the room.", palette::muted());
        } else if missing > 0 && is_in_lobby {
            sheet.status(format!("Waiting for {missing} more…"), palette::warning());
        }
        #[cfg(feature = "webrtc")]
        if let Some((text, color)) = driver.ranking.as_ref().map(|ranking| ranking.news()) {
            sheet.note(text, color);
        }
        let is_inviting =
            is_in_lobby && !is_closed && !session.is_locked() && (missing > 0 || !has_results);
        if let Some(invitation) = driver.invitation.as_ref().filter(|_| is_inviting) {
            sheet.entry(self.invite(invitation, now));
            #[cfg(target_arch = "wasm32")]
            crate::platform::offer_copying();
        }
        if let Some((setup, netcode)) = session
            .setup()
            .zip(session.netcode())
            .filter(|_| is_in_lobby && driver.invitation.is_some() || is_inviting)
        {
            let (rules, known, due) = self.rules.get_or_insert_default();
            if now >= *due {
                *due = now + SETUP_INTERVAL;
                if std::mem::replace(known, setup.checksum()) != *known {
                    *rules = describe(setup, &*situation.card.standard, netcode);
                }
            }
            sheet.note(format!("Settings: {rules}"), palette::muted());
        }
        match driver.replay.as_ref().filter(|_| has_results) {
            Some(path) if situation.home == Home::Terminal => {
                sheet.note(format!("Replay: {path}"), palette::muted())
            }
            Some(_) => sheet.note("Saved under Replays.", palette::muted()),
            None => {}
        }
    }

    fn invite(&self, invitation: &Invitation, now: Duration) -> Entry<Action> {
        let tag = match now < self.copied_until {
            true => ("copied", palette::good()),
            false => ("copy", palette::focus()),
        };
        let url = match &invitation.url {
            #[cfg(target_arch = "wasm32")]
            crate::endpoint::Endpoint::Web(url) => url.web_link(),
            url => url.to_string(),
        };
        let title = match &invitation.code {
            Some(code) => format!("Invite: {code}"),
            None => "Invite".to_owned(),
        };
        Entry::new(title, &url)
            .tag(Some(tag))
            .action(Action::Copy(url))
    }
}

fn offer_panels(situation: &Situation<'_>, is_online: bool, sheet: &mut Sheet<'_, Action>) {
    let detail = match situation.players.iter().find(|player| player.is_local) {
        Some(own) if own.is_host => "Seats, names, bots and settings",
        Some(_) => "Your seat and name; whisper or mute",
        None => "Who is here",
    };
    sheet.link("The room", detail, Action::Open(Place::Room));
    if is_online {
        let last = situation.chat.last(1).map(wording).next();
        let entry = Entry::new(
            "Chat",
            last.as_ref().map_or("Say something", |(text, _)| text),
        );
        sheet.entry(entry.action(Action::Open(Place::Chat(None))));
    }
}

fn heading(situation: &Situation<'_>, driver: &Driver) -> String {
    match (situation.failure, situation.results, driver.phase()) {
        (Some(_), ..) => "The match has stopped".to_owned(),
        #[cfg(feature = "webrtc")]
        (_, Some(results), _) if let Some(ranking) = &driver.ranking => {
            let winner = verdict(&results.standings, |player| ranking.has_stayed(player));
            let stayed = results
                .standings
                .iter()
                .find(|it| ranking.has_stayed(&it.player));
            match stayed.filter(|_| results.is_forfeit) {
                Some(last) => format!("{} wins by forfeit", last.player.name),
                None => winner,
            }
        }
        (_, Some(results), _) => {
            verdict(&results.standings, |it| !(results.is_forfeit && it.is_away))
        }
        (.., Phase::Connecting) => "Connecting…".to_owned(),
        (.., Phase::Leaving | Phase::Closed) => "Leaving…".to_owned(),
        _ if driver.session.is_resuming() => format!("{}, as saved", situation.card.name),
        _ => situation.card.name.clone(),
    }
}

/// Where a room's setup differs from the `standard` one, and its netcode.
fn describe(setup: &dyn AnyState, standard: &dyn AnyState, netcode: Netcode) -> String {
    let changes = setup.differences(standard);
    let shown = changes.iter().take(MAX_CHANGES_SHOWN);
    let mut parts: Vec<_> = shown
        .map(|change| format!("{} {}", change.path.replace(['_', '.'], " "), change.ours))
        .collect();
    match changes.len() - parts.len() {
        0 if parts.is_empty() => parts.push("standard rules".to_owned()),
        0 => {}
        more => parts.push(format!("{more} more")),
    }
    parts.push(format!("{netcode:?}").to_lowercase());
    parts.join(" · ")
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn the_results_hear_nothing_until_the_hands_have_rested_and_everything_afterwards() {
        let mut lobby = Lobby::after_round(Duration::ZERO);
        let moments = [
            (500, true),
            (1000, true),
            (1500, true),
            (2100, false),
            (2300, false),
            (2400, true),
        ];
        let deafness =
            moments.map(|(ms, is_busy)| lobby.is_deaf(is_busy, Duration::from_millis(ms)));
        assert_eq!(deafness, [true, true, true, true, false, false]);
    }
}
