//! The game itself, with its news, banners and hints.

use std::time::Duration;

use macroquad::prelude::*;
use samestep::erased::AnyEvent;
use samestep::{MAX_SEATS, Notice, Phase, Player, RosterChange};

use super::lobby::Results;
use super::overlay::NetworkOverlay;
use super::waiting;
use crate::any_scene::AnyScene;
use crate::driver::{Driver, leads_to_keeper};
use crate::sound::Speaker;
use crate::title::Listed;
use crate::window::chat_log::ChatLog;
use crate::window::devices::{Devices, touch};
use crate::window::roster::standings;
use crate::window::screen::Home;
use crate::window::ui::{Ui, sentence};
use crate::{hud, palette};

const NEWS_TIME: Duration = Duration::from_secs(4);

pub struct Round {
    title: &'static dyn Listed,
    pub scene: Box<dyn AnyScene>,
    /// Who is in the room now.
    pub players: Vec<Player>,
    /// Those of the round that has just ended.
    pub results: Option<Results>,
    pub chat: ChatLog,
    home: Home,
    speaker: Speaker,
    overlay: NetworkOverlay,
    news: Vec<(Duration, String)>,
}

pub fn is_running(phase: Phase) -> bool {
    matches!(
        phase,
        Phase::Playing | Phase::Watching | Phase::Reconnecting
    )
}

impl Round {
    pub fn new(title: &'static dyn Listed, home: Home) -> Self {
        Self {
            title,
            chat: ChatLog::default(),
            home,
            scene: title.scene(),
            players: Vec::new(),
            results: None,
            speaker: Speaker::open(),
            overlay: NetworkOverlay::default(),
            news: Vec::new(),
        }
    }

    pub fn locals(&self) -> impl Iterator<Item = &Player> {
        self.players.iter().filter(|player| player.is_local)
    }

    /// Whether all who play at this machine are out of the running round.
    pub fn is_out(&self, driver: &Driver) -> bool {
        let view = (driver.session.view()).filter(|_| driver.session.phase() == Phase::Playing);
        view.is_some_and(|view| self.locals().all(|it| self.scene.is_out(view, it)))
    }

    /// Says why something wasn't done.
    pub fn tell(&mut self, cause: &str, now: Duration) {
        let text = sentence(cause);
        self.news.retain(|(_, told)| *told != text);
        self.news.push((now, text));
    }

    pub fn follow(&mut self, driver: &Driver, notices: Vec<Notice<AnyEvent>>, now: Duration) {
        // Someone who has just left is named from the old list.
        let earlier = std::mem::replace(&mut self.players, driver.session.players());
        for notice in notices {
            match notice {
                Notice::Started { .. } => (self.scene, self.results) = (self.title.scene(), None),
                Notice::Event(event) => {
                    self.speaker.follow(&event, |it| self.scene.sound(it));
                    self.scene.on_event(event);
                }
                Notice::Chat(line) => self.chat.push(line, now),
                Notice::Refused(refusal) => self.tell(&refusal.to_string(), now),
                Notice::Finished(result) => {
                    let view = driver.session.view();
                    let team = |player: &Player| self.scene.team(view?, player);
                    self.results = Some(Results {
                        standings: standings(&driver.cast, Some(&result.outcome), team),
                        is_forfeit: result.is_forfeit,
                    });
                }
                notice => self
                    .news
                    .extend(self.news_of(notice, &earlier).map(|text| (now, text))),
            }
        }
        self.news.retain(|(at, _)| now < *at + NEWS_TIME);
    }

