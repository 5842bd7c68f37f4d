//! The game that every variant of the rollback benchmark plays.
//!
//! Eight players move by their inputs. Each bullet takes 20 bytes, moves, ages, and is tested
//! against every player but its owner. One that hits, expires or leaves the field is replaced.

/// The ticks that each measured tick takes back.
pub const ROLLBACK_TICKS: u32 = 8;
/// All but one are remote.
pub const PLAYERS: usize = 8;
/// The field's width.
pub const WIDTH: i32 = 2560;
/// The field's height.
pub const HEIGHT: i32 = 1440;
/// A bullet this near to a player hits.
pub const HIT_RADIUS: i32 = 8;
/// The greatest speed along each axis.
pub const BULLET_SPEED: i32 = 2;
/// The longest life, in ticks.
pub const BULLET_LIFE: u32 = 1200;

/// Where a player starts.
pub fn start_position(player: usize) -> [i32; 2] {
    [
        WIDTH * (player as i32 + 1) / 9,
        HEIGHT * (player as i32 % 3 + 1) / 4,
    ]
}

/// A player's input. It differs from tick to tick, so that every prediction is wrong.
pub fn input(player: usize, tick: u32) -> [i8; 2] {
    [((tick + player as u32) % 5) as i8 - 2, (tick % 3) as i8 - 1]
}
