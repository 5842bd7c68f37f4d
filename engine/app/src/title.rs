//! A game with everything that an app needs around its rules.

use std::fs::File;
use std::io::Read;

use samestep::erased::AnyState;
use samestep::settings::{Key, Tunable};
use samestep::testing::{Monkey, Simulation, SyncTest};
use samestep::{Bot, Game, Netcode, Options, Profiled, SetupError};

use crate::any_scene::{self, AnyScene};
use crate::controls::Thumbs;
use crate::failure::Failure;
use crate::scene::Scene;

/// The keyboard has room for this many players.
const MAX_LOCAL_PLAYERS: usize = 2;
/// Of a file that holds a setting's value. A setup itself encodes to at most 1 MiB.
const MAX_VALUE_BYTES: u64 = 4 << 20;

/// A game as an [`App`](crate::App) offers it: its rules `G`, its name and its scene, and perhaps a
/// bot, settings and touch controls.
#[must_use]
pub struct Title<G: Game> {
    pub(crate) card: Card,
    pub(crate) bot: BotSetters<G>,
    scene: Box<dyn Fn() -> Box<dyn AnyScene> + Send + Sync>,
    tune: fn(&Changes<'_>) -> Result<G::Setup, Refusal>,
    profiles: Vec<ProfileSetter<G>>,
}

type ProfileSetter<G> = Box<dyn Fn(Options<G>) -> Options<G> + Send + Sync>;

/// What is known of a game without its type.
pub struct Card {
    pub id: &'static str,
    pub name: String,
    pub seats: usize,
    pub tick_rate: u32,
    /// How many play offline by default. `None` if the game has no bot.
    pub bots: Option<u8>,
    pub picks: &'static [&'static str],
    /// The names of those that are offered.
    pub profiles: Vec<String>,
    pub encoded_profiles: Vec<Vec<u8>>,
    /// Those of each local player that it has room for.
    pub hints: Vec<String>,
    pub thumbs: Thumbs,
    pub netcode: Netcode,
    pub keys: &'static [Key],
    /// The default setup.
    pub standard: Box<dyn AnyState>,
    pub check: fn(&Changes<'_>) -> Option<Refusal>,
}

impl Card {
    pub fn profile_named(&self, name: &str) -> Result<usize, String> {
        let is_named = |it: &String| it.to_lowercase() == name.trim().to_lowercase();
        self.profiles
            .iter()
            .position(is_named)
            .ok_or_else(|| match &*self.profiles.join(", ") {
                "" => format!("{} has no profiles", self.id),
                names => format!("{} has no profile {name:?}; it has {names}", self.id),
            })
    }
}

/// Keys with their values.
pub type Changes<'a> = [(&'a str, &'a str)];

/// Why changes make no setup.
pub struct Refusal {
    /// Into the changes. `None` if each is fine alone.
    pub culprit: Option<usize>,
    pub cause: SetupError,
}

/// Hands the bot to all that take it by its type.
pub(crate) struct BotSetters<G: Game> {
    pub options: fn(Options<G>) -> Options<G>,
    pub sync_test: fn(SyncTest<G>) -> SyncTest<G>,
    pub simulation: fn(Simulation<G>) -> Simulation<G>,
    #[cfg(all(feature = "server", not(target_arch = "wasm32")))]
    pub server: fn(samestep_server::Config) -> samestep_server::Config,
}

impl<G: Game> BotSetters<G> {
    fn of<B: Bot<G>>() -> Self {
        Self {
            options: Options::bot::<B>,
            sync_test: SyncTest::bot::<B>,
            simulation: Simulation::bot::<B>,
            #[cfg(all(feature = "server", not(target_arch = "wasm32")))]
            server: samestep_server::Config::game_with_bot::<G, B>,
        }
    }
}

impl<G: Game> Title<G> {
    /// `scene` makes the scene of each round, such as `Court::default`.
    pub fn new<S: Scene<G>>(
        name: impl Into<String>,
        scene: impl Fn() -> S + Send + Sync + 'static,
    ) -> Self
    where
        G::Setup: Default,
    {
        Self {
            card: Card {
                id: G::ID,
                name: name.into(),
                seats: G::SEATS.into(),
                tick_rate: G::TICK_RATE,
                bots: None,
                picks: G::PICKS,
                profiles: Vec::new(),
                encoded_profiles: Vec::new(),
                hints: vec![String::new()],
                thumbs: Thumbs::Point,
                netcode: Netcode::Rollback,
                keys: &[],
                standard: Box::new(G::Setup::default()),
                check: |_| None,
            },
            bot: BotSetters::of::<Monkey>(),
            profiles: Vec::new(),
            scene: Box::new(move || any_scene::erase(scene())),
            tune: |changes| match changes {
                [] => Ok(G::Setup::default()),
                _ => Err(Refusal {
                    culprit: Some(0),
                    cause: SetupError::new("this game has no settings"),
                }),
            },
        }
    }

    /// Lets bots take seats, `count` of them in an offline match unless the player says otherwise.
    ///
    /// Without a bot, random inputs play in `--headless`, `check` and `simulate`, and in the other
    /// seats of a replay that is taken over.
    pub fn bot<B: Bot<G>>(mut self, count: u8) -> Self {
        (self.bot, self.card.bots) = (BotSetters::of::<B>(), Some(count));
        self
    }

    /// Offers the setup's keys in the menus and to `--set`.
    pub fn settings(mut self) -> Self
    where
        G::Setup: Tunable,
    {
        (self.tune, self.card.keys) = (tune::<G::Setup>, G::Setup::KEYS);
        self.card.check = |changes| tune::<G::Setup>(changes).err();
        self
    }

