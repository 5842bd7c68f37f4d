//! The static scene. It is modelled and lit once for each layout, when it is first shown.

mod ground;
mod props;

use std::sync::OnceLock;

use macroquad::prelude::*;
use samestep_app::Canvas;
use samestep_games::arpg::{FIELD, Layout, Obstacle, ObstacleKind, Team};

use super::bounds::Bounds;
use super::camera::Camera;
use super::clay::{Clay, Detail, LitFace, scatter};
use super::lightmap::{Lamp, Lightmap};
use crate::views::plane::float;
use props::Prop;

const WALL_HEIGHT: f32 = 2.2;

pub struct World {
    pub lightmap: Lightmap,
    pub walls: Vec<Bounds>,
    /// The foot of each fire's flames, and their radius.
    pub fires: Vec<(Vec3, f32)>,
    ground: Image,
    models: Vec<Model>,
}

struct Model {
    bounds: Bounds,
    /// By [`Detail`].
    faces: [Vec<LitFace>; 2],
}

impl World {
    pub fn of(layout: Layout) -> &'static Self {
        static WORLDS: [OnceLock<World>; 2] = [const { OnceLock::new() }; 2];
        WORLDS[layout as usize].get_or_init(|| Self::bake(layout))
    }

    fn bake(layout: Layout) -> Self {
        let obstacles = layout.obstacles().iter().map(prop_for);
        let props: Vec<_> = obstacles.chain(surroundings()).chain(tufts()).collect();
        let (mut walls, mut fires, mut lamps) = (Vec::new(), Vec::new(), Vec::new());
        for &prop in &props {
            match prop {
                Prop::Wall(bounds) => walls.push(bounds),
                Prop::Fire(position, radius) => {
                    fires.push((position.extend(props::hearth_height(radius)), radius));
                    let (color, reach) = (vec3(1.25, 0.6, 0.14), 12.0 * radius);
                    lamps.push(Lamp {
                        position,
                        color,
                        reach,
                    });
                }
                Prop::Mine(position, _) => {
                    let (color, reach) = (vec3(0.0, 0.7, 1.0), 4.0);
                    lamps.push(Lamp {
                        position,
                        color,
                        reach,
                    });
                }
                _ => {}
            }
        }
        let blockers: Vec<_> = props.iter().flat_map(|prop| prop.blockers()).collect();
        let lightmap = Lightmap::bake(&walls, &blockers, &lamps);
        Self {
            models: props
                .iter()
                .map(|&prop| Model::new(prop, &lightmap))
                .collect(),
            ground: ground::paint(&lightmap),
            lightmap,
            walls,
            fires,
        }
    }

    pub fn draw_ground(&'static self, camera: &Camera, canvas: &Canvas) {
        ground::draw(&self.ground, camera, canvas);
    }

    pub fn draw_props(&self, camera: &Camera, canvas: &Canvas) {
        (self.faces_for(camera)).for_each(|face| face.draw(canvas, camera.eye));
    }

    fn faces_for(&self, camera: &Camera) -> impl Iterator<Item = &LitFace> {
        let seen = |model: &Model| camera.detail(model.bounds);
        (self.models.iter())
            .filter_map(move |model| Some(&model.faces[seen(model)? as usize]))
            .flatten()
    }
}

impl Model {
    fn new(prop: Prop, lightmap: &Lightmap) -> Self {
        let clays = [Detail::Fine, Detail::Coarse].map(|detail| {
            let mut clay = Clay::new(detail);
            prop.model(&mut clay);
            clay
        });
        Self {
            bounds: Bounds::around(clays[0].faces.iter().flat_map(|face| face.corners)),
            faces: clays.map(|clay| clay.bake(lightmap)),
        }
    }
}

fn prop_for(obstacle: &Obstacle) -> Prop {
    let (min, max) = (float(obstacle.bounds.min), float(obstacle.bounds.max));
    let (place, radius) = (min.midpoint(max), (max.x - min.x) / 2.0);
    match obstacle.kind {
        ObstacleKind::Wall => Prop::Wall(Bounds {
            min: min.extend(0.0),
            max: max.extend(WALL_HEIGHT),
        }),
        ObstacleKind::Tree => Prop::Tree(place, radius),
        ObstacleKind::Fire => Prop::Fire(place, radius),
        ObstacleKind::Mine => Prop::Mine(place, radius),
        _ => Prop::Boulder(place, radius),
    }
}

/// Irregular points about `gap` apart, up to `reach` from the middle, each with a number from 0 to 1.
fn strewn(reach: Vec2, gap: f32) -> impl Iterator<Item = (Vec2, f32)> {
    let last = (reach / gap).as_ivec2();
    let cells = (-last.y..=last.y).flat_map(move |y| (-last.x..=last.x).map(move |x| (x, y)));
    cells.map(move |(x, y)| {
        let jitter = vec2(scatter(x, y + 500), scatter(x + 500, y)) - 0.5;
        ((ivec2(x, y).as_vec2() + 0.8 * jitter) * gap, scatter(x, y))
    })
}

/// The tents and the forest, which stand outside the field and mark its edge.
fn surroundings() -> impl Iterator<Item = Prop> {
    let edge = float(FIELD.max);
    let tents = Team::ALL.into_iter().flat_map(move |team| {
        let x = (edge.x + 1.4).copysign(team.camp().x.to_f32());
        [-3.6, 0.0, 3.6].map(|y| Prop::Tent(vec2(x, y), team))
    });
    let forest = strewn(edge + 8.0, 2.1).filter_map(move |(place, size)| {
        let beyond = (place.abs() - edge).max_element();
        let is_camp = place.y.abs() < 6.0 && beyond < 3.8;
        // Along the near edge, trees would stand between the camera and the heroes.
        let tree_line = if place.y > edge.y { 3.6 } else { 1.3 };
        match beyond {
            _ if is_camp || beyond < 0.6 => None,
            _ if beyond < tree_line => Some(Prop::Boulder(place, 0.4 + 0.4 * size)),
            _ => Some(Prop::Tree(place, 0.42 + 0.2 * size)),
        }
    });
    tents.chain(forest)
}

fn tufts() -> impl Iterator<Item = Prop> {
    strewn(float(FIELD.max), 1.3)
        .filter(|&(place, luck)| luck < 0.55 && ground::distance_to_dirt(place) > 0.3)
        .map(|(place, _)| Prop::Tuft(place))
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_view_draws_a_small_part_of_the_scene_and_walls_hide_some_of_that() {
        let (world, area) = (World::of(Layout::Ruins), Rect::new(0.0, 0.0, 1280.0, 700.0));
        let total = |detail: Detail| -> usize {
            (world
                .models
                .iter()
                .map(|model| model.faces[detail as usize].len()))
            .sum()
        };
        let drawn = |walls| {
            world
                .faces_for(&Camera::new(vec2(-10.0, 0.0), area, 0.0, walls))
                .count()
        };
        let (fine, coarse) = (total(Detail::Fine), total(Detail::Coarse));
        let (in_view, unhidden) = (drawn(&[]), drawn(&world.walls));
        println!("faces: {fine} fine, {coarse} coarse, {in_view} in view, {unhidden} not hidden");
        assert!(coarse * 3 < fine * 2 && in_view * 4 < fine && unhidden < in_view);
    }
}
