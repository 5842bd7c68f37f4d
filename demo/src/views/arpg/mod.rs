//! The ARPG, seen from above and behind a hero.
//!
//! x and y are the field's, and z points up from it.

mod bounds;
mod camera;
mod cast;
mod clay;
mod colors;
mod field;
mod figures;
mod grid;
mod hud;
mod lightmap;
mod orders;
mod sounds;
mod spells;
#[cfg(test)]
mod tests;
mod vapour;
mod world;

use macroquad::prelude::*;
use samestep::{GameEvent, LocalPlayer, Player, Seat};
use samestep_app::{Controls, Frame, Scene, Sound, Thumbs, Title};
use samestep_games::arpg::{Arpg, ArpgBot, Event, Hero, Input, Setup};

use camera::Camera;
use cast::Cast;
use clay::Clay;
use orders::{Orders, Shown};
use spells::Spells;
use world::World;

/// The camera closes half of its distance to the hero in this time.
const CAMERA_HALF_LIFE_SECONDS: f32 = 0.07;

#[derive(Default)]
struct ArpgScene {
    cast: Cast,
    spells: Spells,
    orders: Orders,
    focus: Option<Vec2>,
    /// The pixels by which the hero stands above the middle of the view.
    lift: f32,
    /// Seconds drawn so far. Unlike the ticks, they pass during the countdown.
    clock: f32,
}

/// All that the parts of one frame are drawn from.
struct Shot<'a> {
    frame: &'a Frame<'a, Arpg>,
    game: &'a Arpg,
    setup: &'a Setup,
    world: &'static World,
    camera: Camera,
    /// The local player, or for someone who watches, the first player.
    followed: Option<Seat>,
    clock: f32,
}

pub fn title() -> Title<Arpg> {
    Title::new("Two tribes", ArpgScene::default)
        .bot::<ArpgBot>(3)
        .settings()
        .hints([
            "W A S D or click walk,  Space sword,  Q R T skills,  1 2 3 upgrade,  F heal,  B bag",
        ])
        .thumbs(Thumbs::Point)
}

impl Scene<Arpg> for ArpgScene {
    fn input(&mut self, controls: &Controls, _: LocalPlayer) -> Input {
        self.orders.read(controls)
    }

    fn sound(&self, event: &Event) -> Option<Sound> {
        sounds::of(event.deed)
    }

    fn on_event(&mut self, event: &GameEvent<Event>) {
        self.spells.follow(event);
    }

    fn draw(&mut self, frame: &Frame<'_, Arpg>) {
        let (game, setup, canvas) = (frame.view.newest(), frame.view.setup(), frame.canvas);
        self.clock += frame.seconds;
        self.cast.follow(frame);
        let local = frame.players.iter().find(|player| player.is_local);
        let first = game.heroes().next().map(|(seat, _)| seat);
        let followed = local.map(|player| player.seat).or(first);
        let position = followed.and_then(|seat| self.cast.position(seat));
        let world = World::of(setup.map.layout());
        let lift = if self.orders.is_bag_open {
            hud::lift_for_bag(frame)
        } else {
            0.0
        };
        self.lift = lift + (self.lift - lift) * kept_share(frame.seconds);
        let focus = self.pan(position, frame.seconds);
        let camera = Camera::new(focus, frame.area, self.lift, &world.walls);
        let shot = Shot {
            frame,
            game,
            setup,
            world,
            camera,
            followed,
            clock: self.clock,
        };

        world.draw_ground(&camera, canvas);
        camera.stage.paint_at(canvas, 0.0, |plane| {
            field::draw_marks(&shot, plane);
            if let Some(position) = position {
                field::draw_path(&shot, position, plane);
            }
            self.cast.draw_shadows(&shot, plane);
        });
        vapour::draw_under_figures(&shot);
        camera.stage.build(canvas, || {
            world.draw_props(&camera, canvas);
            field::draw_crystals(&shot);
            self.cast.draw_figures(&shot);
        });
        field::draw_items(&shot);
        vapour::draw_over_figures(&shot);
        self.spells.draw(&shot, &self.cast);
        self.cast.draw_tags(&shot);
        let buttons = hud::draw(&shot, &self.orders);
        self.orders.has_read_presses = false;
        self.orders.shown = shot.hero().map(|hero| Shown {
            camera,
            hero: hero.clone(),
            setup: setup.clone(),
            buttons,
        });
    }

    fn ticks_left(&self, game: &Arpg) -> Option<u32> {
        Some(game.ticks_left())
    }

    fn team(&self, game: &Arpg, player: &Player) -> Option<String> {
        Some(format!("{:?}", game.hero(player.seat)?.team))
    }
}

impl ArpgScene {
    /// Moves the camera's focus toward `wanted`, and returns it.
    fn pan(&mut self, wanted: Option<Vec2>, seconds: f32) -> Vec2 {
        if let Some(wanted) = wanted {
            self.focus = Some(wanted.lerp(self.focus.unwrap_or(wanted), kept_share(seconds)));
        }
        self.focus.unwrap_or_default()
    }
}

/// How much of its way the camera still has before it after `seconds`. A paused replay that is
/// sought in has no time to glide in.
fn kept_share(seconds: f32) -> f32 {
    if seconds > 0.0 {
        0.5f32.powf(seconds / CAMERA_HALF_LIFE_SECONDS)
    } else {
        0.0
    }
}

impl Shot<'_> {
    fn hero(&self) -> Option<&Hero> {
        self.game.hero(self.followed?)
    }

    fn is_playing(&self) -> bool {
        self.frame.players.iter().any(|player| player.is_local)
    }

    /// The pixel of `point`, and how many pixels a unit has there.
    fn spot(&self, point: Vec3) -> (Vec2, f32) {
        (self.camera.stage.pixel(point), self.camera.scale_at(point))
    }

    /// The canvas's size for text a unit high. It is the same everywhere, to spare the font's texture.
    fn unit_size(&self) -> f32 {
        self.camera
            .scale
            .max(38.0 * self.frame.canvas.scale().min(1.0).sqrt())
            / self.frame.canvas.scale()
    }

    /// A soft ball of colour in the air, over whatever is there.
    fn blot(&self, point: Vec3, radius: f32, color: Color) {
        let (at, unit) = self.spot(point);
        self.frame.canvas.blot(at, radius * unit, color);
    }

    fn draw_model(&self, clay: &Clay, foot: Vec2) {
        clay.draw(
            self.frame.canvas,
            self.camera.eye,
            &self.world.lightmap,
            foot,
        );
    }

    /// How much of `whole` ticks has passed in this frame, from 0 to 1.
    fn progress(&self, ticks_left: u8, whole: u8) -> f32 {
        (1.0 - (f32::from(ticks_left) - self.frame.view.fraction()) / f32::from(whole))
            .clamp(0.0, 1.0)
    }
}