    fn news_of(&self, notice: Notice<AnyEvent>, earlier: &[Player]) -> Option<String> {
        Some(match notice {
            // A crowd's comings and goings would cover the game.
            Notice::Roster { .. } if self.players.len() > 2 * MAX_SEATS => return None,
            Notice::Roster {
                wide_seat, change, ..
            } => {
                let player = (self.players.iter().chain(earlier))
                    .find(|player| player.wide_seat == wide_seat);
                let name = player.map_or("A player", |player| &player.name);
                match change {
                    RosterChange::Away if player.is_some_and(|it| it.has_stand_in) => {
                        format!("{name} lost the connection. A bot stands in")
                    }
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
            _ => return None,
        })
    }

    pub fn draw(&mut self, driver: &Driver, devices: &Devices, ui: Ui<'_>) {
        let (session, canvas) = (&driver.session, ui.canvas);
        let (phase, is_online) = (session.phase(), driver.invitation.is_some());
        let mut footer = hud::BOTTOM_BAR;
        if let Some((view, limit)) = session.view().zip(session.tick_limit()) {
            let players = if self.results.is_some() {
                &driver.cast
            } else {
                &self.players
            };
            let thumbs = (devices.room_for_thumbs(canvas)).filter(|_| self.locals().count() > 0);
            footer = thumbs.unwrap_or(footer);
            hud::draw_round(
                footer,
                (self.title.card(), &mut *self.scene),
                view,
                players,
                limit,
                if session.paused().is_some() {
                    0.0
                } else {
                    get_frame_time()
                },
                canvas,
            );
        }
        if let Some(left) = session.countdown() {
            hud::draw_countdown(left, canvas);
        }
        self.draw_banners(driver, ui);
        if !is_running(phase) {
            return;
        }
        self.chat.draw(footer, ui);
        let keys = match (is_online, self.home) {
            _ if touch::is_in_use() => "",
            (true, Home::Terminal) => "Tab chat    P pause    F1 menu    Esc leave",
            (true, _) => "Tab chat    P pause    Esc menu",
            (false, Home::Terminal) => "P pause    F1 menu    Esc leave",
            (false, _) => "P pause    Esc menu",
        };
        hud::draw_hints(&self.hint(phase), keys, canvas);
        if phase == Phase::Playing {
            devices.draw(canvas);
        }
        if is_online {
            if is_key_pressed(KeyCode::F3) {
                self.overlay.turn();
            }
            self.overlay.draw(session, &self.players, ui.now, canvas);
        }
    }

    fn draw_banners(&self, driver: &Driver, ui: Ui<'_>) {
        let (session, is_out) = (&driver.session, self.is_out(driver));
        let is_kept = || session.links().iter().any(leads_to_keeper);
        let trouble = session
            .trouble()
            .filter(|_| session.phase() == Phase::Playing);
        let pauser = session.paused().and_then(|pause| pause.by);
        let paused = self
            .players
            .iter()
            .find(|it| Some(it.wide_seat) == pauser)
            .map(|it| match it.is_local {
                true => "You have paused the match".to_owned(),
                false => format!("{} has paused the match", it.name),
            });
        let warning = waiting::banner(
            session.phase(),
            session.waiting_for(),
            &self.players,
            is_kept,
        )
        .or(paused)
        .or(is_out.then(|| "You are out of this round".to_owned()))
        .or(trouble.map(|trouble| waiting::trouble_banner(trouble).to_owned()));
        // An offer takes the place of the news.
        let has_offer = session.grace_left().is_some()
            || pauser.is_some()
            || (is_out && driver.invitation.is_none());
        let news = self.news.iter().filter(|_| !has_offer);
        let banners = (warning.iter().map(|text| (text, palette::warning())))
            .chain(news.map(|(_, text)| (text, palette::text())));
        for (row, (text, color)) in banners.take(4).enumerate() {
            hud::draw_banner(text, row, color, ui.canvas);
        }
    }

    fn hint(&self, phase: Phase) -> String {
        let card = self.title.card();
        match self.locals().count() {
            0 if phase == Phase::Watching => "Watching".to_owned(),
            1 if touch::is_in_use() => card.thumbs.hint().to_owned(),
            1 => card.hints[0].clone(),
            _ => {
                let lines = (self.locals().zip(&card.hints))
                    .map(|(player, keys)| format!("{}: {keys}", player.name));
                lines.collect::<Vec<_>>().join("        ")
            }
        }
    }
}
