//! `#[derive(State)]`. Use it through `samestep` or `samestep-core`, which document the trait.

mod expand;
mod shape;

use proc_macro::TokenStream;
use proc_macro_crate::{FoundCrate, crate_name};
use quote::format_ident;
use syn::{DeriveInput, Ident, parse_macro_input};

/// Implements `State` for a struct or an enum whose fields all implement it.
///
/// Fields are encoded in the order they are declared, and none can opt out. An enum has 1 to 256
/// variants and starts with one byte: the variant's position, whatever its discriminant is.
#[proc_macro_derive(State)]
pub fn derive_state(input: TokenStream) -> TokenStream {
    let input = parse_macro_input!(input as DeriveInput);
    expand::state(&input, &engine_crate())
        .unwrap_or_else(syn::Error::into_compile_error)
        .into()
}

/// The name under which the calling crate sees the `State` trait.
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
