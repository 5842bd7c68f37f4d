//! A network for bare GGRS sessions, in which time is counted in frames.

use std::collections::VecDeque;
use std::sync::{Arc, Mutex, MutexGuard, PoisonError};

use ggrs::Message;
use samestep::Rng;

struct Mail {
    frame: u32,
    delay: u32,
    /// For each peer: the frame of arrival, the sender and the message.
    under_way: Vec<VecDeque<(u32, usize, Message)>>,
    meter: Option<Meter>,
}

struct Meter {
    loss_percent: u32,
    rng: Rng,
    bytes: u64,
    packets: u64,
}

/// Connects peers that are numbered from 0.
#[derive(Clone)]
pub struct Wire(Arc<Mutex<Mail>>);

impl Wire {
    /// Each message takes `delay` frames.
    pub fn new(peers: usize, delay: u32) -> Self {
        Self(Arc::new(Mutex::new(Mail {
            frame: 0,
            delay,
            under_way: vec![VecDeque::new(); peers],
            meter: None,
        })))
    }

    /// The end that belongs to `peer`.
    pub fn socket(&self, peer: usize) -> impl ggrs::NonBlockingSocket<usize> + use<> {
        Socket(self.clone(), peer)
    }

    /// Lets a frame pass.
    pub fn next_frame(&self) {
        self.mail().frame += 1;
    }

    /// From now on, counts messages and loses some.
    pub fn start_meter(&self, loss_percent: u32) {
        self.mail().meter = Some(Meter {
            loss_percent,
            rng: Rng::new(1),
            bytes: 0,
            packets: 0,
        });
    }

    /// The bytes and packets sent since then, as GGRS's own UDP socket would encode them.
    pub fn sent(&self) -> [u64; 2] {
        self.mail()
            .meter
            .as_ref()
            .map_or([0; 2], |meter| [meter.bytes, meter.packets])
    }

    fn mail(&self) -> MutexGuard<'_, Mail> {
        self.0.lock().unwrap_or_else(PoisonError::into_inner)
    }
}

struct Socket(Wire, usize);

impl ggrs::NonBlockingSocket<usize> for Socket {
    fn send_to(&mut self, message: &Message, &to: &usize) {
        let mut mail = self.0.mail();
        if let Some(meter) = &mut mail.meter {
            meter.bytes += bincode::serialized_size(message).expect("plain data serialises");
            meter.packets += 1;
            if meter.rng.chance(meter.loss_percent, 100) {
                return;
            }
        }
        let arrival = mail.frame + mail.delay;
        mail.under_way[to].push_back((arrival, self.1, message.clone()));
    }

    fn receive_all_messages(&mut self) -> Vec<(usize, Message)> {
        let mut mail = self.0.mail();
        let frame = mail.frame;
        let arrived = std::iter::from_fn(|| {
            mail.under_way[self.1].pop_front_if(|(arrival, ..)| *arrival <= frame)
        });
        arrived.map(|(_, from, message)| (from, message)).collect()
    }
}
