//! Registering, logging in and out, and changing or deleting an account.

use samestep::online::{Client, Login, Pending, RoomUrl};

use crate::palette;
use crate::window::menus::context::{MAX_NAME_BYTES, MAX_PASSWORD_BYTES};
use crate::window::menus::dialog::Alert;
use crate::window::menus::{Context, Layer, Page, Step};
use crate::window::ui::{Cursor, Sheet, TextField, Ui};

#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Task {
    LogIn,
    Register,
    ChangePassword,
    Delete,
}

pub struct AccountPage {
    url: RoomUrl,
    task: Task,
    name: TextField,
    password: TextField,
    /// Typed twice, since an error in it would lock its owner out.
    new_password: [TextField; 2],
    pending: Option<Question>,
    trouble: Option<String>,
    cursor: Cursor,
}

enum Question {
    Login(Pending<Login>),
    Deletion(Pending<()>),
}

#[derive(Clone)]
enum Action {
    Submit,
    Switch(Task),
    Back,
}

impl Task {
    fn sets_password(self) -> bool {
        matches!(self, Self::Register | Self::ChangePassword)
    }
}

impl AccountPage {
    pub fn new(url: RoomUrl, task: Task, name: &str) -> Self {
        let secret = || TextField::secret(MAX_PASSWORD_BYTES);
        Self {
            url,
            task,
            name: TextField::new(name, MAX_NAME_BYTES),
            password: secret(),
            new_password: [secret(), secret()],
            pending: None,
            trouble: None,
            cursor: Cursor::default(),
        }
    }

    /// The rules for names and passwords are the server's. This is what it can't know or needn't be
    /// asked, since it limits attempts.
    fn fault(&self) -> Option<&'static str> {
        let [new, again] = self.new_password.each_ref().map(TextField::text);
        if self.name.text().trim().is_empty() {
            Some("type a name")
        } else if (self.task != Task::Register && self.password.text().is_empty())
            || (self.task.sets_password() && new.is_empty())
        {
            Some("type a password")
        } else if self.task.sets_password() && new != again {
            Some("the two passwords differ")
        } else {
            None
        }
    }

    fn submit(&mut self) {
        self.trouble = self.fault().map(Into::into);
        if self.trouble.is_none() && self.pending.is_none() {
            let (client, name) = (Client::new(&self.url), self.name.text().trim());
            let (password, new) = (self.password.text(), self.new_password[0].text());
            self.pending = Some(match self.task {
                Task::LogIn => Question::Login(client.log_in(name, password)),
                Task::Register => Question::Login(client.register(name, new)),
                Task::ChangePassword => {
                    Question::Login(client.change_password(name, password, new))
                }
                Task::Delete => Question::Deletion(client.delete_account(name, password)),
            });
        }
    }

    /// Returns whether the task is done.
    fn poll(&mut self, cx: &mut Context) -> Result<bool, String> {
        let answer = match &mut self.pending {
            Some(Question::Login(pending)) => pending.poll().map(|it| it.map(Some)),
            Some(Question::Deletion(pending)) => pending.poll().map(|it| it.map(|()| None)),
            None => None,
        };
        let Some(answer) = answer else {
            return Ok(false);
        };
        self.pending = None;
        let login = answer.map_err(|error| error.to_string())?;
        if let Some(login) = &login {
            cx.name = TextField::new(&login.name, MAX_NAME_BYTES);
        }
        let stored = cx.data.set_login(&self.url, login);
        stored
            .map(|()| true)
            .map_err(|failure| failure.message().to_owned())
    }
}

impl Page<Context> for AccountPage {
    fn frame(&mut self, cx: &mut Context, ui: Ui<'_>) -> Option<Step> {
        let is_done = self.poll(cx).unwrap_or_else(|message| {
            self.trouble = Some(message);
            false
        });
        let (title, other, other_task) = match self.task {
            Task::LogIn => ("Log in", "New account", Task::Register),
            Task::Register => ("Register", "I have an account", Task::LogIn),
            Task::ChangePassword => ("Change password", "Delete account", Task::Delete),
            Task::Delete => ("Delete for good", "Keep it", Task::ChangePassword),
        };
        let mut sheet = Sheet::new(title).back(Action::Back);
        match self.task {
            Task::LogIn | Task::Register => sheet.field("Name", "", &mut self.name),
            Task::ChangePassword => {
                let note = format!("This logs {} out everywhere else.", self.name.text());
                sheet.note(note, palette::muted())
            }
            Task::Delete => {
                let name = self.name.text();
                sheet.note(
                    format!(
                        "The account {name} goes, with its ratings and its replays on the server."
                    ),
                    palette::warning(),
                )
            }
        }
        if self.task != Task::Register {
            let label = match self.task {
                Task::ChangePassword => "Old password",
                _ => "Password",
            };
            sheet.field(label, "", &mut self.password);
        }
        if self.task.sets_password() {
            let [new, again] = &mut self.new_password;
            sheet.field("New password", "", new);
            sheet.field("Once more", "", again);
        }
        if self.url.to_string().starts_with("ws://") && self.task != Task::Delete {
            let warning =
                "This connection isn't encrypted. Use a password that you use nowhere else.";
            sheet.note(warning, palette::muted());
        }
        sheet.trouble(self.trouble.as_deref());
        if self.pending.is_some() {
            sheet.status("Asking the server…", palette::muted());
        }
        // A phone's button has room for two short words.
        let is_change = self.task == Task::ChangePassword;
        sheet.button(if is_change { "Change it" } else { title }, Action::Submit);
        sheet.button(other, Action::Switch(other_task));
        match self.cursor.show(sheet, ui) {
            Some(Action::Submit) => self.submit(),
            Some(Action::Switch(task)) if self.pending.is_none() => {
                *self = Self::new(self.url.clone(), task, self.name.text());
            }
            Some(Action::Back) => return Some(Step::Back),
            _ => {}
        }
        is_done.then(|| match self.task {
            Task::ChangePassword => Step::replace(Alert::news(
                "Password changed",
                "your other logins have ended",
            )),
            Task::Delete => Step::replace(Alert::news("Account deleted", "its name is free again")),
            _ => Step::Back,
        })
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
    fn only_a_new_password_is_needed_twice() {
        let mut page = AccountPage::new("a:1".parse().unwrap(), Task::LogIn, "Zoë");
        assert_eq!(page.fault(), Some("type a password"));
        page.password.insert("old horse");
        assert_eq!(page.fault(), None);
        page.task = Task::ChangePassword;
        page.new_password[0].insert("correct horse");
        page.new_password[1].insert("correct hors");
        assert_eq!(page.fault(), Some("the two passwords differ"));
        page.new_password[1].insert("e");
        assert_eq!(page.fault(), None);
    }
}
