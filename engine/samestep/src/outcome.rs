//! How a round ended.

use samestep_core::{DecodeError, MAX_SEATS, Schema, State, Tick, Value, WideSeat};

use crate::seats::SeatMap;

/// How a round ended. It is the same on every peer and in every recording.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct Outcome {
    /// The round's length.
    pub ticks: Tick,
    /// The [checksum](crate::checksum) of the last state.
    pub checksum: u64,
    /// By seat; `None` for an empty one. Those of a wide game are in [`wide_scores`](Self::wide_scores).
    pub scores: [Option<i32>; MAX_SEATS],
    /// The seats beyond those.
    rest: SeatMap<i32>,
}

impl Outcome {
    pub(crate) fn new(ticks: Tick, checksum: u64, mut rest: SeatMap<i32>) -> Self {
        let scores = rest.narrow();
        rest.retain(|seat, _| seat.narrow().is_none());
        Self {
            ticks,
            checksum,
            scores,
            rest,
        }
    }

    /// The seats that aren't empty, in order, with their scores. It serves for any game.
    pub fn wide_scores(&self) -> impl Iterator<Item = (WideSeat, i32)> {
        let first =
            (WideSeat::all().zip(self.scores)).filter_map(|(seat, score)| Some((seat, score?)));
        first.chain(self.rest.iter().map(|(seat, &score)| (seat, score)))
    }

    fn narrow(&self) -> narrow::Outcome {
        narrow::Outcome {
            ticks: self.ticks,
            checksum: self.checksum,
            scores: self.scores,
        }
    }
}

/// The released encoding and schema, under the released name.
mod narrow {
    use samestep_core::{MAX_SEATS, State, Tick};

    #[derive(State)]
    pub struct Outcome {
        pub ticks: Tick,
        pub checksum: u64,
        pub scores: [Option<i32>; MAX_SEATS],
    }
}

/// Set in the encoded length, which never comes near it, when the rest of the scores follow.
const HAS_REST: u32 = 1 << 31;

impl State for Outcome {
    const MAX_BYTES: usize = narrow::Outcome::MAX_BYTES + SeatMap::<i32>::MAX_BYTES;

    fn duplicate(&self) -> Self {
        self.clone()
    }

    fn copy_from(&mut self, source: &Self) {
        self.clone_from(source);
    }

    fn encode(&self, out: &mut Vec<u8>) {
        let (mut narrow, has_rest) = (self.narrow(), self.rest.iter().next().is_some());
        narrow.ticks.0 |= HAS_REST * u32::from(has_rest);
        narrow.encode(out);
        if has_rest {
            self.rest.encode(out);
        }
    }

    fn decode(input: &mut &[u8]) -> Result<Self, DecodeError> {
        let narrow = narrow::Outcome::decode(input)?;
        let mut rest = SeatMap::default();
        if narrow.ticks.0 & HAS_REST != 0 {
            rest = SeatMap::decode(input)?;
            if (rest.iter().next()).is_none_or(|(seat, _)| seat.narrow().is_some()) {
                return Err(DecodeError::Invalid);
            }
        }
        Ok(Self {
            ticks: Tick(narrow.ticks.0 & !HAS_REST),
            checksum: narrow.checksum,
            scores: narrow.scores,
            rest,
        })
    }

    fn describe(schema: &mut Schema) {
        narrow::Outcome::describe(schema);
    }

    fn inspect(&self) -> Value {
        self.narrow().inspect()
    }
}
