//! A live session in a window, from the lobby to the results.

mod lobby;
mod overlay;
mod round;
mod understudy;
mod waiting;

use std::time::Duration;

use samestep::{Game, LocalPlayer, Notice, Phase};
use web_time::Instant;

use super::devices::Devices;
use super::screen::{Home, Screen, is_closing};
use super::ui::{Cursor, Icon, Input, Key, Sheet, Ui};
use crate::driver::Driver;
use crate::endpoint::Endpoint;
use crate::failure::Failure;
use crate::palette;
use crate::title::Title;
use lobby::{Lobby, Situation};
use round::Round;
use understudy::{Attended, Shared};

/// A program that reads the output isn't going to press a key.
const UNATTENDED_TIME: Duration = Duration::from_secs(3);
/// A ranked round's verdict gets this long to come.
const VERDICT_TIME: Duration = Duration::from_secs(2);

type Restart<G> = Box<dyn Fn() -> Result<Driver<G>, Failure>>;

pub struct SessionScreen<G: Game> {
    session: Shared<G>,
    visitor: Visitor<G>,
}

/// The player's side of the screen.
struct Visitor<G: Game> {
    title: &'static Title<G>,
    home: Home,
    room: Option<Endpoint>,
    /// Starts the same offline match anew.
    restart: Option<Restart<G>>,
    devices: Devices,
    round: Round<G>,
    lobby: Lobby,
    ending: Result<(), Failure>,
    /// Present while the player is asked whether to leave.
    question: Option<Cursor>,
    wish: Wish,
    start: Instant,
    /// The session's time. An offline match doesn't spend it on that question.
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

impl<G: Game> SessionScreen<G> {
    pub fn new(title: &'static Title<G>, driver: Driver<G>, home: Home) -> Self {
        let visitor = Visitor {
            title,
            home,
            room: (driver.invitation.as_ref()).map(|invitation| invitation.url.clone()),
            restart: None,
            devices: Devices::new(title.card.thumbs),
            round: Round::new(title),
            lobby: Lobby::default(),
            ending: Ok(()),
            question: None,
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

    pub fn restarted_by(
        mut self,
        restart: impl Fn() -> Result<Driver<G>, Failure> + 'static,
    ) -> Self {
        self.visitor.restart = Some(Box::new(restart));
        self
    }
}

impl<G: Game> Screen for SessionScreen<G> {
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

impl<G: Game> Visitor<G> {
    fn update(&mut self, session: &mut Attended<G>, now: Duration) {
        let elapsed = now - self.updated_at.replace(now).unwrap_or(now);
        self.clock = match (&self.room, &self.question) {
            (Some(_), _) => self.start.elapsed(),
            (None, None) => self.clock + elapsed,
            (None, Some(_)) => return self.devices.forget_taps(),
        };
        let (locals, mut was_read) = (self.round.locals().count(), false);
        let read = |player: LocalPlayer| {
            was_read = true;
            match self.question {
                Some(_) => G::Input::default(),
                None => {
                    (self.round.scene).input(&self.devices.controls(player.index, locals), player)
                }
            }
        };
        let (notices, ending) = session.update(self.clock, read);
        self.ending = ending;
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

    fn show(&mut self, driver: &mut Driver<G>, ui: Ui<'_>) {
        self.round.draw(driver, &self.devices, ui);
        let phase = driver.phase();
        if !round::is_running(phase) {
            self.question = None;
            let situation = Situation {
                card: &self.title.card,
                home: self.home,
                players: &self.round.players,
                results: self.round.results.as_ref(),
                failure: self.ending.as_ref().err(),
            };
            if self.wish == Wish::Stay && self.lobby.show(&situation, driver, &self.devices, ui) {
                self.wish = Wish::Leave;
            }
            return self.devices.forget_taps();
        }
        if self.question.is_some() {
            return self.ask_whether_to_leave(ui);
        }
        if let Some(left) = driver.session.grace_left() {
            let note = format!("You play on alone in {} s", left.as_secs_f32().ceil());
            if waiting::offer(&note, "Play on alone now", "G", ui) {
                driver.session.go_on_alone();
            }
        } else if self.restart.is_some()
            && self.round.is_out(driver)
            && waiting::offer("The others play on", "Try again", "R", ui)
        {
            self.wish = Wish::StartOver;
        }
        let has_cross = self.home != Home::Terminal;
        ui.sound_switch(has_cross.into());
        let escapes = ui.has_key(Key::Escape);
        if escapes && !has_cross {
            self.wish = Wish::Leave;
        } else if (has_cross && ui.floating_button(0, Icon::Cross))
            || escapes
            || ui.inputs.contains(&Input::Start)
        {
            self.question = Some(Cursor::default());
        }
    }

    fn ask_whether_to_leave(&mut self, ui: Ui<'_>) {
        let mut sheet = Sheet::new("Leave the match?").back(Wish::Stay);
        let note = match self.room {
            Some(_) => "The match goes on while you decide.",
            None => "The match is paused.",
        };
        sheet.note(note, palette::muted());
        sheet.button("Play on", Wish::Stay);
        sheet.button("Leave", Wish::Leave);
        if self.restart.is_some() {
            sheet.button("Start over", Wish::StartOver);
        }
        ui.dim();
        if let Some(wish) = (self.question.as_mut()).and_then(|cursor| cursor.show(sheet, ui)) {
            (self.question, self.wish) = (None, wish);
        }
    }

    /// Returns how the screen has ended, if it has.
    fn end(&mut self, driver: &mut Driver<G>, now: Duration) -> Option<Result<(), Failure>> {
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
