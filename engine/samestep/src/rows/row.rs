//! The inputs and commands of all seats for one tick.

use std::ops::{Index, IndexMut};

use samestep_core::{MAX_SEATS, MAX_WIDE_SEATS, WideSeat};

use super::{HANDS_OFF, Packed, Parcel};

/// It allocates only when a seat beyond the eighth is written.
#[derive(Clone, Debug, Default)]
pub(crate) struct Row {
    narrow: [Packed; MAX_SEATS],
    /// The seats after the last of these have their hands off.
    wide: Vec<Packed>,
    /// By seat. Only a prediction has several parcels for one.
    pub commands: Vec<(WideSeat, Parcel)>,
}

pub(crate) const EMPTY_ROW: Row = Row {
    narrow: [HANDS_OFF; MAX_SEATS],
    wide: Vec::new(),
    commands: Vec::new(),
};

impl Row {
    pub fn parcel(&self, seat: WideSeat) -> Option<&Parcel> {
        Some(&self.commands.iter().find(|(owner, _)| *owner == seat)?.1)
    }

    /// Puts it after any that `seat` has.
    pub fn add_parcel(&mut self, seat: WideSeat, parcel: Parcel) {
        let place = self.commands.partition_point(|(other, _)| *other <= seat);
        self.commands.insert(place, (seat, parcel));
    }

    /// All that one seat does on this tick.
    pub fn of_seat(&self, seat: WideSeat) -> (Packed, Option<&Parcel>) {
        (self[seat], self.parcel(seat))
    }

    #[cold]
    fn widen(&mut self, len: usize) {
        self.wide
            .reserve_exact(MAX_WIDE_SEATS - MAX_SEATS - self.wide.len());
        self.wide.resize(len, HANDS_OFF);
    }
}

impl Index<WideSeat> for Row {
    type Output = Packed;

    #[inline]
    fn index(&self, seat: WideSeat) -> &Packed {
        match seat.index().checked_sub(MAX_SEATS) {
            None => &self.narrow[seat.index()],
            Some(index) => self.wide.get(index).unwrap_or(&HANDS_OFF),
        }
    }
}

impl IndexMut<WideSeat> for Row {
    #[inline]
    fn index_mut(&mut self, seat: WideSeat) -> &mut Packed {
        let Some(index) = seat.index().checked_sub(MAX_SEATS) else {
            return &mut self.narrow[seat.index()];
        };
        if index >= self.wide.len() {
            self.widen(index + 1);
        }
        &mut self.wide[index]
    }
}

impl PartialEq for Row {
    fn eq(&self, other: &Self) -> bool {
        let common = self.wide.len().min(other.wide.len());
        let mut rest = self.wide[common..].iter().chain(&other.wide[common..]);
        self.narrow == other.narrow
            && self.commands == other.commands
            && self.wide[..common] == other.wide[..common]
            && rest.all(|input| *input == HANDS_OFF)
    }
}

impl FromIterator<(WideSeat, Packed)> for Row {
    fn from_iter<I: IntoIterator<Item = (WideSeat, Packed)>>(inputs: I) -> Self {
        let mut row = EMPTY_ROW;
        (inputs.into_iter()).for_each(|(seat, input)| row[seat] = input);
        row
    }
}
