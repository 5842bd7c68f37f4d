//! A scene without its game's type, so that the screens are compiled once for all games.

use macroquad::math::Rect;
use samestep::erased::{AnyEvent, AnyView, InputCodec, Packed};
use samestep::{Game, GameEvent, LocalPlayer, Player};

use crate::canvas::Canvas;
use crate::controls::Controls;
use crate::scene::{Frame, Scene};
use crate::sound::Sound;

/// What a [`Frame`] is made of.
pub struct AnyFrame<'a> {
    pub view: AnyView<'a>,
    pub players: &'a [Player],
    pub area: Rect,
    pub seconds: f32,
    pub canvas: &'a Canvas,
}

/// The methods of a [`Scene`]. Commands come encoded.
pub trait AnyScene {
    fn input(&mut self, controls: &Controls, player: LocalPlayer) -> Packed;
    fn commands(&mut self, controls: &Controls, player: LocalPlayer) -> Vec<Vec<u8>>;
    fn draw(&mut self, frame: &AnyFrame<'_>);
    fn on_event(&mut self, event: GameEvent<AnyEvent>);
    fn sound(&self, event: &AnyEvent) -> Option<Sound>;
    fn ticks_left(&self, view: AnyView<'_>) -> Option<u32>;
    fn team(&self, view: AnyView<'_>, player: &Player) -> Option<String>;
    fn is_out(&self, view: AnyView<'_>, player: &Player) -> bool;
}

pub fn erase<G: Game>(scene: impl Scene<G>) -> Box<dyn AnyScene> {
    Box::new(Typed {
        scene,
        codec: InputCodec::<G>::new(),
    })
}

struct Typed<G, S> {
    scene: S,
    codec: InputCodec<G>,
}

impl<G: Game, S: Scene<G>> AnyScene for Typed<G, S> {
    fn input(&mut self, controls: &Controls, player: LocalPlayer) -> Packed {
        self.codec.pack(self.scene.input(controls, player))
    }

    fn commands(&mut self, controls: &Controls, player: LocalPlayer) -> Vec<Vec<u8>> {
        let commands = self.scene.commands(controls, player);
        commands.into_iter().map(|it| it.bytes).collect()
    }

    fn draw(&mut self, frame: &AnyFrame<'_>) {
        let AnyFrame {
            view,
            players,
            area,
            seconds,
            canvas,
        } = *frame;
        (self.scene).draw(&Frame::new(view.of(), players, area, seconds, canvas));
    }

    fn on_event(&mut self, event: GameEvent<AnyEvent>) {
        self.scene.on_event(&AnyEvent::told(event));
    }

    fn sound(&self, event: &AnyEvent) -> Option<Sound> {
        self.scene.sound(event.of())
    }

    fn ticks_left(&self, view: AnyView<'_>) -> Option<u32> {
        self.scene.ticks_left(view.of().newest())
    }

    fn team(&self, view: AnyView<'_>, player: &Player) -> Option<String> {
        self.scene.team(view.of().confirmed(), player)
    }

    fn is_out(&self, view: AnyView<'_>, player: &Player) -> bool {
        self.scene.is_out(view.of().confirmed(), player)
    }
}
