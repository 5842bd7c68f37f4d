//! Has cargo build a game for the browser, and reads from its report where everything is.

use std::path::{Path, PathBuf};
use std::process::{Command, Stdio};

use serde_json::Value;

use crate::Result;

const TARGET: &str = "wasm32-unknown-unknown";

pub struct Game {
    pub name: String,
    pub wasm: PathBuf,
    /// The JavaScript half of the very miniquad that the game was built with.
    pub gl_js: PathBuf,
}

pub fn build(package: &str, bin: Option<&str>, profile: &str) -> Result<Game> {
    let output = Command::new(std::env::var_os("CARGO").unwrap_or("cargo".into()))
        .args(["build", "--message-format=json-render-diagnostics"])
        .args(["--target", TARGET, "--package", package])
        .args(["--profile", profile])
        // For `Projectiles`. Flags that the user has set for the target take its place.
        .args(["--config", "build.rustflags=['-Ctarget-feature=+simd128']"])
        .args(bin.map(|name| format!("--bin={name}")))
        .stderr(Stdio::inherit())
        .output()
        .map_err(|cause| format!("can't run cargo: {cause}"))?;
    if !output.status.success() {
        let advice = format!("if it lacks the target, run: rustup target add {TARGET}");
        return Err(format!("cargo couldn't build {package}; {advice}").into());
    }
    read_report(package, &String::from_utf8_lossy(&output.stdout))
}

fn read_report(package: &str, report: &str) -> Result<Game> {
    let artifacts: Vec<Value> = (report.lines())
        .filter_map(|line| serde_json::from_str(line).ok())
        .filter(|message: &Value| message["reason"] == "compiler-artifact")
        .collect();
    let library = |name: &str| {
        let found = artifacts.iter().find(|each| each["target"]["name"] == name);
        found.ok_or(format!("{package} must depend on {name} to run in a page"))
    };
    let text = |value: &Value| value.as_str().unwrap_or_default().to_owned();

    let id = text(&library("wasm_bindgen")?["package_id"]);
    let (theirs, ours) = (id.rsplit(['@', '#']).next(), wasm_bindgen_shared::version());
    let ours = ours.split(' ').next().unwrap_or_default();
    if let Some(theirs) = theirs.filter(|theirs| *theirs != ours) {
        return Err(format!(
            "{package} uses wasm-bindgen {theirs}, and this tool {ours}; bring both to one \
             version with cargo update"
        )
        .into());
    }
    let mut programs = artifacts
        .iter()
        .filter(|each| each["executable"].is_string());
    let program = programs.next().ok_or(format!("{package} has no program"))?;
    if programs.next().is_some() {
        return Err(format!("{package} has several programs; choose one with --bin").into());
    }
    let manifest = text(&library("miniquad")?["manifest_path"]);
    Ok(Game {
        name: text(&program["target"]["name"]),
        wasm: text(&program["executable"]).into(),
        gl_js: Path::new(&manifest).with_file_name("js").join("gl.js"),
    })
}

#[cfg(test)]
mod tests {
    use serde_json::json;

    use super::*;

    fn report(bindgen: &str, programs: &[&str]) -> String {
        let artifact = |name: &str, version: &str, executable: Option<String>| {
            let message = json!({
                "reason": "compiler-artifact",
                "package_id": format!("registry+index#{name}@{version}"),
                "manifest_path": format!("/{name}/Cargo.toml"),
                "target": {"name": name},
                "executable": executable,
            });
            format!("{message}\n")
        };
        let program = |name: &&str| artifact(name, "0.1.0", Some(format!("/{name}.wasm")));
        artifact("wasm_bindgen", bindgen, None)
            + &artifact("miniquad", "0.4.0", None)
            + &programs.iter().map(program).collect::<String>()
    }

    #[test]
    fn a_game_that_would_not_run_is_refused_with_the_way_out() {
        let ours = wasm_bindgen_shared::version();
        let ours = ours.split(' ').next().unwrap();
        let game = read_report("pong", &report(ours, &["pong"])).unwrap();
        assert_eq!(game.gl_js, Path::new("/miniquad/js/gl.js"));
        for (report, advice) in [
            (report("0.2.1", &["pong"]), "cargo update"),
            (report(ours, &["pong", "editor"]), "--bin"),
            (report(ours, &[]), "no program"),
            (String::new(), "must depend on"),
        ] {
            let refusal = read_report("pong", &report).err().unwrap().to_string();
            assert!(refusal.contains(advice), "{refusal}");
        }
    }
}
