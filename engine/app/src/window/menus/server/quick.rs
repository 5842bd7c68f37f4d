//! Playing whoever else is waiting on the server.

use samestep::online::RoomUrl;

use crate::connecting::Connecting;
use crate::window::menus::connecting::ConnectingPage;
use crate::window::menus::host::{offer_ranking, require_login};
use crate::window::menus::{Context, Page, Step};

use crate::cli::Quick;
use crate::failure::Failure;
use crate::palette;
use crate::window::screen::Home;
use crate::window::ui::{Cursor, Sheet, Ui};

const MIN_PLAYERS: usize = 2;

pub struct QuickPage {
    url: RoomUrl,
    /// Beyond [`MIN_PLAYERS`].
    more_players: usize,
    ranking: usize,
    trouble: Option<String>,
    cursor: Cursor,
}

impl QuickPage {
    pub fn new(url: RoomUrl) -> Self {
        Self {
            url,
            more_players: 0,
            ranking: 0,
            trouble: None,
            cursor: Cursor::on_button(),
        }
    }

    fn search(&self, cx: &Context) -> Result<Step, Failure> {
        let quick = Quick {
            game: cx.game().id.to_owned(),
            url: self.url.clone(),
            players: (MIN_PLAYERS + self.more_players) as u8,
            ranked: self.ranking == 1,
            peer: cx.peer(),
        };
        if quick.ranked {
            require_login(cx)?;
        }
        Ok(ConnectingPage::open(
            Connecting::quick(cx.title(), &quick)?,
            Home::Menus,
        ))
    }
}

impl Page<Context> for QuickPage {
    fn frame(&mut self, cx: &mut Context, ui: Ui<'_>) -> Option<Step> {
        let game = cx.game();
        let mut sheet = Sheet::new("Quick match").back(false);
        let note = format!(
            "{} by the standard rules, with whoever asks for the same.",
            game.name
        );
        sheet.note(note, palette::muted());
        sheet.choice(
            "Players, with you",
            MIN_PLAYERS..=game.seats,
            &mut self.more_players,
        );
        offer_ranking(&mut self.ranking, false, &mut sheet);
        sheet.trouble(self.trouble.as_deref());
        sheet.button("Find a match", true);
        if !self.cursor.show(sheet, ui)? {
            return Some(Step::Back);
        }
        let step = self.search(cx);
        self.trouble = step
            .as_ref()
            .err()
            .map(|failure| failure.message().to_owned());
        step.ok()
    }
}
