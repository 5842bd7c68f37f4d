//! A client's WebSocket.

use hyper::upgrade::Upgraded;
use hyper_util::rt::TokioIo;

pub type ClientSocket = samestep::relay::ClientSocket<TokioIo<Upgraded>>;
