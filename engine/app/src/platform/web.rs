//! A page's output, which goes to the browser's console, and its word with the loader's script.

use std::fmt::Display;

use js_sys::{Reflect, global};

pub fn print(line: impl Display) -> std::io::Result<()> {
    web_sys::console::log_1(&line.to_string().into());
    Ok(())
}

pub fn print_error(line: impl Display) {
    web_sys::console::warn_1(&line.to_string().into());
}

/// Has the next click or key run a frame at once. Safari lets a page copy text only then.
pub fn offer_copying() {
    let _ = Reflect::set(&global(), &"offersCopying".into(), &true.into());
}

/// Whether this tab's session storage is a copy of another's that is still open.
pub fn is_duplicate_tab() -> bool {
    Reflect::get(&global(), &"isDuplicateTab".into()).is_ok_and(|value| value.is_truthy())
}
