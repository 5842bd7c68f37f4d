//! From triangles to convex polygons, with all that a search wants to know of them.

use alloc::{vec, vec::Vec};
use core::cmp::Reverse;
use core::iter::successors;

use super::delaunay::{self, Triangulation};
use crate::nav::mesh::{DIRECTION_BITS, Mesh, NONE, Polygon, Side, Vertex};
use crate::nav::point::{Point, rounded, turn};
use crate::nav::tree::{Bounds, BoxTree};

/// Bounds the work of one step of a search.
const MAX_SIDES: usize = 16;

/// Every fixed edge of `triangles` is a wall.
pub fn polygons(triangles: &Triangulation) -> Mesh {
    let mut mesh = mesh_of(triangles, &convex_loops(triangles));
    find_vertices(&mut mesh);
    find_regions(&mut mesh);
    find_dead_ends(&mut mesh);
    mesh
}

/// Removes each edge that convexity can do without, and returns the edges round what is left.
/// Long edges go first, because they are the most likely to be crossed.
fn convex_loops(triangles: &Triangulation) -> Vec<Vec<u32>> {
    let covers = triangles.covers();
    let is_ground = |edge: u32| covers[edge as usize / 3].is_ground();
    let mut is_left: Vec<bool> = triangles.edges().map(is_ground).collect();
    let mut next: Vec<u32> = triangles.edges().map(delaunay::next).collect();
    let mut previous: Vec<u32> = triangles.edges().map(delaunay::previous).collect();

    let mut inner: Vec<u32> = (triangles.edges())
        .filter(|&edge| is_ground(edge) && is_ground(triangles.twin(edge)))
        .filter(|&edge| edge < triangles.twin(edge))
        .collect();
    inner.sort_by_key(|&edge| Reverse(triangles.start(edge).distance_squared(triangles.end(edge))));
    for edge in inner {
        let [edge, twin] = [edge, triangles.twin(edge)].map(|edge| edge as usize);
        let joins = [(previous[edge], next[twin]), (previous[twin], next[edge])];
        let is_convex = joins.iter().all(|&(before, after)| {
            turn(
                triangles.start(before),
                triangles.start(after),
                triangles.end(after),
            ) >= 0
        });
        let sides = around(&next, edge as u32).count() + around(&next, twin as u32).count() - 2;
        if is_convex && sides <= MAX_SIDES {
            for (before, after) in joins {
                (next[before as usize], previous[after as usize]) = (after, before);
            }
            (is_left[edge], is_left[twin]) = (false, false);
        }
    }

    // Neighbours lie near each other in memory if they are listed in the order of a tree.
    let starts = || triangles.edges().map(|edge| triangles.start(edge));
    let tree = BoxTree::new(starts().step_by(3).map(|point| Bounds::around([point])));
    let mut loops = Vec::new();
    for triangle in tree.overlapping(Bounds::around(starts())) {
        for first in 3 * triangle..3 * triangle + 3 {
            if is_left[first as usize] {
                let edges: Vec<u32> = around(&next, first).collect();
                edges
                    .iter()
                    .for_each(|&edge| is_left[edge as usize] = false);
                loops.push(edges);
            }
        }
    }
    loops
}

fn around(next: &[u32], first: u32) -> impl Iterator<Item = u32> {
    successors(Some(first), move |&edge| {
        Some(next[edge as usize]).filter(|&edge| edge != first)
    })
}

