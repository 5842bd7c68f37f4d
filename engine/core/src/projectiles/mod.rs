//! Many small things that fly in straight lines.

mod advance;
mod block;
mod changes;
mod encoding;
mod flights;
mod kernel;
mod speed;
#[cfg(test)]
mod tests;
mod zones;

use alloc::vec::Vec;
use core::fmt;

use crate::room::room_for;
use crate::state::Layout;
use crate::state::length;
use crate::{Checksummer, DecodeError, Full, Schema, State, Value, Vec2};
use block::Flight;
use flights::Flights;

/// A store up to this size takes all its memory at once.
const BYTES_AT_ONCE: usize = 64 << 10;

/// One element of [`Projectiles`].
#[derive(State, Clone, Copy, Debug, PartialEq, Eq)]
pub struct Projectile<T> {
    /// Where it is.
    pub position: Vec2,
    /// How far it moves in one tick.
    pub velocity: Vec2,
    /// How many more moves it makes. A projectile with 0 makes one, like one with 1.
    pub ticks_left: u16,
    /// What the game keeps with it, such as its owner and kind.
    pub data: T,
}

/// What becomes of a projectile that came near a zone.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum Fate {
    /// It flies on, unless it has expired or left the field.
    Keep,
    /// It is removed.
    Remove,
}

/// Up to `N` projectiles, tested at vector speed. One that flies straight is never written, and
/// copies of a large store share those. [`retain`](Self::retain) and its like write them all.
///
/// Each takes 18 bytes and its `T`. Their order is the same on every peer, but
/// [`advance`](Self::advance) changes it: put an id in `T` to follow one from tick to tick.
///
/// ```
/// use samestep_core::{Circle, Fate, Fx, Projectile, Projectiles, Rect, Vec2};
///
/// let at = |x, y| Vec2::new(Fx::from_int(x), Fx::from_int(y));
/// let field = Rect::new(at(0, 0), at(100, 100));
/// let target = Circle::new(at(50, 50), Fx::ONE);
///
/// let mut shots = Projectiles::<(), 1000>::new();
/// shots.spawn(Projectile { position: at(10, 50), velocity: at(80, 0), ticks_left: 9, data: () })?;
/// shots.advance(field, &[target.bounds()], |shot, _zones| {
///     let start = Circle::new(shot.position - shot.velocity, Fx::ZERO);
///     match start.sweep(shot.velocity, target) {
///         Some(_) => Fate::Remove,
///         None => Fate::Keep,
///     }
/// });
/// assert!(shots.is_empty());
/// # Ok::<(), samestep_core::Full>(())
/// ```
pub struct Projectiles<T, const N: usize> {
    flights: Flights,
    /// Its length is that of the store.
    data: Vec<T>,
    room: usize,
}

impl<T, const N: usize> Projectiles<T, N> {
    const EMPTY: Self = Self {
        flights: Flights::new(),
        data: Vec::new(),
        room: 0,
    };

    #[cold]
    fn grow(&mut self, len: usize) {
        self.room = room_for(len, N, size_of::<Projectile<T>>(), BYTES_AT_ONCE);
        self.data.reserve_exact(self.room - self.data.len());
        self.flights.reserve(self.room);
    }
}

impl<T: State + Copy, const N: usize> Projectiles<T, N> {
    /// Returns an empty store. It takes up to about 64 KiB on first use, and doubles from there.
    pub const fn new() -> Self {
        Self::EMPTY
    }

    /// Returns the number of projectiles.
    pub fn len(&self) -> usize {
        self.data.len()
    }

    /// Returns whether there are none.
    pub fn is_empty(&self) -> bool {
        self.data.is_empty()
    }

    /// Adds a projectile at the end, or drops it if there are `N` already.
    #[inline]
    pub fn spawn(&mut self, projectile: Projectile<T>) -> Result<(), Full> {
        let len = self.len();
        if len == N {
            return Err(Full);
        }
        if len == self.room {
            self.grow(len + 1);
        }
        self.flights.set(len, Flight::of(&projectile), len + 1);
        self.data.push(projectile.data);
        Ok(())
    }

