//! The code of `#[derive(Tunable)]`.

use proc_macro2::TokenStream;
use quote::{ToTokens, quote};
use syn::ext::IdentExt;
use syn::meta::ParseNestedMeta;
use syn::{Attribute, Data, DataEnum, DeriveInput, Error, Expr, ExprLit, Field, Fields, Ident};
use syn::{Lit, LitStr, Meta, Path, Result, Token, Type};

pub fn expand(input: &DeriveInput, engine: &Ident) -> Result<TokenStream> {
    match &input.data {
        Data::Struct(data) if matches!(data.fields, Fields::Named(_)) => {
            let keys: Result<Vec<_>> = data.fields.iter().map(Key::read).collect();
            setup(input, &keys?, engine)
        }
        Data::Enum(data) => names(&input.ident, data, engine),
        _ => Err(Error::new_spanned(
            &input.ident,
            "Tunable takes a struct with named fields, or an enum",
        )),
    }
}

/// A field of a setup. Its numbers stay text, so that they are parsed exactly as a player's are.
struct Key {
    field: Ident,
    value: Type,
    with: Type,
    /// The name, the default, the min, the max and the meaning.
    texts: [String; 5],
}

impl Key {
    fn read(field: &Field) -> Result<Self> {
        let name = field.ident.clone().expect("the fields are named");
        let (mut with, [mut default, mut min, mut max]) =
            (field.ty.clone(), [const { String::new() }; 3]);
        each_option(&field.attrs, |option| {
            match option.path.require_ident()?.to_string().as_str() {
                "default" => default = literal(&option)?,
                "min" => min = literal(&option)?,
                "max" => max = literal(&option)?,
                "with" => with = option.value()?.parse()?,
                _ => return Err(option.error("the options are default, min, max and with")),
            }
            Ok(())
        })?;
        let meaning = documentation(&field.attrs);
        let numbers = [&min, &default, &max].map(|text| text.parse::<f64>().ok());
        let fault = match numbers {
            _ if default.is_empty() => {
                "add #[tunable(default = …)], and for a number its min and max"
            }
            _ if meaning.is_empty() => "add a /// comment, which players get as its help",
            _ if min.is_empty() != max.is_empty() => "give both a min and a max",
            [Some(min), Some(default), Some(max)] if !(min..=max).contains(&default) => {
                "the default must lie between the min and the max"
            }
            _ => {
                return Ok(Self {
                    texts: [name.unraw().to_string(), default, min, max, meaning],
                    field: name,
                    value: field.ty.clone(),
                    with,
                });
            }
        };
        Err(Error::new_spanned(name, fault))
    }
}

