//! Turns a canvas into pixels without a display.

use std::ops::Range;

use macroquad::prelude::*;

use super::{Canvas, DrawOrder, Fill};

/// A pixel is the mean of this many samples each way, which smooths edges.
const SAMPLES: usize = 2;
/// Two channels of a packed colour, each with room to be multiplied by up to 256.
const RED_AND_BLUE: u32 = 0x00ff_00ff;
const GREEN: u32 = 0x0000_ff00;

/// A picture in memory, which canvases are painted on.
pub struct Raster {
    /// Both in samples.
    width: usize,
    height: usize,
    /// Red is in the lowest byte.
    colors: Vec<u32>,
    depths: Vec<f32>,
}

/// A value that changes evenly across a triangle.
struct Slope {
    origin: Vec2,
    start: Vec4,
    along_x: Vec4,
    along_y: Vec4,
}

impl Raster {
    /// What a canvas must begin with to be as sharp as a raster can show it.
    pub const DENSITY: f32 = SAMPLES as f32;

    pub fn new(width: u16, height: u16) -> Self {
        let [width, height] = [width, height].map(|side| usize::from(side) * SAMPLES);
        Self {
            width,
            height,
            colors: vec![0; width * height],
            depths: vec![0.0; width * height],
        }
    }

    /// Returns red, green and blue for each pixel, row by row from the top.
    pub fn paint(&mut self, canvas: &Canvas) -> Vec<[u8; 3]> {
        let (batches, glyphs) = (canvas.batches.borrow(), canvas.glyphs.borrow());
        self.colors.fill(u32::from_le_bytes(canvas.backdrop.into()));
        if (batches.used.iter()).any(|batch| batch.order == DrawOrder::ByDepth) {
            self.depths.fill(1.0);
        }
        for batch in &batches.used {
            let image = match batch.fill {
                Fill::Plain => None,
                Fill::Picture(image) => Some(image),
                Fill::Glyphs => Some(&glyphs.atlas),
            };
            for indices in batch.mesh.indices.as_chunks::<3>().0 {
                let corners = indices.map(|index| &batch.mesh.vertices[usize::from(index)]);
                self.triangle(corners, image, batch.order);
            }
        }
        self.resolve()
    }

    fn triangle(&mut self, corners: [&Vertex; 3], image: Option<&Image>, order: DrawOrder) {
        let points = corners.map(|corner| corner.position.truncate() * Self::DENSITY);
        let area = (points[1] - points[0]).perp_dot(points[2] - points[0]);
        if !area.is_normal() {
            return;
        }
        let (spans, tint) = (spans(points, self.width, self.height), corners[0].color);
        let is_even = corners.iter().all(|corner| corner.color == tint);
        // Most of any picture's area is of this kind.
        if is_even && image.is_none() && order == DrawOrder::AsDrawn {
            for (y, columns) in spans {
                let row = &mut self.colors[y * self.width..][columns];
                match tint {
                    [.., 255] => row.fill(u32::from_le_bytes(tint)),
                    _ => row.iter_mut().for_each(|sample| blend(sample, tint)),
                }
            }
            return;
        }
        let tints = Slope::new(points, area, corners.map(|corner| unpack(corner.color)));
        let places = corners.map(|corner| corner.uv.extend(corner.position.z).extend(0.0));
        let places = Slope::new(points, area, places);
        for (y, columns) in spans {
            let first = vec2(columns.start as f32, y as f32) + 0.5;
            let (mut tint, mut place) = (tints.at(first), places.at(first));
            for at in y * self.width + columns.start..y * self.width + columns.end {
                if order == DrawOrder::AsDrawn || place.z <= self.depths[at] {
                    let color = match image {
                        Some(image) => tint * sample(image, place.x, place.y) / 255.0,
                        None => tint,
                    } + 0.5;
                    let color = [color.x as u8, color.y as u8, color.z as u8, color.w as u8];
                    blend(&mut self.colors[at], color);
                    if order == DrawOrder::ByDepth {
                        self.depths[at] = place.z;
                    }
                }
                (tint, place) = (tint + tints.along_x, place + places.along_x);
            }
        }
    }

    fn resolve(&self) -> Vec<[u8; 3]> {
        const COUNT: u32 = (SAMPLES * SAMPLES) as u32;
        let mut pixels = Vec::with_capacity(self.colors.len() / COUNT as usize);
        for top in (0..self.height).step_by(SAMPLES) {
            for x in 0..self.width / SAMPLES {
                let (mut red_and_blue, mut green) = (0, 0);
                for index in 0..SAMPLES * SAMPLES {
                    let (down, across) = (index / SAMPLES, index % SAMPLES);
                    let color = self.colors[(top + down) * self.width + x * SAMPLES + across];
                    red_and_blue += color & RED_AND_BLUE;
                    green += color & GREEN;
                }
                let mean = |sum: u32| (sum / COUNT) as u8;
                let (red, blue) = (red_and_blue & 0xffff, red_and_blue >> 16);
                pixels.push([mean(red), mean(green >> 8), mean(blue)]);
            }
        }
        pixels
    }
}

impl Slope {
    /// `area` is twice the triangle's, with a sign.
    fn new([a, b, c]: [Vec2; 3], area: f32, [start, at_b, at_c]: [Vec4; 3]) -> Self {
        let (to_b, to_c, rise_b, rise_c) = (b - a, c - a, at_b - start, at_c - start);
        Self {
            origin: a,
            start,
            along_x: (rise_b * to_c.y - rise_c * to_b.y) / area,
            along_y: (rise_c * to_b.x - rise_b * to_c.x) / area,
        }
    }

