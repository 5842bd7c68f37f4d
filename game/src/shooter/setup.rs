//! Every number of the rules.

use samestep_core::{Fx, Rect, Vec2};

use crate::tunable::tunable;

tunable! {
    /// The tuning of a game. Speeds are in units a tick, and times in seconds.
    pub struct Setup {
        /// Width of the field.
        pub width: Fx = "500", "200" to "2000";
        /// Height of the field.
        pub height: Fx = "600", "300" to "1200";
        /// Radius of a ship.
        pub ship_radius: Fx = "20", "5" to "50";
        /// Speed of a ship, in units a tick.
        pub ship_speed: Fx = "5", "1" to "50";
        /// Health of a new ship, and the most that it can have.
        pub health: u8 = "100", "1" to "250";
        /// Lives of each player.
        pub lives: u8 = "3", "1" to "99";
        /// Seconds that a ship vanishes for when it loses a life.
        pub respawn: Fx = "1", "0.1" to "10";
        /// Seconds between a ship's shots.
        pub reload: Fx = "0.4", "0.1" to "5";
        /// Radius of a shot.
        pub shot_radius: Fx = "4", "1" to "20";
        /// Speed of a shot, in units a tick.
        pub shot_speed: Fx = "10", "4" to "100";
        /// Rocks on the field.
        pub rocks: u8 = "8", "1" to "64";
        /// Radius of the smallest rock.
        pub rock_min_radius: Fx = "10", "2" to "100";
        /// Radius of the largest rock.
        pub rock_max_radius: Fx = "40", "2" to "100";
        /// Downward speed of the slowest rock, in units a tick.
        pub rock_min_fall: Fx = "2", "0.5" to "50";
        /// Downward speed of the fastest rock, in units a tick.
        pub rock_max_fall: Fx = "9", "0.5" to "50";
        /// Highest sideways speed of a rock, in units a tick.
        pub rock_drift: Fx = "3", "0" to "20";
        /// Health that a rock costs a ship.
        pub rock_damage: u8 = "50", "1" to "250";
        /// Percentage of shot rocks that drop a power-up.
        pub drop_percent: u8 = "50", "0" to "100";
        /// Radius of a power-up.
        pub power_radius: Fx = "12", "2" to "50";
        /// Downward speed of a power-up, in units a tick.
        pub power_fall: Fx = "3", "1" to "50";
        /// Health that a shield gives back.
        pub shield_heal: u8 = "20", "0" to "250";
        /// Seconds until a gun level wears off.
        pub gun_wear: Fx = "5", "0.1" to "60";
    }
}

impl Setup {
    /// Returns the field, which starts at the origin.
    pub fn field(&self) -> Rect {
        Rect::new(Vec2::ZERO, Vec2::new(self.width, self.height))
    }

    /// Returns the place on the ships' line along the bottom that is nearest to `x`.
    pub(super) fn berth(&self, x: Fx) -> Vec2 {
        (self.field().expanded(-self.ship_radius)).clamp(Vec2::new(x, self.height))
    }
}
