//! Files on the player's device, through the browser's own dialogs.

use std::cell::RefCell;
use std::rc::Rc;

use js_sys::{Array, Uint8Array};
use wasm_bindgen::prelude::*;
use wasm_bindgen_futures::{JsFuture, spawn_local};
use web_sys::{Blob, File, HtmlAnchorElement, HtmlInputElement, Url};

/// A day's play, and little enough for a phone's memory.
const MAX_MEGABYTES: u32 = 256;

type Contents = Result<Vec<u8>, String>;

fn element<T: JsCast>(tag: &str) -> Option<T> {
    web_sys::window()?
        .document()?
        .create_element(tag)
        .ok()?
        .dyn_into()
        .ok()
}

/// Offers `bytes` as a download.
pub fn save(name: &str, bytes: &[u8]) -> Option<()> {
    let blob = Blob::new_with_u8_array_sequence(&Array::of1(&Uint8Array::from(bytes))).ok()?;
    let link: HtmlAnchorElement = element("a")?;
    link.set_href(&Url::create_object_url_with_blob(&blob).ok()?);
    link.set_download(name);
    link.click();
    Url::revoke_object_url(&link.href()).ok()
}

/// A dialog that asks for a replay. If it is cancelled, nothing ever comes of it.
pub struct Chooser {
    input: HtmlInputElement,
    bytes: Rc<RefCell<Option<Contents>>>,
}

impl Chooser {
    pub fn open() -> Option<Self> {
        let input: HtmlInputElement = element("input")?;
        input.set_type("file");
        input.click();
        Some(Self {
            input,
            bytes: Rc::default(),
        })
    }

    /// Gives the chosen file's bytes once.
    pub fn poll(&self) -> Option<Contents> {
        if let Some(file) = self.input.files().and_then(|files| files.get(0)) {
            self.input.set_value("");
            let bytes = self.bytes.clone();
            spawn_local(async move { _ = bytes.replace(Some(read(file).await)) });
        }
        self.bytes.take()
    }
}

async fn read(file: File) -> Contents {
    if file.size() > f64::from(MAX_MEGABYTES) * 1e6 {
        return Err(format!(
            "a browser opens replays of up to {MAX_MEGABYTES} MB"
        ));
    }
    let buffer = JsFuture::from(file.array_buffer()).await;
    Ok(Uint8Array::new(&buffer.map_err(|_| "the browser can't read that file")?).to_vec())
}
