//! From shapes to a mesh.
//!
//! The shapes are laid over each other to find the walls of the ground. For a radius, that is done
//! once more, with an obstacle around each wall. Then the walls alone are triangulated, and the
//! triangles are merged.

mod budget;
mod cracks;
mod delaunay;
mod merge;
mod segment;
mod snap;

use alloc::{collections::BTreeMap, vec::Vec};

use super::mesh::Mesh;
use super::point::{Point, turn};
use super::{NavError, Shape};
use crate::{Fx, Vec2};
use budget::{Budget, check_count};
use delaunay::Triangulation;
use segment::{Cover, Segment, ring};

/// Together these stay inside [`EXTENT`](super::point::EXTENT).
const MAX_COORDINATE: Fx = Fx::from_int(8000);
const MAX_RADIUS: Fx = Fx::from_int(128);

pub fn mesh<'a>(
    outlines: &mut dyn Iterator<Item = &'a [Vec2]>,
    obstacles: &mut dyn Iterator<Item = &'a [Vec2]>,
    radius: Fx,
) -> Result<Mesh, NavError> {
    if !(Fx::ZERO..=MAX_RADIUS).contains(&radius) {
        return Err(NavError::Radius);
    }
    let budget = &mut Budget::new();
    let outlines = (outlines.zip(0..)).map(|(of, at)| (of, Shape::Outline(at), Cover::OUTLINE));
    let obstacles = (obstacles.zip(0..)).map(|(of, at)| (of, Shape::Obstacle(at), Cover::OBSTACLE));
    let (mut segments, mut outline_count) = (Vec::new(), 0);
    for (corners, shape, gain) in outlines.chain(obstacles) {
        outline_count += usize::from(gain == Cover::OUTLINE);
        check_count(segments.len() + corners.len())?;
        segments.extend(ring(&counter_clockwise(corners, shape, budget)?, gain));
    }

    if outline_count > 1 {
        let floors = segments.iter().filter(|of| of.gain == Cover::OUTLINE);
        // With a budget of its own, so that it takes nothing from the rest.
        let spare = &mut Budget::new();
        let floor = walls_of(floors.copied().collect(), spare)?;
        let fillers = cracks::fillers(&floor, spare)?;
        if !fillers.is_empty() {
            // Edges that rounding has already joined must not come apart where a filler crosses them.
            segments.retain(|of| of.gain != Cover::OUTLINE);
            segments.extend(floor);
            segments.extend(
                fillers
                    .iter()
                    .flat_map(|filler| ring(filler, Cover::OUTLINE)),
            );
            check_count(segments.len())?;
        }
    }

    let mut walls = walls_of(segments, budget)?;
    if radius > Fx::ZERO {
        let mut segments = walls.clone();
        for wall in &walls {
            let margin = margin(wall, radius.to_bits());
            segments.extend(ring(&margin, Cover::OBSTACLE).filter(|of| of.start != of.end));
            check_count(segments.len())?;
        }
        walls = walls_of(segments, budget)?;
    }
    if walls.is_empty() {
        return Err(NavError::NoGround);
    }
    Ok(merge::polygons(&Triangulation::new(&walls, budget)?))
}

/// Checks a shape, and returns its corners with the inside on their left.
fn counter_clockwise(
    corners: &[Vec2],
    shape: Shape,
    budget: &mut Budget,
) -> Result<Vec<Point>, NavError> {
    let range = -MAX_COORDINATE..=MAX_COORDINATE;
    if !(corners.iter()).all(|corner| range.contains(&corner.x) && range.contains(&corner.y)) {
        return Err(NavError::OutOfRange(shape));
    }
    let mut corners: Vec<Point> = corners.iter().map(|&corner| corner.into()).collect();
    // A shape that doesn't cross itself winds once, and the same way, round all that it encloses.
    let segments = snap::untangle(ring(&corners, Cover::OUTLINE).collect(), budget)?;
    let covers = Triangulation::new(&segments, budget)?.covers();
    let windings = || covers.iter().map(|cover| cover.outlines);
    match (windings().min(), windings().max()) {
        (Some(0), Some(1)) => {}
        (Some(-1), Some(0)) => corners.reverse(),
        (Some(0), Some(0)) => return Err(NavError::Degenerate(shape)),
        _ => return Err(NavError::SelfCrossing(shape)),
    }
    Ok(corners)
}

/// The edge of the ground that `segments` enclose, with the ground on its left.
fn walls_of(segments: Vec<Segment>, budget: &mut Budget) -> Result<Vec<Segment>, NavError> {
    let triangles = Triangulation::new(&snap::untangle(segments, budget)?, budget)?;
    let covers = triangles.covers();
    let is_ground = |edge: u32| covers[edge as usize / 3].is_ground();
    let pieces: Vec<(Point, Point)> = (triangles.edges())
        .filter(|&edge| is_ground(edge) && !is_ground(triangles.twin(edge)))
        .map(|edge| (triangles.start(edge), triangles.end(edge)))
        .collect();

    // Pieces in a straight line become one wall, except across a point where other walls meet.
    let mut onward: BTreeMap<Point, Option<Point>> = BTreeMap::new();
    for &(start, end) in &pieces {
        (onward.entry(start).and_modify(|only| *only = None)).or_insert(Some(end));
    }
    let mut joints = BTreeMap::new();
    for &(start, end) in &pieces {
        if let Some(&Some(next)) = onward.get(&end)
            && turn(start, end, next) == 0
        {
            joints.insert(end, next);
        }
    }
    let firsts = pieces
        .iter()
        .filter(|(start, _)| !joints.contains_key(start));
    let walls = firsts.map(|&(start, mut end)| {
        while let Some(&next) = joints.get(&end) {
            end = next;
        }
        let gain = Cover::OUTLINE;
        Segment { start, end, gain }
    });
    Ok(walls.collect())
}

/// What an octagon around the agent's circle covers as it slides along `wall`.
///
/// The octagon is exact for level and upright walls, and each corner costs a path few waypoints.
fn margin(wall: &Segment, radius: i32) -> Vec<Point> {
    // tan(22.5°), rounded up so that the diagonal sides clear the circle too.
    let half_side = (radius as u64 * 27_146).div_ceil(65_536) as i32;
    let (r, h) = (radius, half_side);
    let octagon = [
        (r, -h),
        (r, h),
        (h, r),
        (-h, r),
        (-r, h),
        (-r, -h),
        (-h, -r),
        (h, -r),
    ]
    .map(|(x, y)| Point::new(x, y));
    ring(&octagon, Cover::OBSTACLE)
        .flat_map(|side| {
            let faces_forward = (wall.end - wall.start).cross(side.end - side.start) > 0;
            let centre = if faces_forward { wall.end } else { wall.start };
            [centre + side.start, centre + side.end]
        })
        .collect()
}
