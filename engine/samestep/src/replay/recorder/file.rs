//! Files that are never overwritten, and never keep a tick waiting.

use std::fs::{self, File};
use std::io::{self, Write};
use std::path::{Path, PathBuf};
use std::sync::{Arc, Condvar, Mutex, MutexGuard, PoisonError};
use std::thread::JoinHandle;

use crate::digest::MAX_STATE_BYTES;

/// A disk that is this far behind isn't going to catch up.
const MAX_BACKLOG_BYTES: usize = 2 * MAX_STATE_BYTES;

/// Creates `path`, or if that exists `name-2.ext`, `name-3.ext` and so on.
pub(crate) fn create_unused(path: &Path) -> io::Result<(PathBuf, File)> {
    if path.is_dir() {
        return Err(io::ErrorKind::IsADirectory.into());
    }
    // A device or a pipe has nothing in it to lose.
    if path.metadata().is_ok_and(|found| !found.is_file()) {
        return Ok((path.to_owned(), File::options().write(true).open(path)?));
    }
    if let Some(folder) = path.parent() {
        fs::create_dir_all(folder)?;
    }
    let mut candidate = path.to_owned();
    for number in 2..100_000 {
        match File::create_new(&candidate) {
            Err(cause) if cause.kind() == io::ErrorKind::AlreadyExists => {}
            created => return Ok((candidate, created?)),
        }
        let mut name = path.file_stem().unwrap_or_default().to_owned();
        name.push(format!("-{number}"));
        candidate = path
            .with_file_name(name)
            .with_added_extension(path.extension().unwrap_or_default());
    }
    Err(io::ErrorKind::AlreadyExists.into())
}

#[derive(Default)]
struct Backlog {
    bytes: Vec<u8>,
    is_complete: bool,
}

#[derive(Default)]
struct Shared {
    backlog: Mutex<Backlog>,
    has_grown: Condvar,
}

impl Shared {
    fn backlog(&self) -> MutexGuard<'_, Backlog> {
        self.backlog.lock().unwrap_or_else(PoisonError::into_inner)
    }

    fn drain_into(&self, mut file: impl Write) -> io::Result<()> {
        let mut batch = Vec::new();
        loop {
            let waiting = self.has_grown.wait_while(self.backlog(), |backlog| {
                backlog.bytes.is_empty() && !backlog.is_complete
            });
            std::mem::swap(
                &mut batch,
                &mut waiting.unwrap_or_else(PoisonError::into_inner).bytes,
            );
            if batch.is_empty() {
                return Ok(());
            }
            file.write_all(&batch)?;
            batch.clear();
        }
    }
}

/// Writes on a thread of its own. A failure comes out of a later call.
pub(super) struct BackgroundWriter {
    shared: Arc<Shared>,
    thread: Option<JoinHandle<io::Result<()>>>,
}

impl BackgroundWriter {
    pub fn start(file: impl Write + Send + 'static) -> io::Result<Self> {
        let shared = Arc::new(Shared::default());
        let source = Arc::clone(&shared);
        let thread = std::thread::Builder::new()
            .name("samestep recorder".to_owned())
            .spawn(move || source.drain_into(file))?;
        Ok(Self {
            shared,
            thread: Some(thread),
        })
    }

    pub fn write(&mut self, bytes: &[u8]) -> io::Result<()> {
        if self.thread.as_ref().is_some_and(JoinHandle::is_finished) {
            return self.finish();
        }
        let mut backlog = self.shared.backlog();
        if backlog.bytes.len() > MAX_BACKLOG_BYTES {
            return Err(io::Error::other("the disk is too slow"));
        }
        backlog.bytes.extend_from_slice(bytes);
        self.shared.has_grown.notify_one();
        Ok(())
    }

    /// Waits until everything is written.
    pub fn finish(&mut self) -> io::Result<()> {
        self.let_thread_end();
        let ending = self.thread.take().map_or(Ok(Ok(())), JoinHandle::join);
        ending.unwrap_or_else(|_| Err(io::Error::other("the writer stopped")))
    }

    fn let_thread_end(&self) {
        self.shared.backlog().is_complete = true;
        self.shared.has_grown.notify_one();
    }
}

impl Drop for BackgroundWriter {
    fn drop(&mut self) {
        self.let_thread_end();
    }
}

#[cfg(test)]
mod tests {
    use std::sync::mpsc::{SyncSender, sync_channel};

    use super::*;

    /// Each write blocks until the test takes it.
    struct SlowDisk(SyncSender<Vec<u8>>);

    impl Write for SlowDisk {
        fn write(&mut self, bytes: &[u8]) -> io::Result<usize> {
            self.0
                .send(bytes.to_vec())
                .map(|()| bytes.len())
                .map_err(|_| io::ErrorKind::StorageFull.into())
        }

        fn flush(&mut self) -> io::Result<()> {
            Ok(())
        }
    }

    #[test]
    fn a_blocked_disk_holds_up_no_write_and_loses_nothing() {
        let (disk, platter) = sync_channel(0);
        let mut writer = BackgroundWriter::start(SlowDisk(disk)).unwrap();
        (0..100).for_each(|byte| writer.write(&[byte]).unwrap());
        drop(writer);
        assert!(platter.iter().flatten().eq(0..100));
    }

    #[test]
    fn a_full_disk_is_reported_at_the_end_at_the_latest() {
        let mut writer = BackgroundWriter::start(SlowDisk(sync_channel(0).0)).unwrap();
        writer.write(b"lost").unwrap();
        assert_eq!(
            writer.finish().unwrap_err().kind(),
            io::ErrorKind::StorageFull
        );
    }
}
