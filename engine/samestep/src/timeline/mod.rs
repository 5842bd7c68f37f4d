//! One round's states: the confirmed one, and a prediction that runs ahead of it.
//!
//! The confirmed state is only ever stepped with real inputs, so it is an offline run by
//! construction. A rollback copies it over the prediction and steps that again. No tick in between
//! is saved, which makes a rollback of any depth cost two copies.

mod corrupt;
mod erased;
mod events;
mod smoother;
mod view;

use std::collections::VecDeque;
use std::panic::AssertUnwindSafe;
use std::sync::Arc;

use samestep_core::{
    Checksummer, DecodeError, Game, Presence, SetupError, State, Step, Tick, WideRoster, WideSeat,
};

use crate::Outcome;
pub(crate) use crate::digest::Digest;
use crate::digest::StateBytes;
use crate::event::EventStatus;
use crate::notice::NoticeQueue;
use crate::rows::{InputCodec, Row};
use crate::seating::Lineup;
use crate::seats::seat_count;
pub(crate) use corrupt::corrupt;
pub(crate) use erased::{
    AnyBot, AnyBotMaker, AnySetup, AnyTimeline, Rules, SharedState, Unpacker, any_bot,
};
pub use erased::{AnyState, AnyView};
use events::Ledger;
pub use smoother::Smoother;
pub use view::View;

/// The longest round: 38 hours at 60 ticks a second.
pub(crate) const MAX_TICKS: Tick = Tick(1 << 23);
pub(crate) const MAX_SETUP_BYTES: usize = 1 << 20;

/// A confirmed state to go on from.
#[derive(State, Clone, Debug)]
pub(crate) struct Snapshot {
    pub tick: Tick,
    pub digest: Digest,
    pub state: StateBytes,
}

/// Steps states and announces their events.
struct Stepper<G: Game> {
    setup: Arc<G::Setup>,
    codec: InputCodec<G>,
    /// By seat, and written anew for each step. Wrapped so that no auto trait depends on the input.
    inputs: AssertUnwindSafe<Box<[G::Input]>>,
    emitted: Vec<G::Event>,
    ledger: Ledger<G::Event>,
}

impl<G: Game> Stepper<G> {
    fn step(
        &mut self,
        state: &mut G,
        (tick, roster, row): (Tick, &Lineup, &Row),
        status: EventStatus,
        notices: &mut NoticeQueue<G::Event>,
    ) {
        for (seat, input) in WideSeat::all().zip(self.inputs.iter_mut()) {
            *input = self.codec.unpack(row[seat]);
        }
        state.step(
            &mut Step::new_wide(&*self.setup, tick, roster, &self.inputs, &mut self.emitted)
                .with_encoded(&row.commands, &roster.profiles),
        );
        self.ledger.post(tick, &mut self.emitted, status, notices);
    }
}

pub(crate) struct Timeline<G: Game> {
    stepper: Stepper<G>,
    tick_limit: Tick,
    is_forfeit: bool,
    confirmed: G,
    tick: Tick,
    digest: Digest,
    /// Meaningful while there are `guesses`.
    predicted: G,
    /// The inputs of the ticks that `predicted` is ahead by, and the roster it was run with.
    guesses: VecDeque<Row>,
    guessed_roster: WideRoster,
    /// How many ticks had been predicted when one of the guesses proved wrong.
    wrong_depth: Option<u32>,
    corrections: u32,
    previous: G,
    previous_tick: Option<Tick>,
    /// Copies that were made for an archive: of the confirmed state, and of an earlier one that
    /// stands in for `previous`.
    kept: AssertUnwindSafe<Option<Arc<G>>>,
    kept_previous: AssertUnwindSafe<Option<Arc<G>>>,
    checksummer: Checksummer,
    /// Alters the confirmed state on that tick, to test that the others notice.
    pub planted_fault: Option<Tick>,
}

