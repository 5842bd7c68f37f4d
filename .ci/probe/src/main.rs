//! Prints a line about the platform, then one for each result that must not depend on it.
//! `.ci/targets` runs this on every target and compares the results.

// The vectors that are shared with the core's tests name it as those do.
extern crate samestep as samestep_core;

#[path = "../../../engine/physics/src/tests/fairground.rs"]
mod fairground;
#[path = "../../../engine/core/tests/core/maths_vectors.rs"]
mod maths_vectors;
mod planted;
mod replays;
mod vectors;

use std::env::consts::ARCH;
use std::process::ExitCode;

use fearless_simd::Level;

fn main() -> ExitCode {
    // On wasm32, the standard hook has nowhere to write.
    std::panic::set_hook(Box::new(|panic| print_line(&panic.to_string())));
    print_line(&platform());
    for (name, compute) in vectors::ALL {
        print_line(&format!("vector/{name} {:016x}", compute()));
    }
    if cfg!(feature = "planted") {
        for (name, flaw) in planted::ALL {
            print_line(&format!("planted/{name} {:016x}", planted::play(flaw)));
        }
    }
    let mut status = ExitCode::SUCCESS;
    let play: fn() -> u64 = || fairground::play(samestep_physics::World::step);
    let physics = ("physics", play, fairground::CHECKSUM);
    for &(name, compute, pinned) in maths_vectors::ALL.iter().chain([&physics]) {
        let mut text = format!("{:016x}", compute());
        if text != format!("{pinned:016x}") {
            status = ExitCode::FAILURE;
            text += &format!(" failed: pinned as {pinned:016x}");
        }
        print_line(&format!("vector/{name} {text}"));
    }
    for (name, result) in replays::check_all() {
        let text = result.unwrap_or_else(|cause| {
            status = ExitCode::FAILURE;
            format!("failed: {cause}")
        });
        print_line(&format!("replay/{name} {text}"));
    }
    status
}

/// Lets the script see that a run was of the build and the instruction set that it asked for.
fn platform() -> String {
    let mut words = vec![ARCH];
    if cfg!(windows) {
        words.push("windows");
    }
    words.push(if cfg!(debug_assertions) {
        "debug"
    } else {
        "release"
    });
    // As the engine chooses it. Only the name before the parenthesis counts.
    let level = format!("{:?}", Level::try_detect().unwrap_or(Level::baseline())).to_lowercase();
    words.extend(level.split('(').next());
    if cfg!(target_feature = "avx2") {
        words.push("v3");
    }
    words.join(" ")
}

#[cfg(not(target_arch = "wasm32"))]
fn print_line(line: &str) {
    println!("{line}");
}

#[cfg(target_arch = "wasm32")]
#[expect(unsafe_code)]
fn print_line(line: &str) {
    #[link(wasm_import_module = "probe")]
    unsafe extern "C" {
        /// Only reads, and JavaScript checks the bounds. See run-wasm.mjs.
        safe fn print_line(start: *const u8, length: usize);
    }
    print_line(line.as_ptr(), line.len());
}
