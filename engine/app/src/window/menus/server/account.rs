//! Registering, logging in and logging out.

use samestep::online::{Client, Login, Pending, RoomUrl};

use crate::palette;
use crate::window::menus::context::{MAX_NAME_BYTES, MAX_PASSWORD_BYTES};
use crate::window::menus::dialog::Alert;
use crate::window::menus::{Context, Layer, Page, Step};
use crate::window::ui::{Cursor, Sheet, TextField, Ui};

pub struct AccountPage {
    url: RoomUrl,
    is_new: bool,
    name: TextField,
    password: TextField,
    /// A typing error in a new password would lock its owner out for good.
    repeated: TextField,
    pending: Option<Pending<Login>>,
    trouble: Option<String>,
    cursor: Cursor,
}

#[derive(Clone)]
enum Action {
    Submit,
    Switch,
    Back,
}

impl AccountPage {
    pub fn new(url: RoomUrl, name: &str) -> Self {
        Self {
            url,
            is_new: false,
            name: TextField::new(name, MAX_NAME_BYTES),
            password: TextField::secret(MAX_PASSWORD_BYTES),
            repeated: TextField::secret(MAX_PASSWORD_BYTES),
            pending: None,
            trouble: None,
            cursor: Cursor::default(),
        }
    }

    /// The rules for names and passwords are the server's. This is what it can't know or needn't be
    /// asked, since it limits attempts.
    fn fault(&self) -> Option<&'static str> {
        if self.name.text().trim().is_empty() || self.password.text().is_empty() {
            Some("type a name and a password")
        } else if self.is_new && self.password.text() != self.repeated.text() {
            Some("the two passwords differ")
        } else {
            None
        }
    }

    fn submit(&mut self) {
        self.trouble = self.fault().map(Into::into);
        if self.trouble.is_none() && self.pending.is_none() {
            let ask = if self.is_new {
                Client::register
            } else {
                Client::log_in
            };
            let (name, password) = (self.name.text().trim(), self.password.text());
            self.pending = Some(ask(&Client::new(&self.url), name, password));
        }
    }

    /// Returns whether we are logged in.
    fn poll(&mut self, cx: &mut Context) -> Result<bool, String> {
        let Some(answer) = self.pending.as_mut().and_then(Pending::poll) else {
            return Ok(false);
        };
        self.pending = None;
        let login = answer.map_err(|error| error.to_string())?;
        cx.name = TextField::new(&login.name, MAX_NAME_BYTES);
        let stored = cx.data.set_login(&self.url, Some(login));
        stored
            .map(|()| true)
            .map_err(|failure| failure.message().to_owned())
    }
}

impl Page<Context> for AccountPage {
    fn frame(&mut self, cx: &mut Context, ui: Ui<'_>) -> Option<Step> {
        let is_logged_in = self.poll(cx).unwrap_or_else(|message| {
            self.trouble = Some(message);
            false
        });
        let [title, other] = match self.is_new {
            true => ["Register", "I have an account"],
            false => ["Log in", "New account"],
        };
        let mut sheet = Sheet::new(title).back(Action::Back);
        sheet.field("Name", "", &mut self.name);
        sheet.field("Password", "", &mut self.password);
        if self.is_new {
            sheet.field("Password again", "", &mut self.repeated);
        }
        if self.url.to_string().starts_with("ws://") {
            let warning =
                "This connection isn't encrypted. Use a password that you use nowhere else.";
            sheet.note(warning, palette::muted());
        }
        sheet.trouble(self.trouble.as_deref());
        if self.pending.is_some() {
            sheet.status("Asking the server…", palette::muted());
        }
        sheet.button(title, Action::Submit);
        sheet.button(other, Action::Switch);
        match self.cursor.show(sheet, ui) {
            Some(Action::Submit) => self.submit(),
            Some(Action::Switch) => {
                (self.is_new, self.trouble) = (!self.is_new, None);
                self.cursor = Cursor::default();
            }
            Some(Action::Back) => return Some(Step::Back),
            None => {}
        }
        is_logged_in.then_some(Step::Back)
    }
}

/// Tells the server to end a login that this machine has already forgotten.
pub struct LogOut {
    pending: Pending<()>,
    cursor: Cursor,
}

impl LogOut {
    pub fn begin(url: &RoomUrl, login: &Login, cx: &mut Context) -> Step {
        // The server would refuse the account's name to a guest.
        if cx.name.text().trim() == login.name {
            cx.name = TextField::new("", MAX_NAME_BYTES);
        }
        match cx.data.set_login(url, None) {
            Ok(()) => Step::open(Self {
                pending: Client::new(url).log_out(login),
                cursor: Cursor::default(),
            }),
            Err(failure) => Step::open(Alert::new("Can't log out", failure.message())),
        }
    }
}

impl Page<Context> for LogOut {
    fn frame(&mut self, _: &mut Context, ui: Ui<'_>) -> Option<Step> {
        let mut sheet = Sheet::new("Logging out…").back(());
        sheet.note("Telling the server.", palette::muted());
        match (self.cursor.show(sheet, ui), self.pending.poll()) {
            (_, Some(Err(error))) => {
                let message = format!("the server wasn't told: {error}");
                Some(Step::replace(Alert::new(
                    "Logged out on this machine",
                    &message,
                )))
            }
            (None, None) => None,
            _ => Some(Step::Back),
        }
    }

    fn layer(&self) -> Layer {
        Layer::Dialog
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn only_a_new_account_needs_its_password_twice() {
        let mut page = AccountPage::new("a:1".parse().unwrap(), "Zoë");
        assert_eq!(page.fault(), Some("type a name and a password"));
        page.password.insert("correct horse");
        assert_eq!(page.fault(), None);
        page.is_new = true;
        page.repeated.insert("correct hors");
        assert_eq!(page.fault(), Some("the two passwords differ"));
        page.repeated.insert("e");
        assert_eq!(page.fault(), None);
    }
}
