//! A process's output. A reader that has gone away is no reason to abandon the other players.

use std::fmt::Display;
use std::io::Write;

pub fn print(line: impl Display) {
    let mut stdout = std::io::stdout().lock();
    let _ = writeln!(stdout, "{line}").and_then(|()| stdout.flush());
}

pub fn print_error(line: impl Display) {
    let _ = writeln!(std::io::stderr(), "{line}");
}
