//! Closing the cracks that rounding leaves between outlines which are meant to meet.
//!
//! Ground is only ever added, and only over a crack. So a map without one keeps its very mesh.

use alloc::vec::Vec;

use super::budget::{Budget, check_count};
use super::segment::Segment;
use crate::nav::NavError;
use crate::nav::point::Point;
use crate::nav::tree::{Bounds, BoxTree};

/// The widest crack, in steps. Corners that were reached by different sums differ by a few.
const WIDTH: i32 = 8;

/// A strip of ground over each place where two of `walls` run side by side, back to back.
pub fn fillers(walls: &[Segment], budget: &mut Budget) -> Result<Vec<[Point; 4]>, NavError> {
    let margin = Point::new(WIDTH, WIDTH);
    let around = |wall: &Segment| {
        Bounds::around(
            [wall.start, wall.end]
                .into_iter()
                .flat_map(|end| [end - margin, end + margin]),
        )
    };
    let tree = BoxTree::new(walls.iter().map(Segment::bounds));
    let mut fillers = Vec::new();
    for (wall, index) in walls.iter().zip(0..) {
        let mut near = tree.overlapping(around(wall));
        let later = near.by_ref().filter(|&other| other > index);
        fillers.extend(later.filter_map(|other| filler(wall, &walls[other as usize])));
        budget.spend(near.nodes_tested)?;
        check_count(4 * fillers.len())?;
    }
    Ok(fillers)
}

fn filler(a: &Segment, b: &Segment) -> Option<[Point; 4]> {
    let along = a.end - a.start;
    if along.dot(b.end - b.start) >= 0 {
        return None;
    }
    // The ends of the stretch that they share, each with the wall that it is not on.
    let first = if along.dot(b.end - a.start) > 0 {
        (b.end, a)
    } else {
        (a.start, b)
    };
    let last = if along.dot(b.start - a.end) < 0 {
        (b.start, a)
    } else {
        (a.end, b)
    };
    // The ground is on a wall's left, so a crack is on its right.
    let offs = [first, last].map(|(end, wall)| {
        let line = wall.end - wall.start;
        (
            -line.cross(end - wall.start),
            i64::from(WIDTH) * line.length() as i64,
        )
    });
    let is_crack = offs.iter().all(|&(off, widest)| off.abs() <= widest)
        && offs.iter().any(|&(off, _)| off > 0);
    // Tiles that meet at a corner alone stay apart.
    let is_long = along.dot(last.0 - first.0) > 4 * i64::from(WIDTH) * along.length() as i64;
    (is_crack && is_long).then(|| {
        // It overshoots, to cover the spot where two cracks cross.
        let ahead = along.with_length(WIDTH + 2);
        let (from, to, left) = (first.0 - ahead, last.0 + ahead, ahead.perp());
        [from - left, to - left, to + left, from + left]
    })
}
