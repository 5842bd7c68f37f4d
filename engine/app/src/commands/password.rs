//! Asks for a password at a terminal, or reads the next line of stdin.

use std::io::{self, BufRead, IsTerminal, Read};

use crate::failure::Failure;

/// More than a server takes as a password.
const MAX_LINE_BYTES: u64 = 1024;

pub fn read_password(what: &str, asks_twice: bool) -> Result<String, Failure> {
    let failed = |cause: io::Error| Failure::Failed(format!("can't read the {what}: {cause}"));
    if !io::stdin().is_terminal() {
        let mut line = String::new();
        (io::stdin().lock().take(MAX_LINE_BYTES).read_line(&mut line)).map_err(failed)?;
        return Ok(line.trim_end_matches(['\r', '\n']).to_owned());
    }
    let password = rpassword::prompt_password(format!("{what}: ")).map_err(failed)?;
    if asks_twice && rpassword::prompt_password("once more: ").map_err(failed)? != password {
        return Err(Failure::Failed(
            "the two passwords differ; try again".into(),
        ));
    }
    Ok(password)
}
