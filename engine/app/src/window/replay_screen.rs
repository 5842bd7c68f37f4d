//! A replay in a window.

mod keys;
mod take_over;
mod timeline;

use std::time::Duration;

use macroquad::prelude::*;
use samestep::erased::{AnyPlayback, AnySession};
use samestep::replay::{Replay, ReplayError};
use samestep::{Notice, Tick, WideSeat};
use web_time::Instant;

use super::chat_log::ChatLog;
use super::roster::{self, standings, verdict};
use super::screen::Home;
use super::session_screen::SessionScreen;
use super::ui::{Cursor, Icon, Input, Key, Sheet, Ui, sentence};

use crate::any_scene::AnyScene;
use crate::hud;
use crate::palette;
use crate::window::screen::{Screen, is_closing};

use crate::cli::Peer;
use crate::driver::{Driver, store};
use crate::failure::Failure;
use crate::launch::Playable;
use crate::output::Output;
use crate::sound::Speaker;
use crate::storage::DataDir;
use keys::{Keys, Move};
use take_over::TakeOver;
use timeline::Timeline;

/// Half a frame, so that a long replay plays smoothly while it is being indexed.
const INDEXING_TIME: Duration = Duration::from_millis(8);
/// Few enough that a slow game doesn't overrun that time by much.
const INDEXING_TICKS: u32 = 16;
/// Things pop up and fade in. After a seek they get this long to do so, even in a pause.
const SETTLING_SECONDS: f32 = 0.6;
const SAVED_TIME: Duration = Duration::from_secs(3);

pub struct ReplayScreen {
    title: &'static dyn Playable,
    replay: Replay,
    playback: AnyPlayback,
    data: DataDir,
    output: Output,
    scene: Box<dyn AnyScene>,
    speaker: Speaker,
    chat: ChatLog,
    /// Until when it is told that the match was saved.
    saved_until: Duration,
    keys: Keys,
    timeline: Timeline,
    speed_percent: u32,
    is_paused: bool,
    /// How far seeks may go for now. Beyond it, one could freeze the window for minutes.
    indexed: Tick,
    /// What is left of [`SETTLING_SECONDS`].
    settling: f32,
    /// Why playing on from here doesn't work.
    trouble: Option<String>,
    ending: Result<(), Failure>,
    take_over: Option<TakeOver>,
    /// The match that was taken over. The replay comes back when it is left.
    live: Option<SessionScreen>,
    results: Cursor,
    home: Home,
    is_closing: bool,
}

impl ReplayScreen {
    pub fn new(
        title: &'static dyn Playable,
        (replay, playback): (Replay, AnyPlayback),
        data: DataDir,
        home: Home,
        output: Output,
    ) -> Self {
        let info = replay.info();
        Self {
            timeline: Timeline::new(info.first_tick..info.last_tick, info.tick_rate),
            indexed: info.first_tick,
            replay,
            playback,
            data,
            output,
            title,
            scene: title.scene(),
            speaker: Speaker::open(),
            chat: ChatLog::default(),
            saved_until: Duration::ZERO,
            keys: Keys::default(),
            speed_percent: 100,
            is_paused: false,
            settling: 0.0,
            trouble: None,
            ending: Ok(()),
            take_over: None,
            live: None,
            results: Cursor::default(),
            home,
            is_closing: false,
        }
    }

    fn tick(&self) -> Tick {
        self.playback.view().tick()
    }

    fn index(&mut self) {
        let (start, last) = (Instant::now(), self.replay.info().last_tick);
        while self.indexed < last && start.elapsed() < INDEXING_TIME {
            self.indexed = self.playback.index(INDEXING_TICKS);
        }
    }

