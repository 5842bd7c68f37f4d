//! Setups that players change by name, in a menu or with `--set KEY=VALUE`.
//!
//! ```
//! use samestep_core::settings::Tunable;
//! use samestep_core::{Fx, State};
//!
//! #[derive(State, Tunable)]
//! #[tunable(preset(winter = "ground=ice speed=0.5"))]
//! struct Setup {
//!     /// Laps to drive.
//!     #[tunable(default = 3, min = 1, max = 9)]
//!     laps: u8,
//!     /// Units a tick.
//!     #[tunable(default = 1.5, min = 0.1, max = 4)]
//!     speed: Fx,
//!     /// What the track is made of.
//!     #[tunable(default = "grass")]
//!     ground: Ground,
//! }
//!
//! #[derive(State, Tunable, Debug, PartialEq)]
//! enum Ground {
//!     Grass,
//!     Ice,
//! }
//!
//! let mut setup = Setup::default();
//! setup.set("preset", "winter")?;
//! assert_eq!((setup.laps, &setup.ground), (3, &Ground::Ice));
//! assert!(setup.set("laps", "0").is_err());
//! # Ok::<(), samestep_core::SetupError>(())
//! ```

use alloc::{format, string::String, vec::Vec};
use core::fmt;
use core::str::FromStr;

pub use samestep_derive::Tunable;

use crate::{Fx, SetupError};

/// A setup that can be changed from text. [Derive it](derive@Tunable).
pub trait Tunable: Default {
    /// Everything that can be set.
    const KEYS: &'static [Key];

    /// Sets one key. An unknown key or a value out of range is refused, and changes nothing.
    ///
    /// Where a setup has presets, the key `preset` sets several others and leaves the rest alone.
    fn set(&mut self, key: &str, value: &str) -> Result<(), SetupError>;

    /// Refuses a value outside its key's range. Call it in [`Game::start`](crate::Game::start),
    /// since a setup from a peer or a file has never been through [`set`](Self::set).
    fn check_ranges(&self) -> Result<(), SetupError> {
        Ok(())
    }

    /// Refuses values that make no sense together. Menus and commands call it after the last
    /// [`set`](Self::set).
    fn check_combination(&self) -> Result<(), SetupError> {
        Ok(())
    }
}

/// One key of a [`Tunable`](trait@Tunable). It prints as a line of help: name, default, range and meaning.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct Key {
    /// What to pass to [`Tunable::set`].
    pub name: &'static str,
    /// The value unless it is set.
    pub default: &'static str,
    /// The lowest number allowed. It is empty if the value is one of `names`.
    pub min: &'static str,
    /// The highest number allowed. It is empty if the value is one of `names`.
    pub max: &'static str,
    /// The values allowed, if they are names rather than numbers.
    pub names: &'static [&'static str],
    /// What it does, in one sentence.
    pub meaning: &'static str,
}

impl fmt::Display for Key {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let example = format!("{}={}", self.name, self.default);
        let range = match self.names {
            [] => format!("{} to {}", self.min, self.max),
            names => names.join("|"),
        };
        write!(f, "{example:<20} {range:<11} {}", self.meaning)
    }
}

/// What the derive's output calls.
#[doc(hidden)]
impl Key {
    pub const fn new(
        [name, default, min, max, meaning]: [&'static str; 5],
        names: &'static [&'static str],
    ) -> Self {
        assert!(
            names.is_empty() != min.is_empty(),
            "a setting needs a min and a max, unless its values are names"
        );
        Self {
            name,
            default,
            min,
            max,
            names,
            meaning,
        }
    }

    pub fn parse<S: Setting<T>, T>(&self, text: &str) -> Result<T, SetupError> {
        S::parse(text.trim())
            .filter(|value| S::is_allowed(value, self))
            .ok_or_else(|| S::explain(text.trim()).unwrap_or_else(|| self.refuse(S::FORM, text)))
    }

    pub fn check<S: Setting<T>, T>(&self, value: &T) -> Result<(), SetupError> {
        match S::is_allowed(value, self) {
            true => Ok(()),
            false => Err(SetupError::new(self.rule(S::FORM))),
        }
    }

    /// Applies the preset called `name`. `presets` holds the settings for each of `self.names`.
    pub fn apply_preset(
        &self,
        presets: &[&str],
        name: &str,
        setup: &mut impl Tunable,
    ) -> Result<(), SetupError> {
        let index = (self.names.iter().position(|&known| known == name.trim()))
            .ok_or_else(|| self.refuse(ONE_OF, name))?;
        presets[index].split_whitespace().try_for_each(|pair| {
            let (key, value) = pair.split_once('=').unwrap_or((pair, ""));
            setup.set(key, value)
        })
    }

    pub fn unknown(name: &str, keys: &[Key]) -> SetupError {
        let names: Vec<_> = keys.iter().map(|key| key.name).collect();
        SetupError::new(format!(
            "there is no key {name:?}; the keys are {}",
            names.join(", ")
        ))
    }

