//! A state's encoding for a reader who has some of its pages: a peer to repair, or a replay's file.

use std::collections::HashMap;
use std::ops::Range;

use samestep_core::{List, State};

use crate::digest::{MAX_STATE_BYTES, StateBytes};
use crate::timeline::AnyState;

/// About all that the largest state can have, and few enough for a message on any link. Further
/// pages count as unknown.
const MAX_PAGES: usize = 60_000;
const MAX_RUNS: usize = 1 << 20;

/// Where some bytes, called the base, hold the pages of a state.
#[derive(State, Clone, Debug, Default)]
pub(crate) struct PageIndex {
    hashes: List<u64, MAX_PAGES>,
    /// Each page's distance from the end of the one before, which may wrap, and its length. Most
    /// are alike, so they compress to nothing.
    spans: List<(u32, u32), MAX_PAGES>,
}

#[derive(Clone, Copy)]
struct Page {
    hash: u64,
    start: u32,
    len: u32,
}

impl PageIndex {
    /// With the encoding of `state` as the base.
    pub fn of(state: &dyn AnyState) -> Self {
        Patch::with_index(state, &Self::default(), 0).map_or_else(Self::default, |(_, index)| index)
    }

    pub fn is_empty(&self) -> bool {
        self.hashes.is_empty()
    }

    /// How much of the base the pages take.
    pub fn bytes(&self) -> usize {
        self.spans.iter().map(|&(_, len)| len as usize).sum()
    }

    fn new(pages: &[Page]) -> Self {
        let span = |end: &mut u32, page: &Page| {
            let gap = page.start.wrapping_sub(*end);
            *end = page.start.wrapping_add(page.len);
            Some((gap, page.len))
        };
        Self {
            hashes: pages.iter().map(|page| page.hash).collect(),
            spans: pages.iter().scan(0, span).collect(),
        }
    }

    fn pages(&self) -> Vec<Page> {
        let page = |end: &mut u32, (&hash, &(gap, len))| {
            let start = end.wrapping_add(gap);
            *end = start.wrapping_add(len);
            Some(Page { hash, start, len })
        };
        self.hashes.iter().zip(&self.spans).scan(0, page).collect()
    }
}

/// An encoding as fresh bytes, with runs of a base to put between them.
#[derive(State, Clone, Debug)]
pub(crate) struct Patch {
    pub fresh: StateBytes,
    runs: List<Run, MAX_RUNS>,
}

#[derive(State, Clone, Copy, Debug)]
struct Run {
    /// How many of the fresh bytes come before it.
    at: u32,
    start: u32,
    len: u32,
}

impl Run {
    fn in_base(self) -> Range<usize> {
        self.start as usize..(self.start as usize).saturating_add(self.len as usize)
    }
}

impl Patch {
    pub fn whole(fresh: StateBytes) -> Self {
        let runs = List::new();
        Self { fresh, runs }
    }

    /// `None` if the state is too large. The `base` may be a lie, which spoils only the result.
    pub fn new(state: &dyn AnyState, base: &PageIndex) -> Option<Self> {
        Some(Self::with_index(state, base, 0)?.0)
    }

    /// Also returns where the pages of `state` are once the fresh bytes are at `fresh_start` in
    /// the base.
    pub fn with_index(
        state: &dyn AnyState,
        base: &PageIndex,
        fresh_start: u32,
    ) -> Option<(Self, PageIndex)> {
        let known = base.pages();
        let by_hash: HashMap<u64, usize> = (known.iter().enumerate().rev())
            .map(|(index, page)| (page.hash, index))
            .collect();
        let pieces = state.pieces(by_hash.keys().copied().collect());
        let fresh = pieces.bytes.try_into().ok()?;
        let (mut runs, mut pages, mut next) = (List::<Run, MAX_RUNS>::new(), Vec::new(), 0);
        for (hash, place) in pieces.pages {
            // Of equal pages, the next in line keeps a run going.
            let in_line = known.get(next).is_some_and(|page| page.hash == hash);
            let found = in_line.then_some(next).or(by_hash.get(&hash).copied());
            next = found.unwrap_or(next) + 1;
            let (at, len) = (place.start as u32, place.len() as u32);
            let Some(page @ Page { start, len, .. }) = found.map(|index| known[index]) else {
                let start = fresh_start.checked_add(at)?;
                pages.push(Page { hash, start, len });
                continue;
            };
            pages.push(page);
            match runs.last_mut() {
                Some(run) if (run.at, run.start.checked_add(run.len)) == (at, Some(start)) => {
                    run.len = run.len.checked_add(len)?
                }
                _ => runs.push(Run { at, start, len }).ok()?,
            }
        }
        let patch = Self { fresh, runs };
        (patch.len() <= MAX_STATE_BYTES).then(|| (patch, PageIndex::new(&pages)))
    }

