//! Keeps an online session going while its window gets no frames. Systems stop those for a window
//! that is minimised, covered or being dragged, and the others would take that for a crash.

use std::sync::{Arc, Mutex, MutexGuard, PoisonError};
use std::time::Duration;

use samestep::erased::{AnyEvent, HANDS_OFF, Packed};
use samestep::{LocalPlayer, Notice};

use crate::driver::Driver;
use crate::failure::Failure;

/// Longer than any ordinary frame, and too short for the others to notice.
const PATIENCE: Duration = Duration::from_millis(60);
const INTERVAL: Duration = Duration::from_millis(8);
/// Beyond this many, the window only misses news.
const MAX_BACKLOG: usize = 4096;

pub struct Attended {
    pub driver: Driver,
    /// When the window last came by, on the session's clock.
    seen_at: Duration,
    backlog: Vec<Notice<AnyEvent>>,
}

impl Attended {
    /// The window's update. It also gets the notices that it missed, but for the game's events.
    pub fn update(
        &mut self,
        now: Duration,
        controls: &mut dyn FnMut(LocalPlayer) -> Packed,
    ) -> (Vec<Notice<AnyEvent>>, Result<(), Failure>) {
        let mut notices = std::mem::take(&mut self.backlog);
        self.seen_at = now;
        let ending = self
            .driver
            .update(now, controls, &mut |notice| notices.push(notice));
        (notices, ending)
    }

    /// Plays with its hands off if the window is overdue. An error comes again in the window's update.
    fn stand_in(&mut self, now: Duration) {
        if now >= self.seen_at + PATIENCE {
            let _ = self.driver.update(now, &mut |_| HANDS_OFF, &mut |notice| {
                if !matches!(notice, Notice::Event(_)) && self.backlog.len() < MAX_BACKLOG {
                    self.backlog.push(notice);
                }
            });
        }
    }
}

pub struct Shared(Arc<Mutex<Attended>>);

impl Shared {
    pub fn new(driver: Driver) -> Self {
        Self(Arc::new(Mutex::new(Attended {
            driver,
            seen_at: Duration::ZERO,
            backlog: Vec::new(),
        })))
    }

    /// Stands in until this is dropped. `start` is the zero of the session's clock. A page has no
    /// threads, and is called for frames while it is hidden.
    #[cfg(not(target_arch = "wasm32"))]
    pub fn hire_understudy(&self, start: web_time::Instant) {
        let weak = Arc::downgrade(&self.0);
        std::thread::spawn(move || {
            while let Some(shared) = weak.upgrade().map(Self) {
                let mut attended = shared.lock();
                attended.stand_in(start.elapsed());
                drop(attended);
                drop(shared);
                std::thread::sleep(INTERVAL);
            }
        });
    }

    pub fn lock(&self) -> MutexGuard<'_, Attended> {
        self.0.lock().unwrap_or_else(PoisonError::into_inner)
    }
}

#[cfg(test)]
mod tests {
    use samestep::erased::InputCodec;
    use samestep::transport::{Conditions, MemoryNetwork};
    use samestep::{Phase, Room, Session};

    use super::*;
    use crate::fixture::{Dots, title};
    use crate::output::Output;

    #[test]
    fn a_window_without_frames_keeps_its_seat_and_is_told_the_result_later() {
        let network = MemoryNetwork::new(Conditions::default(), 1);
        let door = network.listen();
        let guest = Session::join(network.connect(door.address()), title().options()).unwrap();
        let room = Room::new(Default::default()).tick_limit(600).rounds(1);
        let mut host = Session::host(door, room, title().options()).unwrap();
        let shared = Shared::new(Driver::new(
            title(),
            guest.into(),
            &Default::default(),
            Output { is_json: false },
        ));
        let mut fires = |_| InputCodec::<Dots>::new().pack(true);
        let (mut window, mut now) = (shared.lock(), Duration::ZERO);
        while host.phase() != Phase::Closed {
            now += INTERVAL;
            network.set_time(now);
            host.update(now, |_| true).unwrap();
            assert!(
                !host
                    .notices()
                    .any(|notice| matches!(notice, Notice::Roster { .. }))
            );
            if now < Duration::from_secs(2) {
                window.update(now, &mut fires).1.unwrap();
            }
            window.stand_in(now);
        }
        let (notices, _) = window.update(now, &mut fires);
        let [Notice::Finished(result)] = &notices[..] else {
            panic!("the window was told {} things", notices.len());
        };
        assert!((Some(60)..Some(130)).contains(&result.outcome.scores[1]));
    }
}
