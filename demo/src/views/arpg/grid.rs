//! Values spread evenly over all the ground that can be seen.

use macroquad::prelude::*;

/// From the middle of the map to the corner of the ground, which goes on beyond the field.
pub const REACH: Vec2 = vec2(38.0, 29.0);

pub struct Grid {
    per_unit: f32,
    size: UVec2,
    values: Vec<Vec3>,
}

impl Grid {
    pub fn new(per_unit: f32, value_at: impl Fn(Vec2) -> Vec3) -> Self {
        let size = (REACH * 2.0 * per_unit).as_uvec2() + 1;
        let cells = (0..size.y).flat_map(|y| (0..size.x).map(move |x| uvec2(x, y)));
        let values = cells.map(|cell| value_at(cell.as_vec2() / per_unit - REACH));
        Self {
            per_unit,
            size,
            values: values.collect(),
        }
    }

    /// Changes the values within `reach` of `centre` along each axis.
    pub fn change(&mut self, centre: Vec2, reach: Vec2, change: impl Fn(Vec2, &mut Vec3)) {
        let [first, last] = [centre - reach, centre + reach].map(|point| {
            ((point + REACH) * self.per_unit)
                .as_uvec2()
                .min(self.size - 1)
        });
        for y in first.y..=last.y {
            for x in first.x..=last.x {
                let point = uvec2(x, y).as_vec2() / self.per_unit - REACH;
                change(point, &mut self.values[(y * self.size.x + x) as usize]);
            }
        }
    }

    /// Mixes the four nearest values.
    pub fn at(&self, point: Vec2) -> Vec3 {
        let exact = (point + REACH) * self.per_unit;
        let cell = exact.as_uvec2().min(self.size - 2);
        let share = (exact - cell.as_vec2()).clamp(Vec2::ZERO, Vec2::ONE);
        let row = |y: u32| {
            let first = (y * self.size.x + cell.x) as usize;
            self.values[first].lerp(self.values[first + 1], share.x)
        };
        row(cell.y).lerp(row(cell.y + 1), share.y)
    }
}
