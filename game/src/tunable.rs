//! Setups whose numbers can be changed by name.

use alloc::{format, string::String, vec::Vec};
use core::fmt;
use core::str::FromStr;

use samestep_core::{Fx, SetupError};

/// A setup that can be changed from text, as `--set KEY=VALUE` does.
///
/// ```
/// use samestep_games::{Tunable, tank::Setup};
///
/// let mut setup = Setup::default();
/// setup.set("seconds", "60")?;
/// assert!(setup.set("seconds", "0").is_err());
/// # Ok::<(), samestep_core::SetupError>(())
/// ```
pub trait Tunable: Default {
    /// Everything that can be set.
    const KEYS: &'static [Key];

    /// Sets one key. An unknown key or a value out of range is refused, and changes nothing.
    fn set(&mut self, key: &str, value: &str) -> Result<(), SetupError>;
}

/// One key of a [`Tunable`]. It prints as a line of help: name, default, range and meaning.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct Key {
    /// What to pass to [`Tunable::set`].
    pub name: &'static str,
    /// The value unless it is set.
    pub default: &'static str,
    /// The lowest number allowed.
    pub min: &'static str,
    /// The highest number allowed.
    pub max: &'static str,
    /// What it does, in one sentence.
    pub meaning: &'static str,
}

impl fmt::Display for Key {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let example = format!("{}={}", self.name, self.default);
        let range = format!("{} to {}", self.min, self.max);
        write!(f, "{example:<20} {range:<11} {}", self.meaning)
    }
}

impl Key {
    pub(crate) fn parse<T: Setting>(&self, text: &str) -> Result<T, SetupError> {
        T::parse(text.trim())
            .filter(|value| value.is_allowed_by(self))
            .ok_or_else(|| SetupError::new(format!("{}, not {text:?}", self.rule::<T>())))
    }

    pub(crate) fn check<T: Setting>(&self, value: &T) -> Result<(), SetupError> {
        if value.is_allowed_by(self) {
            Ok(())
        } else {
            Err(SetupError::new(self.rule::<T>()))
        }
    }

    pub(crate) fn unknown(name: &str, keys: &[Key]) -> SetupError {
        let names: Vec<_> = keys.iter().map(|key| key.name).collect();
        SetupError::new(format!(
            "there is no key {name:?}; the keys are {}",
            names.join(", ")
        ))
    }

    fn rule<T: Setting>(&self) -> String {
        format!(
            "{} must be {} from {} to {}",
            self.name,
            T::FORM,
            self.min,
            self.max
        )
    }
}

/// The type of a key's value.
pub(crate) trait Setting: Sized {
    /// Completes "must be … from 1 to 9".
    const FORM: &'static str;

    fn parse(text: &str) -> Option<Self>;

    fn is_allowed_by(&self, key: &Key) -> bool;
}

macro_rules! numbers {
    ($($type:ty: $form:literal),*) => {$(
        impl Setting for $type {
            const FORM: &'static str = $form;

            fn parse(text: &str) -> Option<Self> {
                Self::from_str(text).ok()
            }

            fn is_allowed_by(&self, key: &Key) -> bool {
                Self::parse(key.min).is_some_and(|min| min <= *self)
                    && Self::parse(key.max).is_some_and(|max| *self <= max)
            }
        }
    )*};
}

numbers!(u8: "a whole number", u16: "a whole number", Fx: "a number");

/// Declares a setup from one table, so that its defaults, help, parsing and checks cannot disagree.
///
/// Each field is a line of documentation and `name: Type = "default", "min" to "max";`. The numbers
/// are text because they are parsed exactly as a player's would be. The struct gets `State`,
/// `Default`, [`Tunable`], and `check_ranges` for `Game::start` to call.
macro_rules! tunable {
    (
        $(#[$attribute:meta])*
        pub struct $setup:ident {$(
            #[doc = $meaning:literal]
            $visibility:vis $name:ident: $type:ty = $default:literal, $min:literal to $max:literal;
        )*}
    ) => {
        $(#[$attribute])*
        #[derive(samestep_core::State, Clone, Debug, PartialEq, Eq)]
        #[non_exhaustive]
        pub struct $setup {$(
            #[doc = $meaning]
            #[doc = concat!("\n\n From ", $min, " to ", $max, "; by default `", $default, "`.")]
            $visibility $name: $type,
        )*}

        const _: () = {
            use samestep_core::SetupError;
            use $crate::{Key, Tunable};

            struct Keys {
                $($name: Key,)*
            }

            const KEY: Keys = Keys {$(
                $name: Key {
                    name: stringify!($name),
                    default: $default,
                    min: $min,
                    max: $max,
                    meaning: $meaning.trim_ascii(),
                },
            )*};

            impl Default for $setup {
                fn default() -> Self {
                    Self {$(
                        $name: KEY.$name.parse($default).expect("a default is within its range"),
                    )*}
                }
            }

            impl Tunable for $setup {
                const KEYS: &'static [Key] = &[$(KEY.$name),*];

                fn set(&mut self, key: &str, value: &str) -> Result<(), SetupError> {
                    match key {
                        $(stringify!($name) => self.$name = KEY.$name.parse(value)?,)*
                        _ => return Err(Key::unknown(key, Self::KEYS)),
                    }
                    Ok(())
                }
            }

            impl $setup {
                pub(crate) fn check_ranges(&self) -> Result<(), SetupError> {
                    $(KEY.$name.check(&self.$name)?;)*
                    Ok(())
                }
            }
        };
    };
}
pub(crate) use tunable;
