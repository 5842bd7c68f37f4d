//! Tumble, seen from the side. Where the whole level would be too small, a camera follows.

mod figures;
mod props;
mod sky;
#[cfg(test)]
mod tests;

use std::collections::BTreeMap;

use macroquad::prelude::*;
use samestep::{GameEvent, LocalPlayer, Smoother, View};
use samestep_app::{Controls, Frame, Scene, Sound, Thumbs, Title, Wave};
use samestep_games::tumble::{Crown, Event, Input, Tumble, TumbleBot};
use samestep_physics::BodyId;

use super::effects::{Burst, Effects};
use super::palette::{GOOD, MUTED};
use super::plane::{Plane, Surface};
use figures::{GOLD, Pose};
use props::Props;

/// Pixels a tile, under which the camera follows instead of showing all.
const LEAST_SCALE: f32 = 21.0;
const CAMERA_HALF_LIFE: f32 = 0.15;
/// A body that is corrected by more tiles than this was somewhere else altogether.
const MOST_GLIDE: f32 = 5.0;

pub fn title() -> Title<Tumble> {
    Title::new("Tumble", TumbleScene::default)
        .bot::<TumbleBot>(5)
        .settings()
        .hints([
            "A D run · Space jumps, and dashes in the air · W holds a rope · S drops",
            "← → run · Enter jumps and dashes",
        ])
        .thumbs(Thumbs::SteerAndFire)
}

#[derive(Default)]
struct TumbleScene {
    props: Option<Props>,
    smoothers: BTreeMap<BodyId, Smoother<4>>,
    /// Those that wait for a frame to say where their players are drawn.
    events: Vec<GameEvent<Event>>,
    effects: Effects,
    camera: Option<Vec2>,
    shows_shapes: bool,
}

impl Scene<Tumble> for TumbleScene {
    fn input(&mut self, controls: &Controls, _: LocalPlayer) -> Input {
        self.shows_shapes ^= controls.keys.contains(&KeyCode::O);
        Input {
            x: controls.direction.x as i8,
            y: controls.direction.y as i8,
            action: controls.fires,
        }
    }

    fn sound(&self, event: &Event) -> Option<Sound> {
        Some(match event {
            Event::Jumped(_) => Sound::new(Wave::Sine, 260.0, 520.0, 0.09, 0.06),
            Event::Dashed(_) => Sound::new(Wave::Noise, 1200.0, 4000.0, 0.12, 0.08),
            Event::Shoved(_) => Sound::new(Wave::Square, 220.0, 60.0, 0.14, 0.25),
            Event::Bumped(_) => Sound::new(Wave::Sine, 180.0, 900.0, 0.2, 0.25),
            Event::Crowned(_) => Sound::new(Wave::Sine, 780.0, 1560.0, 0.22, 0.25),
            Event::Fell(_) => Sound::new(Wave::Sine, 700.0, 90.0, 0.5, 0.2),
            _ => return None,
        })
    }

    fn on_event(&mut self, event: &GameEvent<Event>) {
        // A window that is hidden draws no frames.
        self.events.truncate(256);
        self.events.push(event.clone());
    }

    fn draw(&mut self, frame: &Frame<'_, Tumble>) {
        let (game, level) = (frame.view.newest(), &frame.view.setup().level);
        let poses = self.poses(&frame.view);
        let tumblers: Vec<_> = (game.tumblers())
            .filter_map(|(seat, it)| Some((seat, it, *poses.get(&it.body)?)))
            .collect();
        let crown = match game.crown() {
            Crown::Worn(wearer) => {
                (tumblers.iter().find(|it| it.0 == wearer)).map(|it| it.2.head())
            }
            Crown::Loose { body, .. } => {
                body.and_then(|body| Some(poses.get(&body)?.at + Vec2::Y * 0.3))
            }
        };
        let own: Vec<Vec2> = tumblers
            .iter()
            .filter(|it| frame.is_local(it.0))
            .map(|it| it.2.at)
            .collect();
        let focus = match own.len() {
            0 => crown,
            count => Some(own.iter().sum::<Vec2>() / count as f32),
        };
        let plane = self.aim_camera(frame, focus).on(frame.canvas);

        sky::draw(plane, frame.area, level.bounds());
        self.props
            .get_or_insert_with(|| Props::new(level))
            .draw(plane, game.parts(), &poses);
        for &(seat, tumbler, pose) in &tumblers {
            figures::draw_tumbler(plane, seat, tumbler, pose, frame.is_local(seat));
        }
        crown.inspect(|&at| figures::draw_crown(plane, at, frame.area));
        self.start_effects(game);
        self.effects.draw(plane, frame.seconds);
        for &(seat, _, pose) in &tumblers {
            figures::draw_name(plane, frame, seat, pose, game.crown() == Crown::Worn(seat));
        }
        if self.shows_shapes {
            draw_shapes(plane, game);
        }
    }

