//! An answer that is on its way.

use crate::Error;

type Poller<T> = Box<dyn FnMut() -> Result<Option<T>, Error> + Send>;

/// An answer that is on its way. It never takes more than 20 seconds, and dropping it cancels it.
#[must_use = "nothing happens until it is polled"]
pub struct Pending<T>(Option<Poller<T>>);

impl<T> Pending<T> {
    pub(super) fn new(poll: impl FnMut() -> Result<Option<T>, Error> + Send + 'static) -> Self {
        Self(Some(Box::new(poll)))
    }

    /// Call this every frame. It gives the answer once, and `None` before and after.
    pub fn poll(&mut self) -> Option<Result<T, Error>> {
        let answer = self.0.as_mut()?().transpose()?;
        self.0 = None;
        Some(answer)
    }

    /// Blocks until the answer is there. A browser can only [`poll`](Self::poll).
    ///
    /// # Errors
    ///
    /// If the server can't be reached or refuses, or the answer was already taken.
    #[cfg(not(target_arch = "wasm32"))]
    pub fn wait(mut self) -> Result<T, Error> {
        while self.0.is_some() {
            match self.poll() {
                Some(answer) => return answer,
                None => std::thread::sleep(std::time::Duration::from_millis(1)),
            }
        }
        Err(Error::Options("the answer was already taken".into()))
    }
}
