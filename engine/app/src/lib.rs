//! A whole program around your rules: a window with menus, a lobby and a replay viewer, the
//! commands of `samestep`, and a web page.
//!
//! You write a [`Scene`], which reads the [`Controls`] and draws a [`Frame`]. An [`App`] does the rest.
//!
//! ```no_run
//! # use samestep::{Game, SetupError, State, Step};
//! # #[derive(State)]
//! # struct Race { distances: [i16; 8] }
//! # impl Game for Race {
//! #     const ID: &'static str = "race";
//! #     const RULES_VERSION: u32 = 1;
//! #     type Setup = ();
//! #     type Input = bool;
//! #     type Event = ();
//! #     fn start(_: &(), _: u64) -> Result<Self, SetupError> { Ok(Self { distances: [0; 8] }) }
//! #     fn step(&mut self, _: &mut Step<'_, Self>) {}
//! # }
//! use macroquad::math::vec2;
//! use samestep::LocalPlayer;
//! use samestep_app::{App, Controls, Frame, Scene, Title};
//!
//! struct Track;
//!
//! impl Scene<Race> for Track {
//!     fn input(&mut self, controls: &Controls, _: LocalPlayer) -> bool {
//!         controls.fires
//!     }
//!
//!     fn draw(&mut self, frame: &Frame<'_, Race>) {
//!         for player in frame.players {
//!             let distance = frame.view.newest().distances[player.seat];
//!             let at = vec2(distance.into(), 40.0 * f32::from(player.seat.number() + 1));
//!             frame.canvas.disc(frame.area.point() + at, 16.0, frame.theme.seats[player.seat]);
//!         }
//!     }
//! }
//!
//! fn main() -> std::process::ExitCode {
//!     App::new("Race").game::<Race>(Title::new("Race", || Track)).run()
//! }
//! ```
//!
//! `samestep new FOLDER` writes such a project. Settings come from [`samestep::settings`].
//!
//! | Feature, on by default | Adds |
//! |---|---|
//! | `webrtc` | `ws://` rooms, quick match, accounts, the leaderboard and the web page |
//! | `server` | the commands `serve` and `admin` |

// A page has no use for what only the commands call, nor a build without WebRTC for what only a server needs.
#![cfg_attr(any(target_arch = "wasm32", not(feature = "server")), allow(dead_code))]

#[cfg(all(target_arch = "wasm32", not(feature = "webrtc")))]
compile_error!("a web page needs the feature `webrtc` of samestep-app");

mod any_scene;
mod app;
mod brand;
mod canvas;
mod cli;
#[cfg(not(target_arch = "wasm32"))]
mod commands;
mod connecting;
mod controls;
mod driver;
mod endpoint;
#[cfg(not(target_arch = "wasm32"))]
mod export;
mod failure;
#[cfg(test)]
mod fixture;
mod hud;
mod launch;

mod output;
mod palette;
mod platform;
mod preferences;
#[cfg(feature = "webrtc")]
mod ranking;
mod request;
mod saves;
mod scene;
mod sound;
#[cfg_attr(target_arch = "wasm32", path = "storage/web/mod.rs")]
mod storage;
mod theme;
mod title;
mod visit;
mod way_back;
mod window;

pub use app::App;
pub use canvas::{Align, Canvas, DrawOrder, Fill};
pub use controls::{Aim, Controls, Thumbs};
pub use scene::{Frame, Scene};
pub use sound::{Sound, Wave};
pub use theme::Theme;
pub use title::Title;
