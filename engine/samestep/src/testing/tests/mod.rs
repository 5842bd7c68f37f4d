//! Tests that need to see inside a simulation, or to sabotage it.

mod imports;
mod log;
mod lying;
#[path = "../../../tests/session/orders.rs"]
mod orders;
mod referee;
mod scratch;
mod steady;
#[path = "../../../tests/session/table.rs"]
#[allow(dead_code, reason = "the public tests use the rest")]
mod table;
#[path = "../../../tests/session/tally.rs"]
mod tally;
mod troubles;

use std::collections::BTreeSet;
use std::time::Duration;

use samestep_core::{Game, Rng};

use super::chaos::{Chaos, HARDSHIPS, INCIDENTS, Incident};
use super::stage::Stage;
use super::{Simulation, SimulationReport};
use crate::tamper::{Outgoing, with_tampering};
use crate::transport::Conditions;
use crate::{Error, Netcode, Room};
use orders::{Clerk, Orders};
use tally::Tally;

/// A match with chaos whose size, mode and network also follow from the seed.
fn varied<G: Game<Setup = u32>>(seed: u64) -> Simulation<G> {
    varied_for(2 + (seed % 7) as u8, seed)
}

fn varied_for<G: Game<Setup = u32>>(peers: u8, seed: u64) -> Simulation<G> {
    let mut rng = Rng::new(seed);
    let mut choose = |choices: &[u32]| choices[rng.below(choices.len() as u32) as usize];
    let milliseconds = |count: u32| Duration::from_millis(count.into());
    let conditions = Conditions::default()
        .rtt(milliseconds(choose(&[0, 30, 100, 250])))
        .jitter(milliseconds(choose(&[0, 10, 40])))
        .loss(choose(&[0, 5, 20]));
    let room = Room::new(choose(&[0, 0, 5000]))
        .peers(peers)
        .netcode([Netcode::Rollback, Netcode::Lockstep][choose(&[0, 1]) as usize])
        .rounds(choose(&[1, 1, 2]));
    let (bots, ticks) = (
        choose(&[0, 0, u32::from(G::SEATS / 8)]).min(u32::from(G::SEATS - peers)),
        30 * G::TICK_RATE / room.plan.rounds,
    );
    // With the longer one, a minute's outage needn't split the match.
    let grace = Duration::from_secs(choose(&[10, 10, 10, 90]).into());
    let room = match choose(&[0, 1, 1, 1, 1]) {
        0 if G::SEATS == 8 => room.wait_for_everyone(),
        _ => room,
    };
    Simulation::new(room.bots(bots as u8).tick_limit(ticks).grace(grace))
        .conditions(conditions)
        .chaos()
}

fn perform(simulation: &Simulation<Tally>, seed: u64) -> (Stage, Chaos, bool) {
    (simulation
        .script
        .perform(&simulation.room.clone().into(), seed))
    .unwrap()
}

/// `CHAOS_SEEDS=0..10000` runs other seeds. A single one also prints its log.
fn seeds() -> std::ops::Range<u64> {
    let text = std::env::var("CHAOS_SEEDS").unwrap_or("0..300".to_owned());
    let (from, to) = text.split_once("..").expect("CHAOS_SEEDS is FROM..TO");
    from.parse().unwrap()..to.parse().unwrap()
}

/// Up to eight peers in a room of their own, at several tick rates.
fn among_friends(seed: u64) -> Result<SimulationReport, Error> {
    match seed % 16 {
        3 | 7 | 11 | 15 => varied::<Tally<false, 30>>(seed).run(seed),
        4 | 12 | 14 => varied::<Tally<true, 10>>(seed).run(seed),
        5 => varied::<Tally<true, 120>>(seed).run(seed),
        _ => varied::<Tally>(seed).run(seed),
    }
}

/// Half of these rooms are kept, and half are wide: mostly just so, and now and then full.
fn kept_or_wide(seed: u64) -> Result<SimulationReport, Error> {
    let peers = match seed % 1009 {
        1008 => 120,
        rest if rest % 101 == 100 => 40,
        rest => 9 + (rest % 7) as u8,
    };
    match seed % 8 {
        0 => varied::<Tally>(seed).kept().run(seed),
        1 => varied::<Tally<false, 30>>(seed).kept().run(seed),
        2 => varied::<Tally<true, 10>>(seed).kept().run(seed),
        3 => varied_for::<Tally<true, 60, 128>>(peers, seed)
            .kept()
            .run(seed),
        4 | 5 => varied_for::<Tally<true, 60, 128>>(peers, seed).run(seed),
        _ => varied_for::<Tally<false, 30, 128>>(peers, seed).run(seed),
    }
}

/// Fails with the referee's complaints about the matches of `seeds`.
fn assert_survived(
    run: fn(u64) -> Result<SimulationReport, Error>,
    seeds: impl Iterator<Item = u64>,
) {
    let failures: Vec<_> = seeds
        .filter_map(|seed| Some(format!("seed {seed}: {}", run(seed).unwrap().failure?)))
        .collect();
    assert!(
        failures.is_empty(),
        "{} failed:\n{}",
        failures.len(),
        failures.join("\n")
    );
}

#[test]
fn matches_survive_chaos() {
    let _log = (seeds().count() == 1).then(log::print);
    assert_survived(among_friends, seeds());
}