    fn refuse(&self, form: &str, text: &str) -> SetupError {
        // It may be the text of a whole file.
        let start = &text[..text.floor_char_boundary(MAX_QUOTED_BYTES)];
        let rest = if start.len() < text.len() { "…" } else { "" };
        SetupError::new(format!("{}, not {start:?}{rest}", self.rule(form)))
    }

    fn rule(&self, form: &str) -> String {
        let Self { name, min, max, .. } = self;
        match self.names {
            [] => format!("{name} must be {form} from {min} to {max}"),
            names => format!("{name} must be {form} {}", names.join(", ")),
        }
    }
}

const ONE_OF: &str = "one of";
const MAX_QUOTED_BYTES: usize = 60;

/// How values of type `T` are typed. Integers, [`Fx`] and `bool` have this, and enums can derive it.
///
/// For a type of another crate, implement it on one of your own, and name that with
/// `#[tunable(with = …)]`.
pub trait Setting<T = Self> {
    /// Completes "must be … from 1 to 9", or leads up to the list of names.
    const FORM: &'static str = ONE_OF;
    /// Every value, if they are names.
    const NAMES: &'static [&'static str] = &[];

    /// Reads a value, without regard to its range.
    fn parse(text: &str) -> Option<T>;

    /// Says why [`parse`](Self::parse) refused `text`, where the key's range would not: in a level
    /// from a file, for example.
    fn explain(text: &str) -> Option<SetupError> {
        let _ = text;
        None
    }

    /// Whether `value` lies between the key's `min` and `max`.
    fn is_allowed(value: &T, key: &Key) -> bool {
        let _ = (value, key);
        true
    }
}

macro_rules! numbers {
    ($form:literal: $($type:ty),*) => {$(
        impl Setting for $type {
            const FORM: &'static str = $form;

            fn parse(text: &str) -> Option<Self> {
                Self::from_str(text).ok()
            }

            fn is_allowed(value: &Self, key: &Key) -> bool {
                Self::from_str(key.min).is_ok_and(|min| min <= *value)
                    && Self::from_str(key.max).is_ok_and(|max| *value <= max)
            }
        }
    )*};
}

numbers!("a whole number": u8, u16, u32, u64, i8, i16, i32, i64);
numbers!("a number": Fx);

impl Setting for bool {
    const NAMES: &'static [&'static str] = &["false", "true"];

    fn parse(text: &str) -> Option<Self> {
        text.parse().ok()
    }
}

#[cfg(test)]
mod tests {
    use alloc::string::ToString;

    use super::*;

    #[derive(Tunable, Debug, PartialEq, Eq)]
    enum Ground {
        Grass,
        BlackIce,
    }

    #[derive(Tunable)]
    #[tunable(preset(winter = "snow=true ground=black_ice"), check = Self::check_snow)]
    struct Race {
        /// Laps to drive,
        /// all told.
        #[tunable(default = 3, min = 1, max = 9)]
        laps: u8,
        /// The slope.
        #[tunable(default = -0.25, min = -1, max = 1_000)]
        slope: Fx,
        /// Whether it snows.
        #[tunable(default = false)]
        snow: bool,
        /// What the track is made of.
        #[tunable(default = "grass")]
        ground: Ground,
    }

    impl Race {
        fn check_snow(&self) -> Result<(), SetupError> {
            match self.snow && self.ground == Ground::Grass {
                true => Err(SetupError::new("snow covers grass")),
                false => Ok(()),
            }
        }
    }

    #[test]
    fn a_preset_sets_its_keys_and_leaves_the_others() {
        let mut race = Race::default();
        for (key, value) in [("laps", " 5"), ("preset", "winter"), ("preset", "none")] {
            race.set(key, value).unwrap();
        }
        assert_eq!(race.check_ranges(), Ok(()));
        assert_eq!(
            (race.laps, race.slope, race.snow, race.ground),
            (5, Fx::ratio(-1, 4), true, Ground::BlackIce)
        );
    }

    #[test]
    fn an_unknown_name_is_refused_with_the_known_ones() {
        for (key, names) in [
            ("preset", "none, winter"),
            ("snow", "false, true"),
            ("ground", "grass, black_ice"),
        ] {
            assert_eq!(
                Race::default().set(key, "mud").unwrap_err().to_string(),
                format!(r#"{key} must be one of {names}, not "mud""#)
            );
        }
    }

    #[test]
    fn ranges_and_combinations_are_checked_apart() {
        let (mut snowy, mut endless) = (Race::default(), Race::default());
        (snowy.snow, endless.laps) = (true, 10);
        let verdicts =
            |race: Race| [race.check_ranges(), race.check_combination()].map(|it| it.is_ok());
        assert_eq!(
            [snowy, endless].map(verdicts),
            [[true, false], [false, true]]
        );
    }

    #[test]
    fn the_help_has_each_range_and_what_the_presets_set() {
        assert_eq!(
            [0, 1, 2].map(|index| Race::KEYS[index].to_string()),
            [
                "preset=none          none|winter Sets several keys. winter: snow=true ground=black_ice.",
                "laps=3               1 to 9      Laps to drive, all told.",
                "slope=-0.25          -1 to 1000  The slope.",
            ]
        );
    }
}
