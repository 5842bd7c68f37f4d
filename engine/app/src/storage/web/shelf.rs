//! Bytes under names, in the browser's Web Storage.

use std::io;

use web_sys::Storage;

use crate::brand::brand;

#[derive(Clone, Copy)]
pub enum Shelf {
    /// Lasts until the user clears it.
    Site,
    /// Outlasts a reload, but not the tab.
    Tab,
}

impl Shelf {
    fn open(self) -> io::Result<Storage> {
        let storage = web_sys::window().and_then(|window| match self {
            Self::Site => window.local_storage().ok()?,
            Self::Tab => window.session_storage().ok()?,
        });
        storage.ok_or_else(|| io::Error::other("the browser lets this site store nothing"))
    }

    pub fn read(self, name: &str) -> Option<Vec<u8>> {
        let text = self.open().ok()?.get_item(&key(name)).ok()??;
        text.chars().map(|each| each.try_into().ok()).collect()
    }

    /// The storage holds only text, so each byte becomes the character of its number.
    pub fn write(self, name: &str, bytes: &[u8]) -> io::Result<()> {
        let text: String = bytes.iter().copied().map(char::from).collect();
        let full = |_| io::Error::new(io::ErrorKind::StorageFull, "the browser's storage is full");
        self.open()?.set_item(&key(name), &text).map_err(full)
    }

    pub fn remove(self, name: &str) {
        if let Ok(storage) = self.open() {
            let _ = storage.remove_item(&key(name));
        }
    }

    pub fn names(self) -> io::Result<Vec<String>> {
        let storage = self.open()?;
        let name = |index| Some(storage.key(index).ok()??.strip_prefix(&key(""))?.to_owned());
        Ok((0..storage.length().unwrap_or(0))
            .filter_map(name)
            .collect())
    }
}

/// Other pages of the same site share the storage.
fn key(name: &str) -> String {
    format!("{}/{name}", brand().data_folder)
}
