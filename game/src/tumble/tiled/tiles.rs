//! From a layer's tiles to a few rectangles.

use alloc::collections::BTreeSet;
use alloc::{format, string::String, vec::Vec};

use base64::Engine;
use base64::engine::general_purpose::STANDARD;
use samestep_core::{Rect, Vec2};

use super::format::{Cells, Layer};

/// Six times what the largest level covers.
const MAX_CELLS: usize = 1 << 18;

/// Rows are joined before columns, so that no floor has a seam. `budget` counts the cells read.
pub fn rectangles(layer: &Layer, budget: &mut Budget) -> Result<Vec<Rect>, String> {
    let whole = layer.data.iter().map(|cells| (0, 0, layer.width, cells));
    let chunks = layer
        .chunks
        .iter()
        .map(|it| (it.x, it.y, it.width, &it.data));
    let mut solid = BTreeSet::new();
    for (left, top, width, cells) in whole.chain(chunks) {
        let (filled, width) = (decode(cells, &layer.compression)?, i32::from(width));
        budget.0 = (budget.0.checked_sub(filled.len()))
            .ok_or(format!("the tile layers have more than {MAX_CELLS} cells"))?;
        if width == 0 || filled.len() as i32 % width != 0 {
            return Err(format!(
                "its {} cells don't make rows of {width}",
                filled.len()
            ));
        }
        let places = (0..).zip(filled).filter(|&(_, is_filled)| is_filled);
        solid.extend(
            places.map(|(at, _)| (i32::from(top) + at / width, i32::from(left) + at % width)),
        );
    }

    let mut runs = BTreeSet::new();
    while let Some((y, left)) = solid.pop_first() {
        let length = (1..)
            .take_while(|step| solid.remove(&(y, left + step)))
            .count() as i32
            + 1;
        runs.insert((left, length, y));
    }
    let mut rectangles = Vec::new();
    while let Some((left, length, top)) = runs.pop_first() {
        let height = (1..)
            .take_while(|step| runs.remove(&(left, length, top + step)))
            .count() as i32
            + 1;
        rectangles.push(Rect::new(
            Vec2::from_ints(left, top),
            Vec2::from_ints(left + length, top + height),
        ));
    }
    Ok(rectangles)
}

/// The cells that a map's layers may still have.
pub struct Budget(usize);

impl Default for Budget {
    fn default() -> Self {
        Self(MAX_CELLS)
    }
}

fn decode(cells: &Cells, compression: &str) -> Result<Vec<bool>, String> {
    let text = match cells {
        Cells::Numbers(tiles) => return Ok(tiles.iter().map(|&tile| tile != 0).collect()),
        Cells::Base64(text) => text.trim(),
    };
    let packed = STANDARD
        .decode(text)
        .map_err(|error| format!("its Base64 is damaged: {error}"))?;
    let bytes = match compression {
        "" => packed,
        "zlib" => miniz_oxide::inflate::decompress_to_vec_zlib_with_limit(&packed, 4 * MAX_CELLS)
            .map_err(|error| format!("its tiles can't be unpacked: {error}"))?,
        other => {
            return Err(format!(
                "{other:?} compression is unsupported; in the map's properties, choose CSV or zlib as the tile layer format"
            ));
        }
    };
    Ok(bytes.chunks(4).map(|tile| tile != [0; 4]).collect())
}
