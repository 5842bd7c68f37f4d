//! Short pages on top of another.

use macroquad::color::Color;

use super::{Context, Layer, Page, Step};
use crate::palette;
use crate::window::ui::{Cursor, Sheet, Ui, sentence};

/// Says what went wrong, or what has been done.
pub struct Alert {
    title: &'static str,
    message: String,
    color: Color,
    cursor: Cursor,
}

impl Alert {
    pub fn new(title: &'static str, message: &str) -> Self {
        Self {
            title,
            // The menus have a button where the command has an option.
            message: sentence(&message.replace("add --spectate to watch", "you can watch instead")),
            color: palette::bad(),
            cursor: Cursor::default(),
        }
    }

    pub fn news(title: &'static str, message: &str) -> Self {
        Self {
            color: palette::muted(),
            ..Self::new(title, message)
        }
    }
}

impl Page<Context> for Alert {
    fn frame(&mut self, _: &mut Context, ui: Ui<'_>) -> Option<Step> {
        let mut sheet = Sheet::new(self.title).back(());
        sheet.note(&self.message, self.color);
        sheet.button("OK", ());
        self.cursor.show(sheet, ui).map(|()| Step::Back)
    }

    fn layer(&self) -> Layer {
        Layer::Dialog
    }
}

/// Keeps one Esc too many from closing the window.
#[derive(Default)]
pub struct AskToQuit(Cursor);

impl Page<Context> for AskToQuit {
    fn frame(&mut self, _: &mut Context, ui: Ui<'_>) -> Option<Step> {
        let mut sheet = Sheet::new(format!("Quit {}?", crate::brand::brand().name)).back(false);
        sheet.button("Quit", true);
        sheet.button("Stay", false);
        let quits = self.0.show(sheet, ui)?;
        Some(if quits { Step::Quit } else { Step::Back })
    }

    fn layer(&self) -> Layer {
        Layer::Dialog
    }
}
