//! Where a database is, as an operator writes it.

use std::io;
use std::path::{Path, PathBuf};

use percent_encoding::{NON_ALPHANUMERIC, percent_decode_str, utf8_percent_encode};
use samestep::system::private_file;
use sqlx::{Error, Result};

pub struct Location {
    /// As sqlx takes it.
    pub(super) url: String,
    /// `None` for PostgreSQL, and for SQLite in memory.
    pub file: Option<PathBuf>,
}

impl Location {
    pub fn new(typed: &str) -> Result<Self> {
        let typed = typed.trim();
        let (scheme, rest) = typed.split_once(':').unwrap_or_default();
        let path = rest.strip_prefix("//").unwrap_or(rest);
        Ok(match scheme.to_lowercase().as_str() {
            "postgres" | "postgresql" => Self {
                url: format!("postgres:{rest}"),
                file: None,
            },
            "sqlite" if rest.contains('?') || rest.ends_with(":memory:") => {
                let (path, query) = path.split_once('?').unwrap_or((path, ""));
                let is_file = !path.ends_with(":memory:") && !query.contains("mode=memory");
                Self {
                    url: format!("sqlite:{rest}"),
                    file: is_file.then(|| (*percent_decode_str(path).decode_utf8_lossy()).into()),
                }
            }
            "sqlite" => Self::of_file(path),
            _ if rest.starts_with("//") || typed.is_empty() || is_list_of_keywords(typed) => {
                let forms = "write postgres://USER:PASSWORD@HOST/NAME, or an SQLite file's path";
                return Err(Error::Configuration(forms.into()));
            }
            _ => Self::of_file(typed),
        })
    }

    fn of_file(path: &str) -> Self {
        Self {
            url: format!(
                "sqlite:{}?mode=rwc",
                utf8_percent_encode(path, NON_ALPHANUMERIC)
            ),
            file: Some(path.into()),
        }
    }

    /// Where this database's results wait. Servers of several databases may share the `given` folder.
    pub fn result_folder(&self, given: Option<&Path>) -> Option<PathBuf> {
        if !self.is_postgres() {
            return Some(self.file.as_ref()?.with_added_extension("results"));
        }
        let without_login = self.url.rsplit('@').next()?;
        let place = without_login.split('?').next()?;
        Some(given?.join(utf8_percent_encode(place, NON_ALPHANUMERIC).to_string()))
    }

    pub fn is_postgres(&self) -> bool {
        !self.url.starts_with("sqlite:")
    }

    /// SQLite would let everyone read a new file. It gives its journals the rights of this one.
    pub(super) fn create_privately(&self) -> io::Result<()> {
        let Some(file) = self.file.as_ref().filter(|_| self.url.contains("mode=rwc")) else {
            return Ok(());
        };
        match private_file().create_new(true).open(file) {
            Err(cause) if cause.kind() != io::ErrorKind::AlreadyExists => Err(cause),
            _ => Ok(()),
        }
    }
}

/// PostgreSQL's other form, such as `host=db password=x`.
fn is_list_of_keywords(typed: &str) -> bool {
    let is_keyword = |word: &str| {
        word.trim()
            .bytes()
            .all(|it| it.is_ascii_alphabetic() || it == b'_')
    };
    typed
        .split_once('=')
        .is_some_and(|(first, _)| is_keyword(first))
        && !Path::new(typed).exists()
}
