//! A live session in a window, from the lobby to the results.

mod lobby;
mod overlay;
mod waiting;

use std::cell::OnceCell;
use std::time::Duration;

use macroquad::prelude::*;
use samestep::online::Witness;
use samestep::{LocalPlayer, MAX_SEATS, Notice, Phase, Player, RosterChange, RoundResult};

use super::controls::Controls;
use super::hud;
use super::ui::{Cursor, Icon, Key, Sheet, Ui};
use super::{Pen, Scene, Screen, is_closing, palette, touch};
use crate::catalog::Title;
use crate::driver::{Driver, leads_to_keeper};
use crate::endpoint::Endpoint;
use crate::failure::Failure;
use crate::sound::Speaker;
use lobby::Lobby;
use overlay::NetworkOverlay;

const NEWS_TIME: Duration = Duration::from_secs(4);
/// A program that reads the output isn't going to press a key.
const UNATTENDED_TIME: Duration = Duration::from_secs(3);
/// The end of a ranked round's recording gets this long to reach the server.
const TESTIMONY_TIME: Duration = Duration::from_secs(2);

pub struct SessionScreen<G: Title> {
    driver: Driver<G>,
    scene: G::Scene,
    controls: Controls,
    speaker: Speaker,
    overlay: NetworkOverlay,
    players: Vec<Player>,
    result: Option<RoundResult>,
    news: Vec<(Duration, String)>,
    ending: Result<(), Failure>,
    open_at: Duration,
    is_quitting: bool,
    is_in_menus: bool,
    /// What the room plays by, in words, once this peer knows it.
    rules: OnceCell<String>,
    lobby: Lobby,
    /// Present while the player is asked whether to leave.
    question: Option<Cursor>,
    /// The session's time, which an offline match doesn't spend on that question.
    clock: Duration,
    updated_at: Duration,
}

impl<G: Title> SessionScreen<G> {
    pub fn new(driver: Driver<G>) -> Self {
        Self {
            driver,
            scene: G::Scene::default(),
            controls: Controls::new(G::Scene::THUMBS),
            speaker: Speaker::open(),
            overlay: NetworkOverlay::default(),
            players: Vec::new(),
            result: None,
            news: Vec::new(),
            ending: Ok(()),
            open_at: Duration::ZERO,
            is_quitting: false,
            is_in_menus: false,
            rules: OnceCell::new(),
            lobby: Lobby::new(),
            question: None,
            clock: Duration::ZERO,
            updated_at: Duration::ZERO,
        }
    }

    /// Leaving a round takes a second step, and an error that was shown here isn't passed on.
    pub fn in_menus(mut self) -> Self {
        self.is_in_menus = true;
        self
    }

    fn is_online(&self) -> bool {
        self.driver.invitation.is_some()
    }

    fn locals(&self) -> Vec<&Player> {
        self.players
            .iter()
            .filter(|player| player.is_local)
            .collect()
    }

    fn update(&mut self, now: Duration) {
        let elapsed = now - std::mem::replace(&mut self.updated_at, now);
        if self.question.is_some() && !self.is_online() {
            return self.controls.forget_taps();
        }
        self.clock += elapsed;
        let (locals, mut was_read, mut notices) = (self.locals().len(), false, Vec::new());
        let read = |player: LocalPlayer| {
            was_read = true;
            if self.question.is_some() {
                return G::Input::default();
            }
            self.scene
                .input(&self.controls.intent(player.index, locals), player.seat)
        };
        self.ending = self
            .driver
            .update(self.clock, read, |notice| notices.push(notice));
        let session = &self.driver.session;
        // The lobby reads the taps that are left, to turn the picks.
        if was_read || !matches!(session.phase(), Phase::Playing | Phase::Lobby) {
            self.controls.forget_taps();
        }
        // Someone who has just left is named from the old list.
        let earlier = std::mem::replace(&mut self.players, session.players());
        for notice in notices {
            self.take_notice(notice, &earlier, now);
        }
        self.news.retain(|(at, _)| now < *at + NEWS_TIME);
    }

    fn take_notice(&mut self, notice: Notice<G::Event>, earlier: &[Player], now: Duration) {
        let news = match notice {
            Notice::Started { .. } => return (self.scene, self.result) = Default::default(),
            Notice::Event(event) => {
                let sound = |it: &G::Event| G::Scene::sound(it).filter(|_| self.scene.is_heard(it));
                self.speaker.follow(&event, sound);
                return self.scene.on_event(&event);
            }
            Notice::Finished(result) => {
                self.lobby = Lobby::after_round(now);
                return self.result = Some(result);
            }
            // A crowd's comings and goings would cover the game.
            Notice::Roster { .. } if self.players.len() > 2 * MAX_SEATS => return,
            Notice::Roster {
                wide_seat, change, ..
            } => {
                let player = self
                    .players
                    .iter()
                    .chain(earlier)
                    .find(|player| player.wide_seat == wide_seat);
                let name = player.map_or("A player", |player| &player.name);
                match change {
                    RosterChange::Away => format!("{name} lost the connection"),
                    RosterChange::Back => format!("{name} is back"),
                    _ => format!("{name} {change}"),
                }
            }
            Notice::Split => "The others are out of reach. Playing on without them".to_owned(),
            Notice::Desync(desync) if desync.is_final => {
                format!("A player keeps diverging and is dropped: {desync}")
            }
            Notice::Desync(desync) => format!("Repaired a {desync}"),
            Notice::RecordingFailed(cause) => format!("Not recording: {cause}"),
            _ => return,
        };
        self.news.push((now, news));
    }

