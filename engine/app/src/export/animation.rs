//! Writes a GIF frame by frame, each with only the pixels that have changed.

use std::io::Write;

use gif::{DisposalMethod, Encoder, EncodingError, Frame, Repeat};

use super::palette::{Palette, Rgb};

/// How closely a frame follows its picture.
#[derive(Clone, Copy)]
struct Quality {
    /// One more index is kept for transparency.
    colors: usize,
    /// An error of this much, over the three channels, is accepted where it saves space.
    tolerance: u32,
}

/// The first frame holds the scenery, which stays for long.
const FIRST: Quality = Quality {
    colors: 255,
    tolerance: 0,
};
const CALM: Quality = Quality {
    colors: 63,
    tolerance: 7,
};
/// Much motion costs the most space, and hides errors best.
const BUSY: Quality = Quality {
    colors: 31,
    tolerance: 36,
};
/// A frame is busy if more than one pixel in this many changes.
const BUSY_ONE_IN: usize = 12;

pub struct Animation<W: Write> {
    encoder: Encoder<W>,
    width: u16,
    height: u16,
    /// What a viewer shows after the frames so far.
    shown: Vec<Option<Rgb>>,
    /// The first frame, as it was given.
    scenery: Vec<Rgb>,
}

impl<W: Write> Animation<W> {
    pub fn start(out: W, width: u16, height: u16) -> Result<Self, EncodingError> {
        let mut encoder = Encoder::new(out, width, height, &[])?;
        encoder.set_repeat(Repeat::Infinite)?;
        Ok(Self {
            encoder,
            width,
            height,
            shown: vec![None; usize::from(width) * usize::from(height)],
            scenery: Vec::new(),
        })
    }

    /// Each frame has a palette of its own, since the colours to come aren't known yet.
    pub fn add(&mut self, pixels: &[Rgb], centiseconds: u16) -> Result<(), EncodingError> {
        let mut quality = CALM;
        if self.scenery.is_empty() {
            (self.scenery, quality) = (pixels.to_vec(), FIRST);
        } else if self.stale(pixels, BUSY).len() > pixels.len() / BUSY_ONE_IN {
            quality = BUSY;
        }
        let stale = self.stale(pixels, quality);
        let palette = Palette::fit(stale.iter().map(|&at| pixels[at]), quality.colors);
        let unchanged = palette.colors.len() as u8;
        let mut indices = vec![unchanged; pixels.len()];
        for at in stale {
            let color = |index: u8| palette.colors.get(usize::from(index)).copied();
            let error_of = |index: u8| error(color(index), pixels[at]);
            let (best, left) = (palette.index(pixels[at]), indices[at.saturating_sub(1)]);
            let slack = self.tolerance(pixels, at, quality) / 2;
            // Otherwise still pixels would flicker between one palette's guess and the next's.
            if error_of(best) + slack < error(self.shown[at], pixels[at]) {
                // Runs of one index compress well.
                let index = if error_of(left) <= error_of(best) + slack {
                    left
                } else {
                    best
                };
                (indices[at], self.shown[at]) = (index, color(index));
            }
        }
        self.encoder.write_frame(&Frame {
            width: self.width,
            height: self.height,
            delay: centiseconds,
            dispose: DisposalMethod::Keep,
            transparent: Some(unchanged),
            palette: Some([palette.colors.as_flattened(), &[0; 3]].concat()),
            buffer: indices.into(),
            ..Frame::default()
        })
    }

    /// The places where what is shown is too far from `pixels`.
    fn stale(&self, pixels: &[Rgb], quality: Quality) -> Vec<usize> {
        (0..pixels.len())
            .filter(|&at| error(self.shown[at], pixels[at]) > self.tolerance(pixels, at, quality))
            .collect()
    }

    /// On plain scenery even a small error shows, as the ghost of whatever passed by.
    #[inline]
    fn tolerance(&self, pixels: &[Rgb], at: usize, quality: Quality) -> u32 {
        if pixels[at] == self.scenery[at] {
            quality.tolerance / 8
        } else {
            quality.tolerance
        }
    }

    pub fn finish(self) -> Result<(), EncodingError> {
        self.encoder.into_inner().map(drop)
    }
}

#[inline]
fn error(shown: Option<Rgb>, [red, green, blue]: Rgb) -> u32 {
    shown.map_or(u32::MAX, |[r, g, b]| {
        u32::from(r.abs_diff(red)) + u32::from(g.abs_diff(green)) + u32::from(b.abs_diff(blue))
    })
}
