//! What a game provides to be seen and played.

use macroquad::math::Rect;
use samestep::{Game, GameEvent, LocalPlayer, Player, Seat, View};

use super::{Controls, Pen};

/// Everything that a scene draws from.
pub struct Frame<'a, G: Game> {
    pub view: View<'a, G>,
    pub players: &'a [Player],
    /// The part of the window between the scoreboard and the hints, in pixels.
    pub area: Rect,
    /// The time since the last frame, for effects. It is 0 while a replay is paused.
    pub seconds: f32,
    pub pen: &'a Pen,
}

impl<G: Game> Frame<'_, G> {
    pub fn player(&self, seat: Seat) -> Option<&Player> {
        self.players.iter().find(|player| player.seat == seat)
    }
}

/// One game's look and controls. It reads the state and never decides anything. Each round gets a
/// new one.
pub trait Scene<G: Game>: Default {
    /// The controls of each local player that the game has room for, as shown on screen.
    const CONTROLS: &'static [&'static str];

    /// `is_alone` says that nobody else needs the other players' keys.
    fn input(&mut self, controls: &Controls, player: LocalPlayer, is_alone: bool) -> G::Input;

    fn on_event(&mut self, event: &GameEvent<G::Event>);

    fn draw(&mut self, frame: &Frame<'_, G>);

    /// The ticks until the rules end the round, if they do so on time.
    fn ticks_left(game: &G) -> Option<u32>;
}
