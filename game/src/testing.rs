//! What the tests of all games share: a match without a session, players for it, and fuzzing.

use alloc::{boxed::Box, collections::VecDeque, vec, vec::Vec};

use samestep_core::{
    Bot, Game, MAX_SEATS, Presence, Rng, Roster, Seat, State, Step, Tick, differences, from_bytes,
    take_overflows, to_bytes,
};

use crate::Tunable;

pub const A: Seat = seat(0);
pub const B: Seat = seat(1);
pub const C: Seat = seat(2);

pub const fn seat(number: u8) -> Seat {
    Seat::new(number).unwrap()
}

/// How often `work` allocates or reallocates on this thread.
pub fn allocations_in(work: impl FnOnce()) -> u64 {
    allocation_counter::measure(work).count_total
}

/// The default setup, changed by `KEY=VALUE KEY=VALUE`.
#[track_caller]
pub fn setup_with<S: Tunable>(settings: &str) -> S {
    let mut setup = S::default();
    for pair in settings.split_whitespace() {
        let (key, value) = pair.split_once('=').unwrap();
        setup.set(key, value).unwrap();
    }
    setup
}

/// Every key but the `kept` ones at its lowest, default or highest, or at any of its names.
pub fn extreme_setup<S: Tunable>(rng: &mut Rng, kept: &[&str]) -> S {
    let mut setup = S::default();
    for key in S::KEYS.iter().filter(|key| !kept.contains(&key.name)) {
        let value = match key.names {
            [] => pick(rng, &[key.min, key.default, key.max]),
            names => pick(rng, names),
        };
        setup.set(key.name, value).unwrap();
    }
    setup
}

fn pick<T: Copy>(rng: &mut Rng, values: &[T]) -> T {
    values[rng.below(values.len() as u32) as usize]
}

/// Changes one byte of the encoding of `value`, unless the result does not decode.
fn damage<T: State>(value: &mut T, rng: &mut Rng) {
    let mut bytes = to_bytes(value);
    let (place, any) = (rng.below(bytes.len() as u32), rng.next_u32() as u8);
    // A game of commands alone has an input without bytes.
    let Some(byte) = bytes.get_mut(place as usize) else {
        return;
    };
    *byte = pick(rng, &[0, 1, 1, 2, 3, 0x7f, 0x80, 0xff, any]);
    if let Ok(damaged) = from_bytes(&bytes) {
        *value = damaged;
    }
}

/// Whatever gives a seat its inputs.
pub type Player<G> = Box<dyn FnMut(&G, &<G as Game>::Setup, Seat) -> <G as Game>::Input>;

pub fn bot<G: Game, T: Bot<G>>(seed: u64) -> Player<G> {
    let mut bot = T::new(seed);
    Box::new(move |game, setup, seat| bot.play(game, setup, seat))
}

/// Bots that differ from each other, and from those of other seeds.
pub fn bots<G: Game, T: Bot<G>>(count: usize, seed: u64) -> Vec<Player<G>> {
    (0..count as u64)
        .map(|n| bot::<G, T>(seed.wrapping_mul(8) + n))
        .collect()
}

pub fn holding<G: Game>(input: G::Input) -> Player<G> {
    Box::new(move |_, _, _| input)
}

pub fn idle<G: Game>() -> Player<G> {
    holding(G::Input::default())
}

/// Holds each input that `draw` gives for `hold_ticks`.
pub fn random<G: Game>(seed: u64, hold_ticks: u32, draw: fn(&mut Rng) -> G::Input) -> Player<G> {
    let (mut rng, mut held, mut tick) = (Rng::new(seed), G::Input::default(), 0);
    Box::new(move |_, _, _| {
        if tick % hold_ticks == 0 {
            held = draw(&mut rng);
        }
        tick += 1;
        held
    })
}

/// `player` with an input delay.
pub fn delayed<G: Game>(ticks: usize, mut player: Player<G>) -> Player<G> {
    let mut queue = VecDeque::from(vec![G::Input::default(); ticks]);
    Box::new(move |game, setup, seat| {
        queue.push_back(player(game, setup, seat));
        queue.pop_front().unwrap()
    })
}

/// A game and all that its step needs. A game's tests add their own methods to their `Match<G>`.
pub struct Match<G: Game> {
    pub game: G,
    pub setup: G::Setup,
    pub tick: Tick,
    pub roster: Roster,
    pub inputs: [G::Input; MAX_SEATS],
    /// All events so far.
    pub events: Vec<G::Event>,
}

impl<G: Game> Match<G> {
    /// A match before its first tick, with the first `players` seats playing.
    pub fn new(setup: G::Setup, players: usize, seed: u64) -> Self {
        let mut roster = Roster::default();
        for seat in Seat::all().take(players) {
            roster.set(seat, Presence::Playing, 0);
        }
        Self {
            game: G::start(&setup, seed).unwrap(),
            setup,
            tick: Tick(0),
            roster,
            inputs: Default::default(),
            events: Vec::new(),
        }
    }

