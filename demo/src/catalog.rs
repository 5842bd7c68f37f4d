//! The games that this command knows.

use samestep::{Bot, Game};
use samestep_games::Tunable;
use samestep_games::arpg::Arpg;
use samestep_games::danmaku::Danmaku;
use samestep_games::shooter::Shooter;
use samestep_games::snake::Snake;
use samestep_games::snakepit::Snakepit;
use samestep_games::tank::TankWar;

use crate::failure::Failure;
use crate::window::Scene;

/// A game with everything that the command needs around its rules.
pub trait Title: Game<Setup: Tunable> {
    const NAME: &'static str;
    /// The bots that `play` seats unless told otherwise.
    const BOTS: u8;
    type Bot: Bot<Self>;
    type Scene: Scene<Self>;
}

/// Work to do with a game that is chosen at run time.
pub trait Job {
    type Output;
    fn run<G: Title>(self) -> Self::Output;
}

macro_rules! catalog {
    ($($game:ty),+) => {
        pub const IDS: &[&str] = &[$(<$game>::ID),+];

        /// Runs `job` with the game that has this id.
        pub fn with_game<J: Job>(id: &str, job: J) -> Result<J::Output, Failure> {
            $(if id == <$game>::ID {
                return Ok(job.run::<$game>());
            })+
            Err(Failure::Failed(format!("this build has no game {id:?}, only {}", IDS.join(", "))))
        }
    };
}

catalog!(TankWar, Snake, Danmaku, Shooter, Arpg, Snakepit);

/// The game's default setup with each `KEY=VALUE` applied.
pub fn setup<G: Title>(settings: &[String]) -> Result<G::Setup, Failure> {
    let mut setup = G::Setup::default();
    for setting in settings {
        let refuse =
            |cause: &dyn std::fmt::Display| Failure::Usage(format!("--set {setting}: {cause}"));
        let (key, value) = setting
            .split_once('=')
            .ok_or_else(|| refuse(&"write KEY=VALUE"))?;
        setup
            .set(key.trim(), value)
            .map_err(|cause| refuse(&cause))?;
    }
    Ok(setup)
}

/// Every game's keys, for the help.
pub fn settings_help() -> String {
    struct Keys;
    impl Job for Keys {
        type Output = String;
        fn run<G: Title>(self) -> String {
            let keys: String = G::Setup::KEYS
                .iter()
                .map(|key| format!("  {key}\n"))
                .collect();
            format!(
                "Keys of {} for --set, with their defaults and ranges:\n{keys}",
                G::ID
            )
        }
    }
    IDS.iter()
        .filter_map(|id| with_game(id, Keys).ok())
        .collect::<Vec<_>>()
        .join("\n")
}
