//! A game with the mistakes that only another platform reveals. `.ci/targets --planted` checks
//! that the comparison catches each one, and passes the same game without them.

use std::hash::{DefaultHasher, Hash, Hasher};

use samestep::{Angle, Fx, Game, Rng, Roster, SetupError, State, Step, Tick, checksum};

pub const ALL: [(&str, Flaw); 3] = [
    ("nothing", Flaw::None),
    ("f32-sin", Flaw::FloatSine),
    ("native-endian-hash", Flaw::NativeEndianHash),
];

/// Maths libraries agree on the sine of most angles, so it takes many to tell them apart.
const TICKS: u32 = 20_000;
/// Large enough that the last bit of an `f32` sine reaches the last bit of an `Fx`.
const RADIUS: i16 = 1000;

#[derive(State, Clone, Copy, PartialEq)]
pub enum Flaw {
    None,
    FloatSine,
    NativeEndianHash,
}

/// Turns at random, and remembers a hash of every height that it has been at.
#[derive(State)]
struct Wheel {
    rng: Rng,
    angle: Angle,
    trail: u64,
}

impl Game for Wheel {
    const ID: &'static str = "wheel";
    const RULES_VERSION: u32 = 1;
    type Setup = Flaw;
    type Input = ();
    type Event = ();

    fn start(_: &Flaw, seed: u64) -> Result<Self, SetupError> {
        Ok(Self {
            rng: Rng::new(seed),
            angle: Angle::default(),
            trail: 0,
        })
    }

    fn step(&mut self, step: &mut Step<'_, Self>) {
        let flaw = *step.setup();
        self.angle += self.rng.angle();
        let height = if flaw == Flaw::FloatSine {
            let height = self.angle.to_radians_f32().sin() * f32::from(RADIUS);
            Fx::from_bits((height * 65_536.0) as i32)
        } else {
            self.angle.sin() * i32::from(RADIUS)
        };
        self.trail = if flaw == Flaw::NativeEndianHash {
            // `Hash` feeds integers to a hasher in the machine's byte order.
            let mut hasher = DefaultHasher::new();
            (self.trail, height.to_bits()).hash(&mut hasher);
            hasher.finish()
        } else {
            checksum(&(self.trail, height))
        };
    }
}

/// Returns the checksum of the last state.
pub fn play(flaw: Flaw) -> u64 {
    let mut wheel = Wheel::start(&flaw, 1).expect("every setup is valid");
    let (roster, inputs, mut events) = (Roster::default(), Default::default(), Vec::new());
    for tick in (0..TICKS).map(Tick) {
        wheel.step(&mut Step::new(&flaw, tick, &roster, &inputs, &mut events));
    }
    checksum(&wheel)
}
