//! Writes each target's well-formed inputs to `corpus/`, where the fuzzer starts from.

use std::path::Path;
use std::{fs, io};

fn main() -> io::Result<()> {
    for target in samestep_fuzz::TARGETS {
        let folder = Path::new(env!("CARGO_MANIFEST_DIR"))
            .join("corpus")
            .join(target.name);
        fs::create_dir_all(&folder)?;
        for (number, seed) in (target.seeds)().iter().enumerate() {
            fs::write(folder.join(format!("seed-{number}")), seed)?;
        }
    }
    Ok(())
}
