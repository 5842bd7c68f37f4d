//! Groups of numbers that a setup holds many of. Each is set as a list with commas between.

use samestep_core::settings::{Key, Setting};
use samestep_core::{Angle, Fx, State};

/// Declares a struct whose key has a list as its lowest and highest value, one bound a field.
macro_rules! record {
    (
        $(#[$attribute:meta])*
        $record:ident {$($(#[$meaning:meta])* $field:ident: $type:ty,)+}
    ) => {
        $(#[$attribute])*
        #[derive(State, Clone, Copy, Debug, PartialEq, Eq)]
        #[non_exhaustive]
        pub struct $record {$($(#[$meaning])* pub $field: $type,)+}

        impl Setting for $record {
            const FORM: &'static str = concat!("a list of", $(" ", stringify!($field), ",",)+ " each");

            fn parse(text: &str) -> Option<Self> {
                let mut parts = text.split(',');
                let record = Self {$($field: <$type as Setting>::parse(parts.next()?.trim())?,)+};
                parts.next().is_none().then_some(record)
            }

            fn is_allowed(value: &Self, key: &Key) -> bool {
                let (Some(min), Some(max)) = (Self::parse(key.min), Self::parse(key.max)) else {
                    return false;
                };
                $((min.$field..=max.$field).contains(&value.$field))&&+
            }
        }
    };
}

record! {
    /// How one kind of bullet flies and hurts.
    Flight {
        /// Units a second.
        speed: Fx,
        /// The radius that hits.
        radius: Fx,
        /// The health that a hit takes. A bullet that does no damage passes through everything.
        damage: u16,
        /// How long it flies before it fades or bursts.
        seconds: Fx,
    }
}

record! {
    /// A special weapon, or the attack of a monster.
    Gun {
        /// The volleys in one item, or those that a monster fires before it rests.
        ammo: u16,
        /// Seconds between volleys.
        reload: Fx,
        /// The bullets or turrets in a volley.
        count: u8,
        /// Degrees from one side of a volley to the other.
        spread: u16,
    }
}

record! {
    /// How one kind of bullet follows its prey.
    Homing {
        /// Degrees a second.
        turn: u16,
        /// How near the prey must be.
        range: Fx,
        /// How long it can follow in all. After that it flies straight.
        seconds: Fx,
    }
}

record! {
    /// How one kind of [`Turret`](super::Turret) fires.
    Barrage {
        /// How long the turret stays.
        seconds: Fx,
        /// Seconds between volleys.
        reload: Fx,
        /// The bullets in a volley, which are spaced evenly all around.
        count: u8,
        /// Degrees that it turns after each volley.
        spin: u16,
    }
}

record! {
    /// One kind of monster, apart from its attack.
    Species {
        /// How often it appears, compared with the other kinds.
        weight: u8,
        /// The damage that kills it.
        health: u16,
        /// The radius in which it can be hit.
        radius: Fx,
        /// Units a second.
        speed: Fx,
        /// What killing it scores, on top of the damage.
        points: u16,
    }
}

impl Gun {
    /// The directions of a volley that is spaced evenly about `aim`.
    pub(super) fn fan(self, aim: Angle) -> impl Iterator<Item = Angle> {
        let gaps = i32::from(self.count) - 1;
        // Counting from the middle makes the rounding the same on both sides.
        (0..=gaps).map(move |n| aim + self.part_of_spread(2 * n - gaps, 2 * gaps.max(1)))
    }

    pub(super) fn part_of_spread(self, numerator: i32, denominator: i32) -> Angle {
        let steps = (i32::from(self.spread) << 16) / 360;
        Angle::from_bits((steps * numerator / denominator) as u16)
    }
}

/// `count` directions that are spaced evenly all around, starting at `first`.
pub(super) fn ring(first: Angle, count: u8) -> impl Iterator<Item = Angle> {
    let count = u32::from(count);
    (0..count).map(move |n| first + Angle::from_bits(((n << 16) / count) as u16))
}
