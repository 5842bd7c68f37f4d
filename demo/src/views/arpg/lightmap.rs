//! The light of the static scene, baked once: the evening sun, the sky, fires and crystals.

use macroquad::prelude::*;

use super::bounds::Bounds;
use super::grid::Grid;

const TEXELS_A_UNIT: f32 = 6.0;
const TO_SUN: Vec3 = vec3(-0.62, 0.36, 0.697);
const SUN: Vec3 = vec3(0.78, 0.66, 0.5);
const SKY: Vec3 = vec3(0.42, 0.48, 0.62);
/// The shadows on the ground say nothing about the light above this height.
const SHADOW_HEIGHT: f32 = 2.2;

/// A ball that stands in for something that throws a shadow.
pub struct Blocker {
    pub centre: Vec3,
    pub radius: f32,
}

pub struct Lamp {
    pub position: Vec2,
    pub color: Vec3,
    pub reach: f32,
}

pub struct Lightmap {
    /// How much of the sun (x) and of the sky (y) each point of the ground sees.
    exposure: Grid,
    lamplight: Grid,
}

/// The light at one place.
#[derive(Clone, Copy)]
pub struct Light {
    sun: f32,
    sky: f32,
    lamps: Vec3,
}

/// From 0 at `low` to 1 at `high`, without a kink.
pub fn ramp(low: f32, high: f32, value: f32) -> f32 {
    let share = ((value - low) / (high - low)).clamp(0.0, 1.0);
    share * share * (3.0 - 2.0 * share)
}

impl Lightmap {
    pub fn bake(walls: &[Bounds], blockers: &[Blocker], lamps: &[Lamp]) -> Self {
        let mut exposure = Grid::new(TEXELS_A_UNIT, |_| Vec3::ONE);
        for wall in walls {
            let reach = (wall.max - wall.min).truncate() / 2.0 + 1.2 * wall.max.z;
            exposure.change(wall.centre().truncate(), reach, |point, seen| {
                let point = point.extend(0.01);
                let crossed = 10.0 * wall.share_of_line(point, point + TO_SUN * 10.0);
                let gap = point.distance(point.clamp(wall.min, wall.max));
                seen.x *= 1.0 - ramp(0.0, 0.5, crossed);
                seen.y *= 0.55 + 0.45 * ramp(-0.3, 1.4, gap);
            });
        }
        for &Blocker { centre, radius } in blockers {
            let reach = Vec2::splat(1.8 * radius + centre.z);
            exposure.change(centre.truncate(), reach, |point, seen| {
                let way = centre - point.extend(0.0);
                let miss = (way - TO_SUN * way.dot(TO_SUN).max(0.0)).length();
                seen.x *= ramp(0.75 * radius, 1.1 * radius, miss);
                seen.y *= 0.65 + 0.35 * ramp(0.6 * radius, 1.8 * radius, way.length());
            });
        }
        let mut lamplight = Grid::new(TEXELS_A_UNIT, |_| Vec3::ZERO);
        for lamp in lamps {
            let source = lamp.position.extend(1.1);
            let is_near =
                |wall: &&Bounds| source.distance(source.clamp(wall.min, wall.max)) < lamp.reach;
            let near: Vec<_> = walls.iter().filter(is_near).collect();
            lamplight.change(lamp.position, Vec2::splat(lamp.reach), |point, light| {
                let fade = (1.0 - point.distance(lamp.position) / lamp.reach).max(0.0);
                let crossed = |wall: &&Bounds| wall.share_of_line(point.extend(0.01), source);
                let blocked = ramp(0.0, 0.12, near.iter().map(crossed).sum());
                *light += lamp.color * fade * fade * (1.0 - blocked);
            });
        }
        Self {
            exposure,
            lamplight,
        }
    }

    pub fn at(&self, point: Vec3) -> Light {
        let height = (point.z / SHADOW_HEIGHT).clamp(0.0, 1.0);
        let seen = self.exposure.at(point.truncate()).lerp(Vec3::ONE, height);
        Light {
            sun: seen.x,
            sky: seen.y,
            lamps: self.lamplight.at(point.truncate()) * (1.0 - 0.5 * height),
        }
    }
}

impl Light {
    /// What falls on a surface that faces along `normal`.
    pub fn on(self, normal: Vec3) -> Vec3 {
        SUN * self.sun * normal.dot(TO_SUN).max(0.0)
            + SKY * self.sky * (0.85 + 0.15 * normal.z)
            + self.lamps
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_wall_shades_its_far_side_from_the_sun_and_from_a_lamp() {
        let wall = Bounds {
            min: vec3(0.0, -4.0, 0.0),
            max: vec3(1.0, 4.0, 2.4),
        };
        let lamp = Lamp {
            position: vec2(-1.0, 0.0),
            color: Vec3::ONE,
            reach: 6.0,
        };
        let lightmap = Lightmap::bake(&[wall], &[], &[lamp]);
        let [before, behind, beyond] = [-4.0, 2.0, 9.0].map(|x| lightmap.at(vec3(x, 0.0, 0.0)));
        assert_eq!([before.sun, behind.sun, beyond.sun], [1.0, 0.0, 1.0]);
        assert!(before.lamps.x > 0.2 && behind.lamps.x == 0.0 && behind.sky < beyond.sky);
    }
}
