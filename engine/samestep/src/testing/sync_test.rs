//! Rolls back every tick, and compares.

use std::collections::VecDeque;

use samestep_core::__private::has_scratch;
use samestep_core::{Bot, Game, Overflows, Presence, Step, Tick, WideRoster, WideSeat};

use super::Monkey;
use crate::rows::Parcel;
use crate::seats::seat_count;
use crate::{Desync, Error};

const ROLLBACK_TICKS: usize = 8;
const SCRATCH_HINT: &str =
    "a possible cause is scratch memory: clear each `Scratch` before it is read, on every tick";

/// Plays a round offline. After each tick it goes back eight ticks, passes that state through its
/// encoding as a joiner would get it, simulates forward again and compares.
///
/// That catches state kept outside the [`State`](crate::State), and steps that depend on the clock
/// or on hash order. If the state has a [`Scratch`](crate::Scratch), each tick also runs with what
/// later ticks left in it, as it does after a rollback.
///
/// ```
#[doc = include_str!("../doc_game.txt")]
/// let report = samestep::testing::SyncTest::<MyGame>::new(()).run(1)?;
/// assert_eq!((report.desync, report.overflows), (None, None));
/// # Ok::<(), samestep::Error>(())
/// ```
pub struct SyncTest<G: Game> {
    setup: G::Setup,
    ticks: u32,
    bot: fn(u64) -> Box<dyn Bot<G>>,
}

/// What a [`SyncTest`] found.
#[derive(Clone, Debug, PartialEq)]
#[non_exhaustive]
#[must_use = "a difference is its `desync`, and no error"]
pub struct SyncReport {
    /// The ticks played. The rules or a desync may end the round early.
    pub ticks: Tick,
    /// The [checksum](crate::checksum) of the last state.
    pub checksum: u64,
    /// The first tick that came out differently the second time, with the fields that differ.
    pub desync: Option<Desync>,
    /// Fixed-point results that were too large. They are the same on every peer, but seldom meant.
    pub overflows: Option<Overflows>,
}

/// One tick as it first ran.
struct Played<G: Game> {
    tick: Tick,
    roster: WideRoster,
    inputs: Vec<G::Input>,
    commands: Vec<(WideSeat, Parcel)>,
    before: Vec<u8>,
    after: G,
    events: Vec<G::Event>,
}

impl<G: Game> SyncTest<G> {
    /// A minute of play by [`Monkey`]s in all seats.
    pub fn new(setup: G::Setup) -> Self {
        Self {
            setup,
            ticks: 60 * G::__constants().tick_rate,
            bot: |seed| Box::new(<Monkey as Bot<G>>::new(seed)),
        }
    }

    /// The most ticks to play.
    #[must_use]
    pub fn ticks(self, ticks: u32) -> Self {
        Self { ticks, ..self }
    }

    /// Who plays. A bot that plays well reaches more of the rules.
    #[must_use]
    pub fn bot<B: Bot<G>>(self) -> Self {
        Self {
            bot: |seed| Box::new(B::new(seed)),
            ..self
        }
    }

