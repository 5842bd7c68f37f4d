//! The window on a desktop.

use std::panic::{self, AssertUnwindSafe};
use std::sync::atomic::{AtomicBool, Ordering};
use std::time::{Duration, Instant};

use macroquad::miniquad::conf::{LinuxBackend, Platform};
use macroquad::prelude::*;
use samestep::replay::{Playback, Replay};

use super::ui::{Listener, Ui};
use super::{Pen, Screen, menus, replay_screen, session_screen};
use crate::canvas::Display;
use crate::catalog::Title;
use crate::driver::Driver;
use crate::failure::{Failure, exit_status};
use crate::output::Output;
use crate::storage::DataDir;

/// Where nothing waits for the display, frames beyond this rate would only burn the processor.
const MIN_FRAME_TIME: Duration = Duration::from_micros(4000);

pub fn show_menus(output: Output) -> Result<(), Failure> {
    crate::driver::catch_signals();
    let shown = open("samestep", move || {
        menus::Menus::new(DataDir::new(None), output)
    });
    shown.map_err(|_| {
        Failure::Failed(
            "the menus need a display, and none answers; run this on a desktop, or see --help for the commands".into(),
        )
    })
}

pub fn show_session<G: Title>(driver: Driver<G>) -> Result<(), Failure> {
    open(&format!("{} - samestep", G::NAME), || {
        session_screen::SessionScreen::new(driver)
    })
}

pub fn show_replay<G: Title>(
    replay: Replay,
    playback: Playback<G>,
    data: DataDir,
    output: Output,
) -> Result<(), Failure> {
    let shown = open(&format!("{} replay - samestep", G::NAME), move || {
        replay_screen::ReplayScreen::new(replay, playback, data, output)
    });
    shown.map_err(|_| {
        Failure::Failed(
            "the viewer needs a display, and none answers; run this on a desktop, or make a GIF with replay export".into(),
        )
    })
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
fn open<S: Screen>(title: &str, make_screen: impl FnOnce() -> S + 'static) -> Result<(), Failure> {
    static HAS_OPENED: AtomicBool = AtomicBool::new(false);
    require_display()?;
    let conf = Conf {
        window_title: title.to_owned(),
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

async fn run(mut screen: impl Screen) -> Result<(), Failure> {
    // Closing the window must leave the match politely first.
    prevent_quit();
    let (start, mut pen, mut display) = (Instant::now(), Pen::new(), Display::default());
    let mut listener = Listener::new();
    loop {
        let now = start.elapsed();
        pen.begin(vec2(screen_width(), screen_height()), screen_dpi_scale());
        let ui = Ui {
            now,
            pen: &pen,
            inputs: listener.gather(),
        };
        if let Some(ending) = screen.frame(ui) {
            return ending;
        }
        display.show(&mut pen.canvas);
        next_frame().await;
        std::thread::sleep((now + MIN_FRAME_TIME).saturating_sub(start.elapsed()));
    }
}
