//! Moves the bodies as the solver says, but not through what is fixed.

use super::stage::{Actor, Stage};
use crate::geometry::Hull;
use crate::joint::JointGraph;
use crate::limits::{MAX_FINDS, MAX_POSITION, SLOP};
use crate::real::Real;
use crate::solver::Solver;
use crate::store::Store;
use crate::tree::FIXED;
use crate::vector::Vector;

/// A body that is slower than this for half a second may sleep.
const STILL_SPEED: Real = Real::ratio(1, 20);

pub fn advance(store: &mut Store, stage: &mut Stage, solver: &Solver) {
    let (graph, settings, mut budget) = (store.graph(), store.settings, MAX_FINDS);
    let (substep, still_travel) = (
        Real::ratio(1, settings.rate()),
        STILL_SPEED.over(settings.tick_rate()),
    );
    for index in 1..stage.actors.len() {
        let actor = &stage.actors[index];
        let [mut speeds, moves] = solver.body_outcome(actor.side.index);
        let [x, y, around] = moves.map(|sum| Real::from_speed(sum) * substep);
        let (mut travel, mut turn) = (Vector::new(x, y), around * actor.side.leverage);
        let mass = *store.bodies[actor.body].mass;
        let is_fast = x.abs() + y.abs() + turn.abs() * mass.arm > mass.depth.times(3).over(4);
        if actor.side.yields() && (is_fast || actor.is_squeezed) {
            let share = free_share(store, stage, &graph, actor, (travel, turn), &mut budget);
            (travel, turn) = (travel * share, turn * share);
        }

        let record = &mut store.bodies[actor.body];
        let wanted = record.centre + travel;
        let centre = wanted.map(|part| part.within(MAX_POSITION));
        for (speed, is_at_edge) in speeds
            .iter_mut()
            .zip([centre.x != wanted.x, centre.y != wanted.y])
        {
            *speed *= i32::from(!is_at_edge);
        }
        travel = centre - record.centre;
        (record.centre, record.angle, record.speeds) =
            (centre, record.angle.plus_radians(turn), speeds);
        let is_still = travel.reach() + turn.abs() * mass.reach < still_travel
            && record.velocity().reach() + record.spin().abs() * mass.reach < STILL_SPEED;
        record.still_ticks = if is_still && !actor.is_driven {
            record.still_ticks.saturating_add(1)
        } else {
            0
        };
        let is_drowsy = match record.is_dynamic() {
            true => settings.sleeping && i32::from(record.still_ticks) >= settings.tick_rate() / 2,
            false => speeds == [0; 3],
        };

        // Most shapes are surely still in their boxes, and needn't be placed again.
        let leeway = turn.abs() * mass.arm + SLOP.over(4);
        store.for_shapes_of(actor.body, |store, shape| {
            if !stage.placed(shape).is_some_and(|placed| {
                placed
                    .bounds
                    .contains(placed.tight.moved(travel).grown(leeway))
            }) {
                let tight = store.hull(shape).bounds();
                if !store.shapes[shape].bounds.contains(tight) {
                    store.refit(shape, tight, travel);
                }
            }
        });
        stage.actors[index].is_drowsy = is_drowsy;
    }
}

/// The share of its move after which the core of one of a body's shapes would enter a fixed body.
///
/// Contacts foresee only the speed with which a step begins. This catches what is struck or crushed.
fn free_share(
    store: &Store,
    stage: &Stage,
    graph: &JointGraph,
    actor: &Actor,
    (travel, turn): (Vector, Real),
    budget: &mut usize,
) -> Real {
    let mut after = store.bodies[actor.body];
    (after.centre, after.angle) = (after.centre + travel, after.angle.plus_radians(turn));
    let (pose, mut free) = (after.pose(), Real::ONE);
    for placed in store
        .shapes_of(actor.body)
        .filter_map(|shape| stage.placed(shape))
    {
        if placed.material.is_sensor || placed.is_link || *budget == 0 {
            continue;
        }
        let (middle, mut finds) = (placed.hull.middle(), 0);
        let core = Hull {
            radius: placed.depth.over(4),
            ..Hull::point(middle)
        };
        let is_wall = |other: u16| {
            finds += 1;
            !store.shapes[other].material.is_sensor && store.may_meet([placed.shape, other], graph)
        };
        store.sweep(
            &core,
            pose.to_world(actor.pose.to_local(middle)) - middle,
            FIXED,
            is_wall,
            |impact| {
                // What is inside already must be free to get out.
                if impact.manifold.distance > -core.radius {
                    free = free.min(impact.share);
                }
            },
        );
        *budget = budget.saturating_sub(finds);
    }
    free
}
