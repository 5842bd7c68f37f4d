//! Why a request isn't granted.

use std::fmt::Display;

const INTERNAL: &str = "the server has a problem of its own; try again later";

/// The cause and the way out, in words for a player.
#[derive(Debug, PartialEq, Eq)]
pub struct Refusal(pub String);

impl Refusal {
    /// A fault of the server's own. Its details go to the log alone.
    pub fn internal(cause: impl Display) -> Self {
        tracing::error!(%cause, "a request failed");
        INTERNAL.into()
    }

    pub fn is_internal(&self) -> bool {
        self.0 == INTERNAL
    }
}

impl From<&str> for Refusal {
    fn from(cause: &str) -> Self {
        Self(cause.to_owned())
    }
}

impl From<String> for Refusal {
    fn from(cause: String) -> Self {
        Self(cause)
    }
}

impl From<tokio::task::JoinError> for Refusal {
    fn from(cause: tokio::task::JoinError) -> Self {
        Self::internal(cause)
    }
}
