//! Danmaku, seen from above.

mod aim;
mod art;
mod bullet_art;
mod camera;
mod cast;
mod feedback;
mod figure_art;
mod shape;
mod sprites;
mod stage;
mod status;

use macroquad::prelude::*;
use samestep::{GameEvent, LocalPlayer, MAX_SEATS};
use samestep_app::{Aim, Controls, Frame, Scene, Sound, Thumbs, Title};
use samestep_games::danmaku::{Danmaku, DanmakuBot, Event, Input};

use super::effects::Effects;
use super::plane::float;
use crate::views::palette;
use aim::Sights;
use camera::Camera;
use cast::{Cast, Smoothers};
use sprites::{Batch, Sprite};
use stage::Stage;

#[derive(Default)]
struct DanmakuScene {
    camera: Camera,
    effects: Effects,
    smoothers: Smoothers,
    /// The cursor is drawn from these, since the state's own trails it by the input delay.
    aims: [Option<Aim>; MAX_SEATS],
    /// Made by drawing.
    sights: Option<Sights>,
    batch: Batch,
}

pub fn title() -> Title<Danmaku> {
    Title::new("Danmaku", DanmakuScene::default)
        .bot::<DanmakuBot>(1)
        .settings()
        .hints([
            "W A S D move,  mouse aims,  click or Space fire",
            "arrows move,  Enter fires at the nearest",
        ])
        .thumbs(Thumbs::SteerAndAim)
}

impl Scene<Danmaku> for DanmakuScene {
    fn input(&mut self, controls: &Controls, LocalPlayer { seat, .. }: LocalPlayer) -> Input {
        self.aims[seat] = controls.aim;
        let input = Input::default()
            .moving(controls.direction.x, controls.direction.y)
            .firing(controls.fires);
        (self.sights.as_ref()).map_or(input, |sights| sights.aim(input, controls.aim, seat))
    }

    fn sound(&self, event: &Event) -> Option<Sound> {
        feedback::sound(event)
    }

    fn on_event(&mut self, event: &GameEvent<Event>) {
        if let Some(burst) = feedback::burst(&event.value) {
            match event.value {
                Event::KnockedOut { .. } | Event::MonsterKilled { .. } => {
                    self.effects.explode(event, burst)
                }
                _ => self.effects.follow(event, burst),
            }
        }
    }

    fn draw(&mut self, frame: &Frame<'_, Danmaku>) {
        let (game, setup) = (frame.view.newest(), frame.view.setup());
        let cast = Cast::place(frame, &mut self.smoothers);
        let locals = frame
            .players
            .iter()
            .filter(|player| player.is_local)
            .map(|player| player.seat);
        let own = locals
            .clone()
            .next()
            .filter(|_| locals.clone().count() == 1);
        let (area, strip, inner) = lay_out(frame);
        let followed = own.and_then(|seat| cast.position(seat));
        let plane = self
            .camera
            .look(float(setup.arena().max), followed, inner, frame.seconds)
            .on(frame.canvas);
        let stage = Stage {
            frame,
            plane,
            area,
            own,
        };
        let batch = &mut self.batch;
        let sights = self.sights.insert(Sights::new(game, setup, *plane));

        stage.draw_floor();
        stage.draw_own_bullets(batch);
        stage.draw_turrets(batch);
        stage.draw_items(batch);
        cast.draw_monsters(&stage, batch);
        self.effects.draw(plane, frame.seconds);
        cast.draw_fighters(&stage, batch);
        // What hurts covers everything but what the player needs to dodge it.
        stage.draw_other_bullets(batch);
        cast.draw_hitboxes(&stage, batch);
        cast.draw_pointers(&stage, batch);
        batch.layer(plane, |layer| {
            for seat in locals.filter(|&seat| cast.position(seat).is_some()) {
                if let Some(cursor) = sights.cursor(self.aims[seat], seat) {
                    let radius = (11.0 * frame.canvas.scale()).max(6.0) / plane.scale;
                    layer.upright(
                        Sprite::RETICLE,
                        cursor,
                        radius,
                        palette::shade(palette::seat(seat), 1.5),
                    );
                }
            }
        });
        status::draw(frame, strip, batch);
    }

    fn ticks_left(&self, game: &Danmaku) -> Option<u32> {
        Some(game.ticks_left())
    }
}

/// The area for the arena, the strip below it, and the first again, less a margin for the border.
fn lay_out(frame: &Frame<'_, Danmaku>) -> (Rect, Rect, Rect) {
    let Rect { x, y, w, h } = frame.area;
    let (strip, margin) = (status::height(frame.canvas), 6.0 * frame.canvas.scale());
    let h = (h - strip).max(1.0);
    (
        Rect::new(x, y, w, h),
        Rect::new(x, y + h, w, strip),
        Rect::new(x + margin, y + margin, w - 2.0 * margin, h - 2.0 * margin),
    )
}