    /// Returns a copy of each projectile, in order.
    pub fn iter(&self) -> impl ExactSizeIterator<Item = Projectile<T>> {
        (self.data.iter().enumerate()).map(|(index, &data)| self.flights.get(index).with(data))
    }

    /// Keeps the projectiles that `keep` accepts, in order.
    pub fn retain(&mut self, mut keep: impl FnMut(&Projectile<T>) -> bool) {
        self.retain_mut(|projectile| keep(projectile));
    }

    /// Like [`retain`](Self::retain), but `keep` may change them, for example to steer them.
    pub fn retain_mut(&mut self, mut keep: impl FnMut(&mut Projectile<T>) -> bool) {
        let data = &mut self.data[..];
        let kept = self.flights.retain(data.len(), |index, place, flight| {
            let mut projectile = flight.with(data[index]);
            keep(&mut projectile).then(|| {
                data[place] = projectile.data;
                Flight::of(&projectile)
            })
        });
        self.data.truncate(kept);
    }

    /// Removes every projectile.
    pub fn clear(&mut self) {
        self.data.clear();
        self.flights.clear();
    }
}

impl<T: Clone, const N: usize> Clone for Projectiles<T, N> {
    fn clone(&self) -> Self {
        let mut copy = Self::EMPTY;
        copy.grow(self.data.len());
        copy.clone_from(self);
        copy
    }

    fn clone_from(&mut self, source: &Self) {
        self.data.clear();
        if source.data.len() > self.room {
            self.grow(source.data.len());
        }
        self.flights.copy_from(&source.flights, source.data.len());
        self.data.extend_from_slice(&source.data);
    }
}

impl<T: PartialEq, const N: usize> PartialEq for Projectiles<T, N> {
    fn eq(&self, other: &Self) -> bool {
        self.data == other.data
            && (0..self.data.len()).all(|index| self.flights.get(index) == other.flights.get(index))
    }
}

impl<T: Eq, const N: usize> Eq for Projectiles<T, N> {}

impl<T: State + Copy, const N: usize> Default for Projectiles<T, N> {
    fn default() -> Self {
        Self::new()
    }
}

impl<T: State + Copy + fmt::Debug, const N: usize> fmt::Debug for Projectiles<T, N> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_list().entries(self.iter()).finish()
    }
}

#[diagnostic::do_not_recommend]
impl<T: State + Copy, const N: usize> State for Projectiles<T, N> {
    const MAX_BYTES: usize =
        length::width(N).saturating_add(Projectile::<T>::MAX_BYTES.saturating_mul(N));

    fn duplicate(&self) -> Self {
        self.clone()
    }

    fn copy_from(&mut self, source: &Self) {
        self.clone_from(source);
    }

    fn encode(&self, out: &mut Vec<u8>) {
        out.reserve(
            length::width(N) + self.len() * Projectile::<()>::MAX_BYTES + size_of_val(&*self.data),
        );
        length::encode::<N>(self.len(), out);
        self.flights.encode(self.len(), out);
        T::encode_slice(&self.data, out);
    }

    fn stream(&self, out: &mut Checksummer) {
        length::encode::<N>(self.len(), out.batch());
        self.flights.stream(self.len(), out);
        T::stream_slice(&self.data, out);
    }

    fn decode(input: &mut &[u8]) -> Result<Self, DecodeError> {
        let len = length::decode::<N>(input)?;
        Ok(Self {
            flights: Flights::decode(input, len)?,
            data: T::decode_slice(input, len)?,
            room: len,
        })
    }

    fn layout() -> Layout {
        Layout::list(N, Projectile::<()>::MAX_BYTES, T::layout())
    }

    fn describe(schema: &mut Schema) {
        T::describe(schema.name("projectiles").bound(N));
    }

    fn inspect(&self) -> Value {
        Value::List(self.iter().map(|projectile| projectile.inspect()).collect())
    }
}
