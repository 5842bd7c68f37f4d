//! Lets a simulation make a member lie. Only the sender is changed.

use std::time::Duration;

use samestep_core::Tick;

use super::message::Message;
use super::status::Status;
use crate::agreement::statement::Report;
use crate::agreement::{Log, Urgency};
use crate::identity::{Credentials, PeerId};
use crate::rows::{Packed, Parcel, Row};

/// Sees all that a member is about to send.
pub(crate) trait Cheat: Send + Sync {
    /// Called in every update. Returns messages of its own making.
    fn update(&mut self, now: Duration, log: &Log, keys: &Credentials) -> Vec<(PeerId, Message)>;

    fn status(&mut self, to: PeerId, status: &mut Status);

    /// `None` withholds this row and all later ones.
    fn row(&mut self, to: PeerId, tick: Tick, row: Row) -> Option<Row>;

    /// The input that a carried player has sent, before it goes in the log.
    fn carried_input(&self, sent: Option<Packed>) -> Option<Packed> {
        sent
    }

    /// The same for a command. Returns whether to take it.
    fn carried_command(&self, _: &mut Parcel) -> bool {
        true
    }

    /// A cut to call for no reason.
    fn calls(&mut self) -> Option<Urgency>;

    /// Its own report, before that is signed.
    fn report(&mut self, report: &mut Report);

    fn message(&mut self, to: PeerId, message: Message, keys: &Credentials) -> Option<Message>;

    /// An encoded state, for a repair or a guest.
    fn state(&mut self, bytes: &mut [u8]);
}
