//! The heap of two peers that play tank war for ten hours of virtual time, beside what their logs need.

use std::time::Duration;

use allocation_counter::measure;
use samestep::transport::{Conditions, MemoryNetwork};
use samestep::{Game, Options, Room, Session, SetupError, State, Step};
use samestep_benches::report::Report;
use samestep_games::tank::{Event, Input, Setup, TankWar};
use serde_json::json;

const TICKS_AN_HOUR: u32 = 60 * 3600;
/// The bytes that a tick adds to each column of the log: both players' inputs, a digest and a hash.
const LOG_COLUMNS: [u32; 3] = [2 * Input::MAX_BYTES as u32, 8, 16];

/// Tank war, begun again within the same round whenever its time is up.
#[derive(State)]
struct Endless(TankWar);

impl Game for Endless {
    const ID: &'static str = "endless";
    const RULES_VERSION: u32 = 1;
    type Setup = Setup;
    type Input = Input;
    type Event = Event;

    fn start(setup: &Setup, seed: u64) -> Result<Self, SetupError> {
        TankWar::start(setup, seed).map(Self)
    }

    fn step(&mut self, step: &mut Step<'_, Self>) {
        let (mut roster, mut inputs, mut events) = (
            samestep::Roster::default(),
            [Input::default(); 8],
            Vec::new(),
        );
        for (seat, input) in step.players() {
            roster.set(seat, samestep::Presence::Playing, 0);
            inputs[seat] = input;
        }
        self.0.step(&mut Step::new(
            step.setup(),
            step.tick(),
            &roster,
            &inputs,
            &mut events,
        ));
        events.into_iter().for_each(|event| step.emit(event));
        if self.0.is_over() {
            *self = Self::start(step.setup(), step.tick().0.into()).expect("it has started before");
        }
    }
}

fn main() -> Result<(), samestep::Error> {
    let report = Report::from_arguments();
    let network = MemoryNetwork::new(
        Conditions::default()
            .rtt(Duration::from_millis(100))
            .loss(5),
        1,
    );
    let (door, options) = (network.listen(), || {
        Options::<Endless>::new().record_with(|| Ok(std::io::sink()))
    });
    let joiner = Session::join(network.connect(door.address()), options())?;
    let mut sessions = [
        Session::host(door, Room::new(Setup::default()).seed(1), options())?,
        joiner,
    ];
    let mut held = 0;
    for hour in 1..=10 {
        let hour_of_play = || {
            for frame in (hour - 1) * TICKS_AN_HOUR..hour * TICKS_AN_HOUR {
                let now = Duration::from_secs(1) * frame / 60;
                network.set_time(now);
                for session in &mut sessions {
                    let input = Input {
                        drive: 1,
                        turn: (frame / 20 % 3) as i8 - 1,
                        fire: true,
                    };
                    session
                        .update(now, |_| input)
                        .expect("the peers stay in sync");
                    session.notices().for_each(drop);
                }
            }
        };
        held += measure(hour_of_play).bytes_current;
        // The log's columns each double their room when they are full.
        let ticks = sessions[0].view().map_or(0, |view| view.confirmed_tick().0);
        let room = |bytes_a_tick: u32| i64::from((ticks * bytes_a_tick).next_power_of_two());
        let log: i64 = LOG_COLUMNS.into_iter().map(room).sum();
        let rest = held / 2 - log;
        report.line(
            &json!({"hours": hour, "log_bytes": log, "other_bytes": rest}),
            &format!("after {hour:>2} h each peer holds {log} bytes of log and {rest} more"),
        );
    }
    Ok(())
}
