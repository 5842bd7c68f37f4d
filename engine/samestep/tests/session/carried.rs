//! A player in trouble is carried, and the others don't notice.

use std::time::Duration;

use samestep::testing::Simulation;
use samestep::transport::Conditions;
use samestep::{Netcode, Notice, Options, PeerRole, Phase, Room, RosterChange, Seat, Trouble};

use crate::table::{Peer, Table, ms, room, rtt};
use crate::tally::Tally;

#[derive(Clone, Copy, Debug, PartialEq)]
enum Hardship {
    /// 550 ms away.
    Far,
    /// For 0.7 s every 3.7 s.
    Hitches,
    /// 33 ms a step.
    Slow,
    Crash,
}

impl Hardship {
    fn inflict(self, table: &mut Table, peer: usize, since: Duration) {
        match self {
            Self::Far => set_line(table, peer, rtt(450)),
            Self::Hitches => table.peers[peer].is_running = since.as_millis() % 3700 >= 700,
            Self::Slow => table.peers[peer].step_time = ms(33),
            Self::Crash => table.peers[peer].is_running = false,
        }
    }
}

/// A peer's own line adds its round trip to that of each link.
fn set_line(table: &Table, peer: usize, line: Conditions) {
    table.network.set_uplink(table.peers[peer].address, line);
    table.network.set_downlink(table.peers[peer].address, line);
}

fn heal(table: &mut Table, peer: usize) {
    set_line(table, peer, Conditions::default());
    (table.peers[peer].is_running, table.peers[peer].step_time) = (true, Duration::ZERO);
}

/// What a player lives through.
#[derive(Clone, Debug, Default)]
struct Experience {
    ticks: u32,
    longest_freeze: Duration,
    delays: Vec<u32>,
    troubles: Vec<Option<Trouble>>,
}

fn live(
    table: &mut Table,
    duration: Duration,
    mut disturb: impl FnMut(&mut Table, Duration),
) -> Vec<Experience> {
    let (start, mut all) = (table.now, vec![Experience::default(); table.peers.len()]);
    let mut shown: Vec<_> = table.peers.iter().map(|it| (it.tick(), start)).collect();
    while table.now < start + duration {
        disturb(table, table.now - start);
        table.step();
        for ((peer, lived), shown) in table.peers.iter().zip(&mut all).zip(&mut shown) {
            if peer.tick() > shown.0 {
                lived.ticks += peer.tick() - shown.0;
                *shown = (peer.tick(), table.now);
            }
            lived.longest_freeze = lived.longest_freeze.max(table.now - shown.1);
            lived.delays.push(peer.session.stats().input_delay);
            lived.troubles.push(peer.session.trouble());
            lived.delays.dedup();
            lived.troubles.dedup();
        }
    }
    all
}

fn is_carried(peer: &Peer<Tally>) -> bool {
    peer.session.trouble().is_some()
}

fn was_dropped(peer: &Peer<Tally>) -> bool {
    peer.notices.contains(&Notice::Dropped)
}

fn assert_unnoticed(hardship: Hardship, trouble: Option<Trouble>) {
    for (netcode, freeze) in [(Netcode::Rollback, 100), (Netcode::Lockstep, 500)] {
        for troubled in 0..4 {
            let mut table = Table::playing(room(4, 1500).netcode(netcode), 4, rtt(100));
            table.run(ms(2000));
            let delay = table.peers[0].session.stats().input_delay;
            let inflict = |table: &mut Table, since| hardship.inflict(table, troubled, since);
            let lived = live(&mut table, ms(20_000), inflict);
            let case = format!("{hardship:?} of {troubled} in {netcode:?}: {lived:?}");
            println!("{case}");
            for (_, lived) in (0..4).zip(&lived).filter(|&(peer, _)| peer != troubled) {
                assert!(lived.ticks >= 59 * 20, "{case}");
                assert!(lived.longest_freeze <= ms(freeze), "{case}");
                assert!(
                    lived.delays.iter().all(|it| it.abs_diff(delay) <= 1),
                    "{case}"
                );
                assert_eq!(lived.troubles, [None], "{case}");
            }
            if trouble.is_none() {
                table.finish((0..4).filter(|&peer| peer != troubled));
                continue;
            }
            // It is carried once, stays so, and plays on.
            let troubles = &lived[troubled].troubles;
            assert!(!troubles[1..].contains(&None), "{case}");
            assert_eq!(troubles.last(), Some(&trouble), "{case}");
            assert!(lived[troubled].ticks >= 56 * 20, "{case}");
            table.peers[troubled].is_running = true;
            table.finish(0..4);
            for peer in &table.peers {
                assert!(peer.roster().is_empty() && !was_dropped(peer), "{case}");
                assert_eq!(peer.replays().len(), 1, "{case}");
            }
        }
    }
}

