//! Mishaps to order.

use std::str::FromStr;

use samestep_core::{Seat, Tick, WideSeat};

use crate::Error;

/// What happens to a seat's peer.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum FaultKind {
    /// It stops without a word.
    Crash,
    /// It leaves politely.
    Leave,
    /// It is started again with its seat token, after a crash if it is still running.
    Rejoin,
    /// A new peer asks for a seat, and gets the lowest free one. If the seat is one of the
    /// simulation's players and this is its first fault, the round begins without that player.
    Join,
    /// One field of its state is altered.
    Desync,
}

/// A mishap for a [`Simulation`](super::Simulation). Its text form is `KIND:SEAT@TICK`, as in
/// `crash:2@300`.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Fault {
    pub(super) kind: FaultKind,
    pub(super) seat: WideSeat,
    pub(super) tick: Tick,
}

impl Fault {
    /// Strikes `seat` when the match reaches `tick`. The text form can name any wide seat.
    pub fn new(kind: FaultKind, seat: Seat, tick: Tick) -> Self {
        let seat = seat.into();
        Self { kind, seat, tick }
    }
}

impl FromStr for Fault {
    type Err = Error;

    fn from_str(text: &str) -> Result<Self, Error> {
        let refuse = |cause: &str| {
            Error::Options(format!(
                "{cause}; write KIND:SEAT@TICK, such as crash:2@300"
            ))
        };
        let (kind, (seat, tick)) = (text.split_once(':'))
            .and_then(|(kind, rest)| Some((kind, rest.split_once('@')?)))
            .ok_or_else(|| refuse("that is not a fault"))?;
        let kind = match kind.trim().to_lowercase().as_str() {
            "crash" => FaultKind::Crash,
            "leave" => FaultKind::Leave,
            "rejoin" => FaultKind::Rejoin,
            "join" => FaultKind::Join,
            "desync" => FaultKind::Desync,
            _ => {
                return Err(refuse(
                    "the kinds are crash, leave, rejoin, join and desync",
                ));
            }
        };
        let seat = seat
            .trim()
            .parse()
            .ok()
            .and_then(WideSeat::new)
            .ok_or_else(|| refuse("seats are 0 to 7, or to 127 in a wide game"))?;
        Ok(Self {
            kind,
            seat,
            tick: Tick(
                tick.trim()
                    .parse()
                    .map_err(|_| refuse("the tick is a whole number"))?,
            ),
        })
    }
}