    fn read_controls(&mut self, ui: Ui<'_>) {
        let Ui { now, canvas, .. } = ui;
        let on_pad = |key| ui.inputs.contains(&Input::Pad(key)) && !self.shows_results();
        let [pauses, speeds_up, slows_down, skips, returns] =
            [Key::Enter, Key::Up, Key::Down, Key::Right, Key::Left].map(on_pad);
        if is_key_pressed(KeyCode::Space) || pauses {
            self.play_or_pause();
        }
        if is_key_pressed(KeyCode::Up) || speeds_up {
            self.speed_percent = (self.speed_percent * 2).min(1600);
        }
        if is_key_pressed(KeyCode::Down) || slows_down {
            self.speed_percent = (self.speed_percent / 2).max(25);
        }
        let moved = |ticks| Tick(self.playback.view().tick().0.saturating_add_signed(ticks));
        let by_pad = (skips || returns).then_some(Move::Seconds(if skips { 5 } else { -5 }));
        match self.keys.read(now).or(by_pad) {
            Some(Move::Ticks(ticks)) => {
                self.seek(moved(ticks));
                self.is_paused = true;
            }
            Some(Move::Seconds(seconds)) => {
                self.jump(moved(seconds * self.replay.info().tick_rate as i32))
            }
            Some(Move::Start) => self.jump(Tick(0)),
            Some(Move::End) => self.jump(self.replay.info().last_tick),
            None => {}
        }
        match self.timeline.read_mouse(canvas) {
            Some(tick) if self.timeline.is_held() => self.seek(tick),
            Some(tick) => self.jump(tick),
            None => {}
        }
        if is_key_pressed(KeyCode::T) {
            if self.playback.is_at_end() && self.replay.info().outcome.is_some() {
                self.trouble = Some("The round is over. Go back a little to take over".to_owned());
            } else {
                self.take_over = Some(TakeOver::Choosing { page: 0 });
            }
        }
    }

    fn shows_results(&self) -> bool {
        self.playback.is_at_end() && !self.timeline.is_held() && !self.is_paused
    }

    fn play_or_pause(&mut self) {
        self.is_paused = !self.is_paused && !self.playback.is_at_end();
        if self.playback.is_at_end() {
            self.jump(Tick(0));
        }
    }

    /// Seeks, and drops the effects that belong to where we were.
    fn jump(&mut self, tick: Tick) {
        self.seek(tick);
        (self.scene, self.chat) = (self.title.scene(), ChatLog::default());
    }

    fn seek(&mut self, tick: Tick) {
        (self.trouble, self.settling) = (None, SETTLING_SECONDS);
        let sought = self.playback.seek(tick.min(self.indexed.max(self.tick())));
        self.note(sought);
    }

    /// A replay that doesn't verify can still be studied up to there. The command fails at the end.
    fn note(&mut self, result: Result<(), ReplayError>) {
        if let Err(error) = result {
            self.trouble = Some(format!("Can't go on: {error}"));
            (self.is_paused, self.ending) = (true, Err(Failure::Failed(error.to_string())));
        }
    }

    /// Returns the time that the scene's effects move on by.
    fn play(&mut self, now: Duration) -> f32 {
        let is_still = self.is_paused || self.timeline.is_held() || self.take_over.is_some();
        let speed = if is_still { 0 } else { self.speed_percent };
        self.playback.set_speed(speed);
        let played = self.playback.update(now);
        self.note(played);
        while let Some(notice) = self.playback.next_notice() {
            match notice {
                Notice::Event(event) => {
                    self.speaker.follow(&event, |it| self.scene.sound(it));
                    self.scene.on_event(event);
                }
                Notice::Chat(line) => self.chat.push(line, now),
                _ => {}
            }
        }
        let settled = self.settling.min(get_frame_time());
        self.settling -= settled;
        settled.max(get_frame_time() * speed as f32 / 100.0)
    }

    fn go_live(&mut self, seat: WideSeat) {
        let player = (self.playback.players().into_iter()).find(|it| it.wide_seat == seat);
        let options = self
            .title
            .options_to_take_over(player.map_or(0, |it| it.pick), &self.data);
        match AnySession::taken_over(&self.playback, seat, options) {
            Ok(session) => {
                let peer = Peer {
                    data_dir: Some(self.data.path().to_owned()),
                    ..Peer::default()
                };
                let driver = Driver::new(self.title, session, &peer, self.output);
                self.live = Some(SessionScreen::new(driver, self.home));
            }
            Err(error) => self.trouble = Some(error.to_string()),
        }
        (self.take_over, self.is_paused) = (None, true);
    }

