//! A page's output, which goes to the browser's console.

use std::fmt::Display;

pub fn print(line: impl Display) {
    web_sys::console::log_1(&line.to_string().into());
}

pub fn print_error(line: impl Display) {
    web_sys::console::warn_1(&line.to_string().into());
}