    /// Runs the test.
    ///
    /// # Errors
    ///
    /// If the game refuses the setup.
    pub fn run(&self, seed: u64) -> Result<SyncReport, Error> {
        let mut bots: Vec<_> = (0..G::__constants().seats)
            .map(|seat| (self.bot)(seed.wrapping_add(seat.into())))
            .collect();
        let mut state = G::start(&self.setup, seed)?;
        let mut desync = compare(Tick(0), &state, &G::start(&self.setup, seed)?);
        let (mut tick, mut recent) = (Tick(0), VecDeque::new());
        let mut rolled_back = has_scratch::<G>().then(|| state.duplicate());
        let mut overflows = samestep_core::take_overflows().and(None);
        while tick.0 < self.ticks && !state.is_over() && desync.is_none() {
            let roster = roster_at::<G>(tick, self.ticks);
            let mut inputs = vec![G::Input::default(); seat_count::<G>()];
            let mut commands = Vec::new();
            for (seat, bot) in WideSeat::all().zip(&mut bots) {
                inputs[seat.index()] = bot.play_wide(&state, &self.setup, seat);
                if G::USES.command.is_some() && roster.presence(seat) == Presence::Playing {
                    let sent = bot.commands(&state, &self.setup, seat);
                    commands.extend(
                        sent.iter()
                            .filter_map(|it| Some((seat, Parcel::of(&it.bytes)?))),
                    );
                }
            }
            // Those of the bots and of the re-simulation are not the rules' first run's.
            samestep_core::take_overflows();
            let (before, mut events) = (samestep_core::to_bytes(&state), Vec::new());
            state.step(
                &mut Step::new_wide(&self.setup, tick, &roster, &inputs, &mut events)
                    .with_encoded(&commands, &[]),
            );
            if let Some(new) = samestep_core::take_overflows() {
                match &mut overflows {
                    None => overflows = Some(new),
                    Some(Overflows { count, .. }) => *count += new.count,
                }
            }
            if recent.len() == ROLLBACK_TICKS {
                recent.pop_front();
            }
            recent.push_back(Played {
                tick,
                roster,
                inputs,
                commands,
                before,
                after: state.duplicate(),
                events,
            });
            tick += 1;
            desync = self.roll_back(&recent, rolled_back.as_mut());
        }
        // Only the first tick of a replay finds its scratch memory fresh, so the last ones get a turn.
        while desync.is_none() && rolled_back.is_some() && recent.pop_front().is_some() {
            desync = self.roll_back(&recent, rolled_back.as_mut());
        }
        if let Some(desync) = &mut desync {
            desync.hint = rolled_back.is_some().then_some(SCRATCH_HINT);
        }
        Ok(SyncReport {
            ticks: tick,
            checksum: samestep_core::checksum(&state),
            desync,
            overflows,
        })
    }

    /// Replays from a decoded state, and then in `rolled_back`, which keeps its scratch memory.
    fn roll_back(
        &self,
        recent: &VecDeque<Played<G>>,
        mut rolled_back: Option<&mut G>,
    ) -> Option<Desync> {
        let first = recent.front()?;
        let Ok(mut joiner) = samestep_core::from_bytes::<G>(&first.before) else {
            return Some(Desync::at(first.tick));
        };
        if let Some(state) = &mut rolled_back {
            state.copy_from(&joiner);
        }
        (self.replay(&mut joiner, recent)).or_else(|| self.replay(rolled_back?, recent))
    }

    fn replay(&self, state: &mut G, recent: &VecDeque<Played<G>>) -> Option<Desync> {
        recent.iter().find_map(|played| {
            let mut events = Vec::new();
            state.step(
                &mut Step::new_wide(
                    &self.setup,
                    played.tick,
                    &played.roster,
                    &played.inputs,
                    &mut events,
                )
                .with_encoded(&played.commands, &[]),
            );
            // `after` is a duplicate, so `is_over` finds nothing in its scratch memory.
            let differs = events != played.events || state.is_over() != played.after.is_over();
            compare(played.tick + 1, &played.after, state)
                .or_else(|| differs.then(|| Desync::at(played.tick + 1)))
        })
    }
}

fn compare<G: Game>(tick: Tick, first: &G, second: &G) -> Option<Desync> {
    (samestep_core::checksum(first) != samestep_core::checksum(second)).then(|| Desync {
        fields: samestep_core::differences(first, second),
        ..Desync::at(tick)
    })
}

/// Everyone plays, except that the last seat is away for a while, and later leaves.
fn roster_at<G: Game>(tick: Tick, ticks: u32) -> WideRoster {
    let (game, mut roster) = (G::__constants(), WideRoster::default());
    for seat in WideSeat::all().take(game.seats.into()) {
        let presence = match u64::from(tick.0) * 10 / u64::from(ticks) {
            _ if seat.number() + 1 < game.seats || game.seats == 1 => Presence::Playing,
            4 => Presence::Away,
            7 => Presence::Empty,
            8.. if !game.joins_mid_round => Presence::Empty,
            _ => Presence::Playing,
        };
        roster.set(seat, presence, (seat.index() % G::PICKS.len().max(1)) as u8);
    }
    roster
}
