//! Apps without a renderer, in virtual time.

mod fixture;
mod mirror;
mod session;
