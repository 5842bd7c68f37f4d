//! The figures that the engine promises, in virtual time. `--nocapture` prints them.

use std::time::Duration;

use samestep::testing::{Simulation, SimulationReport};
use samestep::{Bot, Game, Netcode, Rng, Room, Seat, SetupError, State, Step};

use crate::table::{ms, room, rtt};
use crate::tally::Tally;

const MODES: [Netcode; 2] = [Netcode::Rollback, Netcode::Lockstep];

#[track_caller]
fn sound(simulation: &Simulation<Tally>, seed: u64) -> SimulationReport {
    let report = simulation.run(seed).unwrap();
    assert_eq!(report.failure, None, "seed {seed}");
    report
}

#[test]
fn every_peer_equals_an_offline_run_on_every_network() {
    for (mode, players) in MODES
        .into_iter()
        .flat_map(|mode| [2, 4, 8].map(|players| (mode, players)))
    {
        for (ping, loss) in [0, 100, 250]
            .into_iter()
            .flat_map(|ping| [0, 5, 20].map(|loss| (ping, loss)))
        {
            let simulation =
                Simulation::new(room(players, 300).netcode(mode)).conditions(rtt(ping).loss(loss));
            let outcome = sound(&simulation, ping + u64::from(loss)).outcome.unwrap();
            assert_eq!(
                (outcome.ticks.0, outcome.scores.iter().flatten().count()),
                (300, players.into())
            );
        }
    }
}

#[test]
fn eight_players_keep_58_ticks_a_second_at_250_ms_and_20_percent_loss() {
    for mode in MODES {
        let simulation = Simulation::new(room(8, 1800).netcode(mode)).conditions(rtt(250).loss(20));
        let slowest = (0..3)
            .map(|seed| sound(&simulation, seed).duration)
            .max()
            .unwrap();
        let rate = 1800.0 / slowest.as_secs_f64();
        println!("{mode:?}: {rate:.1} ticks a second");
        assert!(rate >= 58.0);
    }
}

/// Two bytes of buttons, and an aim that changes on every tick.
#[derive(State)]
struct Aiming(u32);

impl Game for Aiming {
    const ID: &'static str = "aiming";
    const RULES_VERSION: u32 = 1;
    type Setup = ();
    type Input = (u16, u16);
    type Event = ();

    fn start(_: &(), _: u64) -> Result<Self, SetupError> {
        Ok(Self(0))
    }

    fn step(&mut self, step: &mut Step<'_, Self>) {
        self.0 = step.players().fold(self.0, |mix, (_, (buttons, aim))| {
            mix.wrapping_mul(31) ^ u32::from(buttons ^ aim)
        });
    }
}

struct Jittery(Rng, u16);

impl Bot<Aiming> for Jittery {
    fn new(seed: u64) -> Self {
        Self(Rng::new(seed), 1)
    }

    fn play(&mut self, _: &Aiming, _: &(), _: Seat) -> (u16, u16) {
        if self.0.chance(1, 10) {
            self.1 = self.0.below(64) as u16;
        }
        (self.1, self.0.next_u32() as u16)
    }
}

#[test]
fn a_link_carries_at_most_2700_bytes_and_65_packets_a_second() {
    for (mode, players) in MODES.into_iter().flat_map(|mode| [(mode, 2), (mode, 8)]) {
        let room = Room::<Aiming>::new(())
            .peers(players)
            .netcode(mode)
            .tick_limit(1200);
        let report = Simulation::new(room)
            .bot::<Jittery>()
            .conditions(rtt(100))
            .run(1)
            .unwrap();
        assert!(
            report.failure.is_none()
                && report.bytes_per_link_second <= 2700
                && report.packets_per_link_second <= 65,
            "{report:?}"
        );
    }
}

#[test]
fn traffic_does_not_depend_on_the_size_of_the_state() {
    let [small, large] = [0, 200_000].map(|ballast| {
        sound(
            &Simulation::new(Room::new(ballast).tick_limit(300)).conditions(rtt(100)),
            1,
        )
    });
    assert_eq!(small.bytes_per_link_second, large.bytes_per_link_second);
}

/// The 95th percentile of the longest freeze of any player, over 40 matches of 3 to 8 players. The
/// fault strikes each seat in turn, the host's included.
fn freeze(mode: Netcode, faults: &[&str]) -> Duration {
    let longest = |seed: u64| {
        let players = 3 + seed % 6;
        let seat = if faults[0].starts_with("join") {
            players - 1
        } else {
            seed / 6 % players
        };
        let simulation =
            Simulation::new(room(players as u8, 420).netcode(mode)).conditions(rtt(100).loss(5));
        let faults = faults
            .iter()
            .map(|fault| fault.replace("SEAT", &seat.to_string()).parse().unwrap());
        sound(&faults.fold(simulation, Simulation::fault), seed).longest_stall
    };
    let mut freezes: Vec<Duration> = (0..40).map(longest).collect();
    freezes.sort();
    println!("{mode:?} {faults:?}: {} ms", freezes[37].as_millis());
    freezes[37]
}

#[test]
fn a_join_or_a_leave_freezes_the_others_for_at_most_300_ms() {
    for mode in MODES {
        assert!(freeze(mode, &["join:SEAT@120"]) <= ms(300));
        assert!(freeze(mode, &["leave:SEAT@120"]) <= ms(300));
    }
}

#[test]
fn a_crash_freezes_the_others_for_at_most_1500_ms() {
    for mode in MODES {
        assert!(freeze(mode, &["crash:SEAT@120"]) <= ms(1500));
    }
}

#[test]
fn a_rejoin_freezes_the_others_for_at_most_300_ms() {
    // The crash before it freezes for longer, so this watches the time of the return alone.
    for mode in MODES {
        let longest = |seed: usize| {
            let players = 3 + seed % 6;
            let mut table = crate::table::Table::playing(
                room(players as u8, 2000).netcode(mode),
                players,
                rtt(100).loss(5),
            );
            table.frame = ms(8);
            let (lost, witness) = (seed / 6 % players, (seed / 6 + 1) % players);
            table.peers[lost].is_running = false;
            table.run(ms(2000 + seed as u64 * 8));
            let back = table.join(
                samestep::Options::new().seat_token(table.peers[lost].session.seat_token().clone()),
            );
            let (mut longest, end) = (Duration::ZERO, table.now + ms(2500));
            while table.now < end {
                let shown = table.peers[witness].tick();
                longest =
                    longest.max(table.run_until(|table| table.peers[witness].tick() != shown));
            }
            assert_eq!(table.peers[back].seat(), Some(lost as u8));
            longest
        };
        let mut freezes: Vec<Duration> = (0..20).map(longest).collect();
        freezes.sort();
        println!("{mode:?} rejoin: {} ms", freezes[18].as_millis());
        assert!(freezes[18] <= ms(300));
    }
}