#[test]
fn kept_and_wide_rooms_survive_chaos() {
    let _log = (seeds().count() == 1).then(log::print);
    let most = std::env::var("CHAOS_SEEDS").map_or(64, |_| usize::MAX);
    assert_survived(kept_or_wide, seeds().take(most));
}

/// With commands, pauses and stand-ins, in every kind of room.
fn with_commands(seed: u64) -> Result<SimulationReport, Error> {
    fn run<const SEATS: u8>(peers: u8, seed: u64) -> Result<SimulationReport, Error> {
        let mut simulation = varied_for::<Orders<SEATS>>(peers, seed).bot::<Clerk>();
        (
            simulation.script.has_pauses,
            simulation.room.plan.has_stand_ins,
        ) = (seed % 2 == 1, seed.is_multiple_of(3));
        let simulation = if seed % 5 == 4 {
            simulation.kept()
        } else {
            simulation
        };
        let (mut report, stage) =
            (simulation.script).report(&simulation.room.clone().into(), seed)?;
        let (faults, room) = (
            report
                .outcome
                .iter()
                .flat_map(|it| it.wide_scores())
                .map(|it| it.1)
                .max(),
            &simulation.room.plan,
        );
        // A bot's commands are lost when its seat changes hands, and a liar's are its own affair.
        let allowed = if room.bots > 0 || room.has_stand_ins {
            999
        } else {
            0
        };
        if faults > Some(allowed) && stage.honest().count() == stage.actors.len() {
            report.failure = Some(format!("repeats in thousands, and gaps: {faults:?}"));
        }
        Ok(report)
    }
    match seed % 11 {
        10 => run::<128>(9 + (seed % 4) as u8, seed),
        _ => run::<8>(2 + (seed % 7) as u8, seed),
    }
}

#[test]
fn commands_and_pauses_survive_chaos() {
    let _log = (seeds().count() == 1).then(log::print);
    let most = std::env::var("CHAOS_SEEDS").map_or(60, |_| usize::MAX);
    assert_survived(with_commands, seeds().take(most));
}

#[test]
fn rare_turns_of_chaos_are_survived() {
    let seeds = [
        3820,  // A liar comes back to spoil the next cut.
        4642,  // A guest goes over to another branch.
        7092,  // All members crash around a carried player.
        7537,  // An applicant is seated and carried before it hears of either.
        8227,  // A snapshot is withdrawn, and then the donor crashes.
        8670,  // An applicant starts over from a second snapshot.
        9487,  // The epoch that carries a player overtakes its sender's status.
        11086, // A player is carried after a long time as an applicant.
        14933, // A guest that is never seated follows a split to the round's end.
        15244, // A liar reports in the update that seats it.
        15924, // A download of one segment at a time meets a run of losses.
        23586, // A liar is left as the only member, and seats nobody.
    ];
    assert_survived(among_friends, seeds.into_iter());
    let seeds = [
        1070, // The host leaves before a carried player has heard that the round has begun.
        1196, // The same.
        2152, // Only a spectator is left in a kept room.
        4164, // A feed meets a run of losses behind a long queue.
        4860, // A member's line is too narrow for a wide room.
        6613, // A member that a player has turned from comes to carry it much later.
        9181, // The epoch that names new members takes seconds to become stable.
    ];
    assert_survived(kept_or_wide, seeds.into_iter());
}

#[test]
fn chaos_really_inflicts_every_incident() {
    let mut missing = BTreeSet::from_iter(INCIDENTS.into_iter().chain(HARDSHIPS));
    for seed in 0..300 {
        for (incident, players) in perform(&varied::<Tally>(seed), seed).1.happened {
            // Of partitions, the one that matters most is two against two.
            if incident != Incident::Partition || players == 4 {
                missing.remove(&incident);
            }
        }
        if missing.is_empty() {
            return;
        }
    }
    panic!("never happened: {missing:?}");
}

/// Now and then changes a byte of a packet.
fn garbler(mut rng: Rng) -> impl FnMut(Outgoing, &mut Vec<u8>) {
    move |kind, bytes| {
        // Long packets hold the messages, which are rare and have the most to get wrong.
        if kind == Outgoing::Packet
            && let [_, _, packet @ ..] = &mut bytes[..]
            && rng.chance(1, if packet.len() > 80 { 12 } else { 1500 })
        {
            let byte = &mut packet[rng.below(packet.len() as u32) as usize];
            *byte = [*byte ^ 1, 0, 0xff, rng.next_u32() as u8][rng.below(4) as usize];
        }
    }
}

#[test]
fn authentic_packets_with_wrong_contents_cause_no_panic() {
    let mut upset = 0;
    for seed in seeds() {
        let report = with_tampering(garbler(Rng::new(seed)), || varied::<Tally>(seed).run(seed));
        upset += u32::from(report.unwrap().failure.is_some());
    }
    assert!(upset > 0, "the changes reach nothing");
}

#[test]
fn desyncs_in_the_midst_of_chaos_end_in_sync() {
    let mut repaired = 0;
    for seed in seeds().step_by(3) {
        let fault = format!("desync:{}@{}", seed % 2, 1 + seed * 7 % 800)
            .parse()
            .unwrap();
        // The chaos may have emptied the seat for good.
        let Ok(report) = varied::<Tally>(seed).fault(fault).run(seed) else {
            continue;
        };
        assert_eq!(report.failure, None, "seed {seed}");
        repaired += report.desyncs.len();
    }
    assert!(repaired > 0);
}
