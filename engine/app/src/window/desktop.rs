//! The window on a desktop.

use std::panic::{self, AssertUnwindSafe};
use std::sync::atomic::{AtomicBool, Ordering};
use std::time::{Duration, Instant};

use macroquad::miniquad::conf::{LinuxBackend, Platform};
use macroquad::prelude::*;

use super::menus::Menus;
use super::playable::Opener;
use super::ui::{Listener, Ui};
use crate::brand::brand;
use crate::canvas::{Canvas, Display};
use crate::launch::Playable;
use crate::title::Card;
use crate::window::screen::Screen;

use crate::failure::{Failure, exit_status};
use crate::output::Output;
use crate::storage::DataDir;

/// Where nothing waits for the display, frames beyond this rate would only burn the processor.
const MIN_FRAME_TIME: Duration = Duration::from_micros(4000);

pub fn show_menus(titles: Vec<&'static dyn Playable>, output: Output) -> Result<(), Failure> {
    crate::driver::catch_signals();
    let menus = move || Box::new(Menus::new(titles, DataDir::new(None), output)) as _;
    open(brand().name.clone(), Box::new(menus)).map_err(|_| {
        Failure::Failed(
            "the menus need a display, and none answers; run this on a desktop, or see --help for the commands".into(),
        )
    })
}

pub fn show_session(card: &Card, session: Opener) -> Result<(), Failure> {
    open(caption(&card.name), session)
}

pub fn show_replay(card: &Card, viewer: Opener) -> Result<(), Failure> {
    open(caption(&format!("{} replay", card.name)), viewer).map_err(|_| {
        Failure::Failed(
            "the viewer needs a display, and none answers; run this on a desktop, or make a GIF with replay export".into(),
        )
    })
}

fn caption(content: &str) -> String {
    match content.starts_with(&brand().name) {
        true => content.to_owned(),
        false => format!("{content} - {}", brand().name),
    }
}

fn no_display(cause: &str) -> Failure {
    Failure::Failed(format!(
        "can't open a window: {cause}; run this on a desktop, or add --headless to let a bot play"
    ))
}

/// Fails early where it is plain that no window can open.
pub fn require_display() -> Result<(), Failure> {
    let is_set = |name| std::env::var_os(name).is_some_and(|value| !value.is_empty());
    if cfg!(target_os = "linux") && !is_set("DISPLAY") && !is_set("WAYLAND_DISPLAY") {
        return Err(no_display("there is no display"));
    }
    Ok(())
}

/// Returns only if the window can't open. Otherwise the process ends with the screen, because on
/// some systems the event loop never returns.
fn open(title: String, make_screen: Opener) -> Result<(), Failure> {
    static HAS_OPENED: AtomicBool = AtomicBool::new(false);
    require_display()?;
    let conf = Conf {
        window_title: title,
        window_width: 1280,
        window_height: 800,
        high_dpi: true,
        sample_count: 4,
        platform: Platform {
            linux_backend: LinuxBackend::X11WithWaylandFallback,
            ..Platform::default()
        },
        ..Conf::default()
    };
    // macroquad reports a missing display or driver by panicking.
    let report_panic = panic::take_hook();
    panic::set_hook(Box::new(move |panic| {
        if HAS_OPENED.load(Ordering::Relaxed) {
            report_panic(panic);
        }
    }));
    let shown = async {
        HAS_OPENED.store(true, Ordering::Relaxed);
        let ending = run(make_screen()).await;
        std::process::exit(exit_status(ending).into());
    };
    match panic::catch_unwind(AssertUnwindSafe(|| {
        macroquad::Window::from_config(conf, shown)
    })) {
        Err(panic) if HAS_OPENED.load(Ordering::Relaxed) => panic::resume_unwind(panic),
        _ => Err(no_display(
            "the display or its OpenGL driver doesn't answer",
        )),
    }
}

async fn run(mut screen: Box<dyn Screen>) -> Result<(), Failure> {
    // Closing the window must leave the match politely first.
    prevent_quit();
    let (start, mut canvas, mut display) = (Instant::now(), Canvas::new(), Display::default());
    let mut listener = Listener::new();
    loop {
        let now = start.elapsed();
        display.begin(&mut canvas);
        let (inputs, pads) = listener.gather(now);
        let ui = Ui {
            now,
            canvas: &canvas,
            inputs,
            pads,
        };
        if let Some(ending) = screen.frame(ui) {
            return ending;
        }
        display.show(&mut canvas);
        next_frame().await;
        std::thread::sleep((now + MIN_FRAME_TIME).saturating_sub(start.elapsed()));
    }
}
