//! Pictures of a replay, drawn by the games' own scenes without a display.

mod animation;
mod offscreen;
mod palette;
#[cfg(test)]
mod tests;

use std::error::Error;
use std::io::Write;

use samestep::Tick;
use samestep::replay::Replay;

use crate::catalog::Title;
use crate::failure::Failure;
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

/// Writes the ticks from `from` to `to`, as far as the replay has them, to `out`. `progress` hears
/// of each tick whose picture has been written.
pub fn pictures<G: Title>(
    replay: &Replay,
    from: Tick,
    to: Tick,
    format: PictureFormat,
    out: &mut impl Write,
    progress: impl FnMut(Tick),
) -> Result<(), Failure> {
    let info = replay.info();
    let to = to.min(info.last_tick).max(info.first_tick);
    let from = from.clamp(info.first_tick, to);
    match format {
        PictureFormat::Png => write_still::<G>(replay, to, out, progress)?,
        PictureFormat::Gif => write_movie::<G>(replay, from, to, out, progress)?,
    }
    out.flush().map_err(cannot_write)
}

fn write_still<G: Title>(
    replay: &Replay,
    tick: Tick,
    out: &mut impl Write,
    mut progress: impl FnMut(Tick),
) -> Result<(), Failure> {
    let pixels = OffscreenRenderer::<G>::open(replay, tick, STILL)?.shoot(tick)?;
    let mut encoder = png::Encoder::new(out, STILL.width.into(), STILL.height.into());
    encoder.set_color(png::ColorType::Rgb);
    encoder.set_compression(png::Compression::Default);
    let mut writer = encoder.write_header().map_err(cannot_write)?;
    writer
        .write_image_data(pixels.as_flattened())
        .map_err(cannot_write)?;
    writer.finish().map_err(cannot_write)?;
    progress(tick);
    Ok(())
}

fn write_movie<G: Title>(
    replay: &Replay,
    from: Tick,
    to: Tick,
    out: &mut impl Write,
    mut progress: impl FnMut(Tick),
) -> Result<(), Failure> {
    let mut renderer = OffscreenRenderer::<G>::open(replay, from, MOVIE)?;
    let mut animation = Animation::start(out, MOVIE.width, MOVIE.height).map_err(cannot_write)?;
    for frame in 0.. {
        let ticks = frame * u64::from(FRAME_CENTISECONDS) * u64::from(G::TICK_RATE) / 100;
        let tick = Tick(from.0 + ticks.min(to.since(from).into()) as u32);
        animation
            .add(&renderer.shoot(tick)?, FRAME_CENTISECONDS)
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
