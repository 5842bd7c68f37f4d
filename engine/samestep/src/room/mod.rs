//! A peer's part in a room. docs/protocol.md describes it as a whole.
//!
//! A peer is a [`Guest`], which follows the log, a [`Member`], which adds to it, or [`Carried`]: it
//! follows the log, and a member adds its inputs. The lobby, joins, leaves, drops and rematches are
//! all the same thing: a cut from one epoch to the next, which the [agreement](crate::agreement) decides.

mod carried;
mod chat;
mod cheat;
mod controls;
mod guest;
mod handover;
mod history;
pub(crate) mod line;
mod member;
mod mesh;
pub(crate) mod message;
mod outbox;
mod output;
mod pacing;
mod parcels;
mod prediction;
mod quota;
mod readings;
mod reception;
mod report;
mod requests;
mod skip;
pub(crate) mod status;
mod step_budget;
mod terms;

pub(crate) use carried::Carried;
pub(crate) use chat::{Chat, Hub};
pub(crate) use cheat::Cheat;
pub(crate) use controls::{Choices, Frame};
pub(crate) use guest::Guest;
pub(crate) use handover::Turn;
pub(crate) use history::{History, Owner};
pub(crate) use member::Member;
pub(crate) use mesh::{HEARTBEAT, Mesh};
pub(crate) use output::Output;
pub(crate) use pacing::FixedLatency;
pub(crate) use reception::Reception;
pub(crate) use requests::Requests;
pub(crate) use terms::{SetupBytes, Terms};
