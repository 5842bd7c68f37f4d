//! The `samestep` command: the games that ship with samestep, each with its view.

mod views;

use samestep_app::App;
use views::{arpg, danmaku, shooter, skirmish, snake, tank, tumble};

fn main() -> std::process::ExitCode {
    App::new("samestep")
        .version(env!("CARGO_PKG_VERSION"))
        .game(tank::title())
        .game(snake::title())
        .game(danmaku::title())
        .game(shooter::title())
        .game(arpg::title())
        .game(snake::pit::title())
        .game(skirmish::title())
        .game(tumble::title())
        .run()
}
