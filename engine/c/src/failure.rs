//! Why a call failed.

use std::fmt::Display;
use std::ops::RangeInclusive;

use samestep::replay::ReplayError;
use samestep::{Error, Refusal};

/// What a C program can tell apart without reading the message.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Cause {
    Argument,
    Setup,
    Network,
    Refused,
    OtherGame,
    Desync,
    Replay,
    Callback,
    Busy,
    Internal,
}

#[derive(Clone, Debug)]
pub struct Failure {
    pub cause: Cause,
    pub message: String,
}

impl Failure {
    pub fn new(cause: Cause, message: impl Display) -> Self {
        let message = message.to_string();
        Self { cause, message }
    }

    pub fn argument(message: impl Display) -> Self {
        Self::new(Cause::Argument, message)
    }

    /// Ends the call from inside the engine, whose rules can't return an error. Only Rust's frames
    /// lie between here and the edge, and no panic is printed.
    pub fn raise(self) -> ! {
        std::panic::resume_unwind(Box::new(self))
    }
}

pub fn in_range<T: PartialOrd + Display>(
    name: &str,
    value: T,
    range: RangeInclusive<T>,
) -> Result<T, Failure> {
    if range.contains(&value) {
        return Ok(value);
    }
    let (min, max) = range.into_inner();
    Err(Failure::argument(format!(
        "{name} must be from {min} to {max}, not {value}"
    )))
}

impl From<Error> for Failure {
    fn from(error: Error) -> Self {
        let cause = match error {
            Error::Options(_) => Cause::Argument,
            Error::Setup(_) => Cause::Setup,
            Error::OtherProtocol(_) | Error::OtherGame { .. } => Cause::OtherGame,
            Error::Desync(_) => Cause::Desync,
            Error::Refused(_)
            | Error::Full { .. }
            | Error::Locked
            | Error::Removed
            | Error::TooManySpectators
            | Error::SeatInUse
            | Error::MatchOver => Cause::Refused,
            _ => Cause::Network,
        };
        Self::new(cause, error)
    }
}

impl From<ReplayError> for Failure {
    fn from(error: ReplayError) -> Self {
        let cause = match error {
            ReplayError::OtherGame { .. } => Cause::OtherGame,
            ReplayError::Setup(_) => Cause::Setup,
            ReplayError::Mismatch(_) => Cause::Desync,
            _ => Cause::Replay,
        };
        Self::new(cause, error)
    }
}

impl From<Refusal> for Failure {
    fn from(refusal: Refusal) -> Self {
        Self::new(Cause::Refused, refusal)
    }
}
