//! Writes the page's files, each with a compressed copy beside it.

use std::fs;
use std::io::Write;
use std::path::Path;

use flate2::write::GzEncoder;
use flate2::{Compression, Crc};
use wasm_bindgen_cli_support::Bindgen;

use crate::Result;
use crate::cargo::Game;

const INDEX: &str = include_str!("../page/index.html");
const LOADER: &str = include_str!("../page/loader.js");
const START_CALL: &str = "wasm.__wbindgen_start();";

/// Returns the compressed size of all files.
pub fn write(game: &Game, title: &str, folder: &Path) -> Result<usize> {
    Bindgen::new()
        .input_path(&game.wasm)
        .out_name("game")
        .web(true)?
        .typescript(false)
        .remove_name_section(true)
        .generate(folder)?;
    let wasm = read(&folder.join("game_bg.wasm"))?;
    let bindings = join_to_miniquad(&String::from_utf8(read(&folder.join("game.js"))?)?)?;
    let gl_js = read(&game.gl_js)?;
    let parts = [
        ("game_bg.wasm", &wasm[..]),
        ("game.js", bindings.as_bytes()),
        ("gl.js", &gl_js),
        ("loader.js", LOADER.as_bytes()),
    ];
    // It goes into their URLs, so that a browser's cache can't mix the parts of two builds.
    let mut build = Crc::new();
    parts.iter().for_each(|(_, bytes)| build.update(bytes));
    let index = INDEX
        .replace("{build}", &format!("{:08x}", build.sum()))
        .replace("{wasm_bytes}", &wasm.len().to_string())
        .replace("{title}", &title.replace('&', "&amp;").replace('<', "&lt;"));
    (parts.into_iter().chain([("index.html", index.as_bytes())]))
        .map(|(name, bytes)| write_with_copy(folder, name, bytes))
        .sum()
}

/// wasm-bindgen takes miniquad's imports for a JavaScript module called "env", and starts the
/// program before miniquad knows its memory. This leaves the start to the loader.
fn join_to_miniquad(bindings: &str) -> Result<String> {
    if !bindings.contains(START_CALL) {
        return Err("wasm-bindgen's output doesn't start the program as expected".into());
    }
    let rewrite = |line: &str| {
        let import = line.trim_end_matches(';').strip_prefix("import * as ");
        match import.and_then(|rest| rest.strip_suffix(" from \"env\"")) {
            Some(name) => format!("const {name} = importObject.env;\n"),
            None => line.replace(START_CALL, "") + "\n",
        }
    };
    Ok(bindings.lines().map(rewrite).collect())
}

fn read(path: &Path) -> Result<Vec<u8>> {
    fs::read(path).map_err(|cause| format!("can't read {}: {cause}", path.display()).into())
}

fn write_with_copy(folder: &Path, name: &str, bytes: &[u8]) -> Result<usize> {
    let mut encoder = GzEncoder::new(Vec::new(), Compression::best());
    encoder.write_all(bytes)?;
    let compressed = encoder.finish()?;
    fs::write(folder.join(name), bytes)
        .and_then(|()| fs::write(folder.join(format!("{name}.gz")), &compressed))
        .map_err(|cause| format!("can't write {name} in {}: {cause}", folder.display()))?;
    Ok(compressed.len())
}
