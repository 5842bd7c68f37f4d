//! The derives of samestep. Use them through `samestep` or `samestep-core`, which document the traits.

mod earlier;
mod expand;
mod shape;
mod tunable;

use proc_macro::TokenStream;
use proc_macro_crate::{FoundCrate, crate_name};
use quote::format_ident;
use syn::{DeriveInput, Ident, parse_macro_input};

/// Implements `State` for a struct or an enum whose fields all implement it.
///
/// Fields are encoded in the order they are declared, and none can opt out. An enum has 1 to 256
/// variants and starts with one byte: the variant's position, whatever its discriminant is.
///
/// `#[state(…)]` says how a match that an earlier build saved is read. It changes no encoding.
///
/// | On | Option | Means |
/// |---|---|---|
/// | a field | `default`, or `default = …` | its value, if the save lacks it |
/// | a struct | `default` | the same for all its fields, from the struct's `Default` |
/// | a field or a variant | `was = "…"` | an earlier name; there can be several |
#[proc_macro_derive(State, attributes(state))]
pub fn derive_state(input: TokenStream) -> TokenStream {
    let input = parse_macro_input!(input as DeriveInput);
    expand::state(&input, &engine_crate())
        .unwrap_or_else(syn::Error::into_compile_error)
        .into()
}

/// Implements `Tunable` and `Default` for a setup, or `Setting` for an enum without fields, whose
/// values are then its variants in snake case.
///
/// Each field needs a comment, which is its help, and `#[tunable(default = …)]`.
///
/// | On | Option | Means |
/// |---|---|---|
/// | a field | `min = …, max = …` | the range, unless the values are names |
/// | a field | `with = Type` | the `Setting` that reads it, if not its own type |
/// | the struct | `preset(name = "KEY=VALUE KEY=VALUE")` | a value of the further key `preset` |
/// | the struct | `check = function` | its `check_combination` |
#[proc_macro_derive(Tunable, attributes(tunable))]
pub fn derive_tunable(input: TokenStream) -> TokenStream {
    let input = parse_macro_input!(input as DeriveInput);
    tunable::expand(&input, &engine_crate())
        .unwrap_or_else(syn::Error::into_compile_error)
        .into()
}

/// The name under which the calling crate sees the traits.
fn engine_crate() -> Ident {
    // The core comes first: a rules crate often has `samestep` as a dev-dependency only.
    let name = match crate_name("samestep-core").or_else(|_| crate_name("samestep")) {
        Ok(FoundCrate::Name(name)) => name,
        // Unlike `crate`, this also resolves in the core's doctests and integration tests.
        Ok(FoundCrate::Itself) => "samestep_core".to_owned(),
        Err(_) => "samestep".to_owned(),
    };
    format_ident!("{name}")
}
