//! The game that these examples play: whoever gets to the coin first scores.

use samestep::{Circle, Fx, Game, MAX_SEATS, Rng, Seat, SetupError, State, Step, Vec2};

const SPEED: Fx = Fx::from_int(3);
const REACH: Fx = Fx::from_int(15);

#[derive(State)]
pub struct Chase {
    pub runners: [Vec2; MAX_SEATS],
    pub coin: Vec2,
    scores: [i32; MAX_SEATS],
    rng: Rng,
}

impl Game for Chase {
    const ID: &'static str = "chase";
    const RULES_VERSION: u32 = 1;
    type Setup = ();
    /// Where to run.
    type Input = Option<Vec2>;
    /// Who took the coin.
    type Event = Seat;

    fn start(_: &(), seed: u64) -> Result<Self, SetupError> {
        Ok(Self {
            runners: [Vec2::ZERO; MAX_SEATS],
            coin: Vec2::from_ints(50, 50),
            scores: [0; MAX_SEATS],
            rng: Rng::new(seed),
        })
    }

    fn step(&mut self, step: &mut Step<'_, Self>) {
        for (seat, goal) in step.players() {
            let runner = &mut self.runners[seat];
            *runner += (goal.unwrap_or(*runner) - *runner).with_length(SPEED);
            if Circle::new(*runner, REACH).overlaps(Circle::new(self.coin, REACH)) {
                self.scores[seat] = self.scores[seat].saturating_add(1);
                self.coin = Vec2::from_ints(self.rng.between(0, 200), self.rng.between(0, 200));
                step.emit(seat);
            }
        }
    }

    fn score(&self, seat: Seat) -> i32 {
        self.scores[seat]
    }
}
