//! What a game provides to be seen and played.

use macroquad::math::Rect;
use samestep::{Game, GameEvent, Player, Seat, View, WideSeat};

use super::{Intent, Pen, Thumbs};
use crate::sound::Sound;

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
    pub fn player(&self, seat: impl Into<WideSeat>) -> Option<&Player> {
        let seat = seat.into();
        self.players.iter().find(|player| player.wide_seat == seat)
    }

    pub fn is_local(&self, seat: impl Into<WideSeat>) -> bool {
        self.player(seat).is_some_and(|player| player.is_local)
    }
}

/// One game's look and controls. It reads the state and never decides anything. Each round gets a
/// new one.
pub trait Scene<G: Game>: Default {
    /// The controls of each local player that the game has room for, as shown on screen.
    const CONTROLS: &'static [&'static str];
    const THUMBS: Thumbs = Thumbs::SteerAndFire;

    /// In a wide game, `seat` is folded.
    fn input(&mut self, intent: &Intent, seat: Seat) -> G::Input;

    fn on_event(&mut self, event: &GameEvent<G::Event>);

    /// The window plays it once, and stops it if the event is cancelled.
    fn sound(event: &G::Event) -> Option<Sound>;

    /// Whether the event is near enough for its sound.
    fn is_heard(&self, _event: &G::Event) -> bool {
        true
    }

    fn draw(&mut self, frame: &Frame<'_, G>);

    /// The ticks until the rules end the round, if they do so on time.
    fn ticks_left(game: &G) -> Option<u32>;
}
