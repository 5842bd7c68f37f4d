//! Every number of the rules.

use alloc::vec::Vec;

use samestep_core::settings::{Key, Setting, Tunable};
use samestep_core::{Angle, Fx, List, Rect, State, Vec2};

use crate::time::{per_tick, ticks};

/// A bot's route search takes time with the cube of this.
pub(super) const MAX_WALLS: usize = 16;

/// The map and the tuning of a match. Lengths are in units, and times in seconds.
#[derive(State, Tunable, Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct Setup {
    /// Length of the match, in seconds.
    #[tunable(default = 180, min = 1, max = 3600)]
    pub seconds: u16,
    /// Width of the field.
    #[tunable(default = 12.8, min = 4, max = 100)]
    pub width: Fx,
    /// Height of the field.
    #[tunable(default = 7.2, min = 4, max = 100)]
    pub height: Fx,
    /// Radius of a tank.
    #[tunable(default = 0.5, min = 0.1, max = 1)]
    pub tank_radius: Fx,
    /// How fast a tank turns, in radians a second.
    #[tunable(default = 5, min = 0.5, max = 30)]
    pub turn_speed: Fx,
    /// Seconds until a destroyed tank returns.
    #[tunable(default = 3, min = 0.1, max = 60)]
    pub respawn: Fx,
    /// Radius of a shell.
    #[tunable(default = 0.125, min = 0.01, max = 1)]
    pub shell_radius: Fx,
    /// Speed of a shell from a standing tank, in units a second.
    #[tunable(default = 3, min = 0.5, max = 1000)]
    pub shell_speed: Fx,
    /// Seconds that a shell flies.
    #[tunable(default = 1, min = 0.05, max = 5)]
    pub shell_life: Fx,
    /// Speed of the medium tank, in units a second.
    #[tunable(default = 1.5, min = 0.1, max = 60)]
    pub medium_speed: Fx,
    /// Hits that destroy the medium tank.
    #[tunable(default = 3, min = 1, max = 100)]
    pub medium_armour: u8,
    /// Seconds between the medium tank's shots.
    #[tunable(default = 0.3, min = 0.05, max = 10)]
    pub medium_reload: Fx,
    /// Speed of the light tank, in units a second.
    #[tunable(default = 2, min = 0.1, max = 60)]
    pub light_speed: Fx,
    /// Hits that destroy the light tank.
    #[tunable(default = 2, min = 1, max = 100)]
    pub light_armour: u8,
    /// Seconds between the light tank's shots.
    #[tunable(default = 0.2, min = 0.05, max = 10)]
    pub light_reload: Fx,
    /// Speed of the heavy tank, in units a second.
    #[tunable(default = 1.1, min = 0.1, max = 60)]
    pub heavy_speed: Fx,
    /// Hits that destroy the heavy tank.
    #[tunable(default = 5, min = 1, max = 100)]
    pub heavy_armour: u8,
    /// Seconds between the heavy tank's shots.
    #[tunable(default = 0.45, min = 0.05, max = 10)]
    pub heavy_reload: Fx,
    /// Up to 16 boxes as x0,y0,x1,y1 with / between them, or none.
    #[tunable(default = "2.4,1.4,2.8,4/5,3.2,5.4,5.8/7.4,1.4,7.8,4/10,3.2,10.4,5.8", min = 0, max = 100, with = Walls)]
    pub walls: List<Rect, MAX_WALLS>,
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

struct Walls;

impl Setting<List<Rect, MAX_WALLS>> for Walls {
    const FORM: &'static str =
        "none, or up to 16 boxes x0,y0,x1,y1 with / between them, x0 < x1, y0 < y1 and each number";

    fn parse(text: &str) -> Option<List<Rect, MAX_WALLS>> {
        if text == "none" {
            return Some(List::new());
        }
        let wall = |text: &str| {
            let numbers: Option<Vec<_>> = text.split(',').map(|n| n.trim().parse().ok()).collect();
            let [x0, y0, x1, y1] = numbers?.try_into().ok()?;
            Some(Rect::new(Vec2::new(x0, y0), Vec2::new(x1, y1)))
        };
        let walls: Option<Vec<_>> = text.split('/').map(wall).collect();
        walls?.try_into().ok()
    }

    fn is_allowed(walls: &List<Rect, MAX_WALLS>, key: &Key) -> bool {
        walls.iter().all(|Rect { min, max }| {
            let numbers = [min.x, min.y, max.x, max.y];
            min.x < max.x && min.y < max.y && numbers.iter().all(|n| Fx::is_allowed(n, key))
        })
    }
}
