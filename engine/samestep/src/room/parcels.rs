//! How commands get from one member to another.
//!
//! A parcel travels reliably, under a number of its link's. The datagrams that carry the inputs name
//! that number, and an input counts as having come only when its parcel has.

use std::collections::VecDeque;

use samestep_core::{DecodeError, State, WideSeat};

use crate::rows::{COMMANDS_FOLLOW, Parcel, Row, cost};
use crate::seats::SeatSet;

/// What a sender takes a receiver to remember. Since two lanes overtake each other, that keeps more.
pub(super) const REMEMBERED: Amount = Amount {
    parcels: 512,
    bytes: 1 << 20,
};
const KEPT_OF_A_MEMBER: Amount = Amount {
    parcels: 1280,
    bytes: 5 << 19,
};
/// One that is about to be a member can be a round trip ahead of us.
const KEPT_OF_OTHERS: Amount = Amount {
    parcels: 256,
    bytes: 1 << 19,
};
/// No more rows go in a datagram once their numbers take this much.
const MAX_NUMBERS_BYTES: usize = 200;

#[derive(Clone, Copy)]
pub(super) struct Amount {
    pub parcels: usize,
    pub bytes: usize,
}

/// The newest parcels that went one way on a link.
#[derive(Default)]
struct Window {
    parcels: VecDeque<(u16, Parcel)>,
    bytes: usize,
}

impl Window {
    fn push(&mut self, number: u16, parcel: Parcel, most: Amount) {
        self.bytes += cost(&parcel);
        self.parcels.push_back((number, parcel));
        while let Some((_, oldest)) = (self.parcels.len() > most.parcels || self.bytes > most.bytes)
            .then(|| self.parcels.pop_front())
            .flatten()
        {
            self.bytes -= cost(&oldest);
        }
    }
}

#[derive(Default)]
pub(super) struct Parcels {
    sent: Window,
    received: Window,
    count: u16,
}

impl Parcels {
    /// The number to send `parcel` under, unless the peer has it. The link's `salt` keeps numbers
    /// apart from those of an earlier link.
    pub fn number(&mut self, parcel: &Parcel, salt: u32) -> Option<u16> {
        if self.sent_as(parcel).is_some() {
            return None;
        }
        self.count = self.count.wrapping_add(1);
        let number = self.count.wrapping_add(salt as u16);
        self.sent.push(number, parcel.clone(), REMEMBERED);
        Some(number)
    }

    fn sent_as(&self, parcel: &Parcel) -> Option<u16> {
        Some(
            self.sent
                .parcels
                .iter()
                .rfind(|(_, sent)| sent == parcel)?
                .0,
        )
    }

    /// For a peer that may have forgotten them.
    pub fn forget_sent(&mut self) {
        self.sent = Window::default();
    }

    pub fn receive(&mut self, number: u16, parcel: Parcel, is_from_member: bool) {
        let most = if is_from_member {
            KEPT_OF_A_MEMBER
        } else {
            KEPT_OF_OTHERS
        };
        self.received.push(number, parcel, most);
    }

    pub fn get(&self, number: u16) -> Option<&Parcel> {
        Some(
            &self
                .received
                .parcels
                .iter()
                .rfind(|(known, _)| *known == number)?
                .1,
        )
    }

    /// Names the parcels in `rows`, and returns how many of the rows may follow that.
    pub fn write_numbers(&self, rows: impl Iterator<Item = Row>, out: &mut Vec<u8>) -> usize {
        let (mut named, mut entries, mut count) = (Vec::new(), 0u8, 0);
        for (place, row) in (0..=u8::MAX).zip(rows) {
            if !row.commands.is_empty() {
                let mut entry = vec![place];
                (row.commands
                    .iter()
                    .map(|&(seat, _)| seat)
                    .collect::<SeatSet>())
                .write_short(&mut entry);
                let are_sent = (row.commands.iter()).try_for_each(|(_, parcel)| {
                    self.sent_as(parcel).map(|number| number.encode(&mut entry))
                });
                if are_sent.is_none()
                    || (entries > 0 && named.len() + entry.len() > MAX_NUMBERS_BYTES)
                {
                    break;
                }
                named.append(&mut entry);
                entries += 1;
            }
            count += 1;
        }
        if entries > 0 {
            out.extend([COMMANDS_FOLLOW, entries].into_iter().chain(named));
        }
        count
    }
}

/// The numbers of a datagram's parcels, each with its row's place and its seat.
pub(super) struct Numbers(Vec<(u8, WideSeat, u16)>);

impl Numbers {
    /// Takes them off the front of a status's rows.
    pub fn read(input: &mut &[u8]) -> Result<Self, DecodeError> {
        let mut numbers = Vec::new();
        if let [COMMANDS_FOLLOW, entries, ref rest @ ..] = **input {
            *input = rest;
            for _ in 0..entries {
                let place = u8::decode(input)?;
                for seat in SeatSet::read_short(input)?.iter() {
                    numbers.push((place, seat, u16::decode(input)?));
                }
            }
        }
        Ok(Self(numbers))
    }

    pub fn get(&self, place: u32, seat: WideSeat) -> Option<u16> {
        Some(
            self.0
                .iter()
                .find(|it| (u32::from(it.0), it.1) == (place, seat))?
                .2,
        )
    }
}
