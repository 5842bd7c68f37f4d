//! What each public item promises to its users, and demands of them.

use std::collections::BTreeSet;

use rustdoc_types::{
    Attribute, Crate, Generics, Id, Impl, Item, ItemEnum, StructKind, Trait, VariantKind,
};
use serde_json::Value;

use crate::paths::{PRIVATE, Paths, crate_name, is_hidden};
use crate::syntax::{Syntax, enclose, word_if};

pub type Facts = BTreeSet<String>;

/// Stands between a promise and a demand that comes with it.
pub const DEMANDS: &str = " => ";
/// Stable Rust can't name these.
const UNSTABLE_TRAITS: [&str; 4] = [
    "Freeze",
    "UnsafeUnpin",
    "StructuralPartialEq",
    "TrivialClone",
];

pub fn of_crates(crates: &[Crate], paths: &Paths<'_>) -> Facts {
    let mut all = Facts::new();
    for (kind, names, item) in paths.all() {
        let (name, kind) = (&names[0], format!("{kind:?}").to_lowercase());
        all.insert(format!("{name}: public {kind}"));
        for alias in &names[1..] {
            // A module has no identity: only the paths through it matter.
            let target = if kind == "module" { "" } else { name };
            all.insert(
                format!("{alias}: public {kind} {target}")
                    .trim_end()
                    .to_owned(),
            );
        }
        if let Some((krate, item)) = item {
            let (syntax, facts) = (Syntax { krate, paths }, &mut all);
            Lister { syntax, facts }.item(name, item);
        }
    }
    for krate in crates {
        for item in krate.index.values() {
            if let ItemEnum::Impl(block) = &item.inner
                && !is_hidden(item)
            {
                let (syntax, facts) = (Syntax { krate, paths }, &mut all);
                Lister { syntax, facts }.impl_block(block);
            }
        }
    }
    all
}

/// The public cargo features, and which of them each one switches on.
pub fn of_features(crates: &[Crate], metadata: &Value) -> Facts {
    let mut facts = Facts::new();
    for package in metadata["packages"].as_array().into_iter().flatten() {
        let name = package["name"].as_str().unwrap_or("").replace('-', "_");
        let is_listed = crates.iter().any(|krate| crate_name(krate) == name);
        let Some(features) = package["features"].as_object().filter(|_| is_listed) else {
            continue;
        };
        let is_public = |feature: &str| features.contains_key(feature) && !feature.starts_with('_');
        for (feature, enabled) in features.iter().filter(|(feature, _)| is_public(feature)) {
            facts.insert(format!("{name}: feature {feature}"));
            let enabled = enabled.as_array().into_iter().flatten();
            for other in enabled.filter_map(Value::as_str).filter(|f| is_public(f)) {
                facts.insert(format!("{name}: feature {feature} enables {other}"));
            }
        }
    }
    facts
}

struct Lister<'a> {
    syntax: Syntax<'a>,
    facts: &'a mut Facts,
}

impl<'a> Lister<'a> {
    fn get(&self, ids: impl IntoIterator<Item = &'a Id>) -> Vec<(&'a str, &'a Item)> {
        let items = ids.into_iter().map(|id| &self.syntax.krate.index[id]);
        (items.map(|item| (item.name.as_deref().unwrap_or(""), item))).collect()
    }

    fn promise(&mut self, promise: String, demands: impl IntoIterator<Item = String>) {
        let demands = demands.into_iter();
        (self.facts).extend(demands.map(|demand| format!("{promise}{DEMANDS}{demand}")));
        self.facts.insert(promise);
    }

    fn declare(&mut self, path: &str, keyword: &str, generics: &Generics, rest: &str) {
        let parameters = self.syntax.parameters(generics);
        let conditions = self.syntax.where_clause(generics);
        (self.facts).insert(format!("{path}: {keyword}{parameters}{rest}{conditions}"));
    }

