//! A real server on loopback, and real clients that stay on its relay, so no WebRTC is opened.

mod accounts;
mod fixture;
mod limits;
mod results;
mod rooms;
