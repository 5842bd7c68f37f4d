//! The sprites' pictures. They are grey, and each sprite tints its own.

use bevy::asset::RenderAssetUsages;
use bevy::prelude::*;
use bevy::render::render_resource::{Extent3d, TextureDimension, TextureFormat};
use samestep::Seat;

/// A digit is a brightness, and a dot is clear. It faces right.
const TANK: &[&str] = &[
    "2121212121212...",
    "2121212121212...",
    "2121212121212...",
    ".7777777777774..",
    ".7666333366664..",
    ".7663999936664..",
    ".763998888322222",
    ".763987888399999",
    ".763987888377777",
    ".763988887322222",
    ".7663777736664..",
    ".7666333366664..",
    ".4444444444444..",
    "2121212121212...",
    "2121212121212...",
    "2121212121212...",
];

const BALL: &[&str] = &[
    "..6666..", ".688886.", "68999986", "68999986", "68999986", "68999986", ".688886.", "..6666..",
];

#[derive(Resource)]
pub struct Art {
    pub tank: Handle<Image>,
    pub ball: Handle<Image>,
}

impl FromWorld for Art {
    fn from_world(world: &mut World) -> Self {
        let [tank, ball] = [TANK, BALL].map(|rows| world.add_asset(picture(rows)));
        Self { tank, ball }
    }
}

fn picture(rows: &[&str]) -> Image {
    let pixel = |letter: char| match letter.to_digit(10).map(|digit| 30 + 25 * digit as u8) {
        Some(grey) => [grey, grey, grey, 255],
        None => [0; 4],
    };
    let size = Extent3d {
        width: rows[0].len() as u32,
        height: rows.len() as u32,
        depth_or_array_layers: 1,
    };
    let pixels = rows.concat().chars().flat_map(pixel).collect();
    let (format, usage) = (
        TextureFormat::Rgba8UnormSrgb,
        RenderAssetUsages::RENDER_WORLD,
    );
    Image::new(size, TextureDimension::D2, pixels, format, usage)
}

pub fn sprite(image: &Handle<Image>, color: Color, radius: f32) -> Sprite {
    Sprite {
        image: image.clone(),
        color,
        custom_size: Some(Vec2::splat(2.0 * radius)),
        ..default()
    }
}

pub fn seat_color(seat: Seat) -> Color {
    Color::hsl(
        (205.0 + 137.5 * f32::from(seat.number())) % 360.0,
        0.85,
        0.65,
    )
}

/// The game's y points down, and Bevy's up.
pub fn place(point: samestep::Vec2, layer: f32) -> Transform {
    let [x, y] = point.to_f32();
    Transform::from_xyz(x, -y, layer)
}
