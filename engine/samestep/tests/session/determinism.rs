//! Rules that are not deterministic are caught, named and recovered from.

use std::cell::Cell;
use std::collections::HashSet;
use std::sync::atomic::{AtomicI32, Ordering};
use std::time::Instant;

use samestep::replay::Replay;
use samestep::testing::{Simulation, SyncTest};
use samestep::{
    Desync, Error, Fx, Game, Netcode, Notice, Room, RosterChange, Seat, SetupError, State, Step,
    Tick,
};

use crate::table::{Peer, Table, ms, room, rtt};
use crate::tally::Tally;

#[test]
fn a_planted_divergence_is_traced_and_repaired_in_both_modes() {
    for netcode in [Netcode::Rollback, Netcode::Lockstep] {
        for (players, seat, tick) in [(2, 1, 1), (3, 0, 150), (4, 2, 299), (8, 7, 300)] {
            let simulation =
                Simulation::new(room(players, 300).netcode(netcode)).conditions(rtt(100).loss(20));
            let undisturbed = simulation.run(tick.into()).unwrap();
            let report = simulation
                .fault(format!("desync:{seat}@{tick}").parse().unwrap())
                .run(tick.into())
                .unwrap();
            let [desync] = &report.desyncs[..] else {
                panic!("{netcode:?}, tick {tick}: {report:?}")
            };
            assert_eq!(
                (desync.tick, &desync.seats, desync.fields.len()),
                (Tick(tick), &vec![Seat::new(seat).unwrap()], 1)
            );
            // At this loss lockstep stalls with no desync too. The repair must add nothing to that.
            let is_smooth =
                report.longest_stall < ms(200) || report.longest_stall <= undisturbed.longest_stall;
            assert!(
                report.failure.is_none() && report.outcome.is_some() && is_smooth,
                "{report:?} {undisturbed:?}"
            );
        }
    }
}

/// Goes wrong on tick 100, in the way that its setup says.
#[derive(State)]
struct Leaky {
    counter: i32,
    size: Fx,
}

#[derive(State)]
enum Mistake {
    StaticCounter,
    HashOrder,
    Clock,
    Overflow,
    /// The states differ for that one tick only.
    Fleeting,
    /// On each tick, the counter grows by [`GLITCH`].
    Glitchy,
}

thread_local! {
    /// Set while the peer that is to go wrong is updated.
    static GLITCH: Cell<i32> = const { Cell::new(0) };
}

impl Game for Leaky {
    const ID: &'static str = "leaky";
    const RULES_VERSION: u32 = 1;
    type Setup = Mistake;
    type Input = u8;
    type Event = ();

    fn start(_: &Mistake, _: u64) -> Result<Self, SetupError> {
        Ok(Self {
            counter: 0,
            size: Fx::MAX,
        })
    }

    fn step(&mut self, step: &mut Step<'_, Self>) {
        static CALLS: AtomicI32 = AtomicI32::new(1);
        static START: std::sync::LazyLock<Instant> = std::sync::LazyLock::new(Instant::now);
        match (step.setup(), step.tick().0 + 1) {
            (Mistake::StaticCounter | Mistake::Fleeting, 100) => {
                self.counter = CALLS.fetch_add(1, Ordering::Relaxed)
            }
            (Mistake::HashOrder, 100) => {
                self.counter = (0..1000)
                    .collect::<HashSet<i32>>()
                    .into_iter()
                    .fold(0, |mix, next| mix.wrapping_mul(31) ^ next)
            }
            (Mistake::Clock, 100) => self.counter = START.elapsed().subsec_nanos() as i32,
            (Mistake::Overflow, 100) => self.size += Fx::ONE,
            (Mistake::Fleeting, _) => self.counter = 0,
            (Mistake::Glitchy, _) => self.counter += GLITCH.get(),
            _ => {}
        }
    }

    fn is_over(&self) -> bool {
        self.counter < 0 && self.counter > -1000
    }
}

fn desyncs<G: Game>(peer: &Peer<G>) -> Vec<&Desync> {
    peer.notices
        .iter()
        .filter_map(|notice| {
            if let Notice::Desync(desync) = notice {
                Some(desync)
            } else {
                None
            }
        })
        .collect()
}

/// Runs the table with one peer's rules broken, until `is_done`.
fn glitch(
    table: &mut Table<Leaky>,
    victim: usize,
    by: i32,
    is_done: impl Fn(&Peer<Leaky>) -> bool,
) {
    table.peers[victim].is_running = false;
    let deadline = table.now + ms(20_000);
    while !is_done(&table.peers[victim]) {
        assert!(table.now < deadline);
        table.step();
        let peer = &mut table.peers[victim];
        GLITCH.set(by);
        peer.error = peer.session.update(table.now, |_| 0).err();
        peer.notices.extend(peer.session.notices());
        GLITCH.set(0);
    }
    table.peers[victim].is_running = true;
}

fn counter(peer: &Peer<Leaky>) -> i32 {
    peer.session.view().unwrap().confirmed().counter
}

