//! Without the feature `webrtc` no ws:// URL parses, so nothing that needs one is ever reached.

use std::fmt;
use std::str::FromStr;

#[derive(Clone, Debug, PartialEq, Eq)]
pub enum RoomUrl {}

impl FromStr for RoomUrl {
    type Err = &'static str;

    fn from_str(_: &str) -> Result<Self, Self::Err> {
        Err("ws:// rooms and servers need a build with the feature `webrtc`")
    }
}

impl fmt::Display for RoomUrl {
    fn fmt(&self, _: &mut fmt::Formatter<'_>) -> fmt::Result {
        match *self {}
    }
}
