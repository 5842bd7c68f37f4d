//! A browser's WebSocket. Its events fill an inbox, which is polled.

use std::cell::RefCell;
use std::collections::VecDeque;
use std::rc::Rc;

use js_sys::Uint8Array;
use send_wrapper::SendWrapper;
use wasm_bindgen::prelude::*;
use web_sys::{BinaryType, MessageEvent};

use super::{Breakdown, Frame};
use crate::relay::MAX_REPLY_BYTES;
use crate::signalling::RoomUrl;

const MAX_UNSENT_BYTES: u32 = 128 << 10;
/// A browser reads on whether we poll or not, so the inbox needs a bound of its own.
const MAX_UNREAD_BYTES: usize = 8 * MAX_REPLY_BYTES;

/// `None` if the browser refused to try. A page has one thread, so it is never really sent.
pub(super) struct WebSocket(Option<SendWrapper<Connection>>);

struct Connection {
    socket: web_sys::WebSocket,
    inbox: Rc<RefCell<Inbox>>,
    _on_open: Closure<dyn FnMut()>,
    _on_message: Closure<dyn FnMut(MessageEvent)>,
}

#[derive(Default)]
struct Inbox {
    has_opened: bool,
    frames: VecDeque<Frame>,
    bytes: usize,
}

impl WebSocket {
    pub fn connect(url: &RoomUrl) -> Self {
        let socket = web_sys::WebSocket::new(&url.socket_url()).ok();
        Self(socket.map(|socket| SendWrapper::new(Connection::new(socket))))
    }

    pub fn is_open(&mut self) -> Result<bool, Breakdown> {
        let refusal = "the browser forbids it, as it does with ws:// on an https:// page";
        let connection = (self.0.as_ref()).ok_or_else(|| Breakdown::Unfit(refusal.into()))?;
        match connection.inbox.borrow().has_opened {
            // A browser doesn't tell a page why.
            false if connection.has_closed() => Err(Breakdown::Unreachable),
            has_opened => Ok(has_opened),
        }
    }

    /// Returns whether it was queued.
    pub fn send(&mut self, frame: Frame) -> bool {
        let Some(Connection { socket, .. }) = self.0.as_deref() else {
            return false;
        };
        socket.ready_state() == web_sys::WebSocket::OPEN
            && socket.buffered_amount() < MAX_UNSENT_BYTES
            && match frame {
                Frame::Text(text) => socket.send_with_str(&text).is_ok(),
                Frame::Binary(bytes) => socket.send_with_u8_array(&bytes).is_ok(),
            }
    }

    /// A browser holds nothing back.
    pub fn flush(&mut self) {}

    pub fn receive(&mut self) -> Result<Option<Frame>, Breakdown> {
        let connection = self.0.as_ref().ok_or(Breakdown::Ended)?;
        let mut inbox = connection.inbox.borrow_mut();
        let frame = inbox.frames.pop_front();
        inbox.bytes -= frame.as_ref().map_or(0, weight);
        match frame {
            None if connection.has_closed() => Err(Breakdown::Ended),
            frame => Ok(frame),
        }
    }
}

impl Connection {
    fn new(socket: web_sys::WebSocket) -> Self {
        let inbox = Rc::new(RefCell::new(Inbox::default()));
        let on_open = Closure::<dyn FnMut()>::new({
            let inbox = inbox.clone();
            move || inbox.borrow_mut().has_opened = true
        });
        let on_message = Closure::<dyn FnMut(_)>::new({
            let (inbox, socket) = (inbox.clone(), socket.clone());
            move |event: MessageEvent| {
                let data = event.data();
                let binary = || Frame::Binary(Uint8Array::new(&data).to_vec());
                let frame = data.as_string().map_or_else(binary, Frame::Text);
                let mut inbox = inbox.borrow_mut();
                if inbox.bytes + weight(&frame) > MAX_UNREAD_BYTES {
                    let _ = socket.close();
                } else {
                    inbox.bytes += weight(&frame);
                    inbox.frames.push_back(frame);
                }
            }
        });
        socket.set_binary_type(BinaryType::Arraybuffer);
        socket.set_onopen(Some(on_open.as_ref().unchecked_ref()));
        socket.set_onmessage(Some(on_message.as_ref().unchecked_ref()));
        Self {
            socket,
            inbox,
            _on_open: on_open,
            _on_message: on_message,
        }
    }

    fn has_closed(&self) -> bool {
        self.socket.ready_state() >= web_sys::WebSocket::CLOSING
    }
}

impl Drop for Connection {
    fn drop(&mut self) {
        // Calling a closure that was dropped throws.
        self.socket.set_onopen(None);
        self.socket.set_onmessage(None);
        let _ = self.socket.close();
    }
}

/// The memory that it takes.
fn weight(frame: &Frame) -> usize {
    size_of::<Frame>()
        + match frame {
            Frame::Text(text) => text.len(),
            Frame::Binary(bytes) => bytes.len(),
        }
}