#[test]
fn nobody_waits_for_a_player_who_is_far_away() {
    assert_unnoticed(Hardship::Far, Some(Trouble::Distance));
}

#[test]
fn nobody_waits_for_a_player_who_hitches() {
    assert_unnoticed(Hardship::Hitches, Some(Trouble::Machine));
}

#[test]
fn nobody_waits_for_a_slow_machine_and_it_skips_ahead() {
    assert_unnoticed(Hardship::Slow, Some(Trouble::Machine));
}

#[test]
fn nobody_waits_for_a_player_who_has_crashed() {
    assert_unnoticed(Hardship::Crash, None);
}

/// A room of four in which peer 3 is carried for being far away.
fn with_far_player(room: Room<Tally>) -> Table {
    let mut table = Table::playing(room, 4, rtt(100));
    Hardship::Far.inflict(&mut table, 3, Duration::ZERO);
    table.run_until(|table| is_carried(&table.peers[3]));
    table.run(ms(3000));
    table
}

fn missed(table: &mut Table, peer: usize) -> usize {
    table.peers[peer].session.missed_inputs().count()
}

#[test]
fn a_crashed_player_is_away_after_the_drop_time_and_no_sooner() {
    let mut table = Table::playing(room(4, 600), 4, rtt(100));
    table.peers[2].is_running = false;
    let waited = table.run_until(|table| !table.peers[0].roster().is_empty());
    assert!((ms(1000)..ms(1400)).contains(&waited), "{waited:?}");
    assert_eq!(table.peers[0].changes(), [(2, RosterChange::Away)]);
}

#[test]
fn a_far_players_inputs_all_count_once_its_delay_has_grown() {
    for netcode in [Netcode::Rollback, Netcode::Lockstep] {
        let mut table = with_far_player(room(4, 1500).netcode(netcode));
        assert!(missed(&mut table, 3) > 0);
        table.run(ms(15_000));
        assert_eq!(missed(&mut table, 3), 0);
        let delay = table.peers[3].session.stats().input_delay;
        assert!((17..=26).contains(&delay), "{delay}");
        let links = table.peers[0].session.links();
        assert_eq!(links[2].role, PeerRole::Carried);
        let carried = table.peers[1].session.players().into_iter();
        assert!(
            carried
                .map(|it| it.is_carried)
                .eq([false, false, false, true])
        );
    }
}

