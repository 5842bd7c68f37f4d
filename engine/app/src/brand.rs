//! What an app is called and how it looks. It is the same for the whole process.

use std::sync::OnceLock;

use ab_glyph::FontRef;

use crate::theme::Theme;

pub struct Brand {
    pub name: String,
    pub version: Option<&'static str>,
    pub data_folder: String,
    /// As a player would type it, or empty.
    pub server: String,
    pub theme: Theme,
    pub font: Option<FontRef<'static>>,
}

static BRAND: OnceLock<Brand> = OnceLock::new();

/// A test draws without an app, and gets the defaults.
pub fn brand() -> &'static Brand {
    static DEFAULT: OnceLock<Brand> = OnceLock::new();
    (BRAND.get()).unwrap_or_else(|| DEFAULT.get_or_init(|| Brand::new("samestep".to_owned())))
}

impl Brand {
    pub fn new(name: String) -> Self {
        let words = name.split(|letter: char| !letter.is_alphanumeric());
        let words: Vec<_> = words.filter(|word| !word.is_empty()).collect();
        Self {
            data_folder: match words[..] {
                [] => "samestep-game".to_owned(),
                _ => words.join("-").to_lowercase(),
            },
            name,
            version: None,
            server: String::new(),
            theme: Theme::DEFAULT,
            font: None,
        }
    }

    pub fn install(self) {
        assert!(BRAND.set(self).is_ok(), "a process can run only one app");
    }
}

/// What a player types to start this program.
pub fn command_name() -> &'static str {
    static NAME: OnceLock<String> = OnceLock::new();
    NAME.get_or_init(|| {
        let path = std::path::PathBuf::from(std::env::args_os().next().unwrap_or_default());
        (path.file_stem()).map_or(brand().data_folder.clone(), |it| it.display().to_string())
    })
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn any_name_gives_one_plain_folder() {
        let folders = ["samestep", "Pong: II/../3", "東方", "?!"]
            .map(|name| Brand::new(name.into()).data_folder);
        assert_eq!(folders, ["samestep", "pong-ii-3", "東方", "samestep-game"]);
    }
}
