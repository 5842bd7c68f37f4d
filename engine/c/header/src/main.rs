//! Prints samestep.h. It is committed, so that building the library needs no cbindgen.

use cbindgen::{Builder, Config, DocumentationStyle, Language, Style};

fn main() -> Result<(), cbindgen::Error> {
    let config = Config {
        language: Language::C,
        header: Some(include_str!("../preamble.h").trim_end().into()),
        trailer: Some(include_str!("../macros.h").trim().into()),
        pragma_once: true,
        no_includes: true,
        sys_includes: ["stdbool.h", "stddef.h", "stdint.h"].map(Into::into).into(),
        cpp_compat: true,
        usize_is_size_t: true,
        style: Style::Both,
        documentation_style: DocumentationStyle::C99,
        ..Config::default()
    };
    let source = concat!(env!("CARGO_MANIFEST_DIR"), "/../src/lib.rs");
    let bindings = Builder::new()
        .with_config(config)
        .with_src(source)
        .generate()?;
    bindings.write(std::io::stdout());
    Ok(())
}
