//! Changes that `.ci/api` must report (`breaks_`) or let pass (`keeps_`): before, and after.

macro_rules! cases {
    ($($name:ident { $($before:item)* } { $($after:item)* })*) => {$(
        #[cfg(not(changed))]
        pub mod $name { $($before)* }
        #[cfg(changed)]
        pub mod $name { $($after)* }
    )*};
}

cases! {
    breaks_removed_item { pub fn f() {} } {}
    breaks_hidden_item { pub fn f() {} } { #[doc(hidden)] pub fn f() {} }
    breaks_gated_item { pub fn f() {} } { #[cfg(full)] pub fn f() {} }
    breaks_item_of_a_feature { #[cfg(full)] pub fn f(_: u8) {} } { #[cfg(full)] pub fn f() {} }
    breaks_removed_path { pub struct S; pub use S as T; } { pub struct S; }
    breaks_split_type { pub struct S; pub use S as T; } { pub struct S; pub struct T; }
    breaks_argument_type { pub fn f(_: u8) {} } { pub fn f(_: u16) {} }
    breaks_result_type { pub fn f() -> Option<u8> { None } } { pub fn f() -> Option<i8> { None } }
    breaks_type_of_the_same_name { pub fn f(_: std::io::Error) {} } { pub fn f(_: std::fmt::Error) {} }
    breaks_closure_type { pub fn f(_: impl Fn(u8)) {} } { pub fn f(_: impl Fn(i8)) {} }
    breaks_receiver
        { pub struct S; impl S { pub fn f(&self) {} } }
        { pub struct S; impl S { pub fn f(&mut self) {} } }
    breaks_lifetime { pub fn f(_: &str) {} } { pub fn f(_: &'static str) {} }
    breaks_const_fn { pub const fn f() {} } { pub fn f() {} }
    breaks_safe_fn { pub fn f() {} } { pub unsafe fn f() {} }
    breaks_bound { pub fn f<T>(_: T) {} } { pub fn f<T: Send>(_: T) {} }
    breaks_bound_of_a_method
        { pub struct S<T>(T); impl<T> S<T> { pub fn f() {} } }
        { pub struct S<T>(T); impl<T: Copy> S<T> { pub fn f() {} } }
    breaks_added_parameter { pub struct S(u8); } { pub struct S<T>(T); }
    breaks_constant_type { pub const C: u8 = 0; } { pub const C: u16 = 0; }
    breaks_alias { pub type T = u8; } { pub type T = u16; }
    breaks_field_type { pub struct S { pub a: [u8; 8] } } { pub struct S { pub a: [u8; 9] } }
    breaks_variant_type { pub enum E { A(u8) } } { pub enum E { A(u16) } }
    breaks_added_field { pub struct S { pub a: u8 } } { pub struct S { pub a: u8, pub b: u8 } }
    breaks_added_private_field { pub struct S { pub a: u8 } } { pub struct S { pub a: u8, b: u8 } }
    breaks_added_variant { pub enum E { A } } { pub enum E { A, B } }
    breaks_added_hidden_variant { pub enum E { A } } { pub enum E { A, #[doc(hidden)] B } }
    breaks_added_variant_field
        { #[non_exhaustive] pub enum E { A { a: u8 } } }
        { #[non_exhaustive] pub enum E { A { a: u8, b: u8 } } }
    breaks_exhaustiveness { pub enum E { A } } { #[non_exhaustive] pub enum E { A } }
    breaks_derived_trait { #[derive(Clone)] pub struct S; } { pub struct S; }
    breaks_impl_for_a_foreign_type { pub trait T {} impl T for u8 {} } { pub trait T {} }
    breaks_associated_type
        { pub trait T { type A; } impl T for u8 { type A = u8; } }
        { pub trait T { type A; } impl T for u8 { type A = i8; } }
    breaks_auto_trait { pub struct S(u8); } { pub struct S(std::rc::Rc<u8>); }
    breaks_auto_trait_condition { pub struct S<T>(fn(T)); } { pub struct S<T>(T); }
    breaks_required_item { pub trait T {} } { pub trait T { fn f(&self); } }
    breaks_hidden_required_item { pub trait T {} } { pub trait T { #[doc(hidden)] fn f(&self); } }
    breaks_default { pub trait T { const C: u8 = 0; } } { pub trait T { const C: u8; } }
    breaks_supertrait { pub trait T {} } { pub trait T: Send {} }
    breaks_trait_object { pub trait T {} } { pub trait T { fn f<A>(&self) {} } }

    keeps_added_items { pub struct S; } { #[derive(Clone)] pub struct S; impl S { pub fn f() {} } pub enum E { A } }
    keeps_moved_type
        { mod a { pub struct S; } pub use a::S; pub fn f(_: S) {} }
        { mod b { pub mod c { pub struct Renamed; } } pub use b::c::Renamed as S; pub fn f(_: S) {} }
    keeps_glob { pub struct S; } { mod a { pub struct S; } pub use a::*; }
    keeps_shorter_path
        { pub mod a { pub struct S; pub fn f(_: S) {} } }
        { pub mod a { pub struct S; pub fn f(_: S) {} } pub use a::S; }
    keeps_argument_name { pub fn f(a: u8) {} } { pub const fn f(b: u8) {} }
    keeps_moved_bound { pub fn f<T: Send + Copy>() {} } { pub fn f<T>() where T: Copy + Send {} }
    keeps_private_fields { pub struct S(std::rc::Rc<u8>); } { pub struct S { a: u8, pub b: u8 } }
    keeps_looser_auto_trait { pub struct S<T>(T); } { pub struct S<T>(fn(T)); }
    keeps_open_enum { #[non_exhaustive] pub enum E { A } } { #[non_exhaustive] pub enum E { A, B } }
    keeps_provided_item { pub trait T { fn f(&self); } } { pub trait T { fn f(&self) {} fn g(&self) {} } }
    keeps_hidden_item { #[doc(hidden)] pub fn f() {} } {}
    keeps_ungated_item { #[cfg(full)] pub fn f() {} } { pub fn f() {} }
}
