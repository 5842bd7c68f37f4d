//! A real server on loopback, and real clients that stay on its relay, so no WebRTC is opened.

mod accounts;
mod faults;
mod fixture;
mod kept;
mod limits;
mod old_clients;
mod operators;
mod quick;
mod rooms;
mod rounds;
