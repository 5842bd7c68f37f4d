//! The bounded containers of a state, beside [`List`](crate::List).

mod bit_set;
mod deserialize;
mod map;
mod pool;
mod queue;
mod scratch;
mod set;
mod spatial;
mod text;

pub use bit_set::BitSet;
pub use map::{Map, MapEntry};
pub use pool::{Id, Pool};
pub use queue::Queue;
pub use scratch::Scratch;
pub use set::Set;
pub use spatial::SpatialIndex;
pub use text::Text;
