//! Embeds every golden replay, since wasm32 has no files to read.

use std::path::Path;
use std::{env, error::Error, fs};

const GOLDEN_FOLDER: &str = "../../demo/tests/golden";

fn main() -> Result<(), Box<dyn Error>> {
    println!("cargo::rerun-if-changed={GOLDEN_FOLDER}");
    let mut entries = Vec::new();
    for file in fs::read_dir(GOLDEN_FOLDER)? {
        let name = file?.file_name().to_string_lossy().into_owned();
        if !name.starts_with('.') {
            let path = format!("/{GOLDEN_FOLDER}/{name}");
            entries.push(format!(
                "({name:?}, include_bytes!(concat!(env!(\"CARGO_MANIFEST_DIR\"), {path:?})))"
            ));
        }
    }
    entries.sort();
    let list = format!("&[{}]", entries.join(", "));
    Ok(fs::write(
        Path::new(&env::var("OUT_DIR")?).join("golden.rs"),
        list,
    )?)
}