    fn ticks_left(&self, game: &Tumble) -> Option<u32> {
        Some(game.ticks_left())
    }
}

impl TumbleScene {
    /// Every body is smoothed, since any of them may have been struck in a tick that was guessed wrong.
    fn poses(&mut self, view: &View<'_, Tumble>) -> BTreeMap<BodyId, Pose> {
        let (before, now) = (view.previous().world(), view.newest().world());
        self.smoothers.retain(|&id, _| now.body(id).is_some());
        let poses = now.bodies().map(|body| {
            let is_same_flight = |it: &samestep_physics::BodyRef<'_>| {
                it.position().distance(body.position()).to_f32() < MOST_GLIDE
            };
            let [previous, newest] = [
                before
                    .body(body.id())
                    .filter(is_same_flight)
                    .unwrap_or(body),
                body,
            ]
            .map(|body| {
                let ([x, y], [cos, sin]) =
                    (body.position().to_f32(), body.angle().direction().to_f32());
                [x, y, cos, sin]
            });
            let [x, y, cos, sin] = (self.smoothers.entry(body.id()).or_default())
                .follow(view, previous, newest, MOST_GLIDE);
            let facing = vec2(cos, sin).try_normalize().unwrap_or(Vec2::X);
            (
                body.id(),
                Pose {
                    at: vec2(x, y),
                    facing,
                    velocity: body.velocity().into(),
                },
            )
        });
        poses.collect()
    }

    fn aim_camera(&mut self, frame: &Frame<'_, Tumble>, focus: Option<Vec2>) -> Plane {
        // Fights at the brink go on beside the level and above it.
        let (level, room) = (frame.view.setup().level.bounds(), samestep::Vec2::from_ints);
        let bounds = samestep::Rect::new(level.min - room(3, 2), level.max + room(3, 1));
        let scale = Plane::fit(bounds, frame.area, 0.0)
            .scale
            .max(LEAST_SCALE * frame.canvas.scale());
        let (middle, size) = (Vec2::from(bounds.center()), Vec2::from(bounds.size()));
        let play = ((size - frame.area.size() / scale) / 2.0).max(Vec2::ZERO);
        let target = focus
            .or(self.camera)
            .unwrap_or(middle)
            .clamp(middle - play, middle + play);
        let kept = 0.5f32.powf(frame.seconds / CAMERA_HALF_LIFE);
        let centre = self
            .camera
            .insert(target.lerp(self.camera.unwrap_or(target), kept));
        Plane::centred(*centre, scale, frame.area)
    }

    fn start_effects(&mut self, game: &Tumble) {
        for event in self.events.drain(..) {
            let (seat, radius, color, sparks, seconds) = match event.value {
                Event::Entered(seat) => (seat, 1.2, figures::color(seat), 0, 0.45),
                Event::Shoved(seat) => (seat, 1.3, WHITE, 10, 0.35),
                Event::Bumped(seat) => (seat, 1.2, WHITE, 0, 0.25),
                Event::Crowned(seat) => (seat, 1.8, GOLD, 12, 0.5),
                _ => continue,
            };
            // A cancelled event is withdrawn even if its player is gone.
            let position = game.position(seat).map_or(Vec2::splat(1e6), Vec2::from);
            self.effects.follow(
                &event,
                Burst {
                    position,
                    radius,
                    color,
                    sparks,
                    seconds,
                },
            );
        }
    }
}

/// The world as the physics has it, for whoever makes a level.
fn draw_shapes(plane: Surface<'_>, game: &Tumble) {
    for outline in game.world().outlines() {
        let color = if outline.is_awake { GOOD } else { MUTED };
        for [from, to] in outline.lines() {
            plane
                .canvas
                .line(plane.point(from.into()), plane.point(to.into()), 1.5, color);
        }
    }
}