    fn draw(&mut self, seconds: f32, ui: Ui<'_>) {
        let Ui { now, canvas, .. } = ui;
        let mut players = self.playback.players();
        let chosen = self.take_over.as_ref().and_then(TakeOver::seat);
        for player in &mut players {
            player.is_local = Some(player.wide_seat) == chosen;
        }
        let (view, limit) = (self.playback.view(), self.replay.info().tick_limit);
        hud::draw_round(
            timeline::footer(canvas),
            (self.title.card(), &mut *self.scene),
            view,
            &players,
            limit,
            seconds,
            canvas,
        );
        if let Some(take_over) = &self.take_over {
            take_over.draw(&players, now, canvas);
        } else if self.shows_results() {
            ui.dim();
            self.show_results(ui);
        } else {
            self.show_buttons(ui);
        }
        self.chat.draw(timeline::footer(canvas), ui);
        if now < self.saved_until {
            hud::draw_banner(
                "Saved. Go on from it under Replays",
                1,
                palette::good(),
                canvas,
            );
        }
        if let Some(trouble) = &self.trouble {
            hud::draw_banner(trouble, 0, palette::warning(), canvas);
        }
        match (&self.take_over, chosen) {
            _ if timeline::is_for_fingers(canvas) => {}
            (None, _) => hud::draw_hints(keys::HINTS, "T take over    S save    Esc leave", canvas),
            (_, None) => hud::draw_hints(
                "Press a player's number, or click the name",
                "Esc cancel",
                canvas,
            ),
            _ => hud::draw_hints(&self.title.card().hints[0], "Esc cancel", canvas),
        }
        let paused = if self.is_paused { " paused" } else { "" };
        let pace = format!("{}×{paused}", self.speed_percent as f32 / 100.0);
        self.timeline.draw(self.tick(), self.indexed, &pace, canvas);
    }

    fn show_results(&mut self, ui: Ui<'_>) {
        let (info, players) = (self.replay.info(), self.playback.players());
        let view = self.playback.view();
        let lines = standings(&players, info.outcome.as_ref(), |it| {
            self.scene.team(view, it)
        });
        let heading = match (&info.outcome, &info.desync) {
            (Some(_), _) => verdict(&lines, |_| true),
            (None, Some(desync)) => format!("Desync at tick {}", desync.tick),
            (None, None) if info.is_saved_match => "A saved match".to_owned(),
            (None, None) => "The recording stops here".to_owned(),
        };
        let mut sheet = Sheet::new(heading);
        roster::fill(lines, self.title.card().picks, false, &mut sheet);
        for field in info.desync.iter().flat_map(|desync| &desync.fields).take(4) {
            sheet.note(field.to_string(), palette::warning());
        }
        sheet.button("Watch again", true);
        sheet.button("Leave", false);
        match self.results.show(sheet, ui) {
            Some(true) => self.play_or_pause(),
            Some(false) => self.is_closing = true,
            None => {}
        }
    }

    /// What Esc, Space and S do, for a finger.
    fn show_buttons(&mut self, ui: Ui<'_>) {
        let has_cross = self.home != Home::Terminal;
        ui.sound_switch(usize::from(has_cross) + 1);
        self.is_closing |= has_cross && ui.floating_button(0, Icon::Cross);
        let is_still = self.is_paused || self.playback.is_at_end();
        let icon = if is_still { Icon::Play } else { Icon::Pause };
        if ui.floating_button(usize::from(has_cross) + 2, Icon::Save)
            | (is_key_pressed(KeyCode::S) || ui.inputs.contains(&Input::Start))
        {
            match store(self.playback.save(), None, &self.data, self.output) {
                Ok(()) => self.saved_until = ui.now + SAVED_TIME,
                Err(cause) => self.trouble = Some(sentence(&cause)),
            }
        }
        if ui.floating_button(has_cross.into(), icon) {
            self.play_or_pause();
        }
    }
}

impl Screen for ReplayScreen {
    fn frame(&mut self, ui: Ui<'_>) -> Option<Result<(), Failure>> {
        let Ui { now, canvas, .. } = ui;
        self.is_closing |= is_closing();
        if let Some(live) = &mut self.live {
            let ending = live.frame(ui)?;
            self.live = None;
            return (self.is_closing || ending.is_err()).then_some(ending);
        }
        self.index();
        let escapes = ui.has_key(Key::Escape) || ui.inputs.contains(&Input::Pad(Key::Escape));
        match &mut self.take_over {
            None if escapes => self.is_closing = true,
            None => self.read_controls(ui),
            Some(_) if escapes => self.take_over = None,
            Some(take_over) => {
                if let Some(seat) = take_over.update(&self.playback.players(), now, canvas) {
                    self.go_live(seat);
                }
            }
        }
        let seconds = self.play(now);
        self.draw(seconds, ui);
        self.is_closing.then(|| self.ending.clone())
    }
}
