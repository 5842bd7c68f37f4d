//! The generated methods.

use proc_macro2::{Ident, TokenStream};
use quote::{ToTokens, quote};
use syn::{DeriveInput, parse_quote};

use crate::shape::{Field, Variant, variants};

pub fn state(input: &DeriveInput, engine: &Ident) -> syn::Result<TokenStream> {
    let variants = variants(input)?;
    let body = Body {
        engine,
        variants: &variants,
    };
    let (max_bytes, duplicate, copy_from) = (body.max_bytes(), body.duplicate(), body.copy_from());
    let (encode, decode) = (body.encode(), body.decode());
    let (is_fixed_size, encode_fixed) = (body.is_fixed_size(), body.encode_fixed());
    let (stream, layout) = (body.stream(), body.layout());
    let (describe, inspect, compare) = (body.describe(), body.inspect(), body.compare());

    let mut generics = input.generics.clone();
    for parameter in generics.type_params_mut() {
        parameter.bounds.push(parse_quote!(::#engine::State));
    }
    let (parameters, arguments, bounds) = generics.split_for_impl();
    let name = &input.ident;

    Ok(quote! {
        #[automatically_derived]
        #[diagnostic::do_not_recommend]
        impl #parameters ::#engine::State for #name #arguments #bounds {
            const MAX_BYTES: usize = #max_bytes;
            const IS_FIXED_SIZE: bool = #is_fixed_size;
            #[inline]
            fn duplicate(&self) -> Self { #duplicate }
            #[inline]
            fn copy_from(&mut self, __source: &Self) { #copy_from }
            #[inline]
            fn encode(&self, __out: &mut ::#engine::__private::Vec<u8>) { #encode }
            #[inline]
            fn encode_fixed(&self, __out: &mut [u8]) { #encode_fixed }
            #[inline]
            fn stream(&self, __out: &mut ::#engine::Checksummer) { #stream }
            fn decode(__input: &mut &[u8]) -> ::core::result::Result<Self, ::#engine::DecodeError> {
                #decode
            }
            fn describe(__schema: &mut ::#engine::Schema) { #describe }
            #[inline]
            fn layout() -> ::#engine::__private::Layout {
                #layout
            }

            fn inspect(&self) -> ::#engine::Value { #inspect }
            #[inline]
            fn compare(&self, __other: &Self, __out: &mut ::#engine::__private::Comparison) {
                #compare
            }
        }
    })
}

struct Body<'a> {
    engine: &'a Ident,
    variants: &'a [Variant<'a>],
}

impl Body<'_> {
    /// Names the field's type in full, so that a missing implementation is reported at the field.
    fn state_of(&self, Field { ty, .. }: &Field<'_>) -> TokenStream {
        let engine = self.engine;
        quote!(<#ty as ::#engine::State>)
    }

    fn is_enum(&self) -> bool {
        self.variants[0].tag.is_some()
    }

    fn match_self(&self, arm: impl Fn(&Variant<'_>) -> TokenStream) -> TokenStream {
        let patterns = self.variants.iter().map(Variant::our_pattern);
        let arms = self.variants.iter().map(arm);
        quote!(match self { #(#patterns => { #arms })* })
    }

    /// The most bytes that the fields of `variant` take.
    fn size_of(&self, variant: &Variant<'_>) -> TokenStream {
        let states = variant.fields.iter().map(|field| self.state_of(field));
        quote!(0usize #(.saturating_add(#states::MAX_BYTES))*)
    }

    fn max_bytes(&self) -> TokenStream {
        let engine = self.engine;
        let sizes = self.variants.iter().map(|variant| self.size_of(variant));
        let tag = usize::from(self.is_enum());
        quote!(::#engine::__private::largest(&[#(#sizes),*]).saturating_add(#tag))
    }

    /// Every field has a fixed size, and every variant the size of the first.
    fn is_fixed_size(&self) -> TokenStream {
        let fields = self.variants.iter().flat_map(|variant| &variant.fields);
        let states = fields.map(|field| self.state_of(field));
        let first = self.size_of(&self.variants[0]);
        let others = self.variants[1..]
            .iter()
            .map(|variant| self.size_of(variant));
        quote!(true #(& #states::IS_FIXED_SIZE)* #(& (#others == #first))*)
    }

    fn duplicate(&self) -> TokenStream {
        self.match_self(|variant| {
            variant.with(|field| {
                let (state, ours) = (self.state_of(field), &field.ours);
                quote!(#state::duplicate(#ours))
            })
        })
    }

    fn copy_from(&self) -> TokenStream {
        let engine = self.engine;
        let arms = self.variants.iter().map(|variant| {
            let copies = variant.fields.iter().map(|field| {
                let (state, Field { ours, theirs, .. }) = (self.state_of(field), field);
                quote!(#state::copy_from(#ours, #theirs);)
            });
            let (ours, theirs) = (variant.our_pattern(), variant.their_pattern());
            quote!((#ours, #theirs) => { #(#copies)* })
        });
        let other_variant = (self.variants.len() > 1)
            .then(|| quote!((__ours, _) => *__ours = ::#engine::State::duplicate(__source),));
        quote!(match (self, __source) { #(#arms)* #other_variant })
    }

    /// Writes the tag and then each field. `write` gets a part's `State` and a reference to it.
    fn each_part(&self, write: impl Fn(TokenStream, TokenStream) -> TokenStream) -> TokenStream {
        let engine = self.engine;
        self.match_self(|variant| {
            let tag = variant.tag.as_ref();
            let tag = tag.map(|(tag, _)| write(quote!(<u8 as ::#engine::State>), quote!(&#tag)));
            let fields = variant
                .fields
                .iter()
                .map(|field| write(self.state_of(field), field.ours.to_token_stream()));
            quote!(#tag #(#fields)*)
        })
    }

    fn encode(&self) -> TokenStream {
        self.each_part(|state, part| quote!(#state::encode(#part, __out);))
    }

    fn encode_fixed(&self) -> TokenStream {
        self.each_part(|state, part| {
            quote! {
                let (__part, __out) = __out.split_at_mut(#state::MAX_BYTES);
                #state::encode_fixed(#part, __part);
            }
        })
    }

    fn stream(&self) -> TokenStream {
        self.each_part(|state, part| quote!(#state::stream(#part, __out);))
    }

    fn decode(&self) -> TokenStream {
        let engine = self.engine;
        let values = self.variants.iter().map(|variant| {
            let value = variant.with(|field| {
                let state = self.state_of(field);
                quote!(#state::decode(__input)?)
            });
            quote!(::core::result::Result::Ok(#value))
        });
        if !self.is_enum() {
            return quote!(#(#values)*);
        }
        let tags = 0..self.variants.len();
        quote! {
            match <u8 as ::#engine::State>::decode(__input)? as usize {
                #(#tags => #values,)*
                _ => ::core::result::Result::Err(::#engine::DecodeError::Invalid),
            }
        }
    }

    fn describe(&self) -> TokenStream {
        let variants = self.variants.iter().map(|variant| {
            let label = variant.tag.as_ref().map_or("struct", |(_, name)| name);
            let fields = variant.fields.iter().map(|field| {
                let (state, name) = (self.state_of(field), &field.name);
                quote!(__schema.name(#name); #state::describe(__schema);)
            });
            let count = variant.fields.len();
            quote!(__schema.name(#label).bound(#count); #(#fields)*)
        });
        let count = self.variants.len();
        let header = self
            .is_enum()
            .then(|| quote!(__schema.name("enum").bound(#count);));
        quote!(#header #(#variants)*)
    }

    fn layout(&self) -> TokenStream {
        let engine = self.engine;
        let private = quote!(::#engine::__private);
        let record = |variant: &Variant<'_>| {
            let fields = variant.fields.iter().map(|field| {
                let (state, Field { name, member, .. }) = (self.state_of(field), field);
                let of_struct = (variant.earlier.default.as_ref())
                    .map(|_| quote!(<Self as ::core::default::Default>::default().#member));
                let default = match field.earlier.default.clone().or(of_struct) {
                    Some(value) => {
                        quote!(::core::option::Option::Some(|__out| #state::encode(&(#value), __out)))
                    }
                    None => quote!(::core::option::Option::None),
                };
                let names = &field.earlier.names;
                quote!(#private::Field::new(#name, &[#(#names),*], #default, #state::layout()))
            });
            quote!(#private::Layout::record(#private::Vec::from([#(#fields),*])))
        };
        if !self.is_enum() {
            return record(&self.variants[0]);
        }
        let variants = self.variants.iter().map(|variant| {
            let name = variant.tag.as_ref().map(|(_, name)| name);
            let (names, record) = (&variant.earlier.names, record(variant));
            quote!(#private::Field::new(#name, &[#(#names),*], ::core::option::Option::None, #record))
        });
        quote!(#private::Layout::choice(#private::Vec::from([#(#variants),*])))
    }

    /// Names each field as `inspect` does.
    fn compare(&self) -> TokenStream {
        let engine = self.engine;
        let arms = self.variants.iter().map(|variant| {
            let fields = variant.fields.iter().enumerate().map(|(index, field)| {
                let (state, Field { ours, theirs, .. }) = (self.state_of(field), field);
                let name = match (variant.has_names, variant.fields.len()) {
                    (true, _) => field.name.clone(),
                    (false, 1) => String::new(),
                    (false, _) => format!("[{index}]"),
                };
                quote!(#state::compare_field(#ours, #theirs, #name, __out);)
            });
            let (ours, theirs) = (variant.our_pattern(), variant.their_pattern());
            quote!((#ours, #theirs) => { #(#fields)* })
        });
        let inspect = quote!(::#engine::State::inspect);
        let other_variant = (self.variants.len() > 1)
            .then(|| quote!(_ => __out.values(&#inspect(self), &#inspect(__other)),));
        quote!(match (self, __other) { #(#arms)* #other_variant })
    }

    fn inspect(&self) -> TokenStream {
        let engine = self.engine;
        let value = quote!(::#engine::Value);
        let private = quote!(::#engine::__private);
        self.match_self(|variant| {
            let names = variant.fields.iter().map(|field| &field.name);
            let values = variant.fields.iter().map(|field| {
                let (state, ours) = (self.state_of(field), &field.ours);
                quote!(#state::inspect(#ours))
            });
            let content = match (variant.fields.len(), variant.has_names) {
                (0, _) => quote!(#value::Unit),
                (_, true) => quote!(#value::Record(#private::Vec::from([#((#names, #values)),*]))),
                (1, false) => quote!(#(#values)*),
                (_, false) => quote!(#value::List(#private::Vec::from([#(#values),*]))),
            };
            match &variant.tag {
                Some((_, name)) => quote!(#value::Variant(#name, #private::Box::new(#content))),
                None => content,
            }
        })
    }
}