    /// Steps with the inputs as they are, even after the end.
    pub fn run(&mut self, ticks: u32) {
        for _ in 0..ticks {
            let (setup, events) = (&self.setup, &mut self.events);
            let mut step = Step::new(setup, self.tick, &self.roster, &self.inputs, events);
            self.game.step(&mut step);
            self.tick += 1;
        }
    }

    /// Holds `input` for some ticks, and lets go.
    pub fn hold(&mut self, seats: &[Seat], input: G::Input, ticks: u32) {
        seats.iter().for_each(|&seat| self.inputs[seat] = input);
        self.run(ticks);
        self.inputs = Default::default();
    }

    /// Lets `players` play the first seats until the game is over, for `ticks` at most.
    pub fn play(&mut self, players: &mut [Player<G>], ticks: u32) {
        for _ in 0..ticks {
            if self.game.is_over() {
                return;
            }
            self.ask(players);
            self.run(1);
        }
    }

    fn ask(&mut self, players: &mut [Player<G>]) {
        for (seat, player) in Seat::all().zip(players) {
            self.inputs[seat] = player(&self.game, &self.setup, seat);
        }
    }

    pub fn count(&self, kind: impl Fn(&G::Event) -> bool) -> usize {
        self.events.iter().filter(|event| kind(event)).count()
    }

    /// Half of the seats are bots and half mash any bytes, while players come and go.
    pub fn play_wildly<T: Bot<G>>(&mut self, seed: u64, ticks: u32, mut check: impl FnMut(&Self)) {
        use Presence::{Away, Empty, Playing};
        let (mut rng, mut bots) = (Rng::new(seed), bots::<G, T>(MAX_SEATS / 2, seed));
        for _ in 0..ticks {
            let someone = seat(rng.below(MAX_SEATS as u32) as u8);
            (0..3).for_each(|_| damage(&mut self.inputs[someone], &mut rng));
            if rng.chance(1, 20) {
                let presence = pick(&mut rng, &[Empty, Away, Playing, Playing, Playing, Playing]);
                self.roster.set(someone, presence, rng.below(4) as u8);
            }
            self.ask(&mut bots);
            self.run(1);
            check(self);
        }
    }

    /// Plays, damages the state as far as it still decodes, and plays on. Only a panic fails.
    pub fn check_damaged_states<T: Bot<G>>(&mut self, seed: u64) {
        let mut rng = Rng::new(seed);
        self.play_wildly::<T>(seed, 60, |_| {});
        // Heavy damage alone would mostly end the game, and leave the rules untried.
        for bytes in [3, 30, 600] {
            (0..bytes).for_each(|_| damage(&mut self.game, &mut rng));
            self.play_wildly::<T>(rng.next_u64(), 30, |_| {});
        }
        take_overflows();
    }
}

impl<G: Game<Setup: Default>> Match<G> {
    /// Damages one byte of the default setup. If `start` takes it, it must play without overflow.
    pub fn check_damaged_setup<T: Bot<G>>(seed: u64) {
        let mut setup = G::Setup::default();
        damage(&mut setup, &mut Rng::new(seed));
        if G::start(&setup, seed).is_ok() {
            Self::new(setup, MAX_SEATS, seed).play_wildly::<T>(seed, 60, |_| {});
        }
        assert_eq!(take_overflows(), None);
    }

    /// How often the rules allocate in `ticks` among eight bots, once the lists have had as long
    /// to grow.
    pub fn steady_allocations<T: Bot<G>>(ticks: u32) -> u64 {
        let mut m = Self::new(G::Setup::default(), MAX_SEATS, 1);
        let mut bots = bots::<G, T>(MAX_SEATS, 1);
        m.play(&mut bots, ticks);
        let mut count = 0;
        for _ in 0..ticks {
            m.ask(&mut bots);
            m.events.clear();
            count += allocations_in(|| m.run(1));
        }
        assert!(!m.game.is_over(), "the last ticks did nothing");
        count
    }

    /// A state copied from its bytes into another match must go on as the original does.
    pub fn check_snapshot<T: Bot<G>>(ticks: u32) {
        let [mut original, mut restored] =
            [1, 2].map(|seed| Self::new(G::Setup::default(), MAX_SEATS, seed));
        original.play_wildly::<T>(1, ticks, |_| {});
        assert!(!original.game.is_over(), "nothing is left to compare");
        let snapshot = from_bytes(&to_bytes(&original.game)).unwrap();
        restored.game.copy_from(&snapshot);
        (restored.tick, restored.roster) = (original.tick, original.roster);
        restored.inputs = original.inputs;
        for m in [&mut original, &mut restored] {
            m.play_wildly::<T>(2, ticks, |_| {});
        }
        assert_eq!(differences(&original.game, &restored.game), []);
    }
}
