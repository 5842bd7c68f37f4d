//! A field that could differ between peers is a compile error that says what to use.

#[test]
fn floats_usize_and_hash_maps_are_refused_with_advice() {
    trybuild::TestCases::new().compile_fail("tests/ui/*.rs");
}
