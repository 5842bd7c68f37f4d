//! All that C sees. The comments on public items are those of the header.
//!
//! Each `unsafe` block rests on the contract at the top of the header, from `header/preamble.h`.

mod status;

mod field;
mod game;
mod options;
mod transport;

mod handle;
mod session;

mod notice;
mod view;

mod offline;

mod maths;

mod pointers;
