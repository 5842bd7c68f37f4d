//! What a step tells the rules.

use samestep_core::{
    Game, Presence, Roster, Seat, SetupError, State, Step, Tick, from_bytes, to_bytes,
};

#[derive(State)]
struct Echo;

impl Game for Echo {
    const ID: &'static str = "echo";
    const RULES_VERSION: u32 = 1;
    const PICKS: &'static [&'static str] = &["one", "two"];
    type Setup = ();
    type Input = u8;
    type Event = (u8, u8);

    fn start(_setup: &(), _seed: u64) -> Result<Self, SetupError> {
        Ok(Self)
    }

    fn step(&mut self, step: &mut Step<'_, Self>) {
        for (seat, input) in step.players() {
            step.emit((seat.number(), input));
        }
    }
}

fn seat(number: u8) -> Seat {
    Seat::new(number).unwrap()
}

fn roster() -> Roster {
    let mut roster = Roster::default();
    roster.set(seat(1), Presence::Playing, 1);
    roster.set(seat(2), Presence::Away, 2);
    roster.set(seat(7), Presence::Playing, 0);
    roster
}

#[test]
fn only_playing_seats_have_inputs() {
    let (roster, mut events) = (roster(), Vec::new());
    let mut step = Step::new(&(), Tick(0), &roster, &[9; 8], &mut events);
    Echo.step(&mut step);
    assert_eq!([0, 1, 2].map(|n| step.input(seat(n))), [0, 9, 0]);
    assert_eq!(events, [(1, 9), (7, 9)]);
}

#[test]
fn a_pick_that_the_game_does_not_offer_reads_as_the_first() {
    let (roster, mut events) = (roster(), Vec::new());
    let step = Step::<Echo>::new(&(), Tick(0), &roster, &[0; 8], &mut events);
    assert_eq!([1, 2].map(|n| step.pick(seat(n))), [1, 0]);
}

#[test]
fn a_tick_adds_at_most_1024_events() {
    let (roster, mut events) = (roster(), vec![(0, 0); 10]);
    let mut step = Step::<Echo>::new(&(), Tick(0), &roster, &[0; 8], &mut events);
    (0..2000).for_each(|_| step.emit((1, 1)));
    assert_eq!(events.len(), 1034);
}

#[test]
fn a_roster_is_eight_pairs_of_presence_and_pick() {
    assert_eq!(
        to_bytes(&roster()),
        [0, 0, 2, 1, 1, 2, 0, 0, 0, 0, 0, 0, 0, 0, 2, 0]
    );
}

#[test]
fn there_is_no_ninth_seat() {
    assert_eq!((Seat::new(8), Seat::all().count()), (None, 8));
    assert_eq!(from_bytes(&[7]), Ok(seat(7)));
    assert!(from_bytes::<Seat>(&[8]).is_err());
}

#[test]
fn ticks_saturate() {
    assert_eq!(
        (Tick(u32::MAX - 1) + 5, Tick(3) - 5),
        (Tick(u32::MAX), Tick(0))
    );
    assert_eq!((Tick(5).since(Tick(3)), Tick(3).since(Tick(5))), (2, 0));
}
