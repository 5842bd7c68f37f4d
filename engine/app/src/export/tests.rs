use std::time::Duration;

use samestep::{Phase, Room, Session};

use super::*;
use crate::Title;
use crate::fixture::{Lanes, title};

const LAST: Tick = Tick(200);

fn recorded() -> Replay {
    let folder = tempfile::tempdir().unwrap();
    let path = folder.path().join("round");
    let room = Room::new(Default::default())
        .seed(1)
        .bots(2)
        .tick_limit(LAST.0)
        .rounds(1);
    let options = title().options().autopilot().record(&path);
    let (mut session, mut now) = (Session::local(room, options).unwrap(), Duration::ZERO);
    while session.phase() != Phase::Closed {
        session.update(now, |_| false).unwrap();
        now += Duration::from_millis(20);
    }
    drop(session);
    Replay::open(path).unwrap()
}

fn exported(replay: &Replay, from: u32, to: u32, format: PictureFormat) -> (Vec<u8>, Vec<u32>) {
    let (mut file, mut ticks) = (Vec::new(), Vec::new());
    pictures(
        title(),
        replay,
        Tick(from)..Tick(to),
        format,
        &mut file,
        |tick| ticks.push(tick.0),
    )
    .unwrap();
    (file, ticks)
}

/// Each frame's delay, and what a viewer shows at the end.
fn played(file: &[u8]) -> (Vec<u16>, Vec<[u8; 3]>) {
    let mut options = gif::DecodeOptions::new();
    options.set_color_output(gif::ColorOutput::RGBA);
    let mut decoder = options.read_info(file).unwrap();
    let mut shown = vec![[0; 3]; usize::from(decoder.width()) * usize::from(decoder.height())];
    let mut delays = Vec::new();
    while let Some(frame) = decoder.read_next_frame().unwrap() {
        delays.push(frame.delay);
        for (pixel, &[red, green, blue, alpha]) in shown.iter_mut().zip(frame.buffer.as_chunks().0)
        {
            if alpha > 0 {
                *pixel = [red, green, blue];
            }
        }
    }
    (delays, shown)
}

#[test]
fn a_gif_plays_in_real_time_and_ends_on_the_picture_of_its_last_tick() {
    let replay = recorded();
    let (file, ticks) = exported(&replay, 100, 160, PictureFormat::Gif);
    assert_eq!(ticks, (100..=160).step_by(3).collect::<Vec<_>>());
    let (delays, shown) = played(&file);
    assert_eq!(delays, [5; 21]);
    let mut renderer = OffscreenRenderer::open(title(), &replay, Tick(100), MOVIE).unwrap();
    let wanted = renderer.shoot(Tick(160)).unwrap();
    let channels = shown.as_flattened().iter().zip(wanted.as_flattened());
    assert!(channels.filter(|(a, b)| a.abs_diff(**b) > 40).count() < 100);
}

#[test]
fn a_range_is_cut_to_what_the_replay_has() {
    let replay = recorded();
    for (from, to, wanted) in [
        (0, 0, &[0][..]),
        (195, u32::MAX, &[195, 198, 200]),
        (900, 7, &[7]),
    ] {
        let (file, ticks) = exported(&replay, from, to, PictureFormat::Gif);
        assert_eq!((&ticks[..], played(&file).0.len()), (wanted, wanted.len()));
    }
}

#[test]
fn a_frame_without_changes_keeps_its_time() {
    let mut file = Vec::new();
    let mut animation = Animation::start(&mut file, 2, 1).unwrap();
    let pixels = [[1, 2, 3], [200, 100, 0]];
    (0..3).for_each(|_| animation.add(&pixels, 5).unwrap());
    animation.finish().unwrap();
    assert_eq!(played(&file), (vec![5; 3], pixels.to_vec()));
}

#[test]
fn a_full_disk_is_reported() {
    let replay = recorded();
    for format in [PictureFormat::Png, PictureFormat::Gif] {
        let mut disk = &mut [0; 1000][..];
        let failure =
            pictures(title(), &replay, Tick(0)..LAST, format, &mut disk, drop).unwrap_err();
        assert!(failure.message().starts_with("can't write the picture"));
    }
}

#[test]
fn a_scene_that_calls_macroquad_is_told_what_pictures_need() {
    let title = Title::new("Dots", || Lanes {
        calls_macroquad: true,
    });
    let written = pictures(
        Box::leak(Box::new(title)),
        &recorded(),
        Tick(0)..LAST,
        PictureFormat::Png,
        &mut Vec::new(),
        drop,
    );
    assert!(
        written
            .unwrap_err()
            .message()
            .contains("frame.has_window()")
    );
}
