//! Honest mishaps that a test must reach inside to bring about.

use samestep_core::Tick;

use super::table::{Table, ms, room, rtt};
use super::tally::Tally;
use crate::RosterChange::{Away, Back, Joined};
use crate::agreement::CutStep;
use crate::{Netcode, Notice, Options, Room, SeatToken};

#[test]
fn a_desync_in_a_state_of_3_mb_is_repaired_in_place() {
    let room = Room::<Tally>::new(3_000_000).peers(3).tick_limit(500);
    let mut table = Table::playing(room, 3, rtt(100).bandwidth(20_000_000));
    table.peers[1].session.any.plant_desync(Tick(150));
    table.finish(0..3);
    for peer in &table.peers {
        let fields = |notice: &Notice<_>| {
            if let Notice::Desync(desync) = notice {
                Some(desync.fields.len())
            } else {
                None
            }
        };
        assert_eq!(
            peer.notices.iter().filter_map(fields).collect::<Vec<_>>(),
            [1]
        );
        assert!(peer.roster().is_empty() && peer.session.stats().longest_stall < ms(100));
    }
}

#[test]
#[ignore = "it hashes 64 MiB on each tick; .ci/run runs it"]
fn a_desync_in_a_state_of_64_mib_is_repaired_in_place() {
    let room = Room::<Tally<true, 10>>::new((64 << 20) - 100)
        .netcode(Netcode::Lockstep)
        .tick_limit(100);
    let mut table = Table::host(room, rtt(40).bandwidth(200_000_000), Default::default());
    table.join(Default::default());
    table.run_until(|table| table.peers[1].tick() > 0);
    table.peers[1].session.any.plant_desync(Tick(10));
    table.finish(0..2);
    assert_eq!(table.peers[1].session.stats().desyncs, 1);
    assert!(
        table.peers[0].roster().is_empty() && !table.peers[1].notices.contains(&Notice::Dropped)
    );
}

#[test]
fn a_crash_while_a_desync_is_looked_into_costs_what_any_crash_does() {
    let _log = super::log::print();
    let stall_after = |room, has_desync: bool, crashed: usize| {
        let mut table = Table::playing(room, 4, rtt(100));
        if has_desync {
            table.peers[1].session.any.plant_desync(Tick(150));
            table.run_until(|table| table.peers[crashed].session.any.cut_step() != CutStep::Idle);
        }
        table.peers[crashed].is_running = false;
        table.finish((0..4).filter(|&peer| peer != crashed));
        table.peers[2].session.stats().longest_stall
    };
    for crashed in [0, 1, 3] {
        let waiting = || room(4, 600).wait_for_everyone();
        let [with, without] = [true, false].map(|desync| stall_after(waiting(), desync, crashed));
        // A vote that the crashed peer may have completed is repeated first: one more round trip.
        assert!(with <= without + ms(150), "{crashed}: {with:?} {without:?}");
        assert!(stall_after(room(4, 600), true, crashed) < without);
    }
}

#[test]
fn the_host_of_two_that_returns_at_a_new_address_calls_back() {
    let _log = super::log::print();
    let mut table = Table::playing(room(2, 900), 2, rtt(100).loss(5));
    table.set_cut(&[0], &[1], true);
    table.run(ms(3000));
    table.peers[0].address = table.network.move_endpoint(table.peers[0].address);
    table.finish(0..2);
    assert_eq!(table.peers[0].changes(), [(1, Away), (1, Back)]);
}

#[test]
fn a_player_whose_address_changes_plays_on_without_a_cut() {
    let mut table = Table::playing(room(3, 600), 3, rtt(100).loss(5));
    table.peers[1].address = table.network.move_endpoint(table.peers[1].address);
    table.finish(0..3);
    assert_eq!(table.peers[0].roster(), []);
}

#[test]
fn a_released_token_takes_a_seat_and_gets_it_back_after_a_crash() {
    let token = SeatToken::from_bytes(include_bytes!("../../token/format-1.token")).unwrap();
    let mut table = Table::playing(room(2, 900), 2, rtt(100));
    let first = table.join(Options::new().seat_token(token.clone()));
    table.run(ms(3000));
    table.peers[first].is_running = false;
    let second = table.join(Options::new().seat_token(token));
    table.finish([0, 1, second]);
    assert_eq!(
        table.peers[0].changes(),
        [(2, Joined), (2, Away), (2, Back)]
    );
}
