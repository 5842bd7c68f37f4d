//! A match on this machine.

use super::context::MAX_NAME_BYTES;
use super::playing::Playing;
use super::settings::SettingsPage;
use super::{Context, Page, Step};
use crate::cli::Play;
use crate::title::Card;
use crate::window::screen::Home;
use crate::window::ui::{Cursor, Sheet, TextField, Ui};

pub struct OfflinePage {
    /// The local players after the first.
    companions: usize,
    companion_names: Vec<TextField>,
    bots: usize,
    pick: usize,
    trouble: Option<String>,
    cursor: Cursor,
}

#[derive(Clone)]
enum Action {
    Play,
    Settings,
    Back,
}

impl OfflinePage {
    pub fn new(game: &Card) -> Self {
        Self {
            companions: 0,
            companion_names: vec![TextField::new("", MAX_NAME_BYTES); game.hints.len() - 1],
            bots: game.bots.unwrap_or(0).into(),
            pick: 0,
            trouble: None,
            cursor: Cursor::on_button(),
        }
    }

    fn play(&self, cx: &Context) -> Play {
        let mut peer = cx.peer();
        let companions = &self.companion_names[..self.companions];
        (peer.names).extend(companions.iter().map(|name| name.text().trim().to_owned()));
        peer.pick = cx.game().picks.get(self.pick).map(ToString::to_string);
        Play {
            rules: cx.rules(),
            bots: Some(self.bots as u8),
            peer,
            ..Play::default()
        }
    }
}

impl Page<Context> for OfflinePage {
    fn frame(&mut self, cx: &mut Context, ui: Ui<'_>) -> Option<Step> {
        let (game, companions) = (cx.game(), self.companions);
        let mut sheet = Sheet::new(format!("{} offline", game.name)).back(Action::Back);
        if game.hints.len() > 1 {
            sheet.choice(
                "Players at this machine",
                1..=game.hints.len(),
                &mut self.companions,
            );
        }
        for (number, name) in (2..).zip(&mut self.companion_names).take(companions) {
            sheet.field(format!("Player {number}'s name"), "Player", name);
        }
        if game.bots.is_some() {
            sheet.choice("Bots", 0..game.seats - companions, &mut self.bots);
        }
        if game.picks.len() > 1 {
            sheet.choice("Play as", game.picks, &mut self.pick);
        }
        if !game.keys.is_empty() {
            sheet.link("Settings", cx.tuning().summary(false), Action::Settings);
        }
        sheet.trouble(self.trouble.as_deref());
        sheet.button("Play", Action::Play);
        let action = self.cursor.show(sheet, ui)?;
        self.trouble = None;
        match action {
            Action::Back => Some(Step::Back),
            Action::Settings => Some(Step::open(SettingsPage::new(cx, false))),
            Action::Play => (cx.title().play(&self.play(cx), Home::Menus, cx.output))
                .map(|screen| Step::open(Playing::new(screen)))
                .map_err(|failure| self.trouble = Some(failure.message().to_owned()))
                .ok(),
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::window::menus::context::tests::context_in;
    use crate::window::ui::tests::{DESKTOP, in_frame};
    use crate::window::ui::{Input, Key};

    #[test]
    fn a_second_player_takes_a_bots_seat_when_none_is_free() {
        let folder = tempfile::tempdir().unwrap();
        let mut cx = context_in(folder.path());
        let mut page = OfflinePage::new(cx.game());
        page.bots = 7;
        let keys = [Key::Tab, Key::Tab, Key::Right, Key::Down].map(Input::Key);
        for input in keys.into_iter().chain([Input::Text("Zoë".into())]) {
            in_frame(DESKTOP, &[input], |ui| page.frame(&mut cx, ui));
        }
        let play = page.play(&cx);
        assert_eq!(
            (play.bots, play.peer.names),
            (Some(6), vec!["".into(), "Zoë".into()])
        );
    }
}