fn each_option(
    attributes: &[Attribute],
    mut read: impl FnMut(ParseNestedMeta<'_>) -> Result<()>,
) -> Result<()> {
    (attributes.iter().filter(|it| it.path().is_ident("tunable")))
        .try_for_each(|attribute| attribute.parse_nested_meta(&mut read))
}

fn literal(option: &ParseNestedMeta<'_>) -> Result<String> {
    let input = option.value()?;
    let sign = input.parse::<Option<Token![-]>>()?.map_or("", |_| "-");
    let text = match input.parse()? {
        Lit::Str(text) => text.value(),
        Lit::Int(number) => number.base10_digits().to_owned(),
        Lit::Float(number) => number.base10_digits().to_owned(),
        other => other.to_token_stream().to_string(),
    };
    Ok(format!("{sign}{text}"))
}

/// The first paragraph, on one line.
fn documentation(attributes: &[Attribute]) -> String {
    let lines = attributes
        .iter()
        .filter_map(|attribute| match &attribute.meta {
            Meta::NameValue(pair) if pair.path.is_ident("doc") => match &pair.value {
                Expr::Lit(ExprLit {
                    lit: Lit::Str(line),
                    ..
                }) => Some(line.value().trim().to_owned()),
                _ => None,
            },
            _ => None,
        });
    let paragraph: Vec<_> = lines.take_while(|line| !line.is_empty()).collect();
    paragraph.join(" ")
}

fn setup(input: &DeriveInput, keys: &[Key], engine: &Ident) -> Result<TokenStream> {
    let (mut presets, mut settings, mut check) = (Vec::new(), Vec::new(), None::<Path>);
    each_option(&input.attrs, |option| {
        match option.path.require_ident()?.to_string().as_str() {
            "check" => check = Some(option.value()?.parse()?),
            "preset" => option.parse_nested_meta(|preset| {
                presets.push(preset.path.require_ident()?.to_string());
                settings.push(preset.value()?.parse::<LitStr>()?.value());
                Ok(())
            })?,
            _ => return Err(option.error("the options are preset and check")),
        }
        Ok(())
    })?;
    let (name, home) = (&input.ident, quote!(::#engine::settings));
    let outcome = quote!(::core::result::Result<(), ::#engine::SetupError>);
    let meaning = (presets.iter().zip(&settings))
        .fold("Sets several keys.".to_owned(), |text, (name, keys)| {
            format!("{text} {name}: {keys}.")
        });
    let preset_key = (!presets.is_empty()).then(
        || quote!(#home::Key::new(["preset", "none", "", "", #meaning], &["none", #(#presets),*]),),
    );
    let preset_arm = (!presets.is_empty()).then(
        || quote!("preset" => Self::KEYS[0].apply_preset(&["", #(#settings),*], value, self)?,),
    );
    let check = check.map(|check| quote!(fn check_combination(&self) -> #outcome { #check(self) }));

    let (mut table, mut defaults, mut arms, mut checks) = (vec![], vec![], vec![], vec![]);
    for (
        index,
        Key {
            field,
            value,
            with,
            texts,
        },
    ) in (usize::from(!presets.is_empty())..).zip(keys)
    {
        let (key, [name, default, ..]) = (quote!(<Self as #home::Tunable>::KEYS[#index]), texts);
        table
            .push(quote!(#home::Key::new([#(#texts),*], <#with as #home::Setting<#value>>::NAMES)));
        defaults.push(
            quote!(#field: #key.parse::<#with, #value>(#default).expect("a default is allowed")),
        );
        arms.push(quote!(#name => self.#field = #key.parse::<#with, #value>(value)?,));
        checks.push(quote!(#key.check::<#with, #value>(&self.#field)?;));
    }
    Ok(quote! {
        impl ::core::default::Default for #name {
            fn default() -> Self {
                Self { #(#defaults),* }
            }
        }

        impl #home::Tunable for #name {
            const KEYS: &'static [#home::Key] = &[#preset_key #(#table),*];

            fn set(&mut self, key: &str, value: &str) -> #outcome {
                match key {
                    #preset_arm
                    #(#arms)*
                    _ => return ::core::result::Result::Err(#home::Key::unknown(key, Self::KEYS)),
                }
                ::core::result::Result::Ok(())
            }

            fn check_ranges(&self) -> #outcome {
                #(#checks)*
                ::core::result::Result::Ok(())
            }

            #check
        }
    })
}

fn names(name: &Ident, data: &DataEnum, engine: &Ident) -> Result<TokenStream> {
    if let Some(variant) = data.variants.iter().find(|it| !it.fields.is_empty()) {
        return Err(Error::new_spanned(
            variant,
            "a setting's variants can have no fields",
        ));
    }
    let variants: Vec<_> = data.variants.iter().map(|variant| &variant.ident).collect();
    let names: Vec<_> = variants.iter().map(|it| snake_case(it)).collect();
    Ok(quote! {
        impl ::#engine::settings::Setting for #name {
            const NAMES: &'static [&'static str] = &[#(#names),*];

            fn parse(text: &str) -> ::core::option::Option<Self> {
                match text {
                    #(#names => ::core::option::Option::Some(Self::#variants),)*
                    _ => ::core::option::Option::None,
                }
            }
        }
    })
}

fn snake_case(variant: &Ident) -> String {
    let mut name = String::new();
    for letter in variant.unraw().to_string().chars() {
        name.extend((letter.is_uppercase() && !name.is_empty()).then_some('_'));
        name.extend(letter.to_lowercase());
    }
    name
}
