//! The colours that mean the same in the scene and on the panels.

use macroquad::color::Color;
use samestep_games::arpg::{Grade, Team};

pub const CRYSTAL: Color = Color::from_hex(0x5ff5dc);
pub const DANGER: Color = Color::from_hex(0xff4438);
pub const EMBER: Color = Color::from_hex(0xff7a24);
pub const IRON: Color = Color::from_hex(0xc3cad4);
pub const LIGHTNING: Color = Color::from_hex(0x9fd4ff);
pub const SMOKE: Color = Color::from_hex(0xa562ee);
pub const WOOD: Color = Color::from_hex(0x7a5436);

pub fn team(team: Team) -> Color {
    Color::from_hex([0xffa53a, 0x5a9dff][team as usize])
}

pub fn grade(grade: Grade) -> Color {
    Color::from_hex([0xcd8450, 0xe4edf7, 0xffd53d][grade as usize])
}

pub fn mix(from: Color, to: Color, share: f32) -> Color {
    Color::from_vec(from.to_vec().lerp(to.to_vec(), share))
}
