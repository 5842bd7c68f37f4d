//! Finds the paths by which a user can name each item, through re-exports and across crates.

use std::collections::{BTreeSet, HashMap};

use rustdoc_types::{Attribute, Crate, Id, Item, ItemEnum, ItemKind};

/// Stands for the path of an item that no user can name.
pub const PRIVATE: &str = "{private}";

/// Where an item is defined. Unlike an [`Id`], it is the same in every crate's JSON.
type Definition<'a> = (&'a [String], ItemKind);

pub struct Paths<'a> {
    crates: &'a [Crate],
    items: HashMap<Definition<'a>, (&'a Crate, &'a Item)>,
    /// The first path of each is the one that facts use.
    public: HashMap<Definition<'a>, Vec<String>>,
}

pub fn is_hidden(item: &Item) -> bool {
    let hides = |text: &str| text.starts_with("#[doc(") && text.contains("hidden");
    (item.attrs.iter()).any(|attribute| matches!(attribute, Attribute::Other(text) if hides(text)))
}

pub fn crate_name(krate: &Crate) -> &str {
    &krate.paths[&krate.root].path[0]
}

fn definition(krate: &Crate, id: Id) -> Option<Definition<'_>> {
    let summary = krate.paths.get(&id)?;
    Some((&summary.path, summary.kind))
}

impl<'a> Paths<'a> {
    /// A path in `released` is preferred, so that a further re-export changes no fact.
    pub fn find(crates: &'a [Crate], released: &BTreeSet<&str>) -> Self {
        let items = crates.iter().flat_map(|krate| {
            let own = krate.index.values().filter(|item| item.crate_id == 0);
            own.filter_map(move |item| Some((definition(krate, item.id)?, (krate, item))))
        });
        let mut paths = Self {
            crates,
            items: items.collect(),
            public: HashMap::new(),
        };
        for krate in crates {
            paths.visit_children(krate, &krate.index[&krate.root], crate_name(krate));
        }
        for names in paths.public.values_mut() {
            names.sort_by_key(|name| (!released.contains(name.as_str()), name.len(), name.clone()));
            names.dedup();
        }
        paths
    }

    /// The item behind `id`, in the crate that defines it.
    fn resolve(&self, krate: &'a Crate, id: Id) -> Option<(&'a Crate, &'a Item)> {
        let own = krate.index.get(&id).filter(|item| item.crate_id == 0);
        (own.map(|item| (krate, item))).or_else(|| self.items.get(&definition(krate, id)?).copied())
    }

    fn visit_children(&mut self, krate: &'a Crate, parent: &'a Item, path: &str) {
        let ItemEnum::Module(module) = &parent.inner else {
            return;
        };
        let children = module.items.iter().map(|id| &krate.index[id]);
        for child in children.filter(|child| !is_hidden(child)) {
            match (&child.inner, &child.name) {
                (ItemEnum::Use(import), _) if import.is_glob => {
                    if let Some((krate, module)) = import.id.and_then(|id| self.resolve(krate, id))
                    {
                        self.visit_children(krate, module, path);
                    }
                }
                (ItemEnum::Use(import), _) => {
                    if let Some(id) = import.id {
                        self.visit(krate, id, format!("{path}::{}", import.name));
                    }
                }
                (_, Some(name)) => self.visit(krate, child.id, format!("{path}::{name}")),
                (_, None) => {}
            }
        }
    }

    fn visit(&mut self, krate: &'a Crate, id: Id, path: String) {
        if let Some((krate, item)) = self.resolve(krate, id) {
            if is_hidden(item) {
                return;
            }
            self.visit_children(krate, item, &path);
        }
        if let Some(definition) = definition(krate, id) {
            self.public.entry(definition).or_default().push(path);
        }
    }

    /// Each public item's kind and paths, and the item itself unless another crate defines it.
    pub fn all(&self) -> impl Iterator<Item = (ItemKind, &[String], Option<(&Crate, &Item)>)> {
        (self.public.iter()).map(|(key, paths)| (key.1, &paths[..], self.items.get(key).copied()))
    }

    /// How facts name the item `id` of `krate`'s JSON.
    pub fn name(&self, krate: &'a Crate, id: Id) -> String {
        let Some(definition @ (path, _)) = definition(krate, id) else {
            return PRIVATE.into();
        };
        if let Some(paths) = self.public.get(&definition) {
            return paths[0].clone();
        }
        let (home, name) = (&path[0], &path[path.len() - 1]);
        if self.crates.iter().any(|own| crate_name(own) == home) {
            format!("{PRIVATE}::{name}")
        } else if ["std", "core", "alloc"].contains(&home.as_str()) {
            // Rust moves items between these three, and between their private modules.
            format!("std::{}::{name}", path[1])
        } else {
            format!("{home}::{name}")
        }
    }
}
