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
    pub disagreements: usize,
}

/// Times both. `theirs` is baked as it is and with its polygons merged, and the faster one counts.
pub fn race(ours: &NavMesh, theirs: Option<polyanya::Mesh>, queries: &[Query]) -> Times {
    let our_queries: Vec<[Vec2; 2]> = queries.iter().map(|query| query.map(fixed)).collect();
    let their_queries: Vec<[glam::Vec2; 2]> = (queries.iter())
        .map(|query| query.map(|[x, y]| glam::vec2(x as f32, y as f32)))
        .collect();
    let expected = lengths(ours, queries);
    let variants: Vec<(polyanya::Mesh, usize)> = [false, true]
        .into_iter()
        .filter_map(|is_merged| prepare(theirs.clone()?, is_merged, their_queries.clone()))
        .map(|(mesh, lengths)| {
            let pairs = lengths.into_iter().zip(&expected);
            (mesh, pairs.filter(|&(a, &b)| !agree(a, b)).count())
        })
        .collect();

    let mut waypoints = Waypoints::new();
    let medians = medians(1 + variants.len(), |runner| match runner {
        0 => our_queries.iter().for_each(|&[from, to]| {
            black_box((ours.path(from, to, &mut waypoints), &waypoints));
        }),
        _ => drop(black_box(their_lengths(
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
) -> Option<(polyanya::Mesh, Vec<Option<f64>>)> {
    let (sender, receiver) = mpsc::channel();
    std::thread::spawn(move || {
        while is_merged && mesh.merge_polygons() {}
        mesh.bake();
        let lengths = their_lengths(&mesh, &queries);
        sender.send((mesh, lengths)).ok();
    });
    receiver.recv_timeout(PATIENCE).ok()
}

fn their_lengths(mesh: &polyanya::Mesh, queries: &[[glam::Vec2; 2]]) -> Vec<Option<f64>> {
    let length = |&[from, to]: &[glam::Vec2; 2]| Some(mesh.path(from, to)?.length.into());
    queries.iter().map(length).collect()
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
