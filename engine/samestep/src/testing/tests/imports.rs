//! Imports point one way.

use std::collections::{BTreeMap, BTreeSet};
use std::fs;
use std::path::Path;

type Module = Vec<String>;
type Imports = BTreeMap<Module, BTreeSet<Module>>;

/// The code of each module, without comments and tests.
fn read(folder: &Path, module: &Module, sources: &mut BTreeMap<Module, String>) {
    for entry in fs::read_dir(folder).unwrap() {
        let path = entry.unwrap().path();
        let child = match path.file_stem().unwrap().to_str().unwrap() {
            "tests" => continue,
            "lib" | "main" | "mod" => module.clone(),
            name => [&module[..], &[name.to_owned()]].concat(),
        };
        if path.is_dir() {
            read(&path, &child, sources);
        } else if path.extension().is_some_and(|extension| extension == "rs") {
            let text = fs::read_to_string(path).unwrap();
            let lines = text.lines().take_while(|&line| line != "mod tests {");
            let code = lines.map(|line| line.split("//").next().unwrap());
            sources.insert(child, code.collect());
        }
    }
}

fn words(text: &str) -> impl Iterator<Item = &str> {
    (text.split(|letter: char| !letter.is_alphanumeric() && letter != '_'))
        .filter(|word| !word.is_empty())
}

/// The modules that each one's `use` declarations name, or that a named item is passed on from.
fn imports(sources: &BTreeMap<Module, String>) -> Imports {
    let declarations = |module: &Module| {
        let starts = sources[module].split("use ").skip(1);
        starts.map(|rest| words(rest.split(';').next().unwrap()).collect::<Vec<_>>())
    };
    let child = |parent: &Module, name: &str| {
        Some([&parent[..], &[name.to_owned()]].concat()).filter(|it| sources.contains_key(it))
    };
    let origin = |parent: &Module, name: &str| {
        let mut naming = declarations(parent).filter(|path| path.contains(&name));
        naming.find_map(|path| child(parent, path[0]))
    };
    let mut imports = Imports::new();
    for module in sources.keys() {
        for path in declarations(module) {
            let mut at = match path.first() {
                Some(&"crate") => Module::new(),
                Some(&"super") => module[..module.len() - 1].to_vec(),
                _ => continue,
            };
            for name in &path[1..] {
                let inner = child(&at, name);
                let target = inner.clone().or_else(|| origin(&at, name));
                at = inner.unwrap_or(at);
                // What counts is the two siblings at which the paths part.
                let Some(target) = target else { continue };
                if let Some(depth) = module.iter().zip(&target).position(|(a, b)| a != b) {
                    let [from, to] = [module, &target].map(|it| it[..=depth].to_vec());
                    imports.entry(from).or_default().insert(to);
                }
            }
        }
    }
    imports
}

/// The imports that are left when all that lead to or from no circle are taken away.
fn circles(mut imports: Imports) -> Imports {
    loop {
        let before = imports.clone();
        for targets in imports.values_mut() {
            targets.retain(|target| before.contains_key(target));
        }
        imports.retain(|module, targets| {
            !targets.is_empty() && before.values().any(|others| others.contains(module))
        });
        if imports == before {
            return imports;
        }
    }
}

#[test]
fn no_modules_import_each_other_in_a_circle() {
    let mut sources = BTreeMap::new();
    for folder in ["../../demo/src", "../app/src", "src"] {
        sources.clear();
        let path = Path::new(env!("CARGO_MANIFEST_DIR")).join(folder);
        read(&path, &Module::new(), &mut sources);
        assert_eq!(circles(imports(&sources)), Imports::new(), "{folder}");
    }

    let error = sources.get_mut(&vec!["error".to_owned()]).unwrap();
    error.push_str("use crate::Session;");
    assert!(circles(imports(&sources)).contains_key(&vec!["session".to_owned()]));
}
