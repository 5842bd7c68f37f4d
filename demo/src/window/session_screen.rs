//! A live session in a window, from the lobby to the results.

use std::time::Duration;

use macroquad::prelude::*;
use samestep::{LocalPlayer, Notice, Phase, Player, RosterChange, RoundResult};

use super::controls::Controls;
use super::hud::{self, NetworkOverlay};
use super::panels::{Table, verdict};
use super::{Pen, Scene, Screen, palette, wants_to_quit};
use crate::catalog::Title;
use crate::driver::Driver;
use crate::failure::Failure;
use crate::sound::Speaker;

const NEWS_TIME: Duration = Duration::from_secs(4);
/// A program that reads the output isn't going to press a key.
const UNATTENDED_TIME: Duration = Duration::from_secs(3);

pub struct SessionScreen<G: Title> {
    driver: Driver<G>,
    scene: G::Scene,
    controls: Controls,
    speaker: Speaker,
    overlay: NetworkOverlay,
    shows_overlay: bool,
    players: Vec<Player>,
    result: Option<RoundResult>,
    news: Vec<(Duration, String)>,
    ending: Result<(), Failure>,
    open_at: Duration,
    is_quitting: bool,
}

impl<G: Title> SessionScreen<G> {
    pub fn new(driver: Driver<G>) -> Self {
        Self {
            driver,
            scene: G::Scene::default(),
            controls: Controls::new(),
            speaker: Speaker::open(),
            overlay: NetworkOverlay::default(),
            shows_overlay: true,
            players: Vec::new(),
            result: None,
            news: Vec::new(),
            ending: Ok(()),
            open_at: Duration::ZERO,
            is_quitting: false,
        }
    }

    fn locals(&self) -> Vec<&Player> {
        self.players
            .iter()
            .filter(|player| player.is_local)
            .collect()
    }

