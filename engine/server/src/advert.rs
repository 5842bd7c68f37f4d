//! What other servers know of a room.

use samestep::relay::Listing;

/// A room's row in the database.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Advert {
    pub listing: Listing,
    pub name_key: Option<String>,
    pub waits_for: Option<String>,
}
