//! A game's step and its bot, on any setup, state, roster and inputs that decode.
//!
//! An input is an [`Opening`], and then [`Move`]s for as long as they decode.

use std::any::Any;
use std::sync::Mutex;

use samestep::__private::Parcel;
use samestep::{Bot, Game, MAX_SEATS, Presence, Roster, Seat, State, Step, Tick, WideSeat};
use samestep::{checksum, from_bytes, to_bytes};

const MAX_TICKS: u32 = 120;

/// Without a setup it is the default one, and without a state the game starts from the seed.
#[derive(State)]
struct Opening<Setup, G> {
    seed: u64,
    tick: Tick,
    roster: Roster,
    setup: Option<Setup>,
    state: Option<G>,
}

/// A change for one seat, which holds while some ticks are played.
#[derive(State)]
struct Move<Input> {
    seat: Seat,
    place: Option<(Presence, u8)>,
    /// Without one, the bot chooses.
    input: Option<Input>,
    /// Encoded, for the first of the ticks. Without any, the bot chooses.
    commands: Option<Parcel>,
    ticks: u8,
}

/// A copy, since making the ARPG's builds a navmesh.
pub fn default_setup<S: State + Default>() -> S {
    static MADE: Mutex<Vec<Box<dyn Any + Send>>> = Mutex::new(Vec::new());
    let mut made = MADE.lock().unwrap();
    if !made.iter().any(|setup| setup.is::<S>()) {
        made.push(Box::new(S::default()));
    }
    let setup = made.iter().find_map(|setup| setup.downcast_ref::<S>());
    setup.unwrap().duplicate()
}

fn roster_of(players: usize) -> Roster {
    let mut roster = Roster::default();
    for seat in Seat::all().take(players) {
        roster.set(seat, Presence::Playing, seat.number() % 3);
    }
    roster
}

fn commands_of<G: Game>(
    bot: &mut impl Bot<G>,
    game: &G,
    setup: &G::Setup,
    seat: Seat,
) -> Vec<(WideSeat, Parcel)> {
    let commands = bot.commands(game, setup, seat.into()).into_iter();
    commands
        .filter_map(|it| Some((seat.into(), Parcel::of(&it.bytes)?)))
        .collect()
}

pub fn feed<G: Game<Setup: Default>, B: Bot<G>>(mut data: &[u8]) -> bool {
    let Ok(opening) = Opening::<G::Setup, G>::decode(&mut data) else {
        return false;
    };
    let Opening {
        seed,
        mut tick,
        mut roster,
        setup,
        state,
    } = opening;
    let setup = setup.unwrap_or_else(default_setup);
    // A session, too, lets `start` check the setup before it takes a snapshot.
    let Ok(fresh) = G::start(&setup, seed) else {
        return false;
    };
    let (mut game, mut bot) = (state.unwrap_or(fresh), B::new(seed));
    let (mut inputs, mut ticks_left) = ([G::Input::default(); MAX_SEATS], MAX_TICKS);
    while let Ok(next) = Move::<G::Input>::decode(&mut data)
        && ticks_left > 0
    {
        if let Some((presence, pick)) = next.place {
            roster.set(next.seat, presence, pick);
        }
        inputs[next.seat] = next
            .input
            .unwrap_or_else(|| bot.play(&game, &setup, next.seat));
        let mut commands = match next.commands {
            Some(parcel) => vec![(next.seat.into(), parcel)],
            None => commands_of(&mut bot, &game, &setup, next.seat),
        };
        for _ in 0..u32::from(next.ticks % 32).min(ticks_left) {
            let (commands, mut events) = (std::mem::take(&mut commands), Vec::new());
            let step = Step::new(&setup, tick, &roster, &inputs, &mut events);
            game.step(&mut step.with_encoded(&commands, &[]));
            (tick, ticks_left) = (tick + 1, ticks_left - 1);
        }
    }

    // A joiner who gets this state goes on as its sender does.
    let mut joiner: G = from_bytes(&to_bytes(&game)).expect("a state that was reached decodes");
    let [ours, theirs] = [&mut game, &mut joiner].map(|game| {
        let mut events = Vec::new();
        game.step(&mut Step::new(&setup, tick, &roster, &inputs, &mut events));
        let scores = Vec::from_iter(Seat::all().map(|seat| game.score(seat)));
        (checksum(game), events, scores, game.is_over())
    });
    assert!(
        ours == theirs,
        "a state and its snapshot went different ways"
    );
    true
}

/// The state after bots have played for a while.
pub fn played<G: Game<Setup: Default>, B: Bot<G>>(players: usize, ticks: u32) -> G {
    let (setup, roster) = (default_setup(), roster_of(players));
    let mut game = G::start(&setup, 1).unwrap();
    let mut bots: [B; MAX_SEATS] = std::array::from_fn(|seat| B::new(seat as u64));
    let mut inputs = [G::Input::default(); MAX_SEATS];
    for tick in (0..ticks).map(Tick) {
        let (mut commands, mut events) = (Vec::new(), Vec::new());
        for seat in Seat::all().take(players) {
            inputs[seat] = bots[seat].play(&game, &setup, seat);
            commands.extend(commands_of(&mut bots[seat], &game, &setup, seat));
        }
        let step = Step::new(&setup, tick, &roster, &inputs, &mut events);
        game.step(&mut step.with_encoded(&commands, &[]));
    }
    game
}

/// Some have a setup, if `SETUPS`. The ARPG's is so slow to decode that it has a target of its own.
pub fn seeds<G: Game<Setup: Default>, B: Bot<G>, const SETUPS: bool>() -> Vec<Vec<u8>> {
    let seed = |(players, ticks, has_setup): (usize, u32, bool)| {
        let mut bytes = to_bytes(&Opening {
            seed: 1,
            tick: Tick(ticks),
            roster: roster_of(players),
            setup: (has_setup && SETUPS).then(default_setup::<G::Setup>),
            state: (ticks > 0).then(|| played::<G, B>(players, ticks)),
        });
        for seat in Seat::all().take(4) {
            let place = (seat.number() == 3).then_some((Presence::Playing, 1));
            let input = (seat.number() % 2 == 1).then(G::Input::default);
            Move {
                seat,
                place,
                input,
                commands: (seat.number() == 2).then(|| Parcel::of(&[0; 16])).flatten(),
                ticks: 3,
            }
            .encode(&mut bytes);
        }
        bytes
    };
    let cases = [
        (2, 0, false),
        (8, 0, true),
        (1, 30, false),
        (2, 400, true),
        (4, 1200, false),
        (8, 300, false),
    ];
    cases.map(seed).into()
}
