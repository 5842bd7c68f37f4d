//! A client's way to a meeting point: its address and the WebSocket.

pub(crate) mod socket;
mod url;

pub use url::RoomUrl;
pub(crate) use url::host_and_port;
