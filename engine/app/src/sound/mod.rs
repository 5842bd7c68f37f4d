//! Sounds that events start, synthesised as they play. Having no sound device is no error.

mod mixer;
#[cfg_attr(target_arch = "wasm32", path = "web.rs")]
mod output;

use std::sync::atomic::{AtomicBool, Ordering};
use std::sync::{Arc, Mutex, PoisonError};

use mixer::Mixer;
pub use mixer::{Sound, Wave};
use samestep::{EventId, EventStatus, GameEvent};

static IS_MUTED: AtomicBool = AtomicBool::new(false);

pub fn is_muted() -> bool {
    IS_MUTED.load(Ordering::Relaxed)
}

pub fn set_muted(is_muted: bool) {
    IS_MUTED.store(is_muted, Ordering::Relaxed);
}

pub struct Speaker {
    mixer: Arc<Mutex<Mixer<EventId>>>,
    _output: Option<output::Output>,
}

impl Speaker {
    pub fn open() -> Self {
        let mixer = Arc::new(Mutex::new(Mixer::new()));
        let source = Arc::clone(&mixer);
        let output = output::open(move |samples| {
            source
                .lock()
                .unwrap_or_else(PoisonError::into_inner)
                .fill(samples)
        });
        Self {
            mixer,
            _output: output,
        }
    }

    /// Starts the event's sound if the event is new, and stops it if the event is cancelled.
    pub fn follow<E>(&self, event: &GameEvent<E>, sound: impl FnOnce(&E) -> Option<Sound>) {
        let mut mixer = self.mixer.lock().unwrap_or_else(PoisonError::into_inner);
        if event.status == EventStatus::Cancelled {
            mixer.stop(event.id);
        } else if let Some(sound) = sound(&event.value).filter(|_| event.is_new && !is_muted()) {
            mixer.start(event.id, sound);
        }
    }
}
