//! `simulate`.

use std::panic::{AssertUnwindSafe, catch_unwind};
use std::time::Duration;

use samestep::testing::{Simulation, SimulationReport};
use samestep::transport::Conditions;
use samestep::{Game, Room};
use serde_json::json;

use crate::cli::Simulate;
use crate::failure::Failure;
use crate::output::{Output, hex};
use crate::title::Title;

/// Matches that each thread plays before their reports are printed, in the order of their seeds.
const BATCH: usize = 16;

#[derive(Default)]
struct Totals {
    failures: Vec<(u64, String)>,
    checksum: u64,
    longest_stall: Duration,
    longest_command: Option<Duration>,
    finished: u64,
    bytes: u64,
    packets: u64,
    most_received: u64,
}

pub fn run<G: Game>(title: &Title<G>, arguments: &Simulate, output: Output) -> Result<(), Failure> {
    let setup = title.setup(&arguments.rules.settings)?;
    let room = Room::<G>::new(setup).netcode(arguments.netcode.or(title.card.netcode));
    let play = |seed| (title.bot.simulation)(simulation(arguments, room.clone(), seed)).run(seed);
    play_all(&play, arguments, output)
}

fn play_all(
    play: &(dyn Fn(u64) -> Result<SimulationReport, samestep::Error> + Sync),
    arguments: &Simulate,
    output: Output,
) -> Result<(), Failure> {
    let play = |seed| catch_unwind(AssertUnwindSafe(|| play(seed))).ok();
    let threads = std::thread::available_parallelism().map_or(1, usize::from);
    let mut seeds = (0..arguments.matches)
        .map(|index| arguments.rules.seed.unwrap_or(0).wrapping_add(index.into()));
    let mut totals = Totals::default();
    while let round @ [_, ..] = &seeds.by_ref().take(threads * BATCH).collect::<Vec<_>>()[..] {
        let reports: Vec<_> = std::thread::scope(|scope| {
            let work = |seeds: &[u64]| {
                seeds
                    .iter()
                    .map(|&seed| (seed, play(seed)))
                    .collect::<Vec<_>>()
            };
            let batches = round.chunks(round.len().div_ceil(threads));
            let workers: Vec<_> = batches
                .map(|batch| scope.spawn(move || work(batch)))
                .collect();
            workers
                .into_iter()
                .flat_map(|worker| worker.join().expect("panics are caught"))
                .collect()
        });
        for (seed, report) in reports {
            match report {
                Some(report) => totals.add(seed, &report?, output),
                None => totals.fail(seed, "it panicked", output),
            }
        }
    }
    totals.conclude(arguments.matches, output)
}

fn simulation<G: Game>(arguments: &Simulate, mut room: Room<G>, seed: u64) -> Simulation<G> {
    if let Some(ticks) = arguments.rules.ticks {
        room = room.tick_limit(ticks);
    }
    let players = arguments.players.unwrap_or(if arguments.chaos {
        2 + (seed % 7) as u8
    } else {
        2
    });
    let conditions = Conditions::default()
        .rtt(Duration::from_millis(arguments.rtt))
        .jitter(Duration::from_millis(arguments.jitter))
        .loss(arguments.loss);
    let simulation = Simulation::new(room.peers(players)).conditions(conditions);
    let simulation = arguments
        .faults
        .iter()
        .copied()
        .fold(simulation, Simulation::fault);
    let simulation = if arguments.kept {
        simulation.kept()
    } else {
        simulation
    };
    if arguments.chaos {
        simulation.chaos()
    } else {
        simulation
    }
}

impl Totals {
    fn add(&mut self, seed: u64, report: &SimulationReport, output: Output) {
        report
            .desyncs
            .iter()
            .for_each(|desync| output.desync(desync));
        if let Some(cause) = &report.failure {
            self.fail(seed, cause, output);
        }
        self.longest_stall = self.longest_stall.max(report.longest_stall);
        self.longest_command = self.longest_command.max(report.longest_command);
        if let Some(outcome) = &report.outcome {
            // A single match's checksum is its own, so that it can be compared with other commands'.
            self.checksum = if self.finished == 0 {
                outcome.checksum
            } else {
                samestep::checksum(&(self.checksum, outcome.checksum))
            };
            self.finished += 1;
            self.bytes += report.bytes_per_link_second;
            self.packets += report.packets_per_link_second;
            self.most_received = self.most_received.max(report.most_bytes_received_second);
        }
    }

    fn fail(&mut self, seed: u64, cause: &str, output: Output) {
        output.emit(
            "failed",
            json!({"seed": seed, "seed_text": seed.to_string(), "cause": cause}),
            format!("seed {seed}: {cause}"),
        );
        self.failures.push((seed, cause.to_owned()));
    }

    fn conclude(self, matches: u32, output: Output) -> Result<(), Failure> {
        let (checksum, stall_ms, failed) = (
            hex(self.checksum),
            self.longest_stall.as_millis() as u64,
            self.failures.len(),
        );
        let (bytes, packets) = (
            self.bytes / self.finished.max(1),
            self.packets / self.finished.max(1),
        );
        let command_ms = self.longest_command.map(|time| time.as_millis() as u64);
        let keys = json!({
            "matches": matches,
            "failed_seeds": self.failures.iter().map(|(seed, _)| seed).collect::<Vec<_>>(),
            "failed_seeds_text": self.failures.iter().map(|(seed, _)| seed.to_string()).collect::<Vec<_>>(),
        "checksum": checksum,
            "longest_stall_ms": stall_ms,
            "longest_command_ms": command_ms,
            "bytes_per_link_second": bytes,
            "packets_per_link_second": packets,
            "most_bytes_received_second": self.most_received,
        });
        let sentence = format!(
            "{matches} simulated, {failed} failed; checksum {checksum}\n\
             longest stall {stall_ms} ms; {bytes} bytes and {packets} packets a second on each link\n\
             a player downloads at most {} bytes a second{}",
            self.most_received,
            command_ms
                .map(|ms| format!("\nthe slowest command took {ms} ms"))
                .unwrap_or_default()
        );
        output.emit("simulated", keys, sentence);
        let Some((seed, cause)) = self.failures.first() else {
            return Ok(());
        };
        Err(Failure::Failed(format!(
            "{failed} of {matches} matches failed, the first because {cause}\n\
             repeat it with the same options and --seed {seed} --matches 1"
        )))
    }
}
