//! A game without its type. The room's code goes by these, and so is compiled once for all games.

use std::any::Any;
use std::panic::{RefUnwindSafe, UnwindSafe};
use std::sync::Arc;

use samestep_core::__private::{Constants, Kind, Layout, Pieces, pieces};
use samestep_core::{
    Bot, DecodeError, Difference, Game, MAX_WIDE_SEATS, SetupError, State, Tick, Value, WideRoster,
    WideSeat, from_bytes,
};

use super::{Digest, Snapshot, Timeline};
use crate::exclusive::Exclusive;
use crate::notice::{NoticeQueue, Notices};
use crate::rows::{Guesser, InputCodec, Packed, Row};
use crate::seating::Lineup;
use crate::seats::seat_count;
use crate::version::GameMark;
use crate::{Outcome, View};

const ONE_GAME: &str = "a session's parts are all of one game";

/// A game's decoded `Setup`.
pub(crate) type AnySetup = Arc<dyn AnyState>;
/// Gives the input of a seat in the newest state, and adds its encoded commands to a list.
pub(crate) type AnyBot =
    Box<dyn FnMut(&dyn AnyTimeline, WideSeat, Option<&mut Vec<Vec<u8>>>) -> Packed + Send + Sync>;
pub(crate) type AnyBotMaker = fn(u64) -> AnyBot;

/// Gives the input that was packed. An export holds one, and passes its auto traits on to programs.
pub(crate) type Unpacker =
    Box<dyn Fn(Packed) -> Box<dyn AnyState> + Send + Sync + UnwindSafe + RefUnwindSafe>;

pub(crate) type SharedState = Arc<dyn AnyState>;

/// A game's state, setup or input.
#[doc(hidden)]
pub trait AnyState: Any + Send + Sync {
    /// Its encoding without the pages whose hashes are `known`.
    fn pieces(&self, known: Vec<u64>) -> Pieces;
    fn encoded(&self) -> Vec<u8>;
    fn checksum(&self) -> u64;
    fn value(&self) -> Value;
    /// `other` is of the same type.
    fn differences(&self, other: &dyn AnyState) -> Vec<Difference>;
}

impl dyn AnyState {
    pub(crate) fn of<T: State>(&self) -> &T {
        (self as &dyn Any).downcast_ref().expect(ONE_GAME)
    }
}

impl<T: State> AnyState for T {
    fn pieces(&self, known: Vec<u64>) -> Pieces {
        pieces(self, known)
    }

    fn encoded(&self) -> Vec<u8> {
        samestep_core::to_bytes(self)
    }

    fn checksum(&self) -> u64 {
        samestep_core::checksum(self)
    }

    fn value(&self) -> Value {
        self.inspect()
    }

    fn differences(&self, other: &dyn AnyState) -> Vec<Difference> {
        samestep_core::differences(self, other.of())
    }
}

type Boxed = Box<dyn AnyTimeline>;
type Begun<E> = Result<Boxed, E>;

/// A game's constants, and what takes its types. States and setups come encoded.
pub(crate) struct Rules {
    constants: fn() -> Constants,
    /// The seats that the rules can ask about.
    pub seat_count: usize,
    pub picks: usize,
    pub command: Option<Kind>,
    pub profile: Option<Kind>,
    /// Those of the state and the setup.
    pub layouts: fn() -> [Layout; 2],
    pub mark: fn() -> GameMark,
    pub decode_setup: fn(&[u8]) -> Option<AnySetup>,
    /// Takes the seed.
    pub check_setup: fn(&AnySetup, u64) -> Result<(), SetupError>,
    /// Takes the seed and the tick limit.
    pub start: fn(&AnySetup, u64, Tick) -> Begun<SetupError>,
    pub resume: fn(&AnySetup, &Snapshot, Tick) -> Begun<DecodeError>,
    /// Takes the state's tick and digest, and the tick limit.
    pub go_on_from: fn(&AnySetup, &dyn AnyState, Tick, Digest, Tick) -> Boxed,
    pub decode_state: fn(&[u8]) -> Option<Box<dyn AnyState>>,
    pub unpacker: fn() -> Unpacker,
    pub notices: fn() -> Notices,
    pub stand_in: fn() -> Guesser,
}

