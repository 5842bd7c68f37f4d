//! A live session in a window, from the lobby to the results.

mod lobby;
mod overlay;
mod panel;
mod round;
mod understudy;
mod waiting;

use std::time::Duration;

use macroquad::input::{KeyCode, is_key_pressed};
use samestep::erased::HANDS_OFF;
use samestep::{LocalPlayer, Notice, Phase};
use web_time::Instant;

use super::devices::Devices;
use super::screen::{Home, Screen, is_closing};
use super::ui::{Icon, Input, Key, Ui};
use crate::driver::Driver;
use crate::endpoint::Endpoint;
use crate::failure::Failure;
use crate::request::Request;
use crate::title::Listed;
use lobby::{Exit, Lobby, Situation};
use panel::{Panel, Place, RoomState};
use round::Round;
use understudy::{Attended, Shared};

/// A program that reads the output isn't going to press a key.
const UNATTENDED_TIME: Duration = Duration::from_secs(3);
/// A ranked round's verdict gets this long to come.
const VERDICT_TIME: Duration = Duration::from_secs(2);

type Restart = Box<dyn Fn() -> Result<Driver, Failure>>;

pub struct SessionScreen {
    session: Shared,
    visitor: Visitor,
}

/// The player's side of the screen.
struct Visitor {
    title: &'static dyn Listed,
    home: Home,
    room: Option<Endpoint>,
    /// Starts the same offline match anew.
    restart: Option<Restart>,
    devices: Devices,
    round: Round,
    lobby: Lobby,
    ending: Result<(), Failure>,
    panel: Panel,
    was_running: bool,
    wish: Wish,
    start: Instant,
    /// The session's time. An offline match doesn't spend it while its menu is open.
    clock: Duration,
    updated_at: Option<Duration>,
    open_at: Duration,
}

#[derive(Clone, Copy, PartialEq, Eq)]
enum Wish {
    Stay,
    StartOver,
    Leave,
}

impl SessionScreen {
    pub fn new(driver: Driver, home: Home) -> Self {
        let title = driver.title;
        let mut panel = Panel::default();
        panel.first_profile = (driver
            .profile
            .as_ref()
            .and_then(|name| title.card().profile_named(name).ok()))
        .unwrap_or(0);
        let visitor = Visitor {
            title,
            home,
            room: (driver.invitation.as_ref()).map(|invitation| invitation.url.clone()),
            restart: None,
            devices: Devices::new(title.card().thumbs),
            round: Round::new(title, home),
            lobby: Lobby::default(),
            ending: Ok(()),
            panel,
            was_running: false,
            wish: Wish::Stay,
            start: Instant::now(),
            clock: Duration::ZERO,
            updated_at: None,
            open_at: Duration::ZERO,
        };
        let session = Shared::new(driver);
        #[cfg(not(target_arch = "wasm32"))]
        if visitor.room.is_some() {
            session.hire_understudy(visitor.start);
        }
        Self { session, visitor }
    }

    pub fn restarted_by(mut self, restart: impl Fn() -> Result<Driver, Failure> + 'static) -> Self {
        self.visitor.restart = Some(Box::new(restart));
        self
    }
}

impl Screen for SessionScreen {
    fn room(&self) -> Option<&Endpoint> {
        self.visitor.room.as_ref()
    }

    fn frame(&mut self, ui: Ui<'_>) -> Option<Result<(), Failure>> {
        let (visitor, session) = (&mut self.visitor, &mut *self.session.lock());
        visitor.devices.gather(ui.pads);
        if is_closing() {
            visitor.wish = Wish::Leave;
        }
        if visitor.wish != Wish::Stay {
            session.driver.leave();
        }
        visitor.update(session, ui.now);
        // A quick match may have moved on to another room.
        visitor.room = (session.driver.invitation.as_ref()).map(|it| it.url.clone());
        visitor.show(&mut session.driver, ui);
        visitor.end(&mut session.driver, ui.now)
    }
}

impl Visitor {
    fn update(&mut self, session: &mut Attended, now: Duration) {
        let elapsed = now - self.updated_at.replace(now).unwrap_or(now);
        self.clock = match &self.room {
            Some(_) => self.start.elapsed(),
            None if self.panel.is_open() && self.was_running => return self.devices.forget_taps(),
            None => self.clock + elapsed,
        };
        let (mut asked, mut commands) = (Vec::new(), Vec::new());
        let (locals, mut was_read) = (self.round.locals().count(), false);
        let mut read = |player: LocalPlayer| {
            was_read = true;
            if self.panel.is_open() {
                return HANDS_OFF;
            }
            let controls = self.devices.controls(player.index, locals);
            let input = self.round.scene.input(&controls, player);
            // One update can read several ticks, and a tap is to give one command.
            if !asked.contains(&player.index) {
                asked.push(player.index);
                commands.extend(
                    self.round
                        .scene
                        .commands(&controls, player)
                        .into_iter()
                        .map(|it| (player.index, it)),
                );
            }
            input
        };
        let (notices, ending) = session.update(self.clock, &mut read);
        self.ending = ending;
        for (player, command) in commands {
            if let Err(refusal) = session.driver.session.send_command(player, &command) {
                self.round.tell(&refusal.to_string(), now);
            }
        }
        for notice in &notices {
            if let Notice::Refused(refusal) = notice {
                self.panel.news = Some(Err(refusal.to_string()));
            }
        }
        // The lobby reads the taps that are left, to turn the picks.
        if was_read
            || !matches!(
                session.driver.session.phase(),
                Phase::Playing | Phase::Lobby
            )
        {
            self.devices.forget_taps();
        }
        if notices
            .iter()
            .any(|notice| matches!(notice, Notice::Finished(_)))
        {
            self.lobby = Lobby::after_round(now);
        }
        self.round.follow(&session.driver, notices, now);
    }

