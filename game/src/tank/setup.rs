//! Every number of the rules.

use alloc::vec::Vec;

use samestep_core::{Angle, Fx, List, Rect, State, Vec2};

use crate::time::{per_tick, ticks};
use crate::tunable::{Key, Setting, tunable};

/// A bot's route search takes time with the cube of this.
pub(super) const MAX_WALLS: usize = 16;

tunable! {
    /// The map and the tuning of a match. Lengths are in units, and times in seconds.
    pub struct Setup {
        /// Length of the match, in seconds.
        pub seconds: u16 = "180", "1" to "3600";
        /// Width of the field.
        pub width: Fx = "12.8", "4" to "100";
        /// Height of the field.
        pub height: Fx = "7.2", "4" to "100";
        /// Radius of a tank.
        pub tank_radius: Fx = "0.5", "0.1" to "1";
        /// How fast a tank turns, in radians a second.
        pub turn_speed: Fx = "5", "0.5" to "30";
        /// Seconds until a destroyed tank returns.
        pub respawn: Fx = "3", "0.1" to "60";
        /// Radius of a shell.
        pub shell_radius: Fx = "0.125", "0.01" to "1";
        /// Speed of a shell from a standing tank, in units a second.
        pub shell_speed: Fx = "3", "0.5" to "1000";
        /// Seconds that a shell flies.
        pub shell_life: Fx = "1", "0.05" to "5";
        /// Speed of the medium tank, in units a second.
        pub medium_speed: Fx = "1.5", "0.1" to "60";
        /// Hits that destroy the medium tank.
        pub medium_armour: u8 = "3", "1" to "100";
        /// Seconds between the medium tank's shots.
        pub medium_reload: Fx = "0.3", "0.05" to "10";
        /// Speed of the light tank, in units a second.
        pub light_speed: Fx = "2", "0.1" to "60";
        /// Hits that destroy the light tank.
        pub light_armour: u8 = "2", "1" to "100";
        /// Seconds between the light tank's shots.
        pub light_reload: Fx = "0.2", "0.05" to "10";
        /// Speed of the heavy tank, in units a second.
        pub heavy_speed: Fx = "1.1", "0.1" to "60";
        /// Hits that destroy the heavy tank.
        pub heavy_armour: u8 = "5", "1" to "100";
        /// Seconds between the heavy tank's shots.
        pub heavy_reload: Fx = "0.45", "0.05" to "10";
        /// Up to 16 boxes as x0,y0,x1,y1 with / between them, or none.
        pub walls: List<Rect, MAX_WALLS> =
            "2.4,1.4,2.8,4/5,3.2,5.4,5.8/7.4,1.4,7.8,4/10,3.2,10.4,5.8", "0" to "100";
    }
}

/// A kind of tank. The variants are in the order of [`Game::PICKS`](samestep_core::Game::PICKS).
#[derive(State, Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum Model {
    /// The all-rounder.
    Medium,
    /// Fast and quick to reload, but thinly armoured.
    Light,
    /// Slow in every way, and hard to destroy.
    Heavy,
}

impl Model {
    pub(super) fn from_pick(pick: u8) -> Self {
        match pick {
            1 => Self::Light,
            2 => Self::Heavy,
            _ => Self::Medium,
        }
    }
}

impl Setup {
    /// Returns the field, which starts at the origin.
    pub fn field(&self) -> Rect {
        Rect::new(Vec2::ZERO, Vec2::new(self.width, self.height))
    }

    /// Returns how many hits destroy a new tank of this model.
    pub fn armour(&self, model: Model) -> u8 {
        match model {
            Model::Medium => self.medium_armour,
            Model::Light => self.light_armour,
            Model::Heavy => self.heavy_armour,
        }
    }

    /// Returns the distance that this model drives in a tick.
    pub(super) fn stride(&self, model: Model) -> Fx {
        per_tick(match model {
            Model::Medium => self.medium_speed,
            Model::Light => self.light_speed,
            Model::Heavy => self.heavy_speed,
        })
    }

    /// Returns the angle that a tank turns in a tick.
    pub(super) fn turn(&self) -> Angle {
        Angle::from_radians(per_tick(self.turn_speed))
    }

    pub(super) fn reload_ticks(&self, model: Model) -> u16 {
        ticks(match model {
            Model::Medium => self.medium_reload,
            Model::Light => self.light_reload,
            Model::Heavy => self.heavy_reload,
        })
    }
}

impl Setting for List<Rect, MAX_WALLS> {
    const FORM: &'static str =
        "none, or up to 16 boxes x0,y0,x1,y1 with / between them, x0 < x1, y0 < y1 and each number";

    fn parse(text: &str) -> Option<Self> {
        if text == "none" {
            return Some(Self::new());
        }
        let wall = |text: &str| {
            let numbers: Option<Vec<_>> = text.split(',').map(|n| Fx::parse(n.trim())).collect();
            let [x0, y0, x1, y1] = numbers?.try_into().ok()?;
            Some(Rect::new(Vec2::new(x0, y0), Vec2::new(x1, y1)))
        };
        let walls: Option<Vec<_>> = text.split('/').map(wall).collect();
        walls?.try_into().ok()
    }

    fn is_allowed_by(&self, key: &Key) -> bool {
        self.iter().all(|Rect { min, max }| {
            let numbers = [min.x, min.y, max.x, max.y];
            min.x < max.x && min.y < max.y && numbers.iter().all(|n| n.is_allowed_by(key))
        })
    }
}
