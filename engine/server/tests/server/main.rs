//! A real server on loopback, and real clients that stay on its relay, so no WebRTC is opened.

mod accounts;
mod fixture;
mod kept;
mod limits;
mod old_clients;
mod rooms;
