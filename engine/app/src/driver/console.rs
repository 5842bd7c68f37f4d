//! `--console`: requests as lines on stdin.

use std::io::{BufRead, Read};
use std::sync::mpsc::{Receiver, TryRecvError, sync_channel};

use crate::request::Request;

/// Well above a line of chat, or a path.
const MAX_LINE_BYTES: u64 = 16 << 10;

pub struct Console(Receiver<Result<Request, String>>);

impl Console {
    pub fn open() -> Self {
        let (requests, receiver) = sync_channel(0);
        std::thread::spawn(move || {
            let (mut input, mut line) = (std::io::stdin().lock(), Vec::new());
            while let Ok(length @ 1..) = (&mut input)
                .take(MAX_LINE_BYTES)
                .read_until(b'\n', &mut line)
            {
                let request = match std::str::from_utf8(&line) {
                    _ if length as u64 == MAX_LINE_BYTES && !line.ends_with(b"\n") => {
                        _ = input.skip_until(b'\n');
                        Some(Err("that line is longer than 16 KiB".to_owned()))
                    }
                    Ok(text) if !text.contains('\0') => {
                        (!text.trim().is_empty()).then(|| text.parse())
                    }
                    _ => Some(Err("that line is not UTF-8".to_owned())),
                };
                if request.is_some_and(|request| requests.send(request).is_err()) {
                    return;
                }
                line.clear();
            }
        });
        Self(receiver)
    }

    /// Once stdin has ended, nobody is left to say "ready", so that comes for ever.
    pub fn next(&self) -> Option<Result<Request, String>> {
        match self.0.try_recv() {
            Ok(request) => Some(request),
            Err(TryRecvError::Empty) => None,
            Err(TryRecvError::Disconnected) => Some(Ok(Request::Ready(true))),
        }
    }
}
