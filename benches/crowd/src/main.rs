//! Four armies cross a town, on our grid and in `landmass`. See docs/navigation.md.

#[path = "../../src/report.rs"]
mod report;
#[path = "../../src/stopwatch.rs"]
mod stopwatch;

use std::collections::BTreeMap;
use std::sync::Arc;
use std::time::Duration;

use landmass::{
    Archipelago, ArchipelagoOptions, FromAgentRadius, Island, NavigationMesh, Transform, XY,
};
use samestep_core::nav::{Agent, Crowd, NavGrid, NavMesh};
use samestep_core::{Fx, Rect, Rng, State, Vec2, fx};
use serde_json::json;
use stopwatch::{medians, time};

const FIELD: Rect = Rect::new(Vec2::ZERO, Vec2::from_ints(256, 256));
const RADIUS: Fx = fx!(0.4);
/// Cells a second.
const SPEED: Fx = fx!(5);
const TICK_RATE: i32 = 60;
/// Both are timed until the armies are well into each other.
const TIMED_TICKS: u32 = 1800;
/// A lone agent takes 2,400.
const DEADLINE_TICKS: u32 = 9000;

fn main() {
    let (report, town) = (report::Report::from_arguments(), town());
    let [obstacle_us, rebuild_us, navmesh_rebuild_us] = time_changes(&town);
    for count in [500, 5000] {
        let (mut ours, mut theirs) = (Ours::new(&town, count), Theirs::new(&town, count));
        let mut totals = [Duration::ZERO; 2];
        for _ in 0..TIMED_TICKS {
            totals[0] += time(|| ours.step()).1;
            totals[1] += time(|| theirs.step()).1;
        }
        let [samestep_us, landmass_us] =
            totals.map(|total| (total / TIMED_TICKS).as_nanos() as f64 / 1000.0);
        let walked = [ours.walked(), theirs.walked()];
        (TIMED_TICKS..DEADLINE_TICKS).for_each(|_| ours.step());
        let arrived = ours.arrived();
        report.line(
            &json!({
                "agents": count,
                "samestep_us": samestep_us,
                "landmass_us": landmass_us,
                "arrived": arrived,
                "samestep_progress": walked[0],
                "landmass_progress": walked[1],
                "obstacle_us": obstacle_us,
                "rebuild_us": rebuild_us,
                "navmesh_rebuild_us": navmesh_rebuild_us,
            }),
            &format!(
                "{count} agents: {samestep_us:.0} µs a tick against {landmass_us:.0} ({:.1}×), and {:.1}% arrive. \
                 A building takes {obstacle_us:.1} µs, and a rebuild {rebuild_us:.0}.",
                landmass_us / samestep_us,
                100.0 * arrived
            ),
        );
    }
}

/// 200 buildings of 4 by 4 cells, in crooked streets.
fn town() -> Vec<[Vec2; 4]> {
    let rng = &mut Rng::new(1);
    let corners = (0..200).map(|index| {
        let [x, y] = [index % 14, index / 14].map(|plot| 56 + plot * 10 + rng.between(0, 3));
        Vec2::from_ints(x, y)
    });
    corners
        .map(|corner| Rect::new(corner, corner + Vec2::from_ints(4, 4)).corners())
        .collect()
}

/// Each agent's start and goal: a square army on each side of the town, bound for the other side.
fn journeys(count: i32) -> impl Iterator<Item = [Vec2; 2]> {
    let (size, ways) = (count / 4, [Vec2::X, Vec2::Y, Vec2::NEG_X, Vec2::NEG_Y]);
    ways.into_iter().flat_map(move |way| {
        let (side, camp) = (size.isqrt(), FIELD.center() - way * 100);
        (0..size).map(move |index| {
            let place = Vec2::from_ints(index % side - side / 2, index / side - side / 2);
            [camp + place, FIELD.center() + way * 100]
        })
    })
}

fn grid(town: &[[Vec2; 4]]) -> NavGrid {
    let mut grid = NavGrid::new(FIELD, Fx::ONE).expect("the field is of a valid size");
    town.iter()
        .for_each(|building| grid.add_obstacle(building).expect("it is in range"));
    grid
}

/// One change to a grid that a snapshot shares, as in a match; the whole grid; and a whole navmesh.
fn time_changes(town: &[[Vec2; 4]]) -> [f64; 3] {
    let (standing, mut turn) = (grid(town), 0);
    medians([
        Box::new(|| {
            let (mut grid, building) = (standing.duplicate(), &town[turn / 2 % town.len()]);
            turn += 1;
            let moved = building.map(|corner| corner + Vec2::from_ints(5, 5));
            let (done, took) = time(|| match turn % 2 {
                0 => grid.remove_obstacle(building),
                _ => grid.add_obstacle(&moved),
            });
            done.ok().map(|()| took)
        }),
        Box::new(|| Some(time(|| grid(town)).1)),
        Box::new(|| Some(time(|| NavMesh::new(&FIELD.corners(), town, RADIUS)).1)),
    ])
}