    fn update(&mut self, now: Duration) {
        let (locals, mut was_read, mut notices) = (self.locals().len(), false, Vec::new());
        let read = |player: LocalPlayer| {
            was_read = true;
            self.scene
                .input(&self.controls.hands(player.index, locals), player.seat)
        };
        self.ending = self.driver.update(now, read, |notice| notices.push(notice));
        let session = &self.driver.session;
        if was_read || session.phase() != Phase::Playing {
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
                self.speaker.follow(&event, G::Scene::sound);
                return self.scene.on_event(&event);
            }
            Notice::Finished(result) => return self.result = Some(result),
            Notice::Roster { seat, change, .. } => {
                let player = self
                    .players
                    .iter()
                    .chain(earlier)
                    .find(|player| player.seat == seat);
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

    fn read_lobby_keys(&mut self) {
        let locals: Vec<(u8, bool)> = self
            .locals()
            .iter()
            .map(|player| (player.pick, player.is_ready))
            .collect();
        let (session, picks) = (&mut self.driver.session, G::PICKS.len().max(1) as i32);
        for (index, &(pick, _)) in locals.iter().enumerate() {
            let turn = self.controls.hands(index, locals.len()).tapped.x;
            if turn != 0 {
                session.set_pick(index, (i32::from(pick) + turn).rem_euclid(picks) as u8);
            }
        }
        if let Some((_, is_ready)) = locals.first().filter(|_| self.controls.confirms()) {
            session.set_ready(!is_ready);
        }
    }

    fn draw(&mut self, now: Duration, pen: &Pen) {
        let session = &self.driver.session;
        let (phase, is_online) = (session.phase(), session.stats().packets_sent > 0);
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
        let mut banners: Vec<_> = self
            .news
            .iter()
            .map(|(_, news)| (news.as_str(), palette::TEXT))
            .collect();
        match phase {
            Phase::Playing | Phase::Watching => {}
            Phase::Reconnecting => banners.insert(
                0,
                ("Connection lost. Trying to get back in…", palette::WARNING),
            ),
            _ => self.draw_table(phase, pen),
        }
        if let Some(left) = session.countdown() {
            hud::draw_countdown(left, pen);
        }
        for (row, (text, color)) in banners.into_iter().take(4).enumerate() {
            hud::draw_banner(text, row, color, pen);
        }
        let controls = match self.locals()[..] {
            [] if phase == Phase::Watching => "Watching".to_owned(),
            [_] => G::Scene::CONTROLS[0].to_owned(),
            ref several => {
                let lines = several
                    .iter()
                    .zip(G::Scene::CONTROLS)
                    .map(|(player, keys)| format!("{}: {keys}", player.name));
                lines.collect::<Vec<_>>().join("        ")
            }
        };
        let keys = if is_online {
            "F3 network    M sound    Esc leave"
        } else {
            "M sound    Esc leave"
        };
        hud::draw_hints(&controls, keys, pen);
        if is_online && self.shows_overlay && matches!(phase, Phase::Playing | Phase::Watching) {
            self.overlay.draw(&session.stats(), now, pen);
        }
    }

    fn draw_table(&self, phase: Phase, pen: &Pen) {
        let (session, mut notes) = (&self.driver.session, Vec::new());
        let outcome = self.result.as_ref().map(|result| &result.outcome);
        let heading = match (&self.ending, outcome, phase) {
            (Err(_), ..) => "The match has stopped".to_owned(),
            (_, Some(outcome), _) => verdict(&self.players, outcome),
            (.., Phase::Connecting) => "Connecting…".to_owned(),
            (.., Phase::Leaving | Phase::Closed) => "Leaving…".to_owned(),
            _ => G::NAME.to_owned(),
        };
        if let Err(failure) = &self.ending {
            notes.extend(
                failure
                    .message()
                    .split("; ")
                    .map(|part| (part.to_owned(), palette::WARNING)),
            );
        } else if session.missing_peers() > 0 {
            notes.push((
                format!("Waiting for {} more", session.missing_peers()),
                palette::WARNING,
            ));
            notes.extend(
                self.driver
                    .invitation
                    .clone()
                    .map(|invitation| (invitation, palette::TEXT)),
            );
        }
        if let Some(local) = self.locals().first().filter(|_| phase == Phase::Lobby) {
            let ready = match (local.is_ready, outcome) {
                (true, _) => "Enter: not ready",
                (false, Some(_)) => "Enter: play again",
                (false, None) => "Enter: ready",
            };
            let pick = if G::PICKS.is_empty() {
                ""
            } else {
                "      A D or ← →: choose"
            };
            notes.push((format!("{ready}{pick}"), palette::TEXT));
        }
        if let Some(path) = self.driver.replay.as_ref().filter(|_| outcome.is_some()) {
            notes.push((format!("Replay: {path}"), palette::MUTED));
        }
        Table {
            heading: &heading,
            players: &self.players,
            outcome,
            shows_readiness: phase == Phase::Lobby,
            notes: &notes,
        }
        .draw::<G>(pen);
    }
}

impl<G: Title> Screen for SessionScreen<G> {
    fn frame(&mut self, now: Duration, pen: &Pen) -> Option<Result<(), Failure>> {
        self.controls.gather();
        self.speaker.is_muted ^= is_key_pressed(KeyCode::M);
        self.is_quitting |= wants_to_quit();
        self.shows_overlay ^= is_key_pressed(KeyCode::F3);
        match self.driver.session.phase() {
            _ if self.is_quitting => self.driver.session.leave(),
            Phase::Lobby => self.read_lobby_keys(),
            _ => {}
        }
        self.update(now);
        self.draw(now, pen);
        if self.driver.session.phase() != Phase::Closed {
            self.open_at = now;
            return None;
        }
        // A refusal at the door belongs in the terminal. Anything later stays up to be read.
        let was_refused = self.ending.is_err() && self.locals().is_empty() && self.result.is_none();
        let is_unattended = self.driver.output.is_json && now >= self.open_at + UNATTENDED_TIME;
        (self.is_quitting || was_refused || is_unattended).then(|| self.ending.clone())
    }
}
