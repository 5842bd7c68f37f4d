//! Players' names.

use std::fmt::{self, Write};

use samestep_core::{List, State};

/// Bytes that ought to be UTF-8. They come from peers and files, so they are cleaned when shown.
#[derive(State, Clone, Debug, Default, PartialEq, Eq)]
pub(crate) struct Name(List<u8, { Name::MAX_BYTES }>);

impl Name {
    pub const MAX_BYTES: usize = 64;

    /// `None` if the name is too long.
    pub fn new(text: &str) -> Option<Self> {
        List::try_from(text.trim().as_bytes().to_vec())
            .ok()
            .map(Self)
    }

    pub fn is_empty(&self) -> bool {
        self.0.is_empty()
    }
}

impl fmt::Display for Name {
    fn fmt(&self, out: &mut fmt::Formatter<'_>) -> fmt::Result {
        printable(&self.0)
            .chars()
            .try_for_each(|character| out.write_char(character))
    }
}

/// Text without the control characters that could take over a terminal or forge a log line.
pub(crate) fn printable(bytes: &[u8]) -> String {
    String::from_utf8_lossy(bytes).replace(char::is_control, "\u{fffd}")
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_name_keeps_its_script_and_loses_its_control_characters() {
        assert_eq!(Name::new(" 霊夢 Zoë ").unwrap().to_string(), "霊夢 Zoë");
        assert_eq!(
            Name::new("a\x1b[2J\nb").unwrap().to_string(),
            "a\u{fffd}[2J\u{fffd}b"
        );
    }
}