    fn show(&mut self, driver: &mut Driver, ui: Ui<'_>) {
        self.round.draw(driver, &self.devices, ui);
        let phase = driver.phase();
        let is_running = round::is_running(phase);
        // What was open belongs to the lobby or the round that has ended.
        if std::mem::replace(&mut self.was_running, is_running) != is_running
            || !(is_running || phase == Phase::Lobby)
        {
            self.panel.close();
        }
        if self.panel.is_open() {
            return self.show_panel(driver, ui);
        }
        if is_running {
            return self.show_buttons(driver, ui);
        }
        let situation = Situation {
            card: self.title.card(),
            home: self.home,
            players: &self.round.players,
            results: self.round.results.as_ref(),
            failure: self.ending.as_ref().err(),
            chat: &self.round.chat,
        };
        match (self.wish == Wish::Stay)
            .then(|| self.lobby.show(&situation, driver, &self.devices, ui))
            .flatten()
        {
            Some(Exit::Leave) => self.wish = Wish::Leave,
            Some(Exit::Open(place)) => self.panel.open(place, &RoomState::of(driver, false)),
            None => {}
        }
        self.devices.forget_taps();
    }

    fn show_panel(&mut self, driver: &mut Driver, ui: Ui<'_>) {
        let room = RoomState::of(driver, self.restart.is_some());
        let mut carry_out = |request| {
            self.wish = if request == Request::Leave {
                Wish::Leave
            } else {
                self.wish
            };
            driver.carry_out(request)
        };
        if self
            .panel
            .show((&room, &self.round.chat), &mut carry_out, ui)
        {
            self.wish = Wish::StartOver;
            self.panel.close();
        }
        self.devices.forget_taps();
    }

    /// The keys and buttons on top of a running round.
    fn show_buttons(&mut self, driver: &mut Driver, ui: Ui<'_>) {
        let room = |driver: &Driver| RoomState::of(driver, false);
        let is_seated = self.round.locals().count() > 0;
        let mut pauses = ui
            .inputs
            .iter()
            .any(|it| matches!(it, Input::Text(text) if text.eq_ignore_ascii_case("p")));
        if let Some(left) = driver.session.grace_left() {
            let note = format!("You play on alone in {} s", left.as_secs_f32().ceil());
            if waiting::offer(&note, "Play on alone now", "G", ui) {
                driver.session.go_on_alone();
            }
        } else if is_seated
            && driver
                .session
                .paused()
                .is_some_and(|pause| pause.by.is_some())
        {
            pauses |= waiting::offer("Any player can go on", "Resume", "P", ui);
        } else if self.restart.is_some()
            && self.round.is_out(driver)
            && waiting::offer("The others play on", "Try again", "R", ui)
        {
            self.wish = Wish::StartOver;
        }
        if pauses
            && is_seated
            && let Err(cause) = driver.carry_out(room(driver).pause_or_resume())
        {
            self.round.tell(&cause, ui.now);
        }
        ui.sound_switch(1);
        let escapes = ui.has_key(Key::Escape);
        let asks_for_menu = ui.floating_button(0, Icon::Menu)
            | (escapes || ui.inputs.contains(&Input::Start) || is_key_pressed(KeyCode::F1));
        let asks_for_chat =
            self.room.is_some() && (ui.floating_button(2, Icon::Chat) || ui.has_key(Key::Tab));
        if escapes && self.home == Home::Terminal {
            self.wish = Wish::Leave;
        } else if asks_for_menu || asks_for_chat {
            self.panel.open(
                if asks_for_menu {
                    Place::Menu
                } else {
                    Place::Chat(None)
                },
                &room(driver),
            );
        }
    }

    /// Returns how the screen has ended, if it has.
    fn end(&mut self, driver: &mut Driver, now: Duration) -> Option<Result<(), Failure>> {
        if driver.phase() != Phase::Closed {
            self.open_at = now;
            return None;
        }
        if let (Wish::StartOver, Some(restart)) = (self.wish, &self.restart) {
            self.wish = Wish::Stay;
            return restart().map(|new| *driver = new).err().map(Err);
        }
        if driver.awaits_verdict() && now < self.open_at + VERDICT_TIME {
            return None;
        }
        // A refusal at the door belongs where the user came from. Anything later stays up to be read.
        let was_refused = self.ending.is_err()
            && self.round.locals().count() == 0
            && self.round.results.is_none();
        let is_leaving = self.wish == Wish::Leave;
        if self.home != Home::Terminal && !was_refused {
            return is_leaving.then_some(Ok(()));
        }
        let is_unattended = driver.output.is_json && now >= self.open_at + UNATTENDED_TIME;
        (is_leaving || was_refused || is_unattended).then(|| self.ending.clone())
    }
}
