//! The wait between asking for a room and being in it.

use super::dialog::Alert;
use super::playing::Playing;
use super::{Context, Layer, Page, Step};
use crate::catalog::{Job, Title, with_game};
use crate::connecting::{Connected, Connecting};
use crate::failure::Failure;
use crate::launch;
use crate::output::Output;
use crate::window::palette;
use crate::window::session_screen::SessionScreen;
use crate::window::ui::{Cursor, Sheet, Ui};

pub struct ConnectingPage {
    connecting: Connecting,
    cursor: Cursor,
}

impl ConnectingPage {
    pub fn open(connecting: Connecting) -> Step {
        Step::open(Self {
            connecting,
            cursor: Cursor::default(),
        })
    }

    fn poll(&mut self, cx: &Context, ui: Ui<'_>) -> Result<Option<Playing>, Failure> {
        let Some(connected) = self.connecting.poll(ui.now)? else {
            return Ok(None);
        };
        let game = connected.game.clone();
        with_game(&game, Enter(connected, cx.output))?.map(Some)
    }
}

impl Page<Context> for ConnectingPage {
    fn frame(&mut self, cx: &mut Context, ui: Ui<'_>) -> Option<Step> {
        let mut sheet = Sheet::new("Connecting…").back(());
        sheet.note("Waiting for the room to answer.", palette::MUTED);
        sheet.button("Cancel", ());
        if self.cursor.show(sheet, ui).is_some() {
            return Some(Step::Back);
        }
        match self.poll(cx, ui) {
            Ok(playing) => playing.map(Step::replace),
            Err(failure) => Some(Step::replace(Alert::new(
                "That didn't work",
                failure.message(),
            ))),
        }
    }

    fn layer(&self) -> Layer {
        Layer::Dialog
    }
}

struct Enter(Connected, Output);

impl Job for Enter {
    type Output = Result<Playing, Failure>;

    fn run<G: Title>(self) -> Self::Output {
        let Self(connected, output) = self;
        let screen = SessionScreen::new(launch::online::<G>(connected, output)?);
        Ok(Playing::new(screen.in_menus()))
    }
}
