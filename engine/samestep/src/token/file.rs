//! A seat token's file, which one process holds at a time.

use std::fs::{self, File, TryLockError};
use std::io::{self, Read};
use std::path::{Path, PathBuf};
use std::sync::mpsc::{Sender, channel};
use std::sync::{Mutex, PoisonError};
use std::thread::JoinHandle;

use crate::system::replace_private;

/// Far more than a token, so that a stray large file isn't read whole.
const MAX_BYTES: u64 = 4096;
const MAX_SLOTS: u32 = 256;

pub(super) struct TokenFile {
    pub path: PathBuf,
    writer: Mutex<Option<Writer>>,
    /// A file of its own, since the token's is replaced on each write.
    _lock: File,
}

/// A thread that writes the newest bytes, until that fails. Syncing takes too long for a tick.
struct Writer(Sender<Vec<u8>>, JoinHandle<io::Result<()>>);

impl Writer {
    fn start(path: PathBuf) -> io::Result<Self> {
        let (sender, changes) = channel::<Vec<u8>>();
        let thread = std::thread::Builder::new().spawn(move || {
            (changes.iter()).try_for_each(|next| {
                replace_private(&path, &changes.try_iter().last().unwrap_or(next))
            })
        })?;
        Ok(Self(sender, thread))
    }

    fn finish(self) -> io::Result<()> {
        drop(self.0);
        self.1.join().unwrap_or(Ok(()))
    }
}

impl Drop for TokenFile {
    fn drop(&mut self) {
        let writer = self
            .writer
            .get_mut()
            .unwrap_or_else(PoisonError::into_inner);
        writer.take().map(Writer::finish);
    }
}

impl TokenFile {
    /// The first one in `folder` that no running process holds.
    pub fn lock(folder: &Path) -> io::Result<Self> {
        fs::create_dir_all(folder)?;
        for slot in 1..=MAX_SLOTS {
            let path = folder.join(format!("seat-{slot}.token"));
            let lock = File::create(path.with_extension("lock"))?;
            match lock.try_lock() {
                Ok(()) => {
                    return Ok(Self {
                        path,
                        writer: Mutex::default(),
                        _lock: lock,
                    });
                }
                Err(TryLockError::WouldBlock) => {}
                Err(TryLockError::Error(cause)) => return Err(cause),
            }
        }
        Err(io::ErrorKind::ResourceBusy.into())
    }

    /// `None` if there is no such file yet.
    pub fn read(&self) -> io::Result<Option<Vec<u8>>> {
        let file = match File::open(&self.path) {
            Err(cause) if cause.kind() == io::ErrorKind::NotFound => return Ok(None),
            opened => opened?,
        };
        let mut bytes = Vec::new();
        file.take(MAX_BYTES).read_to_end(&mut bytes)?;
        Ok(Some(bytes))
    }

    /// Writes `change` without waiting. A failure comes out of a later call.
    pub fn update(&self, change: Option<Vec<u8>>) -> io::Result<()> {
        let mut writer = self.writer.lock().unwrap_or_else(PoisonError::into_inner);
        (writer.take_if(|writer| writer.1.is_finished())).map_or(Ok(()), Writer::finish)?;
        if let Some(bytes) = change {
            let running = writer
                .take()
                .map_or_else(|| Writer::start(self.path.clone()), Ok)?;
            let _ = writer.insert(running).0.send(bytes);
        }
        Ok(())
    }

    /// Moves the file out of the way, and says where to.
    pub fn set_aside(&self) -> io::Result<PathBuf> {
        let aside = self.path.with_extension("damaged");
        fs::rename(&self.path, &aside).map(|()| aside)
    }
}
