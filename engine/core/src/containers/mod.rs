//! The bounded containers of a state, beside [`List`](crate::List).

mod scratch;

pub use scratch::Scratch;
