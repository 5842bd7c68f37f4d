//! The fields of Tiled's JSON that a level depends on. All others are passed over.

use alloc::{string::String, vec::Vec};

use samestep_core::{Angle, Fx, Vec2};
use serde::Deserialize;
use serde::de::IgnoredAny;

#[derive(Deserialize)]
pub struct Map {
    #[serde(default, rename = "type")]
    pub kind: String,
    #[serde(default)]
    pub orientation: String,
    pub tilewidth: u16,
    pub tileheight: u16,
    #[serde(default)]
    pub layers: Vec<Layer>,
    #[serde(default)]
    pub tilesets: Vec<Tileset>,
}

#[derive(Deserialize, Default)]
#[serde(default)]
pub struct Tileset {
    pub name: String,
    pub objectalignment: Option<String>,
    pub tiles: Vec<Tile>,
}

#[derive(Deserialize)]
pub struct Tile {
    pub objectgroup: Option<IgnoredAny>,
}

#[derive(Deserialize, Default)]
#[serde(default)]
pub struct Layer {
    pub name: String,
    pub class: String,
    pub visible: Option<bool>,
    pub offsetx: Fx,
    pub offsety: Fx,
    pub width: u16,
    pub data: Option<Cells>,
    /// An infinite map has these instead of `data`.
    pub chunks: Vec<Chunk>,
    pub compression: String,
    pub objects: Vec<Object>,
    pub layers: Vec<Layer>,
}

#[derive(Deserialize)]
pub struct Chunk {
    pub x: i16,
    pub y: i16,
    pub width: u16,
    pub data: Cells,
}

/// The tile in each cell, row by row, or 0.
#[derive(Deserialize)]
#[serde(
    untagged,
    expecting = "a layer's data must be a list of tile numbers, or Base64"
)]
pub enum Cells {
    Numbers(Vec<u32>),
    Base64(String),
}

#[derive(Deserialize, Default)]
#[serde(default)]
pub struct Object {
    pub id: u32,
    pub name: String,
    /// Only Tiled 1.9 writes it as `class`.
    #[serde(rename = "type", alias = "class")]
    pub class: String,
    pub visible: Option<bool>,
    pub x: Fx,
    pub y: Fx,
    pub width: Fx,
    pub height: Fx,
    pub rotation: Angle,
    pub ellipse: bool,
    pub capsule: bool,
    pub polygon: Option<Vec<Vec2>>,
    pub polyline: Option<Vec<Vec2>>,
    pub gid: Option<u32>,
    pub text: Option<IgnoredAny>,
    pub template: Option<IgnoredAny>,
}
