//! Snap rounding: cutting segments where they cross, although a crossing is rarely a whole point.
//!
//! Each end and each crossing marks the pixel, one step wide, that it lies in. Every segment is
//! then bent through the centres of all the marked pixels that it passes. It moves by under a step,
//! and, unlike with rounding the crossings alone, no new crossing can appear.

use alloc::vec::Vec;

use super::budget::{Budget, check_count};
use super::segment::{Segment, combine, ends};
use crate::nav::NavError;
use crate::nav::point::{Point, rounded, turn};
use crate::nav::tree::{Bounds, BoxTree};

/// Returns segments that enclose the same areas and don't cross.
pub fn untangle(mut segments: Vec<Segment>, budget: &mut Budget) -> Result<Vec<Segment>, NavError> {
    combine(&mut segments);
    let pixels = marked_pixels(&segments, budget)?;
    let tree = BoxTree::new(pixels.iter().map(|&pixel| Bounds::around([pixel])));

    let (mut pieces, mut stops) = (Vec::new(), Vec::new());
    for segment in &segments {
        let mut near = tree.overlapping(segment.bounds());
        stops.clear();
        stops.extend(
            (near.by_ref().map(|index| pixels[index as usize]))
                .filter(|&pixel| passes_through(segment, pixel)),
        );
        budget.spend(near.nodes_tested)?;
        stops.sort_by_key(|&stop| (segment.end - segment.start).dot(stop));
        pieces.extend(stops.windows(2).map(|pair| Segment {
            start: pair[0],
            end: pair[1],
            gain: segment.gain,
        }));
        check_count(pieces.len())?;
    }
    combine(&mut pieces);
    Ok(pieces)
}

fn marked_pixels(segments: &[Segment], budget: &mut Budget) -> Result<Vec<Point>, NavError> {
    let tree = BoxTree::new(segments.iter().map(Segment::bounds));
    let mut pixels = ends(segments);
    for (segment, index) in segments.iter().zip(0..) {
        let mut near = tree.overlapping(segment.bounds());
        pixels.extend(
            (near.by_ref().filter(|&other| other > index))
                .filter_map(|other| crossing(segment, &segments[other as usize])),
        );
        budget.spend(near.nodes_tested)?;
        check_count(pixels.len())?;
    }
    pixels.sort();
    pixels.dedup();
    Ok(pixels)
}

/// The pixel in which two segments cross, if they do more than touch.
fn crossing(a: &Segment, b: &Segment) -> Option<Point> {
    let sides = |line: &Segment, of: &Segment| {
        [of.start, of.end].map(|point| turn(line.start, line.end, point))
    };
    let are_opposite = |[first, second]: [i64; 2]| first.signum() * second.signum() < 0;
    let [before, after] = sides(b, a);
    (are_opposite([before, after]) && are_opposite(sides(a, b))).then(|| {
        let along = a.end - a.start;
        let whole = i128::from(before) - i128::from(after);
        let scale = |size: i32| rounded(i128::from(size) * i128::from(before), whole);
        a.start + Point::new(scale(along.x), scale(along.y))
    })
}

/// `pixel` is within the segment's bounds. Of its four corners a pixel owns the lowest only, which
/// matches rounding halves up.
fn passes_through(segment: &Segment, pixel: Point) -> bool {
    let along = segment.end - segment.start;
    let (x, y) = (i64::from(along.x), i64::from(along.y));
    let twice_off = 2 * along.cross(pixel - segment.start);
    twice_off.abs() < x.abs() + y.abs() || twice_off == x - y
}
