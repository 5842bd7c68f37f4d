//! Peers that have a link and say what isn't so, and strangers that have none.

mod peers;
mod strangers;

use super::*;
use crate::tamper::{Outgoing, with_tampering};

impl Mesh {
    /// Runs while `lie` changes all that the peer `liar` sends.
    fn run_lying(
        &mut self,
        liar: usize,
        time: Duration,
        lie: impl FnMut(Outgoing, &mut Vec<u8>) + 'static,
    ) {
        let (end, lie) = (
            self.now + time,
            std::rc::Rc::new(std::cell::RefCell::new(lie)),
        );
        while self.now < end {
            let next = (0..self.peers.len()).min_by_key(|&peer| self.peers[peer].next_update);
            let lie = lie.clone();
            let tamperer = move |kind, bytes: &mut Vec<u8>| {
                if next == Some(liar) && kind != Outgoing::Secret {
                    lie.borrow_mut()(kind, bytes);
                }
            };
            with_tampering(tamperer, || self.step());
        }
    }
}
