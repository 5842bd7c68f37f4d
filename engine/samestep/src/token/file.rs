//! A seat token's file, which one process holds at a time.

use std::fs::{self, File, OpenOptions, TryLockError};
use std::io::{self, Read, Write};
use std::path::{Path, PathBuf};

/// Far more than a token, so that a stray large file isn't read whole.
const MAX_BYTES: u64 = 4096;
const MAX_SLOTS: u32 = 256;

pub(super) struct TokenFile {
    pub path: PathBuf,
    /// A file of its own, since the token's is replaced on each write.
    _lock: File,
}

impl TokenFile {
    /// The first one in `folder` that no running process holds.
    pub fn lock(folder: &Path) -> io::Result<Self> {
        fs::create_dir_all(folder)?;
        for slot in 1..=MAX_SLOTS {
            let path = folder.join(format!("seat-{slot}.token"));
            let lock = File::create(path.with_extension("lock"))?;
            match lock.try_lock() {
                Ok(()) => return Ok(Self { path, _lock: lock }),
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

    /// Only its owner can read the file. It is renamed into place, so a crash leaves the old
    /// bytes or the new.
    pub fn write(&self, bytes: &[u8]) -> io::Result<()> {
        let draft = self.path.with_extension("draft");
        let mut options = OpenOptions::new();
        options.write(true).create(true).truncate(true);
        #[cfg(unix)]
        std::os::unix::fs::OpenOptionsExt::mode(&mut options, 0o600);
        options.open(&draft)?.write_all(bytes)?;
        fs::rename(&draft, &self.path)
    }

    /// Moves the file out of the way, and says where to.
    pub fn set_aside(&self) -> io::Result<PathBuf> {
        let aside = self.path.with_extension("damaged");
        fs::rename(&self.path, &aside).map(|()| aside)
    }
}
