//! The card that a session shows whenever no round is running: the lobby, or the results.

use std::time::Duration;

use macroquad::color::Color;
use macroquad::miniquad::window::clipboard_set;
use samestep::online::{Placing, Verdict};
use samestep::{Netcode, Phase};
use serde_json::json;

use super::SessionScreen;
use crate::catalog::Title;
use crate::endpoint::Endpoint;
use crate::platform::IS_PAGE;
use crate::window::palette;
use crate::window::panels::{Roster, verdict};
use crate::window::ui::{Cursor, Entry, Input, Key, Sheet, Ui};

/// Players are still firing as a round ends, and mustn't press a button with that.
const RESULTS_GUARD: Duration = Duration::from_millis(600);
const COPIED_TIME: Duration = Duration::from_secs(2);
const MAX_CHANGES_SHOWN: usize = 6;

/// Where a room's setup differs from the default, and its netcode.
fn describe<G: Title>(setup: &G::Setup, netcode: Netcode) -> String {
    let changes = samestep::differences(setup, &G::Setup::default());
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

pub struct Lobby {
    cursor: Cursor,
    deaf_until: Duration,
    copied_until: Duration,
    was_seated: bool,
}

#[derive(Clone)]
enum Action {
    SetReady(bool),
    Copy(String),
    Leave,
}

impl Lobby {
    pub fn new() -> Self {
        Self {
            cursor: Cursor::on_button(),
            deaf_until: Duration::ZERO,
            copied_until: Duration::ZERO,
            was_seated: false,
        }
    }

    pub fn after_round(now: Duration) -> Self {
        Self {
            deaf_until: now + RESULTS_GUARD,
            ..Self::new()
        }
    }
}

impl<G: Title> SessionScreen<G> {
    pub(super) fn show_lobby(&mut self, ui: Ui<'_>) {
        let phase = self.driver.session.phase();
        let locals: Vec<_> = self.locals().into_iter().cloned().collect();
        let mut picks: Vec<usize> = locals.iter().map(|player| player.pick.into()).collect();
        let readiness = (locals.first().filter(|_| phase == Phase::Lobby)).map(|own| own.is_ready);
        let awaits_seat = phase == Phase::Lobby && locals.is_empty() && self.driver.wants_seat;
        let was_seated = std::mem::replace(&mut self.lobby.was_seated, readiness.is_some());
        // A page has no autopilot, so whatever drives one has to know when it can press Ready.
        if IS_PAGE && readiness.is_some() && !was_seated {
            self.driver.output.emit("lobby", json!({}), "in the lobby");
        }

        let mut sheet = Sheet::new(self.heading(phase)).back(Action::Leave);
        let roster = Roster {
            players: &self.players,
            outcome: self.result.as_ref().map(|result| &result.outcome),
            shows_readiness: phase == Phase::Lobby && self.is_online(),
        };
        roster.fill::<G, _>(&mut sheet);
        if let Some(is_ready) = readiness {
            for (player, pick) in locals.iter().zip(&mut picks).filter(|_| G::PICKS.len() > 1) {
                sheet.choice(format!("{} plays", player.name), G::PICKS, pick);
            }
            let label = match (is_ready, &self.result) {
                (true, _) => "Not ready",
                (false, Some(_)) if self.is_online() => "Rematch",
                (false, Some(_)) => "Play again",
                (false, None) => "Ready",
            };
            sheet.button(label, Action::SetReady(!is_ready));
        }
        sheet.button("Leave", Action::Leave);
        self.describe_room(phase, ui.now, &mut sheet);

        // Left and right belong to each player's own controls, which turn the picks below.
        let is_heard = |input: &&Input| match input {
            Input::Key(Key::Left | Key::Right) => false,
            Input::Key(Key::Escape) => true,
            // It is meant for the Ready button, which isn't there yet.
            Input::Key(Key::Enter) if phase == Phase::Connecting || awaits_seat => false,
            _ => ui.now >= self.lobby.deaf_until,
        };
        let inputs: Vec<Input> = ui.inputs.iter().filter(is_heard).cloned().collect();
        ui.dim();
        let action = self.lobby.cursor.show(
            sheet,
            Ui {
                inputs: &inputs,
                ..ui
            },
        );
        let by_gamepad = readiness.filter(|_| self.controls.confirms());
        match action.or(by_gamepad.map(|is_ready| Action::SetReady(!is_ready))) {
            Some(Action::SetReady(is_ready)) => self.driver.session.set_ready(is_ready),
            Some(Action::Copy(text)) => {
                clipboard_set(&text);
                self.lobby.copied_until = ui.now + COPIED_TIME;
            }
            Some(Action::Leave) => self.is_quitting = true,
            None => {}
        }
        for (index, (player, pick)) in locals.iter().zip(picks).enumerate() {
            let turn = self.controls.intent(index, locals.len()).tapped.x;
            let pick = (pick as i32 + turn).rem_euclid(G::PICKS.len().max(1) as i32) as u8;
            if phase == Phase::Lobby && pick != player.pick {
                self.driver.session.set_pick(index, pick);
            }
        }
    }

    fn heading(&self, phase: Phase) -> String {
        match (&self.ending, &self.result, phase) {
            (Err(_), ..) => "The match has stopped".to_owned(),
            (_, Some(result), _) if result.is_forfeit => {
                let mut present = self.players.iter().filter(|player| !player.is_away);
                (present.next()).map_or("Round over".to_owned(), |it| {
                    format!("{} wins by forfeit", it.name)
                })
            }
            (_, Some(result), _) => verdict(&self.players, &result.outcome),
            (.., Phase::Connecting) => "Connecting…".to_owned(),
            (.., Phase::Leaving | Phase::Closed) => "Leaving…".to_owned(),
            _ => G::NAME.to_owned(),
        }
    }

    fn describe_room(&self, phase: Phase, now: Duration, sheet: &mut Sheet<'_, Action>) {
        let missing = self.driver.session.missing_peers();
        if let Err(failure) = &self.ending {
            sheet.trouble(Some(failure.message()));
        } else if missing > 0 && phase == Phase::Lobby {
            sheet.status(format!("Waiting for {missing} more…"), palette::WARNING);
        }
        if let Some((text, color)) = self.ranking() {
            sheet.note(text, color);
        }
        let is_inviting = phase == Phase::Lobby && (missing > 0 || self.result.is_none());
        if let Some(invitation) = self.driver.invitation.as_ref().filter(|_| is_inviting) {
            let tag = if now < self.lobby.copied_until {
                ("copied", palette::GOOD)
            } else {
                ("copy", palette::FOCUS)
            };
            let url = match &invitation.url {
                Endpoint::Web(url) if IS_PAGE => url.web_link(),
                url => url.to_string(),
            };
            let title = match &invitation.code {
                Some(code) => format!("Invite with code {code}"),
                None => "Invite to this address".to_owned(),
            };
            sheet.entry(
                Entry::new(title, &url)
                    .tag(Some(tag))
                    .action(Action::Copy(url)),
            );
        }
        let terms = (self.driver.session.setup()).zip(self.driver.session.netcode());
        if let Some((setup, netcode)) = terms.filter(|_| is_inviting) {
            let rules = self.rules.get_or_init(|| describe::<G>(setup, netcode));
            sheet.note(format!("Settings: {rules}"), palette::MUTED);
        }
        match self
            .driver
            .replay
            .as_ref()
            .filter(|_| self.result.is_some())
        {
            Some(_) if self.is_in_menus => sheet.note("Saved under Replays.", palette::MUTED),
            Some(path) => sheet.note(format!("Replay: {path}"), palette::MUTED),
            None => {}
        }
    }

    /// In a ranked room, what the server makes of the last round.
    fn ranking(&self) -> Option<(String, Color)> {
        let witness = self.driver.witness.as_ref()?;
        Some(match &self.driver.verdict {
            Some(Verdict::Stored(record)) => {
                let change = |each: &Placing| format!("{} {:+}", each.name, each.rating_change);
                let changes: Vec<String> = record.players.iter().map(change).collect();
                (
                    format!("Verified by the server. Ratings: {}", changes.join(", ")),
                    palette::GOOD,
                )
            }
            Some(Verdict::Refused(cause)) => {
                (format!("This round doesn't count: {cause}."), palette::BAD)
            }
            Some(Verdict::Unknown(cause)) => (
                format!("The server gave no verdict: {cause}."),
                palette::WARNING,
            ),
            _ if witness.is_waiting() => (
                "The server is verifying the round…".to_owned(),
                palette::MUTED,
            ),
            _ => (
                "Ranked: each round counts for the leaderboard.".to_owned(),
                palette::FOCUS,
            ),
        })
    }
}