    pub fn is_whole(&self) -> bool {
        self.runs.is_empty()
    }

    /// Whether it makes a state's worth of bytes out of a base of that length.
    pub fn fits(&self, base_len: usize) -> bool {
        let is_inside =
            |run: &Run| run.at as usize <= self.fresh.len() && run.in_base().end <= base_len;
        self.len() <= MAX_STATE_BYTES
            && self.runs.iter().all(is_inside)
            && self.runs.is_sorted_by_key(|run| run.at)
    }

    /// `None` unless it [fits](Self::fits).
    pub fn apply(self, base: &[u8]) -> Option<StateBytes> {
        if self.is_whole() {
            return Some(self.fresh);
        }
        if !self.fits(base.len()) {
            return None;
        }
        let (mut bytes, mut taken) = (Vec::with_capacity(self.len()), 0);
        for run in &self.runs {
            bytes.extend_from_slice(&self.fresh[taken..run.at as usize]);
            bytes.extend_from_slice(&base[run.in_base()]);
            taken = run.at as usize;
        }
        bytes.extend_from_slice(&self.fresh[taken..]);
        bytes.try_into().ok()
    }

    fn len(&self) -> usize {
        let lengths = self.runs.iter().map(|run| run.len as usize);
        lengths.fold(self.fresh.len(), usize::saturating_add)
    }
}

#[cfg(test)]
mod tests {
    use proptest::collection::vec;
    use proptest::prelude::*;
    use samestep_core::{PagedList, to_bytes};

    use super::*;

    /// The list in front moves all pages, and the pages have many lengths.
    type World = (List<u8, 9>, PagedList<Option<[u64; 32]>, 500>, u8);

    fn world(cells: &[u8], front: u8) -> World {
        let cell = |&cell: &u8| (cell > 0).then_some([cell.into(); 32]);
        (
            (0..front).collect(),
            cells.iter().map(cell).collect(),
            front,
        )
    }

    fn cells() -> impl Strategy<Value = Vec<u8>> {
        vec(prop_oneof![9 => Just(1), 1 => 0..3u8], 0..200)
    }

    proptest! {
        #[test]
        fn a_patch_gives_the_encoding(ours in cells(), theirs in cells(), front in 0..9u8) {
            let (ours, theirs) = (world(&ours, 0), world(&theirs, front));
            let patch = Patch::new(&theirs, &PageIndex::of(&ours)).unwrap();
            prop_assert_eq!(&patch.apply(&to_bytes(&ours)).unwrap()[..], to_bytes(&theirs));
        }

        #[test]
        fn a_false_index_gives_no_patch_or_one_within_the_limit(
            spans in vec(any::<(u32, u32)>(), 0..30),
            shift in 0..32,
        ) {
            let state = world(&[1; 200], 0);
            let mut index = PageIndex::of(&state);
            index.spans = spans.iter().map(|(gap, len)| (gap >> shift, len >> shift)).collect();
            if let Some(patch) = Patch::new(&state, &index) {
                prop_assert!(patch.len() <= MAX_STATE_BYTES);
                prop_assert_eq!(patch.fits(1000), patch.apply(&[0; 1000]).is_some());
            }
        }
    }

    #[test]
    fn only_the_page_that_differs_is_fresh_even_among_equal_ones() {
        let mut cells = [1; 200];
        let index = PageIndex::of(&world(&cells, 0));
        cells[100] = 2;
        let patch = Patch::new(&world(&cells, 3), &index).unwrap();
        assert_eq!((patch.fresh.len(), patch.runs.len()), (7 + 8 * 257, 2));
    }

    #[test]
    fn runs_outside_the_base_out_of_order_or_past_the_limit_are_refused() {
        let run = |at, start, len| Run { at, start, len };
        let (base, half) = (vec![0; 1 << 20], 1 << 19);
        for (runs, fits) in [
            (vec![run(0, half, half), run(4, 0, 1)], true),
            (vec![run(0, half, half + 1)], false),
            (vec![run(0, u32::MAX, 2)], false),
            (vec![run(5, 0, 1)], false),
            (vec![run(2, 0, 1), run(1, 0, 1)], false),
            (vec![run(0, 0, half); MAX_STATE_BYTES >> 19], false),
        ] {
            let (fresh, runs) = ((0..4).collect(), runs.try_into().unwrap());
            assert_eq!(Patch { fresh, runs }.apply(&base).is_some(), fits);
        }
    }
}
