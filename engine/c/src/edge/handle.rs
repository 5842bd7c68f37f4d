//! A session as C holds it.

use std::ffi::CString;
use std::rc::Rc;
use std::sync::{Mutex, MutexGuard, TryLockError};

use samestep::MAX_SEATS;

use super::game::{SamestepGame, read_game};
use super::pointers::required;
use super::status::{SAMESTEP_OK, SamestepStatus, catch, guard};
use crate::buffer::Buffer;
use crate::current::Context;
use crate::driver::Driver;
use crate::failure::{Cause, Failure};

/// One peer's part in a room, or a replay that is being played.
pub struct SamestepSession(Mutex<Inner>);

/// It may go to another thread between calls: the only other `Rc` of its game lives during one.
struct Inner {
    game: Rc<Context>,
    held: Held,
    /// Why a call has unwound. The driver may be half changed, and is never called again.
    failure: Option<Failure>,
}

pub(super) struct Held {
    pub driver: Driver,
    pub lent: Lent,
}

/// What results point to. Each is valid until the function that gave it is called again.
#[derive(Default)]
pub(super) struct Lent {
    pub notice_text: CString,
    pub notice_data: Buffer,
    pub scores: [i32; MAX_SEATS],
    pub url: CString,
    pub names: [CString; MAX_SEATS],
}

impl SamestepSession {
    fn lock(&self) -> Result<MutexGuard<'_, Inner>, Failure> {
        self.0.try_lock().or_else(|error| match error {
            TryLockError::Poisoned(poisoned) => Ok(poisoned.into_inner()),
            TryLockError::WouldBlock => Err(Failure::new(
                Cause::Busy,
                "another call on this session is running; a callback may not call its own session",
            )),
        })
    }
}

/// The body of each function that makes a session.
///
/// # Safety
///
/// `game` and `session` are as the header asks.
pub(super) unsafe fn create(
    game: *const SamestepGame,
    session: *mut *mut SamestepSession,
    make: impl FnOnce() -> Result<Driver, Failure>,
) -> SamestepStatus {
    guard(|| {
        required(
            "the place for the session",
            (!session.is_null()).then_some(()),
        )?;
        // SAFETY: the caller's.
        let game = unsafe {
            session.write(std::ptr::null_mut());
            read_game(game)
        }?;
        let (driver, lent) = (game.enter(make)?, Lent::default());
        let handle = SamestepSession(Mutex::new(Inner {
            game,
            held: Held { driver, lent },
            failure: None,
        }));
        // SAFETY: the caller's.
        unsafe { session.write(Box::into_raw(Box::new(handle))) };
        Ok(SAMESTEP_OK)
    })
}

/// The body of each function that takes a session.
///
/// # Safety
///
/// `session` is null, or is from `create` and has not been freed.
pub(super) unsafe fn with(
    session: *mut SamestepSession,
    call: impl FnOnce(&mut Held) -> Result<SamestepStatus, Failure>,
) -> SamestepStatus {
    guard(|| {
        // SAFETY: the caller's. The reference is shared, so a second call at once is sound.
        let inner = &mut *required("the session", unsafe { session.as_ref() })?.lock()?;
        if let Some(failure) = &inner.failure {
            return Err(failure.clone());
        }
        catch(|| inner.game.enter(|| call(&mut inner.held)))
            .inspect_err(|failure| inner.failure = Some(failure.clone()))?
    })
}

/// Frees a session, or does nothing for NULL. Unless it is closed, the other peers see a crash: call
/// `samestep_leave` first. No other thread may be about to use it.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn samestep_free(session: *mut SamestepSession) -> SamestepStatus {
    guard(|| {
        // SAFETY: the header's contract.
        if let Some(handle) = unsafe { session.as_ref() } {
            drop(handle.lock()?);
            // SAFETY: it is from `Box::into_raw`, and the lock has shown that no call is running.
            drop(unsafe { Box::from_raw(session) });
        }
        Ok(SAMESTEP_OK)
    })
}
