//! The page's address and the browser's Back button.
//!
//! The first menu is one entry of the tab's history. Everything beyond it shares a second entry, so
//! Back first comes to us, and leaves the page only from the first menu.

use std::cell::Cell;
use std::rc::Rc;

use wasm_bindgen::prelude::*;
use web_sys::{History, Window};

const FIRST: &str = "first menu";
const BEYOND: &str = "beyond";

pub struct Trail {
    page: Window,
    has_moved: Rc<Cell<bool>>,
    _on_move: Closure<dyn FnMut()>,
    /// Whether the move that is under way is our own.
    is_retreating: bool,
}

impl Trail {
    pub fn new(page: &Window) -> Self {
        let has_moved = Rc::new(Cell::new(false));
        let (flag, window) = (has_moved.clone(), page.clone());
        let on_move = Closure::<dyn FnMut()>::new(move || {
            // An entry that isn't ours is another room's link, which doesn't load the page anew by itself.
            match state(&window) {
                Some(_) => flag.set(true),
                None => _ = window.location().reload(),
            }
        });
        page.set_onpopstate(Some(on_move.as_ref().unchecked_ref()));
        let trail = Self {
            page: page.clone(),
            has_moved,
            _on_move: on_move,
            is_retreating: false,
        };
        if state(page).is_none() {
            trail.write(History::replace_state_with_url, FIRST, "");
        }
        trail
    }

    /// Whether the player has pressed Back, beyond the first menu, since the last call.
    pub fn went_back(&mut self) -> bool {
        self.has_moved.take()
            && !std::mem::take(&mut self.is_retreating)
            && state(&self.page).as_deref() == Some(FIRST)
    }

    /// `hash` is `#` with the room that we are in, or empty. So the address can be shared, and a
    /// reload leads back in.
    pub fn show(&mut self, is_beyond: bool, hash: &str) {
        if self.is_retreating || self.has_moved.get() {
            return;
        }
        match (state(&self.page).as_deref(), is_beyond) {
            (Some(FIRST), true) => self.write(History::push_state_with_url, BEYOND, hash),
            (Some(BEYOND), true) if self.differs(hash) => {
                self.write(History::replace_state_with_url, BEYOND, hash)
            }
            (Some(BEYOND), false) => {
                self.is_retreating = self.page.history().and_then(|it| it.back()).is_ok();
            }
            _ => {}
        }
    }

    fn differs(&self, hash: &str) -> bool {
        let decoded = |text: &str| js_sys::decode_uri_component(text).ok();
        decoded(&self.page.location().hash().unwrap_or_default()) != decoded(hash)
    }

    fn write(
        &self,
        how: fn(&History, &JsValue, &str, Option<&str>) -> Result<(), JsValue>,
        state: &str,
        hash: &str,
    ) {
        let current = self.page.location().href().unwrap_or_default();
        let address = [current.split('#').next().unwrap_or_default(), hash].concat();
        let _ = (self.page.history())
            .and_then(|history| how(&history, &state.into(), "", Some(&address)));
    }
}

fn state(page: &Window) -> Option<String> {
    page.history().ok()?.state().ok()?.as_string()
}