fn glitchy(peers: u8, ticks: u32) -> Table<Leaky> {
    Table::playing(
        Room::new(Mistake::Glitchy).peers(peers).tick_limit(ticks),
        peers.into(),
        rtt(100).loss(5),
    )
}

#[test]
fn a_difference_that_lasts_one_tick_is_reported_with_the_values_that_the_peers_really_had() {
    let mut table = Table::<Leaky>::playing(
        Room::new(Mistake::Fleeting).tick_limit(300),
        2,
        rtt(100).loss(20),
    );
    table.run_to_end();
    let [[host], [guest]] =
        [0, 1].map(|peer| <[&Desync; 1]>::try_from(desyncs(&table.peers[peer])).unwrap());
    assert_eq!(
        (host.tick, &host.seats, host.fields[0].path.as_str()),
        (Tick(100), &vec![Seat::new(1).unwrap()], "counter")
    );
    assert_eq!(
        (&host.fields[0].ours, &host.fields[0].theirs),
        (&guest.fields[0].theirs, &guest.fields[0].ours)
    );
    assert_eq!(table.peers[0].outcomes(), table.peers[1].outcomes());
}

#[test]
fn a_host_that_differs_from_the_majority_is_repaired_in_its_seat_and_writes_a_report() {
    let mut table = glitchy(3, 400);
    glitch(&mut table, 0, 7, |peer| counter(peer) != 0);
    table.finish(0..3);
    for peer in &table.peers {
        let [desync] = desyncs(peer)[..] else {
            panic!("{:?}", desyncs(peer))
        };
        assert_eq!(
            (&desync.seats, desync.is_final, peer.roster()),
            (&vec![Seat::new(0).unwrap()], false, vec![])
        );
        let report = Replay::open(desync.report.as_ref().unwrap()).unwrap();
        assert_eq!(
            (
                report.info().first_tick,
                report.verify::<Leaky>().unwrap().ticks
            ),
            (Tick(0), desync.tick)
        );
    }
    assert_eq!(
        desyncs(&table.peers[1])[0].fields[0].to_string(),
        "counter: 0, theirs 7"
    );
}

#[test]
fn a_peer_whose_wrong_state_ends_the_round_is_repaired_and_plays_on() {
    let mut table = glitchy(3, 400);
    glitch(&mut table, 2, -1, |peer| counter(peer) != 0);
    assert_eq!(table.finish(0..3).ticks, Tick(400));
}

#[test]
fn a_peer_that_keeps_diverging_is_dropped_with_the_reason() {
    let mut table = glitchy(3, 900);
    glitch(&mut table, 1, 1, |peer| peer.error.is_some());
    table.finish([0, 2]);
    assert!(
        matches!(&table.peers[1].error, Some(Error::Desync(desync)) if desync.fields[0].path == "counter")
    );
    assert!(
        desyncs(&table.peers[0])
            .iter()
            .map(|desync| desync.is_final)
            .eq([false, false, false, true])
    );
    assert!(matches!(
        table.peers[0].changes()[..],
        [(1, RosterChange::Left | RosterChange::Away)]
    ));
}

#[test]
fn a_spectator_that_diverges_fetches_the_state_again_and_troubles_no_player() {
    let mut table = glitchy(2, 600);
    let spectator = table.watch();
    table.run(ms(2000));
    glitch(&mut table, spectator, 1, |peer| !desyncs(peer).is_empty());
    table.finish(0..3);
    assert_eq!(
        [0, spectator].map(|peer| desyncs(&table.peers[peer]).len()),
        [0, 1]
    );
}

#[test]
fn the_sync_test_names_the_tick_and_field_of_a_static_hash_order_and_the_clock() {
    for mistake in [Mistake::StaticCounter, Mistake::HashOrder, Mistake::Clock] {
        let desync = SyncTest::<Leaky>::new(mistake)
            .run(1)
            .unwrap()
            .desync
            .unwrap();
        assert_eq!(
            (
                desync.tick,
                desync.fields[0].path.as_str(),
                desync.fields.len()
            ),
            (Tick(100), "counter", 1)
        );
    }
}

#[test]
fn the_sync_test_points_at_an_overflow() {
    let report = SyncTest::<Leaky>::new(Mistake::Overflow)
        .ticks(200)
        .run(1)
        .unwrap();
    let overflows = report.overflows.unwrap();
    assert_eq!(
        (report.desync, overflows.count, overflows.first.file()),
        (None, 1, file!())
    );
}

#[test]
fn the_sync_test_passes_sound_rules() {
    let report = SyncTest::<Tally>::new(10).ticks(500).run(1).unwrap();
    assert_eq!(
        (report.ticks, report.desync, report.overflows),
        (Tick(500), None, None)
    );
}

#[test]
fn a_seed_gives_the_same_report_every_time() {
    let simulation = Simulation::new(room(5, 900))
        .conditions(rtt(100).loss(5))
        .chaos();
    for seed in 0..10 {
        assert_eq!(simulation.run(seed), simulation.run(seed));
    }
}
