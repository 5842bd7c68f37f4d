//! `new`.

use std::path::{Path, PathBuf};
use std::{fs, io};

use serde_json::json;

use crate::cli::New;
use crate::failure::Failure;
use crate::output::Output;

/// The example `starter`, so that the project is compiled and tested with this crate.
const FILES: [(&str, &str); 8] = [
    (".gitignore", "/site\n/target\n"),
    (
        "Cargo.toml",
        include_str!("../../examples/starter/Cargo.toml.in"),
    ),
    (
        "README.md",
        include_str!("../../examples/starter/README.md"),
    ),
    ("src/bot.rs", include_str!("../../examples/starter/bot.rs")),
    (
        "src/main.rs",
        include_str!("../../examples/starter/main.rs"),
    ),
    (
        "src/rules.rs",
        include_str!("../../examples/starter/rules.rs"),
    ),
    (
        "src/tests.rs",
        include_str!("../../examples/starter/tests.rs"),
    ),
    (
        "src/view.rs",
        include_str!("../../examples/starter/view.rs"),
    ),
];
/// What a room and a replay take.
const MAX_ID_BYTES: usize = 32;
/// Cargo refuses these as a program's name, or would take the project for one of its dependencies.
const RESERVED: [&str; 8] = [
    "build",
    "deps",
    "examples",
    "incremental",
    "macroquad",
    "samestep",
    "samestep-app",
    "test",
];

enum Engine {
    Checkout(PathBuf),
    Git(String),
}

pub fn run(new: &New, output: Output) -> Result<(), Failure> {
    let (id, engine) = (id_of(&new.folder)?, Engine::find(new.engine.as_deref())?);
    let folder = new.folder.display().to_string();
    if new.folder.symlink_metadata().is_ok()
        && !fs::read_dir(&new.folder).is_ok_and(|mut it| it.next().is_none())
    {
        return Err(Failure::Failed(format!(
            "{folder} is there already; name a new or an empty folder"
        )));
    }
    write(&new.folder, &id, &engine)
        .map_err(|cause| Failure::Failed(format!("can't write to {folder}: {cause}")))?;
    let sentence = format!(
        "wrote the game {id} to {folder}\nin there, play it with: cargo run --no-default-features"
    );
    output.emit("created", json!({"path": folder, "game": id}), sentence);
    Ok(())
}

fn id_of(folder: &Path) -> Result<String, Failure> {
    let name = folder.file_name().unwrap_or_default().to_string_lossy();
    let is_plain = name.starts_with(|first: char| first.is_ascii_alphabetic())
        && (name.bytes()).all(|byte| byte.is_ascii_alphanumeric() || b"-_".contains(&byte));
    let fault = match &*name {
        _ if !is_plain => {
            "must begin with a letter from a to z, and have only those, digits, - and _"
        }
        _ if name.len() > MAX_ID_BYTES => "can have 32 letters at most",
        name if RESERVED.contains(&name) => "means something else to cargo; choose another",
        _ => return Ok(name.into_owned()),
    };
    Err(Failure::Usage(format!(
        "{name:?} would be the game's id, which {fault}"
    )))
}

impl Engine {
    /// By default it is where this program was built from.
    fn find(given: Option<&str>) -> Result<Self, Failure> {
        match given {
            Some(url) if url.contains("://") => return Ok(Self::Git(url.to_owned())),
            Some(url)
                if let Some((host, path)) =
                    url.strip_prefix("git@").and_then(|it| it.split_once(':')) =>
            {
                return Ok(Self::Git(format!("ssh://git@{host}/{path}")));
            }
            _ => {}
        }
        let place = Path::new(given.unwrap_or(concat!(env!("CARGO_MANIFEST_DIR"), "/../..")));
        let root = fs::canonicalize(place)
            .ok()
            .filter(|it| it.join("engine/app/Cargo.toml").is_file());
        root.map(Self::Checkout).ok_or_else(|| {
            let what = given.unwrap_or("the folder that this program was built from");
            Failure::Usage(format!(
                "{what} is no checkout of samestep; give one or its git URL with --engine"
            ))
        })
    }

    /// How a manifest names the crate in `folder`. A JSON string is a TOML string too.
    fn dependency(&self, folder: &str) -> String {
        match self {
            Self::Checkout(root) => {
                format!("path = {}", json!(root.join(folder).to_string_lossy()))
            }
            Self::Git(url) => format!("git = {}", json!(url)),
        }
    }

    fn packager(&self) -> String {
        match self {
            Self::Checkout(root) => format!(
                "--locked --path {}",
                json!(root.join("demo/web").to_string_lossy())
            ),
            Self::Git(url) => format!("--git {url} samestep-web"),
        }
    }
}

fn write(folder: &Path, id: &str, engine: &Engine) -> io::Result<()> {
    let name = id[..1].to_uppercase() + &id[1..].replace(['-', '_'], " ");
    fs::create_dir_all(folder.join("src"))?;
    for (path, text) in FILES {
        let text = (text
            .replace("\"starter\"", "\"{id}\"")
            .replace("\"Starter\"", "\"{name}\""))
        .replace("{id}", id)
        .replace("{name}", &name)
        .replace("{samestep}", &engine.dependency("engine/samestep"))
        .replace("{app}", &engine.dependency("engine/app"))
        .replace("{packager}", &engine.packager());
        fs::write(folder.join(path), text)?;
    }
    // The versions that the engine was tested with, and the wasm-bindgen that its packager reads.
    if let Engine::Checkout(root) = engine
        && let Ok(lock) = fs::read(root.join("Cargo.lock"))
    {
        fs::write(folder.join("Cargo.lock"), lock)?;
    }
    Ok(())
}
