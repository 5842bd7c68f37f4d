//! The way round walls, for the bot: a shortest path through the points off their corners.

use alloc::{vec, vec::Vec};

use samestep_core::{Circle, Fx, Vec2};

use super::{Setup, is_clear_of_walls};

/// Returns whether a circle can go straight from one point to the other.
pub(super) fn is_open(setup: &Setup, from: Vec2, to: Vec2, radius: Fx) -> bool {
    let circle = Circle::new(from, radius);
    setup
        .walls
        .iter()
        .all(|&wall| circle.sweep_rect(to - from, wall).is_none())
}

/// Returns the point to drive toward, if `to` can be reached at all.
pub(super) fn next_waypoint(setup: &Setup, from: Vec2, to: Vec2) -> Option<Vec2> {
    // Slimmer than the tank, which glides off a corner that it grazes.
    let radius = setup.tank_radius * Fx::ratio(3, 4);
    let mut points = vec![from];
    // A corner that the tank is already at would only make it circle.
    points.extend(corners(setup).filter(|&corner| (corner - from).length() > radius / 2));

    // A* from the far end, so that each point learns where to go next.
    let mut open: Vec<_> = points.into_iter().map(Node::unreached).collect();
    let mut current = Node {
        at: to,
        cost: Fx::ZERO,
        next: None,
    };
    loop {
        for node in &mut open {
            let cost = current.cost + (node.at - current.at).length();
            if (node.next.is_none() || cost < node.cost)
                && is_open(setup, node.at, current.at, radius)
            {
                (node.cost, node.next) = (cost, Some(current.at));
            }
        }
        let (best, _) = (open.iter().enumerate())
            .filter(|(_, node)| node.next.is_some())
            .min_by_key(|(_, node)| node.cost + (node.at - from).length())?;
        current = open.swap_remove(best);
        if current.at == from {
            return current.next;
        }
    }
}

struct Node {
    at: Vec2,
    /// The length of the best known way from here, which starts by going to `next`.
    cost: Fx,
    next: Option<Vec2>,
}

impl Node {
    fn unreached(at: Vec2) -> Self {
        Self {
            at,
            cost: Fx::ZERO,
            next: None,
        }
    }
}

fn corners(setup: &Setup) -> impl Iterator<Item = Vec2> {
    let margin = setup.tank_radius * Fx::ratio(9, 8);
    let room = setup.field().expanded(-setup.tank_radius);
    (setup.walls.iter())
        .flat_map(move |wall| wall.expanded(margin).corners())
        .map(move |corner| room.clamp(corner))
        .filter(|&corner| is_clear_of_walls(setup, corner))
}
