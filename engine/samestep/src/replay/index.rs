//! Saved states that fill the gaps between a replay's keyframes, so that a seek is short.

use samestep_core::Tick;

use super::rerun::{Bookmark, Rerun};
use super::{Replay, ReplayError};
use crate::timeline::Rules;

/// The most play that a seek simulates, while the index fits its memory.
const SEEK_SECONDS: u32 = 10;
/// Enough for two hours of a game whose state takes 370 kB.
pub(super) const MAX_INDEX_BYTES: usize = 256 << 20;

pub(super) struct Index {
    replay: Replay,
    /// In the order of their ticks.
    bookmarks: Vec<Bookmark>,
    bytes: usize,
    max_bytes: usize,
    /// The widest gap to leave, in ticks. It doubles whenever the bookmarks outgrow their memory.
    spacing: u32,
    /// The tick up to which no gap is wider.
    covered: Tick,
    /// Runs ahead to make the bookmarks. `None` once it is done.
    scout: Option<Rerun>,
}

impl Index {
    pub fn new(
        rules: &'static Rules,
        replay: &Replay,
        max_bytes: usize,
    ) -> Result<Self, ReplayError> {
        let mut index = Self {
            replay: replay.clone(),
            bookmarks: Vec::new(),
            bytes: 0,
            max_bytes,
            spacing: SEEK_SECONDS * rules.tick_rate(),
            covered: replay.info().first_tick,
            scout: Some(Rerun::new(rules, replay)?),
        };
        index.extend(0);
        Ok(index)
    }

    /// The last tick that a short seek reaches so far.
    pub fn reach(&self) -> Tick {
        let last = self.replay.info().last_tick;
        self.scout
            .as_ref()
            .map_or(last, |_| last.min(self.covered + self.spacing))
    }

    /// Goes on for `ticks` simulated ticks at most. Keyframes cover their stretch for nothing.
    pub fn extend(&mut self, mut ticks: u32) {
        let Some(mut scout) = self.scout.take() else {
            return;
        };
        while self.covered + self.spacing < self.replay.info().last_tick {
            let due = self.covered + self.spacing;
            if let Some(keyframe) = self.replay.keyframe_until(due)
                && keyframe.tick() > self.covered
            {
                self.covered = keyframe.tick();
                continue;
            }
            if ticks == 0 {
                self.scout = Some(scout);
                return;
            }
            let from = scout.tick().max(self.covered);
            let target = due.min(from + ticks);
            ticks -= target.since(from);
            // What comes before a fault can still be watched. Playing into it reports it.
            if self.seek(&mut scout, target).is_err() {
                return;
            }
            if target == due {
                self.covered = due;
                self.keep(scout.bookmark());
            }
        }
    }

    fn keep(&mut self, bookmark: Option<Bookmark>) {
        let size = |bookmark: &Bookmark| size_of::<Bookmark>() + bookmark.snapshot.state.len();
        self.bytes += bookmark.as_ref().map_or(0, size);
        self.bookmarks.extend(bookmark);
        while self.bytes > self.max_bytes {
            let mut is_kept = true;
            self.bookmarks.retain(|_| {
                is_kept = !is_kept;
                is_kept
            });
            self.bytes = self.bookmarks.iter().map(size).sum();
            self.spacing = self.spacing.saturating_mul(2);
        }
    }

    /// Takes `rerun` to `target` from the nearest state before it, which may be its own.
    pub fn seek(&self, rerun: &mut Rerun, target: Tick) -> Result<(), ReplayError> {
        let until = self
            .bookmarks
            .partition_point(|bookmark| bookmark.snapshot.tick <= target);
        let bookmark = self.bookmarks[..until].last();
        let saved = bookmark.map_or(self.replay.info().first_tick, |bookmark| {
            bookmark.snapshot.tick
        });
        let keyframe = self
            .replay
            .keyframe_until(target)
            .filter(|place| place.tick() > saved);
        let nearest = keyframe.map_or(saved, |place| place.tick());
        if rerun.has_failed() || !(nearest..=target).contains(&rerun.tick()) {
            let keyframe = keyframe.and_then(|place| Bookmark::at_keyframe(&self.replay, place));
            rerun.restore(keyframe.as_ref().or(bookmark))?;
        }
        rerun.skip_to(target, drop)
    }
}

#[cfg(test)]
mod tests {
    use std::time::Duration;

    use samestep_core::{Game, SetupError, State, Step};

    use super::*;
    use crate::{Options, Phase, Room, Session};

    #[derive(State)]
    struct Count(u32);

    impl Game for Count {
        const ID: &'static str = "count";
        const RULES_VERSION: u32 = 1;
        type Setup = ();
        type Input = ();
        type Event = ();

        fn start(_: &(), _: u64) -> Result<Self, SetupError> {
            Ok(Self(0))
        }

        fn step(&mut self, _: &mut Step<'_, Self>) {
            self.0 += 1;
        }
    }

    #[test]
    fn an_index_that_outgrows_its_memory_spreads_out_evenly() {
        let folder = tempfile::tempdir().unwrap();
        let path = folder.path().join("count.replay");
        let room = Room::<Count>::new(()).tick_limit(20_000);
        let mut session = Session::local(room, Options::new().record(&path)).unwrap();
        let mut now = Duration::ZERO;
        while session.phase() != Phase::Closed {
            now += Duration::from_millis(100);
            session.update(now, |_| ()).unwrap();
        }
        drop(session);
        let replay = Replay::open(path).unwrap();

        let rules = Rules::of::<Count>();
        let mut index = Index::new(rules, &replay, 5 * (size_of::<Bookmark>() + 4)).unwrap();
        index.extend(u32::MAX);
        let ticks = index
            .bookmarks
            .iter()
            .map(|bookmark| bookmark.snapshot.tick.0);
        assert_eq!(ticks.collect::<Vec<_>>(), [4800, 9600, 14_400, 19_200]);
        let mut rerun = Rerun::new(rules, &replay).unwrap();
        for target in [20_000, 9601, 4799] {
            index.seek(&mut rerun, Tick(target)).unwrap();
            assert_eq!(rerun.timeline.confirmed().of::<Count>().0, target);
        }
    }
}
