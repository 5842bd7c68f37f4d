//! The window as a web page: the menus, entered by the page's address.

mod history;

use macroquad::prelude::*;
use samestep::online::RoomUrl;

use web_sys::{Location, UrlSearchParams};
use web_time::Instant;

use super::menus::Menus;
use super::ui::{Input, Key, Listener, Ui};
use crate::canvas::{Canvas, Display};
use crate::endpoint::Endpoint;
use crate::launch::Playable;
use crate::output::Output;
use crate::palette;
use crate::storage::{self, DataDir};
use crate::window::screen::Screen;
use history::Trail;

/// Returns at once. From then on the page calls for frames, even while it is hidden.
pub fn show_page(titles: Vec<&'static dyn Playable>) {
    let Some(page) = web_sys::window() else {
        return;
    };
    let conf = Conf {
        high_dpi: true,
        ..Conf::default()
    };
    macroquad::Window::from_config(conf, run(page, titles));
}

async fn run(page: web_sys::Window, titles: Vec<&'static dyn Playable>) {
    let location = page.location();
    let is_hidden = || page.document().is_some_and(|document| document.hidden());
    let (start, mut canvas, mut display) = (Instant::now(), Canvas::new(), Display::default());
    warm_up(&mut canvas, &mut display).await;
    // Nobody takes a seat by opening a link in the background.
    while is_hidden() {
        next_frame().await;
    }
    if crate::platform::is_duplicate_tab() {
        storage::forget_tab();
    }
    let (link, location_hash) = (own_link(&location), location.hash().unwrap_or_default());
    let mut menus = Menus::new(titles, DataDir::new(None), Output { is_json: true });
    if let Some(link) = &link {
        menus.follow_link(link, wants_relay_only(&location), storage::visit());
    }
    let (mut listener, mut trail) = (Listener::new(), Trail::new(&page));
    // While a link is being followed, a second reload must find it too.
    let mut hash = location_hash;
    loop {
        display.begin(&mut canvas);
        let now = start.elapsed();
        let (inputs, pads) = listener.gather(now);
        inputs.extend(trail.went_back().then_some(Input::Key(Key::Escape)));
        // The first page can't be left, so the menus never end.
        menus.frame(Ui {
            now,
            canvas: &canvas,
            inputs,
            pads,
        });
        if !is_hidden() {
            display.show(&mut canvas);
        }
        if !menus.is_connecting() {
            let old = std::mem::replace(&mut hash, hash_of(link.as_ref(), menus.room()));
            if hash.is_empty() && !old.is_empty() {
                storage::keep_visit(None);
            }
        }
        trail.show(!menus.is_at_home(), &hash);
        next_frame().await;
        // Only other players are a reason to go on unseen. An offline match waits.
        while is_hidden() && menus.room().is_none() && !menus.is_connecting() {
            next_frame().await;
        }
    }
}

/// The first frame reads the font and compiles shaders. On a slow device, a server that was already
/// called would give up on us meanwhile.
async fn warm_up(canvas: &mut Canvas, display: &mut Display) {
    // A browser lets a page run a few frames ahead of the graphics card.
    for _ in 0..3 {
        display.begin(canvas);
        canvas.label(
            "Starting…",
            canvas.area().center(),
            17.0 / canvas.scale(),
            palette::text(),
        );
        display.show(canvas);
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

/// The end of the link to a room on this page's server.
fn hash_of(own: Option<&RoomUrl>, room: Option<&Endpoint>) -> String {
    match room {
        Some(Endpoint::Web(url)) if own.is_some_and(|own| own.server() == url.server()) => {
            let link = url.web_link();
            link[link.find('#').unwrap_or(link.len())..].to_owned()
        }
        _ => String::new(),
    }
}