impl Rules {
    pub fn of<G: Game>() -> &'static Self {
        &const {
            assert!(
                G::SEATS >= 1 && G::SEATS as usize <= MAX_WIDE_SEATS,
                "a game has 1 to 128 seats"
            );
            assert!(
                G::TICK_RATE >= 10 && G::TICK_RATE <= 240,
                "a game runs at 10 to 240 ticks a second"
            );
            Self {
                constants: G::__constants,
                seat_count: seat_count::<G>(),
                picks: G::PICKS.len(),
                command: G::USES.command,
                profile: G::USES.profile,
                layouts: || [G::layout(), G::Setup::layout()],
                mark: GameMark::of::<G>,
                decode_setup: |bytes| Some(Arc::new(from_bytes::<G::Setup>(bytes).ok()?)),
                check_setup: |setup, seed| G::start(setup.of(), seed).map(drop),
                start: |setup, seed, limit| {
                    Ok(Box::new(Timeline::<G>::start(
                        &typed::<G>(setup),
                        seed,
                        limit,
                    )?))
                },
                resume: |setup, snapshot, limit| {
                    Ok(Box::new(Timeline::<G>::resume(
                        &typed::<G>(setup),
                        snapshot,
                        limit,
                    )?))
                },
                go_on_from: |setup, state, tick, digest, limit| {
                    let timeline =
                        Timeline::new(&typed::<G>(setup), state.of::<G>().duplicate(), limit);
                    Box::new(timeline.at(tick, digest))
                },
                decode_state: |bytes| Some(Box::new(from_bytes::<G>(bytes).ok()?)),
                unpacker: || {
                    let codec = InputCodec::<G>::new();
                    Box::new(move |input| Box::new(codec.unpack(input)))
                },
                notices: Notices::new::<G::Event>,
                stand_in: || {
                    let mut codec = InputCodec::<G>::new();
                    Box::new(move |last| codec.stand_in(last))
                },
            }
        }
    }

    pub fn tick_rate(&self) -> u32 {
        (self.constants)().tick_rate
    }

    pub fn seats(&self) -> u8 {
        (self.constants)().seats
    }

    pub fn input_bytes(&self) -> usize {
        (self.constants)().input_bytes
    }

    pub fn joins_mid_round(&self) -> bool {
        (self.constants)().joins_mid_round
    }

    /// The picks, in turn.
    pub fn pick(&self, number: usize) -> u8 {
        (number % self.picks.max(1)) as u8
    }

    /// Whether a round could begin with this setup.
    pub fn try_setup(&self, setup: &[u8], seed: u64) -> Result<(), SetupError> {
        let setup = (self.decode_setup)(setup).ok_or(SetupError::new("the setup is malformed"))?;
        (self.check_setup)(&setup, seed)
    }

    /// `None` if it is no state.
    pub fn checksum(&self, state: &[u8]) -> Option<u64> {
        Some((self.decode_state)(state)?.checksum())
    }

    pub fn differences(&self, states: [&[u8]; 2]) -> Option<Vec<Difference>> {
        let [ours, theirs] = states.map(self.decode_state);
        Some(ours?.differences(&*theirs?))
    }
}

fn typed<G: Game>(setup: &AnySetup) -> Arc<G::Setup> {
    ((setup.clone() as Arc<dyn Any + Send + Sync>).downcast()).expect(ONE_GAME)
}

pub(crate) fn any_bot<G: Game, B: Bot<G>>(seed: u64) -> AnyBot {
    let (mut bot, mut codec) = (Exclusive::new(B::new(seed)), InputCodec::<G>::new());
    Box::new(move |timeline, seat, commands| {
        let (timeline, bot) = (timeline.of::<G>(), bot.get_mut());
        let (game, setup) = (timeline.newest(), &*timeline.stepper.setup);
        let input = codec.pack(bot.play_wide(game, setup, seat));
        if const { G::USES.command.is_some() }
            && let Some(commands) = commands
        {
            commands.extend(
                bot.commands(game, setup, seat)
                    .into_iter()
                    .map(|it| it.bytes),
            );
        }
        input
    })
}

/// A [`View`] without its game's type.
#[doc(hidden)]
#[derive(Clone, Copy)]
pub struct AnyView<'a> {
    timeline: &'a dyn AnyTimeline,
    fraction: f32,
}

impl<'a> AnyView<'a> {
    pub fn of<G: Game>(self) -> View<'a, G> {
        self.timeline.of().view(self.fraction)
    }

    pub fn tick(self) -> Tick {
        self.timeline.shown_tick()
    }

    pub fn confirmed_tick(self) -> Tick {
        self.timeline.tick()
    }

    /// In the confirmed state.
    pub fn score(self, seat: WideSeat) -> i32 {
        self.timeline.score(seat)
    }
}

