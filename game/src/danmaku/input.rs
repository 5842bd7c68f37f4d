//! A player's controls, in four bytes.

use samestep_core::{Fx, State, Vec2};

use super::Setup;

const LEFT: u8 = 1;
const RIGHT: u8 = 1 << 1;
const UP: u8 = 1 << 2;
const DOWN: u8 = 1 << 3;
const FIRE: u8 = 1 << 4;
const AIMS: u8 = 1 << 5;

/// Each axis of the cursor has 12 bits, which is finer than a unit in the largest arena.
const CURSOR_BITS: u32 = 12;
const CURSOR_MAX: i64 = (1 << CURSOR_BITS) - 1;

/// A player's controls. The default stands still, holds fire and leaves the aim as it was.
///
/// ```
/// use samestep_core::{Fx, Vec2};
/// use samestep_games::danmaku::{Input, Setup};
///
/// let mouse = Vec2::new(Fx::from_int(300), Fx::from_int(200));
/// let input = Input::default().moving(1, 0).aiming(&Setup::default(), mouse).firing(true);
/// assert_eq!(input.movement(), (1, 0));
/// ```
#[derive(State, Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct Input {
    keys: u8,
    /// x and then y, as fractions of the arena.
    cursor: [u8; 3],
}

impl Input {
    /// Returns this input, moving along each axis by the sign of `x` and of `y`.
    #[must_use]
    pub fn moving(self, x: i32, y: i32) -> Self {
        (self.with(LEFT, x < 0).with(RIGHT, x > 0))
            .with(UP, y < 0)
            .with(DOWN, y > 0)
    }

    /// Returns this input with the trigger held or let go.
    #[must_use]
    pub fn firing(self, fire: bool) -> Self {
        self.with(FIRE, fire)
    }

    /// Returns this input, aiming at the point of the arena that is nearest to `cursor`.
    #[must_use]
    pub fn aiming(self, setup: &Setup, cursor: Vec2) -> Self {
        let quantise = |part: Fx, size: Fx| {
            let size = i64::from(size.to_bits()).max(1);
            (i64::from(part.to_bits()).clamp(0, size) * CURSOR_MAX + size / 2) / size
        };
        let (x, y) = (
            quantise(cursor.x, setup.width),
            quantise(cursor.y, setup.height),
        );
        let [low, middle, high, ..] = (x | y << CURSOR_BITS).to_le_bytes();
        Self {
            cursor: [low, middle, high],
            ..self.with(AIMS, true)
        }
    }

    /// Returns −1, 0 or 1 for each axis.
    pub fn movement(self) -> (i32, i32) {
        let axis = |less, more| i32::from(self.has(more)) - i32::from(self.has(less));
        (axis(LEFT, RIGHT), axis(UP, DOWN))
    }

    /// Returns whether the trigger is held.
    pub fn fires(self) -> bool {
        self.has(FIRE)
    }

    /// Returns the point that this input aims at, if it aims.
    pub fn cursor(self, setup: &Setup) -> Option<Vec2> {
        let [low, middle, high] = self.cursor;
        let both = i64::from(u32::from_le_bytes([low, middle, high, 0]));
        let scale = |part: i64, size: Fx| {
            Fx::from_bits((part * i64::from(size.to_bits()) / CURSOR_MAX) as i32)
        };
        self.has(AIMS).then(|| {
            Vec2::new(
                scale(both & CURSOR_MAX, setup.width),
                scale(both >> CURSOR_BITS, setup.height),
            )
        })
    }

    fn has(self, key: u8) -> bool {
        self.keys & key != 0
    }

    fn with(mut self, key: u8, held: bool) -> Self {
        self.keys = if held {
            self.keys | key
        } else {
            self.keys & !key
        };
        self
    }
}
