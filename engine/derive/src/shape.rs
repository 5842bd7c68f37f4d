//! Structs and enums seen alike, as a list of variants with fields.

use proc_macro2::{Ident, Span, TokenStream};
use quote::{format_ident, quote};
use syn::ext::IdentExt;
use syn::spanned::Spanned;
use syn::{Data, DeriveInput, Error, Fields, Member, Type};

use crate::earlier::{Earlier, Place};

/// An enum's variant, or the whole of a struct.
pub struct Variant<'a> {
    /// `Self` or `Self::Name`.
    pub path: TokenStream,
    /// The tag and the name, in an enum.
    pub tag: Option<(u8, String)>,
    pub has_names: bool,
    pub earlier: Earlier,
    pub fields: Vec<Field<'a>>,
}

pub struct Field<'a> {
    pub member: Member,
    pub name: String,
    pub ty: &'a Type,
    pub earlier: Earlier,
    /// What a pattern binds this field of `self` to.
    pub ours: Ident,
    /// What a pattern binds this field of a second value to.
    pub theirs: Ident,
}

pub fn variants(input: &DeriveInput) -> syn::Result<Vec<Variant<'_>>> {
    let refuse = |message| Err(Error::new(input.ident.span(), message));
    match &input.data {
        Data::Struct(data) => {
            let earlier = Earlier::parse(&input.attrs, Place::Struct)?;
            Ok(vec![Variant::new(
                quote!(Self),
                None,
                &data.fields,
                earlier,
            )?])
        }
        Data::Enum(data) if (1..=256).contains(&data.variants.len()) => {
            Earlier::parse(&input.attrs, Place::Enum)?;
            let variants = (0..=u8::MAX).zip(&data.variants).map(|(tag, variant)| {
                let name = &variant.ident;
                let tag = Some((tag, name.unraw().to_string()));
                let earlier = Earlier::parse(&variant.attrs, Place::Variant)?;
                Variant::new(quote!(Self::#name), tag, &variant.fields, earlier)
            });
            variants.collect()
        }
        Data::Enum(_) => refuse("an enum in a state needs 1 to 256 variants: its tag is one byte"),
        Data::Union(_) => refuse("a union cannot be part of a state; use an enum"),
    }
}

impl<'a> Variant<'a> {
    fn new(
        path: TokenStream,
        tag: Option<(u8, String)>,
        fields: &'a Fields,
        earlier: Earlier,
    ) -> syn::Result<Self> {
        let field = |(index, (field, member)): (usize, (&'a syn::Field, Member))| {
            let span = Span::call_site().located_at(field.ty.span());
            Ok(Field {
                earlier: Earlier::parse(&field.attrs, Place::Field)?,
                name: match &member {
                    Member::Named(name) => name.unraw().to_string(),
                    Member::Unnamed(_) => index.to_string(),
                },
                member,
                ty: &field.ty,
                ours: format_ident!("__ours_{index}", span = span),
                theirs: format_ident!("__theirs_{index}", span = span),
            })
        };
        let members = fields.iter().zip(fields.members());
        Ok(Self {
            path,
            tag,
            earlier,
            has_names: matches!(fields, Fields::Named(_)),
            fields: members.enumerate().map(field).collect::<syn::Result<_>>()?,
        })
    }

    /// `Path { member: value, .. }`, which builds or matches named, tuple and unit forms alike.
    pub fn with(&self, value: impl Fn(&Field<'a>) -> TokenStream) -> TokenStream {
        let path = &self.path;
        let members = self.fields.iter().map(|field| &field.member);
        let values = self.fields.iter().map(value);
        quote!(#path { #(#members: #values),* })
    }

    pub fn our_pattern(&self) -> TokenStream {
        self.with(|Field { ours, .. }| quote!(#ours))
    }

    pub fn their_pattern(&self) -> TokenStream {
        self.with(|Field { theirs, .. }| quote!(#theirs))
    }
}
