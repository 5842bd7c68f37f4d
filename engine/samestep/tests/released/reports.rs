//! Two peers' reports of one desync. Seats 0 to 2 held the inputs 1 to 3, and on its 100th tick
//! the peer in seat 2 gave seat 1 a thousand too many.

use samestep::replay::{DivergenceKind, Playback, Replay};
use samestep::{Game, Seat, SetupError, State, Step, Tick};

#[derive(State)]
struct Sums {
    totals: [i32; 8],
}

impl Game for Sums {
    const ID: &'static str = "sums";
    const RULES_VERSION: u32 = 1;
    type Setup = ();
    type Input = u8;
    type Event = ();

    fn start(_: &(), _: u64) -> Result<Self, SetupError> {
        Ok(Self { totals: [0; 8] })
    }

    fn step(&mut self, step: &mut Step<'_, Self>) {
        for (seat, input) in step.players() {
            self.totals[seat] += i32::from(input);
        }
    }

    fn score(&self, seat: Seat) -> i32 {
        self.totals[seat]
    }
}

fn reports() -> [Replay; 2] {
    let majority = include_bytes!("majority.replay").to_vec();
    let diverged = include_bytes!("diverged.replay").to_vec();
    [majority, diverged].map(|bytes| Replay::from_bytes(bytes).unwrap())
}

#[test]
fn a_report_names_its_players_and_the_tick_seat_and_field() {
    for (report, values) in reports().iter().zip([["200", "1200"], ["1200", "200"]]) {
        let info = report.info();
        let names: Vec<_> = info.players.iter().map(|player| &player.name).collect();
        assert_eq!(names, ["Ada", "Bo", "Cy"]);
        let desync = info.desync.as_ref().unwrap();
        let ([seat], [field]) = (&desync.seats[..], &desync.fields[..]) else {
            panic!("{desync:?}");
        };
        assert_eq!((info.seed, desync.tick, seat.number()), (7, Tick(100), 2));
        assert_eq!(field.path, "totals[1]");
        assert_eq!([&field.ours, &field.theirs], values);
    }
}

#[test]
fn a_report_plays_up_to_the_desync() {
    for report in reports() {
        let verified = report.verify::<Sums>().unwrap();
        assert_eq!((verified.ticks, verified.is_complete), (Tick(100), false));
        let mut playback = Playback::<Sums>::new(&report).unwrap();
        playback.seek(Tick(100)).unwrap();
        assert_eq!(playback.view().confirmed().totals[..4], [100, 200, 300, 0]);
    }
}

#[test]
fn the_states_in_two_reports_differ_in_that_field() {
    let [majority, diverged] = reports();
    let found = majority.diff::<Sums>(&diverged).unwrap().unwrap();
    assert_eq!(found.kind, DivergenceKind::State);
    assert_eq!(
        [found.path, found.ours, found.theirs],
        ["totals[1]", "200", "1200"]
    );
}
