//! The `nav` benchmark: the same queries on our navmesh and on the `polyanya` crate's.

pub mod files;
pub mod generated;

use std::hint::black_box;
use std::sync::mpsc;
use std::time::{Duration, Instant};

use samestep::nav::{NavMesh, PathEnd};
use samestep::{Fx, List, Vec2};

use crate::stopwatch::{median_us, time};

/// An end on a slanted wall may be rounded to just off the mesh. This near, it counts as on it.
const ON_EDGE: f64 = 0.001;
/// Lengths that differ by more than this share are counted as a disagreement.
const AGREEMENT: f64 = 0.001;
/// How long the crate gets to prepare a mesh and answer all queries once.
const PATIENCE: Duration = Duration::from_secs(60);

type Waypoints = List<Vec2, { 1 << 20 }>;

/// A start and a goal.
pub type Query = [[f64; 2]; 2];

/// Rounds to the nearest point of ours.
pub fn fixed(point: [f64; 2]) -> Vec2 {
    let [x, y] = point.map(|part| Fx::from_bits((part * 65_536.0).round() as i32));
    Vec2::new(x, y)
}

fn distance(a: Vec2, b: Vec2) -> f64 {
    let part = |a: Fx, b: Fx| (f64::from(a.to_bits()) - f64::from(b.to_bits())) / 65_536.0;
    part(a.x, b.x).hypot(part(a.y, b.y))
}

/// The length of each path, or `None` if an end is off the mesh or there is no way.
pub fn lengths(mesh: &NavMesh, queries: &[Query]) -> Vec<Option<f64>> {
    let mut waypoints = Waypoints::new();
    let length = |query: &Query| {
        let [from, to] = query.map(fixed);
        let end = mesh.path(from, to, &mut waypoints);
        let arrives = matches!(end, PathEnd::Goal | PathEnd::Nearest)
            && distance(from, mesh.nearest(from)) < ON_EDGE
            && distance(to, *waypoints.last()?) < ON_EDGE
            && (end == PathEnd::Goal || !mesh.contains(to));
        let legs = [from]
            .into_iter()
            .chain(waypoints.iter().copied())
            .zip(&waypoints);
        arrives.then(|| legs.map(|(a, &b)| distance(a, b)).sum())
    };
    queries.iter().map(length).collect()
}

/// The time for all queries.
pub struct Times {
    /// Ours, in microseconds.
    pub samestep_us: f64,
    /// `None` if the crate refuses the mesh, panics or takes over a minute.
    pub polyanya: Option<Baseline>,
}

/// How the `polyanya` crate did.
pub struct Baseline {
    /// Its time in microseconds.
    pub us: f64,
    /// The queries to which it gave another length than ours.
    pub disagreements: Disagreements,
}

/// Queries with two lengths, by the cause.
#[derive(Clone, Copy, Debug, Default, PartialEq, serde::Serialize)]
pub struct Disagreements {
    /// The crate finds no path, and we find one that stays on the mesh.
    pub theirs_missing: usize,
    /// Its path is longer than one of ours that stays on the mesh.
    pub theirs_longer: usize,
    /// Its path is shorter, but crosses an obstacle.
    pub theirs_blocked: usize,
    /// It has a sound path, and ours is longer or missing.
    pub ours_worse: usize,
}

impl Disagreements {
    /// Adds the causes up.
    pub fn total(self) -> usize {
        self.theirs_missing + self.theirs_longer + self.theirs_blocked + self.ours_worse
    }

