//! Sets and tables of seats. All seats are wide in here; a narrow game just leaves most empty.

use std::ops::{BitOr, Index, IndexMut, Sub};

use samestep_core::{DecodeError, Game, List, MAX_SEATS, MAX_WIDE_SEATS, State, WideSeat};

/// The seats that the rules of `G` can ask about.
pub(crate) const fn seat_count<G: Game>() -> usize {
    match G::SEATS as usize {
        ..MAX_SEATS => MAX_SEATS,
        count => count,
    }
}

/// A set of seats.
#[derive(State, Clone, Copy, Debug, Default, PartialEq, Eq)]
pub(crate) struct SeatSet([u8; MAX_WIDE_SEATS / 8]);

impl SeatSet {
    #[inline]
    pub fn from_bits(bits: u128) -> Self {
        Self(bits.to_le_bytes())
    }

    #[inline]
    pub fn bits(self) -> u128 {
        u128::from_le_bytes(self.0)
    }

    #[inline]
    pub fn only(seat: WideSeat) -> Self {
        Self::from_bits(1 << seat.number())
    }

    #[inline]
    pub fn contains(self, seat: WideSeat) -> bool {
        self.bits() >> seat.number() & 1 == 1
    }

    /// How many seats come before `seat`, if it is in the set.
    pub fn place_of(self, seat: WideSeat) -> Option<usize> {
        (self.contains(seat))
            .then(|| Self::from_bits(self.bits() & (Self::only(seat).bits() - 1)).len())
    }

    #[inline]
    pub fn is_empty(self) -> bool {
        self.bits() == 0
    }

    #[inline]
    pub fn len(self) -> usize {
        self.bits().count_ones() as usize
    }

    #[inline]
    pub fn iter(self) -> impl Iterator<Item = WideSeat> {
        let (mut left, mut later, mut base) = (self.bits() as u64, (self.bits() >> 64) as u64, 0);
        std::iter::from_fn(move || {
            if left == 0 {
                (left, base) = (std::mem::take(&mut later), 64);
            }
            let seat = WideSeat::new(base + left.trailing_zeros() as u8)?;
            left &= left - 1;
            Some(seat)
        })
    }

    /// A count of bytes, and only as many as hold a seat.
    pub fn write_short(self, out: &mut Vec<u8>) {
        let count = (u128::BITS - self.bits().leading_zeros()).div_ceil(8);
        out.push(count as u8);
        out.extend_from_slice(&self.0[..count as usize]);
    }

    pub fn read_short(input: &mut &[u8]) -> Result<Self, DecodeError> {
        let (mut all, count) = ([0; size_of::<Self>()], usize::from(u8::decode(input)?));
        let (slots, bytes) =
            (all.get_mut(..count).zip(input.split_off(..count))).ok_or(DecodeError::Invalid)?;
        slots.copy_from_slice(bytes);
        Ok(Self(all))
    }
}

impl FromIterator<WideSeat> for SeatSet {
    fn from_iter<I: IntoIterator<Item = WideSeat>>(seats: I) -> Self {
        (seats.into_iter()).fold(Self::default(), |all, seat| all | Self::only(seat))
    }
}

impl BitOr for SeatSet {
    type Output = Self;

    fn bitor(self, other: Self) -> Self {
        Self::from_bits(self.bits() | other.bits())
    }
}

impl Sub for SeatSet {
    type Output = Self;

    fn sub(self, other: Self) -> Self {
        Self::from_bits(self.bits() & !other.bits())
    }
}

/// A value or none for each seat. It is as long as the highest seat that was written.
#[derive(State, Clone, Debug)]
pub(crate) struct SeatMap<T>(List<Option<T>, MAX_WIDE_SEATS>);

impl<T> SeatMap<T> {
    /// The seats that have a value.
    pub fn iter(&self) -> impl Iterator<Item = (WideSeat, &T)> + Clone {
        (WideSeat::all().zip(&self.0)).filter_map(|(seat, slot)| Some((seat, slot.as_ref()?)))
    }

    pub fn values_mut(&mut self) -> impl Iterator<Item = &mut T> {
        self.0.iter_mut().flatten()
    }

    pub fn retain(&mut self, mut keep: impl FnMut(WideSeat, &T) -> bool) {
        for (seat, slot) in WideSeat::all().zip(&mut self.0) {
            slot.take_if(|value| !keep(seat, value));
        }
    }
}

impl<T> Default for SeatMap<T> {
    fn default() -> Self {
        Self(List::new())
    }
}

impl<T: PartialEq> PartialEq for SeatMap<T> {
    fn eq(&self, other: &Self) -> bool {
        self.iter().eq(other.iter())
    }
}

impl<T: Eq> Eq for SeatMap<T> {}

impl<T> Index<WideSeat> for SeatMap<T> {
    type Output = Option<T>;

    fn index(&self, seat: WideSeat) -> &Option<T> {
        self.0.get(seat.index()).unwrap_or(&None)
    }
}

impl<T> IndexMut<WideSeat> for SeatMap<T> {
    fn index_mut(&mut self, seat: WideSeat) -> &mut Option<T> {
        if seat.index() >= self.0.len() {
            // Pushing would make room for 128 at once.
            let slots = std::mem::take(&mut self.0)
                .into_iter()
                .chain(std::iter::repeat_with(|| None));
            self.0 = slots
                .take((seat.index() + 1).next_multiple_of(MAX_SEATS))
                .collect();
        }
        &mut self.0[seat.index()]
    }
}

impl<T> FromIterator<(WideSeat, T)> for SeatMap<T> {
    fn from_iter<I: IntoIterator<Item = (WideSeat, T)>>(values: I) -> Self {
        let mut map = Self::default();
        (values.into_iter()).for_each(|(seat, value)| map[seat] = Some(value));
        map
    }
}

/// The first eight seats, as the released formats and fields hold them.
impl<T> From<[Option<T>; MAX_SEATS]> for SeatMap<T> {
    fn from(slots: [Option<T>; MAX_SEATS]) -> Self {
        Self(slots.into_iter().collect())
    }
}

impl<T: Clone> SeatMap<T> {
    pub fn narrow(&self) -> [Option<T>; MAX_SEATS] {
        std::array::from_fn(|index| self.0.get(index)?.clone())
    }
}
