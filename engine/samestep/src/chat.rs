//! What players and spectators say.

use samestep_core::{Tick, WideSeat};

/// The most bytes in a line.
pub(crate) const MAX_LINE_BYTES: usize = 500;

/// Something that was [said](crate::Session::say).
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct ChatLine {
    /// Who said it. `None` for a spectator, whom only spectators hear.
    pub seat: Option<WideSeat>,
    /// Their name then. A spectator's is whatever they call themselves.
    pub name: String,
    /// One line of plain text, free of control characters.
    pub text: String,
    /// The seats that it was [whispered](crate::Session::whisper) to. Empty if it was said to all.
    pub to: Vec<WideSeat>,
    /// The last stable tick when it came. In a replay, what was said in the lobby has the first.
    pub tick: Tick,
}
