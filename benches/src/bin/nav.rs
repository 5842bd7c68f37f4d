//! Path queries on our navmesh, beside the `polyanya` crate. See docs/navigation.md.

use std::io::Write;
use std::process::ExitCode;
use std::time::Duration;

use samestep::Fx;
use samestep::nav::{NavError, NavMesh};
use samestep_benches::nav::files::{MeshFile, parse_queries};
use samestep_benches::nav::generated::Field;
use samestep_benches::nav::{Query, lengths, race};
use samestep_benches::report::warn_of_debug_build;
use samestep_benches::stopwatch::time;
use serde_json::json;

const USAGE: &str = "usage: nav MESH QUERIES, or nav alone for the generated maps";

fn main() -> ExitCode {
    // The summary is always JSON, but the option that the other benchmarks take does no harm.
    let arguments: Vec<String> = std::env::args()
        .skip(1)
        .filter(|word| word != "--json")
        .collect();
    warn_of_debug_build();
    let result = match &arguments[..] {
        [] => run_generated(),
        [mesh, queries] => run_files(mesh, queries),
        _ => {
            eprintln!("{USAGE}");
            return ExitCode::from(2);
        }
    };
    if let Err(error) = &result {
        eprintln!("error: {error}");
    }
    ExitCode::from(u8::from(result.is_err()))
}

fn run_files(mesh_path: &str, queries_path: &str) -> Result<(), String> {
    let file = read(mesh_path, MeshFile::parse)?;
    let queries = read(queries_path, parse_queries)?;
    let (mesh, build_time) = build(mesh_path, || file.ours())?;
    for length in lengths(&mesh, &queries) {
        print(&length.map_or("none".to_owned(), |length| format!("{length:.5}")))?;
    }
    summarise(mesh_path, &mesh, build_time, file.theirs(), &queries)
}

fn run_generated() -> Result<(), String> {
    for (name, field) in [
        ("boulders", Field::scattered(Fx::from_int(5))),
        ("posts", Field::scattered(Fx::ONE)),
        ("corridor", Field::corridor()),
    ] {
        let (mesh, build_time) = build(name, || field.ours())?;
        summarise(
            name,
            &mesh,
            build_time,
            Some(field.theirs()),
            &field.queries(&mesh),
        )?;
    }
    Ok(())
}

fn read<T>(path: &str, parse: fn(&str) -> Result<T, String>) -> Result<T, String> {
    let text = std::fs::read_to_string(path).map_err(|error| format!("{path}: {error}"))?;
    parse(&text).map_err(|error| format!("{path}: {error}"))
}

/// The baseline never gives up on a search, so ours doesn't either.
fn build(
    map: &str,
    build: impl FnOnce() -> Result<NavMesh, NavError>,
) -> Result<(NavMesh, Duration), String> {
    let (mesh, build_time) = time(build);
    let mesh = mesh.map_err(|error| format!("{map}: {error}"))?;
    Ok((mesh.with_step_limit(u32::MAX), build_time))
}

fn summarise(
    map: &str,
    mesh: &NavMesh,
    build_time: Duration,
    theirs: Option<polyanya::Mesh>,
    queries: &[Query],
) -> Result<(), String> {
    let times = race(mesh, theirs, queries);
    let summary = json!({
        "map": map,
        "polygons": mesh.polygons().count(),
        "queries": queries.len(),
        "build_us": build_time.as_micros() as u64,
        "samestep_us": times.samestep_us,
        "polyanya_us": times.polyanya.as_ref().map(|baseline| baseline.us),
        "disagreements": times.polyanya.as_ref().map(|baseline| baseline.disagreements.total()),
        "causes": times.polyanya.as_ref().map(|baseline| baseline.disagreements),
    });
    print(&summary.to_string())
}

fn print(line: &str) -> Result<(), String> {
    writeln!(std::io::stdout(), "{line}").map_err(|error| format!("cannot print: {error}"))
}
