//! The sync test tells a right use of scratch memory from a wrong one.

use crate::testing::SyncTest;
use crate::{Desync, Game, Scratch, SetupError, State, Step, Tick};

const TICKS: u32 = 40;

#[derive(State, Default)]
struct Sums {
    total: u32,
    can_end: bool,
    numbers: Scratch<Vec<u32>>,
}

#[derive(State)]
enum Habit {
    ClearsFirst,
    NeverClears,
    /// The leftover is the same from the first tick on.
    LeavesAConstant,
    /// No replay of eight ticks begins there.
    ReadsOnTheLastTick,
    /// Only a rollback brings the write before the read.
    ReadsBeforeALaterWrite,
    EndsByIt,
}

impl Game for Sums {
    const ID: &'static str = "sums";
    const RULES_VERSION: u32 = 1;
    type Setup = Habit;
    type Input = u8;
    type Event = ();

    fn start(_: &Habit, _: u64) -> Result<Self, SetupError> {
        Ok(Self::default())
    }

    fn step(&mut self, step: &mut Step<'_, Self>) {
        let (tick, left) = (step.tick().0, self.numbers.len() as u32);
        match step.setup() {
            Habit::ClearsFirst => {
                self.numbers.clear();
                self.numbers.extend(0..tick);
                self.total += self.numbers.iter().sum::<u32>();
            }
            Habit::NeverClears => {
                self.numbers.push(tick);
                self.total += left;
            }
            Habit::LeavesAConstant => {
                self.total += left;
                self.numbers.resize(1, 0);
            }
            Habit::ReadsOnTheLastTick if tick + 1 == TICKS => self.total += left,
            Habit::ReadsOnTheLastTick => self.numbers.resize(1, 0),
            Habit::ReadsBeforeALaterWrite if tick == 10 => self.total += left,
            Habit::ReadsBeforeALaterWrite => self.numbers.resize(usize::from(tick > 12), 0),
            Habit::EndsByIt => {
                self.can_end = tick == 20;
                self.numbers.resize(1, 0);
            }
        }
    }

    fn is_over(&self) -> bool {
        self.can_end && !self.numbers.is_empty()
    }
}

fn desync_of(habit: Habit) -> Option<Desync> {
    let test = SyncTest::<Sums>::new(habit).ticks(TICKS);
    test.run(1).unwrap().desync
}

#[test]
fn rules_that_clear_their_scratch_memory_pass() {
    assert_eq!(desync_of(Habit::ClearsFirst), None);
}

#[test]
fn a_read_of_a_leftover_is_caught_and_scratch_memory_is_suspected() {
    for habit in [
        Habit::NeverClears,
        Habit::LeavesAConstant,
        Habit::ReadsOnTheLastTick,
        Habit::ReadsBeforeALaterWrite,
    ] {
        let name = habit.inspect();
        let message = desync_of(habit)
            .map(|it| it.to_string())
            .unwrap_or_default();
        assert!(
            message.contains("(total: ") && message.contains("scratch memory"),
            "{name}: {message}"
        );
    }
}

#[test]
fn an_end_that_depends_on_scratch_memory_is_caught() {
    assert_eq!(desync_of(Habit::EndsByIt).unwrap().tick, Tick(21));
}
