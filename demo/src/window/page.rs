//! The window as a web page: the menus, entered by the page's address.

use macroquad::prelude::*;
use samestep::online::RoomUrl;
use wasm_bindgen::prelude::*;
use web_sys::{Location, UrlSearchParams};
use web_time::Instant;

use super::menus::Menus;
use super::ui::{Listener, Ui};
use super::{Pen, Screen, palette};
use crate::canvas::Display;
use crate::endpoint::Endpoint;
use crate::output::Output;
use crate::storage::DataDir;

/// At the scale that fits a phone, the scoreboard couldn't be read.
const MIN_SCALE: f32 = 0.6;

/// Returns at once. From then on the page calls for frames, even while it is hidden.
pub fn show_page() {
    let Some(page) = web_sys::window() else {
        return;
    };
    let conf = Conf {
        high_dpi: true,
        ..Conf::default()
    };
    macroquad::Window::from_config(conf, run(page));
}

async fn run(page: web_sys::Window) {
    let location = page.location();
    // Going to another room's link doesn't load the page anew by itself.
    let stale = location.clone();
    let on_link = Closure::<dyn FnMut()>::new(move || _ = stale.reload());
    page.set_onhashchange(Some(on_link.as_ref().unchecked_ref()));

    let is_hidden = || page.document().is_some_and(|document| document.hidden());
    let (start, mut pen, mut display) = (Instant::now(), Pen::new(), Display::default());
    warm_up(&mut pen, &mut display).await;
    // Nobody takes a seat by opening a link in the background.
    while is_hidden() {
        next_frame().await;
    }
    let link = own_link(&location);
    let mut menus = Menus::new(DataDir::new(None), Output { is_json: true });
    if let Some(link) = &link {
        menus.follow_link(link, wants_relay_only(&location));
    }
    let (mut listener, mut shown_room) = (Listener::new(), None);
    loop {
        begin_frame(&mut pen);
        // The first page can't be left, so the menus never end.
        menus.frame(Ui {
            now: start.elapsed(),
            pen: &pen,
            inputs: listener.gather(),
        });
        if !is_hidden() {
            display.show(&mut pen.canvas);
        }
        if menus.room() != shown_room.as_ref() {
            shown_room = menus.room().cloned();
            show_address(&page, link.as_ref(), shown_room.as_ref());
        }
        next_frame().await;
        // Only other players are a reason to go on unseen. An offline match waits.
        while is_hidden() && shown_room.is_none() {
            next_frame().await;
        }
    }
}

fn begin_frame(pen: &mut Pen) {
    pen.begin(vec2(screen_width(), screen_height()), screen_dpi_scale());
    pen.scale = pen.scale.max(MIN_SCALE);
}

/// The first frame reads the font and compiles shaders. On a slow device, a server that was already
/// called would give up on us meanwhile.
async fn warm_up(pen: &mut Pen, display: &mut Display) {
    // A browser lets a page run a few frames ahead of the graphics card.
    for _ in 0..3 {
        begin_frame(pen);
        pen.label(
            "Starting…",
            pen.canvas.area().center(),
            17.0 / pen.scale,
            palette::TEXT,
        );
        display.show(&mut pen.canvas);
        next_frame().await;
    }
}

/// The server that sent the page, with the room after the `#`.
fn own_link(location: &Location) -> Option<RoomUrl> {
    let (origin, path) = (location.origin().ok()?, location.pathname().ok()?);
    let (folder, _file) = path.rsplit_once('/')?;
    let hash = location.hash().ok()?;
    let room = hash.trim_start_matches('#');
    format!("{origin}{folder}/#{room}").parse().ok()
}

fn wants_relay_only(location: &Location) -> bool {
    let query = (location.search()).and_then(|query| UrlSearchParams::new_with_str(&query));
    query.is_ok_and(|query| query.has("relay-only"))
}

/// Makes the page's address the room's link, so that it can be shared and a reload leads back in.
fn show_address(page: &web_sys::Window, own: Option<&RoomUrl>, room: Option<&Endpoint>) {
    let link = match room {
        Some(Endpoint::Web(url)) if own.is_some_and(|own| own.server() == url.server()) => {
            url.web_link()
        }
        _ => String::new(),
    };
    let without_room = |text: &str| text.find('#').unwrap_or(text.len());
    let current = page.location().href().unwrap_or_default();
    let address = [
        &current[..without_room(&current)],
        &link[without_room(&link)..],
    ]
    .concat();
    if let Ok(history) = page.history() {
        let _ = history.replace_state_with_url(&JsValue::NULL, "", Some(&address));
    }
}
