//! The cells that a shape covers.

use alloc::vec::Vec;

use crate::nav::point::Point;

/// A shape may reach this many steps into a cell without covering it, so that one which is meant to
/// lie along the cells' edges does.
pub const ROUNDING: i32 = 8;

/// Row by row, the cells that have an edge of the shape in them or their centre inside it.
pub fn cells_under(corners: &[Point], side: i32, [width, height]: [i32; 2]) -> Vec<Point> {
    let edges = || corners.iter().zip(corners.iter().cycle().skip(1));
    let rows = |pick: fn(i32, i32) -> i32| {
        let y = corners.iter().map(|corner| corner.y).reduce(pick);
        y.unwrap_or(0).div_euclid(side).clamp(0, height - 1)
    };
    let (mut cells, mut spans, mut crossings) = (Vec::new(), Vec::new(), Vec::new());
    for y in rows(i32::min)..=rows(i32::max) {
        let (top, bottom) = (y * side + ROUNDING, (y + 1) * side - ROUNDING);
        let middle = y * side + side / 2;
        spans.clear();
        crossings.clear();
        for (&a, &b) in edges() {
            let (low, high) = if (a.y, a.x) < (b.y, b.x) {
                (a, b)
            } else {
                (b, a)
            };
            if low.y >= bottom || high.y <= top {
                continue;
            }
            let [from, to] = match low.y == high.y {
                true => [low.x, high.x],
                false => [low.y.max(top), high.y.min(bottom)].map(|y| x_at(low, high, y)),
            };
            spans.push((from.min(to), from.max(to)));
            if (low.y..high.y).contains(&middle) {
                crossings.push(x_at(low, high, middle));
            }
        }
        crossings.sort_unstable();
        spans.extend(crossings.chunks_exact(2).map(|pair| (pair[0], pair[1])));
        spans.sort_unstable();
        let mut next = 0;
        for &(from, to) in &spans {
            let first = (from + ROUNDING).div_euclid(side).max(next);
            let last = (to - ROUNDING - 1).div_euclid(side).min(width - 1);
            cells.extend((first..=last).map(|x| Point::new(x, y)));
            next = next.max(last + 1);
        }
    }
    cells
}

fn x_at(low: Point, high: Point, y: i32) -> i32 {
    let along = high - low;
    low.x + (i64::from(along.x) * i64::from(y - low.y) / i64::from(along.y)) as i32
}
