//! Smooth random fields, for terrain and wind.

use crate::{Angle, Fx, Rng, State, Vec2};

/// With more, an octave's cells would be as small as a step of [`Fx`].
const MAX_OCTAVES: u8 = 16;

/// The bits of 1 in an [`Fx`], which is the width of a cell.
const CELL: i64 = 1 << 16;

/// Heights and weights have 30 fractional bits, so that a product of two fits an `i64`.
const BITS: u32 = 30;

/// Unit gradients reach a height of 1/√2 at most, so heights are multiplied by this.
const SQRT_2: i64 = fixed::types::I34F30::SQRT_2.to_bits();

/// Seeded gradient (Perlin) noise in the plane: hills and hollows about 1 unit across.
///
/// What it returns for a seed never changes, since replays depend on it.
///
/// ```
/// use samestep_core::{Noise, Vec2, fx};
///
/// let terrain = Noise::new(7).with_octaves(4);
/// // Dividing by 32 makes the hills about 32 tiles across.
/// let height = terrain.at(Vec2::from_ints(100, 40) / 32);
/// assert!(height.abs() <= fx!(1));
/// ```
#[derive(State, Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct Noise {
    seed: u64,
    /// Clamped on each use, since a decoded one may be anything.
    octaves: u8,
}

impl Noise {
    /// Returns the field for `seed`, with one octave.
    pub const fn new(seed: u64) -> Self {
        Self { seed, octaves: 1 }
    }

    /// Sets the number of layers, clamped from 1 to 16. Each is half as wide and high as the last.
    pub const fn with_octaves(self, octaves: u8) -> Self {
        Self { octaves, ..self }
    }

    /// Returns the height at `point`, from −1 to 1, within 1.01 steps of the unrounded field.
    pub fn at(self, point: Vec2) -> Fx {
        let (sum, weights) = self.layers().fold((0, 0), |(sum, weights), layer| {
            (2 * sum + layer.height(point), 2 * weights + 1)
        });
        let bits = sum / weights * SQRT_2 / (1 << (2 * BITS - 16));
        Fx::from_bits(bits.clamp(-CELL, CELL) as i32)
    }

    fn layers(self) -> impl Iterator<Item = Layer> {
        let mut rng = Rng::new(self.seed);
        (0..self.octaves.clamp(1, MAX_OCTAVES)).map(move |octave| Layer {
            octave,
            key: rng.next_u64(),
            // The height is 0 at each corner of a cell, so the corners keep clear of whole numbers.
            shift: [(); 2].map(|()| CELL / 4 + i64::from(rng.below(CELL as u32 / 2))),
        })
    }
}

struct Layer {
    octave: u8,
    key: u64,
    shift: [i64; 2],
}

impl Layer {
    /// The position among this layer's cells, with 16 fractional bits.
    fn locate(&self, point: Vec2) -> [i64; 2] {
        let parts = point.to_array();
        [0, 1].map(|axis| (i64::from(parts[axis].to_bits()) << self.octave) + self.shift[axis])
    }

    /// The bits of the slope at a corner, chosen by SplitMix64's mixing function.
    fn gradient(&self, column: i64, row: i64) -> [i64; 2] {
        let mut hash = self.key ^ ((column as u64) << 32) ^ u64::from(row as u32);
        hash = (hash ^ (hash >> 30)).wrapping_mul(0xbf58_476d_1ce4_e5b9);
        hash = (hash ^ (hash >> 27)).wrapping_mul(0x94d0_49bb_1331_11eb);
        let direction = Angle::from_bits((hash >> 48) as u16).direction();
        direction.to_array().map(|part| part.to_bits().into())
    }

    fn height(&self, point: Vec2) -> i64 {
        let [x, y] = self.locate(point);
        let (across, up) = (x & (CELL - 1), y & (CELL - 1));
        let corner = |right: i64, above: i64| {
            let [u, v] = self.gradient((x >> 16) + right, (y >> 16) + above);
            (u * (across - right * CELL) + v * (up - above * CELL)) >> (32 - BITS)
        };
        let row = |above| blend(corner(0, above), corner(1, above), across);
        blend(row(0), row(1), up)
    }
}

/// Blends by 6t⁵ − 15t⁴ + 10t³, which leaves no crease between cells. `t` has 16 fractional bits.
fn blend(from: i64, to: i64, t: i64) -> i64 {
    let cube = (t * t * t) >> (48 - BITS);
    let rest = (6 * t * t - 15 * t * CELL + 10 * CELL * CELL) >> (32 - BITS);
    from + (((to - from) * ((cube * rest) >> BITS)) >> BITS)
}

#[cfg(test)]
#[expect(clippy::disallowed_types, clippy::float_arithmetic)]
mod tests {
    use super::*;

    fn unrounded_height(layer: &Layer, point: Vec2) -> f64 {
        let [x, y] = layer.locate(point).map(|bits| bits as f64 / 65_536.0);
        let weight = |offset: f64| {
            let t = 1.0 - offset.abs();
            t.powi(3) * (6.0 * t * t - 15.0 * t + 10.0)
        };
        let heights = [(0.0, 0.0), (1.0, 0.0), (0.0, 1.0), (1.0, 1.0)].map(|(right, above)| {
            let (column, row) = (x.floor() + right, y.floor() + above);
            let [u, v] = layer.gradient(column as i64, row as i64);
            let (across, up) = (x - column, y - row);
            (u as f64 * across + v as f64 * up) * weight(across) * weight(up)
        });
        heights.iter().sum()
    }

    #[test]
    fn noise_keeps_its_error_bound_everywhere() {
        let mut rng = Rng::new(1);
        for _ in 0..20_000 {
            let noise = Noise::new(rng.next_u64()).with_octaves(rng.below(20) as u8);
            let point = Vec2::from_array([(); 2].map(|()| rng.fx_between(Fx::MIN, Fx::MAX)));
            let (mut sum, mut weights) = (0.0, 0.0);
            for layer in noise.layers() {
                let weight = 0.5_f64.powi(layer.octave.into());
                sum += weight * unrounded_height(&layer, point);
                weights += weight;
            }
            let exact = sum / weights * core::f64::consts::SQRT_2;
            assert!((f64::from(noise.at(point).to_bits()) - exact).abs() < 1.01);
        }
    }
}