/// The mean distance by which agents have come nearer to their goals.
fn progress(count: i32, places: impl Iterator<Item = Vec2>) -> f64 {
    let gains =
        (journeys(count).zip(places)).map(|([from, to], at)| from.distance(to) - at.distance(to));
    gains.map(|gain| f64::from(gain.to_f32())).sum::<f64>() / f64::from(count)
}

struct Ours {
    grid: NavGrid,
    crowd: Crowd,
    agents: Vec<Agent>,
}

impl Ours {
    fn new(town: &[[Vec2; 4]], count: i32) -> Self {
        let agents = journeys(count).map(|[from, to]| {
            let mut agent = Agent::new(from, RADIUS, SPEED / TICK_RATE);
            agent.go_to(to);
            agent
        });
        Self {
            grid: grid(town),
            crowd: Crowd::new(),
            agents: agents.collect(),
        }
    }

    fn step(&mut self) {
        self.crowd.step(&self.grid, &mut self.agents);
    }

    fn walked(&self) -> f64 {
        progress(
            self.agents.len() as i32,
            self.agents.iter().map(|agent| agent.position),
        )
    }

    /// The share that is at rest, within twice the radius that its army's bodies alone would fill.
    fn arrived(&self) -> f64 {
        let count = self.agents.len() as i32;
        let near = Fx::from_int(count / 4).sqrt() * RADIUS * 2;
        let is_there = |(agent, [_, goal]): &(&Agent, [Vec2; 2])| {
            agent.has_arrived()
                && agent.velocity() == Vec2::ZERO
                && agent.position.distance(*goal) <= near
        };
        self.agents
            .iter()
            .zip(journeys(count))
            .filter(is_there)
            .count() as f64
            / f64::from(count)
    }
}

struct Theirs {
    world: Archipelago<XY>,
    agents: Vec<landmass::AgentId>,
}

impl Theirs {
    /// It gets the few large polygons of our navmesh, and looks as far for neighbours as we do,
    /// which is faster than its default.
    fn new(town: &[[Vec2; 4]], count: i32) -> Self {
        let mut world = Archipelago::<XY>::new(ArchipelagoOptions {
            neighbourhood: 3.0 * RADIUS.to_f32(),
            ..ArchipelagoOptions::from_agent_radius(RADIUS.to_f32())
        });
        let mesh = NavMesh::new(&FIELD.corners(), town, Fx::ZERO).expect("the town has ground");
        let (mut vertices, mut known) = (Vec::new(), BTreeMap::new());
        let mut index_of = |corner: Vec2| {
            *known.entry(corner.to_array()).or_insert_with(|| {
                vertices.push(corner.to_f32().into());
                vertices.len() - 1
            })
        };
        let polygons: Vec<Vec<usize>> = mesh
            .polygons()
            .map(|corners| corners.map(&mut index_of).collect())
            .collect();
        let mesh = NavigationMesh {
            vertices,
            polygon_type_indices: vec![0; polygons.len()],
            polygons,
            height_mesh: None,
        };
        let mesh = Arc::new(mesh.validate().expect("the polygons are convex"));
        world.add_island(Island::new(Transform::default(), mesh));

        let agents = journeys(count).map(|[from, to]| {
            let (radius, speed) = (RADIUS.to_f32(), SPEED.to_f32());
            let mut agent = landmass::Agent::create(
                from.to_f32().into(),
                Default::default(),
                radius,
                speed,
                speed * 1.25,
            );
            agent.current_target = Some(to.to_f32().into());
            world.add_agent(agent)
        });
        Self {
            agents: agents.collect(),
            world,
        }
    }

    fn step(&mut self) {
        let seconds = 1.0 / TICK_RATE as f32;
        self.world.update(seconds);
        for &id in &self.agents {
            let agent = self.world.get_agent_mut(id).expect("it was added");
            agent.velocity = *agent.get_desired_velocity();
            agent.position += agent.velocity * seconds;
        }
    }

    fn walked(&self) -> f64 {
        let agents = self
            .agents
            .iter()
            .filter_map(|&id| self.world.get_agent(id));
        progress(
            self.agents.len() as i32,
            agents.map(|agent| Vec2::from_f32(agent.position.into())),
        )
    }
}