    fn between(ours: &NavMesh, queries: &[Query], paths: &[Option<polyanya::Path>]) -> Self {
        let mut found = Self::default();
        for ((query, our_length), path) in queries.iter().zip(lengths(ours, queries)).zip(paths) {
            let their_length = path.as_ref().map(|path| f64::from(path.length));
            if agree(our_length, their_length) {
                continue;
            }
            let turns = path.iter().flat_map(|path| &path.path);
            let points: Vec<Vec2> = (turns.map(|turn| [turn.x.into(), turn.y.into()]))
                .map(fixed)
                .collect();
            let mut legs = [fixed(query[0])]
                .into_iter()
                .chain(points.clone())
                .zip(points);
            *match (our_length, their_length) {
                (_, None) => &mut found.theirs_missing,
                (Some(ours), Some(theirs)) if ours < theirs => &mut found.theirs_longer,
                _ if legs.all(|(from, to)| ours.is_clear(from, to)) => &mut found.ours_worse,
                _ => &mut found.theirs_blocked,
            } += 1;
        }
        found
    }
}

/// Times both. `theirs` is baked as it is and with its polygons merged, and the faster one counts.
pub fn race(ours: &NavMesh, theirs: Option<polyanya::Mesh>, queries: &[Query]) -> Times {
    let our_queries: Vec<[Vec2; 2]> = queries.iter().map(|query| query.map(fixed)).collect();
    let their_queries: Vec<[glam::Vec2; 2]> = (queries.iter())
        .map(|query| query.map(|[x, y]| glam::vec2(x as f32, y as f32)))
        .collect();
    let variants: Vec<(polyanya::Mesh, Disagreements)> = [false, true]
        .into_iter()
        .filter_map(|is_merged| prepare(theirs.clone()?, is_merged, their_queries.clone()))
        .map(|(mesh, paths)| (mesh, Disagreements::between(ours, queries, &paths)))
        .collect();

    let mut waypoints = Waypoints::new();
    let medians = medians(1 + variants.len(), |runner| match runner {
        0 => our_queries.iter().for_each(|&[from, to]| {
            black_box((ours.path(from, to, &mut waypoints), &waypoints));
        }),
        _ => drop(black_box(their_paths(
            &variants[runner - 1].0,
            &their_queries,
        ))),
    });
    let baselines = (medians[1..].iter().zip(&variants))
        .map(|(&us, &(_, disagreements))| Baseline { us, disagreements });
    Times {
        samestep_us: medians[0],
        polyanya: baselines.min_by(|a, b| a.us.total_cmp(&b.us)),
    }
}

/// Bakes a mesh and tries it, on a thread of its own in case the crate panics or never finishes.
fn prepare(
    mut mesh: polyanya::Mesh,
    is_merged: bool,
    queries: Vec<[glam::Vec2; 2]>,
) -> Option<(polyanya::Mesh, Vec<Option<polyanya::Path>>)> {
    let (sender, receiver) = mpsc::channel();
    std::thread::spawn(move || {
        while is_merged && mesh.merge_polygons() {}
        mesh.bake();
        let paths = their_paths(&mesh, &queries);
        sender.send((mesh, paths)).ok();
    });
    receiver.recv_timeout(PATIENCE).ok()
}

fn their_paths(mesh: &polyanya::Mesh, queries: &[[glam::Vec2; 2]]) -> Vec<Option<polyanya::Path>> {
    queries
        .iter()
        .map(|&[from, to]| mesh.path(from, to))
        .collect()
}

fn agree(a: Option<f64>, b: Option<f64>) -> bool {
    match (a, b) {
        (Some(a), Some(b)) => (a - b).abs() <= AGREEMENT * a.max(1.0),
        _ => a == b,
    }
}

/// In microseconds. The runners take turns for a second, and three times unless that takes long.
fn medians(runners: usize, mut run: impl FnMut(usize)) -> Vec<f64> {
    let (start, mut samples) = (Instant::now(), vec![Vec::new(); runners]);
    while start.elapsed() < Duration::from_secs(if samples[0].len() < 3 { 20 } else { 1 }) {
        for (runner, samples) in samples.iter_mut().enumerate() {
            samples.push(time(|| run(runner)).1);
        }
    }
    samples.into_iter().map(median_us).collect()
}
