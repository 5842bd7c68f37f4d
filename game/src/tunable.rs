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
    ///
    /// Where a setup has presets, the key `preset` sets several others and leaves the rest alone.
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

impl Key {
    pub(crate) fn parse<T: Setting>(&self, text: &str) -> Result<T, SetupError> {
        T::parse(text.trim())
            .filter(|value| value.is_allowed_by(self))
            .ok_or_else(|| self.refuse(T::FORM, text))
    }

    /// Applies the preset called `name`. `presets` holds the settings for each of `self.names`.
    pub(crate) fn apply_preset(
        &self,
        presets: &[&str],
        name: &str,
        setup: &mut impl Tunable,
    ) -> Result<(), SetupError> {
        match self.names.iter().position(|&known| known == name.trim()) {
            Some(index) => set_all(setup, presets[index]),
            None => Err(self.refuse(ONE_OF, name)),
        }
    }

    pub(crate) fn check<T: Setting>(&self, value: &T) -> Result<(), SetupError> {
        if value.is_allowed_by(self) {
            Ok(())
        } else {
            Err(SetupError::new(self.rule(T::FORM)))
        }
    }

    pub(crate) fn unknown(name: &str, keys: &[Key]) -> SetupError {
        let names: Vec<_> = keys.iter().map(|key| key.name).collect();
        SetupError::new(format!(
            "there is no key {name:?}; the keys are {}",
            names.join(", ")
        ))
    }

    fn refuse(&self, form: &str, text: &str) -> SetupError {
        SetupError::new(format!("{}, not {text:?}", self.rule(form)))
    }

    fn rule(&self, form: &str) -> String {
        let Self { name, min, max, .. } = self;
        match self.names {
            [] => format!("{name} must be {form} from {min} to {max}"),
            names => format!("{name} must be {form} {}", names.join(", ")),
        }
    }
}

/// Applies `settings`, which are `KEY=VALUE` with spaces between them.
pub(crate) fn set_all(setup: &mut impl Tunable, settings: &str) -> Result<(), SetupError> {
    settings.split_whitespace().try_for_each(|pair| {
        let (key, value) = pair.split_once('=').unwrap_or((pair, ""));
        setup.set(key, value)
    })
}

/// The [`Setting::FORM`] of a value that is a name.
pub(crate) const ONE_OF: &str = "one of";

/// The type of a key's value.
pub(crate) trait Setting: Sized {
    /// Completes "must be … from 1 to 9", or leads up to the list of names.
    const FORM: &'static str;
    /// Every value, for a type whose values are names.
    const NAMES: &'static [&'static str] = &[];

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

/// Makes a type a [`Setting`] whose values are names: `names!(Size: "small" => Size::Small, …)`.
macro_rules! names {
    ($type:ty: $($name:literal => $value:expr),+ $(,)?) => {
        impl $crate::tunable::Setting for $type {
            const FORM: &'static str = $crate::tunable::ONE_OF;
            const NAMES: &'static [&'static str] = &[$($name),+];

            fn parse(text: &str) -> Option<Self> {
                match text {
                    $($name => Some($value),)+
                    _ => None,
                }
            }

            fn is_allowed_by(&self, _key: &$crate::Key) -> bool {
                true
            }
        }
    };
}
pub(crate) use names;

self::names!(bool: "false" => false, "true" => true);

/// Declares a setup from one table, so that its defaults, help, parsing and checks cannot disagree.
///
/// Each field is a line of documentation and `name: Type = "default", "min" to "max";`. The numbers
/// are text because they are parsed exactly as a player's would be. A `bool`, or another type given
/// to [`names!`], has no range. The struct gets `State`, `Default`, [`Tunable`], and `check_ranges`
/// for `Game::start` to call.
///
/// `presets { "name" = "KEY=VALUE KEY=VALUE"; }` may follow the struct, and adds the key `preset`.
macro_rules! tunable {
    (
        $(#[$attribute:meta])*
        pub struct $setup:ident {$(
            #[doc = $meaning:literal]
            $visibility:vis $name:ident: $type:ty = $default:literal
                $(, $min:literal to $max:literal)?;
        )*}
        $(presets {$(
            $preset:literal = $settings:literal;
        )+})?
    ) => {
        $(#[$attribute])*
        #[derive(samestep_core::State, Clone, Debug, PartialEq, Eq)]
        #[non_exhaustive]
        pub struct $setup {$(
            #[doc = $meaning]
            #[doc = concat!("\n\n", $(" From ", $min, " to ", $max, ".",)? " By default `", $default, "`.")]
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
                    min: concat!($($min)?),
                    max: concat!($($max)?),
                    names: <$type as $crate::tunable::Setting>::NAMES,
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
                const KEYS: &'static [Key] = &[
                    $(Key {
                        name: "preset",
                        default: "none",
                        min: "",
                        max: "",
                        names: &["none", $($preset),+],
                        meaning: concat!("Sets several keys.", $(" ", $preset, ": ", $settings, "."),+),
                    },)?
                    $(KEY.$name),*
                ];

                fn set(&mut self, key: &str, value: &str) -> Result<(), SetupError> {
                    match key {
                        $("preset" => Self::KEYS[0].apply_preset(&["", $($settings),+], value, self)?,)?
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

#[cfg(test)]
mod tests {
    use alloc::string::ToString;

    use samestep_core::State;

    use super::*;

    #[derive(State, Clone, Debug, PartialEq, Eq)]
    enum Ground {
        Grass,
        Ice,
    }

    super::names!(Ground: "grass" => Ground::Grass, "ice" => Ground::Ice);

    tunable! {
        pub struct Race {
            /// Laps to drive.
            laps: u8 = "3", "1" to "9";
            /// Whether it snows.
            snow: bool = "false";
            /// What the track is made of.
            ground: Ground = "grass";
        }
        presets {
            "winter" = "snow=true ground=ice";
        }
    }

    #[test]
    fn a_preset_sets_its_keys_and_leaves_the_others() {
        let mut race = Race::default();
        set_all(&mut race, "laps=5 preset=winter preset=none").unwrap();
        assert_eq!(race.check_ranges(), Ok(()));
        assert_eq!((race.laps, race.snow, race.ground), (5, true, Ground::Ice));
    }

    #[test]
    fn an_unknown_name_is_refused_with_the_known_ones() {
        for (key, names) in [
            ("preset", "none, winter"),
            ("snow", "false, true"),
            ("ground", "grass, ice"),
        ] {
            assert_eq!(
                Race::default().set(key, "mud").unwrap_err().to_string(),
                format!(r#"{key} must be one of {names}, not "mud""#)
            );
        }
    }

    #[test]
    fn the_help_lists_the_presets_and_what_they_set() {
        assert_eq!(
            Race::KEYS[0].to_string(),
            "preset=none          none|winter Sets several keys. winter: snow=true ground=ice."
        );
    }
}
