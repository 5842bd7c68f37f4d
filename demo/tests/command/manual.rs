//! The manual's code is that of the examples, which are compiled.

const EXAMPLES: [&str; 10] = [
    include_str!("../../../engine/bevy/examples/headless.rs"),
    include_str!("../../../engine/app/examples/starter/main.rs"),
    include_str!("../../../engine/app/examples/starter/rules.rs"),
    include_str!("../../../engine/app/examples/starter/view.rs"),
    include_str!("../../examples/pong.rs"),
    include_str!("../../examples/shooter_solo.rs"),
    include_str!("../../examples/shooter_online/main.rs"),
    include_str!("../../examples/shooter_online/rules.rs"),
    include_str!("../../examples/shooter_online/screen.rs"),
    include_str!("../../examples/shooter_online/tests.rs"),
];

fn without_spaces(code: &str) -> String {
    code.split_whitespace().collect()
}

/// Whether `example` has the lines of `block` in order. `// …` stands for any lines.
fn quotes(block: &str, example: &str) -> bool {
    let example = without_spaces(example);
    (block.split("// …").map(without_spaces))
        .try_fold(example.as_str(), |rest, part| {
            Some(rest.split_once(&part)?.1)
        })
        .is_some()
}

#[test]
fn the_readme_and_the_tutorial_quote_the_examples() {
    for page in [
        include_str!("../../../README.md"),
        include_str!("../../../docs/tutorial.md"),
        include_str!("../../../docs/app.md"),
        include_str!("../../../docs/bevy.md"),
    ] {
        assert!(page.contains("```rust"));
        for rest in page.split("```rust").skip(1) {
            let (block, _) = rest.split_once("```").unwrap();
            assert!(
                EXAMPLES.iter().any(|example| quotes(block, example)),
                "no example has {block}"
            );
        }
    }
}
