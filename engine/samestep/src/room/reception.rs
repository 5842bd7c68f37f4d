//! What a keeper knows of its visitors from the server around it: who asked for the room, and whose
//! account each has.
//!
//! Each account's seat key is the keeper's own making. So the agreement's rule that a key has one
//! seat, and gets it back, holds for accounts too, from whichever machine.

use std::collections::BTreeMap;
use std::time::Duration;

use super::message::{Message, Profile};
use crate::Error;
use crate::agreement::Keeping;
use crate::identity::{Contact, Credentials, SeatKey};
use crate::name::Name;
use crate::random::random_bytes;
use crate::transport::Address;

/// For this long after the opening, nobody is seated before the player who asked for the room.
const FOUNDERS_TURN: Duration = Duration::from_secs(3);

pub(crate) struct Reception {
    pub keeping: Keeping,
    pub founder: Address,
    pub opened_at: Duration,
    /// The secret of the account at each address.
    secrets: BTreeMap<Address, [u8; 32]>,
    accounts: Vec<(SeatKey, Name)>,
    salt: [u8; 32],
}

impl Reception {
    pub fn new(keeping: Keeping, founder: Address) -> Result<Self, Error> {
        Ok(Self {
            keeping,
            founder,
            opened_at: Duration::ZERO,
            secrets: BTreeMap::new(),
            accounts: Vec::new(),
            salt: random_bytes()?,
        })
    }

    /// Notes the account that plays from `address`, or that none does any more. The server limits
    /// how many there are.
    pub fn introduce(&mut self, address: Address, account: Option<&str>) -> Result<(), Error> {
        self.secrets.remove(&address);
        if let Some(name) = account.and_then(Name::new) {
            let secret = blake3::keyed_hash(&self.salt, &samestep_core::to_bytes(&name)).into();
            let key = Credentials::new(secret)?.identity.key;
            self.secrets.insert(address, secret);
            if self.account(key).is_none() {
                self.accounts.push((key, name));
            }
        }
        Ok(())
    }

    fn account(&self, key: SeatKey) -> Option<&Name> {
        Some(&self.accounts.iter().find(|(known, _)| *known == key)?.1)
    }

    /// What to answer a guest that wants a seat, and can't have one as it is.
    pub(super) fn objection(&self, guest: Contact) -> Option<Message> {
        let is_fit = self.keeping != Keeping::Ranked || self.account(guest.identity.key).is_some();
        (!is_fit).then(|| match self.secrets.get(&guest.address) {
            Some(&secret) => Message::Rekey(secret),
            None => {
                Message::refusal("a ranked seat takes an account; log in, and enter as a player")
            }
        })
    }

    /// In a ranked room a peer is one player, under its account's name.
    pub(super) fn vet(&self, key: SeatKey, mut profile: Profile) -> Option<Profile> {
        if self.keeping == Keeping::Ranked {
            profile.players.truncate(1);
            profile.players.first_mut()?.name = self.account(key)?.clone();
        }
        Some(profile)
    }

    /// Whether `guest` may be the room's first player.
    pub(super) fn may_be_first(&self, guest: Contact, now: Duration) -> bool {
        guest.address == self.founder || now >= self.opened_at + FOUNDERS_TURN
    }
}
