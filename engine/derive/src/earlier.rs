//! What `#[state(…)]` says of earlier builds.

use proc_macro2::TokenStream;
use quote::quote;
use syn::{Attribute, Expr, LitStr, Token};

#[derive(Default)]
pub struct Earlier {
    pub names: Vec<LitStr>,
    pub default: Option<TokenStream>,
}

/// What the attributes are on.
#[derive(Clone, Copy, PartialEq)]
pub enum Place {
    Struct,
    Enum,
    Variant,
    Field,
}

impl Earlier {
    pub fn parse(attributes: &[Attribute], place: Place) -> syn::Result<Self> {
        let mut earlier = Self::default();
        for attribute in attributes.iter().filter(|it| it.path().is_ident("state")) {
            attribute.parse_nested_meta(|option| {
                let (is_default, has_value) =
                    (option.path.is_ident("default"), option.input.peek(Token![=]));
                match place {
                    Place::Field | Place::Variant if option.path.is_ident("was") => {
                        earlier.names.push(option.value()?.parse()?);
                    }
                    Place::Field if is_default && has_value => {
                        let value: Expr = option.value()?.parse()?;
                        earlier.default = Some(quote!(#value));
                    }
                    Place::Field | Place::Struct if is_default && !has_value => {
                        earlier.default = Some(quote!(::core::default::Default::default()));
                    }
                    _ => {
                        return Err(option.error(
                            "a field takes `default`, `default = …` and `was = \"…\"`, a variant `was`, and a struct `default`",
                        ));
                    }
                }
                Ok(())
            })?;
        }
        Ok(earlier)
    }
}
