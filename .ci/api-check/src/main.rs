//! Lists the public API of some crates as facts, one a line, and compares two such lists.
//!
//! A plain fact is a promise, such as a function's signature, and losing it is a break. A fact of
//! the form `PROMISE => DEMAND` is something that a user's code must supply, such as a trait's
//! required item or a match arm. Adding a demand to a released promise is a break.
//!
//! A folder to describe holds rustdoc's JSON in `full/` and in `bare/`, with all features and with
//! none, and cargo's `metadata.json`.

mod facts;
mod paths;
mod syntax;

use std::collections::BTreeSet;
use std::error::Error;
use std::fs;
use std::path::Path;
use std::process::ExitCode;

use rustdoc_types::{Crate, FORMAT_VERSION};
use serde_json::Value;

use facts::{DEMANDS, Facts};
use paths::Paths;

/// Marks the facts of a listing that hold only with features on.
const GATED: &str = "[features] ";

fn main() -> Result<ExitCode, Box<dyn Error>> {
    let arguments: Vec<String> = std::env::args().skip(1).collect();
    match &arguments.iter().map(String::as_str).collect::<Vec<_>>()[..] {
        ["list", folder] => {
            let (bare, full) = describe(Path::new(folder), &BTreeSet::new())?;
            for fact in &full {
                println!("{}{fact}", if bare.contains(fact) { "" } else { GATED });
            }
            Ok(ExitCode::SUCCESS)
        }
        ["compare", folder, listing] => {
            let breaks = compare(Path::new(folder), &fs::read_to_string(listing)?)?;
            breaks.iter().for_each(|line| println!("{line}"));
            Ok(u8::from(!breaks.is_empty()).into())
        }
        _ => Err("usage: samestep-api list FOLDER | compare FOLDER LISTING".into()),
    }
}

fn compare(folder: &Path, listing: &str) -> Result<BTreeSet<String>, Box<dyn Error>> {
    let released: BTreeSet<_> = (listing.lines())
        .map(|line| line.trim_start_matches(GATED))
        .collect();
    let is_in_path = |letter: char| letter.is_alphanumeric() || "_:".contains(letter);
    let released_paths = listing.split(|letter| !is_in_path(letter)).collect();
    let (bare, full) = describe(folder, &released_paths)?;

    let mut breaks = BTreeSet::new();
    for line in listing.lines().filter(|line| !line.contains(DEMANDS)) {
        let fact = line.trim_start_matches(GATED);
        if !full.contains(fact) {
            breaks.insert(format!("gone or changed: {fact}"));
        } else if fact == line && !bare.contains(fact) {
            breaks.insert(format!("now needs a feature: {fact}"));
        }
    }
    for fact in bare.union(&full) {
        if let Some((promise, _)) = fact.split_once(DEMANDS)
            && released.contains(promise)
            && !released.contains(fact.as_str())
        {
            breaks.insert(format!("newly demanded: {fact}"));
        }
    }
    Ok(breaks)
}

/// The facts without features, and with all of them.
fn describe(folder: &Path, released: &BTreeSet<&str>) -> Result<(Facts, Facts), Box<dyn Error>> {
    let (bare, full) = (read(&folder.join("bare"))?, read(&folder.join("full"))?);
    let metadata: Value = serde_json::from_slice(&fs::read(folder.join("metadata.json"))?)?;
    let facts_of = |crates| {
        let mut facts = facts::of_crates(crates, &Paths::find(crates, released));
        facts.extend(facts::of_features(crates, &metadata));
        facts
    };
    Ok((facts_of(&bare), facts_of(&full)))
}

fn read(folder: &Path) -> Result<Vec<Crate>, Box<dyn Error>> {
    let mut crates = Vec::new();
    for file in fs::read_dir(folder)? {
        let json: Value = serde_json::from_slice(&fs::read(file?.path())?)?;
        let format = &json["format_version"];
        if *format != FORMAT_VERSION {
            let cure = format!("use Rust 1.95, or move to rustdoc-types 0.{format}");
            return Err(format!("rustdoc wrote format {format}; {cure}").into());
        }
        crates.push(serde_json::from_value(json)?);
    }
    Ok(crates)
}
