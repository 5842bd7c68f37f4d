//! Which server, and what to do there.

mod account;
mod query;
mod quick;
mod rooms;
mod standings;

use samestep::online::{Client, Login};

use crate::window::menus::host::HostPage;
use crate::window::menus::{Context, Page, Step};
use crate::window::ui::{Cursor, Sheet, Ui};
use account::{AccountPage, LogOut, Task};
use quick::QuickPage;
use rooms::RoomsPage;
use standings::{HistoryPage, LeaderboardPage};

#[derive(Default)]
pub struct ServerPage {
    /// Whether an entry was tried with an address that won't do.
    shows_fault: bool,
    cursor: Cursor,
}

#[derive(Clone)]
enum Action {
    Quick,
    Rooms,
    Host,
    Leaderboard,
    History(String),
    LogIn,
    Manage(String),
    LogOut(Login),
    Back,
}

impl Page<Context> for ServerPage {
    fn frame(&mut self, cx: &mut Context, ui: Ui<'_>) -> Option<Step> {
        let (login, fault) = (cx.login(), cx.server_url().err());
        self.shows_fault &= fault.is_some();
        let mut sheet = Sheet::new("Play on a server").back(Action::Back);
        let names = cx.game_names();
        sheet.field("Server", "games.example:7777", &mut cx.server);
        if names.len() > 1 {
            sheet.choice("Game", names, &mut cx.game);
        }
        sheet.link("Quick match", "Play whoever is waiting", Action::Quick);
        sheet.link("Browse rooms", "Join one, or watch", Action::Rooms);
        sheet.link("Open a room", "For friends, or for anyone", Action::Host);
        sheet.link(
            "Leaderboard",
            "The best in ranked rounds",
            Action::Leaderboard,
        );
        if let Some(login) = &login {
            sheet.link(
                "Match history",
                "Your ranked rounds",
                Action::History(login.name.clone()),
            );
            sheet.link(
                "Account",
                "Change its password, or delete it",
                Action::Manage(login.name.clone()),
            );
            sheet.link(
                "Log out",
                format!("Logged in as {}", login.name),
                Action::LogOut(login.clone()),
            );
        } else {
            sheet.link(
                "Log in or register",
                "Only ranked play needs an account",
                Action::LogIn,
            );
        }
        sheet.trouble(fault.as_deref().filter(|_| self.shows_fault));
        let action = self.cursor.show(sheet, ui)?;
        let Ok(url) = cx.server_url() else {
            self.shows_fault = true;
            return matches!(action, Action::Back).then_some(Step::Back);
        };
        let (client, own_name) = (Client::new(&url), login.map(|login| login.name));
        Some(match action {
            Action::Quick => Step::open(QuickPage::new(url)),
            Action::Rooms => Step::open(RoomsPage::new(url, ui.now)),
            Action::Host => Step::open(HostPage::on_server(url, cx.game())),
            Action::Leaderboard => Step::open(LeaderboardPage::new(client, cx.game().id, own_name)),
            Action::History(name) => Step::open(HistoryPage::new(&client, name)),
            Action::LogIn => Step::open(AccountPage::new(url, Task::LogIn, cx.name.text())),
            Action::Manage(name) => Step::open(AccountPage::new(url, Task::ChangePassword, &name)),
            Action::LogOut(login) => LogOut::begin(&url, &login, cx),
            Action::Back => Step::Back,
        })
    }
}