    fn item(&mut self, path: &str, item: &'a Item) {
        let syntax = self.syntax;
        match &item.inner {
            ItemEnum::Function(function) => {
                let signature = syntax.signature(&function.header, &function.sig);
                self.declare(path, "fn", &function.generics, &signature);
                if function.header.is_const {
                    self.facts.insert(format!("{path}: const fn"));
                }
            }
            ItemEnum::Constant { type_, .. } | ItemEnum::AssocConst { type_, .. } => {
                self.promise(format!("{path}: const {}", syntax.ty(type_)), []);
            }
            ItemEnum::Static(value) => {
                let access = word_if(value.is_mutable, "mut ");
                let ty = syntax.ty(&value.type_);
                self.promise(format!("{path}: static {access}{ty}"), []);
            }
            ItemEnum::StructField(ty) => self.promise(format!("{path}: {}", syntax.ty(ty)), []),
            ItemEnum::TypeAlias(alias) => {
                let target = format!(" = {}", syntax.ty(&alias.type_));
                self.declare(path, "type", &alias.generics, &target);
            }
            ItemEnum::AssocType {
                generics,
                bounds,
                type_,
            } => {
                let bounds = word_if(!bounds.is_empty(), ": ").to_owned() + &syntax.bounds(bounds);
                let target = syntax.optional(" = ", type_);
                self.declare(path, "type", generics, &(bounds + &target));
            }
            ItemEnum::Struct(structure) => {
                self.declare(path, "struct", &structure.generics, "");
                match &structure.kind {
                    StructKind::Unit => self.members(path, item, "unit", [], false),
                    StructKind::Tuple(fields) => self.tuple(path, item, fields),
                    StructKind::Plain {
                        fields,
                        has_stripped_fields,
                    } => self.members(path, item, "fields", fields, *has_stripped_fields),
                }
            }
            ItemEnum::Union(union) => {
                self.declare(path, "union", &union.generics, "");
                self.members(path, item, "fields", &union.fields, true);
            }
            ItemEnum::Enum(choice) => {
                self.declare(path, "enum", &choice.generics, "");
                let (variants, has_private) = (&choice.variants, choice.has_stripped_variants);
                self.members(path, item, "variants", variants, has_private);
            }
            ItemEnum::Variant(variant) => {
                self.facts.insert(format!("{path}: variant"));
                match &variant.kind {
                    VariantKind::Plain => self.members(path, item, "unit", [], false),
                    VariantKind::Tuple(fields) => self.tuple(path, item, fields),
                    VariantKind::Struct {
                        fields,
                        has_stripped_fields,
                    } => self.members(path, item, "fields", fields, *has_stripped_fields),
                }
            }
            ItemEnum::Trait(definition) => self.trait_definition(path, definition),
            _ => {}
        }
    }

    fn tuple(&mut self, path: &str, owner: &Item, fields: &'a [Option<Id>]) {
        let has_private = fields.contains(&None);
        self.members(path, owner, "tuple", fields.iter().flatten(), has_private);
    }

    /// Fields or variants. Where a user can write them all out, each one is a demand as well.
    fn members(
        &mut self,
        path: &str,
        owner: &Item,
        form: &str,
        ids: impl IntoIterator<Item = &'a Id>,
        has_private: bool,
    ) {
        let members = self.get(ids);
        if !has_private && !owner.attrs.contains(&Attribute::NonExhaustive) {
            let names = members.iter().map(|(name, _)| (*name).to_owned());
            self.promise(format!("{path}: exhaustive {form}"), names);
        }
        self.children(path, members);
    }

    fn children(&mut self, path: &str, children: Vec<(&str, &'a Item)>) {
        for (name, child) in children {
            if !is_hidden(child) {
                self.item(&format!("{path}::{name}"), child);
            }
        }
    }

    fn trait_definition(&mut self, path: &str, definition: &'a Trait) {
        let keyword = format!("{}trait", word_if(definition.is_unsafe, "unsafe "));
        let bounds = word_if(!definition.bounds.is_empty(), ": ").to_owned()
            + &self.syntax.bounds(&definition.bounds);
        self.declare(path, &keyword, &definition.generics, &bounds);
        if definition.is_dyn_compatible {
            self.facts.insert(format!("{path}: dyn compatible"));
        }
        let items = self.get(&definition.items);
        let required = items.iter().filter(|(_, item)| match &item.inner {
            ItemEnum::Function(function) => !function.has_body,
            ItemEnum::AssocConst { value, .. } => value.is_none(),
            _ => true,
        });
        let required = required.map(|(name, _)| (*name).to_owned());
        self.promise(format!("{path}: can be implemented"), required);
        self.children(path, items);
    }

    fn impl_block(&mut self, block: &'a Impl) {
        let (syntax, mut items) = (self.syntax, self.get(&block.items));
        let (owner, conditions) = (syntax.ty(&block.for_), syntax.conditions(&block.generics));
        let implemented = block.trait_.as_ref().map(|path| syntax.path(path));
        let is_unstable = |name: &String| UNSTABLE_TRAITS.iter().any(|end| name.ends_with(end));
        if block.is_negative
            || block.blanket_impl.is_some()
            || owner.contains(PRIVATE)
            || (implemented.iter()).any(|name| name.contains(PRIVATE) || is_unstable(name))
        {
            return;
        }
        match implemented {
            Some(name) => {
                self.promise(format!("{owner}: impl {name}"), conditions);
                // The trait itself gives the other items' signatures.
                items.retain(|(_, item)| matches!(item.inner, ItemEnum::AssocType { .. }));
                self.children(&format!("<{owner} as {name}>"), items);
            }
            None => self.children(&(owner + &enclose("[", conditions, "]")), items),
        }
    }
}
