//! The program as its author describes it.

use std::process::ExitCode;

use samestep::Game;

use crate::brand::Brand;
#[cfg(not(target_arch = "wasm32"))]
use crate::commands::Runnable as AnyTitle;
#[cfg(target_arch = "wasm32")]
use crate::launch::Playable as AnyTitle;
use crate::theme::Theme;
use crate::title::Title;

/// A program that plays some games. A process runs one.
#[must_use = "nothing happens until it is run"]
pub struct App {
    brand: Brand,
    titles: Vec<&'static dyn AnyTitle>,
}

impl App {
    /// `name` heads the window and the first menu.
    pub fn new(name: impl Into<String>) -> Self {
        Self {
            brand: Brand::new(name.into()),
            titles: Vec::new(),
        }
    }

    /// Adds a game. The menus offer them in this order.
    ///
    /// # Panics
    ///
    /// If a game with the same [`ID`](Game::ID) is there already.
    pub fn game<G: Game>(mut self, title: Title<G>) -> Self {
        let is_new = self.titles.iter().all(|other| other.card().id != G::ID);
        assert!(is_new, "two games have the id {:?}", G::ID);
        self.titles.push(Box::leak(Box::new(title)));
        self
    }

    /// What `--version` prints, such as `env!("CARGO_PKG_VERSION")`.
    pub fn version(mut self, version: &'static str) -> Self {
        self.brand.version = Some(version);
        self
    }

    /// The colours of the menus, the scoreboard and the seats.
    pub fn theme(mut self, theme: Theme) -> Self {
        self.brand.theme = theme;
        self
    }

    /// A TrueType or OpenType font for all text. Letters that it lacks come from other fonts.
    ///
    /// # Panics
    ///
    /// If `file` is no such font.
    pub fn font(mut self, file: &'static [u8]) -> Self {
        let font = ab_glyph::FontRef::try_from_slice(file);
        self.brand.font = Some(font.expect("the font must be a .ttf or an .otf file"));
        self
    }

    /// The folder for replays, logins and the like, within the user's data folder unless it is
    /// absolute. By default it is the app's name in lower case, with dashes for spaces. Set it
    /// before you rename a released app, or its players lose sight of their files.
    pub fn data_folder(mut self, folder: impl Into<String>) -> Self {
        self.brand.data_folder = folder.into();
        self
    }

    /// The room server that the menus offer until the player types another, as `HOST:PORT` or a URL.
    pub fn server(mut self, url: impl Into<String>) -> Self {
        self.brand.server = url.into();
        self
    }

    /// Does what the command line says, which without arguments is to open the menus. Return the
    /// result from `main`. In a browser it returns at once, and the page goes on.
    ///
    /// # Panics
    ///
    /// If there is no game, or an app has run before.
    pub fn run(self) -> ExitCode {
        assert!(!self.titles.is_empty(), "add a game with App::game");
        self.brand.install();
        #[cfg(not(target_arch = "wasm32"))]
        return crate::failure::exit_status(crate::commands::run(&self.titles)).into();
        #[cfg(target_arch = "wasm32")]
        {
            crate::window::show_page(self.titles);
            ExitCode::SUCCESS
        }
    }
}
