//! Chooses a few colours to stand for many.
//!
//! The gif crate's quantiser samples the pixels, so it misses small bright things such as bullets
//! and tints flat areas. This one sees every colour, and keeps them all if there is room.

use macroquad::math::DVec3;

pub type Rgb = [u8; 3];

pub struct Palette {
    pub colors: Vec<Rgb>,
    /// Each colour that it was fitted to, in order, with the index that stands for it.
    indices: Vec<(u32, u8)>,
}

/// Similar colours, each with its number of pixels.
struct Group {
    members: Vec<(Rgb, f64)>,
    mean: DVec3,
    /// The squared error of each channel, if the mean stood for all members.
    error: DVec3,
}

impl Palette {
    /// Splits the group with the greatest error until there are `most`, which is up to 256.
    pub fn fit(pixels: impl Iterator<Item = Rgb>, most: usize) -> Self {
        let mut pixels: Vec<u32> = pixels.map(pack).collect();
        pixels.sort_unstable();
        let members = pixels.chunk_by(u32::eq).map(|run| {
            let [red, green, blue, _] = run[0].to_le_bytes();
            ([red, green, blue], run.len() as f64)
        });
        let mut groups = vec![Group::new(members.collect())];
        while groups.len() < most
            && let Some(worst) = (groups.iter_mut().filter(|group| group.members.len() > 1))
                .max_by(|a, b| a.error.max_element().total_cmp(&b.error.max_element()))
        {
            let half = worst.split();
            groups.push(half);
        }
        let mut indices = Vec::new();
        for (group, index) in groups.iter().zip(0..=u8::MAX) {
            indices.extend(group.members.iter().map(|&(color, _)| (pack(color), index)));
        }
        indices.sort_unstable();
        let color = |group: &Group| group.mean.to_array().map(|channel| channel.round() as u8);
        Self {
            colors: groups.iter().map(color).collect(),
            indices,
        }
    }

    /// `color` must be one of the pixels that the palette was fitted to.
    pub fn index(&self, color: Rgb) -> u8 {
        let place = self
            .indices
            .binary_search_by_key(&pack(color), |entry| entry.0);
        place.map_or(0, |at| self.indices[at].1)
    }
}

impl Group {
    fn new(members: Vec<(Rgb, f64)>) -> Self {
        let (mut count, mut sum, mut squares) = (0.0, DVec3::ZERO, DVec3::ZERO);
        for &([red, green, blue], pixels) in &members {
            let color = DVec3::new(red.into(), green.into(), blue.into());
            count += pixels;
            sum += color * pixels;
            squares += color * color * pixels;
        }
        let mean = sum / count.max(1.0);
        Self {
            members,
            mean,
            error: squares - sum * mean,
        }
    }

    /// Gives up the members that are above the mean in the channel with the greatest error.
    fn split(&mut self) -> Self {
        let widest = (0..3).find(|&channel| self.error[channel] == self.error.max_element());
        let channel = widest.unwrap_or(0);
        let (above, below) = (self.members.iter())
            .partition(|(color, _)| f64::from(color[channel]) > self.mean[channel]);
        *self = Self::new(below);
        Self::new(above)
    }
}

#[inline]
fn pack([red, green, blue]: Rgb) -> u32 {
    u32::from_le_bytes([red, green, blue, 0])
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn colours_that_fit_are_kept_exactly_however_rare() {
        let colors = [[17, 21, 28], [17, 21, 29], [255, 0, 0]];
        let pixels = std::iter::repeat_n(colors[0], 100_000).chain(colors);
        let palette = Palette::fit(pixels, 8);
        let shown = colors.map(|color| palette.colors[usize::from(palette.index(color))]);
        assert_eq!((shown, palette.colors.len()), (colors, 3));
    }

    #[test]
    fn a_gradient_is_divided_evenly() {
        let palette = Palette::fit((0..=255).map(|grey| [grey; 3]), 16);
        let shown = |grey| palette.colors[usize::from(palette.index([grey; 3]))][0];
        assert!((0..=255).all(|grey| shown(grey).abs_diff(grey) <= 8));
    }
}
