//! A game with everything that an app needs around its rules.

use std::fs::File;
use std::io::Read;

use samestep::settings::{Key, Tunable};
use samestep::testing::{Monkey, Simulation, SyncTest};
use samestep::{Bot, Game, Netcode, Options, Profiled, Session, SetupError};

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
    scene: Box<dyn Fn() -> Box<dyn Scene<G>> + Send + Sync>,
    tune: fn(&Changes<'_>) -> Result<G::Setup, Refusal>,
    profiles: Vec<Box<dyn AnyProfile<G>>>,
}

/// A `G::Profile`, for code that doesn't know that `G` has one.
trait AnyProfile<G: Game>: Send + Sync {
    fn add_to(&self, options: Options<G>) -> Options<G>;
    fn bring(&self, session: &mut Session<G>, player: usize) -> Result<(), samestep::Refusal>;
}

struct Offered<G: Profiled>(G::Profile);

impl<G: Profiled> AnyProfile<G> for Offered<G> {
    fn add_to(&self, options: Options<G>) -> Options<G> {
        options.profile(&self.0)
    }

    fn bring(&self, session: &mut Session<G>, player: usize) -> Result<(), samestep::Refusal> {
        session.set_profile(player, &self.0)
    }
}

/// What is known of a game without its type.
pub struct Card {
    pub id: &'static str,
    pub name: String,
    pub seats: usize,
    /// How many play offline by default. `None` if the game has no bot.
    pub bots: Option<u8>,
    pub picks: &'static [&'static str],
    /// The names of those that are offered.
    pub profiles: Vec<String>,
    /// Those of each local player that it has room for.
    pub hints: Vec<String>,
    pub thumbs: Thumbs,
    pub netcode: Netcode,
    pub keys: &'static [Key],
    /// The default setup, encoded.
    pub standard: Vec<u8>,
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
                bots: None,
                picks: G::PICKS,
                profiles: Vec::new(),
                hints: vec![String::new()],
                thumbs: Thumbs::Point,
                netcode: Netcode::Rollback,
                keys: &[],
                standard: samestep::to_bytes(&G::Setup::default()),
                check: |_| None,
            },
            bot: BotSetters::of::<Monkey>(),
            profiles: Vec::new(),
            scene: Box::new(move || Box::new(scene())),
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
        self.profiles.push(Box::new(Offered(profile)));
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

    pub(crate) fn scene(&self) -> Box<dyn Scene<G>> {
        (self.scene)()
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
            .fold(options, |options, it| it.add_to(options)))
    }

    pub(crate) fn bring(
        &self,
        session: &mut Session<G>,
        player: usize,
        name: &str,
    ) -> Result<(), String> {
        (self.profiles[self.card.profile_named(name)?].bring(session, player))
            .map_err(|refusal| refusal.to_string())
    }

    /// The default setup with each `KEY=VALUE` or `KEY=@FILE` applied.
    pub(crate) fn setup(&self, settings: &[String]) -> Result<G::Setup, Failure> {
        let split = |setting| {
            key_and_value(setting)
                .map_err(|cause| Failure::Usage(format!("--set {setting}: {cause}")))
        };
        let pairs: Vec<_> = settings
            .iter()
            .map(String::as_str)
            .map(split)
            .collect::<Result<_, _>>()?;
        let changes: Vec<_> = pairs
            .iter()
            .map(|(key, value)| (*key, value.as_str()))
            .collect();
        (self.tune)(&changes).map_err(|Refusal { culprit, cause }| {
            Failure::Usage(match culprit {
                Some(index) => format!("--set {}: {cause}", settings[index]),
                None => format!("--set: {cause}"),
            })
        })
    }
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
}

impl<G: Game> Listed for Title<G> {
    fn card(&self) -> &Card {
        &self.card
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
