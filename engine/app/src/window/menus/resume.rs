//! Where a saved match goes on.

use std::path::PathBuf;

use samestep::replay::Info;

use super::dialog::Alert;
use super::host::HostPage;
use super::playing::Playing;
use super::{Context, Layer, Page, Step};
use crate::cli::{Play, Resume, Rules};
use crate::platform::IS_PAGE;
use crate::window::screen::Home;
use crate::window::ui::{Cursor, Sheet, Ui};

pub struct ResumeDialog {
    resume: Resume,
    players: usize,
    trouble: Option<String>,
    cursor: Cursor,
}

#[derive(Clone)]
enum Action {
    Offline,
    Host,
    #[cfg(feature = "webrtc")]
    Server,
    Back,
}

impl ResumeDialog {
    /// Makes the saved match's game the chosen one.
    pub fn open(file: PathBuf, info: &Info, cx: &mut Context) -> Step {
        let Some(game) = cx.titles.iter().position(|it| it.card().id == info.game.id) else {
            let cause = format!("this build has no game {:?}", info.game.id);
            return Step::replace(Alert::new("Can't go on with this match", &cause));
        };
        cx.game = game;
        Step::replace(Self {
            resume: Resume {
                file: Some(file),
                at: None,
            },
            players: info.players.iter().filter(|it| !it.is_bot).count(),
            trouble: None,
            cursor: Cursor::default(),
        })
    }
}

impl Page<Context> for ResumeDialog {
    fn frame(&mut self, cx: &mut Context, ui: Ui<'_>) -> Option<Step> {
        let mut sheet = Sheet::new(format!("Go on with {}", cx.game().name)).back(Action::Back);
        let rest = match (self.players, cx.game().bots) {
            (..=1, _) => "As it was",
            (_, Some(_)) => "Bots stand in for the others",
            (_, None) => "The others stay away",
        };
        sheet.link("Play offline", rest, Action::Offline);
        #[cfg(feature = "webrtc")]
        sheet.link(
            "Host on a server",
            "Each player gets their own seat back",
            Action::Server,
        );
        if !IS_PAGE {
            sheet.link(
                "Host on this machine",
                "For friends on your network",
                Action::Host,
            );
        }
        sheet.trouble(self.trouble.as_deref());
        let resuming =
            |page: HostPage| Step::replace(page.resuming(self.resume.clone(), self.players));
        let step = match self.cursor.show(sheet, ui)? {
            Action::Back => Ok(Step::Back),
            Action::Host => Ok(resuming(HostPage::on_this_machine(cx.game()))),
            #[cfg(feature = "webrtc")]
            Action::Server => (cx
                .server_url()
                .map(|url| resuming(HostPage::on_server(url, cx.game()))))
            .map_err(|_| "give a server's address first, under \"Play on a server\"".to_owned()),
            Action::Offline => {
                let play = Play {
                    rules: Rules {
                        settings: Vec::new(),
                        ..cx.rules()
                    },
                    resume: self.resume.clone(),
                    peer: cx.peer(),
                    ..Play::default()
                };
                (cx.title().play(&play, Home::Menus, cx.output))
                    .map(|screen| Step::replace(Playing::new(screen)))
                    .map_err(|failure| failure.message().to_owned())
            }
        };
        step.map_err(|cause| self.trouble = Some(cause)).ok()
    }

    fn layer(&self) -> Layer {
        Layer::Dialog
    }
}