/// The methods of a [`Timeline`]. Without `notices`, nobody hears of the events.
pub(crate) trait AnyTimeline: Any + Send + Sync {
    fn succeed(&mut self, earlier: &dyn AnyTimeline);
    fn tick(&self) -> Tick;
    fn shown_tick(&self) -> Tick;
    fn digest(&self) -> Digest;
    fn is_over(&self) -> bool;
    /// Whether the rules say so, whatever the tick limit.
    fn is_decided(&self) -> bool;
    fn forfeit(&mut self, notices: &mut Notices);
    fn is_forfeit(&self) -> bool;
    fn outcome(&self, roster: &WideRoster) -> Outcome;
    fn score(&self, seat: WideSeat) -> i32;
    fn snapshot(&self) -> Option<Snapshot>;
    fn confirmed(&self) -> &dyn AnyState;
    /// About what a copy of the confirmed state takes beside one of the tick before.
    fn unshared_bytes(&mut self) -> usize;
    fn keep_confirmed(&mut self, spare: Option<SharedState>) -> SharedState;
    fn plant_fault(&mut self, tick: Option<Tick>);
    fn confirm(
        &mut self,
        row: &Row,
        roster: &Lineup,
        will_be_shown: bool,
        notices: Option<&mut Notices>,
    );
    fn predict<'a>(
        &mut self,
        target: Tick,
        roster: &Lineup,
        guess: &dyn Fn(Tick) -> &'a Row,
        revised: bool,
        notices: &mut Notices,
    ) -> Option<u32>;
    fn stop_predicting(&mut self);
    fn cancel_events(&mut self, notices: &mut Notices);
}

impl dyn AnyTimeline {
    pub fn view(&self, fraction: f32) -> AnyView<'_> {
        AnyView {
            timeline: self,
            fraction,
        }
    }

    pub fn of<G: Game>(&self) -> &Timeline<G> {
        (self as &dyn Any).downcast_ref().expect(ONE_GAME)
    }
}

impl<G: Game> AnyTimeline for Timeline<G> {
    fn succeed(&mut self, earlier: &dyn AnyTimeline) {
        self.succeed(earlier.of());
    }

    fn tick(&self) -> Tick {
        self.tick()
    }

    fn shown_tick(&self) -> Tick {
        self.shown_tick()
    }

    fn digest(&self) -> Digest {
        self.digest()
    }

    fn is_over(&self) -> bool {
        self.is_over()
    }

    fn forfeit(&mut self, notices: &mut Notices) {
        self.forfeit(notices.of());
    }

    fn is_forfeit(&self) -> bool {
        self.is_forfeit
    }

    fn is_decided(&self) -> bool {
        self.confirmed.is_over()
    }

    fn outcome(&self, roster: &WideRoster) -> Outcome {
        self.outcome(roster)
    }

    fn score(&self, seat: WideSeat) -> i32 {
        self.confirmed.wide_score(seat)
    }

    fn snapshot(&self) -> Option<Snapshot> {
        self.snapshot()
    }

    fn confirmed(&self) -> &dyn AnyState {
        &self.confirmed
    }

    fn unshared_bytes(&mut self) -> usize {
        // Before the first step, nothing is hashed yet.
        if self.checksummer.hashed_bytes() == 0 {
            self.checksummer.checksum(&self.confirmed);
        }
        self.checksummer.hashed_bytes()
    }

    fn keep_confirmed(&mut self, spare: Option<SharedState>) -> SharedState {
        let typed = |state| (state as Arc<dyn Any + Send + Sync>).downcast().ok();
        self.keep_confirmed(spare.and_then(typed))
    }

    fn plant_fault(&mut self, tick: Option<Tick>) {
        self.planted_fault = tick;
    }

    fn confirm(
        &mut self,
        row: &Row,
        roster: &Lineup,
        will_be_shown: bool,
        notices: Option<&mut Notices>,
    ) {
        let mut unheard = None;
        let notices = notices.map_or_else(|| unheard.insert(NoticeQueue::new()), Notices::of);
        self.confirm(row, roster, will_be_shown, notices);
    }

    fn predict<'a>(
        &mut self,
        target: Tick,
        roster: &Lineup,
        guess: &dyn Fn(Tick) -> &'a Row,
        revised: bool,
        notices: &mut Notices,
    ) -> Option<u32> {
        self.predict(target, roster, guess, revised, notices.of())
    }

    fn stop_predicting(&mut self) {
        self.stop_predicting();
    }

    fn cancel_events(&mut self, notices: &mut Notices) {
        self.cancel_events(notices.of());
    }
}
