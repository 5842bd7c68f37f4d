//! Writes types and signatures much as Rust does, with public paths and without argument names.

use std::collections::BTreeSet;

use rustdoc_types::{
    AssocItemConstraintKind, Crate, FunctionHeader, FunctionSignature, GenericArg, GenericArgs,
    GenericBound, GenericParamDefKind, Generics, Path, PreciseCapturingArg, Term,
    TraitBoundModifier, Type, WherePredicate,
};

use crate::paths::Paths;

#[derive(Clone, Copy)]
pub struct Syntax<'a> {
    pub krate: &'a Crate,
    pub paths: &'a Paths<'a>,
}

/// `parts` with commas between `open` and `close`, or nothing if there are none.
pub fn enclose(open: &str, parts: impl IntoIterator<Item = String>, close: &str) -> String {
    match Vec::from_iter(parts).join(", ") {
        list if list.is_empty() => list,
        list => format!("{open}{list}{close}"),
    }
}

pub fn word_if(condition: bool, word: &str) -> &str {
    if condition { word } else { "" }
}

impl Syntax<'_> {
    pub fn ty(self, ty: &Type) -> String {
        match ty {
            Type::ResolvedPath(path) => self.path(path),
            Type::Generic(name) | Type::Primitive(name) => name.clone(),
            Type::Tuple(types) if types.len() == 1 => format!("({},)", self.types(types)),
            Type::Tuple(types) => format!("({})", self.types(types)),
            Type::Slice(element) => format!("[{}]", self.ty(element)),
            Type::Array { type_, len } => format!("[{}; {len}]", self.ty(type_)),
            Type::Pat { type_, .. } => self.ty(type_),
            Type::Infer => "_".into(),
            Type::ImplTrait(bounds) => format!("impl {}", self.bounds(bounds)),
            Type::FunctionPointer(function) => {
                format!("fn{}", self.signature(&function.header, &function.sig))
            }
            Type::DynTrait(object) => {
                let traits = object.traits.iter().map(|bound| self.path(&bound.trait_));
                let bounds: BTreeSet<_> = traits.chain(object.lifetime.clone()).collect();
                format!("dyn {}", Vec::from_iter(bounds).join(" + "))
            }
            Type::RawPointer { is_mutable, type_ } => {
                let access = if *is_mutable { "mut" } else { "const" };
                format!("*{access} {}", self.ty(type_))
            }
            Type::BorrowedRef {
                lifetime,
                is_mutable,
                type_,
            } => {
                let (lifetime, access) = (lifetime.clone(), word_if(*is_mutable, "mut "));
                format!("&{}{access}{}", enclose("", lifetime, " "), self.ty(type_))
            }
            Type::QualifiedPath {
                name,
                args,
                self_type,
                ..
            } => format!("{}::{name}{}", self.ty(self_type), self.arguments(args)),
        }
    }

    fn types<'t>(self, types: impl IntoIterator<Item = &'t Type>) -> String {
        enclose("", types.into_iter().map(|ty| self.ty(ty)), "")
    }

    pub fn path(self, path: &Path) -> String {
        self.paths.name(self.krate, path.id) + &self.arguments(&path.args)
    }

    fn arguments(self, arguments: &Option<Box<GenericArgs>>) -> String {
        match arguments.as_deref() {
            None => String::new(),
            Some(GenericArgs::ReturnTypeNotation) => "(..)".into(),
            Some(GenericArgs::Parenthesized { inputs, output }) => {
                format!("({}){}", self.types(inputs), self.optional(" -> ", output))
            }
            Some(GenericArgs::AngleBracketed { args, constraints }) => {
                let args = args.iter().map(|argument| match argument {
                    GenericArg::Lifetime(name) => name.clone(),
                    GenericArg::Type(ty) => self.ty(ty),
                    GenericArg::Const(constant) => constant.expr.clone(),
                    GenericArg::Infer => "_".into(),
                });
                let constraints = constraints.iter().map(|on| match &on.binding {
                    AssocItemConstraintKind::Equality(term) => {
                        format!("{} = {}", on.name, self.term(term))
                    }
                    AssocItemConstraintKind::Constraint(bounds) => {
                        format!("{}: {}", on.name, self.bounds(bounds))
                    }
                });
                enclose("<", args.chain(constraints), ">")
            }
        }
    }

    fn term(self, term: &Term) -> String {
        match term {
            Term::Type(ty) => self.ty(ty),
            Term::Constant(constant) => constant.expr.clone(),
        }
    }

    pub fn optional(self, before: &str, ty: &Option<Type>) -> String {
        enclose(before, ty.iter().map(|ty| self.ty(ty)), "")
    }

    pub fn signature(self, header: &FunctionHeader, signature: &FunctionSignature) -> String {
        let inputs = signature
            .inputs
            .iter()
            .map(|(name, ty)| format!("{}{}", word_if(name == "self", "self: "), self.ty(ty)));
        format!(
            "({}){}{}{}",
            enclose("", inputs, ""),
            self.optional(" -> ", &signature.output),
            word_if(header.is_async, " [async]"),
            word_if(header.is_unsafe, " [unsafe]"),
        )
    }

    fn bound(self, bound: &GenericBound) -> String {
        match bound {
            GenericBound::TraitBound {
                trait_, modifier, ..
            } => {
                word_if(*modifier == TraitBoundModifier::Maybe, "?").to_owned() + &self.path(trait_)
            }
            GenericBound::Outlives(lifetime) => lifetime.clone(),
            GenericBound::Use(captured) => {
                let names = captured.iter().map(|argument| match argument {
                    PreciseCapturingArg::Lifetime(name) | PreciseCapturingArg::Param(name) => name,
                });
                format!("use<{}>", enclose("", names.cloned(), ""))
            }
        }
    }

    pub fn bounds(self, bounds: &[GenericBound]) -> String {
        let sorted: BTreeSet<_> = bounds.iter().map(|bound| self.bound(bound)).collect();
        Vec::from_iter(sorted).join(" + ")
    }

    /// The parameters that a user can name, without their bounds.
    pub fn parameters(self, generics: &Generics) -> String {
        let written = generics.params.iter().filter_map(|parameter| {
            let name = &parameter.name;
            match &parameter.kind {
                GenericParamDefKind::Lifetime { .. } => Some(name.clone()),
                GenericParamDefKind::Type {
                    default,
                    is_synthetic,
                    ..
                } => (!is_synthetic).then(|| name.clone() + &self.optional(" = ", default)),
                GenericParamDefKind::Const { type_, default } => {
                    let default = enclose(" = ", default.clone(), "");
                    Some(format!("const {name}: {}{default}", self.ty(type_)))
                }
            }
        });
        enclose("<", written, ">")
    }

    /// Each bound by itself, whether it is written beside its parameter or after `where`.
    pub fn conditions(self, generics: &Generics) -> BTreeSet<String> {
        let mut all = BTreeSet::new();
        let mut add = |subject: &str, bounds: Vec<String>| {
            all.extend(bounds.iter().map(|bound| format!("{subject}: {bound}")));
        };
        let each = |bounds: &[GenericBound]| bounds.iter().map(|one| self.bound(one)).collect();
        for parameter in &generics.params {
            match &parameter.kind {
                GenericParamDefKind::Lifetime { outlives } => {
                    add(&parameter.name, outlives.clone())
                }
                GenericParamDefKind::Type {
                    bounds,
                    is_synthetic: false,
                    ..
                } => add(&parameter.name, each(bounds)),
                _ => {}
            }
        }
        for predicate in &generics.where_predicates {
            match predicate {
                WherePredicate::BoundPredicate { type_, bounds, .. } => {
                    add(&self.ty(type_), each(bounds));
                }
                WherePredicate::LifetimePredicate { lifetime, outlives } => {
                    add(lifetime, outlives.clone());
                }
                WherePredicate::EqPredicate { lhs, rhs } => {
                    add(&self.ty(lhs), vec![self.term(rhs)])
                }
            }
        }
        all
    }

    pub fn where_clause(self, generics: &Generics) -> String {
        enclose(" where ", self.conditions(generics), "")
    }
}