impl<G: Game> Timeline<G> {
    pub fn start(setup: &Arc<G::Setup>, seed: u64, tick_limit: Tick) -> Result<Self, SetupError> {
        Ok(Self::new(setup, G::start(setup, seed)?, tick_limit))
    }

    pub fn resume(
        setup: &Arc<G::Setup>,
        snapshot: &Snapshot,
        tick_limit: Tick,
    ) -> Result<Self, DecodeError> {
        if snapshot.tick > tick_limit {
            return Err(DecodeError::Invalid);
        }
        let state = samestep_core::from_bytes(&snapshot.state)?;
        Ok(Self::new(setup, state, tick_limit).at(snapshot.tick, snapshot.digest))
    }

    fn at(mut self, tick: Tick, digest: Digest) -> Self {
        (self.tick, self.digest) = (tick, digest);
        self
    }

    fn new(setup: &Arc<G::Setup>, state: G, tick_limit: Tick) -> Self {
        Self {
            stepper: Stepper {
                setup: Arc::clone(setup),
                codec: InputCodec::new(),
                inputs: AssertUnwindSafe(vec![G::Input::default(); seat_count::<G>()].into()),
                emitted: Vec::new(),
                ledger: Ledger::new(),
            },
            tick_limit,
            is_forfeit: false,
            predicted: state.duplicate(),
            previous: state.duplicate(),
            confirmed: state,
            tick: Tick(0),
            digest: Digest::default(),
            guesses: VecDeque::new(),
            guessed_roster: WideRoster::default(),
            wrong_depth: None,
            corrections: 0,
            previous_tick: None,
            kept: AssertUnwindSafe(None),
            kept_previous: AssertUnwindSafe(None),
            checksummer: Checksummer::new(),
            planted_fault: None,
        }
    }

    /// Takes the place of `earlier` in the same session, without reusing its event ids.
    pub fn succeed(&mut self, earlier: &Self) {
        self.stepper.ledger.continue_from(&earlier.stepper.ledger);
    }

    /// The confirmed tick.
    pub fn tick(&self) -> Tick {
        self.tick
    }

    /// The tick of the state to draw.
    pub fn shown_tick(&self) -> Tick {
        self.tick + self.guesses.len() as u32
    }

    pub fn digest(&self) -> Digest {
        self.digest
    }

    pub fn checksum(&self) -> u64 {
        samestep_core::checksum(&self.confirmed)
    }

    pub fn is_over(&self) -> bool {
        self.tick >= self.tick_limit || self.confirmed.is_over()
    }

    /// Ends the round here, unless it is over.
    pub fn forfeit(&mut self, notices: &mut NoticeQueue<G::Event>) {
        if !self.is_over() {
            (self.tick_limit, self.is_forfeit) = (self.tick, true);
            self.drop_prediction(notices);
        }
    }

    pub fn outcome(&self, roster: &WideRoster) -> Outcome {
        let scores = (WideSeat::all().take(seat_count::<G>()))
            .filter(|&seat| roster.presence(seat) != Presence::Empty)
            .map(|seat| (seat, self.confirmed.wide_score(seat)));
        Outcome::new(self.tick, self.checksum(), scores.collect())
    }

    /// `None` if the state is above the limit.
    pub fn snapshot(&self) -> Option<Snapshot> {
        let state = samestep_core::to_bytes(&self.confirmed).try_into().ok()?;
        Some(Snapshot {
            tick: self.tick,
            digest: self.digest,
            state,
        })
    }

    /// A copy of the confirmed state, in the memory of `spare` if nobody else has that.
    fn keep_confirmed(&mut self, mut spare: Option<Arc<G>>) -> Arc<G> {
        if let Some(kept) = &*self.kept {
            return Arc::clone(kept);
        }
        match spare.as_mut().and_then(Arc::get_mut) {
            Some(state) => state.copy_from(&self.confirmed),
            None => spare = None,
        }
        let copy = spare.unwrap_or_else(|| Arc::new(self.confirmed.duplicate()));
        Arc::clone(self.kept.insert(copy))
    }

