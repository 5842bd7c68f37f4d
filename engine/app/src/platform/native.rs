//! A process's output.

use std::fmt::Display;
use std::io::{self, Write};

/// A reader that has gone away, as `head` does, has all that it wants.
pub fn print(line: impl Display) -> io::Result<()> {
    let mut stdout = io::stdout().lock();
    match writeln!(stdout, "{line}").and_then(|()| stdout.flush()) {
        Err(cause) if cause.kind() == io::ErrorKind::BrokenPipe => Ok(()),
        written => written,
    }
}

pub fn print_error(line: impl Display) {
    let _ = writeln!(io::stderr(), "{line}");
}
