//! Encrypted links to other peers over a [`Transport`](crate::transport::Transport). This layer
//! knows nothing of rooms or games. docs/links.md is its specification.
//!
//! A [`Network`] holds a [`Link`] for each peer. A link carries a *status*, of which only the
//! newest matters, and reliable *messages* on two lanes: the ordinary one and one for [`Bulk`].

mod admission;
mod bulk;
mod greeting;
mod handshake;
mod link;
mod network;
mod noise;
mod packet;
mod path;
mod reassembly;
mod receive;
mod replay_window;
mod rtt;
mod sequence;
mod socket;
mod status;
mod stream;
#[cfg(test)]
mod tests;
mod token_bucket;
mod transmit;
mod wire;

pub(crate) use bulk::Bulk;
pub(crate) use greeting::{Answer, Card};
pub(crate) use link::{Interest, Link, MAX_STATUS_BYTES};
pub(crate) use network::Network;
pub(crate) use rtt::RttEstimator;
pub(crate) use status::StatusBytes;
