//! The statements of one kind that members have made in an epoch.

use super::ranks::MAX_MEMBERS;
use super::ranks::Ranks;

#[derive(Clone, Debug)]
struct Held<T> {
    attempt: u32,
    statement: T,
    passed_to: Ranks,
}

/// For each member, its statement in the attempt that we are in, and in its newest one. A later
/// statement must not push out one that we need.
#[derive(Clone, Debug)]
pub(super) struct Inbox<T>([Vec<Held<T>>; MAX_MEMBERS]);

impl<T> Default for Inbox<T> {
    fn default() -> Self {
        Self(Default::default())
    }
}

impl<T> Inbox<T> {
    pub fn get(&self, rank: usize, attempt: u32) -> Option<&T> {
        let held = self.0[rank].iter().find(|held| held.attempt == attempt)?;
        Some(&held.statement)
    }

    pub fn newest(&self, rank: usize) -> Option<&T> {
        let held = self.0[rank].iter().max_by_key(|held| held.attempt)?;
        Some(&held.statement)
    }

    /// `current` is the attempt that we are in.
    pub fn insert(&mut self, rank: usize, attempt: u32, statement: T, current: Option<u32>) {
        let held = &mut self.0[rank];
        held.push(Held {
            attempt,
            statement,
            passed_to: Ranks::NONE,
        });
        let newest = held.iter().map(|held| held.attempt).max();
        held.retain(|held| [current, newest].contains(&Some(held.attempt)));
        debug_assert!(held.len() <= 2);
    }

    /// The statement of `rank`, unless `to` has been given it before.
    pub fn pass_on(&mut self, rank: usize, attempt: u32, to: usize) -> Option<&T> {
        let mut all = self.0[rank].iter_mut();
        let held = all.find(|held| held.attempt == attempt && !held.passed_to.contains(to))?;
        held.passed_to |= Ranks::only(to);
        Some(&held.statement)
    }
}
