//! The wait between asking for a room and being in it.

use super::dialog::Alert;
use super::playing::Playing;
use super::{Context, Layer, Page, Step};
use crate::connecting::Connecting;
use crate::failure::Failure;
use crate::title::find;

use crate::palette;
use crate::window::screen::Home;
use crate::window::ui::{Cursor, Sheet, Ui};

pub struct ConnectingPage {
    connecting: Connecting,
    home: Home,
    cursor: Cursor,
}

impl ConnectingPage {
    pub fn open(connecting: Connecting, home: Home) -> Step {
        Step::open(Self {
            connecting,
            home,
            cursor: Cursor::default(),
        })
    }

    fn poll(&mut self, cx: &Context, ui: Ui<'_>) -> Result<Option<Playing>, Failure> {
        let Some(connected) = self.connecting.poll(ui.now)? else {
            return Ok(None);
        };
        let title = find(&cx.titles, &connected.game)?;
        Ok(Some(Playing::new(
            title.enter(connected, self.home, cx.output)?,
        )))
    }
}

impl Page<Context> for ConnectingPage {
    fn frame(&mut self, cx: &mut Context, ui: Ui<'_>) -> Option<Step> {
        let mut sheet = Sheet::new("Connecting…").back(());
        sheet.note("Waiting for the room to answer.", palette::muted());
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
        Layer::Connecting
    }
}
