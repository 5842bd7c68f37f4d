//! Pictures of a replay, drawn by the games' own scenes without a display.

mod animation;
mod offscreen;
mod palette;
#[cfg(test)]
mod tests;

use std::cell::Cell;
use std::error::Error;
use std::io::Write;
use std::ops::Range;
use std::panic::{self, AssertUnwindSafe};
use std::sync::Once;

use samestep::Tick;
use samestep::replay::Replay;

use crate::failure::Failure;
use crate::launch::Playable;
use animation::Animation;
use offscreen::{OffscreenRenderer, PictureSize};

/// GIF counts time in hundredths of a second. At 60 ticks a second, this is every third tick.
const FRAME_CENTISECONDS: u16 = 5;

const STILL: PictureSize = PictureSize {
    width: 1280,
    height: 800,
    enlargement: 1.0,
};
const MOVIE: PictureSize = PictureSize {
    width: 640,
    height: 400,
    enlargement: 1.4,
};

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum PictureFormat {
    /// The range's last tick.
    Png,
    /// The whole range in real time, looping.
    Gif,
}

/// Writes these ticks, the last included, as far as the replay has them, to `out`. `progress` hears
/// of each tick whose picture has been written.
pub fn pictures(
    title: &'static dyn Playable,
    replay: &Replay,
    Range {
        start: from,
        end: to,
    }: Range<Tick>,
    format: PictureFormat,
    out: &mut dyn Write,
    mut progress: impl FnMut(Tick),
) -> Result<(), Failure> {
    let info = replay.info();
    let to = to.min(info.last_tick).max(info.first_tick);
    let from = from.clamp(info.first_tick, to);
    without_window(&mut || {
        let (first, size) = match format {
            PictureFormat::Png => (to, STILL),
            PictureFormat::Gif => (from, MOVIE),
        };
        let mut renderer = OffscreenRenderer::open(title, replay, first, size)?;
        match format {
            PictureFormat::Png => write_still(&renderer.shoot(to)?, out).map(|()| progress(to)),
            PictureFormat::Gif => write_movie(
                &mut |tick| renderer.shoot(tick),
                (from..to, info.tick_rate),
                out,
                &mut progress,
            ),
        }
    })?;
    out.flush().map_err(cannot_write)
}

/// Without a window, macroquad panics in each of its functions. This turns that into advice.
fn without_window(draw: &mut dyn FnMut() -> Result<(), Failure>) -> Result<(), Failure> {
    thread_local!(static WAS_MACROQUAD: Cell<bool> = const { Cell::new(false) });
    static HOOK: Once = Once::new();
    HOOK.call_once(|| {
        let report = panic::take_hook();
        panic::set_hook(Box::new(move |panic| {
            WAS_MACROQUAD.set(
                panic
                    .location()
                    .is_some_and(|at| at.file().contains("macroquad-")),
            );
            if !WAS_MACROQUAD.get() {
                report(panic);
            }
        }));
    });
    panic::catch_unwind(AssertUnwindSafe(draw)).unwrap_or_else(|panic| match WAS_MACROQUAD.get() {
        true => Err(Failure::Failed(
            "this game's scene calls macroquad, which needs a window, so only .json can be exported\n\
             for pictures, it must draw on `frame.canvas`, and call macroquad only if `frame.has_window()`".into(),
        )),
        false => panic::resume_unwind(panic),
    })
}

fn write_still(pixels: &[[u8; 3]], out: &mut dyn Write) -> Result<(), Failure> {
    let mut encoder = png::Encoder::new(out, STILL.width.into(), STILL.height.into());
    encoder.set_color(png::ColorType::Rgb);
    encoder.set_compression(png::Compression::Default);
    let mut writer = encoder.write_header().map_err(cannot_write)?;
    writer
        .write_image_data(pixels.as_flattened())
        .map_err(cannot_write)?;
    writer.finish().map_err(cannot_write)
}

fn write_movie(
    shoot: &mut dyn FnMut(Tick) -> Result<Vec<[u8; 3]>, Failure>,
    (
        Range {
            start: from,
            end: to,
        },
        tick_rate,
    ): (Range<Tick>, u32),
    out: &mut dyn Write,
    progress: &mut dyn FnMut(Tick),
) -> Result<(), Failure> {
    let mut animation = Animation::start(out, MOVIE.width, MOVIE.height).map_err(cannot_write)?;
    for frame in 0.. {
        let ticks = frame * u64::from(FRAME_CENTISECONDS) * u64::from(tick_rate) / 100;
        let tick = Tick(from.0 + ticks.min(to.since(from).into()) as u32);
        animation
            .add(&shoot(tick)?, FRAME_CENTISECONDS)
            .map_err(cannot_write)?;
        progress(tick);
        if tick == to {
            break;
        }
    }
    animation.finish().map_err(cannot_write)
}

fn cannot_write(cause: impl Error) -> Failure {
    Failure::Failed(format!("can't write the picture: {cause}"))
}