    fn draw(&mut self, now: Duration, pen: &Pen) {
        let session = &self.driver.session;
        let (phase, is_online) = (session.phase(), self.is_online());
        if let Some((view, limit)) = session.view().zip(session.tick_limit()) {
            hud::draw_round::<G>(
                &mut self.scene,
                view,
                &self.players,
                limit,
                get_frame_time(),
                pen,
            );
        }
        let is_kept = || session.links().iter().any(leads_to_keeper);
        let wait =
            waiting::banner(phase, session.waiting_for(), &self.players, is_kept).or_else(|| {
                let trouble = session.trouble().filter(|_| phase == Phase::Playing)?;
                Some(waiting::trouble_banner(trouble).to_owned())
            });
        // The offer to go on alone takes the place of the news.
        let news = self.news.iter().filter(|_| session.grace_left().is_none());
        let banners = (wait.iter().map(|text| (text, palette::WARNING)))
            .chain(news.map(|(_, text)| (text, palette::TEXT)));
        if let Some(left) = session.countdown() {
            hud::draw_countdown(left, pen);
        }
        for (row, (text, color)) in banners.take(4).enumerate() {
            hud::draw_banner(text, row, color, pen);
        }
        let controls = match self.locals()[..] {
            [] if phase == Phase::Watching => "Watching".to_owned(),
            [_] if touch::is_in_use() => G::Scene::THUMBS.hint().to_owned(),
            [_] => G::Scene::CONTROLS[0].to_owned(),
            ref several => {
                let lines = several
                    .iter()
                    .zip(G::Scene::CONTROLS)
                    .map(|(player, keys)| format!("{}: {keys}", player.name));
                lines.collect::<Vec<_>>().join("        ")
            }
        };
        let keys = if touch::is_in_use() {
            ""
        } else if is_online {
            "F3 network    M sound    Esc leave"
        } else {
            "M sound    Esc leave"
        };
        hud::draw_hints(&controls, keys, pen);
        if phase == Phase::Playing {
            self.controls.draw(pen);
        }
        if is_online && is_in_round(phase) {
            self.overlay.draw(session, &self.players, now, pen);
        }
    }

    fn show_question(&mut self, ui: Ui<'_>) {
        let mut sheet = Sheet::new("Leave the match?").back(false);
        let note = if self.is_online() {
            "The match goes on while you decide."
        } else {
            "The match is paused."
        };
        sheet.note(note, palette::MUTED);
        sheet.button("Keep playing", false);
        sheet.button("Leave", true);
        ui.dim();
        if let Some(leaves) = (self.question.as_mut()).and_then(|cursor| cursor.show(sheet, ui)) {
            (self.question, self.is_quitting) = (None, leaves);
        }
    }

    /// The ways out of a running round.
    fn offer_to_leave(&mut self, ui: Ui<'_>) {
        if self.question.is_some() {
            self.show_question(ui);
        } else if !self.is_in_menus {
            self.is_quitting |= ui.has_key(Key::Escape);
        } else if ui.floating_button(0, Icon::Cross) || ui.has_key(Key::Escape) {
            self.question = Some(Cursor::default());
        }
    }
}

fn is_in_round(phase: Phase) -> bool {
    matches!(
        phase,
        Phase::Playing | Phase::Watching | Phase::Reconnecting
    )
}

impl<G: Title> Screen for SessionScreen<G> {
    fn room(&self) -> Option<&Endpoint> {
        Some(&self.driver.invitation.as_ref()?.url)
    }

    fn frame(&mut self, ui: Ui<'_>) -> Option<Result<(), Failure>> {
        let now = ui.now;
        self.controls.gather();
        self.speaker.is_muted ^= is_key_pressed(KeyCode::M);
        self.is_quitting |= is_closing();
        if is_key_pressed(KeyCode::F3) {
            self.overlay.turn();
        }
        if self.is_quitting {
            self.driver.session.leave();
        }
        self.update(now);
        self.draw(now, ui.pen);
        let phase = self.driver.session.phase();
        if is_in_round(phase) {
            if let Some(left) = self.driver.session.grace_left()
                && self.question.is_none()
                && waiting::offer_to_go_on(left, ui)
            {
                self.driver.session.go_on_alone();
            }
            self.offer_to_leave(ui);
        } else {
            self.question = None;
            self.show_lobby(ui);
            self.controls.forget_taps();
        }
        if phase != Phase::Closed {
            self.open_at = now;
            return None;
        }
        let is_testifying = self
            .driver
            .witness
            .as_ref()
            .is_some_and(Witness::is_waiting);
        if is_testifying && now < self.open_at + TESTIMONY_TIME {
            return None;
        }
        // A refusal at the door belongs where the user came from. Anything later stays up to be read.
        let was_refused = self.ending.is_err() && self.locals().is_empty() && self.result.is_none();
        if self.is_in_menus && !was_refused {
            return self.is_quitting.then_some(Ok(()));
        }
        let is_unattended = self.driver.output.is_json && now >= self.open_at + UNATTENDED_TIME;
        (self.is_quitting || was_refused || is_unattended).then(|| self.ending.clone())
    }
}
