//! Codes, messages, and the end of every panic.

use std::any::Any;
use std::cell::RefCell;
use std::ffi::{CString, c_char};
use std::panic::{AssertUnwindSafe, catch_unwind};

use super::pointers::c_text;
use crate::failure::{Cause, Failure};

/// What a call returns. Every error is negative, and `samestep_last_error` has its message.
pub type SamestepStatus = i32;

/// The call has done its work.
pub const SAMESTEP_OK: SamestepStatus = 0;
/// There is no such notice, view or player just now. It is no error.
pub const SAMESTEP_NONE: SamestepStatus = 1;
/// An argument, or a member of one, is missing or out of range.
pub const SAMESTEP_ERROR_ARGUMENT: SamestepStatus = -1;
/// The game's `start` has refused the setup.
pub const SAMESTEP_ERROR_SETUP: SamestepStatus = -2;
/// The room can't be reached, or not any more.
pub const SAMESTEP_ERROR_NETWORK: SamestepStatus = -3;
/// The server, the room or the session won't do that just now.
pub const SAMESTEP_ERROR_REFUSED: SamestepStatus = -4;
/// The room or the replay has another game, other rules, other sizes or another protocol.
pub const SAMESTEP_ERROR_OTHER_GAME: SamestepStatus = -5;
/// The same inputs have led to different states.
pub const SAMESTEP_ERROR_DESYNC: SamestepStatus = -6;
/// The replay can't be read.
pub const SAMESTEP_ERROR_REPLAY: SamestepStatus = -7;
/// A callback has broken its contract. The session can only be freed.
pub const SAMESTEP_ERROR_CALLBACK: SamestepStatus = -8;
/// Another call on this session is running, on another thread or around this callback.
pub const SAMESTEP_ERROR_BUSY: SamestepStatus = -9;
/// A bug in the library. The session can only be freed.
pub const SAMESTEP_ERROR_INTERNAL: SamestepStatus = -10;

thread_local! {
    static LAST_ERROR: RefCell<CString> = RefCell::default();
}

/// The message of this thread's last error, or "". It is valid until this thread's next error.
#[unsafe(no_mangle)]
pub extern "C" fn samestep_last_error() -> *const c_char {
    (LAST_ERROR.try_with(|message| message.borrow().as_ptr())).unwrap_or(c"".as_ptr())
}

/// The body of every function that can fail.
pub(super) fn guard(call: impl FnOnce() -> Result<SamestepStatus, Failure>) -> SamestepStatus {
    catch(call).flatten().unwrap_or_else(|failure| {
        // A thread that is ending may have dropped it already.
        let _ = LAST_ERROR.try_with(|message| message.replace(c_text(&failure.message)));
        code(failure.cause)
    })
}

/// The caller must not use again what `call` was changing when it unwound.
pub(super) fn catch<T>(call: impl FnOnce() -> T) -> Result<T, Failure> {
    catch_unwind(AssertUnwindSafe(call)).map_err(failure_of)
}

fn failure_of(panic: Box<dyn Any + Send>) -> Failure {
    if let Some(raised) = panic.downcast_ref::<Failure>() {
        return raised.clone();
    }
    let text = (panic.downcast_ref::<String>().map(String::as_str))
        .or(panic.downcast_ref::<&str>().copied());
    let message = format!("a bug in samestep: {}", text.unwrap_or("a panic"));
    Failure::new(Cause::Internal, message)
}

fn code(cause: Cause) -> SamestepStatus {
    match cause {
        Cause::Argument => SAMESTEP_ERROR_ARGUMENT,
        Cause::Setup => SAMESTEP_ERROR_SETUP,
        Cause::Network => SAMESTEP_ERROR_NETWORK,
        Cause::Refused => SAMESTEP_ERROR_REFUSED,
        Cause::OtherGame => SAMESTEP_ERROR_OTHER_GAME,
        Cause::Desync => SAMESTEP_ERROR_DESYNC,
        Cause::Replay => SAMESTEP_ERROR_REPLAY,
        Cause::Callback => SAMESTEP_ERROR_CALLBACK,
        Cause::Busy => SAMESTEP_ERROR_BUSY,
        Cause::Internal => SAMESTEP_ERROR_INTERNAL,
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_panic_becomes_a_code_and_a_message() {
        let status = guard(|| panic!("index {} is\0 too far", std::hint::black_box(9)));
        assert_eq!(status, SAMESTEP_ERROR_INTERNAL);
        assert_eq!(LAST_ERROR.take(), c"a bug in samestep: index 9 is too far");
    }
}
