//! Lets a test or a fuzzer change what peers send before it is sealed, as a hostile or broken
//! member could.

use std::cell::RefCell;

/// What is about to be used.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Outgoing {
    /// A knock or a card.
    Greeting,
    /// A link's packet, from its flags on.
    Packet,
    /// An initiation or a response. It is already sealed, so a change only damages it.
    Handshake,
    /// The contents of a frame: a bulk segment, its acknowledgement or a forwarded datagram.
    Frame,
    /// A reliable message of either lane, before it is compressed.
    Message,
    /// Random bytes, whose number must stay. Replacing them makes a run repeatable.
    Secret,
}

type Tamperer = Box<dyn FnMut(Outgoing, &mut Vec<u8>)>;

thread_local! {
    static TAMPERER: RefCell<Option<Tamperer>> = const { RefCell::new(None) };
}

/// Does `work`, and meanwhile shows `tamperer` all that this thread's peers send.
pub fn with_tampering<T>(
    tamperer: impl FnMut(Outgoing, &mut Vec<u8>) + 'static,
    work: impl FnOnce() -> T,
) -> T {
    TAMPERER.set(Some(Box::new(tamperer)));
    let result = work();
    TAMPERER.set(None);
    result
}

/// Hands `bytes[start..]` to the tamperer, if there is one.
pub(crate) fn offer(kind: Outgoing, bytes: &mut Vec<u8>, start: usize) {
    TAMPERER.with_borrow_mut(|tamperer| {
        if let Some(tamperer) = tamperer {
            let mut part = bytes.split_off(start);
            tamperer(kind, &mut part);
            bytes.append(&mut part);
        }
    });
}
