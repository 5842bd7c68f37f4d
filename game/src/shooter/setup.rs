//! Every number of the rules.

use samestep_core::settings::Tunable;
use samestep_core::{Fx, Rect, SetupError, State, Vec2};

/// The tuning of a game. Speeds are in units a tick, and times in seconds.
#[derive(State, Tunable, Clone, Debug, PartialEq, Eq)]
#[tunable(check = Self::check_rocks)]
#[non_exhaustive]
pub struct Setup {
    /// Width of the field.
    #[tunable(default = 500, min = 200, max = 2000)]
    pub width: Fx,
    /// Height of the field.
    #[tunable(default = 600, min = 300, max = 1200)]
    pub height: Fx,
    /// Radius of a ship.
    #[tunable(default = 20, min = 5, max = 50)]
    pub ship_radius: Fx,
    /// Speed of a ship, in units a tick.
    #[tunable(default = 5, min = 1, max = 50)]
    pub ship_speed: Fx,
    /// Health of a new ship, and the most that it can have.
    #[tunable(default = 100, min = 1, max = 250)]
    pub health: u8,
    /// Lives of each player.
    #[tunable(default = 3, min = 1, max = 99)]
    pub lives: u8,
    /// Seconds that a ship vanishes for when it loses a life.
    #[tunable(default = 1, min = 0.1, max = 10)]
    pub respawn: Fx,
    /// Seconds between a ship's shots.
    #[tunable(default = 0.4, min = 0.1, max = 5)]
    pub reload: Fx,
    /// Radius of a shot.
    #[tunable(default = 4, min = 1, max = 20)]
    pub shot_radius: Fx,
    /// Speed of a shot, in units a tick.
    #[tunable(default = 10, min = 4, max = 100)]
    pub shot_speed: Fx,
    /// Rocks on the field.
    #[tunable(default = 8, min = 1, max = 64)]
    pub rocks: u8,
    /// Radius of the smallest rock.
    #[tunable(default = 10, min = 2, max = 100)]
    pub rock_min_radius: Fx,
    /// Radius of the largest rock.
    #[tunable(default = 40, min = 2, max = 100)]
    pub rock_max_radius: Fx,
    /// Downward speed of the slowest rock, in units a tick.
    #[tunable(default = 2, min = 0.5, max = 50)]
    pub rock_min_fall: Fx,
    /// Downward speed of the fastest rock, in units a tick.
    #[tunable(default = 9, min = 0.5, max = 50)]
    pub rock_max_fall: Fx,
    /// Highest sideways speed of a rock, in units a tick.
    #[tunable(default = 3, min = 0, max = 20)]
    pub rock_drift: Fx,
    /// Health that a rock costs a ship.
    #[tunable(default = 50, min = 1, max = 250)]
    pub rock_damage: u8,
    /// Percentage of shot rocks that drop a power-up.
    #[tunable(default = 50, min = 0, max = 100)]
    pub drop_percent: u8,
    /// Radius of a power-up.
    #[tunable(default = 12, min = 2, max = 50)]
    pub power_radius: Fx,
    /// Downward speed of a power-up, in units a tick.
    #[tunable(default = 3, min = 1, max = 50)]
    pub power_fall: Fx,
    /// Health that a shield gives back.
    #[tunable(default = 20, min = 0, max = 250)]
    pub shield_heal: u8,
    /// Seconds until a gun level wears off.
    #[tunable(default = 5, min = 0.1, max = 60)]
    pub gun_wear: Fx,
}

impl Setup {
    /// The rules play with a least value above the greatest, so recordings of that still open.
    fn check_rocks(&self) -> Result<(), SetupError> {
        if self.rock_min_radius > self.rock_max_radius {
            Err(SetupError::new(
                "rock_min_radius must not be above rock_max_radius",
            ))
        } else if self.rock_min_fall > self.rock_max_fall {
            Err(SetupError::new(
                "rock_min_fall must not be above rock_max_fall",
            ))
        } else {
            Ok(())
        }
    }

    /// Returns the field, which starts at the origin.
    pub fn field(&self) -> Rect {
        Rect::new(Vec2::ZERO, Vec2::new(self.width, self.height))
    }

    /// Returns the place on the ships' line along the bottom that is nearest to `x`.
    pub(super) fn berth(&self, x: Fx) -> Vec2 {
        (self.field().expanded(-self.ship_radius)).clamp(Vec2::new(x, self.height))
    }
}