    /// Offers a [profile](Profiled) under this name, in the lobby and to `--profile`. A player brings
    /// the first unless they choose another. Read your players' own, such as their decks, before this.
    pub fn profile(mut self, name: impl Into<String>, profile: G::Profile) -> Self
    where
        G: Profiled,
    {
        self.card.profiles.push(name.into());
        self.card
            .encoded_profiles
            .push(samestep::to_bytes(&profile));
        (self.profiles).push(Box::new(move |options| options.profile(&profile)));
        self
    }

    /// The line below the game that says how to play. With a second one, for the player at the
    /// arrows, two can share a machine.
    ///
    /// # Panics
    ///
    /// Unless there are one or two.
    pub fn hints(mut self, lines: impl IntoIterator<Item = impl Into<String>>) -> Self {
        self.card.hints = lines.into_iter().map(Into::into).collect();
        assert!(
            (1..=MAX_LOCAL_PLAYERS).contains(&self.card.hints.len()),
            "give one or two hints"
        );
        self.card.hints.truncate(self.card.seats);
        self
    }

    /// The controls on a touch screen. By default a finger is the mouse.
    pub fn thumbs(mut self, thumbs: Thumbs) -> Self {
        self.card.thumbs = thumbs;
        self
    }

    /// The netcode of its rooms, unless their host chooses another. By default it is rollback.
    pub fn netcode(mut self, netcode: Netcode) -> Self {
        self.card.netcode = netcode;
        self
    }

    /// Options with the bot.
    pub(crate) fn options(&self) -> Options<G> {
        (self.bot.options)(Options::new())
    }

    /// Adds the profile with this name, or else the first.
    pub(crate) fn with_profile(
        &self,
        options: Options<G>,
        name: Option<&str>,
    ) -> Result<Options<G>, String> {
        let index = name.map_or(Ok(0), |name| self.card.profile_named(name))?;
        Ok(self
            .profiles
            .iter()
            .skip(index)
            .take(1)
            .fold(options, |options, it| it(options)))
    }

    /// The default setup with each `KEY=VALUE` or `KEY=@FILE` applied.
    pub(crate) fn setup(&self, settings: &[String]) -> Result<G::Setup, Failure> {
        let pairs = keys_and_values(settings)?;
        let changes: Vec<_> = (pairs.iter().map(|(key, value)| (*key, value.as_str()))).collect();
        (self.tune)(&changes).map_err(|refusal| refusal.blame(settings))
    }
}

impl Refusal {
    fn blame(self, settings: &[String]) -> Failure {
        Failure::Usage(match self.culprit {
            Some(index) => format!("--set {}: {}", settings[index], self.cause),
            None => format!("--set: {}", self.cause),
        })
    }
}

fn keys_and_values(settings: &[String]) -> Result<Vec<(&str, String)>, Failure> {
    let blame = |setting, cause| Failure::Usage(format!("--set {setting}: {cause}"));
    (settings
        .iter()
        .map(|setting| key_and_value(setting).map_err(|cause| blame(setting, cause))))
    .collect()
}

fn key_and_value(setting: &str) -> Result<(&str, String), String> {
    let (key, value) = setting.split_once('=').ok_or("write KEY=VALUE")?;
    let Some(path) = value.trim().strip_prefix('@') else {
        return Ok((key.trim(), value.to_owned()));
    };
    let mut text = String::new();
    let read =
        File::open(path).and_then(|file| file.take(MAX_VALUE_BYTES + 1).read_to_string(&mut text));
    match read.map_err(|error| format!("cannot read the file: {error}"))? as u64 {
        ..=MAX_VALUE_BYTES => Ok((key.trim(), text.trim_start_matches('\u{feff}').to_owned())),
        _ => Err(format!(
            "the file is larger than {} MiB",
            MAX_VALUE_BYTES >> 20
        )),
    }
}

fn tune<S: Tunable>(changes: &Changes<'_>) -> Result<S, Refusal> {
    let (mut setup, refuse) = (S::default(), |culprit, cause| Refusal { culprit, cause });
    for (index, (key, value)) in changes.iter().enumerate() {
        (setup.set(key, value)).map_err(|cause| refuse(Some(index), cause))?;
    }
    (setup.check_combination()).map_err(|cause| refuse(None, cause))?;
    Ok(setup)
}

/// A [`Title`] whose game is chosen at run time.
pub trait Listed: Sync {
    fn card(&self) -> &Card;
    fn scene(&self) -> Box<dyn AnyScene>;
    fn encoded_setup(&self, settings: &[String]) -> Result<Vec<u8>, Failure>;
}

impl<G: Game> Listed for Title<G> {
    fn card(&self) -> &Card {
        &self.card
    }

    fn scene(&self) -> Box<dyn AnyScene> {
        (self.scene)()
    }

    fn encoded_setup(&self, settings: &[String]) -> Result<Vec<u8>, Failure> {
        Ok(samestep::to_bytes(&self.setup(settings)?))
    }
}

/// The title whose game has this id.
pub fn find<T: Listed + ?Sized>(titles: &[&'static T], id: &str) -> Result<&'static T, Failure> {
    let found = titles.iter().find(|title| title.card().id == id);
    found.copied().ok_or_else(|| {
        let ids: Vec<_> = titles.iter().map(|title| title.card().id).collect();
        Failure::Failed(format!(
            "this build has no game {id:?}, only {}",
            ids.join(", ")
        ))
    })
}
