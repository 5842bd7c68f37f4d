//! A game for tests, in which every input and every roster change alters all later states.

use samestep_core::{Game, Presence, Rng, Seat, SetupError, State, Step, WideSeat};

thread_local! {
    /// The steps that this thread has run, so that a test can give them a cost in virtual time.
    pub static STEPS: std::cell::Cell<u32> = const { std::cell::Cell::new(0) };
}

#[derive(State)]
pub struct Tally<
    const JOIN_MID_ROUND: bool = true,
    const TICK_RATE: u32 = 60,
    const SEATS: usize = 8,
    const MAX_BALLAST: u32 = { 64 << 20 },
> {
    pub rng: Rng,
    pub mix: u64,
    /// The sum of each seat's inputs since it was last empty.
    pub sums: [i32; SEATS],
    pub picks: [u8; SEATS],
    /// Makes snapshots as large as the setup says.
    ballast: samestep_core::List<u8, { 64 << 20 }>,
}

/// A seat pressed something odd, with a little of the state so that a rollback changes it.
#[derive(Clone, Debug, PartialEq)]
pub struct Beep(pub Seat, pub u8);

impl<const JOIN_MID_ROUND: bool, const TICK_RATE: u32, const SEATS: usize, const MAX_BALLAST: u32>
    Game for Tally<JOIN_MID_ROUND, TICK_RATE, SEATS, MAX_BALLAST>
{
    const ID: &'static str = "tally";
    const RULES_VERSION: u32 = 1;
    const JOIN_MID_ROUND: bool = JOIN_MID_ROUND;
    const TICK_RATE: u32 = TICK_RATE;
    const SEATS: u8 = SEATS as u8;
    const PICKS: &'static [&'static str] = &["red", "green", "blue"];
    /// The bytes of ballast.
    type Setup = u32;
    type Input = u8;
    type Event = Beep;

    fn start(ballast: &u32, seed: u64) -> Result<Self, SetupError> {
        if *ballast > MAX_BALLAST {
            return Err(SetupError::new("too much ballast"));
        }
        let mut rng = Rng::new(seed);
        let ballast = (0..*ballast).map(|_| rng.next_u32() as u8).collect();
        Ok(Self {
            rng,
            mix: 0,
            sums: [0; SEATS],
            picks: [0; SEATS],
            ballast,
        })
    }

    fn step(&mut self, step: &mut Step<'_, Self>) {
        STEPS.set(STEPS.get().wrapping_add(1));
        for seat in WideSeat::all().take(SEATS) {
            let (presence, input) = (step.wide_presence(seat), step.wide_input(seat));
            self.mix = (self.mix ^ u64::from(input) ^ (presence as u64) << 8)
                .wrapping_mul(0x100_0000_01b3);
            self.picks[seat.index()] = step.wide_pick(seat);
            self.sums[seat.index()] = if presence == Presence::Empty {
                0
            } else {
                self.sums[seat.index()].wrapping_add(input.into())
            };
            if self.rng.chance(1, 8) && input % 2 == 1 {
                step.emit(Beep(seat.folded(), (self.mix >> 63) as u8));
            }
        }
    }

    fn wide_score(&self, seat: WideSeat) -> i32 {
        self.sums[seat.index()]
    }
}
