//! A game with menus, online rooms, replays and a web page.

mod bot;
mod rules;
#[cfg(test)]
mod tests;
mod view;

use samestep_app::{App, Thumbs, Title};

fn main() -> std::process::ExitCode {
    let title = Title::new("Starter", view::Court::default)
        .bot::<bot::Follower>(1)
        .settings()
        .hints(["W S move", "↑ ↓ move"])
        .thumbs(Thumbs::Steer);
    App::new("Starter")
        .version(env!("CARGO_PKG_VERSION"))
        .game::<rules::Pong>(title)
        .run()
}
