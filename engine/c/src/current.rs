//! The game that this thread's call into the library is about. The engine asks a game's type for its
//! sizes and to decode a state, where there is no value to hold them.

use std::cell::{Cell, RefCell};
use std::rc::Rc;

use crate::rules::Rules;

thread_local! {
    static CURRENT: RefCell<Option<Rc<Context>>> = const { RefCell::new(None) };
}

/// Equal versions have equal bytes.
pub type Version = u64;

pub struct Context {
    pub rules: Rules,
    /// What a game that keeps its own state holds just now, if that is known.
    pub loaded: Cell<Option<Version>>,
    last_version: Cell<Version>,
}

impl Context {
    pub fn new(rules: Rules) -> Rc<Self> {
        Rc::new(Self {
            rules,
            loaded: Cell::new(None),
            last_version: Cell::new(0),
        })
    }

    pub fn new_version(&self) -> Version {
        self.last_version.update(|version| version + 1);
        self.last_version.get()
    }

    /// Makes this the current game for `call`. A callback may call into another session, so calls nest.
    pub fn enter<T>(self: &Rc<Self>, call: impl FnOnce() -> T) -> T {
        struct Restore(Option<Rc<Context>>);
        impl Drop for Restore {
            fn drop(&mut self) {
                CURRENT.set(self.0.take());
            }
        }
        let _outer = Restore(CURRENT.replace(Some(Rc::clone(self))));
        // Between calls the program may have done anything to its state.
        self.loaded.set(None);
        call()
    }
}

pub fn get() -> Rc<Context> {
    (CURRENT.with_borrow(Clone::clone)).expect("the engine is only called inside `enter`")
}
