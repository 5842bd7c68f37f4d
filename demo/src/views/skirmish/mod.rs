//! Skirmish: a field from above, a bar of buttons, and a hand that selects and gives orders.

mod bar;
mod camera;
mod figures;
mod hand;
mod land;
mod sight;
#[cfg(test)]
mod tests;
mod tool;

use macroquad::prelude::*;
use samestep::{Command, GameEvent, LocalPlayer, Netcode, Player, Seat};
use samestep_app::{Controls, Frame, Scene, Sound, Title, Wave};
use samestep_games::skirmish::{Event, Skirmish, SkirmishBot};

use super::effects::{Burst, Effects};
use super::palette;
use bar::Bar;
use camera::Camera;
use hand::Hand;
use sight::Sight;

pub fn title() -> Title<Skirmish> {
    Title::new("Skirmish", SkirmishScene::default)
        .bot::<SkirmishBot>(1)
        .settings()
        .netcode(Netcode::Lockstep)
        .hints(["Drag to select · click to order · W A S D scroll · wheel zooms"])
}

#[derive(Default)]
struct SkirmishScene {
    camera: Camera,
    hand: Hand,
    /// A player's, as the last frame drew it.
    bar: Option<Bar>,
    /// What ticks have read since the last frame. Only a frame knows what lies under the pointer.
    unread: Vec<Controls>,
    seat: Option<Seat>,
    /// Events that wait for a frame to say whether the fog hides them.
    events: Vec<GameEvent<Event>>,
    effects: Effects,
    in_view: Rect,
}

impl Scene<Skirmish> for SkirmishScene {
    fn input(&mut self, _: &Controls, _: LocalPlayer) {}

    fn commands(&mut self, controls: &Controls, _: LocalPlayer) -> Vec<Command<Skirmish>> {
        // A window that is hidden draws no frames.
        self.unread.truncate(8);
        self.unread.push(controls.clone());
        (self.hand.orders.drain(..).map(|order| Command::new(&order))).collect()
    }

    fn on_event(&mut self, event: &GameEvent<Event>) {
        match event.value {
            Event::Refused { seat, cause } if self.seat == Some(seat) => self.hand.tell(cause),
            Event::Refused { .. } => {}
            _ if self.events.len() < 1024 => self.events.push(event.clone()),
            _ => {}
        }
    }

    fn sound(&self, event: &Event) -> Option<Sound> {
        let is_own = |seat| self.seat == Some(seat);
        let is_heard = |seat, at: samestep::Vec2| {
            self.in_view.contains(at.into()) && self.seat.is_none_or(|own| own == seat)
        };
        Some(match *event {
            Event::Fell { seat, at } if is_heard(seat, at) => {
                Sound::new(Wave::Noise, 1600.0, 500.0, 0.12, 0.12)
            }
            Event::Razed { seat, at } if is_own(seat) || is_heard(seat, at) => {
                Sound::new(Wave::Noise, 800.0, 50.0, 0.9, 0.6)
            }
            Event::Built { seat, .. } if is_own(seat) => {
                Sound::new(Wave::Sine, 440.0, 880.0, 0.25, 0.25)
            }
            Event::Refused { seat, .. } if is_own(seat) => {
                Sound::new(Wave::Square, 160.0, 120.0, 0.12, 0.12)
            }
            _ => return None,
        })
    }

    fn draw(&mut self, frame: &Frame<'_, Skirmish>) {
        let (game, setup) = (frame.view.newest(), frame.view.setup());
        let own = frame.players.iter().find(|player| player.is_local);
        self.seat = (own.map(|player| player.seat)).filter(|&seat| game.player(seat).is_standing);
        let sight = Sight {
            game,
            setup,
            seat: self.seat,
        };

        for controls in self.unread.drain(..) {
            if let Some(bar) = &self.bar {
                self.hand.read(&controls, sight, bar, &mut self.camera);
            }
        }
        self.bar = self
            .seat
            .map(|_| Bar::new(frame, sight, &self.hand.selection));
        let area = self.bar.as_ref().map_or(frame.area, |bar| bar.field_area);
        self.camera.follow(frame, sight, area);
        self.hand.age(frame.seconds, sight, &mut self.camera);
        self.start_effects(sight);

        let plane = self.camera.plane().on(frame.canvas);
        self.in_view = self.camera.in_view(0.0);
        // The field also lies under the scoreboard and the line of help.
        let drawn = self.camera.in_view(160.0 * frame.canvas.scale());
        land::draw(plane, sight, drawn);
        figures::draw(plane, frame, sight, drawn, &self.hand.selection);
        self.effects.draw(plane, frame.seconds);
        land::draw_fog(plane, sight, drawn);
        if let Some(bar) = &self.bar {
            self.hand.draw(plane, sight, bar);
            bar.draw(frame, sight, self.hand.held(), self.in_view);
        }
    }

    fn ticks_left(&self, game: &Skirmish) -> Option<u32> {
        Some(game.ticks_left())
    }

    fn is_out(&self, game: &Skirmish, player: &Player) -> bool {
        let player = game.player(player.seat);
        player.has_played && !player.is_standing
    }
}

impl SkirmishScene {
    fn start_effects(&mut self, sight: Sight<'_>) {
        for event in self.events.drain(..) {
            let (seat, at, radius, seconds) = match event.value {
                Event::Fell { seat, at } => (seat, at, 0.7, 0.35),
                Event::Built { seat, at } => (seat, at, 3.5, 0.6),
                Event::Razed { seat, at } => (seat, at, 3.5, 1.2),
                _ => continue,
            };
            let (position, color, sparks) = (at.into(), palette::seat(seat), 4);
            let burst = Burst {
                position,
                radius,
                color,
                sparks,
                seconds,
            };
            match event.value {
                _ if !sight.sees(at) => {}
                Event::Razed { .. } => self.effects.explode(&event, burst),
                _ => self.effects.follow(&event, burst),
            }
        }
    }
}