#[test]
fn each_reading_counts_once_or_is_listed_as_missed() {
    for hardship in [Hardship::Far, Hardship::Hitches, Hardship::Slow] {
        let mut table = Table::host(room(4, 2400), rtt(100).loss(5), Options::new());
        table.is_restless = false;
        (1..4).for_each(|_| _ = table.join(Options::new()));
        table.run_until(|table| table.peers.iter().all(|peer| peer.tick() >= 60));
        table.peers[1].input = 1;
        let (mut missed, mut was_carried) = (0, false);
        // It is carried, gets well, and is a member again.
        live(&mut table, ms(25_000), |table, since| {
            match since < ms(10_000) {
                true => hardship.inflict(table, 1, since),
                false => heal(table, 1),
            }
            // A machine that is evenly slow may get every reading in on time.
            if hardship == Hardship::Slow && (ms(5000)..ms(6000)).contains(&since) {
                table.peers[1].step_time *= 5;
            }
            was_carried |= is_carried(&table.peers[1]);
            missed += table.peers[1].session.missed_inputs().count() as i32;
        });
        assert!(was_carried, "{hardship:?}");
        assert!(!is_carried(&table.peers[1]), "{hardship:?}");
        table.peers[1].input = 0;
        let (seat, read) = (table.peers[1].seat().unwrap(), table.peers[1].read);
        let score = table.finish(0..4).scores[usize::from(seat)];
        // A slow machine doesn't read the controls for ticks that it knows it is too late for.
        let unread = (25 * 60 - read) * i32::from(hardship == Hardship::Slow);
        assert!(missed > 0 || unread > 60, "{hardship:?}: {read}");
        assert_eq!(score, Some(read - missed), "{hardship:?}");
    }
}

#[test]
fn a_player_who_is_well_again_becomes_a_member_unnoticed_and_loses_no_input() {
    for (netcode, freeze) in [(Netcode::Rollback, 100), (Netcode::Lockstep, 300)] {
        let mut table = with_far_player(room(4, 1500).netcode(netcode));
        heal(&mut table, 3);
        table.run(ms(2000));
        missed(&mut table, 3);
        let lived = live(&mut table, ms(8000), |_, _| {});
        assert_eq!(lived[3].troubles, [Some(Trouble::Distance), None]);
        assert!(
            lived.iter().all(|it| it.longest_freeze <= ms(freeze)),
            "{lived:?}"
        );
        assert_eq!(missed(&mut table, 3), 0);
        table.finish(0..4);
    }
}

#[test]
fn each_relapse_doubles_the_time_for_which_a_player_must_be_well() {
    let mut table = Table::playing(room(4, 100_000), 4, rtt(50));
    let times = [0; 3].map(|_| {
        table.peers[2].is_running = false;
        table.run(ms(600));
        table.peers[2].is_running = true;
        table.run_until(|table| is_carried(&table.peers[2]));
        table
            .run_until(|table| !is_carried(&table.peers[2]))
            .as_secs()
    });
    assert_eq!(times, [6, 11, 21]);
}

#[test]
fn a_carried_player_keeps_its_seat_when_its_carrier_crashes_or_leaves() {
    for is_polite in [false, true] {
        let mut table = with_far_player(room(4, 900));
        match is_polite {
            true => table.peers[0].session.leave(),
            false => table.peers[0].is_running = false,
        }
        table.run(ms(3000));
        missed(&mut table, 3);
        table.finish(1..4);
        assert!(!was_dropped(&table.peers[3]) && missed(&mut table, 3) == 0);
        assert!(table.peers[3].changes().iter().all(|&(seat, _)| seat == 0));
    }
}

#[test]
fn a_carried_player_who_leaves_frees_its_seat() {
    let mut table = with_far_player(room(4, 600));
    table.peers[3].session.leave();
    table.finish(0..3);
    assert_eq!(table.peers[1].changes(), [(3, RosterChange::Left)]);
}

#[test]
fn a_carried_player_who_is_cut_off_is_away_and_comes_back() {
    let mut table = with_far_player(room(4, 1200));
    table.set_cut(&[3], &[0, 1, 2], true);
    table.run(ms(3000));
    assert_eq!(table.peers[3].session.phase(), Phase::Reconnecting);
    table.set_cut(&[3], &[0, 1, 2], false);
    table.finish(0..4);
    let changes = [(3, RosterChange::Away), (3, RosterChange::Back)];
    assert_eq!(table.peers[3].changes(), changes);
    assert_eq!(table.peers[3].replays().len(), 1);
}

