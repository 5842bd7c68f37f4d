//! What a game provides to be seen and played.

use macroquad::math::{Rect, Vec2};
use samestep::{Command, Game, GameEvent, LocalPlayer, Player, View, WideSeat};

use crate::brand::brand;
use crate::canvas::Canvas;
use crate::controls::Controls;
use crate::sound::Sound;
use crate::theme::Theme;

/// One game's look and controls. It reads the state and never decides anything. Each round gets a
/// new one, and so does each jump in a replay.
pub trait Scene<G: Game>: 'static {
    /// Returns a player's input for one tick.
    fn input(&mut self, controls: &Controls, player: LocalPlayer) -> G::Input;

    /// Returns a player's [commands](samestep::Commanded). It is asked after each frame's first
    /// input, with the same controls. A command that can't be sent is told to the player.
    fn commands(&mut self, controls: &Controls, player: LocalPlayer) -> Vec<Command<G>> {
        let _ = (controls, player);
        Vec::new()
    }

    /// Draws the game within the frame's area.
    ///
    /// What is drawn on its [canvas](Frame::canvas) shows everywhere, in exported pictures too.
    /// macroquad's own functions and textures work [in a window](Frame::has_window), and lie under
    /// all that is on the canvas. Their default camera has the canvas's pixels.
    fn draw(&mut self, frame: &Frame<'_, G>);

    /// Hears of each of the rules' events as it is predicted, confirmed or cancelled.
    fn on_event(&mut self, event: &GameEvent<G::Event>) {
        let _ = event;
    }

    /// Returns an event's sound. It is played once, and stopped if the event is cancelled.
    fn sound(&self, event: &G::Event) -> Option<Sound> {
        let _ = event;
        None
    }

    /// Returns the ticks until the rules end the round, if they do so on time. The clock then
    /// counts down.
    fn ticks_left(&self, game: &G) -> Option<u32> {
        let _ = game;
        None
    }

    /// Returns the name of a player's team, for the results.
    fn team(&self, game: &G, player: &Player) -> Option<String> {
        let _ = (game, player);
        None
    }

    /// Returns whether a player has nothing more to do in this round. They are told so, and
    /// offline they can start over.
    fn is_out(&self, game: &G, player: &Player) -> bool {
        let _ = (game, player);
        false
    }
}

/// Everything that a scene draws from.
#[non_exhaustive]
pub struct Frame<'a, G: Game> {
    /// The states to show.
    pub view: View<'a, G>,
    /// Everyone with a seat.
    pub players: &'a [Player],
    /// The part of the window that is the game's, in pixels.
    pub area: Rect,
    /// The time since the last frame, for effects. It is 0 in a pause.
    pub seconds: f32,
    /// What to draw on.
    pub canvas: &'a Canvas,
    /// The app's colours.
    pub theme: &'a Theme,
}

impl<'a, G: Game> Frame<'a, G> {
    pub(crate) fn new(
        view: View<'a, G>,
        players: &'a [Player],
        area: Rect,
        seconds: f32,
        canvas: &'a Canvas,
    ) -> Self {
        Self {
            view,
            players,
            area,
            seconds,
            canvas,
            theme: &brand().theme,
        }
    }

    /// Has `scene` draw a frame of `size` pixels that nobody sees, as a test of it needs.
    pub fn rehearse(scene: &mut impl Scene<G>, view: View<'_, G>, players: &[Player], size: Vec2) {
        let mut canvas = Canvas::new();
        canvas.begin_like_a_window(size, 1.0);
        scene.draw(&Frame::new(view, players, canvas.area(), 0.0, &canvas));
    }

    /// Whether macroquad's functions may be called. In an export they may not.
    pub fn has_window(&self) -> bool {
        self.canvas.has_window()
    }

    /// The player in `seat`.
    pub fn player(&self, seat: impl Into<WideSeat>) -> Option<&Player> {
        let seat = seat.into();
        self.players.iter().find(|player| player.wide_seat == seat)
    }

    /// Whether `seat` is played at this machine.
    pub fn is_local(&self, seat: impl Into<WideSeat>) -> bool {
        self.player(seat).is_some_and(|player| player.is_local)
    }
}
