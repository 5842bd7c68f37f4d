//! How a command fails.

use samestep::Error;

use crate::output;
use crate::platform::lost_output;

#[derive(Clone, Debug)]
pub enum Failure {
    /// The command line asks for something impossible.
    Usage(String),
    Failed(String),
}

impl From<Error> for Failure {
    fn from(error: Error) -> Self {
        match error {
            Error::Options(_) | Error::Setup(_) => Self::Usage(error.to_string()),
            Error::Full { .. } => Self::Failed(format!("{error}; add --spectate to watch")),
            _ => Self::Failed(error.to_string()),
        }
    }
}

impl Failure {
    pub fn message(&self) -> &str {
        let (Self::Usage(message) | Self::Failed(message)) = self;
        message
    }
}

/// Reports a failure, and returns the process's exit status.
pub fn exit_status(result: Result<(), Failure>) -> u8 {
    let lost = || lost_output().cloned().map(Failure::Failed);
    let Some(failure) = result.err().or_else(lost) else {
        return 0;
    };
    output::complain("error", failure.message());
    match failure {
        Failure::Failed(_) => 1,
        Failure::Usage(_) => 2,
    }
}
