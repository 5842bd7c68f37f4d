//! Prints a benchmark's lines.

use serde_json::Value;

/// Prints JSON with `--json`, and sentences without.
pub struct Report {
    is_json: bool,
}

impl Report {
    /// Reads the command line, and exits if it holds anything but `--json`.
    pub fn from_arguments() -> Self {
        let arguments: Vec<String> = std::env::args().skip(1).collect();
        if let Some(unknown) = arguments.iter().find(|argument| *argument != "--json") {
            eprintln!("error: unknown argument {unknown:?}; the only option is --json");
            std::process::exit(2);
        }
        warn_of_debug_build();
        Self {
            is_json: !arguments.is_empty(),
        }
    }

    /// Prints one result.
    pub fn line(&self, json: &Value, sentence: &str) {
        if self.is_json {
            println!("{json}")
        } else {
            println!("{sentence}")
        }
    }
}

/// Says so on stderr if this build is too slow to be measured.
pub fn warn_of_debug_build() {
    if cfg!(debug_assertions) {
        eprintln!("warning: this is a debug build; add --release for figures that mean something");
    }
}