    fn at(&self, point: Vec2) -> Vec4 {
        let way = point - self.origin;
        self.start + self.along_x * way.x + self.along_y * way.y
    }
}

/// The rows and columns of the samples whose middles are inside a triangle. Every edge is followed
/// from its upper end, so two triangles that share one neither overlap nor leave a gap.
fn spans(
    mut points: [Vec2; 3],
    width: usize,
    height: usize,
) -> impl Iterator<Item = (usize, Range<usize>)> {
    points.sort_unstable_by(|a, b| a.y.total_cmp(&b.y));
    let [top, middle, bottom] = points;
    let first_from = |edge: f32, limit: usize| ((edge - 0.5).ceil() as usize).min(limit);
    (first_from(top.y, height)..first_from(bottom.y, height)).map(move |row| {
        let y = row as f32 + 0.5;
        let cross = |from: Vec2, to: Vec2| {
            let x = from.x + (to.x - from.x) * (y - from.y) / (to.y - from.y);
            first_from(x, width)
        };
        let (long, short) = if y < middle.y {
            (cross(top, bottom), cross(top, middle))
        } else {
            (cross(top, bottom), cross(middle, bottom))
        };
        (row, long.min(short)..long.max(short))
    })
}

#[inline]
fn unpack([red, green, blue, alpha]: [u8; 4]) -> Vec4 {
    vec4(red.into(), green.into(), blue.into(), alpha.into())
}

/// Mixes the four nearest texels, as a graphics card does.
#[inline]
fn sample(image: &Image, u: f32, v: f32) -> Vec4 {
    let neighbours = |share: f32, side: u16| {
        let (at, last) = (share * f32::from(side) - 0.5, usize::from(side) - 1);
        let before = (at as usize).min(last);
        let weight = (at - before as f32).clamp(0.0, 1.0);
        (before, (before + 1).min(last), weight)
    };
    let (left, right, across) = neighbours(u, image.width);
    let (upper, lower, down) = neighbours(v, image.height);
    let texels = image.bytes.as_chunks::<4>().0;
    let row = |y: usize| {
        let start = y * usize::from(image.width);
        unpack(texels[start + left]).lerp(unpack(texels[start + right]), across)
    };
    row(upper).lerp(row(lower), down)
}

#[inline]
fn blend(under: &mut u32, color: [u8; 4]) {
    // From 0 to 256, so that an opaque colour comes out unchanged.
    let (over, alpha) = (u32::from_le_bytes(color), u32::from(color[3]));
    let weight = alpha + alpha / 128;
    let mix = |mask: u32| {
        let half = (mask & 0x0001_0101) << 7;
        (((over & mask) * weight + (*under & mask) * (256 - weight) + half) >> 8) & mask
    };
    *under = mix(RED_AND_BLUE) | mix(GREEN);
}

#[cfg(test)]
mod tests {
    use super::*;

    const SIDE: u16 = 16;
    const ALL: Rect = Rect::new(0.0, 0.0, SIDE as f32, SIDE as f32);

    fn painted(draw: impl FnOnce(&Canvas)) -> Vec<[u8; 3]> {
        let mut canvas = Canvas::new();
        canvas.begin_offscreen(ALL.size(), Raster::DENSITY, 1.0);
        canvas.backdrop = BLACK;
        draw(&canvas);
        Raster::new(SIDE, SIDE).paint(&canvas)
    }

    #[test]
    fn triangles_that_share_edges_cover_every_sample_once() {
        let veil = WHITE.with_alpha(0.5);
        let pixels = painted(|canvas| canvas.polygon(vec2(8.25, 7.25), 120, 40.0, 0.0, veil));
        assert!(pixels.iter().all(|pixel| *pixel == [127; 3]));
    }

    #[test]
    fn an_edge_through_a_pixel_covers_part_of_it() {
        let pixels = painted(|canvas| canvas.rect(Rect::new(0.0, 0.0, 1.5, 1.0), WHITE));
        assert_eq!(pixels[..3], [[255; 3], [127; 3], [0; 3]]);
    }

    #[test]
    fn the_nearer_solid_hides_the_farther_in_either_order() {
        for layers in [[(0.1, WHITE), (0.5, RED)], [(0.5, RED), (0.1, WHITE)]] {
            let pixels = painted(|canvas| {
                for (depth, color) in layers {
                    let lens = Mat4::from_translation(Vec3::Z * depth);
                    canvas.through(lens, DrawOrder::ByDepth, || canvas.rect(ALL, color));
                }
            });
            assert!(pixels.iter().all(|pixel| *pixel == [255; 3]));
        }
    }

    #[test]
    fn a_sheet_too_long_for_one_draw_call_is_whole() {
        let row = |y: u16| {
            [0.0, 5.0, ALL.w].map(|x| super::super::vertex(vec2(x, f32::from(y) / 100.0), WHITE))
        };
        let pixels = painted(|canvas| canvas.sheet(Fill::Plain, (0..=100 * SIDE).map(row)));
        assert!(pixels.iter().all(|pixel| *pixel == [255; 3]));
    }

    #[test]
    fn absurd_coordinates_are_harmless() {
        for bad in [f32::NAN, f32::INFINITY, f32::MAX, -1e15, 1e-30, 0.0] {
            painted(|canvas| {
                canvas.blot(Vec2::splat(bad), 5.0, WHITE);
                canvas.disc(Vec2::ONE, bad, WHITE);
                canvas.arc(Vec2::ONE, 4.0, bad, bad, WHITE);
                canvas.text("é\0", Vec2::splat(bad), bad, crate::Align::Left, WHITE);
            });
        }
    }
}