fn mesh_of(triangles: &Triangulation, loops: &[Vec<u32>]) -> Mesh {
    let mut polygon_and_side = vec![(NONE, NONE); triangles.edges().len()];
    let (mut polygons, mut count) = (Vec::new(), 0);
    for (edges, polygon) in loops.iter().zip(0..) {
        let sides = count..count + edges.len() as u32;
        for (&edge, side) in edges.iter().zip(sides.clone()) {
            polygon_and_side[edge as usize] = (polygon, side);
        }
        count = sides.end;
        let (region, way_out) = (NONE, NONE);
        polygons.push(Polygon {
            sides,
            region,
            way_out,
        });
    }
    let sides = loops.iter().flatten().map(|&edge| {
        let (start, end) = (triangles.start(edge), triangles.end(edge));
        let (neighbour, twin) = polygon_and_side[triangles.twin(edge) as usize];
        Side {
            start,
            end,
            direction: direction(end - start),
            length: (end - start).length() as u32,
            vertex: NONE,
            polygon: polygon_and_side[edge as usize].0,
            neighbour,
            twin,
            starts_at_corner: false,
            enters_dead_end: false,
        }
    });
    let bounds = |edges: &Vec<u32>| Bounds::around(edges.iter().map(|&edge| triangles.start(edge)));
    Mesh {
        polygons,
        sides: sides.collect(),
        vertices: Vec::new(),
        fans: Vec::new(),
        tree: BoxTree::new(loops.iter().map(bounds)),
    }
}

fn direction(along: Point) -> Point {
    // The extra bits keep the direction of even the shortest sides.
    let length = (i128::from(along.dot(along)) << 64).isqrt();
    let scale = |size: i32| rounded(i128::from(size) << (32 + DIRECTION_BITS), length);
    Point::new(scale(along.x), scale(along.y))
}

/// Makes a vertex at the start of each wall, by turning across the ground up to the next wall.
fn find_vertices(mesh: &mut Mesh) {
    for wall in 0..mesh.sides.len() {
        if mesh.sides[wall].neighbour != NONE {
            continue;
        }
        let (point, first) = (mesh.sides[wall].start, mesh.fans.len());
        let (mut spoke, mut arriving) = (wall as u32, wall);
        while spoke != NONE {
            mesh.fans.push(spoke);
            let sides = &mesh.polygons[mesh.sides[spoke as usize].polygon as usize].sides;
            arriving = (if spoke == sides.start {
                sides.end
            } else {
                spoke
            } - 1) as usize;
            spoke = mesh.sides[arriving].twin;
        }
        let walls = [
            mesh.sides[wall].end - point,
            mesh.sides[arriving].start - point,
        ];
        for &spoke in &mesh.fans[first..] {
            let side = &mut mesh.sides[spoke as usize];
            side.vertex = mesh.vertices.len() as u32;
            side.starts_at_corner = walls[0].cross(walls[1]) < 0;
        }
        let fan = first as u32..mesh.fans.len() as u32;
        mesh.vertices.push(Vertex { walls, fan });
    }
}

fn neighbours(mesh: &Mesh, polygon: u32) -> impl Iterator<Item = u32> {
    (mesh.sides_of(polygon).iter().map(|side| side.neighbour)).filter(|&across| across != NONE)
}

fn find_regions(mesh: &mut Mesh) {
    let mut pending = Vec::new();
    for first in 0..mesh.polygons.len() as u32 {
        pending.push(first);
        while let Some(polygon) = pending.pop() {
            if mesh.region(polygon) == NONE {
                mesh.polygons[polygon as usize].region = first;
                pending.extend(neighbours(mesh, polygon));
            }
        }
    }
}

/// Peels off polygons that have one neighbour left. A search enters those only if its goal is there.
fn find_dead_ends(mesh: &mut Mesh) {
    let mut pending: Vec<u32> = (0..mesh.polygons.len() as u32).collect();
    while let Some(polygon) = pending.pop() {
        let mut exits = (mesh.sides_of(polygon).iter())
            .filter(|side| side.neighbour != NONE && !side.enters_dead_end);
        if let (
            Some(&Side {
                neighbour, twin, ..
            }),
            None,
        ) = (exits.next(), exits.next())
            && mesh.polygons[polygon as usize].way_out == NONE
        {
            mesh.polygons[polygon as usize].way_out = neighbour;
            mesh.sides[twin as usize].enters_dead_end = true;
            pending.push(neighbour);
        }
    }
}