#[test]
fn a_newcomer_gets_in_by_the_address_of_a_host_who_is_carried() {
    let mut table = Table::playing(room(3, 1500), 3, rtt(50));
    Hardship::Far.inflict(&mut table, 0, Duration::ZERO);
    table.run_until(|table| is_carried(&table.peers[0]));
    let (joiner, _) = (table.join(Options::new()), table.watch());
    table.run_until(|table| table.peers[joiner].seat().is_some());
    table.finish(0..5);
    assert!(!was_dropped(&table.peers[0]));
}

#[test]
fn the_next_round_waits_for_a_carried_player_and_has_its_pick() {
    let mut table = with_far_player(room(4, 420).rounds(2).countdown(ms(1000)));
    table.peers[3].session.set_ready(false);
    table.peers[3].session.set_pick(0, 2);
    table.run_until(|table| !table.peers[3].outcomes().is_empty());
    table.run(ms(5000));
    assert!(
        table
            .peers
            .iter()
            .all(|it| it.session.phase() == Phase::Lobby)
    );
    table.peers[3].session.set_ready(true);
    table.run_until(|table| table.peers[3].session.countdown().is_some());
    assert!(is_carried(&table.peers[3]));
    missed(&mut table, 3);
    table.finish(0..4);
    assert_eq!(
        table.peers[0].session.view().unwrap().confirmed().picks[3],
        2
    );
    assert!(missed(&mut table, 3) <= 2 && !was_dropped(&table.peers[3]));
}

#[test]
fn nobody_is_carried_of_two_players_on_equally_bad_lines_or_where_the_room_says_so() {
    let rooms = [
        (room(2, 100_000), 2, rtt(100), true),
        (room(4, 100_000).wait_for_everyone(), 4, rtt(100), true),
        (room(4, 100_000), 4, rtt(250).jitter(ms(40)).loss(20), false),
    ];
    for (room, peers, line, hitches) in rooms {
        let mut table = Table::playing(room, peers, line);
        let lived = live(&mut table, ms(30_000), |table, since| {
            table.peers[1].is_running = !hitches || since.as_millis() % 3700 >= 700;
        });
        assert!(lived.iter().all(|it| it.troubles == [None]), "{lived:?}");
        assert_eq!(missed(&mut table, 1), 0);
    }
}

#[test]
fn a_machine_that_cannot_keep_up_is_carried_from_the_moment_that_it_joins() {
    let mut table = Table::playing(room(3, 1200), 3, rtt(100));
    let slow = table.join(Options::new());
    table.peers[slow].step_time = ms(33);
    let lived = live(&mut table, ms(15_000), |_, _| {});
    assert!(lived[..3].iter().all(|it| it.longest_freeze <= ms(100)));
    assert_eq!(lived[slow].troubles, [None, Some(Trouble::Machine)]);
    assert!(table.finish(0..4).scores[3] > Some(0));
    assert_eq!(table.peers[0].changes(), [(3, RosterChange::Joined)]);
    let started = table.peers[slow].notices.iter().find_map(|it| match it {
        Notice::Started { seat, .. } => Some(*seat),
        _ => None,
    });
    assert_eq!(started, Some(Seat::new(3)));
}

#[test]
fn a_carried_player_who_diverges_names_the_field_and_plays_on_unnoticed() {
    let room = Room::<Tally>::new(0).peers(3).tick_limit(600);
    let simulation = Simulation::new(room).conditions(rtt(100)).kept();
    let report = simulation
        .fault("desync:1@200".parse().unwrap())
        .run(1)
        .unwrap();
    assert_eq!(report.failure, None);
    let [desync] = &report.desyncs[..] else {
        panic!("{:?}", report.desyncs);
    };
    assert_eq!(
        (desync.tick.0, &desync.seats[..]),
        (200, Seat::new(1).as_slice())
    );
    assert_eq!(desync.fields.len(), 1);
    assert!(
        report.longest_stall <= ms(300),
        "{:?}",
        report.longest_stall
    );
}