    /// Steps the confirmed state. If it `will_be_shown`, the state before is kept for the view.
    pub fn confirm(
        &mut self,
        row: &Row,
        roster: &Lineup,
        will_be_shown: bool,
        notices: &mut NoticeQueue<G::Event>,
    ) {
        let kept = self.kept.take();
        if will_be_shown {
            if kept.is_none() {
                self.previous.copy_from(&self.confirmed);
            }
            *self.kept_previous = kept;
            self.previous_tick = Some(self.tick);
        }
        let depth = self.guesses.len() as u32;
        if self
            .guesses
            .pop_front()
            .is_some_and(|guess| guess != *row || self.guessed_roster != **roster)
        {
            self.wrong_depth.get_or_insert(depth);
        }
        self.stepper.step(
            &mut self.confirmed,
            (self.tick, roster, row),
            EventStatus::Confirmed,
            notices,
        );
        self.tick += 1;
        if self.planted_fault == Some(self.tick) {
            corrupt(&mut self.confirmed, self.tick.0.into());
        }
        let checksum = self.checksummer.checksum(&self.confirmed);
        self.digest = self.digest.then(checksum);
        if self.is_over() {
            self.drop_prediction(notices);
        }
    }

    /// Brings the prediction up to `target`. It starts over from the confirmed state if the guesses
    /// were `revised` or proved wrong, and then returns how many ticks were taken back.
    pub fn predict<'a>(
        &mut self,
        target: Tick,
        roster: &Lineup,
        guess: impl Fn(Tick) -> &'a Row,
        revised: bool,
        notices: &mut NoticeQueue<G::Event>,
    ) -> Option<u32> {
        let outdated = (revised || self.guessed_roster != **roster) && !self.guesses.is_empty();
        let taken_back = self
            .wrong_depth
            .take()
            .or(outdated.then_some(self.guesses.len() as u32));
        if taken_back.is_some() {
            self.corrections = self.corrections.wrapping_add(1);
            self.guesses.clear();
        }
        self.guessed_roster = **roster;
        let target = target.min(self.tick_limit);
        while self.shown_tick() < target && !self.newest().is_over() {
            let tick = self.shown_tick();
            if self.guesses.is_empty() {
                self.predicted.copy_from(&self.confirmed);
            }
            if tick + 1 == target {
                self.previous.copy_from(&self.predicted);
                *self.kept_previous = None;
                self.previous_tick = Some(tick);
            }
            let row = guess(tick);
            self.stepper.step(
                &mut self.predicted,
                (tick, roster, row),
                EventStatus::Predicted,
                notices,
            );
            self.guesses.push_back(row.clone());
        }
        taken_back
    }

    /// Shows the confirmed state from now on. Events that were predicted end when their ticks do.
    pub fn stop_predicting(&mut self) {
        self.guesses.clear();
        self.wrong_depth = None;
    }

    /// Cancels every open event, because their ticks will never be confirmed here.
    pub fn cancel_events(&mut self, notices: &mut NoticeQueue<G::Event>) {
        self.stepper.ledger.close(|_| true, notices);
    }

    fn drop_prediction(&mut self, notices: &mut NoticeQueue<G::Event>) {
        self.stop_predicting();
        self.cancel_events(notices);
    }

    pub fn newest(&self) -> &G {
        if self.guesses.is_empty() {
            &self.confirmed
        } else {
            &self.predicted
        }
    }

    pub fn view(&self, fraction: f32) -> View<'_, G> {
        let has_previous = self
            .previous_tick
            .is_some_and(|tick| tick + 1 == self.shown_tick());
        View {
            previous: if has_previous {
                self.kept_previous.as_deref().unwrap_or(&self.previous)
            } else {
                self.newest()
            },
            newest: self.newest(),
            confirmed: &self.confirmed,
            setup: &self.stepper.setup,
            tick: self.shown_tick(),
            confirmed_tick: self.tick,
            fraction,
            corrections: self.corrections,
        }
    }
}
