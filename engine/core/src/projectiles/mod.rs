//! Many small things that fly in straight lines.

mod advance;
mod kernel;
#[cfg(test)]
mod tests;

use alloc::vec::Vec;
use core::fmt;

use crate::state::length;
use crate::{DecodeError, Full, Fx, Schema, State, Value, Vec2};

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
pub enum Fate {
    /// It flies on, unless it has expired or left the field.
    Keep,
    /// It is removed.
    Remove,
}

/// Up to `N` projectiles, stored as columns so that they move, copy and encode at vector speed.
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
#[derive(Clone, PartialEq, Eq)]
pub struct Projectiles<T, const N: usize> {
    // All six are equally long. The first four hold the bits of an `Fx`.
    x: Vec<i32>,
    y: Vec<i32>,
    vx: Vec<i32>,
    vy: Vec<i32>,
    ticks_left: Vec<u16>,
    data: Vec<T>,
}

/// Runs a statement on each column in turn, and optionally on the same column of a second store.
macro_rules! each_column {
    ($store:ident.$column:ident $(and $other:ident.$theirs:ident)? => $action:expr) => {
        each_column!(@ x, $store.$column $(and $other.$theirs)? => $action);
        each_column!(@ y, $store.$column $(and $other.$theirs)? => $action);
        each_column!(@ vx, $store.$column $(and $other.$theirs)? => $action);
        each_column!(@ vy, $store.$column $(and $other.$theirs)? => $action);
        each_column!(@ ticks_left, $store.$column $(and $other.$theirs)? => $action);
        each_column!(@ data, $store.$column $(and $other.$theirs)? => $action);
    };
    (@ $field:ident, $store:ident.$column:ident $(and $other:ident.$theirs:ident)? => $action:expr) => {
        let $column = &mut $store.$field;
        $(let $theirs = &$other.$field;)?
        $action;
    };
}

impl<T: State + Copy, const N: usize> Projectiles<T, N> {
    /// Returns an empty store, which allocates as it fills.
    pub const fn new() -> Self {
        Self {
            x: Vec::new(),
            y: Vec::new(),
            vx: Vec::new(),
            vy: Vec::new(),
            ticks_left: Vec::new(),
            data: Vec::new(),
        }
    }

    /// Returns the number of projectiles.
    pub fn len(&self) -> usize {
        self.x.len()
    }

    /// Returns whether there are none.
    pub fn is_empty(&self) -> bool {
        self.x.is_empty()
    }

    /// Adds a projectile at the end, or drops it if there are `N` already.
    pub fn spawn(&mut self, projectile: Projectile<T>) -> Result<(), Full> {
        if self.len() == N {
            return Err(Full);
        }
        self.x.push(projectile.position.x.to_bits());
        self.y.push(projectile.position.y.to_bits());
        self.vx.push(projectile.velocity.x.to_bits());
        self.vy.push(projectile.velocity.y.to_bits());
        self.ticks_left.push(projectile.ticks_left);
        self.data.push(projectile.data);
        Ok(())
    }

    /// Returns a copy of each projectile, in order.
    pub fn iter(&self) -> impl ExactSizeIterator<Item = Projectile<T>> {
        (0..self.len()).map(|index| self.get(index))
    }

    /// Keeps the projectiles that `keep` accepts, in order.
    pub fn retain(&mut self, mut keep: impl FnMut(&Projectile<T>) -> bool) {
        self.retain_mut(|projectile| keep(projectile));
    }

    /// Like [`retain`](Self::retain), but `keep` may change them, for example to steer them.
    pub fn retain_mut(&mut self, mut keep: impl FnMut(&mut Projectile<T>) -> bool) {
        let mut kept = 0;
        for index in 0..self.len() {
            let mut projectile = self.get(index);
            if keep(&mut projectile) {
                self.set(kept, projectile);
                kept += 1;
            }
        }
        each_column!(self.column => column.truncate(kept));
    }

    /// Removes every projectile.
    pub fn clear(&mut self) {
        each_column!(self.column => column.clear());
    }

    #[inline]
    fn get(&self, index: usize) -> Projectile<T> {
        let vector =
            |x: &[i32], y: &[i32]| Vec2::new(Fx::from_bits(x[index]), Fx::from_bits(y[index]));
        Projectile {
            position: vector(&self.x, &self.y),
            velocity: vector(&self.vx, &self.vy),
            ticks_left: self.ticks_left[index],
            data: self.data[index],
        }
    }

    #[inline]
    fn set(&mut self, index: usize, projectile: Projectile<T>) {
        self.x[index] = projectile.position.x.to_bits();
        self.y[index] = projectile.position.y.to_bits();
        self.vx[index] = projectile.velocity.x.to_bits();
        self.vy[index] = projectile.velocity.y.to_bits();
        self.ticks_left[index] = projectile.ticks_left;
        self.data[index] = projectile.data;
    }

    #[inline]
    fn swap_remove(&mut self, index: usize) {
        each_column!(self.column => column.swap_remove(index));
    }
}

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
        each_column!(self.ours and source.theirs => {
            ours.clear();
            ours.extend_from_slice(theirs);
        });
    }

    fn encode(&self, out: &mut Vec<u8>) {
        out.reserve(
            length::width(N) + self.len() * Projectile::<()>::MAX_BYTES + size_of_val(&*self.data),
        );
        length::encode::<N>(self.len(), out);
        for column in [&self.x, &self.y, &self.vx, &self.vy] {
            i32::encode_slice(column, out);
        }
        u16::encode_slice(&self.ticks_left, out);
        T::encode_slice(&self.data, out);
    }

    fn decode(input: &mut &[u8]) -> Result<Self, DecodeError> {
        let len = length::decode::<N>(input)?;
        let mut store = Self::new();
        each_column!(store.column => *column = State::decode_slice(input, len)?);
        Ok(store)
    }

    fn describe(schema: &mut Schema) {
        T::describe(schema.name("projectiles").bound(N));
    }

    fn inspect(&self) -> Value {
        Value::List(self.iter().map(|projectile| projectile.inspect()).collect())
    }
}
