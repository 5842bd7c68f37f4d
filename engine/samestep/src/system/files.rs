//! Writes that outlast a power cut.

use std::fs::{self, File, OpenOptions};
use std::io::{self, Write};
use std::path::Path;

/// Options for writing, with which a new file can be read by its owner alone.
pub fn private_file() -> OpenOptions {
    let mut options = OpenOptions::new();
    #[cfg(unix)]
    std::os::unix::fs::OpenOptionsExt::mode(&mut options, 0o600);
    options.write(true);
    options
}

/// Leaves the old bytes at `path` or the new, whenever the machine stops.
pub fn replace_private(path: &Path, bytes: &[u8]) -> io::Result<()> {
    let draft = path.with_added_extension(format!("{}.draft", std::process::id()));
    let write = || {
        let mut file = private_file().create(true).truncate(true).open(&draft)?;
        file.write_all(bytes)?;
        file.sync_all()
    };
    (write().and_then(|()| fs::rename(&draft, path)))
        .inspect_err(|_| _ = fs::remove_file(&draft))?;
    sync_folder_of(path);
    Ok(())
}

/// Waits until `file` and its name `path` are on the disk. A device or a pipe has neither.
pub fn sync_file(file: &File, path: &Path) -> io::Result<()> {
    if file.metadata()?.is_file() {
        file.sync_all()?;
        sync_folder_of(path);
    }
    Ok(())
}

/// A new name is part of its folder. Windows and some file systems can't be asked to sync one.
pub fn sync_folder_of(path: &Path) {
    let _ = File::open(path.with_file_name(".")).and_then(|folder| folder.sync_all());
}
